// Checks a call against the row of its intrinsic. Calls of intrinsics without a signature are not checked.
import type { Intrinsic } from '../catalogue/row.ts';
import { matchSignature } from '../catalogue/signature.ts';
import type { Instruction } from '../ir.ts';
import type { FunctionType } from '../types.ts';
import type { Problem } from './typing.ts';

const checked = new WeakMap<FunctionType, Map<Intrinsic, readonly number[] | undefined>>();

/** The positions of the arguments that must be constants, or undefined if the type is wrong. */
function immediatesOf(row: Intrinsic, type: FunctionType): readonly number[] | undefined {
  if (!checked.has(type)) checked.set(type, new Map());
  const known = checked.get(type)!;
  if (!known.has(row)) known.set(row, matchSignature(row, type)?.form.immediates);
  return known.get(row);
}

export function intrinsicProblem(name: string, row: Intrinsic, { call, operands }: Instruction): Problem {
  if (row.signature === undefined) return undefined;
  const { type } = call!;
  const positions = immediatesOf(row, type);
  if (!positions) return `has type ${type.text}, which @${name} cannot have`;
  for (const position of positions) {
    const argument = operands[position];
    if (argument.kind !== 'int' && argument.kind !== 'float') return `needs a constant as argument ${position + 1} of @${name}`;
    if (row.allows?.(argument.bits, type, position) === false)
      return `has an invalid value as argument ${position + 1} of @${name}`;
  }
  return undefined;
}
