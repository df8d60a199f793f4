// Promises of the target that no run enforces. A proof is possible only if the source makes them too, or they are idle.
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import type { Attribute, LlvmFunction } from '../../llvm/ir.ts';
import type { Pair } from '../../llvm/lower/function/pair.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';

const ENFORCED_ON_VALUES = /^(noundef|nonnull|align|range|nofpclass|dereferenceable(_or_null)?|zeroext|signext|inreg|immarg)$/;
const ENFORCED_ON_POINTERS = /^(readonly|readnone|writeonly|nocapture|captures\(none\))$/;
const ENFORCED_ON_FUNCTIONS = /^(noreturn|nounwind|memory\(.*\)|readonly|readnone|writeonly|argmemonly)$/;
/** They hold of any function that neither loops, calls nor frees. */
const ABOUT_CALLS_AND_LOOPS = /^(willreturn|mustprogress|nofree|nosync|norecurse|nocallback)$/;
const HINTS =
  /^(cold|hot|noinline|alwaysinline|inlinehint|minsize|optsize|optnone|uwtable.*|ssp.*|"(?!denormal|no-.*-fp-math|unsafe-fp).*)$/;

const spell = ({ name, argument, type }: Attribute): string =>
  ENFORCED_ON_VALUES.test(name) || (argument ?? type) === undefined ? name : `${name}(${argument ?? type?.text})`;

function differing(these: readonly Attribute[] = [], those: readonly Attribute[] = []): string[] {
  const known = new Set(those.map(spell));
  return these.map(spell).filter((attribute) => !known.has(attribute) && !ENFORCED_ON_VALUES.test(attribute));
}

function newPromise(before: LlvmFunction, after: LlvmFunction, survey: Survey): string | undefined {
  const calls = survey.events || survey.functions.size > 1 || [...survey.calls.keys()].some((name) => !isIntrinsicName(name));
  const idle = (attribute: string): boolean =>
    HINTS.test(attribute) ||
    (!calls && (ENFORCED_ON_FUNCTIONS.test(attribute) || (!survey.loops && ABOUT_CALLS_AND_LOOPS.test(attribute))));
  return [
    ...differing(after.attributes.function, before.attributes.function).filter((attribute) => !idle(attribute)),
    ...differing(before.attributes.function, after.attributes.function).filter((attribute) =>
      /^("denormal|denormal|strictfp|null_pointer)/.test(attribute),
    ),
    ...differing(after.attributes.result, before.attributes.result),
    ...after.parameters.flatMap((_, index) => [
      ...differing(after.attributes.parameters[index], before.attributes.parameters[index]).filter(
        (attribute) => calls || !ENFORCED_ON_POINTERS.test(attribute),
      ),
      ...differing(before.attributes.parameters[index], after.attributes.parameters[index]).filter((attribute) =>
        attribute.startsWith('byval'),
      ),
    ]),
  ][0];
}

export function unprovableBecause({ source, target, hasEvents, calleesWrite, calleesUnwind }: Pair): string | undefined {
  const promise = newPromise(source.entry, target.entry, target);
  if (promise) return `the attribute ${promise} differs and is not checked`;
  if (target.hasAliasMetadata) return "the target's alias metadata is not checked";
  if (target.writes && target.entry.attributes.parameters.some((list) => list.some(({ name }) => name === 'noalias'))) {
    return "the target's noalias is not checked";
  }
  if (hasEvents && !(calleesWrite && calleesUnwind)) return 'what callees may do is approximated';
  const unchecked = [...target.functions]
    .slice(1)
    .find(({ attributes }) =>
      [attributes.function, attributes.result, ...attributes.parameters].some((list) =>
        differing(list).some((attribute) => !HINTS.test(attribute)),
      ),
    );
  if (unchecked) return `the attributes of @${unchecked.name} are not checked`;
  const promising = [...target.calls].find(
    ([name, sites]) =>
      target.module.functions.get(name)?.blocks.length &&
      sites.some(({ attributes }) =>
        [attributes.function, attributes.result, ...attributes.parameters].some((list) => differing(list).length > 0),
      ),
  );
  return promising && `the attributes of a call to @${promising[0]} are not checked`;
}
