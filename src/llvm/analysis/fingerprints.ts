// A text for each instruction that says what it computes and from what, whatever the values are named. Instructions that a
// pass left alone have the same one before and after.
import { memoOfRecent } from '../../support/memo.ts';
import type { Instruction, LlvmFunction, Operand } from '../ir.ts';

/** Passes put the operands of these in any order. */
const UNORDERED = new Set(['phi', 'add', 'mul', 'and', 'or', 'xor']);

/** It follows an operand one instruction back. More would let one change colour all that comes after it. */
class Fingerprints {
  /** The instruction that defines each name, or the position of the parameter. */
  readonly #definitions: Map<string, Instruction | number>;
  readonly #shallow = new Map<Instruction, string>();
  readonly #deep = new Map<Instruction, string>();

  constructor(fn: LlvmFunction) {
    this.#definitions = new Map(fn.parameters.map(({ name }, index) => [name, index]));
    for (const { instructions } of fn.blocks)
      for (const instruction of instructions)
        if (instruction.name !== undefined) this.#definitions.set(instruction.name, instruction);
  }

  #describe(operand: Operand, isDeep: boolean): string {
    if (operand.kind === 'int' || operand.kind === 'float') return String(operand.bits);
    if (operand.kind === 'global') return operand.name;
    if (operand.kind === 'splat') return this.#describe(operand.element, isDeep);
    if (operand.kind === 'aggregate') return operand.elements.map((element) => this.#describe(element, isDeep)).join(' ');
    if (operand.kind !== 'local') return operand.kind;
    const definition = this.#definitions.get(operand.name);
    if (typeof definition !== 'object') return `%${definition}`;
    return isDeep ? this.of(definition, false) : definition.opcode;
  }

  of(instruction: Instruction, isDeep = true): string {
    const known = isDeep ? this.#deep : this.#shallow;
    let text = known.get(instruction);
    if (text !== undefined) return text;
    const { opcode, flags, predicate = '', type, call, operands } = instruction;
    const parts = (call ? [call.callee, ...operands] : operands).map((operand) => this.#describe(operand, isDeep));
    if (UNORDERED.has(opcode)) parts.sort();
    text = `${opcode} ${flags} ${predicate} ${type.text}(${parts.join()})`;
    known.set(instruction, text);
    return text;
  }
}

/** The target of one step of a pipeline is the source of the next. */
const fingerprintsOf = memoOfRecent(2, (fn: LlvmFunction) => new Fingerprints(fn));

export function fingerprintsIn(fn: LlvmFunction, instructions: readonly Instruction[]): string[] {
  const fingerprints = fingerprintsOf(fn);
  return instructions.map((instruction) => fingerprints.of(instruction));
}
