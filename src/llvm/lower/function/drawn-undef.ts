// A source that computes with undef usually has more undef bits than it really can have: `urem undef, 3` may be anything. If
// it uses each result once, an exact reading is as simple: each use of an undef is a choice, and nothing else is undef.
import { type Datum, datum, use } from '../../../model/values/datum.ts';
import type { AttributeList, Instruction, LlvmFunction, Opcode, Operand } from '../../ir.ts';
import { directCallee } from '../../module.ts';
import { scalarOf } from '../../types.ts';
import { calleeKind, isLibraryFunction } from '../calls/callees.ts';
import type { Context } from '../instructions/operation.ts';
import type { Survey } from './survey.ts';

/** None is undefined for an undef operand unless it is for some value of it. */
const ARITHMETIC = new Set(
  'add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp zext sext trunc'.split(' ') as Opcode[],
);

const isBare = ({ result, parameters }: AttributeList): boolean => [result, ...parameters].every((list) => list.length === 0);

/** It hands integers to the outside, and no attribute cares whether they are undef. */
function handsOn({ module }: Survey, { opcode, call, name }: Instruction): boolean {
  const callee = call && directCallee(module, call);
  if (!call || !callee) return opcode === 'ret';
  const isUnknown = calleeKind(callee) === 'unknown' && !isLibraryFunction(callee) && !callee.name.startsWith('llvm.');
  return name === undefined && isUnknown && isBare(call.attributes) && isBare(callee.attributes);
}

function isPlain(survey: Survey): boolean {
  const { blocks, attributes } = survey.entry;
  const isAllowed = (instruction: Instruction): boolean =>
    instruction.operands.every(({ type }) => scalarOf(type).kind === 'int') &&
    (ARITHMETIC.has(instruction.opcode) || handsOn(survey, instruction));
  return blocks.length === 1 && isBare(attributes) && blocks[0].instructions.every(isAllowed);
}

/** Dividing by a result with any undef bit is undefined, which drawing the bits would hide. */
function isTree({ blocks: [{ instructions }] }: LlvmFunction): boolean {
  const results = new Set(instructions.map(({ name }) => name));
  const resultsAmong = (operands: readonly Operand[]): string[] =>
    operands.flatMap((operand) => (operand.kind === 'local' && results.has(operand.name) ? operand.name : []));
  const uses = instructions.flatMap(({ operands }) => resultsAmong(operands));
  const divisors = instructions.flatMap(({ opcode, operands }) => (/^[su](div|rem)$/.test(opcode) ? operands[1] : []));
  return new Set(uses).size === uses.length && resultsAmong(divisors).length === 0;
}

/**
 * Which instructions of this side draw the undef bits of their operands. The source's results are then never undef, so the
 * target draws those that it hands on, and keeps the others, whose uses may disagree.
 */
export function drawsUndef({ side, unit: { pair } }: Context): (instruction: Instruction) => boolean {
  const applies =
    side.setting.undefInputs !== false &&
    !side.policy.coversAll &&
    pair.source !== pair.target &&
    isPlain(pair.source) &&
    isPlain(pair.target) &&
    isTree(pair.source.entry);
  return ({ opcode }) => applies && (side.role === 'source' || !ARITHMETIC.has(opcode));
}

export function drawn({ b, side }: Context, value: Datum): Datum {
  return datum(use(b, side, value), value.poison);
}
