// Checks what lowering relies on: types, definitions, dominance, phis and terminators.
import { InputError } from '../../support/errors.ts';
import { Dominators } from '../analysis/dominators.ts';
import { controlFlowOf, type ControlFlow } from '../analysis/flow.ts';
import { isIntrinsicName } from '../catalogue/names.ts';
import { allOperands, isTerminator } from '../instructions.ts';
import { NONE, type Instruction, type LlvmFunction, type LlvmModule, type Operand } from '../ir.ts';
import { isNumbered, printName } from '../syntax/names.ts';
import { printValue } from '../syntax/print.ts';
import { LABEL, METADATA, sameType, VOID, type Type } from '../types.ts';
import { attributesProblem } from './annotations.ts';
import { constantProblem, instructionProblem, reportGlobal, verifyVariablesAndAliases } from './globals.ts';
import type { Problem } from './typing.ts';

/** Throws an `InputError` for the first fault. */
export function verifyModule(module: LlvmModule): void {
  if (module.globals.size + module.aliases.size > 0) verifyVariablesAndAliases(module);
  for (const fn of module.functions.values()) verifyFunction(fn, module);
}

export function verifyFunction(fn: LlvmFunction, module: LlvmModule): void {
  if (fn.unread) return;
  reportGlobal(attributesProblem(fn.attributes, fn.result, fn.parameters), fn, module);
  if (fn.blocks.length === 0) return;
  if (isIntrinsicName(fn.name)) reportGlobal('is an intrinsic, and cannot have a body', fn, module);
  new BodyVerifier(fn, module).verify();
}

interface Definition {
  /** The run of the verifier that wrote this entry. It means nothing to any other. */
  run: number;
  type: Type;
  /** -1 for a parameter or a block. */
  block: number;
  position: number;
}

// Small functions mostly use the same names, so one table serves them all and seldom has to grow.
const definitions = new Map<string, Definition>();
const MOST_NAMES_KEPT = 2000;
let runs = 0;

const local = (name: string): string => `%${printName(name)}`;

class BodyVerifier {
  private readonly fn: LlvmFunction;
  private readonly module: LlvmModule;
  private readonly run = ++runs;
  /** A function that has one block and no branch needs neither. */
  private flow: ControlFlow | undefined = undefined;
  private dominators: Dominators | undefined = undefined;

  constructor(fn: LlvmFunction, module: LlvmModule) {
    this.fn = fn;
    this.module = module;
  }

  verify(): void {
    const { blocks, parameters } = this.fn;
    for (const { name, type } of parameters) {
      if (type === LABEL || type === METADATA) this.fail(`cannot take a ${type.text}`, undefined);
      this.define(name, type, -1, 0, undefined);
    }
    for (let block = 0; block < blocks.length; block++) this.defineBlock(block);
    if (blocks.length > 1 || blocks[0].instructions.at(-1)!.labels) this.findFlow();
    for (let block = 0; block < blocks.length; block++) this.verifyBlock(block);
    if (definitions.size > MOST_NAMES_KEPT) definitions.clear();
  }

  private fail(problem: string, instruction: Instruction | undefined): never {
    const { line, column } = instruction ?? { line: this.fn.line, column: this.fn.line && 1 };
    const named = instruction?.name === undefined ? '' : ` ${local(instruction.name)}`;
    const subject = instruction
      ? `'${instruction.opcode === 'other' ? instruction.predicate : instruction.opcode}'${named} in `
      : '';
    throw new InputError(`${subject}@${printName(this.fn.name)} ${problem}`, { file: this.module.file, line, column });
  }

  private define(name: string, type: Type, block: number, position: number, where: Instruction | undefined): void {
    const entry = definitions.get(name);
    if (entry === undefined) definitions.set(name, { run: this.run, type, block, position });
    else if (entry.run === this.run) {
      this.fail(
        `defines ${local(name)} twice${isNumbered(name) ? ' (an entry block with no label takes a number too)' : ''}`,
        where,
      );
    } else {
      entry.run = this.run;
      entry.type = type;
      entry.block = block;
      entry.position = position;
    }
  }

  private definitionOf(name: string): Definition | undefined {
    const entry = definitions.get(name);
    return entry?.run === this.run ? entry : undefined;
  }

  private defineBlock(block: number): void {
    const { name, instructions } = this.fn.blocks[block];
    const last = instructions.length - 1;
    this.define(name, LABEL, -1, 0, undefined);
    if (last < 0 || !isTerminator(instructions[last])) this.fail(`has no terminator in block ${local(name)}`, undefined);
    for (let position = 0; position <= last; position++) {
      const instruction = instructions[position];
      if (instruction.name !== undefined) this.define(instruction.name, instruction.type, block, position, instruction);
      if ((instruction.name === undefined) !== (instruction.type.kind === 'void')) {
        this.fail('must have a name exactly if it has a result', instruction);
      }
      if (position < last && (instruction.name === undefined || instruction.labels !== undefined) && isTerminator(instruction)) {
        this.fail('is in the middle of a block', instruction);
      }
    }
  }

