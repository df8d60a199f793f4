// Structural equality. It ignores the names of values, blocks and metadata nodes, and errs towards "different".
import { hasLocalLinkage } from '../analysis/linkage.ts';
import { isIntrinsicName } from '../catalogue/names.ts';
import {
  Flag,
  NONE,
  type Attribute,
  type AttributeList,
  type CallSite,
  type GlobalValue,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  type Metadata,
  type Operand,
} from '../ir.ts';
import { dataLayoutOf } from '../layout.ts';
import { findGlobal } from '../module.ts';
import { intType, memberOf, sameType, type Type } from '../types.ts';
import { intConstant, zeroConstant } from './construct.ts';
import { isAlias, isFunction, type Definition } from './references.ts';

type Modules = readonly [LlvmModule, LlvmModule];

/**
 * Compares signatures, attributes and bodies, but not the two functions' own names. Globals match by name. With
 * `modules`, metadata is compared by content and a missing alignment counts as the default one.
 */
export function sameFunction(a: LlvmFunction, b: LlvmFunction, modules?: Modules): boolean {
  return (a === b && !modules) || new Matcher(modules).function(a, b);
}

/** As `sameFunction`, and every function, variable and alias that the two can reach is the same as well. */
export function sameFunctionAndReferences(a: LlvmFunction, b: LlvmFunction, modules: Modules): boolean {
  const matcher = new Matcher(modules);
  return sameLayout(modules) && matcher.function(a, b) && matcher.referencedGlobals();
}

/** Whether two symbols have the same body, initialiser or aliasee, whatever their names, linkages and alignments are. */
export function sameContents(a: Definition, b: Definition, modules: Modules, leeway?: 'any local names'): boolean {
  const isLocal = (name: string, side: number): boolean => {
    const symbol = findGlobal(modules[side], name);
    return leeway !== undefined && symbol !== undefined && hasLocalLinkage(symbol);
  };
  const sameName = (x: string, y: string): boolean =>
    x === y || (x === a.name && y === b.name) || (isLocal(x, 0) && isLocal(y, 1));
  return new Matcher(modules, sameName).contents(a, b);
}

/** Whether the symbols with these names, and all that they can reach, are the same. */
export function sameDefinitions(names: readonly string[], modules: Modules): boolean {
  const matcher = new Matcher(modules);
  for (const name of names) matcher.globals.add(name);
  return matcher.referencedGlobals();
}

export function sameOperand(a: Operand, b: Operand, modules: Modules): boolean {
  return new Matcher(modules).operand(a, b);
}

/** Unused declarations do not count, and nor does a layout string that only one of the two has. */
export function sameModule(a: LlvmModule, b: LlvmModule): boolean {
  const matcher = new Matcher([a, b]);
  for (const module of [a, b]) {
    for (const fn of module.functions.values()) if (fn.blocks.length > 0) matcher.globals.add(fn.name);
    for (const name of module.globals.keys()) matcher.globals.add(name);
    for (const name of module.aliases.keys()) matcher.globals.add(name);
  }
  const sameAssembly = pairwise(a.assembly, b.assembly, Object.is);
  return sameAssembly && (!a.dataLayout || !b.dataLayout || sameLayout([a, b])) && matcher.referencedGlobals();
}

function sameLayout([a, b]: Modules): boolean {
  return dataLayoutOf(a) === dataLayoutOf(b);
}

function pairwise<Item>(a: readonly Item[] = NONE, b: readonly Item[] = NONE, same: (a: Item, b: Item) => boolean): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!same(a[index], b[index])) return false;
  return true;
}

function byKey<Item>(
  a: ReadonlyMap<string, Item> | undefined,
  b: ReadonlyMap<string, Item> | undefined,
  same: (a: Item, b: Item) => boolean,
): boolean {
  if ((a?.size ?? 0) !== (b?.size ?? 0)) return false;
  return !a || [...a].every(([key, item]) => b!.has(key) && same(item, b!.get(key)!));
}

const significantFlags = (flags: number): number => (flags & Flag.inbounds ? flags | Flag.nusw : flags);
const instructionsOf = (fn: LlvmFunction): number => fn.blocks.reduce((count, block) => count + block.instructions.length, 0);

/** An element of a vector or array constant, however that is written. */
function laneOf(operand: Operand, index: number): Operand | undefined {
  if (operand.kind === 'aggregate') return operand.elements[index];
  if (operand.kind === 'string') return intConstant(intType(8), operand.bytes[index]);
  if (operand.kind === 'poison' || operand.kind === 'undef') return { kind: operand.kind, type: memberOf(operand.type, 0)! };
  if (operand.kind === 'splat') return operand.element;
  return operand.kind === 'zero' ? zeroConstant(memberOf(operand.type, 0)!) : undefined;
}

