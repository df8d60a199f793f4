import type { Verdict } from '../../../compare/comparison.ts';

/** How a fold fares at one other type. */
export interface TypeResult {
  /** Such as `i3`, `i4 and i8` for several widths that moved together, or `<2 x i32> with a poison lane in 7`. */
  readonly type: string;
  /** `doubtful` is a failure of a pair that the author may not mean. It raises no alarm. */
  readonly verdict: Verdict | 'doubtful';
  readonly reason?: string;
  /** What became of the constants that changed, such as `31 as the width - 1`. */
  readonly constants?: readonly string[];
  /** The pass left the function alone at this type. */
  readonly unchanged?: boolean;
}
