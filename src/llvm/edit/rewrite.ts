// Changes to the body of one function.
import { allOperands, hasEffects } from '../instructions.ts';
import type { Instruction, LlvmFunction, Operand } from '../ir.ts';
import { isNumbered } from '../syntax/names.ts';
import { changeInstruction } from './construct.ts';

/** Like `map`, but gives back the same array if no item changes. */
export function mapShared<Item>(items: readonly Item[], change: (item: Item, index: number) => Item): readonly Item[] {
  let copy: Item[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = change(items[index], index);
    if (item === items[index]) continue;
    copy ??= items.slice();
    copy[index] = item;
  }
  return copy ?? items;
}

/** Covers `allOperands`, and gives back the same instruction if none changes. */
export function mapOperands(instruction: Instruction, change: (operand: Operand) => Operand): Instruction {
  const operands = mapShared(instruction.operands, change);
  let { call } = instruction;
  if (call) {
    const callee = change(call.callee);
    const bundles = mapShared(call.bundles, (bundle) => {
      const changed = mapShared(bundle.operands, change);
      return changed === bundle.operands ? bundle : { tag: bundle.tag, operands: changed };
    });
    if (callee !== call.callee || bundles !== call.bundles) call = { ...call, callee, bundles };
  }
  if (operands === instruction.operands && call === instruction.call) return instruction;
  return changeInstruction(instruction, { operands, call });
}

/** Puts what `change` returns in the place of each instruction: itself, another, several or none. */
export function mapInstructions(
  fn: LlvmFunction,
  change: (instruction: Instruction) => Instruction | readonly Instruction[],
): LlvmFunction {
  let changed = false;
  const blocks = fn.blocks.map(({ name, instructions: old }) => {
    const instructions: Instruction[] = [];
    for (const instruction of old) {
      const result = change(instruction);
      changed ||= result !== instruction;
      if ('opcode' in result) instructions.push(result);
      else for (const each of result) instructions.push(each);
    }
    return { name, instructions };
  });
  return changed ? { ...fn, blocks } : fn;
}

/** Every use of each named value becomes its replacement, which is not itself looked up again. */
export function replaceUses(fn: LlvmFunction, replacements: ReadonlyMap<string, Operand>): LlvmFunction {
  const replace = (operand: Operand): Operand => (operand.kind === 'local' && replacements.get(operand.name)) || operand;
  return mapInstructions(fn, (instruction) => mapOperands(instruction, replace));
}

/** Keeps the instructions that `isNeeded` names, and all that they depend on. */
export function removeDeadCode(fn: LlvmFunction, isNeeded: (instruction: Instruction) => boolean = hasEffects): LlvmFunction {
  const dead = new Map<string, Instruction>();
  const pending: Instruction[] = [];
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      if (instruction.name === undefined || isNeeded(instruction)) pending.push(instruction);
      else dead.set(instruction.name, instruction);
    }
  }
  while (pending.length > 0) {
    for (const operand of allOperands(pending.pop()!)) {
      if (operand.kind !== 'local' || !dead.has(operand.name)) continue;
      pending.push(dead.get(operand.name)!);
      dead.delete(operand.name);
    }
  }
  return dead.size === 0 ? fn : mapInstructions(fn, (instruction) => (dead.has(instruction.name!) ? [] : instruction));
}

/** Hands out names that no value or block of the function has, and none twice. */
export function nameSupply(fn: LlvmFunction): (hint: string) => string {
  const taken = new Set<string | undefined>(fn.parameters.map(({ name }) => name));
  for (const block of fn.blocks) {
    taken.add(block.name);
    for (const instruction of block.instructions) taken.add(instruction.name);
  }
  const counts = new Map<string, number>();
  return (hint) => {
    const stem = isNumbered(hint) ? `v${hint}` : hint;
    let name = stem;
    while (taken.has(name)) {
      counts.set(stem, (counts.get(stem) ?? 0) + 1);
      name = `${stem}.${counts.get(stem)}`;
    }
    taken.add(name);
    return name;
  };
}
