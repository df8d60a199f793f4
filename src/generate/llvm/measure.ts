// How large a program is, and what it is made of.
import { abs } from '../../core/integer/arithmetic.ts';
import { bitLength, populationCount, toSigned } from '../../core/integer/bits.ts';
import { intrinsicOf } from '../../llvm/catalogue/index.ts';
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { changeInstruction, constantBits, isTerminator, mapOperands, withFunctions } from '../../llvm/edit.ts';
import type { AttributeList, GlobalVariable, Instruction, LlvmFunction, LlvmModule, Operand } from '../../llvm/ir.ts';
import { scalarOf, type Type, widthOf } from '../../llvm/types.ts';
import { familyOf, operationOf } from './operations.ts';
import { definitionsOf, instructionsOf } from './surgery.ts';

/** The plainest first. */
const PLAIN_SCALARS: readonly string[] = ['i8', 'i1', 'i16', 'i32', 'i64', 'float', 'double'];
const PLAIN_OPERATIONS: readonly string[] = ['and', 'add', 'or', 'xor'];

const ALIAS_METADATA = ['tbaa', 'tbaa.struct', 'alias.scope', 'noalias', 'invariant.load', 'llvm.access.group'];

const COST = {
  instruction: 2 ** 28,
  block: 2 ** 18,
  definition: 2 ** 18,
  rank: 2 ** 11,
  type: 2 ** 7,
  annotation: 8,
  constant: 4,
  parameter: 1,
};

function sum<T>(items: Iterable<T>, weigh: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += weigh(item);
  return total;
}

function typeWeight(type: Type): number {
  switch (type.kind) {
    case 'int':
    case 'float':
      return PLAIN_SCALARS.includes(type.text)
        ? PLAIN_SCALARS.indexOf(type.text)
        : PLAIN_SCALARS.length + bitLength(BigInt(type.width));
    case 'pointer':
      return Math.min(type.space, 1);
    case 'vector':
    case 'array':
      return 8 + (type.length === 2 ? 0 : Math.min(type.length, 64)) + typeWeight(type.element);
    default:
      return type.kind === 'struct' ? 32 : 0;
  }
}

function constantWeight(operand: Operand): number {
  switch (operand.kind) {
    case 'int': {
      const value = toSigned(widthOf(operand.type), operand.bits);
      const magnitude = abs(value);
      return bitLength(magnitude) * 2 + populationCount(magnitude) + Number(value < 0n);
    }
    case 'float':
      return populationCount(operand.bits) * 2;
    case 'zero':
      return 0;
    case 'splat':
      return constantWeight(operand.element);
    case 'aggregate':
      return Math.min(sum(operand.elements, constantWeight) + (constantBits(operand) === undefined ? 200 : 0), 2 ** 16);
    case 'poison':
      return 300;
    default:
      return operand.kind === 'global' ? 1 : 400;
  }
}

const attributeCount = ({ function: own, result, parameters }: AttributeList): number =>
  own.length + result.length + sum(parameters, ({ length }) => length);

function rankOf(instruction: Instruction): number {
  const operation = operationOf(instruction);
  if (PLAIN_OPERATIONS.includes(operation)) return PLAIN_OPERATIONS.indexOf(operation);
  return PLAIN_OPERATIONS.length + 1 + familyOf(instruction).indexOf(operation);
}

function instructionWeight(instruction: Instruction): number {
  const { flags, metadata, call, operands, elementType, align = 1 } = instruction;
  const annotations =
    populationCount(BigInt(flags)) +
    (metadata?.size ?? 0) +
    Number(align > 1) +
    (call ? attributeCount(call.attributes) + call.bundles.length : 0);
  const operandWeight = (operand: Operand): number =>
    typeWeight(operand.type) * COST.type + (operand.kind === 'local' ? 0 : COST.constant + constantWeight(operand));
  const types = typeWeight(instruction.type) + (elementType ? typeWeight(elementType) : 0);
  return (
    (isTerminator(instruction)
      ? (1 + (instruction.labels?.length ?? 0)) * COST.block
      : COST.instruction + rankOf(instruction) * COST.rank) +
    annotations * COST.annotation +
    types * COST.type +
    sum(operands, operandWeight)
  );
}

function functionWeight(fn: LlvmFunction): number {
  const decorations = [
    fn.linkage !== 'external',
    fn.qualifiers,
    fn.convention,
    fn.unnamedAddress,
    fn.align,
    fn.metadata?.size,
  ].filter(Boolean).length;
  // An intrinsic's declaration comes and goes with its calls.
  if (isIntrinsicName(fn.name)) return attributeCount(fn.attributes);
  return (
    COST.definition +
    (attributeCount(fn.attributes) + decorations) * COST.annotation +
    (fn.parameters.length + Number(fn.blocks.length === 0 && fn.result.kind !== 'void')) * COST.parameter +
    sum(instructionsOf(fn), instructionWeight)
  );
}

