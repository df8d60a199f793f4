// Floats worth trying: special values, the ends of each range, short fractions and the programs' constants.
import { allOnes, signBit } from '../../core/integer/bits.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { FloatFormat } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { infinityBits, quietNanBits } from '../../core/float/softfloat.ts';
import { type Dice, isSmall } from './dice.ts';

const word = (value: number | bigint): Value => constant(64, value);

/** The top 64 bits of a float, or all of a narrower one. */
export function drawFloat(
  b: Builder,
  dice: Dice,
  { exponentBits, fractionBits: allFractionBits, width: fullWidth }: FloatFormat,
): Value {
  const width = Math.min(fullWidth, 64);
  const fractionBits = allFractionBits - (fullWidth - width);
  const format = { exponentBits, fractionBits, width } as FloatFormat;
  const bias = 2 ** (exponentBits - 1) - 1;
  const infinity = infinityBits(format);
  const withExponent = (exponent: Value, fraction: Value): Value =>
    b.or(b.shl(b.and(exponent, allOnes(exponentBits)), fractionBits), fraction);
  const fraction = dice.bits(fractionBits);
  const shortFraction = b.shl(dice.bits(3), fractionBits - 3);
  // Halfway between two values of a narrower type, or just beside that, where rounding twice goes wrong.
  const tie = dice.pick(...[8, 11, 11, 24].map((digits) => word(Math.max(fractionBits - digits, 0))));
  const halfway = b.shl(b.or(b.lshr(fraction, tie), 1), tie);
  const nearTie = b.and(b.add(halfway, dice.pick(word(0), word(1), word(1), word(-1))), allOnes(fractionBits));
  const anyFraction = dice.pick(dice.pick(fraction, nearTie), shortFraction, word(0), word(allOnes(fractionBits)));
  const plain = withExponent(b.add(dice.bits(3), bias - 2), shortFraction);
  const special = dice.pick(
    word(0),
    word(infinity),
    word(quietNanBits(format)),
    dice.pick(word(infinity + 1n), b.or(fraction, infinity)),
  );
  const edge = dice.pick(
    word(1),
    fraction,
    withExponent(dice.bits(1), anyFraction),
    withExponent(b.sub(word(2 * bias), dice.bits(1)), anyFraction),
  );
  // Near the ends of the integer types.
  const large = withExponent(b.add(b.shl(word(8), dice.bits(2)), b.sub(word(bias), dice.bits(2))), anyFraction);
  const known = b.add(dice.pick(dice.pooled(), dice.earlier()), dice.pick(word(0), word(0), word(1), word(-1)));
  const moderate = withExponent(b.add(dice.bits(5), bias - 12), anyFraction);
  const varied = dice.pick(
    special,
    dice.pick(special, word(0)),
    edge,
    plain,
    dice.pick(large, moderate),
    known,
    known,
    dice.bits(width),
  );
  return b.xor(b.select(isSmall(b), plain, varied), b.mul(dice.bits(1), signBit(width)));
}
