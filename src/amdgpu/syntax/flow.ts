// The control-flow graph of a machine function, as llc's parser sees it.
import type { ControlFlow } from '../../llvm/analysis/flow.ts';
import type { MirBlock, MirFunction, MirInstruction } from '../mir.ts';

const BARRIER = /^(S_BRANCH|S_ENDPGM|S_SETPC_B64|S_SET_PC_I64|SI_RETURN|SI_TCRETURN|SI_CS_CHAIN_TC|G_BR$)/;
const TERMINATOR = /^(S_CBRANCH_|SI_IF$|SI_ELSE$|SI_LOOP$|SI_WATERFALL_LOOP$|SI_KILL_.*_TERMINATOR$|G_BRCOND$)|_term$/;

export const isPhi = ({ opcode }: MirInstruction): boolean => opcode === 'PHI' || opcode === 'G_PHI';

/** Control never passes from this instruction to the next. */
const isBarrier = ({ opcode }: MirInstruction): boolean => BARRIER.test(opcode);

export const isTerminator = (instruction: MirInstruction): boolean =>
  isBarrier(instruction) || TERMINATOR.test(instruction.opcode);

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
