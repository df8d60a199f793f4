import { constant, isZero, TRUE } from '../language/constant.ts';
import { Expressions, type Operand } from './expressions.ts';
import { finishFunction } from './finish.ts';
import {
  Block,
  type CoreFunction,
  type Exit,
  type Note,
  type Port,
  type Table,
  type Trap,
  Value,
  type Variable,
} from '../language/program.ts';

export interface Signature {
  readonly name: string;
  readonly parameters?: readonly number[];
  readonly results?: readonly number[];
  readonly shared?: boolean;
}

export function globalVariable(width: number): Variable {
  return { width, global: true };
}

function localVariable(width: number, transient: boolean): Variable {
  return { width, global: false, transient, known: undefined, knownIn: undefined, lastSet: undefined, live: false };
}

const word = (operand: Operand): Value => {
  if (typeof operand !== 'object') return constant(64, operand);
  if (operand.width !== 64) throw new Error(`core table or port operand of width ${operand.width}`);
  return operand;
};

/** Builds one core function. What is added after the current block has ended is unreachable, and is dropped. */
export class Builder extends Expressions {
  /** Can be called before it is finished, which recursion needs. */
  readonly function: CoreFunction;
  readonly #entry = new Block();
  #current = this.#entry;
  /** Blocks known to dominate the current one. Those below `#floor` dominate the whole enclosing region. */
  readonly #dominators = [this.#entry];
  #floor = 1;

  readonly #replace: ((value: Value) => Value) | undefined;

  /** `replace` gets each new instruction, and gives the value that stands for it. */
  constructor({ name, parameters = [], results = [], shared = false }: Signature, replace?: (value: Value) => Value) {
    super();
    this.#replace = replace;
    this.#entry.dominates = true;
    const values = parameters.map((width, index) => new Value('parameter', width, undefined, undefined, undefined, index));
    this.function = { name, parameters: values, results, shared, blocks: [], valueCount: 0 };
  }

