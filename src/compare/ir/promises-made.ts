// All the promises that one side makes, wherever they stand.
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import type { PromiseKind } from '../../llvm/catalogue/promises/row.ts';
import {
  type Attribute,
  type AttributeList,
  Flag,
  type GlobalValue,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  type Metadata,
  type Operand,
} from '../../llvm/ir.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import { elementsOf } from '../../llvm/metadata.ts';
import { directCallee } from '../../llvm/module.ts';

export interface MadePromise {
  readonly kind: PromiseKind;
  readonly name: string;
  /** The entry, a symbol or the calls of one. Instructions have none, since nothing matches them with the other side's. */
  readonly place: string | undefined;
  /** Its position in the place, and its arguments. */
  readonly detail: string;
}

const MARKERS = ['tail', 'musttail', 'notail'] as const;

const keyOf = ({ kind, name, place, detail }: MadePromise): string => `${place} ${kind} ${name} ${detail}`;

export class PromisesMade {
  readonly all: MadePromise[] = [];
  readonly #module: LlvmModule;
  /** How many calls or symbols each place stands for, and how many of them make each promise. */
  readonly #places = new Map<string, number>();
  readonly #makers = new Map<string, number>();

  constructor({ module, entry, functions, globals, calls }: Survey) {
    this.#module = module;
    const callees = [...calls.keys()].flatMap((name) => module.functions.get(name) ?? []);
    for (const symbol of new Set([...functions, ...callees, ...globals])) {
      // LLVM gives an intrinsic its own attributes, whatever the declaration says.
      if (!isIntrinsicName(symbol.name)) this.#addSymbol(symbol, symbol === entry ? 'entry' : `@${symbol.name}`);
    }
    for (const fn of functions)
      for (const block of fn.blocks) for (const instruction of block.instructions) this.#addInstruction(instruction);
  }

  hasPlace({ place }: MadePromise): boolean {
    return place === undefined || this.#places.has(place);
  }

  /** Whether this side has the other's promise in the same place. For calls, all of them must have it. */
  makes(promise: MadePromise): boolean {
    return promise.place !== undefined && (this.#makers.get(keyOf(promise)) ?? 0) >= (this.#places.get(promise.place) ?? 1);
  }

  #add(kind: PromiseKind, name: string, place?: string, detail = ''): void {
    const promise = { kind, name, place, detail };
    const makers = this.#makers.get(keyOf(promise)) ?? 0;
    if (makers === 0) this.all.push(promise);
    this.#makers.set(keyOf(promise), makers + 1);
  }

  #enter(place: string): void {
    this.#places.set(place, (this.#places.get(place) ?? 0) + 1);
  }

  #addAttributes({ function: own, result, parameters }: AttributeList, place: string, callee?: LlvmFunction): void {
    const addList = (kind: PromiseKind, list: readonly Attribute[], position: string): void => {
      const distinct = new Map(list.map(({ name, argument, type }) => [name, argument ?? type?.text]));
      if (distinct.get('captures') === 'none') distinct.set('nocapture', undefined).delete('captures');
      // That of a copy is part of how it is passed.
      if (distinct.has('byval')) distinct.set('byval', `${distinct.get('byval')} ${distinct.get('align')}`);
      for (const [name, argument] of distinct) this.#add(kind, name, place, `${position} ${argument}`);
    };
    addList('function', own, '');
    // The rule of an allocator gives new memory, whatever the attributes say.
    const isAllocator = callee !== undefined && calleeKind(callee) === 'allocator';
    addList('value', isAllocator ? result.filter(({ name }) => name !== 'noalias') : result, 'result');
    parameters.forEach((list, index) => addList('value', list, String(index)));
  }

  #spell(node: Metadata, depth = 0): string {
    if (node.kind === 'string') return node.value;
    if (node.kind === 'value') return node.value.kind === 'int' ? String(node.value.bits) : node.value.kind;
    const elements = depth < 2 ? elementsOf(this.#module, node) : [];
    return `{${elements.map((element) => this.#spell(element, depth + 1))}}`;
  }

  #addSymbol(symbol: GlobalValue, place: string): void {
    this.#enter(place);
    this.#add('linkage', symbol.linkage, place);
    const properties = [...(symbol.qualifiers?.split(' ') ?? []), ...(symbol.placement ?? []), symbol.unnamedAddress];
    if (symbol.comdat !== undefined) properties.push('comdat');
    if (this.#module.globals.get(symbol.name)?.externallyInitialized) properties.push('externally_initialized');
    for (const text of properties) if (text) this.#add('global', text.split(/\W/)[0], place, text);
    for (const [name, node] of symbol.metadata ?? []) this.#add('metadata', name, place, this.#spell(node));
    const fn = this.#module.functions.get(symbol.name);
    if (fn) this.#addFunction(fn, place);
  }

  #addFunction(fn: LlvmFunction, place: string): void {
    const { attributes, convention, collector, constants } = fn;
    this.#addAttributes(attributes, place, fn);
    if (convention) this.#add('convention', convention, place);
    if (collector) this.#add('global', 'gc', place, collector);
    for (const [keyword, value] of constants ?? [])
      this.#add('global', keyword, place, value.kind === 'global' ? value.name : value.type.text);
  }

  #addOperand(operand: Operand): void {
    if (operand.kind === 'expression') this.#addInstruction(operand.instruction);
    if (operand.kind === 'splat') this.#addOperand(operand.element);
    if (operand.kind === 'aggregate') for (const element of operand.elements) this.#addOperand(element);
  }

  #addInstruction({ opcode, operands, flags, metadata, call, text }: Instruction): void {
    for (const operand of operands) this.#addOperand(operand);
    for (const marker of MARKERS) if (flags & Flag[marker]) this.#add('marker', marker);
    if (text && (opcode === 'alloca' || opcode === 'getelementptr')) this.#add('marker', text.split(/\W/)[0]);
    for (const name of metadata?.keys() ?? []) this.#add('metadata', name);
    for (const property of elementsOf(this.#module, metadata?.get('llvm.loop'))) {
      const [name] = elementsOf(this.#module, property);
      if (name?.kind === 'string') this.#add('loop', name.value);
    }
    if (!call) return;
    const callee = directCallee(this.#module, call);
    const place = `calls of @${callee?.name ?? ''}`;
    this.#enter(place);
    this.#addAttributes(call.attributes, place, callee);
    if (call.convention) this.#add('convention', call.convention, place);
    for (const { tag } of call.bundles) this.#add('bundle', tag);
  }
}
