// The integer arguments of a kernel. Sizes and strides have to fit each other, or its work-items race or do nothing.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { Control, CONTROLS, type Dice, trialBits } from './dice.ts';
import { drawInteger } from './draw-integers.ts';

/** What all arguments of a trial may be at once. */
const COMMON = [16, 32, 64, 64, 128, 128, 256, 1024];
const VARIOUS = [1, 1, 2, 3, 4, 8, 16, 16, 32, 48, 64, 64, 100, 128, 256, 4096];
/** A smaller argument is more likely a flag, a count or a stride of one element. */
const LEAST_SIZE = 16;

function among(b: Builder, index: Value, options: readonly (Value | number)[]): Value {
  const values = options.map((option) => (typeof option === 'number' ? constant(64, option) : option));
  return values.reduce((otherwise, value, position) => b.select(b.eq(index, position), value, otherwise));
}

export function drawExtent(b: Builder, dice: Dice, width: Value): Value {
  const common = among(b, trialBits(b, 11, 3), COMMON);
  const [various, small] = [among(b, dice.bits(4), VARIOUS), b.add(dice.bits(2), b.and(dice.bits(1), dice.bits(1)))];
  const rounded = b.shl(b.add(dice.bits(3), 1), b.add(dice.bits(1), 4));
  const extent = among(b, trialBits(b, 8, 3), [
    common,
    common,
    dice.pick(common, common, common, various),
    dice.pick(common, small),
    various,
    dice.pick(various, small, dice.pooled(), b.add(dice.pooled(), 1)),
    rounded,
    dice.pick(common, various, rounded, drawInteger(b, dice, width)),
  ]);
  return b.add(extent, b.mul(extent, b.select(b.uge(extent, LEAST_SIZE), b.read(CONTROLS, Control.growth), 0)));
}
