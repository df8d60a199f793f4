// Constructors for operands, instructions and functions.
import { wrap } from '../../core/integer/bits.ts';
import { draftInstruction, resultTypeOf } from '../instructions.ts';
import {
  NO_ATTRIBUTES,
  NONE,
  type BasicBlock,
  type Instruction,
  type LlvmFunction,
  type Opcode,
  type Operand,
  type Parameter,
} from '../ir.ts';
import { declaration, signatureOf } from '../module.ts';
import { functionType, pointerType, scalarOf, VOID, type IntType, type Type } from '../types.ts';

export function localValue(type: Type, name: string): Operand {
  return { kind: 'local', type, name };
}

/** The operand that stands for a parameter, or for the result of an instruction. */
export function valueOf({ type, name }: Instruction | Parameter): Operand {
  return localValue(type, name!);
}

/** `element` in every lane if the type is a vector, in a form that every release of LLVM reads. */
export function splat(type: Type, element: Operand): Operand {
  if (type.kind !== 'vector') return element;
  return type.scalable
    ? { kind: 'splat', type, element }
    : { kind: 'aggregate', type, elements: Array(type.length).fill(element) };
}

/** Of an integer type or a vector of one. The value wraps. */
export function intConstant(type: Type, value: bigint | number): Operand {
  const scalar = scalarOf(type) as IntType;
  return splat(type, { kind: 'int', type: scalar, bits: wrap(scalar.width, BigInt(value)) });
}

export function zeroConstant(type: Type): Operand {
  return type.kind === 'int' || type.kind === 'float' ? { kind: type.kind, type, bits: 0n } : { kind: 'zero', type };
}

/**
 * The type follows from the operands, except that a cast, `load`, `alloca` and `phi` need `details.type`. The name is
 * dropped if there is no result.
 */
export function makeInstruction(
  opcode: Opcode,
  name: string | undefined,
  operands: readonly Operand[],
  details?: Partial<Instruction>,
): Instruction {
  const instruction = Object.assign(draftInstruction(opcode, VOID, operands, 0), details);
  instruction.type = resultTypeOf(instruction) ?? instruction.type;
  instruction.name = instruction.type.kind === 'void' ? undefined : name;
  return instruction;
}

export function makeCall(name: string | undefined, callee: LlvmFunction, operands: readonly Operand[], flags = 0): Instruction {
  const target: Operand = { kind: 'global', type: pointerType(callee.space), name: callee.name };
  const { convention } = callee;
  const call = { callee: target, type: signatureOf(callee), convention, attributes: NO_ATTRIBUTES, bundles: NONE };
  return makeInstruction('call', name, operands, { flags, call });
}

/** A copy with some fields changed. Unlike a spread, it has the object shape of every other instruction. */
export function changeInstruction(instruction: Instruction, changes: Partial<Instruction>): Instruction {
  const copy = draftInstruction(instruction.opcode, instruction.type, instruction.operands, instruction.flags);
  copy.name = instruction.name;
  copy.labels = instruction.labels;
  copy.predicate = instruction.predicate;
  copy.elementType = instruction.elementType;
  copy.indices = instruction.indices;
  copy.align = instruction.align;
  copy.ordering = instruction.ordering;
  copy.call = instruction.call;
  copy.metadata = instruction.metadata;
  copy.text = instruction.text;
  copy.line = instruction.line;
  copy.column = instruction.column;
  copy.origin = instruction.origin;
  return Object.assign(copy, changes);
}

export function makeFunction(name: string, result: Type, parameters: readonly Parameter[], blocks: BasicBlock[]): LlvmFunction {
  return {
    ...declaration(
      name,
      functionType(
        result,
        parameters.map(({ type }) => type),
      ),
    ),
    parameters,
    blocks,
  };
}
