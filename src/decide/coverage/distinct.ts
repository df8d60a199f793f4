// Counts the defined inputs that differ from each other, since a thousand draws of the same one are a single test.
import { type Builder, routine } from '../../core/builder/builder.ts';
import type { Table } from '../../core/language/program.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { MOST_DISTINCT } from '../../compare/comparison.ts';
import { digestOfLog } from '../inputs/input-log.ts';

const DIGESTS: Table = { name: 'digests of distinct inputs', fields: 1, capacity: MOST_DISTINCT };
const COUNT: Table = { name: 'count of distinct inputs', fields: 1, capacity: 1 };

const count = routine({ name: 'countDistinctInput' }, (b) => {
  const known = b.read(COUNT, 0);
  b.when(b.eq(known, MOST_DISTINCT), () => b.return());
  const digest = digestOfLog(b);
  b.forRange(0, known, (place) => b.when(b.eq(b.read(DIGESTS, place), digest), () => b.return()));
  b.write(DIGESTS, known, 0, digest);
  b.write(COUNT, 0, 0, b.add(known, 1));
});

/** Call it at the end of a defined trial. */
export function countDistinctInput(b: Builder): void {
  b.call(count());
}

export function forgetDistinctInputs(storage: Storage): void {
  storage.write(COUNT, 0, 0, 0n);
}

export interface Defined {
  readonly defined: number;
  /** How many different ones only the judge found defined. */
  readonly distinctJudged?: number;
}

export function distinctInputs(storage: Storage, { defined, distinctJudged = 0 }: Defined): number {
  return Math.max(Number(storage.read(COUNT, 0)), distinctJudged, Math.min(defined, 1));
}
