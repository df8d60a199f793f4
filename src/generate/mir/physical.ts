// The liveness of physical registers, which llc's verifier checks and its passes trust.
import { mapRegisters, withFlags } from '../../amdgpu/assembly/edit.ts';
import {
  allRegistersOf,
  isDef,
  type MirFunction,
  type MirInstruction,
  RegisterFlag,
  type RegisterOperand,
  registersOf,
} from '../../amdgpu/mir.ts';
import { successorsOf } from '../../amdgpu/syntax/flow.ts';
import { memoByText } from '../../support/memo.ts';

const NO_UNITS: readonly string[] = [];
const SPECIAL_UNITS = new Map<string, readonly string[]>([
  ['$scc', ['scc']],
  ['$vcc', ['vcc_lo', 'vcc_hi']],
  ['$vcc_lo', ['vcc_lo']],
  ['$vcc_hi', ['vcc_hi']],
]);
const physicalUnits = memoByText((name) => SPECIAL_UNITS.get(name) ?? name.match(/[sva]gpr\d+/g) ?? NO_UNITS);

/** The 32-bit parts of a register. Reserved ones, such as `$exec`, are always live and have none; nor have virtual ones. */
export function unitsOf(name: string): readonly string[] {
  return name[0] === '$' ? physicalUnits(name) : NO_UNITS;
}

export function unitsNamedIn(fn: MirFunction): Set<string> {
  const named = [...allRegistersOf(fn), ...fn.liveIns, ...fn.blocks.flatMap(({ liveIns }) => liveIns)];
  return new Set(named.flatMap(({ name }) => unitsOf(name)));
}

function unitsWith(present: MirInstruction, isWanted: (operand: RegisterOperand) => boolean): string[] {
  const units: string[] = [];
  for (const operand of registersOf(present)) if (isWanted(operand)) for (const unit of unitsOf(operand.name)) units.push(unit);
  return units;
}

const isRead = ({ flags }: RegisterOperand): boolean => (flags & (RegisterFlag.def | RegisterFlag.undef)) === 0;
/** A write to a 16-bit half leaves the other half live. */
const isOverwritten = (operand: RegisterOperand): boolean => isDef(operand) && !/_(?:lo|hi)16$/.test(operand.name);

/** How many reads find nothing in their register. */
export function countEmptyReads(fn: MirFunction): number {
  let count = 0;
  for (const { liveIns, instructions } of fn.blocks) {
    const held = new Set(liveIns.flatMap(({ name }) => unitsOf(name)));
    for (const present of instructions) {
      count += unitsWith(present, isRead).filter((unit) => !held.has(unit) && unit !== 'vcc_hi').length;
      for (const unit of unitsWith(present, isDef)) held.add(unit);
    }
  }
  return count;
}

/** After an edit: no `killed` flags, and `dead` exactly on the physical registers that nothing reads. */
export function withTrueFlags(fn: MirFunction): MirFunction {
  const liveInsOf = new Map(fn.blocks.map(({ number, liveIns }) => [number, liveIns.flatMap(({ name }) => unitsOf(name))]));
  const blocks = fn.blocks.map((block, index) => {
    const successors = successorsOf(fn, index);
    const isKnown = fn.properties.tracksRegLiveness === true || successors.length === 0;
    const live = isKnown ? new Set(successors.flatMap((number) => liveInsOf.get(number) ?? [])) : unitsNamedIn(fn);
    const instructions = block.instructions.toReversed().map((old) => {
      const marked = mapRegisters(old, (operand) => {
        const units = unitsOf(operand.name);
        const isDead = isDef(operand) && units.length > 0 && !old.bundled && !units.some((unit) => live.has(unit));
        return withFlags(
          operand,
          (operand.flags & ~(RegisterFlag.killed | RegisterFlag.dead)) | (isDead ? RegisterFlag.dead : 0),
        );
      });
      for (const unit of unitsWith(old, isOverwritten)) live.delete(unit);
      for (const unit of unitsWith(old, isRead)) live.add(unit);
      return marked;
    });
    return { ...block, instructions: instructions.reverse() };
  });
  return { ...fn, blocks };
}
