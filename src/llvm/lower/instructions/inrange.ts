// `inrange` on a constant `getelementptr`: an access through a pointer that is derived from it stays within the range.
import type { Value } from '../../../core/language/program.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import type { Datum } from '../../../model/values/datum.ts';
import type { Context, Operation } from './operation.ts';

/** Followed through further `getelementptr`s, but not through memory, phis or calls. */
const ranges = new WeakMap<Datum, { readonly start: Value; readonly size: number }>();

/** Gives the result of a `getelementptr` its own range, or else that of its base. */
export function carryRange({ b, instruction }: Operation, base: Datum, result: Datum): Datum {
  const written = instruction.text && /^inrange\(\s*(-?\d+),\s*(-?\d+)\s*\)/.exec(instruction.text);
  const range = written
    ? { start: b.add(result.bits, BigInt(written[1])), size: Number(written[2]) - Number(written[1]) }
    : ranges.get(base);
  if (range) ranges.set(result, range);
  return result;
}

export function requireInRange({ b, side, unit }: Context, pointer: Datum, size: number): void {
  const range = ranges.get(pointer);
  // The source may have the same range on a path that is not followed, and which a pass has made straight.
  if (!range || (side.role === 'target' && unit.pair.source.hasRanges)) return;
  const offset = b.sub(pointer.bits, range.start);
  undefinedIf(
    b,
    side,
    b.or(b.ugt(offset, range.size), b.ugt(b.add(offset, size), range.size)),
    'accesses memory outside its inrange',
  );
}
