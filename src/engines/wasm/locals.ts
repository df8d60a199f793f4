// Where a function keeps its values. V8's compiler takes time and memory for every local at every step, so locals are
// used again as soon as can be, and what does not fit into a few hundred goes into a frame in memory.
import type { Table } from '../../core/language/program.ts';
import { Code, codesFor, I32, NARROW, type Writer } from './encoding.ts';
import { OUT_OF_ROOM } from './runtime.ts';
import { Register, type Storage } from './storage.ts';

const MOST_LOCALS = 256;
const FRAMES: Table = { name: 'frames', fields: 1, capacity: 1 << 22 };

/** A local's index, or below zero a place in the frame. */
export type Slot = number;
export const NO_SLOT = -1;

export class Locals {
  /** Of the locals after the parameters. */
  readonly types: number[] = [];
  /** How many places the frame needs. */
  framed = 0;
  readonly #out: Writer;
  readonly #first: number;
  #frame: number | undefined;
  readonly #scratch: number[] = [];
  /** `i32` and `i64`. */
  readonly #free: [Slot[], Slot[]] = [[], []];
  readonly #neededByLoop: [Slot[], Slot[]] = [[], []];

  constructor(out: Writer, parameters: number) {
    this.#out = out;
    this.#first = parameters;
  }

  addLocal(type: number): number {
    return this.#first + this.types.push(type) - 1;
  }

  /** A real local that holds nothing for long. */
  scratch(type: number, which: 0 | 1): number {
    const place = 2 * (I32 - type) + which;
    this.#scratch[place] ??= this.addLocal(type);
    return this.#scratch[place];
  }

  /** One that starts as zero and is nobody else's. */
  add(width: number): Slot {
    return this.types.length < MOST_LOCALS ? this.addLocal(codesFor(width).type) : NO_SLOT - ++this.framed;
  }

  take(width: number): Slot {
    return this.#free[width > 32 ? 1 : 0].pop() ?? this.add(width);
  }

  release(slot: Slot, width: number, afterLoops: boolean): void {
    (afterLoops ? this.#neededByLoop : this.#free)[width > 32 ? 1 : 0].push(slot);
  }

  endLoops(): void {
    this.#neededByLoop.forEach((slots, kind) => {
      while (slots.length > 0) this.#free[kind].push(slots.pop()!);
    });
  }

  get(slot: Slot, width: number): void {
    if (slot >= 0) this.#out.indexed(Code.localGet, slot);
    else this.#out.indexed(Code.localGet, this.#frame ?? 0).memory(codesFor(width).load, 8 * (NO_SLOT - 1 - slot));
  }

  /** Takes the value from the stack. */
  set(slot: Slot, width: number): void {
    if (slot >= 0) return void this.#out.indexed(Code.localSet, slot);
    const codes = codesFor(width);
    const saved = this.scratch(codes.type, 1);
    this.#out
      .indexed(Code.localSet, saved)
      .indexed(Code.localGet, this.#frame ?? 0)
      .indexed(Code.localGet, saved);
    this.#out.memory(codes.store, 8 * (NO_SLOT - 1 - slot));
  }

  /** Comes first in the block that a trap leaves. The size is known from emitting the function once without a frame. */
  openFrame(storage: Storage, places: number): void {
    const out = this.#out;
    const { base } = storage.table(FRAMES);
    const frame = this.addLocal(I32);
    this.#frame = frame;
    out.small(NARROW, 0).small(NARROW, 0).memory(NARROW.load, Register.framesUsed).indexed(Code.localTee, frame);
    out
      .small(NARROW, 8 * places)
      .byte(NARROW.add)
      .memory(NARROW.store, Register.framesUsed);
    out
      .small(NARROW, storage.trapCode(OUT_OF_ROOM))
      .small(NARROW, 8 * (FRAMES.capacity! - places))
      .indexed(Code.localGet, frame);
    out.byte(NARROW.slt).indexed(Code.brIf, 0).byte(Code.drop);
    out.indexed(Code.localGet, frame).small(NARROW, base).byte(NARROW.add).indexed(Code.localTee, frame);
    out
      .small(NARROW, 0)
      .small(NARROW, 8 * places)
      .bytes(Code.memoryFill);
  }

  closeFrame(storage: Storage): void {
    if (this.#frame === undefined) return;
    this.#out.small(NARROW, 0).indexed(Code.localGet, this.#frame).small(NARROW, storage.table(FRAMES).base).byte(NARROW.sub);
    this.#out.memory(NARROW.store, Register.framesUsed);
  }
}
