// Intrinsics in forms from before LLVM 13, which LLVM still reads and its old tests still use.
import { changeInstruction, intConstant } from '../edit/construct.ts';
import { mapInstructions } from '../edit/rewrite.ts';
import { constantBits } from '../instructions.ts';
import { NONE, type Instruction, type LlvmFunction } from '../ir.ts';
import { declaration } from '../module.ts';
import { functionType, intType } from '../types.ts';

const hadAlignment = (name: string, count: number): boolean => count === 5 && /^llvm\.mem(cpy|move|set)\.p/.test(name);
const lackedFlag = (name: string, count: number): boolean => count === 1 && /^llvm\.ct[lt]z\./.test(name);

export function upgradeIntrinsics(functions: Map<string, LlvmFunction>): void {
  const outdated = new Set<string>();
  for (const { name, result, parameters, blocks } of functions.values()) {
    if (blocks.length > 0 || !(hadAlignment(name, parameters.length) || lackedFlag(name, parameters.length))) continue;
    const types = parameters.map(({ type }) => type);
    const current = types.length === 1 ? [...types, intType(1)] : types.toSpliced(3, 1);
    functions.set(name, declaration(name, functionType(result, current)));
    outdated.add(name);
  }
  if (outdated.size === 0) return;
  for (const fn of functions.values())
    functions.set(
      fn.name,
      mapInstructions(fn, (each) => upgradeCall(each, outdated)),
    );
}

function upgradeCall(instruction: Instruction, outdated: ReadonlySet<string>): Instruction {
  const { call, operands: old } = instruction;
  if (call?.callee.kind !== 'global' || !outdated.has(call.callee.name) || (old.length !== 1 && old.length !== 5))
    return instruction;
  const operands = old.length === 1 ? [...old, intConstant(intType(1), 0)] : old.toSpliced(3, 1);
  const align = old.length === 5 ? Number(constantBits(old[3])) : 0;
  const parameters = operands.map(({ type }, index) => [
    ...(call.attributes.parameters[index] ?? NONE),
    ...(type.kind === 'pointer' && Number.isInteger(Math.log2(align)) ? [{ name: 'align', argument: String(align) }] : []),
  ]);
  const type = functionType(
    call.type.result,
    operands.map((operand) => operand.type),
  );
  return changeInstruction(instruction, { operands, call: { ...call, type, attributes: { ...call.attributes, parameters } } });
}
