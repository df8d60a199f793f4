// The local symbols whose address is plainly handed to other modules, so that no pass can know all that is done with them.
import { isIntrinsicName } from '../catalogue/names.ts';
import { isFunction } from '../edit/references.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../ir.ts';
import { directCallee, findGlobal } from '../module.ts';
import { hasLocalLinkage, isDiscardable, symbolsOf } from './linkage.ts';
import { CONSTRUCTORS, referencesOf, symbolsIn } from './symbol-graph.ts';

const FORWARDS_ADDRESS = /^(getelementptr|bitcast|addrspacecast|select|phi|freeze|insertvalue)$/;
const LIMITS_CALLEE = /^(captures|nocapture|readonly|readnone|writeonly|byval|memory|argmemonly|inaccessiblemem.*)$/;

/** Whether the callee is another module's, and may do as it likes with that argument. */
function takesFreely(module: LlvmModule, { call }: Instruction, index: number): boolean {
  const callee = call && directCallee(module, call);
  if (!callee || callee.blocks.length > 0 || isIntrinsicName(callee.name) || callee.metadata?.has('callback')) return false;
  return [call.attributes, callee.attributes].every(
    (list) => ![...list.function, ...(list.parameters[index] ?? [])].some(({ name }) => LIMITS_CALLEE.test(name)),
  );
}

function handedOutBy(module: LlvmModule, fn: LlvmFunction, isCalledFromOutside: boolean): string[] {
  const held = new Map<string | undefined, string[]>();
  const addressesIn = (operand: Operand): string[] =>
    operand.kind === 'local' ? (held.get(operand.name) ?? []) : symbolsIn(operand);
  const outside = new Set(isCalledFromOutside ? fn.parameters.map(({ name }) => name) : []);
  const isOutside = (pointer: Operand): boolean =>
    (pointer.kind === 'local' && outside.has(pointer.name)) ||
    addressesIn(pointer).some((name) => !isDiscardable(findGlobal(module, name)!));
  const handed: string[] = [];
  for (const instruction of fn.blocks.flatMap((block) => block.instructions)) {
    const { opcode, name, operands } = instruction;
    if (FORWARDS_ADDRESS.test(opcode)) {
      held.set(name, [...new Set(operands.flatMap(addressesIn))]);
      if (opcode === 'getelementptr' && isOutside(operands[0])) outside.add(name!);
    }
    operands.forEach((operand, index) => {
      const addresses = addressesIn(operand);
      if (addresses.length === 0) return;
      const isStored = opcode === 'store' && index === 0 && isOutside(operands[1]);
      if (isStored || (opcode === 'ret' && isCalledFromOutside) || takesFreely(module, instruction, index))
        handed.push(...addresses);
    });
  }
  return handed;
}

function findExposed(module: LlvmModule): Set<string> {
  const symbols = symbolsOf(module);
  if (!symbols.some(hasLocalLinkage)) return new Set();
  const exposed = new Set<string>();
  for (const symbol of symbols) {
    // Constructors run once, from a known state, and LLVM relies on that.
    if (!isDiscardable(symbol) && symbol.name !== CONSTRUCTORS) exposed.add(symbol.name);
    else if (isFunction(symbol)) for (const name of handedOutBy(module, symbol, false)) exposed.add(name);
  }
  for (const name of exposed) {
    const symbol = findGlobal(module, name);
    if (symbol)
      for (const next of isFunction(symbol) ? handedOutBy(module, symbol, true) : referencesOf(symbol)) exposed.add(next);
  }
  return exposed;
}

const exposedByModule = new WeakMap<LlvmModule, ReadonlySet<string>>();

/** Whether other modules can name the symbol or are given its address. In doubt they are not. */
export function isExposed(module: LlvmModule, name: string): boolean {
  const symbol = findGlobal(module, name);
  if (!symbol || !hasLocalLinkage(symbol)) return symbol !== undefined;
  if (!exposedByModule.has(module)) exposedByModule.set(module, findExposed(module));
  return exposedByModule.get(module)!.has(name);
}

/** A variable that keeps its value from call to call, and of which a pass may know all that is ever stored in it. */
export function isPrivateState(modules: readonly LlvmModule[], name: string): boolean {
  const variable = modules.map((module) => module.globals.get(name)).find(Boolean);
  return (
    variable !== undefined &&
    !variable.constant &&
    hasLocalLinkage(variable) &&
    !modules.every((module) => isExposed(module, name))
  );
}
