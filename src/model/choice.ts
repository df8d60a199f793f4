// Nondeterminism. The target's choices are part of the input; the source's must all be ruled out.
import { type Builder, globalVariable } from '../core/builder.ts';
import { constant, isZero, TRUE } from '../core/constant.ts';
import type { Value } from '../core/program.ts';
import { inputPort } from './inputs.ts';
import { type Side, sideRoutine } from './setting.ts';

export const choicesMade = { source: globalVariable(64), target: globalVariable(64) };

// In a search both sides read this port, so that their choices agree when they are made in the same order.
const CHOICES = inputPort('choice', 64, { kind: 'choice' });

const nextChoice = sideRoutine({ name: 'nextChoice', results: [64] }, (b, side) => [
  side.setting.inputs.read(b, CHOICES, b.increment(choicesMade[side.role])),
]);

/**
 * Any value, where `needed` holds; the caller ignores it elsewhere. Zero is tried most, so let zero stand for what the
 * other side is likeliest to do too.
 */
export function choose(b: Builder, side: Side, width: number, needed: Value = TRUE): Value {
  const { purpose } = side.setting;
  const zero = constant(width, 0);
  if (isZero(needed) || purpose === 'run') return zero;
  if (side.role === 'source' && purpose !== 'search') return b.choose(width);
  const draw = (): Value[] => {
    const parts = Array.from({ length: Math.ceil(width / 64) }, () => b.call(nextChoice(side))[0]);
    return [b.zext(b.join(parts), width)];
  };
  return b.either(needed, draw, () => [zero])[0];
}

/** `value`, except that the bits in `mask` may be anything. */
export function blur(b: Builder, side: Side, value: Value, mask: Value): Value {
  if (isZero(mask)) return value;
  return b.xor(value, b.and(choose(b, side, value.width, b.ne(mask, 0)), mask));
}
