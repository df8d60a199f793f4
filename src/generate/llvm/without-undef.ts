// Takes the undef out of a program, to see whether a fault needs it.
import { makeInstruction, mapInstructions, mapOperands, mapShared, valueOf, zeroConstant } from '../../llvm/edit.ts';
import type { Instruction, LlvmModule, Operand } from '../../llvm/ir.ts';
import type { Type } from '../../llvm/types.ts';
import { definitionsOf, instructionsOf } from './surgery.ts';

type Filler = (type: Type) => Operand;

/** Poison keeps the folds that skip a lane, and zero those that need a value. */
const FILLERS: readonly Filler[] = [(type) => ({ kind: 'poison', type }), zeroConstant];

function filled(operand: Operand, filler: Filler): Operand {
  if (operand.kind === 'undef') return filler(operand.type);
  if (operand.kind !== 'aggregate') return operand;
  const elements = mapShared(operand.elements, (element) => filled(element, filler));
  return elements === operand.elements ? operand : { ...operand, elements };
}

function unwrittenLocals(instructions: readonly Instruction[]): Instruction[] {
  const writesNothing = !instructions.some(({ opcode }) => ['store', 'call', 'atomicrmw', 'cmpxchg'].includes(opcode));
  return instructions.filter(({ opcode, name }) => {
    if (opcode !== 'alloca') return false;
    const users = instructions.filter(({ operands }) => operands.some((used) => used.kind === 'local' && used.name === name));
    const loads = users.filter((user) => user.opcode === 'load');
    return loads.length > 0 && (writesNothing || loads.length === users.length);
  });
}

function filledModule(module: LlvmModule, filler: Filler): LlvmModule {
  const changed = definitionsOf(module).flatMap((fn) => {
    const unwritten = unwrittenLocals(instructionsOf(fn));
    const result = mapInstructions(fn, (instruction) => {
      if (unwritten.includes(instruction)) {
        const operands = [filler(instruction.elementType!), valueOf(instruction)];
        return [instruction, makeInstruction('store', undefined, operands, { align: 1 })];
      }
      // In a shuffle's mask, `undef` is an old spelling of `poison`.
      const mask = instruction.opcode === 'shufflevector' ? instruction.operands[2] : undefined;
      return mapOperands(instruction, (operand) => (operand === mask ? operand : filled(operand, filler)));
    });
    return result === fn ? [] : [[fn.name, result] as const];
  });
  return changed.length === 0 ? module : { ...module, functions: new Map([...module.functions, ...changed]) };
}

export function withoutUndef(module: LlvmModule): LlvmModule[] {
  return FILLERS.map((filler) => filledModule(module, filler)).filter((variant) => variant !== module);
}
