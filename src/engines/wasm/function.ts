// One core function, with no value wider than 64 bits, as the body of a WebAssembly function.
import { LEAVING } from './module.ts';
import type { Block, CoreFunction, Table, Trap, Value, Variable } from '../../core/language/program.ts';
import { Arithmetic } from './arithmetic.ts';
import { Control, innermostLoops } from './control.ts';
import { Code, codesFor, I32, I64, NARROW, WIDE } from './encoding.ts';
import { Locals, NO_SLOT, type Slot } from './locals.ts';
import { emitHash } from './runtime.ts';
import { RECORD_HEADER, Register, type Storage } from './storage.ts';

export interface Linker {
  readonly storage: Storage;
  readonly probe: number;
  indexOf(callee: CoreFunction): number;
  mayTrap(callee: CoreFunction): boolean;
}

/** A value with one use is computed at that use, unless that would nest deeper than this. */
const DEEPEST_EXPRESSION = 40;

/** The address of the record that a table has for a key. */
interface RecordAddress {
  readonly local: Slot;
  /** The one block that needs it, until it has been looked up there. Any other is looked up where its key is defined. */
  awaitedBy: Block | undefined;
}

export class FunctionEmitter extends Arithmetic {
  /** For a function without results: it throws `LEAVING` wherever it would return. */
  leavesByThrowing = false;
  locals!: Locals;
  readonly #linker: Linker;
  #fn!: CoreFunction;
  #control!: Control;
  #loops: readonly (Block | undefined)[] | undefined;
  #block!: Block;
  #trapLabel = 0;
  // By the id of a value.
  #local = new Int32Array(0);
  #usesLeft = new Int32Array(0);
  #depth = new Uint8Array(0);
  #crossesLoop = new Uint8Array(0);
  readonly #variables = new Map<Variable, number>();
  /** How many instructions that name each transient variable are still to come. */
  readonly #accessesLeft = new Map<Variable, number>();
  readonly #records = new Map<Value, Map<Table, RecordAddress>>();

  constructor(linker: Linker) {
    super();
    this.#linker = linker;
  }

  scratch(type: number, which: 0 | 1): number {
    return this.locals.scratch(type, which);
  }

  push(value: Value): void {
    if (value.bits !== undefined) return void this.out.constant(codesFor(value.width), value.bits);
    const local = this.#local[value.id];
    if (local === NO_SLOT) return this.compute(value);
    this.locals.get(local, value.width);
    // A value that a loop uses but does not define is needed again on the next trip.
    if (this.#loops && this.#loops[this.#block.index] !== this.#loops[value.block?.index ?? -1]) this.#crossesLoop[value.id] = 1;
    if (--this.#usesLeft[value.id] === 0) this.#release(local, value.width, this.#crossesLoop[value.id] === 1);
  }

  #release(local: number, width: number, afterLoops: boolean): void {
    if (this.#control.reducible) this.locals.release(local, width, afterLoops && this.#control.inLoop);
  }

  /** Takes the value from the stack. */
  #keep(value: Value): void {
    const local = this.locals.take(value.width);
    this.locals.set(local, value.width);
    this.#local[value.id] = local;
    this.#depth[value.id] = 0;
    this.#usesLeft[value.id] = value.uses;
    this.#crossesLoop[value.id] = 0;
    if (this.#records.size > 0) this.#findRecords(value);
  }

  #variable(variable: Variable, sets: boolean): Slot {
    let local = this.#variables.get(variable);
    if (local === undefined) {
      local = variable.transient ? this.locals.take(variable.width) : this.locals.add(variable.width);
      this.#variables.set(variable, local);
    }
    if (variable.transient) {
      const left = this.#accessesLeft.get(variable)! - 1;
      this.#accessesLeft.set(variable, left);
      // What is set last is on its way round a loop.
      if (left === 0) this.#release(local, variable.width, sets);
    }
    return local;
  }

  /** Replaces the key on the stack by the address of its record. */
  #findRecord(table: Table): void {
    const { out } = this;
    const key = this.scratch(I64, 0);
    out.indexed(Code.localSet, key);
    const { storage, probe } = this.#linker;
    const { base, stride } = storage.table(table);
    const record = this.scratch(I32, 0);
    emitHash(out, key);
    out.small(NARROW, 0).memory(NARROW.load, Register.recordMask).byte(NARROW.and);
    out.small(NARROW, stride).byte(NARROW.mul).small(NARROW, base).byte(NARROW.add);
    out.indexed(Code.localTee, record).memory(WIDE.load, 0).indexed(Code.localGet, key).byte(WIDE.xor);
    out
      .indexed(Code.localGet, record)
      .memory(WIDE.load, 8)
      .small(NARROW, 0)
      .memory(WIDE.load, Register.generation)
      .byte(WIDE.xor);
    out.byte(WIDE.or).byte(WIDE.eqz).indexed(Code.if, I32).indexed(Code.localGet, record).byte(Code.else);
    out.indexed(Code.localGet, key).small(NARROW, base).small(NARROW, stride).indexed(Code.call, probe).byte(Code.end);
  }

