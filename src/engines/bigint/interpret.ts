// The reference engine. A choice may be left partly unknown, and one run then stands for all of its values.
import { evaluate } from '../../core/language/evaluate.ts';
import type { CoreFunction, Note, Outcome, Port, Table, Trap, Value, Variable } from '../../core/language/program.ts';
import type { Partial } from './partial.ts';
import { evaluatePartly } from './unknown-bits.ts';

export interface Inputs {
  get(port: Port, first: bigint, second: bigint): bigint;
}

export interface Hooks {
  /** The value of the `number`th choice of the run. Zero by default. */
  choose?(number: number, width: number): Partial;
  /** Unknown bits are passed as zero. */
  note?(note: Note, values: readonly bigint[]): void;
  /** After about so many steps the run ends with a limit. */
  readonly mostSteps?: number;
}

/** The outcome differs with the unknown bits of this choice, as far as we can tell. */
export interface Open {
  readonly kind: 'open';
  readonly choice: number;
}

interface Uncertain extends Partial {
  readonly choice: number;
}
type Cell = bigint | Uncertain;

const RAN_LONG: Trap = { kind: 'limit', reason: 'it ran too long for the interpreter' };

const partial = (cell: Cell): Partial => (typeof cell === 'bigint' ? { bits: cell, unknown: 0n } : cell);

export class Interpreter {
  steps = 0;
  /** The width of each choice made. */
  readonly choices: number[] = [];
  readonly #inputs: Inputs;
  readonly #hooks: Hooks;
  readonly #globals = new Map<Variable, Cell>();
  readonly #tables = new Map<Table, Map<bigint | number, Cell[]>>();
  readonly #spareCells = new Map<CoreFunction, Cell[] | undefined>();
  #presets: CoreFunction['presets'];
  #stop: Trap | Open | undefined;
  /** A fault that occurs for some values of this choice has been passed; a later one may still cover the rest. */
  #doubt: Open | undefined;

  constructor(inputs: Inputs, hooks: Hooks = {}) {
    this.#inputs = inputs;
    this.#hooks = hooks;
  }

  run(fn: CoreFunction, parameters: readonly bigint[] = []): Outcome | Open {
    this.#presets = fn.presets;
    const values = this.#call(fn, parameters);
    const stop = this.#stop;
    if (stop?.kind === 'fault') return stop;
    return this.#doubt ?? stop ?? { kind: 'return', values: values!.map((cell) => partial(cell).bits) };
  }

  /** Whether the run went past a fault that only some values of a choice have. */
  get passedDoubt(): boolean {
    return this.#doubt !== undefined;
  }

