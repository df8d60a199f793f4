// An input as data. A tape has a cell for each argument, word of memory and answer of a callee, in the order of first reading.
// What a trial asks for and its tape lacks is drawn, so a tape may be cut anywhere and is still an input.
import type { Table } from '../../core/language/program.ts';

/** What a cell was read as. `raw` bytes were only copied or overwritten, or come from outside the search. */
export const Sort = { raw: 0, integer: 1, float: 2, pointer: 3, flag: 4 } as const;
export type Sort = (typeof Sort)[keyof typeof Sort];

/** The header has the port's number in its low half, and above that a byte each for the sort, a lane's width and the lanes. */
export const Field = { header: 0, first: 1, second: 2, bits: 3, provenance: 4 } as const;
export const FIELDS = 5;
export const SORT_SHIFT = 32;

export function headerOf(port: number, sort: Sort, width: number, lanes: number): bigint {
  return BigInt(port) | (BigInt(sort | (width << 8) | (lanes << 16)) << BigInt(SORT_SHIFT));
}

export const MOST_CELLS = 1 << 13;
/** What the next trial reads, and what the last one did read. */
export const GIVEN_TAPE: Table = { name: 'given tape', fields: FIELDS, capacity: MOST_CELLS };
export const READ_TAPE: Table = { name: 'read tape', fields: FIELDS, capacity: MOST_CELLS };

export class Tape {
  length: number;
  readonly #words: BigUint64Array;
  /** The same bytes, which are quicker to look through than BigInts. */
  readonly #halves: Uint32Array;

  constructor(words: BigUint64Array, length = words.length / FIELDS) {
    this.#words = words;
    this.#halves = new Uint32Array(words.buffer, words.byteOffset, 2 * words.length);
    this.length = length;
  }

  static empty(room = 0): Tape {
    return new Tape(new BigUint64Array(FIELDS * room), 0);
  }

  copy(): Tape {
    return new Tape(this.#words.slice(0, FIELDS * this.length));
  }

  /** Adds as many of the other's cells from `start` on as there is room for. A later cell replaces one for the same place. */
  append(other: Tape, start = 0): void {
    const count = Math.min(other.length - start, this.#words.length / FIELDS - this.length);
    this.#words.set(other.#words.subarray(FIELDS * start, FIELDS * (start + count)), FIELDS * this.length);
    this.length += count;
  }

  add(header: bigint, first: bigint, second: bigint, bits: bigint, provenance = 0n): void {
    this.#words.set([header, first, second, bits, provenance], FIELDS * this.length++);
  }

  #form(cell: number): number {
    return this.#halves[2 * FIELDS * cell + 1];
  }

  port(cell: number): number {
    return this.#halves[2 * FIELDS * cell];
  }

  sort(cell: number): Sort {
    return (this.#form(cell) & 0xff) as Sort;
  }

  /** Of one lane. */
  width(cell: number): number {
    return (this.#form(cell) >> 8) & 0xff;
  }

  lanes(cell: number): number {
    return this.#form(cell) >> 16;
  }

  get(cell: number, field: number): bigint {
    return this.#words[FIELDS * cell + field];
  }

  provenance(cell: number): number {
    return this.#halves[2 * (FIELDS * cell + Field.provenance)];
  }

  /** The cell's bits from `offset` on, as far as they lie in the same 32. */
  bitsAt(cell: number, offset: number): number {
    return this.#halves[2 * (FIELDS * cell + Field.bits) + (offset >> 5)] >>> (offset & 31);
  }

  set(cell: number, bits: bigint, provenance = 0): void {
    this.#words[FIELDS * cell + Field.bits] = bits;
    this.#halves[2 * (FIELDS * cell + Field.provenance)] = provenance;
  }

  lane(cell: number, offset: number, width: number): bigint {
    return BigInt.asIntN(width, this.get(cell, Field.bits) >> BigInt(offset));
  }

  setLane(cell: number, offset: number, width: number, value: bigint): void {
    const difference = BigInt.asUintN(width, this.lane(cell, offset, width) ^ value);
    this.set(cell, this.get(cell, Field.bits) ^ (difference << BigInt(offset)));
  }

  /** Has the cell drawn anew, by giving it to a port that does not exist. */
  forget(cell: number): void {
    this.#halves[2 * FIELDS * cell] = 0xffffffff;
  }
}
