// Candidates that change a function together with its callers, or that have fewer or plainer variables and aliases.
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import {
  changeInstruction,
  extractGlobals,
  mapInstructions,
  replaceUses,
  withFunctions,
  zeroConstant,
} from '../../../llvm/edit.ts';
import { byKind } from '../../../llvm/edit/extract.ts';
import { type Definition, ReferenceMapper } from '../../../llvm/edit/references.ts';
import {
  type AttributeList,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  NONE,
  type Operand,
} from '../../../llvm/ir.ts';
import { functionType, VOID } from '../../../llvm/types.ts';
import { returning } from '../../llvm/productions/control.ts';
import { definitionsOf, ifValid, instructionsOf, rootsOf } from '../../llvm/surgery.ts';

const isCallOf = ({ call }: Instruction, { name }: LlvmFunction): boolean =>
  call?.callee.kind === 'global' && call.callee.name === name;

const callsOf = (module: LlvmModule, fn: LlvmFunction): Instruction[] =>
  definitionsOf(module)
    .flatMap(instructionsOf)
    .filter((instruction) => isCallOf(instruction, fn));

function withCalls(module: LlvmModule, edited: LlvmFunction, edit: (call: Instruction) => Instruction): LlvmModule | undefined {
  const whole = withFunctions(module, edited);
  const callers = definitionsOf(whole).map((fn) => mapInstructions(fn, (each) => (isCallOf(each, edited) ? edit(each) : each)));
  return ifValid(withFunctions(whole, ...callers));
}

function withCallSite(instruction: Instruction, operands: readonly Operand[], attributes: AttributeList): Instruction {
  const type = functionType(
    instruction.type,
    operands.map((operand) => operand.type),
  );
  return changeInstruction(instruction, { operands, call: { ...instruction.call!, type, attributes } });
}

/** `value` takes its place. */
function withoutParameter(module: LlvmModule, fn: LlvmFunction, position: number, value: Operand): LlvmModule | undefined {
  const shorter = (list: AttributeList): AttributeList => ({ ...list, parameters: list.parameters.toSpliced(position, 1) });
  const edited = {
    ...replaceUses(fn, new Map([[fn.parameters[position].name, value]])),
    parameters: fn.parameters.toSpliced(position, 1),
    attributes: shorter(fn.attributes),
  };
  return withCalls(module, edited, (call) =>
    withCallSite(call, call.operands.toSpliced(position, 1), shorter(call.call!.attributes)),
  );
}

function withoutResult(module: LlvmModule, fn: LlvmFunction): LlvmModule | undefined {
  const body = mapInstructions(fn, (instruction) => (instruction.opcode === 'ret' ? returning(undefined) : instruction));
  return withCalls(module, { ...body, result: VOID, attributes: { ...fn.attributes, result: NONE } }, (call) =>
    withCallSite(changeInstruction(call, { name: undefined, type: VOID }), call.operands, {
      ...call.call!.attributes,
      result: NONE,
    }),
  );
}

/** A function and its calls must agree on these, so they go from all at once. */
function* plainerPassing(module: LlvmModule, fn: LlvmFunction): Iterable<LlvmModule | undefined> {
  if (fn.convention !== undefined) {
    yield withCalls(module, { ...fn, convention: undefined }, (call) =>
      changeInstruction(call, { call: { ...call.call!, convention: undefined } }),
    );
  }
  for (const [position, own] of fn.attributes.parameters.entries()) {
    if (own.length === 0) continue;
    const bare = (list: AttributeList): AttributeList => ({
      ...list,
      parameters: list.parameters.map((other, index) => (index === position ? NONE : other)),
    });
    yield withCalls(module, { ...fn, attributes: bare(fn.attributes) }, (call) =>
      withCallSite(call, call.operands, bare(call.call!.attributes)),
    );
  }
}

export function* plainerCallees(module: LlvmModule): Iterable<LlvmModule | undefined> {
  for (const fn of module.functions.values()) {
    const calls = isIntrinsicName(fn.name) || fn.variadic ? NONE : callsOf(module, fn);
    if (calls.length === 0 || calls.some(({ operands }) => operands.length !== fn.parameters.length)) continue;
    for (const [position, { type }] of fn.parameters.entries()) {
      const passed = calls[0].operands[position];
      if (passed.kind !== 'local') yield withoutParameter(module, fn, position, passed);
      yield withoutParameter(module, fn, position, zeroConstant(type));
    }
    if (fn.result.kind !== 'void') yield withoutResult(module, fn);
    yield* plainerPassing(module, fn);
  }
}

/** The symbol goes, and what named it names the other. */
function replaced(module: LlvmModule, name: string, other: string): LlvmModule | undefined {
  const mapper = new ReferenceMapper(
    (used) => (used === name ? other : used),
    (node) => node,
  );
  const all: Definition[] = [...module.globals.values(), ...module.aliases.values(), ...module.functions.values()];
  const kept = all.filter((value) => value.name !== name).map((value) => mapper.definition(value));
  return ifValid({ ...module, ...byKind(kept) });
}

/** Each variable is tried against the next few only, since a module may have thousands. */
const NEIGHBOURS = 2;

export function* fewerSymbols(module: LlvmModule): Iterable<LlvmModule | undefined> {
  const roots = rootsOf(module);
  for (const root of roots.slice(definitionsOf(module).length))
    yield extractGlobals(
      module,
      roots.filter((other) => other !== root),
    );
  for (const { name, aliasee } of module.aliases.values())
    if (aliasee.kind === 'global') yield replaced(module, name, aliasee.name);
  const variables = [...module.globals.values()].filter(({ name }) => !isIntrinsicName(name));
  for (const [position, variable] of variables.entries()) {
    for (const other of variables.slice(position + 1, position + 1 + NEIGHBOURS))
      if (other.space === variable.space) yield replaced(module, other.name, variable.name);
    for (const plainer of [{ linkage: 'external' }, { unnamedAddress: undefined }, { constant: false }])
      yield { ...module, globals: new Map(module.globals).set(variable.name, { ...variable, ...plainer }) };
  }
}
