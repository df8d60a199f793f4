// How far llc has taken a function, which decides what the code already owes to its caller.
import { isVirtual, type MirFunction, type MirInstruction, registersOf, type YamlMap } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';

/**
 * - `virtual`: it has virtual registers.
 * - `allocated`: it has none, but the frame is still to be laid out, and callee-saved registers to be saved.
 * - `lowered`: it has its prologue and epilogue.
 */
export type Stage = 'virtual' | 'allocated' | 'lowered';

/** Up to this release, a function returns with `S_SETPC_B64_return` from instruction selection on. */
const LAST_WITHOUT_RETURN_PSEUDO = 14;

export const namesStackObject = ({ operands }: MirInstruction): boolean => operands.some(({ kind }) => kind === 'stack');

/** Whether the text itself says that prologepilog has run. */
export function showsPrologue({ properties }: MirFunction, all: readonly MirInstruction[]): boolean {
  const frameInfo = properties.frameInfo as YamlMap | null | undefined;
  return frameInfo?.isCalleeSavedInfoValid === true || all.some(({ flags }) => flags.includes('frame-setup'));
}

export function stageOf(fn: MirFunction, all: readonly MirInstruction[], llvmVersion: number | undefined): Stage {
  if (all.some((instruction) => registersOf(instruction).some(({ name }) => isVirtual(name)))) return 'virtual';
  const awaitsFrame = (instruction: MirInstruction): boolean =>
    instruction.opcode.startsWith('ADJCALLSTACK') || (namesStackObject(instruction) && !rowOf(instruction.opcode).isDebug);
  if (all.some(awaitsFrame)) return 'allocated';
  if (showsPrologue(fn, all)) return 'lowered';
  if (all.some(({ opcode }) => opcode === 'SI_RETURN')) return 'allocated';
  const isOld = llvmVersion
    ? llvmVersion <= LAST_WITHOUT_RETURN_PSEUDO
    : fn.liveIns.some(({ name }) => name === '$sgpr30_sgpr31');
  const isLate = ({ opcode }: MirInstruction): boolean =>
    /^S_WAIT(CNT|_LOADCNT_DSCNT)$/.test(opcode) || (!isOld && opcode.startsWith('S_SETPC_B64'));
  return all.some(isLate) ? 'lowered' : 'allocated';
}
