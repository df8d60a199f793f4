// Runs a core program on all inputs at once. Calls are inlined, loops are unrolled, and states merge where paths meet.
import { constant, TRUE } from '../../core/language/constant.ts';
import type { Block, CoreFunction, Port, Table, Trap, Value, Variable } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { type Frame, frameOf } from './frame.ts';
import { Path, Paths } from './paths.ts';
import { inputUnder } from './rewrite.ts';
import { merge, State } from './state.ts';
import { readTable, writeTable } from './tables.ts';
import type { Terms } from './terms.ts';

/** A run ends with the first event whose condition holds. If none does, it returns. */
export interface Event {
  readonly condition: Value;
  readonly trap: Trap;
}

export interface ExecutionOptions {
  /** How many trips of a loop, or levels of a recursion, to follow when the input decides whether there is another. */
  readonly trips: number;
  /** About one unit for each instruction that runs. */
  readonly work: number;
  /** Fixes the input, which leaves only the choices open. */
  readonly witness?: Witness;
}

export const LOOP_CUT: Trap = { kind: 'limit', reason: 'a loop or a recursion was cut short' };
export const TOO_LARGE: Trap = { kind: 'limit', reason: 'the program is too large for the solver' };

const MAX_CALL_DEPTH = 200;
const WORK_PER_TERM = 8;

class OutOfWork extends Error {}

/** The states that wait at each block, and last those that have returned. */
interface Activation {
  readonly fn: CoreFunction;
  readonly frame: Frame;
  readonly values: Value[];
  readonly waiting: (State[] | undefined)[];
  readonly entry: Path;
}

class Execution {
  readonly events: Event[] = [];
  readonly #t: Terms;
  readonly #options: ExecutionOptions;
  readonly #paths: Paths;
  readonly #globalSlots = new Map<Variable, number>();
  readonly #tableSlots = new Map<Table, number>();
  #tableFields = 0;
  readonly #stack: Activation[] = [];
  #steps = 0;

  constructor(t: Terms, options: ExecutionOptions) {
    this.#t = t;
    this.#options = options;
    this.#paths = new Paths(t);
  }

  get work(): number {
    return this.#steps + this.#t.size * WORK_PER_TERM;
  }

  #spend(steps: number): void {
    this.#steps += steps;
    if (this.work > this.#options.work) throw new OutOfWork();
  }

  /** The state after the call, with the results in its first locals. Undefined if no run returns. */
  call(fn: CoreFunction, operands: Value[], state: State): State | undefined {
    const outer = this.#stack.filter((activation) => activation.fn === fn);
    const guessedLevels = new Set(outer.map(({ entry }) => entry).filter((entry) => entry !== state.path)).size;
    const tooDeep = this.#stack.length >= MAX_CALL_DEPTH || guessedLevels > this.#options.trips;
    if (tooDeep) return void this.#trapIf(state, TRUE, LOOP_CUT);
    state.locals = [];
    const activation: Activation = { fn, frame: frameOf(fn), values: operands, waiting: [[state]], entry: state.path };
    this.#stack.push(activation);
    this.#runBlocks(activation, 0, fn.blocks.length - 1);
    this.#stack.pop();
    return this.#take(activation, fn.blocks.length);
  }

  #take({ waiting, frame }: Activation, index: number): State | undefined {
    const states = waiting[index];
    waiting[index] = undefined;
    if (!states || states.length === 1) return states?.[0];
    this.#spend((states.length * states[0].size) >> 3);
    return merge(this.#t, this.#paths, states, (slot) => frame.lastUse[slot] >= index);
  }

