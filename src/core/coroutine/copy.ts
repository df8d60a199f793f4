// Writes the instructions of a finished function into another one.
import type { Builder } from '../builder/builder.ts';
import type { Block, CoreFunction, Note, Port, Table, Trap, Value, Variable } from '../language/program.ts';

export class Copier {
  protected readonly b: Builder;
  /** By the id of the original. */
  readonly #copies: (Value | undefined)[];
  readonly #variables = new Map<Variable, Variable>();
  #results: readonly Value[] = [];

  constructor(b: Builder, fn: CoreFunction, parameters: readonly Value[] = []) {
    this.b = b;
    this.#copies = new Array<Value>(fn.valueCount);
    for (const [index, parameter] of parameters.entries()) this.#copies[index] = parameter;
  }

  of(value: Value): Value {
    return value.bits === undefined ? this.#copies[value.id]! : value;
  }

  protected variable(original: Variable): Variable {
    if (original.global) return original;
    let copy = this.#variables.get(original);
    if (!copy) {
      copy = original.transient ? this.b.edgeVariable(original.width) : this.b.variable(original.width);
      this.#variables.set(original, copy);
    }
    return copy;
  }

  protected call(callee: CoreFunction, operands: Value[]): readonly Value[] {
    return this.b.call(callee, ...operands);
  }

  protected emit(value: Value): Value | void {
    const { b } = this;
    const { op, detail, index } = value;
    if (op === 'result') return this.#results[index];
    const [x, y, z] = [value.a && this.of(value.a), value.b && this.of(value.b), value.c && this.of(value.c)];
    const list = value.list?.map((operand) => this.of(operand));
    switch (op) {
      case 'input':
        return b.input(detail as Port, x, y);
      case 'choose':
        return b.choose(value.width);
      case 'get':
        return b.get(this.variable(detail as Variable));
      case 'set':
        return b.set(this.variable(detail as Variable), x!);
      case 'read':
        return b.read(detail as Table, x!, index);
      case 'write':
        return b.write(detail as Table, x!, index, y!);
      case 'trap':
        return b.trapIf(x!, detail as Trap);
      case 'note':
        return b.note(detail as Note, list!);
      case 'call':
        this.#results = this.call(detail as CoreFunction, list!);
        return;
      default:
        return b.apply(value, x!, y, z);
    }
  }

  copy(value: Value): void {
    this.#copies[value.id] = this.emit(value) ?? undefined;
  }

  /** Ends the current block as `block` ends. `leave` is given what a return returns. */
  exit({ exit, instructions }: Block, blockFor: (to: Block) => Block, leave: (values: Value[]) => void): void {
    const { b } = this;
    if (exit!.kind === 'jump') b.jump(blockFor(exit!.to));
    else if (exit!.kind === 'branch') b.branch(this.of(exit!.condition), blockFor(exit!.whenTrue), blockFor(exit!.whenFalse));
    else if (exit!.kind === 'return') leave(exit!.values.map((value) => this.of(value)));
    else b.trap(instructions.at(-1)!.detail as Trap);
  }
}
