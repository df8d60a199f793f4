// Discards inputs on which memory is shared in a way that the compiler need not respect: a race between lanes, or an
// overlap between accesses that it knows to be apart.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { recordUse, SEVERAL_USERS } from '../../model/memory/footprint.ts';
import type { MirInstruction } from '../mir.ts';
import { isInvariant } from './address-spaces.ts';
import type { Lane, Lanes } from './lanes.ts';

const LANE_BITS = 8;

export class Conflicts {
  readonly #b: Builder;
  readonly #lanes: Lanes;
  readonly #byPointer: boolean;
  readonly #groups = new Map<string, number>();

  /** With `byPointer`, accesses through different IR values may be known to be apart. */
  constructor(b: Builder, lanes: Lanes, byPointer: boolean) {
    this.#b = b;
    this.#lanes = lanes;
    this.#byPointer = byPointer;
  }

  #groupOf(instruction: MirInstruction): number {
    const [operand] = instruction.memory;
    const pointer = this.#byPointer ? /%ir\.[^\s,]+/.exec(operand?.text ?? '')?.[0] : undefined;
    const name = isInvariant(instruction) ? 'unchanging' : (pointer ?? '');
    if (!this.#groups.has(name)) this.#groups.set(name, this.#groups.size + 1);
    return this.#groups.get(name)!;
  }

  /** With no lane, the whole wave reads. */
  use(instruction: MirInstruction, lane: Lane | undefined, address: Value, size: number, writes: boolean): void {
    const b = this.#b;
    const { all } = this.#lanes;
    const group = this.#groupOf(instruction) << LANE_BITS;
    // A whole wave has one lane here, and its races are found by model/workgroup/races.ts.
    const alone = b.not(b.any(...all.slice(1).map(({ live }) => live)));
    const user = lane ? constant(64, group + lane.index) : b.select(alone, constant(64, group), SEVERAL_USERS);
    recordUse(b, address, size, user, writes);
  }
}
