// What is known of a callee that has no body. Both sides must get the same callee, so it obeys all that the source says of
// it at any call: a callee that does less than it may is still a legal one.
import { Tag } from '../../../model/memory/provenance.ts';
import { intrinsicNamed } from '../../catalogue/index.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { type Intrinsic, isOpaque, isTrapOrBreakpoint } from '../../catalogue/row.ts';
import { type Attribute, type AttributeList, findAttribute, type LlvmFunction } from '../../ir.ts';
import { libraryTraits } from '../libc/index.ts';
import { effectsOf, type Effects, READS, tagsOf, WRITES } from './attributes.ts';
import type { Pair } from '../function/pair.ts';

export interface Behaviour extends Effects {
  /** LLVM may remove, merge and move such a call, so it is no event. */
  readonly pure: boolean;
  /** A C library function that is not modelled, of which LLVM knows more than we do. */
  readonly library: boolean;
  /** The calls say different things of it, so a proof cannot take it for all that it might be. */
  readonly varies: boolean;
  has(attribute: string): boolean;
  resultHas(attribute: string): boolean;
  parameter(index: number): readonly Attribute[];
  /** The `Tag`s that it respects for a pointer argument. */
  tags(index: number): number;
}

/** Attributes that are applied to the values at each call, and so may differ from call to call. */
const CHECKED = /^(noundef|nonnull|align|range|nofpclass|dereferenceable.*|zeroext|signext|inreg|immarg)$/;

const ASSEMBLY_THAT_CANNOT_UNWIND = /^asm(?: (?!unwind)\w+)* "/;

function spelling({ function: own, result, parameters }: AttributeList): string {
  const spell = (list: readonly Attribute[]): string =>
    list
      .filter(({ name }) => !CHECKED.test(name))
      .map(({ name, argument }) => `${name}(${argument})`)
      .sort()
      .join();
  return [own, result, ...parameters].map(spell).join(';').replace(/;+$/, '');
}

/** What LLVM knows of an opaque intrinsic, although a declaration need not say it. */
function impliedAttributes(intrinsic: Intrinsic | undefined): Attribute[] {
  if (!isOpaque(intrinsic)) return [];
  return ['nounwind', 'willreturn', ...(intrinsic?.effect === 'opaque without memory' ? ['readnone'] : [])].map((name) => ({
    name,
  }));
}

export function behaviourOf({ source, target }: Pair, callee: LlvmFunction | undefined): Behaviour {
  const name = callee?.name ?? '';
  const declarations = [source, target].map(({ module }) => module.functions.get(name)?.attributes);
  const sites = [source, target].map(({ calls }) => (calls.get(name) ?? []).map((call) => call.attributes));
  const indirect = (source.calls.get('') ?? []).map((call) => call.attributes);
  const telling = [sites[0], indirect].find((calls) => calls.length > 0) ?? sites[1];
  const lists = [declarations[0] ?? declarations[1], ...telling].filter((list) => list !== undefined);
  // An intrinsic has LLVM's attributes, which `opt` writes out and a test often leaves off.
  if (isIntrinsicName(name) && declarations[1]) lists.push(declarations[1]);
  const intrinsic = intrinsicNamed(name);
  const own = [...lists.flatMap((list) => list.function), ...impliedAttributes(intrinsic)];
  const parameter = (index: number): Attribute[] => lists.flatMap((list) => list.parameters[index] ?? []);
  const library = callee && libraryTraits(name);
  const has = (attribute: string): boolean =>
    findAttribute(own, attribute) !== undefined ||
    (attribute === 'nounwind' && ASSEMBLY_THAT_CANNOT_UNWIND.test(name)) ||
    (intrinsic?.effect === 'trap' && (attribute === 'noreturn' || attribute === 'nounwind'));

  const effects =
    library || isTrapOrBreakpoint(intrinsic)
      ? { argument: 0, other: 0, inaccessible: library?.pure ? 0 : READS | WRITES }
      : effectsOf(own);
  // Such calls may be merged or reordered when they are sure to return, or when they cannot read what they write.
  const repeatable = !(effects.argument & WRITES) && effects.inaccessible !== (READS | WRITES);
  const quiet = !(effects.other & WRITES) && (repeatable || has('willreturn'));
  const spellings = (all: readonly (AttributeList | undefined)[]): number =>
    new Set(all.filter((list) => list !== undefined).map(spelling)).size;
  return {
    ...effects,
    pure: (quiet || (library !== undefined && !Object.values(effectsOf(own)).some((mode) => mode & WRITES))) && !has('noreturn'),
    library: library !== undefined,
    varies: spellings(declarations) > 1 || spellings(sites.flat()) > 1,
    has,
    resultHas: (attribute) => lists.some((list) => findAttribute(list.result, attribute)),
    parameter,
    tags(index) {
      const attributes = parameter(index);
      const captures =
        findAttribute(attributes, 'captures') || (!(effects.other & WRITES) && !(effects.argument & WRITES)) ? Tag.noCapture : 0;
      return (
        tagsOf(attributes) |
        captures |
        (effects.argument & READS ? 0 : Tag.noRead) |
        (effects.argument & WRITES ? 0 : Tag.noWrite)
      );
    },
  };
}

/** One call's own promises about its callee, a bit each. The target may not make more than the source. */
export function promisesAt(lists: readonly AttributeList[], argumentCount: number): bigint {
  let bits = 0n;
  for (let index = 0; index < Math.min(argumentCount, 21); index++) {
    bits |= BigInt(tagsOf(lists.flatMap((list) => list.parameters[index] ?? [])) / Tag.noRead) << BigInt(3 * index);
  }
  return bits;
}
