// What a function's definition promises of its parameters and its result, in force while its body runs.
import { TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { capture } from '../../../model/memory/escapes.ts';
import { Tag } from '../../../model/memory/provenance.ts';
import { captureStoredPointers } from '../../../model/memory/visible.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { type Attribute, findAttribute, hasValueAttributes } from '../../ir.ts';
import { effectsOf, tagsOf, WRITES } from '../calls/attributes.ts';
import type { Survey } from '../function/survey.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { addressesRevealedBy, allowsRevealing, isOnlyAccessed } from './captures.ts';
import { requireVscaleInRange } from './environment.ts';
import { Lending, needsLoan } from './lending.ts';
import { applyReturned } from './returned.ts';

/** The attributes of the entry's parameters that need a loan. Tags stand for some, and inputs are made to obey others. */
function lentAtEntry({ side, fn, unit: { pair } }: Context): Attribute[][] {
  return fn.attributes.parameters.map((attributes, index) =>
    attributes.filter((attribute) => {
      if (side.policy.coversAll || tagsOf([attribute]) !== 0) return false;
      const promisedBefore = pair.source.entry.attributes.parameters[index];
      // As with `captures(none)`, a pass may put such a pointer in the place of poison.
      if (attribute.name === 'captures')
        return !side.policy.isAccused || findAttribute(promisedBefore, 'captures')?.argument !== attribute.argument;
      if (attribute.name === 'dead_on_unwind') return pair.hasEvents;
      const isOwnObject = ['noalias', 'byval'].some((name) => findAttribute(promisedBefore, name));
      return attribute.name !== 'noalias' || !isOwnObject;
    }),
  );
}

/** Whether the accesses of the side must be held against loans and claims. */
export function needsWatching(context: Context, { entry, functions, calls, hasAliasMetadata, reads, events }: Survey): boolean {
  const lends = hasValueAttributes(entry.attributes) && lentAtEntry(context).some(needsLoan);
  if (lends || (!reads && !events)) return lends;
  const callees = [...functions].filter((fn) => fn !== entry || calls.has(fn.name) || calls.has(''));
  const lists = [...callees, ...[...calls.values()].flat()].map(({ attributes }) => attributes);
  const writesOnly = ({ function: own }: Survey['entry']['attributes']): boolean =>
    own.length > 0 && Object.values(effectsOf(own)).includes(WRITES);
  return (
    hasAliasMetadata ||
    entry.attributes.parameters.some((attributes) => findAttribute(attributes, 'writeonly')) ||
    writesOnly(entry.attributes) ||
    lists.some((list) => list.parameters.some(needsLoan) || writesOnly(list))
  );
}

/** Only a promise that the source lacks is looked at, since the source may give an address away in ways that are not plain. */
function requireAddressesKept({ b, side, fn, unit }: Context, values: readonly Lanes[], returned: Value): void {
  const { parameters } = fn.attributes;
  if (!side.policy.isAccused || !parameters.some((list) => list.some(({ name }) => /^(captures|nocapture)$/.test(name)))) return;
  for (const revelation of addressesRevealedBy(fn)) {
    const { parameter } = revelation;
    const isNew = allowsRevealing(unit.pair.source.entry.attributes.parameters[parameter], revelation);
    if (isNew && !allowsRevealing(parameters[parameter], revelation)) {
      const isDefined = b.not(isUndefOrPoison(b, values[parameter][0]));
      undefinedIf(b, side, b.and(returned, isDefined), 'captures an address that it promised not to');
    }
  }
}

/**
 * A pass may put a `captures(none)` pointer in the place of poison, as when it folds a `select`, and that is forgiven. No pass
 * has cause to if the source only accesses memory through the pointer, so then any copy that the target leaves is a fault.
 * A proof forgives none.
 */
function requireNoCopyLeft({ b, side, fn, unit: { pair } }: Context, result: Lanes, returned: Value): void {
  if (side.role === 'source' || !(pair.target.storesPointers || result.some(({ object }) => object))) return;
  const promised = fn.attributes.parameters.flatMap((list, index) => (tagsOf(list) & Tag.noCapture ? [index] : []));
  const { isAccused } = side.policy;
  if (promised.length === 0 || (isAccused && !promised.every((index) => isOnlyAccessed(pair.source.entry, index)))) return;
  b.when(returned, () => {
    // A proof looks at memory when it compares it.
    if (isAccused && pair.target.storesPointers) captureStoredPointers(b, side);
    for (const lane of result) if (lane.object) b.when(b.not(isUndefOrPoison(b, lane)), () => capture(b, side, lane.object!));
  });
}

export function runWithValuePromises(
  context: Context,
  values: readonly Lanes[],
  isEntry: boolean,
  runBody: (values: readonly Lanes[]) => Lanes,
): Lanes {
  const { b, side, fn, unit } = context;
  const { attributes } = fn;
  requireVscaleInRange(context);
  unit.aliasMetadata?.enterFunction(context);
  if (!hasValueAttributes(attributes)) return runBody(values);
  const lending = new Lending(context, values, fn.parameters, isEntry ? lentAtEntry(context) : attributes.parameters);
  const computed = runBody(lending.values);
  const returned = unit.pair.mayStop ? b.eq(b.get(ending[side.role]), Ending.returned) : TRUE;
  const result = lending.end(applyReturned(context, attributes, lending.values, computed, returned));
  if (isEntry) {
    requireAddressesKept(context, values, returned);
    requireNoCopyLeft(context, result, returned);
  }
  return result;
}
