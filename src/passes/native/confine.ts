// Rebuilds a function, with what it refers to, from only the parts that are known to be harmless. That module is what the source
// means, and it alone is printed and compiled. What is not listed here is left out or refused, whatever the parser has read.
import type { Runnable, Stub } from '../../compare/native/pair.ts';
import { intrinsicNamed, intrinsicOf } from '../../llvm/catalogue/index.ts';
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { isTrapOrBreakpoint } from '../../llvm/catalogue/row.ts';
import { changeInstruction, declaration, emptyModule, findGlobal, requireRead, signatureOf } from '../../llvm/edit.ts';
import { structsUsedBy } from '../../llvm/edit/extract.ts';
import {
  type CallSite,
  Flag,
  type GlobalValue,
  type GlobalVariable,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  type Metadata,
  NONE,
  type Operand,
} from '../../llvm/ir.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
import { notComputed } from '../../llvm/lower/intrinsics/uncomputed.ts';
import { elementsOf } from '../../llvm/metadata.ts';
import { printAttributes } from '../../llvm/syntax/print-value.ts';
import { functionType, sameType, type Type } from '../../llvm/types.ts';
import { Unsupported } from '../../support/errors.ts';
import { attributesOfCall, attributesOfDefinition, attributesOfStub, requireConvention } from './attributes.ts';
import { withForwarders } from './forwarders.ts';

/** The harness has these, and llc may expand them. */
export const LIBRARY_FUNCTIONS = ['memcpy', 'memmove', 'memset', 'memcmp', 'bcmp'];
/** The model computes these, but not as a processor's code would. */
const REFUSED_INTRINSICS = /^(?:amdgcn|nvvm|va_|eh\.|threadlocal|reloc|codeview|pseudoprobe|mem\w+\.element)|annotation$/;
/** Each is a list of numbers and strings. */
const KEPT_METADATA = ['range', 'nonnull', 'noundef', 'align', 'prof', 'nontemporal', 'unpredictable'];
/** It speaks of metadata that is left out. */
const SCOPE_DECLARATION = /noalias\.scope\.decl$/;
/** Initialisers may bring in further variables up to this number, for which there is room. */
const MOST_GLOBALS = 96;

/** It has no effect, and its promise can be done without. */
function isLeftOut(instruction: Instruction): boolean {
  const name = intrinsicOf(instruction) ?? '';
  return SCOPE_DECLARATION.test(name) || (name === 'assume' && instruction.call!.bundles.length > 0);
}

const refuse = (what: string): never => {
  throw new Unsupported(`${what} in code that is to be run`);
};

function requirePlainType(type: Type, seen = new Set<Type>()): void {
  if (type.kind === 'int' || type.kind === 'void' || seen.has(type)) return;
  if (type.kind === 'vector' || type.kind === 'array') return requirePlainType(type.element, seen);
  if (type.kind === 'struct') return type.fields.forEach((field) => requirePlainType(field, seen.add(type)));
  const isPlain = type.kind === 'float' ? type.name !== 'ppc_fp128' : type.kind === 'pointer' && type.space === 0;
  if (!isPlain && type.kind !== 'metadata') refuse(`the type ${type.text}`);
}

function requirePlainSymbol(symbol: GlobalValue): void {
  requireRead(symbol);
  if (symbol.space !== 0) refuse(`the address space of @${symbol.name}`);
  if (symbol.qualifiers?.includes('thread_local')) refuse('a thread-local variable');
}

/** It decides whether llc goes through a table to reach the symbol. */
const qualifiersOf = ({ qualifiers, linkage }: GlobalValue): string | undefined =>
  /dso_local|hidden/.test(qualifiers ?? '') || /^(?:internal|private)$/.test(linkage) ? 'dso_local' : undefined;

class Confiner {
  readonly functions = new Map<string, LlvmFunction>();
  readonly globals = new Map<string, GlobalVariable>();
  /** By the callee and the way that it is called. */
  readonly stubs = new Map<string, Stub>();
  readonly #module: LlvmModule;
  readonly #pending: Set<LlvmFunction>;

  constructor(module: LlvmModule, entry: LlvmFunction) {
    this.#module = module;
    this.#pending = new Set([entry]);
    for (const fn of this.#pending) this.functions.set(fn.name, this.#definition(fn, fn === entry));
    for (const { name, constant } of this.globals.values()) if (!constant) this.#keepInitialiser(name);
  }

  /** It only suggests an input, so it is left out if it has something that is refused. */
  #keepInitialiser(name: string): void {
    const { initializer } = this.#module.globals.get(name)!;
    if (!initializer) return;
    const count = this.globals.size;
    try {
      this.#operand(initializer);
      if (this.globals.size > Math.max(count, MOST_GLOBALS)) refuse('so many variables');
      this.globals.set(name, { ...this.globals.get(name)!, initializer });
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      for (const added of [...this.globals.keys()].slice(count)) this.globals.delete(added);
    }
  }

