// How far the flags in a function bear on its other instructions.
import type { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, type RegisterOperand, registersOf } from '../mir.ts';
import { dwordNames, findPhysical } from '../registers.ts';

const REWRITES = new Set(['contract', 'reassoc', 'arcp', 'afn']);
const PROMISES = new Set(['nuw', 'nsw', 'exact', 'disjoint', 'samesign', 'nnan', 'ninf']);

export const allowsRewrites = ({ flags }: MirInstruction): boolean => flags.some((flag) => REWRITES.has(flag));

function namesOf({ name }: RegisterOperand): string[] {
  if (isVirtual(name)) return [name];
  const place = findPhysical(name);
  return place && place.file !== '$exec' ? dwordNames(place) : [];
}

function readsAny(instruction: MirInstruction, names: ReadonlySet<string>): boolean {
  if (names.size === 0) return false;
  const read = registersOf(instruction).filter((operand) => !isDef(operand));
  return read.flatMap(namesOf).some((name) => names.has(name));
}

class FlagReach {
  readonly hasRewrites: boolean;
  /** The registers that are written by an instruction which may be rewritten. */
  readonly #rewritable: ReadonlySet<string>;
  /** The registers that may hold something computed from the result of an instruction with a promise. */
  readonly #reached = new Set<string>();

  constructor(instructions: readonly MirInstruction[]) {
    this.#rewritable = new Set(instructions.filter(allowsRewrites).flatMap(({ defs }) => defs.flatMap(namesOf)));
    this.hasRewrites = this.#rewritable.size > 0;
    const promises = ({ flags }: MirInstruction): boolean => flags.some((flag) => PROMISES.has(flag));
    for (let known = instructions.some(promises) ? -1 : 0; known < this.#reached.size;) {
      known = this.#reached.size;
      for (const instruction of instructions) {
        if (!promises(instruction) && !this.followsPromise(instruction)) continue;
        const written = [...instruction.defs, ...instruction.implicit.filter(isDef)];
        for (const name of written.flatMap(namesOf)) this.#reached.add(name);
      }
    }
  }

  followsPromise(instruction: MirInstruction): boolean {
    return readsAny(instruction, this.#reached);
  }

  /** Whether the flags allow a pass to merge it with an instruction that makes one of its operands. */
  mayMerge(instruction: MirInstruction): boolean {
    return allowsRewrites(instruction) && readsAny(instruction, this.#rewritable);
  }
}

const reaches = new WeakMap<Machine, FlagReach>();

export function flagReachIn(machine: Machine): FlagReach {
  const reach = reaches.get(machine) ?? new FlagReach(machine.survey.all);
  reaches.set(machine, reach);
  return reach;
}
