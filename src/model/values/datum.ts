// A scalar as the source languages see it, spelled out in core values.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, isZero, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { blur } from './choice.ts';
import { mismatch, Reason } from '../outcomes.ts';
import type { Side } from '../setting.ts';

export interface Datum {
  readonly bits: Value;
  /** One bit. */
  readonly poison: Value;
  /** The bits that may differ at each use. */
  readonly undef: Value;
  /** For a pointer, its provenance: 32 bits that name an object. */
  readonly object: Value | undefined;
}

export function datum(bits: Value, poison: Value = FALSE, undef: Value = constant(bits.width, 0), object?: Value): Datum {
  return { bits, poison, undef, object };
}

export function poisonDatum(width: number, object?: Value): Datum {
  return datum(constant(width, 0), TRUE, constant(width, 0), object);
}

export function undefDatum(width: number, object?: Value): Datum {
  return datum(constant(width, 0), FALSE, constant(width, -1), object);
}

export function withPoison(b: Builder, value: Datum, condition: Value): Datum {
  return isZero(condition) ? value : datum(value.bits, b.or(value.poison, condition), value.undef, value.object);
}

/** The bits at one use. */
export function use(b: Builder, side: Side, value: Datum): Value {
  return blur(b, side, value.bits, value.undef);
}

export function isUndefOrPoison(b: Builder, value: Datum): Value {
  return isZero(value.undef) ? value.poison : b.or(value.poison, b.ne(value.undef, 0));
}

export function selectDatum(b: Builder, condition: Value, whenTrue: Datum, whenFalse: Datum): Datum {
  return datum(
    b.select(condition, whenTrue.bits, whenFalse.bits),
    b.select(condition, whenTrue.poison, whenFalse.poison),
    b.select(condition, whenTrue.undef, whenFalse.undef),
    whenTrue.object && b.select(condition, whenTrue.object, whenFalse.object!),
  );
}

/** Faults unless the bits of `target` refine those of `source`. With `reason`, every way to differ has that reason. */
export function requireRefinement(b: Builder, source: Datum, target: Datum, detail?: string, reason?: string): void {
  const matters = b.not(source.poison);
  const differIn = (bits: Value): Value => b.and(matters, b.ne(b.andNot(bits, source.undef), 0));
  b.trapIf(b.andNot(target.poison, source.poison), mismatch(reason ?? Reason.morePoisonous, detail));
  if (!isZero(target.undef)) b.trapIf(differIn(target.undef), mismatch(reason ?? Reason.moreUndefined, detail));
  const differ = isZero(source.undef)
    ? b.and(matters, b.ne(source.bits, target.bits))
    : differIn(b.xor(source.bits, target.bits));
  b.trapIf(differ, mismatch(reason ?? Reason.value, detail));
}
