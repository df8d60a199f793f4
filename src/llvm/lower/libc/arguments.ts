// What the C library needs of its arguments.
import { constant } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { plainBytes } from '../../../model/memory/access.ts';
import { copyBytes, fillBytes, requireApart } from '../../../model/memory/bulk.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { findByte } from '../../../model/memory/strings.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import type { LlvmFunction } from '../../ir.ts';
import { pointerOf } from '../values/memory.ts';
import type { Operation } from '../instructions/operation.ts';

export const UNLIMITED = constant(64, -1);

export function integer({ b, side, operands }: Operation, index: number, width = 64): Value {
  undefinedIf(b, side, isUndefOrPoison(b, operands[index][0]), 'passes poison or undef to the C library');
  return b.zext(operands[index][0].bits, width);
}

/** LLVM marks the parameters of most library functions as `noundef`. */
export function requireDefinedArguments(operation: Operation, callee: LlvmFunction): void {
  callee.parameters.forEach((_, index) => operation.operands[index].length === 1 && integer(operation, index));
}

/** A function that is given a length of zero does not use its pointers. */
export function pointer({ b, context, instruction, operands }: Operation, index: number, length = UNLIMITED): FlatPointer {
  return pointerOf(context, operands[index][0], instruction.operands[index].type, b.ne(length, 0));
}

export function lengthOf(operation: Operation, index: number, limit = UNLIMITED): Value {
  return operation.b.umin(findByte(operation.b, operation.side, pointer(operation, index, limit), { wanted: 0, limit }), limit);
}

export function copyApart({ b, side }: Operation, to: FlatPointer, from: FlatPointer, size: Value): void {
  requireApart(b, side, to, from, size);
  copyBytes(b, side, to, from, size);
}

export function clear({ b, side }: Operation, start: FlatPointer, size = constant(64, 1)): void {
  fillBytes(b, side, start, plainBytes(constant(8, 0)), size);
}