  #definition(fn: LlvmFunction, isEntry: boolean): LlvmFunction {
    requirePlainSymbol(fn);
    if (fn.variadic) refuse('a variadic function');
    if (fn.constants?.has('prefix') || fn.constants?.has('prologue')) refuse('prefix or prologue data');
    if (isIntrinsicName(fn.name)) refuse('a definition of an intrinsic');
    for (const { type } of fn.parameters) requirePlainType(type);
    requirePlainType(fn.result);
    const hasLocals = (): boolean => fn.blocks.some(({ instructions }) => instructions.some(({ opcode }) => opcode === 'alloca'));
    return {
      ...declaration(fn.name, signatureOf(fn)),
      parameters: fn.parameters,
      qualifiers: qualifiersOf(fn),
      convention: requireConvention(fn.convention, !isEntry),
      attributes: attributesOfDefinition(fn.attributes, isEntry),
      blocks: fn.blocks.map((block) => ({
        ...block,
        instructions: block.instructions
          .filter((instruction) => !isLeftOut(instruction))
          .map((instruction) => this.#instruction(instruction, fn, hasLocals)),
      })),
    };
  }

  #instruction(given: Instruction, owner: LlvmFunction, hasLocals: () => boolean): Instruction {
    const { opcode, text, predicate, metadata, call, operands, elementType } = given;
    if (opcode === 'other') refuse(`the instruction ${predicate}`);
    if (/^(?:invoke|landingpad|resume|va_arg|indirectbr|addrspacecast)$/.test(opcode)) refuse(`the instruction ${opcode}`);
    if (text !== undefined) refuse(text);
    if (given.type.kind !== 'token') requirePlainType(given.type);
    if (elementType) requirePlainType(elementType);
    for (const operand of operands) this.#operand(operand);
    const instruction = metadata ? changeInstruction(given, { metadata: this.#metadata(metadata) }) : given;
    if (!call) return instruction;
    // A callee that is given the stack must not have it taken away first.
    const flags = hasLocals() ? given.flags & ~(Flag.tail | Flag.musttail) : given.flags;
    return changeInstruction(instruction, { call: this.#call(given, call, owner), flags });
  }

  #metadata(attached: NonNullable<Instruction['metadata']>): Instruction['metadata'] {
    const isPlain = (node: Metadata): boolean => node.kind === 'string' || (node.kind === 'value' && node.value.kind === 'int');
    const kept = KEPT_METADATA.flatMap((name): [string, Metadata][] => {
      const elements = elementsOf(this.#module, attached.get(name));
      return attached.has(name) && elements.every(isPlain) ? [[name, { kind: 'tuple', distinct: false, elements }]] : [];
    });
    return kept.length > 0 ? new Map(kept) : undefined;
  }

  /** Operands are kept as they are, so each part of one must be harmless. */
  #operand(operand: Operand): void {
    if (operand.kind === 'local' || operand.kind === 'int') return;
    if (operand.kind === 'other') refuse(operand.text.startsWith('asm') ? 'inline assembly' : operand.text.split('(')[0]);
    requirePlainType(operand.type);
    if (operand.kind === 'global') this.#variable(operand.name);
    else if (operand.kind === 'aggregate') for (const element of operand.elements) this.#operand(element);
    else if (operand.kind === 'splat') this.#operand(operand.element);
    else if (operand.kind === 'metadata' && operand.metadata.kind !== 'string') refuse('metadata as an argument');
    else if (operand.kind === 'expression') {
      const { text, operands, elementType } = operand.instruction;
      if (text !== undefined) refuse(text);
      if (elementType) requirePlainType(elementType);
      for (const part of operands) this.#operand(part);
    }
  }

  /** The contents of a variable that is not constant are part of the input, and the harness puts them there. */
  #variable(name: string): void {
    if (this.globals.has(name)) return;
    const variable = this.#module.globals.get(name) ?? refuse(`the address of the function or alias @${name}`);
    requirePlainSymbol(variable);
    if (isIntrinsicName(name)) refuse(`@${name}`);
    const { type, constant, align } = variable;
    requirePlainType(type);
    const initializer = constant ? variable.initializer : undefined;
    const qualifiers = qualifiersOf(variable);
    this.globals.set(name, { name, linkage: 'external', space: 0, type, constant, align, qualifiers, initializer });
    if (initializer) this.#operand(initializer);
  }

  #call(instruction: Instruction, call: CallSite, owner: LlvmFunction): CallSite {
    const { callee: operand, type, bundles } = call;
    if (operand.kind === 'other') this.#operand(operand);
    const callee = (operand.kind === 'global' && this.#module.functions.get(operand.name)) || refuse('an indirect call');
    requirePlainSymbol(callee);
    if (bundles.length > 0) refuse(`the operand bundle "${bundles[0].tag}"`);
    const convention = requireConvention(call.convention, callee.blocks.length > 0);
    const site = { callee: operand, type, convention, bundles: NONE };
    const isProvided = LIBRARY_FUNCTIONS.includes(callee.name) && this.#isLibraryCall(instruction, callee);
    if (callee.blocks.length > 0) this.#pending.add(callee);
    else if (isIntrinsicName(callee.name) || isProvided) this.#declare(instruction, callee);
    else {
      const { declaration: stub, called } = this.#stub(instruction, call, callee, owner);
      return {
        ...site,
        callee: { ...operand, name: stub.name } as Operand,
        attributes: { ...called.attributes, function: NONE },
      };
    }
    return { ...site, attributes: attributesOfCall(call.attributes) };
  }

  #isLibraryCall({ call }: Instruction, callee: LlvmFunction): boolean {
    const plain = declaration(callee.name, signatureOf(callee));
    return calleeKind(plain) === 'computed' && sameType(call!.type, signatureOf(callee)) && call!.convention === undefined;
  }

