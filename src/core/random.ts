import { wrap } from './integer/bits.ts';

/** Items with their relative weights. */
export type Weighted<T> = readonly (readonly [weight: number, item: T])[];

/** A seeded generator (sfc32). A program takes hundreds of draws, and fast-check's own would be most of its cost. */
export class Random {
  #a = 0x243f6a88;
  #b = 0x13198a2e;
  #c = 0x299f31d0;
  #counter = 1;

  /** Every key matters, so `new Random(seed, unit)` gives unrelated streams. */
  constructor(...keys: readonly number[]) {
    for (const key of keys) {
      this.#a ^= key;
      this.#b ^= Math.floor(key / 2 ** 32);
      for (let round = 0; round < 12; round++) this.word();
    }
  }

  /** Signed, since V8 would put half of all unsigned words on the heap, as it does each fraction that a call returns. */
  #next(): number {
    const result = (this.#a + this.#b + this.#counter) | 0;
    this.#counter = (this.#counter + 1) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0;
    return result;
  }

  /** 32 bits, unsigned. */
  word(): number {
    return this.#next() >>> 0;
  }

  fraction(): number {
    return (this.#next() >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(((this.#next() >>> 0) / 2 ** 32) * limit);
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  chance(probability: number): boolean {
    return this.#next() >>> 0 < probability * 2 ** 32;
  }

  bits(width: number): bigint {
    let bits = BigInt(this.word());
    for (let drawn = 32; drawn < width; drawn += 32) bits = (bits << 32n) | BigInt(this.word());
    return wrap(width, bits);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  weighted<T>(choices: Weighted<T>): T {
    let total = 0;
    for (const choice of choices) total += choice[0];
    let point = this.fraction() * total;
    for (const choice of choices) {
      point -= choice[0];
      if (point < 0) return choice[1];
    }
    return choices[choices.length - 1][1];
  }

  /** Each item with the given probability, but never none. */
  subset<T>(items: readonly T[], probability: number): T[] {
    const chosen = items.filter(() => this.chance(probability));
    return chosen.length > 0 ? chosen : [this.pick(items)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let end = result.length - 1; end > 0; end--) {
      const other = this.below(end + 1);
      [result[end], result[other]] = [result[other], result[end]];
    }
    return result;
  }
}
