// Nondeterminism. The target's choices are part of the input; the source's must all be ruled out.
import { fixedChoice } from '../workgroup/state.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, isZero, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { inputPort } from './inputs.ts';
import { undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';

export const choicesMade = { source: globalVariable(64), target: globalVariable(64) };
export const metUnknown = globalVariable(1);
/** In a search: the source has used the address of a local as a number. */
export const metAddress = globalVariable(1);

// In a search both sides read this port, so that their choices agree when they are made in the same order.
export const CHOICES = inputPort('choice', 64, { kind: 'choice' });

const nextChoice = sideRoutine({ name: 'nextChoice', results: [64] }, (b, side) => {
  const number = b.increment(choicesMade[side.role]);
  return [side.policy.interleaves ? b.get(fixedChoice[side.role]) : side.setting.inputs.read(b, CHOICES, number)];
});

/**
 * Any value, where `needed` holds; the caller ignores it elsewhere. Zero is tried most, so let zero stand for what the
 * other side is likeliest to do too.
 */
export function choose(b: Builder, side: Side, width: number, needed: Value = TRUE): Value {
  const { policy } = side;
  const zero = constant(width, 0);
  if (isZero(needed) || policy.runsAlone) return zero;
  if (side.role === 'source' && !policy.samples) return b.choose(width);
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

/** Like `blur`, but a judge need not know the old bits to try the new ones, so that a chain of these is quick to rule out. */
export function overwrite(b: Builder, side: Side, value: Value, mask: Value): Value {
  if (isZero(mask) || !side.policy.scrutinises) return blur(b, side, value, mask);
  return b.or(b.andNot(value, mask), b.and(choose(b, side, value.width, b.ne(mask, 0)), mask));
}

const UNKNOWN = inputPort('unknown', 64, { kind: 'uniform' });

/** Mixes values of any width into 64 bits. */
export function digest(b: Builder, salt: string, values: readonly Value[]): Value {
  let seed = 0n;
  for (const character of salt) seed = (seed * 1099511628211n + BigInt(character.codePointAt(0)!)) & 0xffffffffffffffffn;
  return values
    .flatMap((value) => b.split(value, 64))
    .reduce(
      (mixed, part) => {
        const product = b.mul(b.xor(mixed, b.zext(part, 64)), 0x9e3779b97f4a7c15n);
        return b.xor(product, b.lshr(product, 29));
      },
      constant(64, seed),
    );
}

/**
 * A result that the model cannot compute, such as that of `sin`. A search takes it for a function of `what` and the
 * operands; a fault counts only if it occurs whatever the value is, on either side; a proof stops here.
 */
export function unknown(b: Builder, side: Side, what: string, width: number, operands: readonly Value[]): Value {
  const { policy, inputs } = side.setting;
  if (policy.scrutinises) return b.choose(width);
  if (!policy.samples) {
    undecidedIf(b, TRUE, `${what} is not computed`);
    return constant(width, 0);
  }
  b.set(metUnknown, 1);
  const key = digest(b, what, operands);
  const parts = Array.from({ length: Math.ceil(width / 64) }, (_, part) => inputs.read(b, UNKNOWN, key, constant(64, part)));
  return b.zext(b.join(parts), width);
}
