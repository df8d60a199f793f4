// Finds the pairs on which an undef argument can show more than the other values do.
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { allOperands } from '../../llvm/instructions.ts';
import { findAttribute, type Instruction, type LlvmFunction } from '../../llvm/ir.ts';
import { printName } from '../../llvm/syntax/print.ts';

/** Whether each use of the result is one more use of an undef operand. */
function passesUndefOn({ name, opcode, call }: Instruction): boolean {
  if (name === undefined || opcode === 'freeze' || opcode === 'load') return false;
  return !call || (call.callee.kind === 'global' && isIntrinsicName(call.callee.name));
}

/** For each parameter, on how many chains of uses it can have an effect. Uses that close a loop are left out. */
function chainsOfUses(fn: LlvmFunction): number[] {
  const chains = new Map<string, number>();
  for (const instruction of fn.blocks.flatMap(({ instructions }) => instructions).reverse()) {
    const count = passesUndefOn(instruction) ? (chains.get(instruction.name!) ?? 0) : 1;
    for (const operand of allOperands(instruction)) {
      if (operand.kind === 'local') chains.set(operand.name, (chains.get(operand.name) ?? 0) + count);
    }
  }
  return fn.parameters.map(({ name }) => chains.get(name) ?? 0);
}

/** An argument that may be undef and that the target uses more often than the source, so that its uses may disagree. */
export function reusedArgument(source: LlvmFunction, target: LlvmFunction): string | undefined {
  const [before, after] = [source, target].map(chainsOfUses);
  const reused = source.parameters.find(
    (_, index) => after[index] > Math.max(before[index], 1) && !findAttribute(source.attributes.parameters[index], 'noundef'),
  );
  return reused && `%${printName(reused.name)}`;
}

/** Whether an undef in it does no more than stand for some value at each use: nothing keeps it, fixes it or repeats a use. */
function onlyComputes({ blocks }: LlvmFunction): boolean {
  const [{ instructions }] = blocks;
  return blocks.length === 1 && instructions.every((instruction) => instruction.opcode === 'ret' || passesUndefOn(instruction));
}

/**
 * If the target uses an undef once, it acts as on some value, which the source can take at each of its uses. So code that only
 * computes is right for undef if it is right for every value and for poison.
 */
export function mindsUndef(source: LlvmFunction, target: LlvmFunction): boolean {
  const chains = chainsOfUses(target).filter((_, index) => !findAttribute(source.attributes.parameters[index], 'noundef'));
  if (chains.length === 0) return false;
  const { result, parameters } = target.attributes;
  const promises = [result, ...parameters].some((attributes) => findAttribute(attributes, 'noundef'));
  return promises || chains.some((count) => count > 1) || !onlyComputes(source) || !onlyComputes(target);
}