class Matcher {
  /** The names that the compared code refers to. */
  readonly globals = new Set<string>();
  private readonly modules: Modules | undefined;
  /** The second function's name for each value and block of the first. */
  private locals = new Map<string | undefined, string | undefined>();
  private nodes: { readonly forward: Map<string, string>; readonly taken: Set<string> } | undefined;
  private structs: Map<Type, Type> | undefined;

  private readonly sameName: (a: string, b: string) => boolean;

  constructor(modules: Modules | undefined, sameName: (a: string, b: string) => boolean = Object.is) {
    this.modules = modules;
    this.sameName = sameName;
  }

  referencedGlobals(): boolean {
    for (const name of this.globals) {
      const [a, b] = this.modules!.map((module) => findGlobal(module, name));
      if (!a || !b || !this.definition(a, b)) return false;
    }
    return true;
  }

  function(a: LlvmFunction, b: LlvmFunction): boolean {
    return this.code(a, b) && this.global(a, b);
  }

  contents(a: Definition, b: Definition): boolean {
    if (isFunction(a) || isFunction(b)) return isFunction(a) && isFunction(b) && this.code(a, b);
    if (isAlias(a) || isAlias(b)) return isAlias(a) && isAlias(b) && this.operand(a.aliasee, b.aliasee);
    return a.initializer && b.initializer ? this.operand(a.initializer, b.initializer) : a.initializer === b.initializer;
  }

  private code(a: LlvmFunction, b: LlvmFunction): boolean {
    if (a.blocks.length !== b.blocks.length || instructionsOf(a) !== instructionsOf(b)) return false;
    const locals = new Map();
    this.locals = locals;
    const pair = (x: { name?: string }, y: { name?: string }): boolean => Boolean(locals.set(x.name, y.name));
    return (
      a.variadic === b.variadic &&
      a.convention === b.convention &&
      a.collector === b.collector &&
      this.type(a.result, b.result) &&
      this.attributeList(a.attributes, b.attributes) &&
      pairwise(a.parameters, b.parameters, (x, y) => pair(x, y) && this.type(x.type, y.type)) &&
      pairwise(a.blocks, b.blocks, (x, y) => pair(x, y) && pairwise(x.instructions, y.instructions, pair)) &&
      pairwise(a.blocks, b.blocks, (x, y) => pairwise(x.instructions, y.instructions, (x, y) => this.instruction(x, y))) &&
      byKey(a.constants, b.constants, (x, y) => this.operand(x, y))
    );
  }

  private definition(a: Definition, b: Definition): boolean {
    if (isFunction(a) || isFunction(b)) {
      // LLVM gives an intrinsic its own attributes, whatever the text says.
      return isFunction(a) && isFunction(b) && ((isIntrinsicName(a.name) && !a.unread && !b.unread) || this.function(a, b));
    }
    if (!this.global(a, b) || !this.type(a.type, b.type) || !this.contents(a, b)) return false;
    if (isAlias(a) || isAlias(b)) return true;
    return a.constant === b.constant && Boolean(a.externallyInitialized) === Boolean(b.externallyInitialized);
  }

  private global(a: GlobalValue, b: GlobalValue): boolean {
    for (const name of a.unread?.globals ?? NONE) this.globals.add(name);
    return (
      a.unread?.identity === b.unread?.identity &&
      a.linkage === b.linkage &&
      a.space === b.space &&
      a.unnamedAddress === b.unnamedAddress &&
      a.align === b.align &&
      a.qualifiers === b.qualifiers &&
      a.comdat === b.comdat &&
      pairwise(a.placement, b.placement, Object.is) &&
      byKey(a.metadata, b.metadata, (x, y) => this.metadata(x, y))
    );
  }

  /** Named structs of two modules can have one name and different fields. */
  private type(a: Type | undefined, b: Type | undefined): boolean {
    if (a === b) return true;
    if (!a || !b || !sameType(a, b)) return false;
    if (a.kind === 'array' && b.kind === 'array') return this.type(a.element, b.element);
    if (a.kind !== 'struct' || b.kind !== 'struct' || this.structs?.get(a) === b) return true;
    this.structs ??= new Map();
    this.structs.set(a, b);
    return a.packed === b.packed && a.opaque === b.opaque && pairwise(a.fields, b.fields, (x, y) => this.type(x, y));
  }

  private instruction(a: Instruction, b: Instruction): boolean {
    return (
      a.opcode === b.opcode &&
      significantFlags(a.flags) === significantFlags(b.flags) &&
      a.predicate === b.predicate &&
      this.type(a.type, b.type) &&
      pairwise(a.operands, b.operands, (x, y) => this.operand(x, y)) &&
      pairwise(a.labels, b.labels, (x, y) => this.local(x, y)) &&
      this.type(a.elementType, b.elementType) &&
      pairwise(a.indices, b.indices, Object.is) &&
      a.ordering === b.ordering &&
      (a.align === b.align || this.alignment(a, 0) === this.alignment(b, 1)) &&
      a.text === b.text &&
      (a.call && b.call ? this.call(a.call, b.call) : a.call === b.call) &&
      byKey(a.metadata, b.metadata, (x, y) => this.metadata(x, y))
    );
  }

