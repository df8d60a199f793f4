// Constants at the edges where rewrites go wrong.
import { allOnes, bitLength, signBit, toSigned, wrap } from '../../core/integer/bits.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import { evaluateFloat, infinityBits, quietNanBits } from '../../core/float/softfloat.ts';
import type { Operand } from '../../llvm/ir.ts';
import { scalarOf, type Type } from '../../llvm/types.ts';
import type { Random } from '../../core/random.ts';

const FORMATS: Readonly<Record<string, FloatFormat | undefined>> = { half: HALF, bfloat: BFLOAT, float: FLOAT, double: DOUBLE };

/** Undefined for a type whose constants are not generated. */
export function formatOf(type: Type): FloatFormat | undefined {
  return FORMATS[scalarOf(type).text];
}

export function shiftAmount(random: Random, width: number): bigint {
  const amount = random.chance(0.3)
    ? random.pick([1, width - 1, width >> 1, 8])
    : random.between(1, random.chance(0.5) ? 4 : width);
  return BigInt(amount % width);
}

export function powerOfTwo(random: Random, width: number): bigint {
  return random.chance(0.15) ? 1n : 1n << shiftAmount(random, width);
}

/** One step away from `value`, by an operation that preconditions use. */
export function relatedInteger(random: Random, width: number, value: bigint): bigint {
  switch (random.below(12)) {
    case 0:
    case 1:
      return wrap(width, value + 1n);
    case 2:
    case 3:
      return wrap(width, value - 1n);
    case 4:
      return wrap(width, -value);
    case 5:
      return wrap(width, ~value);
    case 6:
      return wrap(width, value << 1n);
    case 7:
      return wrap(width, value >> 1n);
    case 8:
      return wrap(width, value ^ signBit(width));
    case 9:
      return wrap(width, value ^ powerOfTwo(random, width));
    default:
      if (value < 0n || value >= width) return wrap(width, BigInt(bitLength(wrap(width, value)) - 1));
      return wrap(
        width,
        random.pick([1n << value, (1n << value) - 1n, -1n << value, allOnes(width) >> value, BigInt(width) - value]),
      );
  }
}

/** `earlier` holds the signed values of the program's other constants. */
export function integerBits(random: Random, width: number, earlier: readonly bigint[]): bigint {
  if (earlier.length > 0 && random.chance(0.4)) {
    const value = random.pick(earlier);
    return random.chance(0.35) ? wrap(width, value) : relatedInteger(random, width, value);
  }
  switch (random.below(20)) {
    case 0:
      return 0n;
    case 1:
    case 2:
      return 1n;
    case 3:
    case 4:
      return allOnes(width);
    case 5:
    case 6:
    case 7:
    case 8:
      return wrap(width, BigInt(random.between(2, 8)));
    case 9:
      return wrap(width, BigInt(-random.between(2, 8)));
    case 10:
      return powerOfTwo(random, width);
    case 11:
      return wrap(width, powerOfTwo(random, width) - 1n);
    case 12:
      return wrap(width, -powerOfTwo(random, width));
    case 13:
    case 14:
      return signBit(width);
    case 15:
      return signBit(width) - 1n;
    case 16:
      return wrap(width, signBit(width) + BigInt(random.between(-3, 4)));
    case 17:
      return wrap(width, BigInt(width - random.below(2)));
    case 18:
      return wrap(width, toSigned(8, random.bits(8)));
    default:
      return random.bits(width);
  }
}

export function floatFromNumber(format: FloatFormat, value: number): bigint {
  const [bits] = new BigUint64Array(Float64Array.of(value).buffer);
  return evaluateFloat({ kind: 'convert', from: DOUBLE, format, rounding: 'nearestEven' }, format.width, bits);
}

function floatMagnitude(random: Random, format: FloatFormat): bigint {
  const smallestNormal = 1n << BigInt(format.fractionBits);
  switch (random.below(16)) {
    case 0:
    case 1:
    case 2:
    case 3:
      return 0n;
    case 4:
    case 5:
      return floatFromNumber(format, 1);
    case 6:
    case 7:
      return infinityBits(format);
    case 8:
      return quietNanBits(format);
    case 9:
      return random.pick([1n, smallestNormal - 1n, smallestNormal, infinityBits(format) - 1n]);
    case 10:
    case 11:
    case 12:
      return floatFromNumber(format, random.pick([0.5, 2, 2, 3, 4, 1.5, 0.25, 0.1, 42]));
    case 13:
    case 14:
      return floatFromNumber(format, 2 ** random.pick([7, 8, 11, 15, 16, 24, 31, 32, 63]) - random.below(2));
    default:
      return random.bits(format.width - 1) % infinityBits(format);
  }
}

export function floatBits(random: Random, format: FloatFormat): bigint {
  return floatMagnitude(random, format) | (random.chance(0.35) ? signBit(format.width) : 0n);
}

/** Of an integer or a float type. */
export function scalarConstant(type: Type, bits: bigint): Operand {
  return { kind: type.kind === 'float' ? 'float' : 'int', type, bits };
}

/** A scalable vector has no constants but splats, so it gets the first element. */
export function vectorConstant(type: Type, elements: readonly Operand[]): Operand {
  if (type.kind === 'vector' && type.scalable) return { kind: 'splat', type, element: elements[0] };
  return { kind: 'aggregate', type, elements };
}
