// Nondeterminism. The target's choices are part of the input; the source's must all be ruled out.
import { fixedChoice } from '../workgroup/state.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, isZero, TRUE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { memoByText } from '../../support/memo.ts';
import { inputPort } from './inputs.ts';
import { undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';

export const choicesMade = { source: globalVariable(64), target: globalVariable(64) };
export const metUnknown = globalVariable(1);
/** In a search: the source has used the address of a local as a number. */
export const metAddress = globalVariable(1);

// In a search both sides read this port, so that their choices agree when they are made in the same order.
export const CHOICES = inputPort('choice', 64, { kind: 'choice' });

/** Zero, except while a search runs a suspect again with other choices of the source. */
export const SOURCE_ATTEMPT: Table = { name: 'attempt of the source', fields: 1, capacity: 1 };

/** Often the same small number throughout, as when each operation hands on its first NaN. Or else one that the target makes. */
function otherChoice(b: Builder, side: Side, number: Value, attempt: Value): Value {
  const bits = digest(b, 'attempt', [attempt, number]);
  const ofTarget = side.setting.inputs.read(b, CHOICES, b.and(b.lshr(bits, 8), 7));
  const other = b.select(
    b.bit(bits, 2),
    b.and(b.lshr(bits, 8), 3),
    b.select(b.bit(bits, 3), ofTarget, b.sext(b.bit(bits, 4), 64)),
  );
  return b.select(b.bit(bits, 0), b.and(attempt, 3), other);
}

/** The next choice, of which only the bits in `mask` are kept. None is made if there are no such bits. */
const nextChoice = sideRoutine({ name: 'nextChoice', parameters: [64], results: [64] }, (b, side, mask) => {
  b.when(b.eq(mask, 0), () => b.return(mask));
  const number = b.increment(choicesMade[side.role]);
  if (side.policy.interleaves) return [b.and(b.get(fixedChoice[side.role]), mask)];
  if (side.role === 'source') {
    const attempt = b.read(SOURCE_ATTEMPT, 0);
    b.when(b.ne(attempt, 0), () => b.return(b.and(otherChoice(b, side, number, attempt), mask)));
  }
  return [b.and(side.setting.inputs.read(b, CHOICES, number), mask)];
});

/** A search has thousands of these in a large function, and a branch costs it more to compile than a call does to run. */
const callsAlways = ({ policy }: Side, width: number): boolean => policy.samples && !policy.interleaves && width <= 64;

/**
 * Any value, where `needed` holds; the caller ignores it elsewhere. Zero is tried most, so let zero stand for what the
 * other side is likeliest to do too.
 */
export function choose(b: Builder, side: Side, width: number, needed: Value = TRUE): Value {
  const { policy } = side;
  const zero = constant(width, 0);
  if (isZero(needed) || policy.runsAlone) return zero;
  if (side.role === 'source' && !policy.samples) return b.choose(width);
  if (callsAlways(side, width)) return b.zext(b.call(nextChoice(side), b.sext(needed, 64))[0], width);
  const draw = (): Value[] => {
    const parts = Array.from({ length: Math.ceil(width / 64) }, () => b.call(nextChoice(side), -1)[0]);
    return [b.zext(b.join(parts), width)];
  };
  return b.either(needed, draw, () => [zero])[0];
}

/** `value`, except that the bits in `mask` may be anything. */
export function blur(b: Builder, side: Side, value: Value, mask: Value): Value {
  if (isZero(mask)) return value;
  if (callsAlways(side, mask.width)) return b.xor(value, b.zext(b.call(nextChoice(side), b.zext(mask, 64))[0], mask.width));
  return b.xor(value, b.and(choose(b, side, value.width, b.ne(mask, 0)), mask));
}

/** Like `blur`, but a judge need not know the old bits to try the new ones, so that a chain of these is quick to rule out. */
export function overwrite(b: Builder, side: Side, value: Value, mask: Value): Value {
  if (isZero(mask) || !side.policy.scrutinises) return blur(b, side, value, mask);
  return b.or(b.andNot(value, mask), b.and(choose(b, side, value.width, b.ne(mask, 0)), mask));
}

const UNKNOWN = inputPort('unknown', 64, { kind: 'uniform' });

const seedOf = memoByText((salt) => {
  let seed = 0n;
  for (const character of salt) seed = (seed * 1099511628211n + BigInt(character.codePointAt(0)!)) & 0xffffffffffffffffn;
  return constant(64, seed);
});

/** Mixes values of any width into 64 bits. */
export function digest(b: Builder, salt: string, values: readonly Value[]): Value {
  return values
    .flatMap((value) => b.split(value, 64))
    .reduce((mixed, part) => {
      const product = b.mul(b.xor(mixed, b.zext(part, 64)), 0x9e3779b97f4a7c15n);
      return b.xor(product, b.lshr(product, 29));
    }, seedOf(salt));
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
