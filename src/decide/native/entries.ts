// Reads and writes the entries of a script in place. Addresses have fewer than 53 bits, so they are numbers.
import { ENTRY_BYTES } from '../../compare/native/script.ts';

/** An entry has eight halves of 32 bits. */
const HALVES = ENTRY_BYTES / 4;

export const Half = { kind: 0, time: 1, length: 1, function: 2, trial: 3, ending: 4, endingTime: 5 } as const;
export const Word = { place: 1, value: 2, mask: 3, detail: 3 } as const;

export class Entries {
  readonly halves: Uint32Array;
  readonly length: number;

  constructor(halves: Uint32Array) {
    this.halves = halves;
    this.length = halves.length / HALVES;
  }

  static withRoomFor(count: number): Entries {
    return new Entries(new Uint32Array(count * HALVES));
  }

  half(entry: number, half: number): number {
    return this.halves[entry * HALVES + half];
  }

  setHalf(entry: number, half: number, value: number): void {
    this.halves[entry * HALVES + half] = value;
  }

  /** Exact for an address. */
  number(entry: number, word: number): number {
    const low = entry * HALVES + 2 * word;
    return this.halves[low] + this.halves[low + 1] * 2 ** 32;
  }

  setNumber(entry: number, word: number, value: number): void {
    this.setHalf(entry, 2 * word, value % 2 ** 32);
    this.setHalf(entry, 2 * word + 1, Math.floor(value / 2 ** 32));
  }

  bits(entry: number, word: number): bigint {
    return BigInt(this.half(entry, 2 * word)) | (BigInt(this.half(entry, 2 * word + 1)) << 32n);
  }

  /** The header of the block after the one that starts at `header`. */
  after(header: number): number {
    return header + 1 + this.halves[header * HALVES + Half.length];
  }

  /** It shares their memory. */
  part(start: number, end = this.length): Entries {
    return new Entries(this.halves.subarray(start * HALVES, end * HALVES));
  }

  put(start: number, entries: Entries): void {
    this.halves.set(entries.halves, start * HALVES);
  }

  /** Moves entries towards the start. */
  move(to: number, start: number, end: number): void {
    if (to !== start) this.halves.copyWithin(to * HALVES, start * HALVES, end * HALVES);
  }

  static joined(parts: readonly Entries[]): Entries {
    const all = Entries.withRoomFor(parts.reduce((sum, { length }) => sum + length, 0));
    let start = 0;
    for (const part of parts) {
      all.put(start, part);
      start += part.length;
    }
    return all;
  }
}
