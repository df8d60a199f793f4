// For the counterexample of a workgroup: which instructions one lane ran, and which of them fed its last.
import type { Note } from '../../core/language/program.ts';
import { isDef, type MirInstruction, registersOf } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { printMirOperand } from '../syntax/print.ts';
import type { Wave } from '../wave/wave.ts';
import { unitsOf } from './liveness.ts';

/** The lines that follow it show what the instruction wrote. */
export interface MachineStep extends Note {
  readonly machineInstruction: MirInstruction;
}

export const isMachineStep = (note: Note): note is MachineStep => 'machineInstruction' in note;

export function noteMachineStep({ b, side }: Wave, machineInstruction: MirInstruction): void {
  const step: MachineStep = { section: side.role, label: machineInstruction.opcode, show: () => undefined, machineInstruction };
  b.note(step, []);
}

export interface Ran {
  readonly instruction: MirInstruction;
  /** Empty if it wrote nothing in this lane. */
  readonly values: string[];
}

/** Without flags and implicit operands, and with `$vgpr[0:3]` for a tuple. */
export function printBriefly({ defs, opcode, operands }: MirInstruction): string {
  const list = (some: MirInstruction['operands']): string =>
    some.map((operand) => printMirOperand(operand.kind === 'register' ? { ...operand, flags: 0 } : operand)).join(', ');
  const text = `${defs.length > 0 ? `${list(defs)} = ` : ''}${opcode} ${list(operands)}`.trimEnd();
  return text.replace(/\$([sva]gpr)(\d+)(?:_\1(\d+))+/g, '$$$1[$2:$3]');
}

function unitsIn(instruction: MirInstruction, areWritten: boolean): string[] {
  const named = registersOf(instruction).filter((operand) => isDef(operand) === areWritten && !operand.name.startsWith('$exec'));
  return named.flatMap(({ name }) => unitsOf(name));
}

/** What it reads, but for the address of a plain load or store. */
function dataUnitsIn(instruction: MirInstruction): readonly string[] {
  const { opcode, operands } = instruction;
  const { loads = false, stores = false, loadsHalf } = rowOf(opcode);
  if (loads === stores) return unitsIn(instruction, false);
  if (loads) return loadsHalf ? unitsIn(instruction, true) : [];
  const data = operands[/^(BUFFER|SCRATCH)_/.test(opcode) ? 0 : 1];
  return data?.kind === 'register' ? unitsOf(data.name) : [];
}

/** The last step, and the accesses, waits and branches before it. */
export function orderingSteps(steps: readonly Ran[]): Ran[] {
  const orders = ({ opcode }: MirInstruction): boolean => {
    const { memoryUnit, cache, awaitsWaves, branchIf } = rowOf(opcode);
    return Boolean(memoryUnit ?? cache ?? awaitsWaves ?? branchIf) || /^S_WAIT(?!CNT_DEPCTR)/.test(opcode);
  };
  return steps.filter(({ instruction }, index) => index === steps.length - 1 || orders(instruction));
}

/** The last step, and those whose registers it depends on. */
export function feedingSteps(steps: readonly Ran[], followsAddresses: boolean): Ran[] {
  const wanted = new Set<string>();
  const feeds = ({ instruction, values }: Ran, distance: number): boolean => {
    const written = values.length > 0 ? unitsIn(instruction, true) : [];
    if (distance > 0 && !written.some((unit) => wanted.has(unit))) return false;
    if (!instruction.defs.some(({ subregister }) => subregister)) for (const unit of written) wanted.delete(unit);
    for (const unit of followsAddresses ? unitsIn(instruction, false) : dataUnitsIn(instruction)) wanted.add(unit);
    return true;
  };
  return steps.toReversed().filter(feeds).reverse();
}