  #declare(instruction: Instruction, callee: LlvmFunction): void {
    const [row, name] = [intrinsicNamed(callee.name), intrinsicOf(instruction)];
    const isComputed = (row?.rule !== undefined && row.rule !== notComputed) || isTrapOrBreakpoint(row);
    if (name !== undefined && (!isComputed || REFUSED_INTRINSICS.test(name))) refuse(`the intrinsic ${callee.name}`);
    this.functions.set(callee.name, declaration(callee.name, signatureOf(callee)));
  }

  #stub({ operands }: Instruction, call: CallSite, callee: LlvmFunction, owner: LlvmFunction): Stub {
    const types = operands.map(({ type }) => type);
    const isInRegister = (type: Type): boolean =>
      type.kind === 'pointer' || type.text === 'double' || (type.kind === 'int' && type.width <= 64);
    if (!types.slice(call.type.parameters.length).every(isInRegister))
      refuse('a variadic argument that is no integer, pointer or double');
    const attributes = attributesOfStub(call.attributes, callee.attributes, owner.attributes, types.length);
    const { convention } = call;
    const lists = [attributes.function, attributes.result, ...attributes.parameters].map(printAttributes);
    const key = [callee.name, convention, call.type.text, ...types.map(({ text }) => text), ...lists].join('\n');
    if (!this.stubs.has(key)) {
      const name = this.#freeName(callee.name);
      const called = { ...declaration(name, functionType(call.type.result, types)), convention, attributes };
      // Whatever its name is, it does what the harness makes it do.
      const own = { ...declaration(name, call.type).attributes, function: [{ name: 'nobuiltin' }] };
      const stub = { ...declaration(name, call.type), convention, qualifiers: qualifiersOf(callee), attributes: own };
      this.functions.set(name, stub);
      this.stubs.set(key, { declaration: stub, called });
    }
    return this.stubs.get(key)!;
  }

  #freeName(name: string): string {
    let free = LIBRARY_FUNCTIONS.includes(name) ? `${name}.0` : name;
    const isTaken = (): boolean => this.functions.has(free) || (free !== name && findGlobal(this.#module, free) !== undefined);
    for (let number = 1; isTaken(); number++) free = `${name}.${number}`;
    return free;
  }
}

/** Throws `Unsupported` for a function that needs more than may be run. `target` has the layout that llc imposes. */
export function confine(given: LlvmModule, name: string, target: { dataLayout: string; triple: string }): Runnable {
  const { module, name: entry } = withForwarders(given, given.functions.get(name)!);
  const { functions, globals, stubs } = new Confiner(module, module.functions.get(entry)!);
  const structs = module.structs.size === 0 ? module.structs : structsUsedBy([...globals.values(), ...functions.values()]);
  return {
    module: { ...emptyModule(module.file, target), functions, globals, structs },
    name,
    fn: functions.get(entry)!,
    stubs: [...stubs.values()],
  };
}
