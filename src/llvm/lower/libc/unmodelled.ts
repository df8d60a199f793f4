// Calls to library functions that LLVM knows and the model does not. The source gets the benefit of every doubt.
import { TRUE } from '../../../core/language/constant.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { eventCount } from '../../../model/calls/clock.ts';
import { overwriteObject } from '../../../model/calls/events.ts';
import { requireDereferenceable } from '../../../model/memory/access.ts';
import { undecidedIf } from '../../../model/outcomes.ts';
import type { Instruction, LlvmFunction, Operand } from '../../ir.ts';
import { printOperand } from '../../syntax/print.ts';
import type { Operation } from '../instructions/operation.ts';
import type { Survey } from '../function/survey.ts';
import { pointer, requireDefinedArguments } from './arguments.ts';
import { libraryTraits } from './known.ts';

/** The callee and those of its arguments that are constants. No rewrite depends on a number that is only to be formatted. */
function outline({ call, operands }: Instruction): string {
  const callee = call!.callee.kind === 'global' ? call!.callee.name : '';
  const matters = ({ kind, type }: Operand, index: number): boolean =>
    kind !== 'local' && (index < call!.type.parameters.length || type.kind === 'pointer');
  return JSON.stringify([callee, ...operands.map((operand, index) => (matters(operand, index) ? printOperand(operand) : ''))]);
}

const outlines = new WeakMap<Survey, Map<string, number>>();

function countLike(survey: Survey, wanted: Instruction): number {
  let counts = outlines.get(survey);
  if (!counts) {
    counts = new Map();
    outlines.set(survey, counts);
    const instructions = [...survey.functions].flatMap((fn) => fn.blocks).flatMap((block) => block.instructions);
    for (const key of instructions.filter(({ call }) => call).map(outline)) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts.get(outline(wanted)) ?? 0;
}

/** Gives new contents to the objects that the function is known to write. The call's own event comes next. */
export function fillResults({ b, side, context, operands }: Operation, callee: LlvmFunction): void {
  const { writesThrough } = libraryTraits(callee.name)!;
  const event = b.add(b.get(eventCount[side.role]), 1);
  operands.forEach(([lane], index) => {
    if (!lane?.object || !writesThrough(index) || !context.unit.pair.calleesWrite) return;
    b.when(b.not(isUndefOrPoison(b, lane)), () => overwriteObject(b, side, lane.object!, event));
  });
}

export function guardUnmodelled(operation: Operation, callee: LlvmFunction): void {
  const {
    b,
    side,
    context: {
      unit: { pair },
    },
    instruction,
    operands,
  } = operation;
  if (!side.policy.isForgiven || !callee.parameters.some(({ type }) => type.kind === 'pointer')) return;
  // Where the call is gone, the target may make the accesses that the callee would have made.
  if (side.policy.scrutinises && countLike(pair.target, instruction) < countLike(pair.source, instruction)) {
    undecidedIf(b, TRUE, `a call to @${callee.name} was rewritten, and that function is not modelled`);
  }
  requireDefinedArguments(operation, callee);
  // LLVM marks the pointers of the calls that it keeps as `nonnull` and `dereferenceable`.
  callee.parameters.forEach(({ type }, index) => {
    if (type.kind === 'pointer' && operands[index][0].bits.bits !== 0n)
      requireDereferenceable(b, side, pointer(operation, index), 1);
  });
}