function variableWeight({ initializer, linkage, unnamedAddress, constant }: GlobalVariable): number {
  const decorations = [linkage !== 'external', unnamedAddress, constant].filter(Boolean).length;
  return COST.definition + decorations * COST.annotation + (initializer ? 1 + constantWeight(initializer) : 0);
}

const weights = new WeakMap<LlvmModule, number>();

export function weightOf(module: LlvmModule): number {
  let weight = weights.get(module);
  if (weight === undefined) {
    weight =
      sum(module.functions.values(), functionWeight) +
      sum(module.globals.values(), variableWeight) +
      (module.aliases.size + module.metadata.size + module.structs.size) * COST.type +
      Number(module.dataLayout !== undefined) +
      Number(module.triple !== undefined);
    weights.set(module, weight);
  }
  return weight;
}

export function countInstructions(module: LlvmModule): number {
  return sum(module.functions.values(), ({ blocks }) => sum(blocks, ({ instructions }) => instructions.length - 1));
}

function describeOperand(operand: Operand): string {
  if (operand.kind === 'local') return '';
  const bits = constantBits(operand);
  if (bits === undefined) return operand.kind[0];
  return bits === 0n ? '0' : 'c';
}

function describeInstruction(instruction: Instruction): string {
  const { opcode, flags, predicate = '', type, operands } = instruction;
  const shape = `${type.kind === 'vector' ? 'v' : ''}${scalarOf(type).text === 'i1' ? 'b' : ''}`;
  return `${intrinsicOf(instruction) ?? opcode} ${predicate}${shape} ${operands.map(describeOperand).join()} ${flags === 0 ? '' : 'flagged'}`;
}

/** What tells one fault of an interprocedural pass from another, where the instructions are just calls. */
export function describePromises(module: LlvmModule): string[] {
  if (module.functions.size === 1 && module.metadata.size + module.globals.size === 0) return [];
  const definitions = definitionsOf(module);
  const instructions = definitions.flatMap(instructionsOf);
  const phrases = instructions.flatMap(({ metadata }) => (metadata ? ALIAS_METADATA.filter((kind) => metadata.has(kind)) : []));
  const marks = phrases.map((kind) => `!${kind}`);
  if (definitions.length === 1 && module.aliases.size === 0) return marks;
  const calls = instructions.flatMap((instruction) => (intrinsicOf(instruction) ? [] : (instruction.call ?? [])));
  for (const { attributes } of [...definitions, ...calls])
    for (const { name } of [attributes.function, attributes.result, ...attributes.parameters].flat()) marks.push(name);
  for (const { linkage } of [...definitions, ...module.globals.values()]) if (linkage !== 'external') marks.push(linkage);
  return module.aliases.size > 0 ? [...marks, 'alias'] : marks;
}

export function describeModule(module: LlvmModule): string[] {
  const phrases: string[] = [];
  for (const fn of module.functions.values()) {
    for (const instruction of instructionsOf(fn)) {
      if (instruction.opcode !== 'ret' && (instruction.opcode !== 'br' || instruction.operands.length > 0))
        phrases.push(describeInstruction(instruction));
    }
  }
  return phrases.concat(describePromises(module));
}

function renameFunction(fn: LlvmFunction): LlvmFunction {
  const names = new Map<string, string>();
  const counts = new Map<string, number>();
  const assign = (old: string, letters: string): string => {
    const count = counts.get(letters) ?? 0;
    counts.set(letters, count + 1);
    const name = letters.length > 1 && count < letters.length ? letters[count] : `${letters[0]}${count + 1}`;
    names.set(old, name);
    return name;
  };
  const lettersFor = (type: Type): string => {
    if (scalarOf(type).kind === 'pointer') return 'pqr';
    return scalarOf(type).text === 'i1' ? 'cde' : 'xyzw';
  };
  const parameters = fn.parameters.map(({ name, type }) => ({ name: assign(name, lettersFor(type)), type }));
  fn.blocks.forEach(({ name, instructions }, position) => {
    names.set(name, position === 0 ? 'entry' : `b${position}`);
    for (const instruction of instructions) if (instruction.name !== undefined) assign(instruction.name, 'v');
  });
  const rename = (instruction: Instruction): Instruction =>
    changeInstruction(
      mapOperands(instruction, (operand) =>
        operand.kind === 'local' ? { ...operand, name: names.get(operand.name)! } : operand,
      ),
      { name: names.get(instruction.name!), labels: instruction.labels?.map((label) => names.get(label)!) },
    );
  return {
    ...fn,
    parameters,
    blocks: fn.blocks.map(({ name, instructions }) => ({ name: names.get(name)!, instructions: instructions.map(rename) })),
  };
}

export function renameValues(module: LlvmModule): LlvmModule {
  return withFunctions(module, ...definitionsOf(module).map(renameFunction));
}
