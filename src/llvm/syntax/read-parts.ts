// The parts that instructions and constant expressions have in common.
import { FLOAT_PREDICATES, INTEGER_PREDICATES, resultTypeOf, type Draft } from '../instructions.ts';
import type { Instruction } from '../ir.ts';
import { intern } from './read-type.ts';
import type { Reader } from './reader.ts';

export function readFlags(r: Reader, allowed: number): number {
  let flags = 0;
  for (; (r.word.flag & allowed) !== 0; r.next()) flags |= r.word.flag;
  return flags;
}

export function withResultType(r: Reader, instruction: Draft<Instruction>, start: number): Draft<Instruction> {
  const type = resultTypeOf(instruction);
  if (!type) {
    const { elementType } = instruction;
    if (elementType?.kind === 'struct' && r.undefinedTypes.has(elementType.name!)) {
      r.fail(`type ${elementType.text} must be defined before this point`, start);
    }
    r.fail(`the operands or indices of this '${instruction.opcode}' do not fit its types`, start);
  }
  instruction.type = type.kind === 'vector' ? intern(r, type) : type;
  return instruction;
}

export function readPredicate(r: Reader, instruction: Draft<Instruction>): void {
  const predicates = instruction.opcode === 'icmp' ? INTEGER_PREDICATES : FLOAT_PREDICATES;
  if (!predicates.includes(r.word.text)) r.expected(`a predicate of '${instruction.opcode}'`);
  instruction.predicate = r.takeWord();
}

export function readIndices(r: Reader): number[] {
  const indices: number[] = [];
  r.expect(',');
  do indices.push(r.takeCount('an index', 2 ** 32 - 1));
  while (r.continues());
  return indices;
}
