// What AMDGPU only estimates. The manuals allow an error of one unit in the last place of a 32-bit float, even for 64 bits.
//
// Which results are off is not published, and llc's refinements rely on the hard cases being right. So the error is shown
// only where no such case arises: on some GPUs, which the input picks, the estimate for a short operand is rounded towards zero.
import { allOnes } from '../../core/integer/bits.ts';
import { powerOfTwoBits } from '../../core/float/bits.ts';
import { DOUBLE, FLOAT } from '../../core/float/formats.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { input, rare } from '../values/inputs.ts';
import { converted, type FloatUnit, flush, formatOf, given, rounded, taken } from './float-unit.ts';

/** A short operand has no more digits after its leading one. */
const SHORT_DIGITS = 7;

function fallsShort({ b, wave: { side } }: FloatUnit, x: Value): Value {
  // A 16-bit estimate is within 0.51 units, which llc takes for correct rounding. A workgroup leaves no room for doubt.
  if (x.width === 16 || side.policy.runsAlone || side.policy.interleaves) return FALSE;
  const isShort = b.eq(b.zext(x, formatOf(x).fractionBits - SHORT_DIGITS), 0);
  return b.and(isShort, input(b, side.setting, 'estimates fall short', 1, rare(4), constant(64, 0)));
}

/** `compute` works on doubles. The 32-bit forms have no denormals in any mode. */
export function inDoubles(alu: FloatUnit, x: Value, compute: (wide: Value) => Value): Value {
  if (x.width === 64) return given(alu, compute(taken(alu, x)));
  const [before, after] = x.width === 32 ? [flush, flush] : [taken, given];
  return after(alu, converted(alu, DOUBLE, formatOf(x), compute(converted(alu, formatOf(x), DOUBLE, before(alu, x)))));
}

function estimate(alu: FloatUnit, x: Value, compute: (wide: Value) => Value): Value {
  const lost = alu.b.select(fallsShort(alu, x), constant(64, allOnes(DOUBLE.fractionBits - FLOAT.fractionBits)), 0);
  return inDoubles(alu, x, (wide) => alu.b.andNot(compute(wide), lost));
}

const inverse = (alu: FloatUnit, x: Value): Value => rounded(alu, 'divide', DOUBLE, constant(64, powerOfTwoBits(DOUBLE, 0)), x);

export const reciprocal = (alu: FloatUnit, x: Value): Value => estimate(alu, x, (wide) => inverse(alu, wide));
export const root = (alu: FloatUnit, x: Value): Value => estimate(alu, x, (wide) => rounded(alu, 'sqrt', DOUBLE, wide));
export const reciprocalRoot = (alu: FloatUnit, x: Value): Value =>
  estimate(alu, x, (wide) => inverse(alu, rounded(alu, 'sqrt', DOUBLE, wide)));