  protected append(value: Value): Value {
    if (this.#current.exit) this.enter(new Block());
    value.block = this.#current;
    this.#current.instructions.push(value);
    return this.#replace === undefined ? value : this.#replace(value);
  }

  input(port: Port, first?: Value, second?: Value): Value {
    return this.append(new Value('input', port.width, first && word(first), second && word(second), undefined, 0, port));
  }

  choose(width: number): Value {
    return this.append(new Value('choose', width));
  }

  variable(width: number, initial?: Operand): Variable {
    const variable = localVariable(width, false);
    if (initial !== undefined) this.set(variable, initial);
    return variable;
  }

  /** Set just before a jump, and read first thing in the block that it leads to. */
  edgeVariable(width: number): Variable {
    return localVariable(width, true);
  }

  get(variable: Variable): Value {
    if (variable.knownIn === this.#current) return variable.known!;
    const value = this.append(new Value('get', variable.width, undefined, undefined, undefined, 0, variable));
    if (variable.global) return value;
    variable.known = value;
    variable.knownIn = this.#current;
    return value;
  }

  set(variable: Variable, operand: Operand): void {
    const value = typeof operand === 'object' ? operand : constant(variable.width, operand);
    if (value.width !== variable.width) throw new Error(`core variable of width ${variable.width} set to ${value.width} bits`);
    const instruction = this.append(new Value('set', 0, value, undefined, undefined, 0, variable));
    if (variable.global) return;
    if (variable.lastSet?.block === this.#current) variable.lastSet.block = undefined;
    variable.lastSet = instruction;
    variable.known = value;
    variable.knownIn = this.#current;
  }

  /** Adds to a variable and returns what it held before. */
  increment(variable: Variable, amount: Operand = 1): Value {
    const before = this.get(variable);
    this.set(variable, this.add(before, amount));
    return before;
  }

  read(table: Table, record: Operand, field = 0): Value {
    return this.append(new Value('read', 64, word(record), undefined, undefined, field, table));
  }

  write(table: Table, record: Operand, field: number, value: Operand): void {
    this.append(new Value('write', 0, word(record), word(value), undefined, field, table));
  }

  /** Adds to what a table holds when this program starts. Returns the first of the new records, if there is room for them. */
  preset(table: Table, records: Iterable<bigint>): number | undefined {
    const before = this.function.presets?.get(table) ?? [];
    const after = [...before, ...records];
    if (after.length > table.capacity!) return undefined;
    this.function.presets ??= new Map();
    this.function.presets.set(table, after);
    return before.length;
  }

  call(callee: CoreFunction, ...operands: Operand[]): Value[] {
    const call = new Value('call', 0, undefined, undefined, undefined, 0, callee);
    const { parameters, results } = callee;
    const list = new Array<Value>(parameters.length);
    for (let index = 0; index < list.length; index++) {
      const operand = operands[index];
      list[index] = typeof operand === 'object' ? operand : constant(parameters[index].width, operand);
      if (list[index].width !== parameters[index].width)
        throw new Error(`core call of ${callee.name}: operand ${index} has the wrong width`);
    }
    call.list = list;
    this.append(call);
    const values = new Array<Value>(results.length);
    for (let index = 0; index < values.length; index++)
      values[index] = this.append(new Value('result', results[index], call, undefined, undefined, index));
    return values;
  }

  trapIf(condition: Value, trap: Trap): void {
    if (condition.width !== 1) throw new Error(`core condition of width ${condition.width}`);
    if (!isZero(condition)) this.append(new Value('trap', 0, condition, undefined, undefined, 0, trap));
  }

  /** Ends the block. */
  trap(trap: Trap): void {
    this.trapIf(TRUE, trap);
    this.#end({ kind: 'unreachable' });
  }

  note(note: Note, values: readonly Value[]): void {
    this.append(new Value('note', 0, undefined, undefined, undefined, 0, note)).list = values;
  }

  /** Continues in a new block. The current one must have ended. */
  enter(block: Block): void {
    while (this.#dominators.length > this.#floor) this.#dominators.pop()!.dominates = false;
    this.#continueIn(block);
  }

  #continueIn(block: Block): void {
    block.dominates = true;
    this.#dominators.push(block);
    this.#current = block;
  }

  #end(exit: Exit): void {
    this.#current.exit ??= exit;
  }

  jump(to: Block): void {
    this.#end({ kind: 'jump', to });
  }

  branch(condition: Value, whenTrue: Block, whenFalse: Block): void {
    if (condition.width !== 1) throw new Error(`core condition of width ${condition.width}`);
    if (condition.bits !== undefined) this.jump(condition.bits === 0n ? whenFalse : whenTrue);
    else this.#end({ kind: 'branch', condition, whenTrue, whenFalse });
  }

  /** Branches if `condition` holds, and otherwise goes on. */
  jumpIf(condition: Value, to: Block): void {
    if (isZero(condition)) return;
    const next = new Block();
    this.branch(condition, to, next);
    this.#continueIn(next);
  }

  return(...values: Value[]): void {
    const { name, results } = this.function;
    if (values.length !== results.length || values.some((value, index) => value.width !== results[index])) {
      throw new Error(`core return from ${name} has the wrong widths`);
    }
    this.#end({ kind: 'return', values });
  }

  /** Builds blocks that are entered only from the current one, then continues in `after`, which only they reach. */
  region(after: Block, build: () => void): void {
    const floor = this.#floor;
    this.#floor = this.#dominators.length;
    build();
    this.jump(after);
    this.enter(after);
    this.#floor = floor;
  }

  when(condition: Value, whenTrue: () => void, whenFalse?: () => void): void {
    if (condition.bits !== undefined) return condition.bits === 0n ? whenFalse?.() : whenTrue();
    const [yes, after] = [new Block(), new Block()];
    const no = whenFalse ? new Block() : after;
    this.region(after, () => {
      this.branch(condition, yes, no);
      this.enter(yes);
      whenTrue();
      if (!whenFalse) return;
      this.jump(after);
      this.enter(no);
      whenFalse();
    });
  }

  /** Like `select`, but runs only the arm that it needs. */
  either(condition: Value, whenTrue: () => readonly Value[], whenFalse: () => readonly Value[]): readonly Value[] {
    if (condition.bits !== undefined) return condition.bits === 0n ? whenFalse() : whenTrue();
    const results: Variable[] = [];
    const keep = (arm: () => readonly Value[]) => (): void =>
      arm().forEach((value, index) => {
        results[index] ??= this.edgeVariable(value.width);
        this.set(results[index], value);
      });
    this.when(condition, keep(whenTrue), keep(whenFalse));
    return results.map((result) => this.get(result));
  }

  /** Repeats `body` until it jumps to the block that it is given. */
  loop(body: (exit: Block) => void): void {
    const [header, exit] = [new Block(), new Block()];
    this.region(exit, () => {
      this.jump(header);
      this.enter(header);
      body(exit);
      this.jump(header);
    });
  }

  /** Counts from `start` up to, and not including, the unsigned `end`. */
  forRange(start: Operand, end: Value, body: (index: Value, exit: Block) => void): void {
    const counter = this.variable(end.width, start);
    this.loop((exit) => {
      const index = this.get(counter);
      this.jumpIf(this.uge(index, end), exit);
      body(index, exit);
      this.set(counter, this.add(index, 1));
    });
  }

  /** Returns `values` if the current block is still open. */
  finish(...values: Value[]): CoreFunction {
    if (!this.#current.exit) this.return(...values);
    finishFunction(this.function, this.#entry);
    return this.function;
  }
}

/** A shared function, built when it is first needed. */
export function routine(
  signature: Signature,
  build: (b: Builder, ...parameters: Value[]) => readonly Value[] | void,
): () => CoreFunction {
  let built: CoreFunction | undefined;
  return () => {
    if (built) return built;
    const b = new Builder({ ...signature, shared: true });
    built = b.finish(...(build(b, ...b.function.parameters) ?? []));
    return built;
  };
}
