// Writes a function that stands for the rest of the program. Both sides get the same one, and it is compared like any other.
import { intConstant, localValue, makeCall, makeFunction, makeInstruction, valueOf } from '../../../llvm/edit.ts';
import type {
  Attribute,
  BasicBlock,
  GlobalValue,
  GlobalVariable,
  Instruction,
  LlvmFunction,
  LlvmModule,
  Operand,
  Parameter,
} from '../../../llvm/ir.ts';
import type { Line, Trace } from '../../comparison.ts';
import { intType, pointerType, type Type, VOID } from '../../../llvm/types.ts';
import { withSymbols } from './matching.ts';

/** What a caller must see to. The rest, the callee says for itself. */
const DUTIES_OF_CALLERS = /^(noalias|byval|sret|writable|dead_on_return|dead_on_unwind)$/;
/** Begins the name of each value and block that only steers the calls. */
export const AUXILIARY = 'driver: ';
const CHOICE = intType(3);
/** Enough for a counter to outgrow a byte. */
const REPEATS = intType(9);

export const addressOf = ({ name, space }: { name: string; space: number }): Operand => ({
  kind: 'global',
  type: pointerType(space),
  name,
});

export class Driver {
  readonly #name: string;
  readonly #parameters: Parameter[] = [];
  readonly #attributes: (readonly Attribute[])[] = [];
  readonly #blocks: BasicBlock[] = [{ name: 'start', instructions: [] }];
  readonly #variables: GlobalVariable[] = [];
  readonly #takesParameters: boolean;

  /** Without parameters, its inputs come from variables of other modules, and so are new after each unknown call. */
  constructor(name: string, inputs: 'parameters' | 'variables' = 'parameters') {
    this.#name = name;
    this.#takesParameters = inputs === 'parameters';
  }

  add(instruction: Instruction): Operand {
    this.#blocks.at(-1)!.instructions.push(instruction);
    return valueOf(instruction);
  }

  /** The address of a new variable of another module. */
  variable(name: string, type: Type, space = 0): Operand {
    this.#variables.push({ name, type, linkage: 'external', space, constant: false });
    return addressOf({ name, space });
  }

  input(name: string, type: Type, attributes: readonly Attribute[] = []): Operand {
    if (!this.#takesParameters) return this.add(makeInstruction('load', name, [this.variable(name, type)], { type }));
    this.#parameters.push({ name, type });
    this.#attributes.push(attributes.filter((attribute) => DUTIES_OF_CALLERS.test(attribute.name)));
    return valueOf({ name, type });
  }

  /** Inputs for the parameters of a function, with `prefix` before each name. */
  argumentsFor({ parameters, attributes }: LlvmFunction, prefix: string): Operand[] {
    return parameters.map(({ name, type }, index) => this.input(prefix + name, type, attributes.parameters[index]));
  }

  /** Leaves the result where it is compared. */
  call(callee: LlvmFunction, operands: readonly Operand[], label: string): void {
    const result = this.add(makeCall(label, callee, operands));
    if (callee.result !== VOID)
      this.add(makeInstruction('store', undefined, [result, this.variable(`result of ${label}`, callee.result)]));
  }

  /** Does it unless the driver is in the middle of it already. */
  unlessNested(write: () => void): void {
    const [name, type] = [`${AUXILIARY}is running`, intType(1)];
    const [first, after] = [`${AUXILIARY}not nested`, `${AUXILIARY}after nesting`];
    this.#variables.push({ name, type, linkage: 'internal', space: 0, constant: false, initializer: intConstant(type, 0) });
    const flag = addressOf({ name, space: 0 });
    this.add(
      makeInstruction('br', undefined, [this.add(makeInstruction('load', name, [flag], { type }))], { labels: [after, first] }),
    );
    this.#blocks.push({ name: first, instructions: [] });
    this.add(makeInstruction('store', undefined, [intConstant(type, 1), flag]));
    write();
    this.add(makeInstruction('store', undefined, [intConstant(type, 0), flag]));
    this.add(makeInstruction('br', undefined, [], { labels: [after] }));
    this.#blocks.push({ name: after, instructions: [] });
  }

  /** The input picks one of the alternatives, or none. There may be up to seven. */
  choose(label: string, alternatives: readonly (() => void)[]): void {
    const values = Array.from({ length: 2 ** CHOICE.width - 1 }, (_, index) => index + 1);
    const [after, blockOf] = [
      `${AUXILIARY}after ${label}`,
      (index: number): string => `${AUXILIARY}${label}, case ${index % alternatives.length}`,
    ];
    const labels = [after, ...values.map((value) => blockOf(value - 1))];
    const operands = [this.input(AUXILIARY + label, CHOICE), ...values.map((value) => intConstant(CHOICE, value))];
    this.add(makeInstruction('switch', undefined, operands, { labels }));
    alternatives.forEach((write, index) => {
      this.#blocks.push({ name: blockOf(index), instructions: [] });
      write();
      this.add(makeInstruction('br', undefined, [], { labels: [after] }));
    });
    this.#blocks.push({ name: after, instructions: [] });
  }

  /** Does it as often as the input says, and at least once. A driver has one such loop at most. */
  repeat(label: string, write: () => void): void {
    const [before, loop, after] = [this.#blocks.at(-1)!.name, `${AUXILIARY}loop of ${label}`, `${AUXILIARY}after ${label}`];
    const count = this.input(AUXILIARY + label, REPEATS);
    this.add(makeInstruction('br', undefined, [], { labels: [loop] }));
    this.#blocks.push({ name: loop, instructions: [] });
    const next = localValue(REPEATS, `${AUXILIARY}next`);
    const done = this.add(
      makeInstruction('phi', `${AUXILIARY}done`, [intConstant(REPEATS, 0), next], { type: REPEATS, labels: [before, loop] }),
    );
    write();
    this.add(makeInstruction('add', `${AUXILIARY}next`, [done, intConstant(REPEATS, 1)]));
    const again = this.add(makeInstruction('icmp', `${AUXILIARY}again`, [done, count], { predicate: 'ult' }));
    this.add(makeInstruction('br', undefined, [again], { labels: [loop, after] }));
    this.#blocks.push({ name: after, instructions: [] });
  }

  /** Names a symbol, so that it is among the objects that are compared. */
  mention(symbol: GlobalValue): void {
    this.add(makeInstruction('freeze', `${AUXILIARY}address of ${symbol.name}`, [addressOf(symbol)]));
  }

  /** The function, and the module with it and its variables. */
  finish(module: LlvmModule, result?: Operand): { module: LlvmModule; fn: LlvmFunction } {
    this.add(makeInstruction('ret', undefined, result ? [result] : []));
    const plain = makeFunction(this.#name, result?.type ?? VOID, this.#parameters, this.#blocks);
    const fn = { ...plain, attributes: { ...plain.attributes, parameters: this.#attributes } };
    return { module: withSymbols(module, [...this.#variables, fn]), fn };
  }
}

/** The trace without the driver's own steering, and the input without the arguments of calls that were not made. */
export function withoutSteering({ input, source, target }: Trace): Trace {
  const isTelling = ({ label }: Line): boolean => !label.includes(`"${AUXILIARY}`) && !label.includes('@"result of ');
  const isUsed = ({ label }: Line): boolean => {
    const name = /%"call \d.*"$/.exec(label)?.[0];
    return name === undefined || source.some((line) => line.label.includes(name));
  };
  return { input: input.filter(isTelling).filter(isUsed), source: source.filter(isTelling), target: target.filter(isTelling) };
}
