// Discards inputs on which memory is shared in a way that the compiler need not respect: a race between lanes, or an
// overlap between accesses that it knows to be apart.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { MirInstruction } from '../mir.ts';
import { Space } from './address-spaces.ts';
import type { Lane, Lanes } from './lanes.ts';

/** For each dword: who has used it, and whether it was written. */
const USERS: Table = { name: 'users of memory', fields: 2 };
const SEVERAL = -1;

const record = routine({ name: 'recordUse', parameters: [64, 64, 64, 1] }, (b, address, size, user, writes) => {
  const first = b.lshr(address, 2);
  // Counting from 0 lets a solver see how often this runs.
  b.forRange(0, b.lshr(b.add(b.and(address, 3), b.add(size, 3)), 2), (index) => {
    const dword = b.add(first, index);
    const before = b.read(USERS, dword, 0);
    const after = b.select(b.or(b.eq(before, 0), b.eq(before, user)), user, SEVERAL);
    const written = b.or(b.read(USERS, dword, 1), b.zext(writes, 64));
    impossibleIf(b, b.and(b.eq(after, SEVERAL), b.ne(written, 0)), 'Lanes race, or accesses overlap that are known not to');
    b.write(USERS, dword, 0, after);
    b.write(USERS, dword, 1, written);
  });
});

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

  #groupOf({ memory: [operand] }: MirInstruction): number {
    const unchanging =
      operand && (operand.space === Space.constant || operand.space === Space.constant32 || /\binvariant\b/.test(operand.text));
    const pointer = this.#byPointer ? /%ir\.[^\s,]+/.exec(operand?.text ?? '')?.[0] : undefined;
    const name = unchanging ? 'unchanging' : (pointer ?? '');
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
    const user = lane ? constant(64, group + lane.index) : b.select(alone, constant(64, group), SEVERAL);
    b.call(record(), address, size, user, writes ? 1 : 0);
  }
}
