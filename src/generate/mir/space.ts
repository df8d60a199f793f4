// Machine IR for the fuzzer.
import { isMove, withFunction } from '../../amdgpu/assembly/edit.ts';
import { instructionsOf, type MirInstruction, type MirModule, type MirOperand } from '../../amdgpu/mir.ts';
import { isTerminator } from '../../amdgpu/syntax/flow.ts';
import type { ProgramSpace } from '../space.ts';
import { mirGenerator, THEMES } from './generate.ts';
import { mutateMir } from './mutate.ts';
import { withoutEncoding } from './respell.ts';
import { respellMir, shrinkMir } from './shrink.ts';
import { countInstructions, weightOf } from './weight.ts';

function describeOperand(operand: MirOperand): string {
  if (operand.kind === 'register') return operand.subregister ? 'part' : 'register';
  if (operand.kind !== 'immediate') return operand.kind;
  return operand.value >= -1n && operand.value <= 1n
    ? String(operand.value)
    : operand.value >= -16n && operand.value <= 64n
      ? 'inline'
      : 'literal';
}

/** The operation leaves out what only carries a value to it, so that one fault has one signature. */
function describe(instruction: MirInstruction): string {
  const operation = isMove(instruction) || instruction.opcode === 'COPY' ? 'COPY' : withoutEncoding(instruction.opcode);
  return [operation, instruction.opcode, instruction.operands.map(describeOperand).join(',')].join(' ');
}

export const MIR_SPACE: ProgramSpace<MirModule> = {
  language: 'mir',
  themes: Object.keys(THEMES),
  generator: mirGenerator,
  split: (module) =>
    module.functions.size === 1 ? [module] : [...module.functions.values()].map((fn) => withFunction(module, fn)),
  mutate: mutateMir,
  shrink: shrinkMir,
  respell: respellMir,
  weight: weightOf,
  instructions: countInstructions,
  describe: ({ functions }) =>
    [...functions.values()]
      .flatMap(instructionsOf)
      .filter((present) => !isTerminator(present))
      .map(describe),
};
