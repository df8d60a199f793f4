// To the model, all bits that the source computes from `undef` are undef, so any code passes for them. But a value that goes by
// single uses into the result is looked at only once. There `undef` stands for one choice, and the judge can rule out each.
import { referencesOf } from '../../llvm/analysis/symbol-graph.ts';
import { Uses } from '../../llvm/analysis/uses.ts';
import { makeInstruction, mapInstructions, mapOperands, nameSupply, valueOf, withFunctions } from '../../llvm/edit.ts';
import { intrinsicOf } from '../../llvm/catalogue/index.ts';
import type { Instruction, LlvmFunction, Operand } from '../../llvm/ir.ts';
import type { Runnable } from './pair.ts';

/** None of these has undefined behaviour on an undef operand. */
const HARMLESS = /^(?:add|sub|mul|shl|[la]shr|and|or|xor|icmp|select|trunc|[sz]ext)$/;
const HARMLESS_INTRINSICS = /^(?:fsh[lr]|abs|[su]m(?:in|ax)|ct(?:pop|[lt]z)|bswap|bitreverse|[su](?:add|sub|shl)\.sat)$/;

const isUndef = ({ kind, type }: Operand): boolean => kind === 'undef' && type.kind === 'int';

function isHarmless(instruction: Instruction): boolean {
  const { opcode, type, call, metadata } = instruction;
  if (type.kind !== 'int' || metadata) return false;
  if (!call) return HARMLESS.test(opcode);
  const { result, parameters } = call.attributes;
  return HARMLESS_INTRINSICS.test(intrinsicOf(instruction) ?? '') && [result, ...parameters].every(({ length }) => length === 0);
}

function goesOnlyIntoResult(first: Instruction, uses: Uses): boolean {
  // Unreachable code may use its own value.
  const chain = new Set([first]);
  for (const instruction of chain) {
    if (instruction.opcode === 'ret') return instruction !== first;
    const users = isHarmless(instruction) ? uses.usersOf(instruction.name!) : [];
    if (users.length === 1) chain.add(users[0]);
  }
  return false;
}

function settled(fn: LlvmFunction): LlvmFunction {
  const [uses, freshName] = [new Uses(fn), nameSupply(fn)];
  return mapInstructions(fn, (instruction) => {
    if (!instruction.operands.some(isUndef) || !goesOnlyIntoResult(instruction, uses)) return instruction;
    const choices: Instruction[] = [];
    const chosen = mapOperands(instruction, (operand) => {
      if (!isUndef(operand)) return operand;
      choices.push(makeInstruction('freeze', freshName('undef'), [operand]));
      return valueOf(choices.at(-1)!);
    });
    return [...choices, chosen];
  });
}

/** A source with the same behaviours, in which each such `undef` is frozen. Undefined if it has none. */
export function withSettledUndef(runnable: Runnable): Runnable | undefined {
  const { module, fn } = runnable;
  const hasUndef = fn.blocks.some(({ instructions }) => instructions.some(({ operands }) => operands.some(isUndef)));
  if (!hasUndef || fn.attributes.result.some(({ name }) => name === 'noundef')) return undefined;
  // A caller inside the module could look at the result twice.
  const isCalled = [...module.functions.values()].some((caller) => referencesOf(caller).includes(fn.name));
  const changed = isCalled ? fn : settled(fn);
  return changed === fn ? undefined : { ...runnable, fn: changed, module: withFunctions(module, changed) };
}
