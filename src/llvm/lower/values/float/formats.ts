// LLVM's float types as formats of the core.
import { signBit } from '../../../../core/integer/bits.ts';
import type { Builder } from '../../../../core/builder/builder.ts';
import { constant, FALSE } from '../../../../core/language/constant.ts';
import { Unsupported } from '../../../../support/errors.ts';
import { isInClass } from '../../../../core/float/bits.ts';
import { BFLOAT, DOUBLE, EXTENDED, FLOAT, type FloatFormat, HALF, QUAD } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';
import type { Type } from '../../../types.ts';

const FORMATS = { half: HALF, bfloat: BFLOAT, float: FLOAT, double: DOUBLE, x86_fp80: EXTENDED, fp128: QUAD };

/** The format of a float, or of the first scalar in a vector or an aggregate; undefined if that is no float. */
export function formatOf(type: Type): FloatFormat | undefined {
  if (type.kind === 'vector' || type.kind === 'array') return formatOf(type.element);
  if (type.kind === 'struct') return type.fields[0] && formatOf(type.fields[0]);
  if (type.kind !== 'float') return undefined;
  if (type.name === 'ppc_fp128') throw new Unsupported('arithmetic on ppc_fp128');
  return FORMATS[type.name];
}

// An x86_fp80 stores its leading bit here, and the core does not.
const LEADING_BIT = EXTENDED.fractionBits;

export function toCore(b: Builder, bits: Value): Value {
  return bits.width === 80 ? b.concat(b.extract(bits, LEADING_BIT + 1, 16), b.zext(bits, LEADING_BIT)) : bits;
}

export function fromCore(b: Builder, x: Value): Value {
  if (x.width !== EXTENDED.width) return x;
  const leading = b.ne(b.extract(x, LEADING_BIT, EXTENDED.exponentBits), 0);
  return b.join([b.zext(x, LEADING_BIT), leading, b.extract(x, LEADING_BIT, 16)]);
}

/** Whether these are the bits of an x86_fp80 whose leading bit contradicts its exponent. */
export function isMalformed(b: Builder, bits: Value): Value {
  if (bits.width !== 80) return FALSE;
  return b.xor(b.bit(bits, LEADING_BIT), b.ne(b.and(b.extract(bits, LEADING_BIT + 1, 16), signBit(16) - 1n), 0));
}

const CLASS_MASKS: Readonly<Record<string, number>> = {
  snan: 1,
  qnan: 2,
  ninf: 4,
  nnorm: 8,
  nsub: 16,
  nzero: 32,
  pzero: 64,
  psub: 128,
  pnorm: 256,
  pinf: 512,
  nan: 3,
  inf: 516,
  norm: 264,
  sub: 144,
  zero: 96,
  all: 1023,
};

/** For one scalar of a value of that type, and what stands in the parentheses of `nofpclass`. */
export function violatesNoFpClass(b: Builder, type: Type, bits: Value, argument: string): Value {
  let mask = 0;
  for (const word of argument.trim().split(/\s+/)) {
    if (!Object.hasOwn(CLASS_MASKS, word) && !/^\d+$/.test(word)) throw new Unsupported(`nofpclass(${argument})`);
    mask |= CLASS_MASKS[word] ?? Number(word);
  }
  return isInClass(b, formatOf(type)!, toCore(b, bits), constant(10, mask));
}
