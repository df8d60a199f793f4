// Writes a function that stands for the rest of the program. Both sides get the same one, and it is compared like any other.
import { intConstant, makeCall, makeFunction, makeInstruction, valueOf } from '../../../llvm/edit.ts';
import type {
  Attribute,
  BasicBlock,
  GlobalVariable,
  Instruction,
  LlvmFunction,
  LlvmModule,
  Operand,
  Parameter,
} from '../../../llvm/ir.ts';
import { intType, pointerType, type Type, VOID } from '../../../llvm/types.ts';
import { withSymbols } from './matching.ts';

/** What a caller must see to. The rest, the callee says for itself. */
const DUTIES_OF_CALLERS = /^(noalias|byval|sret|writable|dead_on_return|dead_on_unwind)$/;
const CHOICE = intType(3);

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

  #variable(name: string, type: Type): Operand {
    this.#variables.push({ name, type, linkage: 'external', space: 0, constant: false });
    return addressOf({ name, space: 0 });
  }

  input(name: string, type: Type, attributes: readonly Attribute[] = []): Operand {
    if (!this.#takesParameters) return this.add(makeInstruction('load', name, [this.#variable(name, type)], { type }));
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
      this.add(makeInstruction('store', undefined, [result, this.#variable(`result of ${label}`, callee.result)]));
  }

  /** The input picks one of the alternatives, or none. There may be up to seven. */
  choose(label: string, alternatives: readonly (() => void)[]): void {
    const values = Array.from({ length: 2 ** CHOICE.width - 1 }, (_, index) => index + 1);
    const [after, blockOf] = [`after ${label}`, (index: number): string => `${label}, case ${index % alternatives.length}`];
    const labels = [after, ...values.map((value) => blockOf(value - 1))];
    const operands = [this.input(label, CHOICE), ...values.map((value) => intConstant(CHOICE, value))];
    this.add(makeInstruction('switch', undefined, operands, { labels }));
    alternatives.forEach((write, index) => {
      this.#blocks.push({ name: blockOf(index), instructions: [] });
      write();
      this.add(makeInstruction('br', undefined, [], { labels: [after] }));
    });
    this.#blocks.push({ name: after, instructions: [] });
  }

  /** The function, and the module with it and its variables. */
  finish(module: LlvmModule, result?: Operand): { module: LlvmModule; fn: LlvmFunction } {
    this.add(makeInstruction('ret', undefined, result ? [result] : []));
    const plain = makeFunction(this.#name, result?.type ?? VOID, this.#parameters, this.#blocks);
    const fn = { ...plain, attributes: { ...plain.attributes, parameters: this.#attributes } };
    return { module: withSymbols(module, [...this.#variables, fn]), fn };
  }
}
