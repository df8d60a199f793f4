// How far LLVM takes `nsz` to reach: to the values that an operation with the flag is made from, and to its direct users.
import { Flag, type Instruction, type LlvmFunction } from '../../../ir.ts';

const reached = new WeakMap<LlvmFunction, ReadonlySet<string | undefined>>();

const namesUsedBy = ({ operands }: Instruction): string[] =>
  operands.flatMap((operand) => (operand.kind === 'local' ? operand.name : []));

function namesNearNsz(fn: LlvmFunction): Set<string | undefined> {
  const instructions = fn.blocks.flatMap((block) => block.instructions).filter(({ name }) => name !== undefined);
  const byName = new Map(instructions.map((instruction) => [instruction.name, instruction]));
  const flagged = new Set(instructions.filter(({ flags }) => flags & Flag.nsz).map(({ name }) => name));
  const near = new Set(flagged);
  for (const name of near) {
    const definition = byName.get(name);
    if (definition) for (const used of namesUsedBy(definition)) near.add(used);
  }
  for (const user of instructions) if (namesUsedBy(user).some((name) => flagged.has(name))) near.add(user.name);
  return near;
}

export function isNearNsz(fn: LlvmFunction, { name }: Instruction): boolean {
  const near = reached.get(fn) ?? namesNearNsz(fn);
  reached.set(fn, near);
  return near.has(name);
}
