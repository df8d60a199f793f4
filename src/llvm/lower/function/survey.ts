// What a function can reach and what it does, found before lowering, so that the core pays only for what is there.
import { memoByObject } from '../../../support/memo.ts';
import { intrinsicCalledBy, intrinsicNamed } from '../../catalogue/index.ts';
import { isBulkAccess } from '../../catalogue/row.ts';
import {
  type CallSite,
  Flag,
  type GlobalValue,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  type Operand,
} from '../../ir.ts';
import { elementsOf } from '../../metadata.ts';
import { directCallee, findGlobal, requireRead, isNoBuiltin } from '../../module.ts';
import type { Type } from '../../types.ts';
import { labelIn } from '../values/labels.ts';
import { attachedCallOf } from '../calls/attached-call.ts';
import { calleeKind } from '../calls/callees.ts';
import { holdsBytes } from '../../types.ts';

/** Whether a type or any part of it passes the test. Structs are remembered, since they may nest exponentially. */
function containing(test: (type: Type) => boolean): (type: Type) => boolean {
  const known = new WeakMap<Type, boolean>();
  const contains = (type: Type): boolean => {
    if (test(type)) return true;
    if (type.kind !== 'struct') return (type.kind === 'vector' || type.kind === 'array') && contains(type.element);
    if (!known.has(type)) known.set(type, type.fields.some(contains));
    return known.get(type)!;
  };
  return contains;
}

export const hasPointer = containing((type) => type.kind === 'pointer');
const isScalable = containing((type) => type.kind === 'vector' && type.scalable);
const hasPadding = containing(
  (type) => type.kind === 'struct' || type.kind === 'array' || (type.kind === 'int' && type.width % 8 !== 0),
);

const ALIAS_METADATA = [
  ...['tbaa', 'tbaa.struct', 'alias.scope', 'invariant.load', 'invariant.group', 'captures'],
  ...['llvm.access.group', 'llvm.mem.parallel_loop_access'],
];

export class Survey {
  readonly module: LlvmModule;
  readonly entry: LlvmFunction;
  /** The defined functions that may run. */
  readonly functions = new Set<LlvmFunction>();
  /** Variables and functions whose address is used. */
  readonly globals = new Set<GlobalValue>();
  /** By the callee's name; the empty name for indirect calls. */
  readonly calls = new Map<string, CallSite[]>();
  /** The type of each `resume`. */
  readonly resumed: Type[] = [];
  readonly usedInEntry = new Set<string>();
  undef = false;
  locals = false;
  writes = false;
  reads = false;
  storesPointers = false;
  makesPointers = false;
  /** It compares pointers, or turns one into an integer. */
  observesAddresses = false;
  /** A `getelementptr` has `inrange`. */
  hasRanges = false;
  events = false;
  scalable = false;
  loops = false;
  /** Calls of `memcpy` and `memmove`. */
  copies = 0;
  /** It has a copy, a fill, a masked access or a modelled library call, of which a pass may make loads and stores. */
  accessesInBulk = false;
  readonly metadataKinds = new Set<string>();
  /** It calls `llvm.invariant.start`. */
  freezesMemory = false;
  /** The address spaces of its pointers, other than globals and those in vectors or aggregates. */
  readonly spaces = new Set<number>();
  /** A volatile `memcpy`, `memmove` or `memset`, whose accesses LangRef leaves open. */
  volatileBulk = false;
  hasVolatile = false;
  /** How many instructions are atomic, and how many of those are `fence` and `cmpxchg`. */
  atomics = 0;
  fences = 0;
  exchanges = 0;
  /** The blocks whose address is used, by name as it is printed. */
  readonly labels = new Set<string>();
  /** By the callee's name, as `calls` is. */
  readonly #callers = new Map<string, Set<LlvmFunction>>();
  #mayRecurse: ((fn: LlvmFunction) => boolean) | undefined;
  #dormant: Set<Instruction> | undefined;

  constructor(module: LlvmModule, entry: LlvmFunction) {
    requireRead(entry);
    this.module = module;
    this.entry = entry;
    this.functions.add(entry);
    for (const { type } of entry.parameters) this.#visitType(type);
    for (const fn of this.functions) {
      const seen = fn.blocks.length > 1 || fn.blocks[0].instructions.at(-1)!.labels ? new Set<string>() : undefined;
      for (const block of fn.blocks) {
        seen?.add(block.name);
        for (const instruction of block.instructions) this.#visit(instruction, fn);
        if (seen && block.instructions.at(-1)!.labels?.some((label) => seen.has(label))) this.loops = true;
      }
    }
  }

