// The liveness of physical registers, which llc's verifier checks and its passes trust.
import { mapRegisters, withFlags } from '../../amdgpu/assembly/edit.ts';
import { instructionsOf, isDef, type MirFunction, type MirInstruction, RegisterFlag, registersOf } from '../../amdgpu/mir.ts';
import { successorsOf } from '../../amdgpu/syntax/flow.ts';

/** The 32-bit parts of a register. Reserved ones, such as `$exec`, are always live and have none; nor have virtual ones. */
export function unitsOf(name: string): string[] {
  if (name[0] !== '$') return [];
  if (name === '$vcc') return ['vcc_lo', 'vcc_hi'];
  return /^\$(?:scc|vcc_..)$/.test(name) ? [name.slice(1)] : (name.match(/[sva]gpr\d+/g) ?? []);
}

export function unitsNamedIn(fn: MirFunction): Set<string> {
  const named = [...instructionsOf(fn).flatMap(registersOf), ...fn.liveIns, ...fn.blocks.flatMap(({ liveIns }) => liveIns)];
  return new Set(named.flatMap(({ name }) => unitsOf(name)));
}

const unitsRead = (present: MirInstruction): string[] =>
  registersOf(present).flatMap(({ name, flags }) => (flags & (RegisterFlag.def | RegisterFlag.undef) ? [] : unitsOf(name)));
export const unitsWritten = (present: MirInstruction): string[] =>
  registersOf(present)
    .filter(isDef)
    .flatMap(({ name }) => unitsOf(name));

/** How many reads find nothing in their register. */
export function countEmptyReads(fn: MirFunction): number {
  let count = 0;
  for (const { liveIns, instructions } of fn.blocks) {
    const held = new Set(liveIns.flatMap(({ name }) => unitsOf(name)));
    for (const present of instructions) {
      count += unitsRead(present).filter((unit) => !held.has(unit) && unit !== 'vcc_hi').length;
      for (const unit of unitsWritten(present)) held.add(unit);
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
      // A write to a 16-bit half leaves the other half live.
      for (const { name } of registersOf(old).filter(isDef)) {
        if (!name.endsWith('16')) for (const unit of unitsOf(name)) live.delete(unit);
      }
      for (const unit of unitsRead(old)) live.add(unit);
      return marked;
    });
    return { ...block, instructions: instructions.reverse() };
  });
  return { ...fn, blocks };
}
