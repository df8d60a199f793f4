// A `memcpy`, `memmove` or `memset` with its alignment as an argument, which `opt` still reads and bug reports still have.
import { intrinsicNamed } from '../catalogue/index.ts';
import { isBulkAccess } from '../catalogue/row.ts';
import { changeInstruction } from '../edit/construct.ts';
import { mapInstructions } from '../edit/rewrite.ts';
import { constantBits } from '../instructions.ts';
import { NONE, type Instruction, type LlvmFunction } from '../ir.ts';
import { declaration } from '../module.ts';
import { functionType } from '../types.ts';

const ALIGNMENT_AT = 3;
const hasAlignment = ({ length }: readonly unknown[]): boolean => length === 5;

export function upgradeIntrinsics(functions: Map<string, LlvmFunction>): void {
  const outdated = new Set<string>();
  for (const { name, result, parameters, blocks } of functions.values()) {
    if (blocks.length > 0 || !hasAlignment(parameters) || !isBulkAccess(intrinsicNamed(name))) continue;
    const current = parameters.map(({ type }) => type).toSpliced(ALIGNMENT_AT, 1);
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
  if (call?.callee.kind !== 'global' || !outdated.has(call.callee.name) || !hasAlignment(old)) return instruction;
  const operands = old.toSpliced(ALIGNMENT_AT, 1);
  const align = Number(constantBits(old[ALIGNMENT_AT]));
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
