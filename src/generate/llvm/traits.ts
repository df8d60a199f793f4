// What tells the cause of a minimal failure, beyond its list of operations.
import { intrinsicOf } from '../../llvm/catalogue/index.ts';
import type { Attribute, LlvmModule, Opcode } from '../../llvm/ir.ts';
import { scalarOf } from '../../llvm/types.ts';
import { definitionsOf, instructionsOf } from './surgery.ts';

const ARITHMETIC: readonly Opcode[] = [
  'add',
  'sub',
  'mul',
  'shl',
  'lshr',
  'ashr',
  'and',
  'or',
  'xor',
  'fadd',
  'fsub',
  'fmul',
  'fdiv',
];

/** Conditions are left out, since they only carry a result. */
function arithmeticIn(module: LlvmModule, onVectors: boolean): Opcode[] {
  const present = definitionsOf(module)
    .flatMap(instructionsOf)
    .filter(({ type }) => (type.kind === 'vector') === onVectors && scalarOf(type).text !== 'i1');
  return ARITHMETIC.filter((wanted) => present.some(({ opcode }) => opcode === wanted));
}

function mergedIntoLanes(before: LlvmModule, after: LlvmModule): string | undefined {
  const [scalar, vector, left] = [arithmeticIn(before, false), arithmeticIn(after, true), arithmeticIn(after, false)];
  const gone = scalar.filter((opcode) => !vector.includes(opcode) && !left.includes(opcode));
  const isMerge = gone.length > 0 && vector.length > 0 && arithmeticIn(before, true).length === 0;
  return isMerge ? `${gone.join(', ')} as a lane of ${vector.join(', ')}` : undefined;
}

const makesPoison = (attributes: readonly Attribute[]): boolean =>
  attributes.some(({ name }) => name === 'range' || name === 'nofpclass');

/** LLVM overlooks these for all intrinsics alike. Other uses of a result's attribute are up to each fold. */
function overlookedAttribute(before: LlvmModule): string | undefined {
  const instructions = definitionsOf(before).flatMap(instructionsOf);
  const lists = instructions.flatMap((instruction) => (intrinsicOf(instruction) ? instruction.call!.attributes : []));
  if (lists.some(({ parameters }) => parameters.some(makesPoison))) return "an attribute of an intrinsic's argument";
  const isFrozen = instructions.some(({ opcode }) => opcode === 'freeze') && lists.some(({ result }) => makesPoison(result));
  return isFrozen ? "freeze and an attribute of an intrinsic's result" : undefined;
}

export function causeOf(before: LlvmModule, after: LlvmModule): string | undefined {
  return overlookedAttribute(before) ?? mergedIntoLanes(before, after);
}