  #known(cell: Cell): cell is bigint {
    if (typeof cell === 'bigint') return true;
    this.#stop = { kind: 'open', choice: cell.choice };
    return false;
  }

  #record(table: Table, index: bigint): Cell[] {
    let records = this.#tables.get(table);
    if (!records) {
      records = new Map();
      this.#tables.set(table, records);
    }
    // A number is much quicker to look up.
    const key = table.capacity === undefined ? index : Number(index);
    let record = records.get(key);
    if (!record) {
      record = new Array<Cell>(table.fields).fill(this.#presets?.get(table)?.[Number(index)] ?? 0n);
      records.set(key, record);
    }
    return record;
  }

  #uncertain(value: Value, ...operands: Cell[]): Cell {
    if (value.op === 'select' && typeof operands[0] === 'bigint') return operands[operands[0] === 0n ? 2 : 1];
    if (value.op === 'and' && (operands[0] === 0n || operands[1] === 0n)) return 0n;
    const [a, b, c] = operands.map(partial);
    const { bits, unknown, range, cases } = evaluatePartly(value, a, b, c);
    if (unknown === 0n) return bits;
    // Blame the narrowest choice, which is the quickest to try in full.
    const choice = operands
      .filter((cell) => typeof cell !== 'bigint')
      .map((cell) => cell.choice)
      .reduce((best, other) => (this.choices[other] < this.choices[best] ? other : best));
    return { bits, unknown, range, cases, choice };
  }

  /** Undefined once the run has stopped. */
  #call(fn: CoreFunction, parameters: readonly Cell[]): readonly Cell[] | undefined {
    // A coroutine is large, and each call runs little of it. No value is read before it is made, so cells need no clearing.
    const cells = this.#spareCells.get(fn) ?? new Array<Cell>(fn.valueCount);
    this.#spareCells.set(fn, undefined);
    const results = this.#runBlocks(fn, parameters, cells);
    this.#spareCells.set(fn, cells);
    return results;
  }

  #runBlocks(fn: CoreFunction, parameters: readonly Cell[], cells: Cell[]): readonly Cell[] | undefined {
    for (let index = 0; index < parameters.length; index++) cells[index] = parameters[index];
    const locals = new Map<Variable, Cell>();
    const of = (value: Value | undefined): Cell => (value === undefined ? 0n : (value.bits ?? cells[value.id]));
    let results: readonly Cell[] | undefined;

    for (let block = fn.blocks[0]; ;) {
      this.steps += block.instructions.length + 1;
      if (this.steps > (this.#hooks.mostSteps ?? Infinity)) {
        this.#stop = RAN_LONG;
        return undefined;
      }
      for (const value of block.instructions) {
        if (value.op === 'result') {
          cells[value.id] = results![value.index];
          continue;
        }
        // This is `of`, spelled out since V8 is told not to inline.
        const a = value.a === undefined ? 0n : (value.a.bits ?? cells[value.a.id]);
        const b = value.b === undefined ? 0n : (value.b.bits ?? cells[value.b.id]);
        switch (value.op) {
          case 'get':
            cells[value.id] = ((value.detail as Variable).global ? this.#globals : locals).get(value.detail as Variable) ?? 0n;
            break;
          case 'set':
            ((value.detail as Variable).global ? this.#globals : locals).set(value.detail as Variable, a);
            break;
          case 'read':
            if (!this.#known(a)) return undefined;
            cells[value.id] = this.#record(value.detail as Table, a)[value.index];
            break;
          case 'write':
            if (!this.#known(a)) return undefined;
            this.#record(value.detail as Table, a)[value.index] = b;
            break;
          case 'input':
            if (!this.#known(a) || !this.#known(b)) return undefined;
            cells[value.id] = this.#inputs.get(value.detail as Port, a, b);
            break;
          case 'choose': {
            const choice = this.choices.push(value.width) - 1;
            const { bits, unknown } = this.#hooks.choose?.(choice, value.width) ?? partial(0n);
            cells[value.id] = unknown === 0n ? bits : { bits, unknown, choice };
            break;
          }
          case 'call':
            results = this.#call(value.detail as CoreFunction, value.list!.map(of));
            if (!results) return undefined;
            break;
          case 'trap':
            if (typeof a !== 'bigint' && (value.detail as Trap).kind === 'fault')
              this.#doubt ??= { kind: 'open', choice: a.choice };
            else if (a !== 0n) {
              if (this.#known(a)) this.#stop = value.detail as Trap;
              return undefined;
            }
            break;
          case 'note':
            this.#hooks.note?.(
              value.detail as Note,
              value.list!.map((operand) => partial(of(operand)).bits),
            );
            break;
          default: {
            const c = value.c === undefined ? 0n : of(value.c);
            const known = typeof a === 'bigint' && typeof b === 'bigint' && typeof c === 'bigint';
            cells[value.id] = known ? evaluate(value, a, b, c) : this.#uncertain(value, a, b, c);
          }
        }
      }

      const exit = block.exit!;
      if (exit.kind === 'return') return exit.values.map(of);
      if (exit.kind === 'unreachable') throw new Error(`core function ${fn.name} ran past a trap`);
      if (exit.kind === 'jump') block = exit.to;
      else {
        const condition = of(exit.condition);
        if (!this.#known(condition)) return undefined;
        block = condition === 0n ? exit.whenFalse : exit.whenTrue;
      }
    }
  }
}

/** One run with every choice zero. */
export function interpret(fn: CoreFunction, inputs: Inputs, parameters?: readonly bigint[], note?: Hooks['note']): Outcome {
  return new Interpreter(inputs, { note }).run(fn, parameters) as Outcome;
}
