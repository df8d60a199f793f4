// Inline assembly with no text does nothing, and an output that is tied to an input has that input's value.
import { IDLE_ASSEMBLY } from '../../amdgpu/opcodes/inline-assembly.ts';
import { draftInstruction } from '../../llvm/instructions.ts';
import type { Instruction, LlvmFunction, LlvmModule } from '../../llvm/ir.ts';

const EMPTY = new RegExp(String.raw`^asm(?: \w+)* "${IDLE_ASSEMBLY}", "(.*)"$`);

function simplified(instruction: Instruction): Instruction[] {
  const { opcode, call, name, type, operands } = instruction;
  const constraints = opcode === 'call' && call?.callee.kind === 'other' ? EMPTY.exec(call.callee.text)?.[1] : undefined;
  if (constraints === undefined) return [instruction];
  const [output, ...inputs] = constraints.split(',').filter((constraint) => !constraint.startsWith('~'));
  if (type.kind === 'void') return [];
  // A scalar register would take the value of one lane for all.
  const tied = /^=&?[va]$/.test(output) ? operands[inputs.indexOf('0')] : undefined;
  return tied?.type.text === type.text ? [{ ...draftInstruction('bitcast', type, [tied], 0), name }] : [instruction];
}

const hasAssembly = ({ blocks }: LlvmFunction): boolean =>
  blocks.some(({ instructions }) => instructions.some(({ call }) => call?.callee.kind === 'other'));

export function withoutEmptyAssembly(module: LlvmModule): LlvmModule {
  if (![...module.functions.values()].some(hasAssembly)) return module;
  const simplify = (fn: LlvmFunction): LlvmFunction => ({
    ...fn,
    blocks: fn.blocks.map((block) => ({ ...block, instructions: block.instructions.flatMap(simplified) })),
  });
  return { ...module, functions: new Map([...module.functions].map(([name, fn]) => [name, simplify(fn)])) };
}
