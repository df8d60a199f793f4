// The fast engine: compiles core programs to WebAssembly and runs each on many seeds without leaving it.
import type { Builder } from '../../core/builder/builder.ts';
import { Unsupported } from '../../support/errors.ts';
import { maySetV8Flags } from '../../support/v8-flags.ts';
import type { CoreFunction, Outcome, Table, Trap, Variable } from '../../core/language/program.ts';
import { Copies } from './copies.ts';
import { Code, codesFor, NARROW, WIDE, Writer } from './encoding.ts';
import { FunctionEmitter } from './function.ts';
import { CALL_HOST, hasWideSignature, type Host, type HostAction, isLegal, legalBuilder, legalize } from './legalize.ts';
import { type Callable, type FunctionType, ModuleBuilder } from './module.ts';
import { createRuntime, HOST_TYPE, OUT_OF_ROOM, PROBE_TYPE, type Runtime } from './runtime.ts';
import { FAULT, LIMIT, Register, Storage } from './storage.ts';

/** A legal function, and what it does by itself. */
interface Unit {
  readonly fn: CoreFunction;
  readonly callees: Set<Unit>;
  readonly variables: Set<Variable>;
  usesRecords: boolean;
  traps: boolean;
  /** For a shared function, once compiled. Its sets then cover its callees too. */
  callable?: Callable;
}

/** A unit whose body has yet to be made legal and looked through. */
interface Incomplete {
  readonly original: CoreFunction;
  readonly builder: Builder | undefined;
  readonly unit: Unit;
}

export interface Tally {
  readonly returned: number;
  readonly discarded: number;
  readonly limited: number;
  /** The fault that stopped the runs, which the counts leave out. */
  readonly fault: Trap | undefined;
  readonly lastLimit: Trap | undefined;
  /** How the last run ended, unless it returned. */
  readonly last: Trap | undefined;
}

export const MOST_PROGRAMS = 256;
const FEW_RECORDS = 1 << 8;
/** Only the run that needs larger tables gets them. The runs after it would touch all their pages, a few at a time. */
const MOST_LASTING_RECORDS = 1 << 16;
/** V8's limits for one function. */
const MOST_BYTES = 7_000_000;
const MOST_PARAMETERS = 1000;
/** In core values. One run of such a program takes several times as long as catching an exception. */
export const HUGE_PROGRAM = 10_000;

/**
 * Optimising a huge program costs more than all its runs. Where no flag may forbid that, the program leaves by throwing:
 * V8 measures how hot a function is only when it returns or loops.
 */
const leavesByThrowing = ({ fn }: Unit): boolean => fn.valueCount >= HUGE_PROGRAM && !maySetV8Flags();

const typeOf = (fn: CoreFunction): FunctionType => ({
  parameters: fn.parameters.map(({ width }) => codesFor(width).type),
  results: fn.results.map((width) => codesFor(width).type),
});

export class WasmEngine {
  readonly storage: Storage;
  host: Host = {};
  readonly #table = new WebAssembly.Table({ element: 'anyfunc', initial: MOST_PROGRAMS });
  readonly #runtime: Runtime;
  #records: number;
  #mostRecords: number;
  #lastingRecords = MOST_LASTING_RECORDS;
  /** Those of each loaded program, and the ones that are in the tables now. */
  #presets: CoreFunction['presets'][] = [];
  #presetsInPlace: CoreFunction['presets'];
  /** Of the loaded programs, where V8's flags may not be set. */
  #copies: Copies | undefined;
  readonly #sharedUnits = new Map<CoreFunction, Unit>();
  #units = new Map<CoreFunction, Unit>();
  /** They wait their turn, since a long chain of calls would overflow the stack. */
  readonly #incomplete: Incomplete[] = [];
  /** Those of shared functions get even numbers, and those of the current programs odd ones. */
  readonly #actions: [HostAction[], HostAction[]] = [[], []];

