// The random input generator. It is core code, so it runs inside WebAssembly, and it logs what it draws.
import { allOnes, signBit } from '../core/bits.ts';
import { type Builder, globalVariable, routine } from '../core/builder.ts';
import { constant } from '../core/constant.ts';
import type { FloatFormat } from '../core/float.ts';
import type { CoreFunction, Table, Value } from '../core/program.ts';
import { infinityBits, quietNanBits } from '../core/softfloat.ts';
import type { InputPort } from '../model/inputs.ts';
import { limitSteps } from '../model/outcomes.ts';
import type { InputSource } from '../model/setting.ts';
import { logInput } from './input-log.ts';

/** Filled from the programs' constants: each record has the limbs of one, sign-extended. */
export const POOL: Table = { name: 'constants', fields: 4, capacity: 256 };
export const CONTROLS: Table = { name: 'search controls', fields: 1, capacity: 2 };
export const Control = { poolSize: 0, leastSteps: 1 } as const;

const HISTORY: Table = { name: 'earlier draws', fields: 1, capacity: 64 };
const historyLength = globalVariable(64);
/** The hashed seed. Its low bits set the mood of the whole trial. */
const trial = globalVariable(64);

/** No poison, no null and no odd choices: half of all trials, so that a source with many inputs is still often defined. */
const isCalm = (b: Builder): Value => b.bit(b.get(trial), 0);
/** Only small numbers, so that loops end and indices stay near each other. */
const isSmall = (b: Builder): Value => b.eq(b.extract(b.get(trial), 1, 3), 0);

function mix(b: Builder, value: Value): Value {
  const product = b.mul(b.xor(value, b.lshr(value, 32)), 0xd6e8feb86659fd93n);
  return b.xor(product, b.lshr(product, 32));
}

const start = routine({ name: 'startTrial', parameters: [64] }, (b, seed) => {
  b.set(trial, mix(b, mix(b, seed)));
  b.write(HISTORY, 0, 0, 0);
  const every = (period: number): Value => b.eq(b.and(seed, period - 1), period - 1);
  const steps = b.select(every(8), b.select(every(256), constant(32, 1 << 16), 1 << 12), 1 << 9);
  limitSteps(b, b.umax(steps, b.zext(b.read(CONTROLS, Control.leastSteps), 32)));
});

export function startTrial(b: Builder, seed: Value): void {
  b.call(start(), seed);
}

/** Random bits, handed out in fields. */
class Dice {
  readonly #b: Builder;
  #state: Value;
  #used = 0;

  constructor(b: Builder, salt: Value, first: Value, second: Value) {
    this.#b = b;
    const place = b.add(b.mul(b.add(first, b.mul(salt, 0x2545f4914f6cdd1dn)), 0x9e3779b97f4a7c15n), b.mul(second, 0xc2b2ae3d27d4eb4fn));
    this.#state = mix(b, mix(b, b.xor(b.get(trial), place)));
  }