  #visitType(type: Type): void {
    if (type.kind === 'pointer') this.spaces.add(type.space);
    else if (type.kind !== 'int' && isScalable(type)) this.scalable = true;
  }

  #visitOperand(operand: Operand, fn?: LlvmFunction): void {
    switch (operand.kind) {
      case 'local':
        return void (fn === this.entry && this.usedInEntry.add(operand.name));
      case 'int':
        return;
      case 'undef':
        this.undef = true;
        return this.#visitType(operand.type);
      case 'aggregate':
        return operand.elements.forEach((element) => this.#visitOperand(element));
      case 'splat':
        this.#visitType(operand.type);
        return this.#visitOperand(operand.element);
      case 'expression':
        return this.#visit(operand.instruction);
      case 'global':
        return this.#visitGlobal(operand.name);
      case 'other': {
        const label = labelIn(operand.text);
        return void (label && this.labels.add(label));
      }
      default:
        return this.#visitType(operand.type);
    }
  }

  #visitGlobal(name: string): void {
    const { module } = this;
    const global = findGlobal(module, name)!;
    if (this.globals.has(global)) return;
    this.globals.add(global);
    const content = module.globals.get(name)?.initializer ?? module.aliases.get(name)?.aliasee;
    if (content) this.#visitOperand(content);
    const fn = module.functions.get(name);
    if (fn && this.calls.has('')) this.#reach(fn);
  }

  /** New memory holds undef. */
  #allocates(): void {
    this.locals = true;
    this.undef = true;
  }

  #accessesMemory(): void {
    this.reads = true;
    this.writes = true;
  }

  #reach(callee: LlvmFunction): void {
    const kind = calleeKind(callee);
    const intrinsic = intrinsicNamed(callee.name);
    if (kind === 'defined') this.functions.add(callee);
    if (kind === 'defined' || kind === 'computed') {
      if (callee.attributes.parameters.some((list) => list.some(({ name }) => name === 'byval'))) {
        this.locals = true;
        this.reads = true;
      }
      if (intrinsic?.readsVscale || callee.name.includes('.nxv')) this.scalable = true;
      if (kind === 'defined') return;
    }
    const touches = callee.parameters.some(({ type }) => hasPointer(type));
    if (kind === 'allocator') this.#allocates();
    if (kind === 'unknown' || kind === 'ending') this.events = true;
    if (kind === 'unknown' || touches) this.#accessesMemory();
    if (kind === 'computed' && touches && (!intrinsic || isBulkAccess(intrinsic) || intrinsic.effect === 'masked access'))
      this.accessesInBulk = true;
    if (intrinsic?.effect === 'freezes memory') this.freezesMemory = true;
    if (intrinsic?.effect === 'masked access') this.storesPointers = true;
  }

  #visitCall(call: CallSite, fn?: LlvmFunction): void {
    const callee = directCallee(this.module, call);
    const first = !this.calls.has(callee?.name ?? '');
    if (first) this.calls.set(callee?.name ?? '', []);
    if (fn) this.#callers.set(callee?.name ?? '', (this.#callers.get(callee?.name ?? '') ?? new Set<LlvmFunction>()).add(fn));
    this.calls.get(callee?.name ?? '')!.push(call);
    for (const bundle of call.bundles) for (const operand of bundle.operands) this.#visitOperand(operand, fn);
    if (callee && callee.blocks.length === 0 && isNoBuiltin(call, callee)) this.events = true;
    if (callee && (intrinsicNamed(callee.name)?.effect === 'copies' || /^(mem(p?cpy|move)|bcopy)/.test(callee.name)))
      this.copies++;
    if (callee) return first ? this.#reach(callee) : undefined;
    this.#visitOperand(call.callee, fn);
    this.events = true;
    this.#accessesMemory();
    if (first)
      for (const global of this.globals)
        if (this.module.functions.get(global.name) === global) this.#reach(global as LlvmFunction);
  }

  #visit(instruction: Instruction, fn?: LlvmFunction): void {
    const { opcode, operands, metadata } = instruction;
    for (const operand of operands) this.#visitOperand(operand, fn);
    this.#visitType(instruction.type);
    if (metadata) for (const kind of metadata.keys()) this.metadataKinds.add(kind);
    if (metadata?.has('callees'))
      for (const node of elementsOf(this.module, metadata.get('callees')))
        if (node.kind === 'value') this.#visitOperand(node.value);
    // The padding that a copy leaves out.
    if (metadata?.has('tbaa.struct')) this.undef = true;
    if (instruction.ordering) {
      this.atomics++;
      this.fences += Number(opcode === 'fence');
      this.exchanges += Number(opcode === 'cmpxchg');
    }
    this.hasVolatile ||= (instruction.flags & Flag.volatile) !== 0;
    switch (opcode) {
      case 'call':
      case 'invoke': {
        const last = operands.at(-1);
        if (isBulkAccess(intrinsicCalledBy(instruction)) && last?.kind === 'int' && last.bits === 1n) this.volatileBulk = true;
        this.hasVolatile ||= this.volatileBulk;
        const attached = attachedCallOf(this.module, instruction);
        if (attached) this.#visit(attached, fn);
        return this.#visitCall(instruction.call!, fn);
      }
      case 'alloca':
        this.#allocates();
        return this.#visitType(instruction.elementType!);
      case 'getelementptr':
        this.hasRanges ||= instruction.text !== undefined;
        return this.#visitType(instruction.elementType!);
      case 'icmp':
      case 'ptrtoint':
      case 'ptrtoaddr':
        this.observesAddresses ||= hasPointer(operands[0].type);
        return;
      case 'bitcast':
        // To or from bytes, it is like a store and a load.
        this.makesPointers ||= holdsBytes(operands[0].type) && hasPointer(instruction.type);
        this.storesPointers ||= holdsBytes(instruction.type) && hasPointer(operands[0].type);
        return;
      case 'inttoptr':
        this.makesPointers = true;
        return;
      case 'va_arg':
        this.writes = true;
        break;
      case 'resume':
        this.resumed.push(operands[0].type);
        this.events = true;
        return;
      case 'store':
      case 'cmpxchg':
      case 'atomicrmw': {
        const { type } = operands[opcode === 'store' ? 0 : 1];
        this.writes = true;
        this.storesPointers ||= hasPointer(type) || holdsBytes(type);
        this.undef ||= hasPadding(type);
        break;
      }
      case 'load':
        // An integer that is stored and loaded back as a pointer is one too.
        this.makesPointers ||= hasPointer(instruction.type);
        break;
      default:
        return;
    }
    this.reads = true;
    if (instruction.flags & Flag.volatile) this.events = true;
  }

  /** The defined functions that may be running when the function of that name is called. */
  functionsAround(name: string): Set<LlvmFunction> {
    const callersOf = (callee: string): LlvmFunction[] => {
      const isPointedTo = this.globals.has(this.module.functions.get(callee)!);
      return [...(this.#callers.get(callee) ?? []), ...((isPointedTo && this.#callers.get('')) || [])];
    };
    const around = new Set(callersOf(name));
    for (const fn of around) for (const caller of callersOf(fn.name)) around.add(caller);
    return around;
  }

  mayRecurse(fn: LlvmFunction): boolean {
    this.#mayRecurse ??= memoByObject((each) => this.functionsAround(each.name).has(each));
    return this.#mayRecurse(fn);
  }

  get hasAliasMetadata(): boolean {
    return this.freezesMemory || (this.metadataKinds.size > 0 && ALIAS_METADATA.some((kind) => this.metadataKinds.has(kind)));
  }

  /** An alloca that `llvm.lifetime.start` names is dead until then. */
  startsDormant(alloca: Instruction): boolean {
    if (!this.#dormant) {
      this.#dormant = new Set();
      for (const fn of this.functions) {
        const instructions = fn.blocks.flatMap((block) => block.instructions);
        const byName = new Map(instructions.map((instruction) => [instruction.name, instruction]));
        for (const instruction of instructions) {
          if (intrinsicCalledBy(instruction)?.effect !== 'starts lifetime') continue;
          const definitionOf = (operand: Operand): Instruction | undefined =>
            operand.kind === 'local' ? byName.get(operand.name) : undefined;
          let marked = definitionOf(instruction.operands.at(-1)!);
          for (let hops = 0; hops < 32 && (marked?.opcode === 'bitcast' || marked?.opcode === 'getelementptr'); hops++)
            marked = definitionOf(marked.operands[0]);
          if (marked) this.#dormant.add(marked);
        }
      }
    }
    return this.#dormant.has(alloca);
  }
}
