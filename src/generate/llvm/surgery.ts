// Edits that mutation and shrinking share.
import { InputError } from '../../support/errors.ts';
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { referencedByOthers } from '../../llvm/edit/references.ts';
import {
  allOperands,
  changeInstruction,
  extractGlobals,
  localValue,
  mapInstructions,
  nameSupply,
  removeDeadCode,
  replaceUses,
  signatureOf,
} from '../../llvm/edit.ts';
import {
  type AttributeList,
  findAttribute,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  NONE,
  type Operand,
} from '../../llvm/ir.ts';
import type { Type } from '../../llvm/types.ts';
import { verifyFunction } from '../../llvm/verify/verify.ts';
import { assemble } from './generate.ts';

/** Those that can be edited. */
export const definitionsOf = (module: LlvmModule): LlvmFunction[] =>
  [...module.functions.values()].filter(({ blocks, unread }) => blocks.length > 0 && !unread);

/** What a module holds for its own sake: its code, its aliases, and lists such as `llvm.global_ctors`. */
export const rootsOf = (module: LlvmModule): string[] => [
  ...definitionsOf(module).map(({ name }) => name),
  ...module.aliases.keys(),
  ...[...module.globals.keys()].filter(isIntrinsicName),
];

export const instructionsOf = ({ blocks }: LlvmFunction): readonly Instruction[] =>
  blocks.length === 1 ? blocks[0].instructions : blocks.flatMap(({ instructions }) => instructions);

export function replaceInstruction(fn: LlvmFunction, old: Instruction, ...others: readonly Instruction[]): LlvmFunction {
  return mapInstructions(fn, (instruction) => (instruction === old ? others : instruction));
}

export function changed(fn: LlvmFunction, instruction: Instruction, changes: Partial<Instruction>): LlvmFunction {
  return replaceInstruction(fn, instruction, changeInstruction(instruction, changes));
}

export function withOperand(fn: LlvmFunction, instruction: Instruction, position: number, operand: Operand): LlvmFunction {
  return changed(fn, instruction, { operands: instruction.operands.with(position, operand) });
}

/** The instruction goes, and its uses get the value. */
export function substitute(fn: LlvmFunction, instruction: Instruction, value: Operand): LlvmFunction {
  return replaceUses(replaceInstruction(fn, instruction), new Map([[instruction.name!, value]]));
}

export function withParameters(
  fn: LlvmFunction,
  added: readonly { readonly name?: string; readonly type: Type }[],
): LlvmFunction {
  const parameters = [...fn.parameters, ...added.map(({ name, type }) => ({ name: name!, type }))];
  const lists = parameters.map((_, position) => fn.attributes.parameters[position] ?? NONE);
  return { ...fn, parameters, attributes: { ...fn.attributes, parameters: lists } };
}

export function newParameter(fn: LlvmFunction, type: Type): [LlvmFunction, Operand] {
  const name = nameSupply(fn)('a');
  return [withParameters(fn, [{ name, type }]), localValue(type, name)];
}

export function usedNames(fn: LlvmFunction): Set<string> {
  const names = new Set<string>();
  for (const instruction of instructionsOf(fn)) {
    for (const operand of allOperands(instruction)) if (operand.kind === 'local') names.add(operand.name);
  }
  return names;
}

/** Without the instructions that were used in `original` and now are not. A pass may match unused ones too, so those stay. */
export function withoutOrphans(fn: LlvmFunction, usedBefore: ReadonlySet<string>): LlvmFunction {
  return removeDeadCode(fn, ({ name, labels, opcode }) => !usedBefore.has(name!) || (labels !== undefined && opcode !== 'phi'));
}

function isReferenced(module: LlvmModule, { name }: LlvmFunction): boolean {
  const names = (operand: Operand): boolean => operand.kind === 'global' && operand.name === name;
  if (module.globals.size + module.aliases.size > 0 && referencedByOthers(module).has(name)) return true;
  return definitionsOf(module).some((fn) => instructionsOf(fn).some((instruction) => allOperands(instruction).some(names)));
}

function withoutUnusedParameters(fn: LlvmFunction): LlvmFunction {
  const used = usedNames(fn);
  const kept = fn.parameters.flatMap(({ name }, position) => (used.has(name) ? position : []));
  if (kept.length === fn.parameters.length) return fn;
  const attributes = { ...fn.attributes, parameters: kept.map((position) => fn.attributes.parameters[position] ?? NONE) };
  return { ...fn, parameters: kept.map((position) => fn.parameters[position]), attributes };
}

/** Rules of LLVM that the checker does not rely on, and that an edit of a type or an attribute may break. */
function breaksFinerRule(fn: LlvmFunction): boolean {
  const clashes = ({ function: own, parameters }: AttributeList, result: Type, values: readonly { type: Type }[]): boolean =>
    parameters.some(
      (list, position) =>
        (findAttribute(list, 'returned') && values[position]?.type.text !== result.text) ||
        (findAttribute(list, 'writable') &&
          !/^(?:read)?write|argmem: (?:read)?write/.test(findAttribute(own, 'memory')?.argument ?? 'write')),
    );
  const isOddAtomic = ({ opcode, ordering, type, operands }: Instruction): boolean =>
    ordering !== undefined &&
    (opcode === 'load' || opcode === 'store') &&
    !/^(?:i(?:8|16|32|64|128)|half|float|double|ptr.*|.*\*)$/.test((opcode === 'load' ? type : operands[0].type).text);
  return (
    clashes(fn.attributes, fn.result, fn.parameters) ||
    instructionsOf(fn).some((each) => isOddAtomic(each) || (each.call && clashes(each.call.attributes, each.type, each.operands)))
  );
}

function isValid(fn: LlvmFunction, module: LlvmModule): boolean {
  try {
    verifyFunction(fn, module);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  return !breaksFinerRule(fn);
}

/** For an edit of several functions. What nothing refers to goes. */
export function ifValid(module: LlvmModule): LlvmModule | undefined {
  return [...module.functions.values()].every((fn) => isValid(fn, module)) ? extractGlobals(module, rootsOf(module)) : undefined;
}

/** The module with the edited function and without what nothing refers to. Undefined if the edit made it invalid. */
export function commit(module: LlvmModule, edited: LlvmFunction): LlvmModule | undefined {
  const original = module.functions.get(edited.name)!;
  const hasCallers = isReferenced(module, original);
  if (hasCallers && signatureOf(edited).text !== signatureOf(original).text) return undefined;
  if (edited.convention === 'amdgpu_kernel' && edited.result.kind !== 'void') return undefined;
  const fn = hasCallers ? edited : withoutUnusedParameters(edited);
  const whole = assemble(module, fn);
  if (!isValid(fn, whole)) return undefined;
  const standsAlone =
    whole.functions.size === 1 && whole.globals.size + whole.aliases.size + whole.metadata.size + whole.structs.size === 0;
  return standsAlone ? whole : extractGlobals(whole, rootsOf(whole));
}
