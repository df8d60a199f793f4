// Small questions that the rules of intrinsics ask about their call.
import { Unsupported } from '../../../support/errors.ts';
import { scalarOf } from '../../types.ts';
import { laneCount } from '../values/lanes.ts';
import type { Operation } from '../instructions/operation.ts';

export function calleeName({ instruction }: Operation): string {
  const { callee } = instruction.call!;
  return callee.kind === 'global' ? callee.name : 'an intrinsic';
}

export function oddCall(operation: Operation): Unsupported {
  return new Unsupported(`@${calleeName(operation)} with these operands`);
}

/** An argument that must be a constant. */
export function immediate(operation: Operation, index: number): bigint {
  const bits = operation.operands[index]?.[0]?.bits.bits;
  if (bits === undefined) throw oddCall(operation);
  return bits;
}

export const resultWidth = ({ context, instruction }: Operation): number => context.layout.sizeInBits(scalarOf(instruction.type));
export const resultLanes = ({ context, instruction }: Operation): number => laneCount(context, instruction.type);

export function indices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
