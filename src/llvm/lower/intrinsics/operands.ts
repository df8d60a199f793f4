// Small questions that the rules of intrinsics ask about their call.
import { Unsupported } from '../../../core/errors.ts';
import { scalarOf, type Type } from '../../types.ts';
import type { Operation, Rule } from '../operation.ts';

export type Rules = Readonly<Record<string, Rule>>;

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

export function laneCount({ context }: Operation, type: Type): number {
  return type.kind === 'vector' ? type.length * (type.scalable ? context.vscale : 1) : 1;
}

export function laneWidth({ context }: Operation, type: Type): number {
  return context.layout.sizeInBits(scalarOf(type));
}

export const resultWidth = (operation: Operation): number => laneWidth(operation, operation.instruction.type);
export const resultLanes = (operation: Operation): number => laneCount(operation, operation.instruction.type);

export function indices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** One rule under several names, separated by spaces. */
export function allNamed(names: string, rule: Rule): Rules {
  return Object.fromEntries(names.split(' ').map((name) => [name, rule]));
}
