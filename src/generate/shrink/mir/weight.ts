// The order in which shrinking prefers machine functions.
import { allForms } from '../../../amdgpu/assembly/forms.ts';
import { instructionsOf, type MirFunction, type MirInstruction, type MirModule, type MirOperand } from '../../../amdgpu/mir.ts';
import { isTerminator } from '../../../amdgpu/syntax/flow.ts';
import { bitLength } from '../../../core/integer/bits.ts';
import { isObserver } from '../../mir/scope.ts';

/** Any immediate is lighter than a register, and any change of opcode lighter than a block. */
const WEIGHTS = { instruction: 2 ** 24, block: 2000, subregister: 200, register: 150, observed: 100, wideResult: 100 };

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

export function countInstructions({ functions }: MirModule): number {
  return [...functions.values()].flatMap(instructionsOf).filter((present) => !isTerminator(present)).length;
}

let ranks: ReadonlyMap<string, number> | undefined;

/** Opcodes are the plainer the earlier they stand among the forms. */
export function rankOf(opcode: string): number {
  ranks ??= new Map(['COPY', ...allForms().keys()].map((name, index) => [name, index]));
  return ranks.get(opcode) ?? ranks.size;
}

function weightOfOperand(operand: MirOperand): number {
  if (operand.kind !== 'immediate') {
    return operand.kind === 'register' && operand.subregister ? WEIGHTS.subregister : WEIGHTS.register;
  }
  return operand.value < 0n ? 2 * bitLength(-operand.value) + 1 : 2 * bitLength(operand.value);
}

function weightOfInstruction(present: MirInstruction, { registers }: MirFunction): number {
  const wideResults = present.defs.filter(({ name }) => !registers.get(name)?.class.includes('_32')).length;
  const observed = isObserver(present) ? present.implicit.length : 0;
  const operands = sum(present.operands.map(weightOfOperand));
  return (
    rankOf(present.opcode) + present.flags.length + operands + WEIGHTS.observed * observed + WEIGHTS.wideResult * wideResults
  );
}

function weightOfFunction(fn: MirFunction): number {
  const header = 1 + fn.stack.length + fn.liveIns.length + Object.keys({ ...fn.info, ...fn.properties }).length;
  return header + WEIGHTS.block * fn.blocks.length + sum(instructionsOf(fn).map((present) => weightOfInstruction(present, fn)));
}

export function weightOf(module: MirModule): number {
  const functions = sum([...module.functions.values()].map(weightOfFunction));
  return WEIGHTS.instruction * countInstructions(module) + functions + Number(module.ir !== undefined);
}