  /** `records` is the room in each table that has no capacity: a power of two. */
  constructor(records = 1 << 12) {
    this.storage = new Storage(records);
    this.#records = records;
    this.#mostRecords = records;
    this.#runtime = createRuntime(this.storage, this.#table, (number) =>
      this.#actions[number & 1][number >> 1](this.storage, this.host),
    );
    const host = { fn: CALL_HOST, callees: new Set<Unit>(), variables: new Set<Variable>(), usesRecords: false, traps: false };
    this.#sharedUnits.set(CALL_HOST, { ...host, callable: this.#runtime.host });
  }

  #unit(fn: CoreFunction): Unit {
    const units = fn.shared ? this.#sharedUnits : this.#units;
    let unit = units.get(fn);
    if (unit) return unit;
    const legal = !hasWideSignature(fn) && fn.blocks.every((block) => block.instructions.every(isLegal));
    const builder = legal ? undefined : legalBuilder(fn);
    unit = { fn: builder?.function ?? fn, callees: new Set(), variables: new Set(), usesRecords: false, traps: !fn.shared };
    units.set(fn, unit).set(unit.fn, unit);
    if (fn.shared) this.#complete({ original: fn, builder, unit });
    else this.#incomplete.push({ original: fn, builder, unit });
    return unit;
  }

  #complete({ original: fn, builder, unit }: Incomplete): void {
    if (builder) {
      const parity = fn.shared ? 0 : 1;
      legalize(fn, builder, {
        callee: (callee) => this.#unit(callee).fn,
        register: (action) => 2 * (this.#actions[parity].push(action) - 1) + parity,
      });
    }
    for (const { instructions } of unit.fn.blocks) {
      for (const { op, detail } of instructions) {
        if (detail === undefined) continue;
        if (op === 'call') unit.callees.add(this.#unit(detail as CoreFunction));
        else if (op === 'trap') unit.traps = true;
        else if (op === 'get' || op === 'set') {
          if ((detail as Variable).global) unit.variables.add(detail as Variable);
        } else if ((op === 'read' || op === 'write') && (detail as Table).capacity === undefined) {
          unit.usesRecords = true;
          unit.traps = true;
        }
      }
    }
    if (fn.shared) for (const callee of unit.callees) absorb(unit, callee);
  }

  /** Compiles the units and all that they call. Returns why not, for each of `entries` that is too large. */
  #link(entries: readonly Unit[]): (Unsupported | undefined)[] {
    const reached = entries.map((entry) => new Set([entry]));
    const [own, imported] = [new Set<Unit>(), new Set<Unit>()];
    for (const units of reached) {
      for (const unit of units) {
        (unit.callable ? imported : own).add(unit);
        if (!unit.callable) for (const callee of unit.callees) units.add(callee);
      }
    }
    const fresh = [...own].filter((unit) => unit.fn.shared);
    if (fresh.length > 0 && !entries[0].fn.shared) {
      // Shared functions get a module of their own, which outlives this one and is optimised as it gets hot.
      this.#link(fresh);
      return this.#link(entries);
    }

    const module = new ModuleBuilder();
    const probe = module.import(PROBE_TYPE, this.#runtime.probe);
    const indices = new Map<Unit, number>();
    for (const unit of imported)
      indices.set(unit, module.import(unit.fn === CALL_HOST ? HOST_TYPE : typeOf(unit.fn), unit.callable!));
    for (const unit of own) indices.set(unit, 1 + indices.size);
    const emitter = new FunctionEmitter({
      storage: this.storage,
      probe,
      indexOf: (fn) => indices.get(this.#unit(fn))!,
      mayTrap: (fn) => this.#unit(fn).traps,
    });

    const isSmall = (unit: Unit): boolean => Math.max(unit.fn.parameters.length, unit.fn.results.length) <= MOST_PARAMETERS;
    const tooLarge = new Set([...own].filter((unit) => !isSmall(unit) || ![...unit.callees].every(isSmall)));
    const starts = new Map(fresh.length > 0 ? [] : entries.map((entry, index) => [entry, reached[index]]));
    const throwing = new Set([...starts.keys()].filter(leavesByThrowing));
    const sizes = new Map<Unit, number>();
    for (const unit of own) {
      emitter.out.length = 0;
      emitter.leavesByThrowing = throwing.has(unit);
      this.#emitStart(emitter, starts.get(unit));
      if (!tooLarge.has(unit)) emitter.emit(unit.fn, unit.usesRecords);
      sizes.set(unit, emitter.out.length);
      if (emitter.out.length > MOST_BYTES) tooLarge.add(unit);
      if (unit.fn.shared) module.nameFunction(indices.get(unit)!, unit.fn.name);
      if (tooLarge.has(unit)) module.define(isSmall(unit) ? typeOf(unit.fn) : HOST_TYPE, [], new Writer().byte(Code.unreachable));
      else module.define(typeOf(unit.fn), emitter.locals.types, emitter.out);
    }

    const roots = entries.map((entry) => {
      const index = indices.get(entry)!;
      return throwing.has(entry) ? module.defineCatcher(typeOf(entry.fn), index) : index;
    });
    const { memory } = this.storage;
    const instantiateOnly = (programs: readonly number[]): Callable[] => {
      const omitted = new Set(entries.map((entry) => indices.get(entry)!));
      for (const program of programs) omitted.delete(indices.get(entries[program])!);
      const exported = programs.map((program) => roots[program]);
      return module.instantiate(memory, exported, { omitted });
    };
    if (fresh.length > 0)
      for (const [index, callable] of module.instantiate(memory, roots, { lasts: true }).entries())
        entries[index].callable = callable;
    else if (maySetV8Flags()) module.instantiate(memory, roots).forEach((callable, index) => this.#table.set(index, callable));
    else
      this.#copies = new Copies(
        instantiateOnly,
        entries.map((entry) => (throwing.has(entry) ? 0 : sizes.get(entry)!)),
      );
    const refusal = (): Unsupported => new Unsupported('a function too large to compile');
    return reached.map((units) => ([...tooLarge].some((unit) => units.has(unit)) ? refusal() : undefined));
  }

  /** A program starts by clearing the state that it uses. */
  #emitStart({ out }: FunctionEmitter, units: Set<Unit> | undefined): void {
    if (!units) return;
    const state = { variables: new Set<Variable>(), usesRecords: false, traps: false };
    for (const unit of units) absorb(state, unit);
    for (const variable of state.variables)
      out.small(NARROW, 0).small(WIDE, 0).memory(WIDE.store, this.storage.variable(variable));
    if (!state.usesRecords) return;
    out.small(NARROW, 0).small(NARROW, 0).memory(WIDE.load, Register.generation).small(WIDE, 1).byte(WIDE.add);
    out.memory(WIDE.store, Register.generation);
  }

  /**
   * Replaces the loaded programs, of which there may be `MOST_PROGRAMS`. Each takes a 64-bit seed and returns nothing.
   * Returns, for each, why it could not be compiled, if so.
   */
  load(programs: readonly CoreFunction[]): (Unsupported | undefined)[] {
    this.#actions[1] = [];
    this.#presets = programs.map(({ presets }) => presets);
    this.#incomplete.length = 0;
    try {
      const entries = programs.map((program) => this.#unit(program));
      for (let next = this.#incomplete.pop(); next; next = this.#incomplete.pop()) this.#complete(next);
      return entries.length === 0 ? [] : this.#link(entries);
    } finally {
      // A large program would otherwise stay while the next is built.
      this.#units = new Map();
    }
  }

  /** Small tables stay in the cache. They grow when a run finds no room, and that run starts again, up to `most` records. */
  useFewRecords(most?: number): void {
    this.#mostRecords = Math.min(most ?? Infinity, this.storage.records);
    this.#lastingRecords = most ?? MOST_LASTING_RECORDS;
    this.#records = Math.min(FEW_RECORDS, this.storage.records);
  }

  useAllRecords(): void {
    this.#records = this.storage.records;
  }

  /** Runs the program that `run` ran last on one seed, with little else done. A run that finds no room meets a limit. */
  endingOf(program: number, seed: bigint): Outcome['kind'] {
    const { view } = this.storage;
    this.#runtime.repeat(program, seed, 1);
    const status = view.getInt32(Register.status, true);
    if (view.getInt32(Register.overflow, true) !== 0) return 'limit';
    return status === 0 ? 'return' : this.storage.trap(status).kind;
  }

  /** Runs a loaded program on `count` seeds from `seed` on, and stops at a fault. */
  run(program: number, seed: bigint, count: number): Tally {
    const { storage } = this;
    if (this.#presets[program] !== this.#presetsInPlace) {
      this.#presetsInPlace = this.#presets[program];
      this.#presetsInPlace?.forEach((records, table) => storage.words(table).set(records));
    }
    const register = (address: number): number => storage.view.getInt32(address, true);
    const setRegister = (address: number, value: number): void => storage.view.setInt32(address, value, true);
    for (let address = Register.tallies; address <= Register.lastLimit; address += 4) setRegister(address, 0);
    let records = this.#records;
    for (let done = 0; done < count;) {
      setRegister(Register.recordMask, records - 1);
      const wanted = records > this.#records ? 1 : count - done;
      const copy = this.#copies?.take(program, wanted);
      if (copy) this.#table.set(program, copy.callable);
      this.#runtime.repeat(program, seed + BigInt(done), copy?.runs ?? wanted);
      if (register(Register.overflow) === 0) {
        if ((register(Register.status) & 3) === FAULT) break;
        records = this.#records;
      } else if (records < this.#mostRecords) {
        records = Math.min((records < this.#lastingRecords ? 16 : 2) * records, this.#mostRecords);
        if (records <= this.#lastingRecords) this.#records = records;
      } else {
        records = this.#records;
        for (const address of [Register.status, Register.lastLimit]) setRegister(address, storage.trapCode(OUT_OF_ROOM));
        setRegister(Register.tallies + 4 * LIMIT, register(Register.tallies + 4 * LIMIT) + 1);
      }
      done = register(Register.tallies) + register(Register.tallies + 4) + register(Register.tallies + 8);
    }
    const trap = (code: number): Trap | undefined => (code === 0 ? undefined : storage.trap(code));
    const status = register(Register.status);
    return {
      returned: register(Register.tallies),
      discarded: register(Register.tallies + 4),
      limited: register(Register.tallies + 8),
      fault: (status & 3) === FAULT ? trap(status) : undefined,
      lastLimit: trap(register(Register.lastLimit)),
      last: trap(status),
    };
  }
}

function absorb(into: Pick<Unit, 'variables' | 'usesRecords' | 'traps'>, unit: Unit): void {
  for (const variable of unit.variables) into.variables.add(variable);
  into.usesRecords ||= unit.usesRecords;
  into.traps ||= unit.traps;
}
