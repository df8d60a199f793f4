// `nocreateundeforpoison`: well-defined arguments give a well-defined result.
import { FALSE, isZero } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { type AttributeList, FAST_MATH, findAttribute, type LlvmFunction } from '../../ir.ts';
import { behaviourOf } from '../calls/promises.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';

const PROMISE = 'nocreateundeforpoison';
const BROKEN = `makes poison or undef although it is ${PROMISE}`;

/** `lists` are the attributes of a function and its call. */
function isBroken({ b, side }: Context, lists: readonly AttributeList[], values: readonly Lanes[], result: Lanes): Value {
  if (side.policy.runsAlone || !lists.some((list) => findAttribute(list.function, PROMISE))) return FALSE;
  // An argument that nothing uses is not made, but may be poison. So a proof forgets what the source promises.
  if (side.policy.coversAll && side.role === 'source') return FALSE;
  // The poison that the result's attributes make does not count, but is mixed in by now.
  if (!side.policy.mayDoMore && lists.some((list) => list.result.length > 0)) return FALSE;
  const isOpen = (lanes: Lanes): Value => b.any(...lanes.map((lane) => isUndefOrPoison(b, lane)));
  return b.andNot(isOpen(result), isOpen(values.flat()));
}

export function requireNoNewPoisonOfEntry(context: Context, values: readonly Lanes[], result: Lanes, returned: Value): void {
  const { b, side, fn } = context;
  undefinedIf(b, side, b.and(returned, isBroken(context, [fn.attributes], values, result)), BROKEN);
}

export function requireNoNewPoisonOfCall(operation: Operation, callee: LlvmFunction | undefined, result: Lanes): void {
  const { b, side, context, instruction, operands } = operation;
  // LLVM gives an intrinsic its own attributes, and fast-math flags make poison of their own.
  if (isIntrinsicName(callee?.name ?? '') || instruction.flags & FAST_MATH) return;
  const broken = isBroken(context, [instruction.call!.attributes, ...(callee ? [callee.attributes] : [])], operands, result);
  if (isZero(broken)) return;
  // The answer of an unknown callee may be the one that the source got for a poison argument.
  const isMadeUp = side.role === 'target' && !callee?.blocks.length && behaviourOf(context.unit.pair, callee).has(PROMISE);
  if (isMadeUp) undecidedIf(b, broken, 'a call has no clear counterpart');
  else undefinedIf(b, side, broken, BROKEN);
}