  #runBlocks(activation: Activation, first: number, last: number): void {
    for (let index = first; index <= last; index++) {
      const loopEnd = activation.frame.loopEnds[index];
      if (loopEnd === undefined) this.#runBlock(activation, index, this.#take(activation, index));
      else {
        this.#runLoop(activation, index, loopEnd);
        index = loopEnd;
      }
    }
  }

  #runLoop(activation: Activation, header: number, last: number): void {
    let state = this.#take(activation, header);
    let guessedTrips = 0;
    const leaving = this.#countWaiting(activation, header, last);
    do {
      this.#runBlock(activation, header, state);
      this.#runBlocks(activation, header + 1, last);
      state = this.#take(activation, header);
      // Once some runs have left, it may be that none is left in the loop, however sure the next trip looks.
      if (guessedTrips > 0 || this.#countWaiting(activation, header, last) > leaving) guessedTrips++;
      if (state && guessedTrips > this.#options.trips) return void this.#trapIf(state, TRUE, LOOP_CUT);
    } while (state);
  }

  /** How many states wait outside the loop. */
  #countWaiting({ waiting }: Activation, header: number, last: number): number {
    this.#spend(waiting.length >> 5);
    return waiting.reduce((count, states, index) => count + (states && (index < header || index > last) ? states.length : 0), 0);
  }

  /** Returns whether a run can go on. */
  #trapIf({ path }: State, fires: Value, trap: Trap): boolean {
    if (fires.bits === 0n) return true;
    this.events.push({ condition: this.#t.and(path.guard, fires), trap });
    if (fires.bits === undefined) this.#paths.learn(path, this.#t.not(fires));
    else this.#paths.close(path);
    return fires.bits === undefined;
  }

  #globalSlot(variable: Variable): number {
    if (!this.#globalSlots.has(variable)) this.#globalSlots.set(variable, this.#globalSlots.size);
    return this.#globalSlots.get(variable)!;
  }

  #tableSlot({ detail, index }: Value): number {
    const table = detail as Table;
    if (!this.#tableSlots.has(table)) {
      this.#tableSlots.set(table, this.#tableFields);
      this.#tableFields += table.fields;
    }
    return this.#tableSlots.get(table)! + index;
  }

  #input(port: Port, first = constant(64, 0), second = constant(64, 0)): Value {
    const { witness } = this.#options;
    return witness ? inputUnder(this.#t, witness, port, first, second) : this.#t.input(port, first, second);
  }

  #runBlock(activation: Activation, index: number, entering: State | undefined): void {
    if (!entering) return;
    const t = this.#t;
    const {
      values,
      frame: { slots },
      fn,
    } = activation;
    const block = fn.blocks[index];
    let state = entering;
    let returned: State['locals'] = [];
    const termOf = (value: Value): Value => {
      if (value.bits !== undefined) return value;
      const slot = value.block === block ? undefined : slots.get(value);
      return this.#paths.narrow(state.path, slot === undefined ? values[value.id] : state.locals[slot]!);
    };

    for (const value of block.instructions) {
      this.#spend(1);
      const variable = value.detail as Variable;
      const [a, b] = [value.a && value.op !== 'result' ? termOf(value.a) : undefined, value.b && termOf(value.b)];
      let result: Value | undefined;
      switch (value.op) {
        case 'note':
          break;
        case 'input':
          result = this.#input(value.detail as Port, a, b);
          break;
        case 'choose':
          result = t.choose(value.width);
          break;
        case 'get':
          result = variable.global ? state.globals[this.#globalSlot(variable)] : state.locals[slots.get(variable)!];
          result ??= constant(value.width, 0);
          break;
        case 'set':
          if (variable.global) state.globals[this.#globalSlot(variable)] = a;
          else if (slots.has(variable)) state.locals[slots.get(variable)!] = a;
          break;
        case 'read':
          result = readTable(t, state.tables[this.#tableSlot(value)], a!, (steps) => this.#spend(steps));
          break;
        case 'write': {
          const slot = this.#tableSlot(value);
          state.tables[slot] = writeTable(t, state.tables[slot], state, a!, b!);
          break;
        }
        case 'call': {
          const { locals } = state;
          const after = this.call(value.detail as CoreFunction, value.list!.map(termOf), state);
          if (!after) return;
          [state, returned] = [after, after.locals];
          state.locals = locals;
          break;
        }
        case 'result':
          result = returned[value.index];
          break;
        case 'trap':
          if (!this.#trapIf(state, a!, value.detail as Trap)) return;
          break;
        default:
          result = t.apply(value, a!, b, value.c && termOf(value.c));
      }
      if (!result) continue;
      values[value.id] = result;
      const slot = slots.get(value);
      if (slot !== undefined) state.locals[slot] = result;
    }
    this.#leave(activation, block, state, termOf);
  }

  #leave({ waiting, fn }: Activation, { exit }: Block, state: State, termOf: (value: Value) => Value): void {
    const send = (to: number, sent: State): void => {
      waiting[to] ??= [];
      waiting[to].push(sent);
    };
    this.#spend(1);
    if (exit!.kind === 'jump') send(exit!.to.index, state);
    else if (exit!.kind === 'return') {
      state.locals = exit!.values.map(termOf);
      send(fn.blocks.length, state);
    } else if (exit!.kind === 'branch') {
      const { whenTrue, whenFalse } = exit!;
      const condition = termOf(exit!.condition);
      if (condition.bits !== undefined) return send((condition.bits === 1n ? whenTrue : whenFalse).index, state);
      this.#spend(state.size >> 4);
      const [taken, skipped] = this.#paths.fork(state.path, condition);
      send(whenTrue.index, state.copy(taken));
      send(whenFalse.index, state.copy(skipped));
    }
  }
}

export function execute(t: Terms, program: CoreFunction, options: ExecutionOptions): { events: Event[]; work: number } {
  if (program.presets) return { events: [{ condition: TRUE, trap: TOO_LARGE }], work: 0 };
  const execution = new Execution(t, options);
  try {
    execution.call(program, [], new State(new Path()));
  } catch (error) {
    if (!(error instanceof OutOfWork)) throw error;
    execution.events.push({ condition: TRUE, trap: TOO_LARGE });
  }
  return { events: execution.events, work: execution.work };
}

/** The condition for a run to end with a trap that is `wanted`, or to return if `orReturns`. */
export function endsWith(t: Terms, events: readonly Event[], wanted: (event: Event) => boolean, orReturns = false): Value {
  return events.reduceRight(
    (later, event) => (wanted(event) ? t.or(event.condition, later) : t.andNot(later, event.condition)),
    constant(1, orReturns ? 1 : 0),
  );
}
