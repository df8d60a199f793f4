// Randomness inside a trial. It is core code, so it runs in WebAssembly, and it has no state beyond the seed.
import { allOnes } from '../../core/integer/bits.ts';
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import type { Random } from '../../core/random.ts';
import { limitSteps } from '../../model/outcomes.ts';

/** Filled from the programs' constants: each record has the limbs of one, sign-extended. */
export const POOL: Table = { name: 'constants', fields: 4, capacity: 256 };
export const CONTROLS: Table = { name: 'search controls', fields: 1, capacity: 3 };
/** With `growth`, the sizes among a kernel's arguments get so many times their value added. */
export const Control = { poolSize: 0, leastSteps: 1, growth: 2 } as const;

const HISTORY: Table = { name: 'earlier draws', fields: 1, capacity: 64 };
const historyLength = globalVariable(64);
/** The hashed seed above the seed's own low byte, which sets the trial's mood in a pattern that a processor predicts. */
const trial = globalVariable(64);

const mood = (b: Builder, low: number, width: number): Value => b.extract(b.get(trial), low, width);

/** No poison, no null and no odd choices: half of all trials, so that a source with many inputs is still often defined. */
export const isCalm = (b: Builder): Value => b.not(mood(b, 0, 1));
/** Only small numbers, so that loops end and indices stay near each other. */
export const isSmall = (b: Builder): Value => b.eq(mood(b, 1, 3), 3);
/** Any bits of the trial's own, the same for all of its draws. */
export const trialBits = (b: Builder, low: number, width: number): Value => b.zext(mood(b, 32 + low, width), 64);

function mix(b: Builder, value: Value): Value {
  const product = b.mul(b.xor(value, b.lshr(value, 32)), 0xd6e8feb86659fd93n);
  return b.xor(product, b.lshr(product, 32));
}

const start = routine({ name: 'startTrial', parameters: [64] }, (b, seed) => {
  b.set(trial, b.blend(constant(64, 0xff), seed, mix(b, mix(b, seed))));
  b.write(HISTORY, 0, 0, 0);
  const sometimes = (low: number, width: number): Value => b.eq(trialBits(b, low, width), 0);
  const steps = b.select(sometimes(20, 3), b.select(sometimes(23, 5), constant(32, 1 << 16), 1 << 12), 1 << 9);
  limitSteps(b, b.umax(steps, b.zext(b.read(CONTROLS, Control.leastSteps), 32)));
});

export function startTrial(b: Builder, seed: Value): void {
  b.call(start(), seed);
}

/** The trial has `Control.leastSteps`, and never more. */
export function startTrialWithGivenSteps(b: Builder, seed: Value): void {
  startTrial(b, seed);
  limitSteps(b, b.zext(b.read(CONTROLS, Control.leastSteps), 32));
}

export function seedWithMood(random: Random, calm: boolean): bigint {
  return BigInt(2 * random.word() + (calm ? 0 : 1));
}

export function remember(b: Builder, value: Value): void {
  b.write(HISTORY, b.and(b.increment(historyLength), HISTORY.capacity! - 1), 0, value);
}

/** Random bits, handed out in fields. They depend on the trial, the salt and the keys alone. */
export class Dice {
  readonly #b: Builder;
  #state: Value;
  #used = 0;

  constructor(b: Builder, salt: Value, first: Value, second: Value) {
    this.#b = b;
    const keys = b.add(b.mul(mix(b, first), 0x2545f4914f6cdd1dn), b.mul(second, 0xc2b2ae3d27d4eb4fn));
    this.#state = mix(b, b.xor(b.get(trial), b.mul(b.add(keys, salt), 0x9e3779b97f4a7c15n)));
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
      const mask = this.#b.negate(this.bits(1));
      const blend = (x: Value, y: Value): Value => this.#b.xor(x, this.#b.and(this.#b.xor(x, y), this.#b.sext(mask, x.width)));
      options = options.filter((_, index) => index % 2 === 0).map((option, index) => blend(option, options[2 * index + 1]));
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
