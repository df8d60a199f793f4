// What `returned` says of a result.
import { FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { withoutTags } from '../../../model/memory/provenance.ts';
import { approximatedIf, undefinedIf } from '../../../model/outcomes.ts';
import { isUndefOrPoison, withPoison } from '../../../model/values/datum.ts';
import { type AttributeList, findAttribute } from '../../ir.ts';
import type { Context, Lanes } from '../instructions/operation.ts';

/** LangRef does not say what follows if the result is another value, so that is undefined behaviour or only poison. */
export function applyReturned(
  { b, side }: Context,
  { parameters }: AttributeList,
  given: readonly Lanes[],
  result: Lanes,
  returned: Value,
): Lanes {
  const argument = given[parameters.findIndex((attributes) => findAttribute(attributes, 'returned'))];
  if (!argument || side.policy.runsAlone) return result;
  if (argument.length !== result.length || argument.some(({ bits }, lane) => bits.width !== result[lane].bits.width)) {
    approximatedIf(b, side, returned, 'a returned argument of another type');
    return result;
  }
  return result.map((lane, index) => {
    const passed = argument[index];
    const isOpen = b.or(isUndefOrPoison(b, lane), isUndefOrPoison(b, passed));
    const differs = b.andNot(b.ne(lane.bits, passed.bits), isOpen);
    const otherObject = lane.object && passed.object ? b.ne(withoutTags(b, lane.object), withoutTags(b, passed.object)) : FALSE;
    if (!side.policy.mayDoMore) {
      // LLVM takes an equal pointer for the argument itself, so the promises of where it came from say nothing of the result.
      const isArgument = side.policy.isAccused ? b.not(b.any(isOpen, differs, otherObject)) : FALSE;
      return withPoison(
        b,
        { ...lane, object: lane.object && b.select(isArgument, passed.object ?? lane.object, lane.object) },
        differs,
      );
    }
    const isLost = side.policy.isForgiven ? b.andNot(b.or(isOpen, otherObject), isUndefOrPoison(b, passed)) : FALSE;
    undefinedIf(b, side, b.and(returned, b.or(differs, isLost)), 'does not return the argument that it says it does');
    approximatedIf(b, side, b.all(returned, otherObject, b.not(isOpen)), 'the provenance of a returned argument');
    return { ...withPoison(b, lane, passed.poison), undef: b.or(lane.undef, passed.undef) };
  });
}
