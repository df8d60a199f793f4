// The read-only memory that the runtime fills before a kernel starts.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { initialiseBytes, plainBytes } from '../../model/memory/access.ts';
import { declareObject, Trait } from '../../model/memory/objects.ts';
import { Kind, objectNumber } from '../../model/memory/provenance.ts';
import type { Setting } from '../../model/setting.ts';
import { SEGMENT_OFFSETS, SEGMENTS_SIZE, SEGMENTS_START } from './address-spaces.ts';

/** The provenance of a pointer into them. No pointer from outside has it. */
export const SEGMENTS_OBJECT = objectNumber(Kind.input, 255);

export class Segments {
  readonly #b: Builder;
  /** By offset. */
  readonly #bytes = new Map<number, Value>();
  readonly #slots = new Map<string, number>();

  constructor(b: Builder) {
    this.#b = b;
  }

  static addressAt(offset: number): Value {
    return constant(64, SEGMENTS_START + BigInt(offset));
  }

  /** `value` is a whole number of bytes, and must be available wherever the segments are read. */
  put(offset: number, value: Value): void {
    this.#b.split(value, 8).forEach((byte, index) => this.#bytes.set(offset + index, byte));
  }

  /** Reserves an entry of the global offset table. */
  addSlot(name: string, address: Value): void {
    const offset = SEGMENT_OFFSETS.globalOffsets + 8 * this.#slots.size;
    this.#slots.set(name, offset);
    this.put(offset, this.#b.zext(address, 64));
  }

  slotOf(name: string): Value {
    return Segments.addressAt(this.#slots.get(name)!);
  }

  /** For IR that reads the segments too: makes them ordinary memory, which holds the same on both sides. */
  moveToMemory(setting: Setting): void {
    const b = this.#b;
    declareObject(b, setting.source, SEGMENTS_OBJECT, Segments.addressAt(0), SEGMENTS_SIZE, Trait.sized | Trait.hidden);
    for (const [offset, byte] of this.#bytes) {
      const pointer = { object: SEGMENTS_OBJECT, address: Segments.addressAt(offset) };
      for (const side of [setting.source, setting.target]) initialiseBytes(b, side, pointer, plainBytes(byte));
    }
    this.#bytes.clear();
  }

  holds(address: Value): Value {
    return this.#bytes.size === 0 ? FALSE : this.#b.ult(this.#b.sub(address, SEGMENTS_START), SEGMENTS_SIZE);
  }

  /** Padding and what is not modelled come from `unknown`, a dword at a time. */
  read(address: Value, size: number, unknown: () => Value): Value {
    const b = this.#b;
    const offset = b.zext(b.sub(address, SEGMENTS_START), 32);
    const dwordAt = (start: number): Value => {
      const known = [0, 1, 2, 3].map((index) => this.#bytes.get(start + index));
      const filler = known.includes(undefined) ? b.split(unknown(), 8) : [];
      return b.join(known.map((byte, index) => byte ?? filler[index]));
    };
    const starts = offset.bits === undefined ? new Set([...this.#bytes.keys()].map((start) => start & ~3)) : [];
    const candidates = [...starts].map((start) => [start, dwordAt(start)] as const);
    const dwords = Array.from({ length: Math.ceil(size / 4) + (offset.bits === undefined ? 1 : 0) }, (_, index) => {
      if (offset.bits !== undefined) return dwordAt(Number(offset.bits) + 4 * index);
      const wanted = b.add(b.and(offset, -4), 4 * index);
      return candidates.reduce((otherwise, [start, dword]) => b.select(b.eq(wanted, start), dword, otherwise), unknown());
    });
    if (offset.bits !== undefined) return b.zext(b.join(dwords), 8 * size);
    const shift = b.zext(b.shl(b.and(offset, 3), 3), 64);
    return b.zext(
      b.join(dwords.slice(1).map((high, index) => b.zext(b.lshr(b.concat(high, dwords[index]), shift), 32))),
      8 * size,
    );
  }
}