  private findFlow(): void {
    const { blocks } = this.fn;
    for (const { instructions } of blocks) {
      const terminator = instructions.at(-1)!;
      for (const label of terminator.labels ?? NONE) {
        if (this.definitionOf(label)?.type !== LABEL) this.fail(`goes to ${local(label)}, which is not a block`, terminator);
        if (label === blocks[0].name) this.fail('goes to the entry block', terminator);
      }
    }
    this.flow = controlFlowOf(this.fn);
    this.dominators = new Dominators(this.flow);
  }

  private verifyBlock(block: number): void {
    const { instructions } = this.fn.blocks[block];
    for (let position = 0; position < instructions.length; position++) {
      const instruction = instructions[position];
      const problem =
        instructionProblem(instruction, this.module) ??
        (instruction.opcode === 'phi' ? this.phiProblem(block, position) : this.usesProblem(instruction, block, position));
      if (problem !== undefined) this.fail(problem, instruction);
    }
    const { opcode, operands } = instructions[instructions.length - 1];
    const returned = operands.length > 0 ? operands[0].type : VOID;
    if (opcode === 'ret' && !sameType(returned, this.fn.result)) {
      this.fail(`returns ${returned.text}, not ${this.fn.result.text}`, instructions.at(-1));
    }
  }

  private usesProblem(instruction: Instruction, block: number, position: number): Problem {
    const operands = allOperands(instruction);
    for (let index = 0; index < operands.length; index++) {
      const problem = this.useProblem(operands[index], block, position, -1);
      if (problem !== undefined) return problem;
    }
    return undefined;
  }

  /** A phi uses its operand at the end of `block`, on the edge to `successor`. */
  private useProblem(operand: Operand, block: number, position: number, successor: number): Problem {
    if (operand.kind !== 'local') return constantProblem(operand, this.module);
    const definition = this.definitionOf(operand.name);
    if (definition === undefined) return `uses ${local(operand.name)}, which is not defined`;
    if (definition.type !== operand.type && !sameType(definition.type, operand.type)) {
      return `uses ${local(operand.name)} as ${operand.type.text}, but its type is ${definition.type.text}`;
    }
    const isEarlierInBlock = definition.block === block && definition.position < position && successor === -1;
    if (isEarlierInBlock || definition.block === -1 || this.reaches(definition, block, position, successor)) return undefined;
    return `uses ${local(operand.name)} where its definition does not dominate the use`;
  }

  private reaches(definition: Definition, block: number, position: number, successor: number): boolean {
    const { dominators, flow } = this;
    if (!dominators || !flow) return false;
    if (!dominators.isReachable(block)) return true;
    const { opcode, labels } = this.fn.blocks[definition.block].instructions[definition.position];
    if (opcode !== 'invoke')
      return definition.block === block ? definition.position < position : dominators.dominates(definition.block, block);
    // The result of an `invoke` exists only on its normal edge.
    const normal = flow.blockNumbers.get(labels![0])!;
    if (definition.block === block) return successor === normal;
    const followsInvoke = (from: number): boolean => from === definition.block || dominators.dominates(normal, from);
    return dominators.dominates(normal, block) && flow.predecessors[normal].every(followsInvoke);
  }

  private phiProblem(block: number, position: number): Problem {
    const { blocks } = this.fn;
    const { operands, labels } = blocks[block].instructions[position];
    if (position > 0 && blocks[block].instructions[position - 1].opcode !== 'phi') return 'is not at the top of its block';
    const edges = new Map<number | undefined, { missing: number; value?: Operand }>();
    for (const from of this.flow?.predecessors[block] ?? NONE) edges.set(from, { missing: (edges.get(from)?.missing ?? 0) + 1 });
    for (let index = 0; index < operands.length; index++) {
      const [operand, label] = [operands[index], labels![index]];
      const from = this.flow?.blockNumbers.get(label);
      const edge = edges.get(from);
      if (!edge) return `has a value for ${local(label)}, which is not a predecessor`;
      if (edge.missing-- === 0) return `has more values for ${local(label)} than there are edges from it`;
      if (edge.value && printValue(edge.value) !== printValue(operand)) return `has different values for ${local(label)}`;
      edge.value = operand;
      const problem = this.useProblem(operand, from!, Infinity, block);
      if (problem) return problem;
    }
    for (const [from, { missing }] of edges) if (missing > 0) return `has no value for an edge from ${local(blocks[from!].name)}`;
    return undefined;
  }
}