  #lookUp(key: Value, table: Table, address: RecordAddress): void {
    this.locals.get(this.#local[key.id], 64);
    this.#findRecord(table);
    this.locals.set(address.local, 32);
    address.awaitedBy = undefined;
  }

  #findRecords(key: Value): void {
    this.#records.get(key)?.forEach((address, table) => address.awaitedBy || this.#lookUp(key, table, address));
  }

  /** Pushes an address, and returns the field's distance from it. */
  #pushField(access: Value): number {
    const { out } = this;
    const [table, key] = [access.detail as Table, access.a!];
    const { storage } = this.#linker;
    if (table.capacity !== undefined) {
      if (key.bits !== undefined) out.small(NARROW, 0);
      else {
        this.push(key);
        out.byte(Code.wrap).small(NARROW, storage.table(table).stride).byte(NARROW.mul);
      }
      return storage.field(table, Number(key.bits ?? 0), access.index);
    }
    if (key.bits === undefined) {
      const address = this.#records.get(key)!.get(table)!;
      if (address.awaitedBy) this.#lookUp(key, table, address);
      this.locals.get(address.local, 32);
    } else {
      this.push(key);
      this.#findRecord(table);
    }
    return RECORD_HEADER + 8 * access.index;
  }

  #call(instructions: readonly Value[], position: number): void {
    const { out } = this;
    const call = instructions[position];
    const callee = call.detail as CoreFunction;
    for (const operand of call.list!) this.push(operand);
    out.indexed(Code.call, this.#linker.indexOf(callee));
    let last = position + call.uses;
    for (let index = callee.results.length - 1; index >= 0; index--) {
      if (last > position && instructions[last].index === index) this.#keep(instructions[last--]);
      else out.byte(Code.drop);
    }
    if (!this.#linker.mayTrap(callee)) return;
    out.small(NARROW, 0).memory(NARROW.load, Register.status).indexed(Code.localTee, this.scratch(I32, 0));
    out.indexed(Code.localGet, this.scratch(I32, 0));
    this.#control.branch(Code.brIf, this.#trapLabel);
    out.byte(Code.drop);
  }

  #depthOf(value: Value | undefined): number {
    return value === undefined || value.id < 0 ? 0 : this.#depth[value.id];
  }

  #define(value: Value): void {
    const depths = this.#depth;
    const depth = 1 + Math.max(this.#depthOf(value.a), this.#depthOf(value.b), this.#depthOf(value.c));
    if (value.uses === 1 && depth < DEEPEST_EXPRESSION && this.#local[value.id] === NO_SLOT) depths[value.id] = depth;
    else {
      this.compute(value);
      this.#keep(value);
    }
  }

  #instruction(instructions: readonly Value[], position: number): void {
    const { out } = this;
    const value = instructions[position];
    const { storage } = this.#linker;
    switch (value.op) {
      case 'result':
        return;
      case 'call':
        return this.#call(instructions, position);
      case 'trap':
        out.small(NARROW, storage.trapCode(value.detail as Trap));
        this.push(value.a!);
        this.#control.branch(Code.brIf, this.#trapLabel);
        return void out.byte(Code.drop);
      case 'get': {
        const variable = value.detail as Variable;
        if (variable.global) out.small(NARROW, 0).memory(codesFor(value.width).load, storage.variable(variable));
        else this.locals.get(this.#variable(variable, false), variable.width);
        return this.#keep(value);
      }
      case 'set': {
        const variable = value.detail as Variable;
        if (variable.global) out.small(NARROW, 0);
        this.push(value.a!);
        if (variable.global) out.memory(codesFor(variable.width).store, storage.variable(variable));
        else this.locals.set(this.#variable(variable, true), variable.width);
        return;
      }
      case 'read':
        out.memory(WIDE.load, this.#pushField(value));
        return this.#keep(value);
      case 'write': {
        const offset = this.#pushField(value);
        this.push(value.b!);
        return void out.memory(WIDE.store, offset);
      }
      default:
        return this.#define(value);
    }
  }

  #exit(block: Block): void {
    const exit = block.exit!;
    const control = this.#control;
    const follows = (to: Block): boolean => to.index === block.index + 1;
    if (exit.kind === 'return') {
      for (const value of exit.values) this.push(value);
      this.locals.closeFrame(this.#linker.storage);
      if (this.leavesByThrowing) this.out.indexed(Code.throw, LEAVING);
      else this.out.byte(Code.return);
    } else if (exit.kind === 'unreachable') this.out.byte(Code.unreachable);
    else if (exit.kind === 'jump') {
      if (!follows(exit.to)) control.goTo(Code.br, block, exit.to);
    } else {
      const swapped = follows(exit.whenTrue);
      const [taken, other] = swapped ? [exit.whenFalse, exit.whenTrue] : [exit.whenTrue, exit.whenFalse];
      this.push(exit.condition);
      if (follows(taken)) return void this.out.byte(Code.drop);
      if (swapped) this.out.byte(NARROW.eqz);
      control.goTo(Code.brIf, block, taken);
      if (!follows(other)) control.goTo(Code.br, block, other);
    }
  }

  /** Counts accesses, and marks the values that may not move to their use: keys of records, and what would move into a loop. */
  #survey(usesRecords: boolean): void {
    const loops = this.#loops;
    if (this.#fn.blocks.length === 1 && !usesRecords && !loops) return;
    for (const block of this.#fn.blocks) {
      const pin = (value: Value | undefined): void => {
        if (value?.block && loops && loops[value.block.index] !== loops[block.index]) this.#local[value.id] = 0;
      };
      for (const value of block.instructions) {
        if (loops) for (const operand of value.list ?? [value.a, value.b, value.c]) pin(operand);
        const variable = value.detail as Variable | undefined;
        if (variable?.transient) this.#accessesLeft.set(variable, (this.#accessesLeft.get(variable) ?? 0) + 1);
        const table = value.detail as Table;
        if ((value.op !== 'read' && value.op !== 'write') || table.capacity !== undefined || value.a!.bits !== undefined)
          continue;
        this.#local[value.a!.id] = 0;
        let tables = this.#records.get(value.a!);
        if (!tables) {
          tables = new Map();
          this.#records.set(value.a!, tables);
        }
        const address = tables.get(table);
        const isInKeysLoop = !loops || loops[value.a!.block?.index ?? -1] === loops[block.index];
        if (!address) tables.set(table, { local: this.locals.add(32), awaitedBy: isInKeysLoop ? block : undefined });
        else if (address.awaitedBy !== block) address.awaitedBy = undefined;
      }
      if (block.exit!.kind === 'branch') pin(block.exit!.condition);
    }
  }

  /** Appends the function's code to `out`, and leaves its locals in `locals`. */
  emit(fn: CoreFunction, usesRecords: boolean, framed = 0): void {
    const { out } = this;
    const start = out.length;
    this.#fn = fn;
    this.locals = new Locals(out, fn.parameters.length);
    this.#accessesLeft.clear();
    this.#variables.clear();
    this.#records.clear();
    if (this.#local.length < fn.valueCount) {
      this.#local = new Int32Array(2 * fn.valueCount);
      this.#usesLeft = new Int32Array(2 * fn.valueCount);
      this.#depth = new Uint8Array(2 * fn.valueCount);
      this.#crossesLoop = new Uint8Array(2 * fn.valueCount);
    }
    this.#local.fill(NO_SLOT, 0, fn.valueCount);
    this.#loops = innermostLoops(fn.blocks);
    const control = new Control(out, fn.blocks, this.#loops);
    this.#control = control;
    this.#survey(usesRecords);

    // A trap leaves this block with its code, which goes into the status register.
    out.small(NARROW, 0);
    this.#trapLabel = control.open(Code.block, I32);
    if (framed > 0) this.locals.openFrame(this.#linker.storage, framed);
    for (const parameter of fn.parameters) {
      this.#local[parameter.id] = parameter.id;
      this.#usesLeft[parameter.id] = parameter.uses;
      this.#depth[parameter.id] = 0;
      this.#findRecords(parameter);
    }
    control.begin(() => this.locals.addLocal(I32));
    for (const block of fn.blocks) {
      this.#block = block;
      control.enter(block);
      for (let position = 0; position < block.instructions.length; position++) this.#instruction(block.instructions, position);
      this.#exit(block);
      control.leave(block);
      if (!control.inLoop) this.locals.endLoops();
    }
    out.byte(Code.unreachable).byte(Code.end).memory(NARROW.store, Register.status);
    if (this.leavesByThrowing) out.indexed(Code.throw, LEAVING);
    for (const width of fn.results) out.small(codesFor(width), 0);
    if (this.locals.framed <= framed) return;
    out.length = start;
    this.emit(fn, usesRecords, this.locals.framed + 1);
  }
}
