// The control-flow graph of a machine function, as llc's parser sees it.
import type { ControlFlow } from '../../llvm/analysis/flow.ts';
import type { MirBlock, MirFunction, MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';

export const isPhi = ({ opcode }: MirInstruction): boolean => rowOf(opcode).isPhi === true;
export const isTerminator = ({ opcode }: MirInstruction): boolean => rowOf(opcode).terminator !== undefined;
const isBarrier = ({ opcode }: MirInstruction): boolean => rowOf(opcode).terminator === 'barrier';

/** The numbers of the blocks that can follow the one at `index` in the layout. */
export function successorsOf(fn: MirFunction, index: number): number[] {
  const block = fn.blocks[index];
  if (block.successors) return block.successors.map(({ number }) => number);
  const successors = new Set(branchTargets(block));
  const last = block.instructions.at(-1);
  const next = fn.blocks[index + 1];
  if (next && !(last && isBarrier(last))) successors.add(next.number);
  return [...successors];
}

function branchTargets(block: MirBlock): number[] {
  return block.instructions
    .filter((instruction) => !isPhi(instruction))
    .flatMap(({ operands }) => operands.filter((operand) => operand.kind === 'block').map(({ number }) => number));
}

/** Blocks are known by their positions in the layout. Every successor must be defined. */
export function flowOf(fn: MirFunction): ControlFlow {
  const blockNumbers = new Map(fn.blocks.map(({ number }, index) => [String(number), index]));
  const successors = fn.blocks.map((_, index) => successorsOf(fn, index).map((number) => blockNumbers.get(String(number))!));
  const predecessors = fn.blocks.map((): number[] => []);
  successors.forEach((targets, from) => targets.forEach((to) => predecessors[to].push(from)));
  return { blockNumbers, successors, predecessors };
}
