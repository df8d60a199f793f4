// Makes modules and functions.
import {
  type CallSite,
  findAttribute,
  type GlobalAlias,
  type GlobalValue,
  type GlobalVariable,
  type LlvmFunction,
  type LlvmModule,
  NONE,
} from './ir.ts';
import { functionType, type FunctionType, type Type } from './types.ts';
import { Unsupported } from '../support/errors.ts';

export function emptyModule(file: string, target: { readonly dataLayout?: string; readonly triple?: string } = {}): LlvmModule {
  const { dataLayout, triple } = target;
  return {
    language: 'llvm',
    file,
    dataLayout,
    triple,
    structs: new Map(),
    globals: new Map(),
    aliases: new Map(),
    functions: new Map(),
    metadata: new Map(),
    comdats: undefined,
    assembly: undefined,
  };
}

export function declaration(name: string, type: FunctionType): LlvmFunction {
  const parameters = type.parameters.map((parameter, index) => ({ name: String(index), type: parameter }));
  return {
    name,
    linkage: 'external',
    space: 0,
    unnamedAddress: undefined,
    align: undefined,
    qualifiers: undefined,
    placement: undefined,
    comdat: undefined,
    metadata: undefined,
    line: undefined,
    result: type.result,
    parameters,
    variadic: type.variadic,
    convention: undefined,
    attributes: { function: NONE, result: NONE, parameters: parameters.map(() => NONE) },
    collector: undefined,
    constants: undefined,
    blocks: [],
  };
}

export function signatureOf({ result, parameters, variadic }: LlvmFunction): FunctionType {
  return functionType(
    result,
    parameters.map(({ type }) => type),
    variadic,
  );
}

export function findGlobal(
  module: Pick<LlvmModule, 'functions' | 'globals' | 'aliases'>,
  name: string,
): LlvmFunction | GlobalVariable | GlobalAlias | undefined {
  return module.functions.get(name) ?? module.globals.get(name) ?? module.aliases.get(name);
}

export function requireRead(value: GlobalValue | undefined): void {
  if (value?.unread) throw new Unsupported(value.unread.reason);
}

/** A copy of the module in which these functions replace those of the same name, or are added. */
export function withFunctions(module: LlvmModule, ...functions: readonly LlvmFunction[]): LlvmModule {
  const all = new Map(module.functions);
  for (const fn of functions) all.set(fn.name, fn);
  return { ...module, functions: all };
}

/** A type as it stands in the name of an overloaded intrinsic: `v4i32`. */
export function mangle(type: Type): string {
  switch (type.kind) {
    case 'vector':
      return `${type.scalable ? 'nx' : ''}v${type.length}${mangle(type.element)}`;
    case 'array':
      return `a${type.length}${mangle(type.element)}`;
    case 'pointer':
      return `p${type.space}${type.pointee ? mangle(type.pointee) : ''}`;
    case 'float':
      if (type.name === 'bfloat') return 'bf16';
      return type.name === 'ppc_fp128' ? 'ppcf128' : `f${type.width}`;
    case 'struct':
      return type.name === undefined ? `sl_${type.fields.map(mangle).join('')}s` : `s_${type.name}s`;
    default:
      return type.kind === 'void' ? 'isVoid' : type.text;
  }
}

/** The function that a call names, through aliases and casts. Inline assembly is an unknown function, named by its text. */
export function directCallee(module: LlvmModule, { callee, type }: CallSite): LlvmFunction | undefined {
  if (callee.kind === 'other' && callee.text.startsWith('asm')) return declaration(callee.text, type);
  for (let hops = 0; hops < 32; hops++) {
    if (callee.kind === 'expression' && callee.instruction.opcode === 'bitcast') callee = callee.instruction.operands[0];
    else if (callee.kind !== 'global') return undefined;
    else if (module.aliases.has(callee.name)) callee = module.aliases.get(callee.name)!.aliasee;
    else return module.functions.get(callee.name);
  }
  return undefined;
}

/** Whether LLVM must keep the call, although it may know the callee's name. */
export function isNoBuiltin({ attributes }: CallSite, callee: LlvmFunction): boolean {
  const forbids = findAttribute(attributes.function, 'nobuiltin') ?? findAttribute(callee.attributes.function, 'nobuiltin');
  return forbids !== undefined && !findAttribute(attributes.function, 'builtin');
}
