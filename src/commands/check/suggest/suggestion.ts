import type { Result } from '../../../compare/comparison.ts';

/** A change to a pair, with the verdict on the pair that has it. */
export interface CheckedSuggestion extends Pick<Result, 'verdict' | 'reason' | 'inputs' | 'defined' | 'assumptions'> {
  /** The first three mend a wrong pair. For a right one, `keep` adds flags to the target, and `unneeded` asks less of the source. */
  readonly kind: 'drop' | 'freeze' | 'precondition' | 'keep' | 'unneeded';
  readonly text: string;
  /** The instructions that are new or changed, to paste. */
  readonly lines: readonly string[];
  /** Of the intrinsics that those lines bring in. */
  readonly declarations?: readonly string[];
  /** The two functions as they were checked. */
  readonly source: string;
  readonly target: string;
}