  bits(count: number): Value {
    const b = this.#b;
    if (this.#used + count > 64) [this.#state, this.#used] = [mix(b, b.add(this.#state, 0x9e3779b97f4a7c15n)), 0];
    this.#used += count;
    return b.and(b.lshr(this.#state, this.#used - count), allOnes(count));
  }

  below(bound: Value | number): Value {
    return this.#b.lshr(this.#b.mul(this.bits(10), bound), 10);
  }

  /** One of the options, whose count is a power of two. No branch, so nothing to mispredict. */
  pick(...options: Value[]): Value {
    while (options.length > 1) {
      const flip = this.#b.ne(this.bits(1), 0);
      options = options.filter((_, index) => index % 2 === 0).map((option, index) => this.#b.select(flip, option, options[2 * index + 1]));
    }
    return options[0];
  }

  pooled(): Value {
    return this.#b.read(POOL, this.below(this.#b.read(CONTROLS, Control.poolSize)));
  }

  earlier(): Value {
    return this.#b.read(HISTORY, this.below(this.#b.umin(this.#b.get(historyLength), HISTORY.capacity!)));
  }
}

const word = (value: number | bigint): Value => constant(64, value);

function drawInteger(b: Builder, dice: Dice, width: Value): Value {
  const position = b.and(dice.below(width), 63);
  const power = b.shl(word(1), position);
  const [pooled, other, earlier] = [dice.pooled(), dice.pooled(), dice.earlier()];
  const small = b.lshr(dice.bits(5), b.and(b.lshr(b.get(trial), 4), 3));
  const random = dice.bits(64);
  const boundary = b.shl(dice.bits(1), b.and(b.sub(width, 1), 63));
  const base = dice.pick(random, b.and(random, b.sub(b.add(power, power), 1)), power, pooled, dice.pick(pooled, random), earlier, small, boundary);
  const combined = dice.pick(b.xor(base, other), b.add(base, other), b.sub(other, base), b.xor(base, power));
  const moved = dice.pick(b.shl(base, position), b.lshr(base, position), b.add(base, small), b.sub(base, small));
  const varied = dice.pick(base, base, dice.pick(base, moved), base, b.add(base, 1), b.sub(base, 1), b.add(b.not(base), dice.bits(1)), combined);
  return b.select(isSmall(b), small, varied);
}

/** The top 64 bits of a float, or all of a narrower one. */
function drawFloat(b: Builder, dice: Dice, { exponentBits, fractionBits: allFractionBits, width: fullWidth }: FloatFormat): Value {
  const width = Math.min(fullWidth, 64);
  const fractionBits = allFractionBits - (fullWidth - width);
  const format = { exponentBits, fractionBits, width } as FloatFormat;
  const bias = 2 ** (exponentBits - 1) - 1;
  const infinity = infinityBits(format);
  const withExponent = (exponent: Value, fraction: Value): Value => b.or(b.shl(b.and(exponent, allOnes(exponentBits)), fractionBits), fraction);
  const fraction = dice.bits(fractionBits);
  const shortFraction = b.shl(dice.bits(3), fractionBits - 3);
  const anyFraction = dice.pick(fraction, shortFraction, word(0), word(allOnes(fractionBits)));
  const plain = withExponent(b.add(dice.bits(3), bias - 2), shortFraction);
  const special = dice.pick(word(0), word(infinity), word(quietNanBits(format)), dice.pick(word(infinity + 1n), b.or(fraction, infinity)));
  const edge = dice.pick(word(1), fraction, withExponent(dice.bits(1), anyFraction), withExponent(b.sub(word(2 * bias), dice.bits(1)), anyFraction));
  // Near the ends of the integer types.
  const large = withExponent(b.add(b.shl(word(8), dice.bits(2)), b.sub(word(bias), dice.bits(2))), anyFraction);
  const known = b.add(dice.pick(dice.pooled(), dice.earlier()), dice.pick(word(0), word(0), word(1), word(-1)));
  const moderate = withExponent(b.add(dice.bits(5), bias - 12), anyFraction);
  const varied = dice.pick(special, dice.pick(special, word(0)), edge, plain, dice.pick(large, moderate), known, known, dice.bits(width));
  return b.xor(b.select(isSmall(b), plain, varied), b.mul(dice.bits(1), signBit(width)));
}

function drawOffset(b: Builder, dice: Dice, width: Value): Value {
  const aligned = b.shl(dice.bits(4), b.add(dice.below(5), 2));
  const near = b.select(isCalm(b), dice.pick(word(0), b.shl(dice.bits(3), 4)), dice.pick(word(0), aligned, aligned, dice.bits(4)));
  return b.either(b.or(isCalm(b), b.ne(dice.bits(2), 0)), () => [near], () => {
    const far = drawInteger(b, dice, width);
    return [dice.pick(far, b.and(far, -16))];
  })[0];
}

function drawChoice(b: Builder, dice: Dice): Value {
  return b.select(b.bit(b.get(trial), 6), word(0), dice.pick(word(-1), dice.bits(64), dice.bits(64), dice.bits(2)));
}

function drawRare(b: Builder, dice: Dice, width: Value, oneIn: Value): Value {
  const value = b.select(b.eq(width, 1), word(1), dice.bits(64));
  return b.select(b.eq(b.and(dice.bits(16), b.sub(oneIn, 1)), 0), value, 0);
}

type Draw = (b: Builder, dice: Dice, width: Value, parameter: Value) => Value;

function drawRoutine(draw: Draw, remembered: boolean, keyed: boolean): CoreFunction {
  return routine({ name: 'draw', parameters: keyed ? [32, 32, 64, 64] : [32, 32], results: [64] }, (b, port, shape, first = word(0), second = word(0)) => {
    const [id, width] = [b.zext(port, 64), b.zext(b.and(shape, 127), 64)];
    const drawn = draw(b, new Dice(b, id, first, second), width, b.zext(b.lshr(shape, 7), 64));
    const spare = b.and(b.sub(word(64), width), 63);
    const value = b.lshr(b.shl(drawn, spare), spare);
    if (remembered) b.write(HISTORY, b.and(b.increment(historyLength), HISTORY.capacity! - 1), 0, b.ashr(b.shl(drawn, spare), spare));
    logInput(b, id, first, second, value);
    return [value];
  })();
}

const routines = [new Map<unknown, CoreFunction>(), new Map<unknown, CoreFunction>()];

function routineFor({ shape }: InputPort, keyed: boolean): CoreFunction {
  const known = routines[keyed ? 1 : 0];
  const key = shape.kind === 'float' ? shape.format : shape.kind;
  let found = known.get(key);
  if (!found) {
    const draws = { integer: drawInteger, rare: drawRare, offset: drawOffset, choice: drawChoice, uniform: (_b: Builder, dice: Dice) => dice.bits(64) };
    const draw: Draw = shape.kind === 'float' ? (b, dice) => drawFloat(b, dice, shape.format) : draws[shape.kind];
    known.set(key, (found = drawRoutine(draw, !keyed && (shape.kind === 'integer' || shape.kind === 'float'), keyed)));
  }
  return found;
}

function read(b: Builder, port: InputPort, first?: Value, second?: Value, width = port.width): Value {
  const shape = width + (port.shape.kind === 'rare' ? port.shape.oneIn << 7 : 0);
  const draw = (): Value[] => b.call(routineFor(port, first !== undefined), port.id, shape, first ?? 0, second ?? 0);
  const [value] = port.shape.kind === 'rare' ? b.either(isCalm(b), () => [word(0)], draw) : draw();
  return b.zext(value, width);
}

function drawWide(b: Builder, parts: readonly InputPort[], first?: Value, second?: Value): Value {
  const width = parts.reduce((sum, part) => sum + part.width, 0);
  const { shape } = parts[0];
  const limbs = parts.map((part) => read(b, part, first, second, shape.kind === 'float' ? 64 : part.width));
  if (shape.kind !== 'integer' && shape.kind !== 'float') return b.join(limbs);
  const dice = new Dice(b, word(parts[0].id + 2 ** 31), first ?? word(0), second ?? word(0));
  const record = dice.below(b.read(CONTROLS, Control.poolSize));
  const pooled = b.sext(b.join([0, 1, 2, 3].map((limb) => b.read(POOL, record, limb))), width);
  if (shape.kind === 'float') {
    const low = b.zext(dice.pick(word(0), word(0), word(-1), dice.bits(64)), width - 64);
    return b.select(b.eq(dice.bits(3), 0), pooled, b.concat(limbs[0], low));
  }
  const narrow = b.sext(limbs[0], width);
  const power = b.shl(constant(width, 1), b.zext(dice.below(width), width));
  const top = b.shl(b.zext(limbs[0], width), width - 64);
  const base = dice.pick(b.join(limbs), b.join(limbs), narrow, narrow, power, pooled, top, constant(width, signBit(width)));
  const nudge = b.sext(dice.pick(word(0), word(0), word(1), word(-1)), width);
  return b.select(isSmall(b), narrow, b.add(base, nudge));
}

function suggest(b: Builder, port: InputPort, value: Value, first = word(0), second = word(0)): void {
  logInput(b, word(port.id), first, second, b.zext(value, 64));
}

export const RANDOM_INPUTS: InputSource = {
  random: true,
  read,
  suggest,
  readWide(b, parts, first, second) {
    const value = drawWide(b, parts, first, second);
    b.split(value, 64).forEach((limb, index) => suggest(b, parts[index], limb, first, second));
    return value;
  },
};
