// Writes a condition as a call of `llvm.assume`.
import { intrinsic, makeOperation } from '../../generate/llvm/operations.ts';
import { intrinsicOf } from '../../llvm/catalogue/index.ts';
import { makeCall, valueOf } from '../../llvm/edit.ts';
import type { Instruction, Operand } from '../../llvm/ir.ts';
import { intType } from '../../llvm/types.ts';

export const isAssume = (instruction: Instruction): boolean => intrinsicOf(instruction) === 'assume';

/** A vector must hold in every lane. */
export function assuming(condition: Operand, freshName: (hint: string) => string): Instruction[] {
  if (condition.type.kind !== 'vector') return [makeCall(undefined, intrinsic('assume', [condition]), [condition])];
  const everyLane = makeOperation('vector.reduce.and', freshName('all'), [condition], intType(1));
  return [everyLane, ...assuming(valueOf(everyLane), freshName)];
}
