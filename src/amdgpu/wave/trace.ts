// The lines of a counterexample that show registers, lane by lane.
import type { Builder } from '../../core/builder/builder.ts';
import type { Value } from '../../core/language/program.ts';
import { explain, type Section } from '../../model/explain.ts';
import type { MirInstruction } from '../mir.ts';
import { dwordNames, type RegisterPlace } from '../registers.ts';
import type { Lane } from './lanes.ts';
import type { Wave } from './wave.ts';

export const hex = (bits: bigint, width: number): string => `0x${bits.toString(16).padStart(Math.ceil(width / 4), '0')}`;

export interface LaneValue {
  readonly lane: Lane;
  readonly value: Value;
  readonly shown: Value;
}

export function explainScalar(b: Builder, section: Section, label: string, value: Value): void {
  explain(b, section, label, [value], ([bits]) => hex(bits, value.width));
}

export function explainByLane(b: Builder, section: Section, label: string, entries: readonly LaneValue[]): void {
  explain(
    b,
    section,
    label,
    entries.flatMap(({ lane, value, shown }) => [lane.position, value, shown]),
    (values) => {
      const lanes = entries
        .map(({ value }, index) => ({ position: values[3 * index], text: hex(values[3 * index + 1], value.width) }))
        .filter((_, index) => values[3 * index + 2] !== 0n)
        .sort((one, other) => Number(one.position - other.position));
      return lanes.map(({ position, text }) => `${text} in lane ${position}`).join(', ') || undefined;
    },
  );
}

/** Collects what one instruction writes. It never reads a register, which could make a choice that the search did not. */
export class Trace {
  readonly #b: Builder;
  readonly #section: Section;
  readonly #written = new Map<string, { vector: boolean; entries: LaneValue[] }>();

  constructor(b: Builder, section: Section) {
    this.#b = b;
    this.#section = section;
  }

  wrote(place: RegisterPlace, lane: Lane, value: Value, shown: Value, wave: Wave): void {
    if (lane.index >= wave.lanes.all.length) return;
    const whole = place.file.startsWith('%') ? wave.machine.placeOf(place.file) : undefined;
    const range = (low: number): string => `[${low + place.width - 1}:${low}]`;
    const name = whole
      ? place.file + (place.width < whole.width ? range(place.offset) : '')
      : dwordNames(place)
          .join('_')
          .replaceAll('_$', '_')
          .replace(/_lo_\w+_hi/, '') + (place.width === 16 ? range(place.offset % 32) : '');
    if (!this.#written.has(name)) this.#written.set(name, { vector: place.vector, entries: [] });
    this.#written.get(name)!.entries.push({ lane, value, shown });
  }

  remark(text: string): void {
    explain(this.#b, this.#section, 'note', [], () => text);
  }

  finish({ opcode }: Pick<MirInstruction, 'opcode'>): void {
    for (const [name, { vector, entries }] of this.#written) {
      const label = `${name} (${opcode})`;
      if (vector) explainByLane(this.#b, this.#section, label, entries);
      else explainScalar(this.#b, this.#section, label, entries.at(-1)!.value);
    }
    this.#written.clear();
  }
}