  private alignment({ opcode, align, type, operands }: Instruction, side: number): number | undefined {
    if (align !== undefined || !this.modules || (opcode !== 'load' && opcode !== 'store')) return align;
    const accessed = opcode === 'load' ? type : operands[0].type;
    return accessed.kind === 'other' ? undefined : dataLayoutOf(this.modules[side]).alignOf(accessed);
  }

  private local(a: string, b: string): boolean {
    return this.locals.get(a) === b;
  }

  private call(a: CallSite, b: CallSite): boolean {
    // The callee's type is not written, so it is compared as the type of the call.
    return (
      this.operand(a.callee, b.callee) &&
      this.type(a.type, b.type) &&
      a.convention === b.convention &&
      this.attributeList(a.attributes, b.attributes) &&
      pairwise(a.bundles, b.bundles, (x, y) => x.tag === y.tag && pairwise(x.operands, y.operands, (x, y) => this.operand(x, y)))
    );
  }

  operand(a: Operand, b: Operand): boolean {
    if (!this.type(a.type, b.type)) return false;
    if (a.kind !== b.kind) return (a.type.kind === 'vector' || a.type.kind === 'array') && this.lanes(a, b, a.type.length);
    const other = b as never;
    switch (a.kind) {
      case 'local':
        return this.local(a.name, (other as typeof a).name);
      case 'global':
        this.globals.add(a.name);
        return this.sameName(a.name, (other as typeof a).name);
      case 'int':
      case 'float':
        return a.bits === (other as typeof a).bits;
      case 'aggregate':
        return pairwise(a.elements, (other as typeof a).elements, (x, y) => this.operand(x, y));
      case 'splat':
        return this.operand(a.element, (other as typeof a).element);
      case 'string':
        return Buffer.compare(a.bytes, (other as typeof a).bytes) === 0;
      case 'expression':
        return this.instruction(a.instruction, (other as typeof a).instruction);
      case 'metadata':
        return this.metadata(a.metadata, (other as typeof a).metadata);
      case 'other':
        // What any other text refers to cannot be followed.
        return a.text.startsWith('asm') && a.text === (other as typeof a).text;
      default:
        return true;
    }
  }

  private lanes(a: Operand, b: Operand, count: number): boolean {
    for (let index = 0; index < count; index++) {
      const [x, y] = [laneOf(a, index), laneOf(b, index)];
      if (!x || !y || !this.operand(x, y)) return false;
    }
    return true;
  }

  private attributeList(a: AttributeList, b: AttributeList): boolean {
    for (let index = Math.max(a.parameters.length, b.parameters.length) - 1; index >= 0; index--) {
      if (!this.attributes(a.parameters[index], b.parameters[index])) return false;
    }
    return this.attributes(a.function, b.function) && this.attributes(a.result, b.result);
  }

  private attributes(a: readonly Attribute[] = NONE, b: readonly Attribute[] = NONE): boolean {
    const covers = (all: readonly Attribute[], some: readonly Attribute[]): boolean =>
      some.every((x) => all.some((y) => x.name === y.name && x.argument === y.argument && this.type(x.type, y.type)));
    return a === b || (a.length === b.length && covers(a, b) && covers(b, a));
  }

  /** Numbered nodes must pair off one to one, since the identity of a node can matter, as that of an alias scope does. */
  private metadata(first: Metadata, second: Metadata): boolean {
    const pending: [Metadata | undefined, Metadata | undefined][] = [[first, second]];
    for (const [a, b] of pending) {
      if (!a || !b) return false;
      if (a.kind === 'reference' && b.kind === 'reference') {
        this.nodes ??= { forward: new Map(), taken: new Set() };
        const { forward, taken } = this.nodes;
        if (!this.modules ? a.name === b.name : forward.get(a.name) === b.name) continue;
        if (!this.modules || forward.has(a.name) || taken.has(b.name)) return false;
        forward.set(a.name, b.name);
        taken.add(b.name);
        pending.push([this.modules[0].metadata.get(a.name), this.modules[1].metadata.get(b.name)]);
      } else if (a.kind === 'reference' || b.kind === 'reference') {
        const resolve = (node: Metadata, side: number): Metadata | undefined =>
          node.kind === 'reference' ? this.modules?.[side].metadata.get(node.name) : node;
        pending.push([resolve(a, 0), resolve(b, 1)]);
      } else if (a.kind === 'tuple' && b.kind === 'tuple') {
        if (!pairwise(a.elements, b.elements, (x, y) => pending.push([x, y]) > 0)) return false;
      } else if (a.kind === 'value' && b.kind === 'value') {
        if (!this.operand(a.value, b.value)) return false;
      } else if (a.kind === 'string' && b.kind === 'string' ? a.value !== b.value : a.kind !== b.kind) return false;
    }
    return true;
  }
}
