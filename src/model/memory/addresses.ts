// Memory has one 64-bit address space. A space with narrower pointers is a window in it, behind an aperture.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import type { Setting } from '../setting.ts';

const APERTURE_MARK = 0xfff0n;

/** Whether an object may lie at address 0 of the default space. */
export const nullIsValid = globalVariable(1);
/** Without other spaces, a proof also covers objects that lie across the apertures. */
export const usesOtherSpaces = globalVariable(1);

/** The flat address of address 0 in a space whose pointers have `width` bits. */
export function aperture(space: number, width: number): bigint {
  if (width > 32) return 0n;
  return (APERTURE_MARK << 48n) | (BigInt(space & 0x3ff) << 38n) | (BigInt(width) << 32n);
}

/** Whether a flat address lies behind an aperture, and the space of that aperture in 32 bits. */
export function spaceOfAperture(b: Builder, address: Value): [Value, Value] {
  return [b.eq(b.lshr(address, 48), APERTURE_MARK), b.zext(b.extract(address, 38, 10), 32)];
}

/** For a counterexample. The apertures are the model's own, so an address behind one is shown as the program has it. */
export function showAddress(flat: bigint): string {
  if (flat >> 48n !== APERTURE_MARK) return `0x${flat.toString(16)}`;
  return `offset 0x${(flat & 0xffffffffn).toString(16)} of addrspace(${(flat >> 38n) & 0x3ffn})`;
}

export function flatAddress(b: Builder, space: number, bits: Value): Value {
  return b.or(b.zext(bits, 64), aperture(space, bits.width));
}

/** The first and last address that an object around `address` may span, its end included. */
export function windowAround(b: Builder, address: Value): [Value, Value] {
  const narrow = b.eq(b.lshr(address, 48), APERTURE_MARK);
  const span = b.select(narrow, b.sub(b.shl(constant(64, 1), b.umin(b.and(b.lshr(address, 32), 63), 32)), 1), -1);
  const zeroIsValid = b.or(b.get(nullIsValid), b.and(narrow, b.ne(b.extract(address, 38, 10), 0)));
  return [b.or(b.andNot(address, span), b.zext(b.not(zeroIsValid), 64)), b.or(address, span)];
}

/** An object does not wrap, hold null, take more than half of its space, or reach into another space's window. */
export function isValidExtent(b: Builder, { policy, inputs }: Setting, low: Value, high: Value): Value {
  const [first, last] = windowAround(b, low);
  const fits = b.all(
    b.ule(first, low),
    b.ule(low, high),
    b.ule(high, last),
    b.ule(b.sub(high, low), b.lshr(b.sub(last, first), 1)),
  );
  const intrudes = b.and(b.ult(low, APERTURE_MARK << 48n), b.uge(high, APERTURE_MARK << 48n));
  return b.andNot(fits, policy.objects === 'any' && !inputs.replayable ? b.and(intrudes, b.get(usesOtherSpaces)) : intrudes);
}

/** Where an input object lies unless the input moves it: far from the others, and in the lower half of the space. */
export function homeOf(b: Builder, object: Value, width: number): Value {
  return b.shl(b.zext(b.lshr(object, 2), width), Math.min(32, Math.max(width - 9, 0)));
}

/** Above the homes of input objects and below the locals. */
export function firstGlobalAddress(width: number): bigint {
  return 7n << BigInt(Math.min(width - 4, 40));
}
