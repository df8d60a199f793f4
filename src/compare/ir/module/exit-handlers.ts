// Registering a function that does nothing, to run at exit, has no effect. GlobalOpt drops such calls.
import { isLifetimeMarker } from '../../../llvm/analysis/plain-locals.ts';
import {
  directCallee,
  hasEffects,
  isTerminator,
  makeInstruction,
  mapInstructions,
  withFunctions,
  zeroConstant,
} from '../../../llvm/edit.ts';
import type { Instruction, LlvmFunction, LlvmModule } from '../../../llvm/ir.ts';

const REGISTRARS = ['__cxa_atexit', 'atexit'];
const DEEPEST_CALLS = 8;

function doesNothing(module: LlvmModule, fn: LlvmFunction | undefined, depth = 0): boolean {
  if (fn?.blocks.length !== 1 || depth > DEEPEST_CALLS) return false;
  const { instructions } = fn.blocks[0];
  const locals = new Set(instructions.filter(({ opcode }) => opcode === 'alloca').map(({ name }) => name));
  return instructions.every((instruction) => {
    const { opcode, operands, call } = instruction;
    if (isTerminator(instruction)) return opcode === 'ret';
    if (opcode === 'store') return operands[1].kind === 'local' && locals.has(operands[1].name);
    if (call) return isLifetimeMarker(instruction) || doesNothing(module, directCallee(module, call), depth + 1);
    return opcode === 'alloca' || !hasEffects(instruction);
  });
}

export function withoutIdleExitHandlers(module: LlvmModule): LlvmModule {
  if (!REGISTRARS.some((name) => module.functions.get(name)?.blocks.length === 0)) return module;
  const simplified = (instruction: Instruction): Instruction => {
    const { opcode, name, type, call, operands } = instruction;
    const registers = opcode === 'call' && type.kind === 'int' && REGISTRARS.includes(directCallee(module, call!)?.name ?? '');
    if (!registers || operands.length === 0 || !doesNothing(module, directCallee(module, { ...call!, callee: operands[0] })))
      return instruction;
    return makeInstruction('freeze', name, [zeroConstant(type)]);
  };
  return withFunctions(module, ...Array.from(module.functions.values(), (fn) => mapInstructions(fn, simplified)));
}
