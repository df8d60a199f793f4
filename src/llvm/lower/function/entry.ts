// The promises that the function being compared makes to callers that are not there to be run.
import { constant, FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { markLocals } from '../../../model/memory/locals.ts';
import { impossibleIf, undefinedIf } from '../../../model/outcomes.ts';
import { withPoison } from '../../../model/values/datum.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import { findAttribute } from '../../ir.ts';
import { requireSameInterface } from '../calls/conventions.ts';
import { enterUnderPromises } from '../calls/function-promises.ts';
import { applyAllocationPromises, claimsNewMemory, isReachableOtherwise, NOT_NEW } from '../calls/results.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { beginThreadChecks, finishThreadChecks } from '../instructions/threads.ts';
import { requireSameVolatileCounts } from '../instructions/volatile.ts';
import { Carrier } from '../values/lanes.ts';
import { requireNoNewPoisonOfEntry } from '../promises/defined-result.ts';

/** A target that has become `speculatable` may be called where the source is not, so on some inputs it runs alone. */
function runOrSpeculate(context: Context, run: () => Lanes): Lanes {
  const { b, side, fn, unit } = context;
  const [before, after] = [unit.pair.source, unit.pair.target].map(({ entry }) =>
    findAttribute(entry.attributes.function, 'speculatable'),
  );
  if (before || !after) return run();
  const isSpeculated = input(b, side.setting, 'call is speculated', 1, rare(4), constant(64, 0));
  if (side.role === 'target') {
    const result = run();
    impossibleIf(b, isSpeculated, 'The call is only speculated');
    return result;
  }
  const carrier = new Carrier(context, [fn.result]);
  const skip = (): readonly Value[] => {
    if (explains(side.setting)) explain(b, 'source', 'the function', [], () => 'is not called, but a speculatable one may be');
    return carrier.zeros();
  };
  return carrier.unpack(b.either(isSpeculated, skip, () => carrier.pack(b, run(), side)));
}

function hasStopped({ b, side, unit }: Context): Value {
  return unit.pair.mayStop ? b.ne(b.get(ending[side.role]), Ending.returned) : FALSE;
}

function applyToReturned(context: Context, values: readonly Lanes[], [pointer]: Lanes, older: Value | undefined): Lanes {
  const { b, side, fn } = context;
  const returned = withPoison(b, pointer, hasStopped(context));
  if (older) undefinedIf(b, side, isReachableOtherwise(context, returned, older), NOT_NEW);
  return [applyAllocationPromises(context, [fn.attributes], values, fn.result, returned)];
}

/** `run` lowers the body, whose arguments are `values`. */
export function runEntry(context: Context, values: readonly Lanes[], run: () => Lanes): Lanes {
  const { b, side, fn, unit } = context;
  if (unit.pair.source === unit.pair.target) return run();
  const isTarget = side.role === 'target';
  if (isTarget) requireSameInterface(context);
  else beginThreadChecks(context);
  const promisesNew = isTarget && findAttribute(fn.attributes.result, 'noalias') && !claimsNewMemory(unit.pair.source);
  const older = promisesNew ? markLocals(b, side) : undefined;
  const result = runOrSpeculate(context, () => enterUnderPromises(context, run));
  if (isTarget) {
    requireSameVolatileCounts(context);
    finishThreadChecks(context);
  }
  requireNoNewPoisonOfEntry(context, values, result, b.not(hasStopped(context)));
  return fn.result.kind === 'pointer' ? applyToReturned(context, values, result, older) : result;
}
