// Values of the byte types, such as `b64`, which are pieces of memory. Each byte is a lane, in the order of addresses, with its
// own poison. In place of an object it has an origin: what memory knows of the pointer that the byte is part of.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Bytes, Mark } from '../../../model/memory/words.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';

/** An origin is in the upper half, so the provenance that `freeze` gives to a pointer reads as none. */
const [MARKS_AT, PROVENANCE_AT] = [16, 24];
export const NO_ORIGIN = constant(32, 0);

export function byteFromMemory(b: Builder, { bits, undef, marks, provenance }: Bytes): Datum {
  const origin = b.join([constant(MARKS_AT, 0), b.and(marks, ~Mark.poison), provenance]);
  return datum(bits, b.ne(b.and(marks, Mark.poison), 0), undef, origin);
}

export function byteToMemory(b: Builder, { bits, undef, poison, object = NO_ORIGIN }: Datum): Bytes {
  const marks = b.or(b.extract(object, MARKS_AT, 8), b.select(poison, constant(8, Mark.poison), 0));
  return { bits, undef, marks, provenance: b.extract(object, PROVENANCE_AT, 8) };
}

export function hasProvenance(b: Builder, { object = NO_ORIGIN, poison }: Datum): Value {
  return b.andNot(b.ne(b.extract(object, PROVENANCE_AT, 8), 0), poison);
}
