// Removes branches and loops from a machine function, one at a time.
import { instruction, mapInstructions } from '../../../amdgpu/assembly/edit.ts';
import { instructionsOf, type MirBlock, type MirFunction, type MirInstruction, type MirOperand } from '../../../amdgpu/mir.ts';
import { rowOf } from '../../../amdgpu/opcodes/index.ts';
import { isPhi, isTerminator, successorsOf } from '../../../amdgpu/syntax/flow.ts';
import { reversePostorder } from '../../../core/language/order.ts';
import { isControlPseudo, passesValueOn } from '../../mir/scope.ts';

const jump = (target: MirOperand): MirInstruction => instruction('S_BRANCH', [], [target]);
const targetOf = ({ operands }: MirInstruction): MirOperand | undefined => operands.find(({ kind }) => kind === 'block');

/** A PHI keeps the values of its block's predecessors, and becomes a copy when there is one. */
function withTruePhis(block: MirBlock, predecessors: readonly number[]): MirBlock {
  const phis = block.instructions.filter(isPhi).map((phi) => {
    const isKept = (operand: MirOperand): boolean => operand.kind === 'block' && predecessors.includes(operand.number);
    const operands = phi.operands.filter((_, index) => isKept(phi.operands[index | 1]));
    return operands.length === 2 ? instruction('COPY', phi.defs, [operands[0]]) : { ...phi, operands };
  });
  return { ...block, instructions: [...phis, ...block.instructions.slice(phis.length)] };
}

/** Drops what cannot be reached, and joins each block to the one before it if that is its only way in. */
function withPlainFlow(edited: MirFunction): MirFunction {
  const fn = { ...edited, blocks: edited.blocks.map((block) => ({ ...block, successors: undefined })) };
  const successors = new Map(fn.blocks.map(({ number }, index) => [number, successorsOf(fn, index)]));
  const predecessors = new Map(
    reversePostorder(fn.blocks[0].number, (number) => successors.get(number)!).map((number) => [number, [] as number[]]),
  );
  for (const number of predecessors.keys()) for (const next of successors.get(number)!) predecessors.get(next)!.push(number);

  const blocks: MirBlock[] = [];
  const joinedInto = new Map<number, number>();
  let previous = -1;
  for (const block of fn.blocks.filter(({ number }) => predecessors.has(number))) {
    const from = predecessors.get(block.number)!;
    const plain = withTruePhis(block, from);
    const last = blocks.at(-1);
    const onlyJumps = last?.instructions.every((present) => !isTerminator(present) || present.opcode === 'S_BRANCH');
    if (last && onlyJumps && `${from}` === `${previous}`) {
      blocks[blocks.length - 1] = {
        ...last,
        instructions: [...last.instructions.filter((present) => !isTerminator(present)), ...plain.instructions],
      };
      joinedInto.set(block.number, last.number);
    } else blocks.push(plain);
    previous = block.number;
  }
  const relabel = (operand: MirOperand): MirOperand =>
    operand.kind === 'block' ? { ...operand, number: joinedInto.get(operand.number) ?? operand.number } : operand;
  return mapInstructions({ ...fn, blocks }, (present) =>
    isPhi(present) ? { ...present, operands: present.operands.map(relabel) } : present,
  );
}

/** A branch with the pseudos that share its saved mask: SI_IF with SI_ELSE and SI_END_CF, or SI_LOOP with SI_END_CF. */
function constructOf(fn: MirFunction, branch: MirInstruction): Set<MirInstruction> {
  const members = new Set([branch]);
  if (!isControlPseudo(branch)) return members;
  const nameOf = (operand: MirOperand | undefined): string | undefined =>
    operand?.kind === 'register' ? operand.name : undefined;
  const saved = new Set([nameOf(branch.defs[0] ?? branch.operands[0])]);
  for (const present of instructionsOf(fn)) {
    const takesMask = rowOf(present.opcode).structured === 'continues' || passesValueOn(present);
    if (!takesMask || !saved.has(nameOf(present.operands[0]))) continue;
    members.add(present);
    for (const { name } of present.defs) saved.add(name);
  }
  return members;
}

/** Each has one conditional branch fewer: it is never taken, or always. */
export function* straightened(fn: MirFunction): Iterable<MirFunction> {
  for (const branch of instructionsOf(fn)) {
    const target = targetOf(branch);
    const { terminator, structured } = rowOf(branch.opcode);
    if (!target || terminator !== 'conditional' || structured === 'continues') continue;
    const members = constructOf(fn, branch);
    const removed = mapInstructions(fn, (present) => (members.has(present) ? [] : present));
    yield withPlainFlow(removed);
    const position = fn.blocks.findIndex(({ instructions }) => instructions.includes(branch));
    const isForward = fn.blocks.slice(position + 1).some(({ number }) => target.kind === 'block' && number === target.number);
    const block = removed.blocks[position];
    const instructions = [...block.instructions.filter((present) => !isTerminator(present)), jump(target)];
    if (isForward) yield withPlainFlow({ ...removed, blocks: removed.blocks.with(position, { ...block, instructions }) });
  }
}
