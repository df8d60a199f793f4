// What is known of a callee that has no body. Both sides must get the same callee, and one that does less than it may is
// still a legal one. So with its arguments, and if it is no event, it obeys all that the source says of it at any call.
import { ALL_DEEDS, Deed } from '../../../model/calls/deeds.ts';
import { Tag } from '../../../model/memory/provenance.ts';
import { intrinsicNamed } from '../../catalogue/index.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { type Intrinsic, isOpaque, isTrapOrBreakpoint } from '../../catalogue/row.ts';
import { type Attribute, type AttributeList, type CallSite, findAttribute, type LlvmFunction } from '../../ir.ts';
import { libraryTraits } from '../libc/index.ts';
import { effectsOf, type Effects, READS, tagsOf, WRITES } from './attributes.ts';
import type { Pair } from '../function/pair.ts';
import { hasPointer, type Survey } from '../function/survey.ts';

export interface Behaviour extends Effects {
  /** LLVM may remove, merge and move such a call, so it is no event. */
  readonly pure: boolean;
  /** It cannot read what it writes, so a call that repeats the last one adds nothing. */
  readonly repeatable: boolean;
  /** The `Deed`s that it may do, unless a call under way rules them out. */
  readonly deeds: number;
  /** The `Deed`s that the source rules out at any call of it, or around one. */
  readonly neverDoes: number;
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

/** Reserved names, and the few others that LLVM knows and the model of the C library does not list. */
const KNOWN_TO_LLVM = /^(_[^Z]|omp_|objc_|_ZSt9terminatev$|(abort|exit|fork|exec[lv][epP]*|[mc]alloc|realloc|free)$)/;

/** LLVM may add attributes to the declaration of such a function. */
export function isKnownByName(name: string): boolean {
  return isIntrinsicName(name) || KNOWN_TO_LLVM.test(name) || libraryTraits(name) !== undefined;
}

const DEEDS_RULED_OUT: Record<string, number | undefined> = {
  nosync: Deed.synchronises,
  nofree: Deed.frees,
  willreturn: Deed.neverReturns | Deed.stalls,
  mustprogress: Deed.stalls,
  norecurse: Deed.callsBack,
  nocallback: Deed.callsBack,
  nounwind: Deed.unwinds,
};

function deedsBeyond({ other, inaccessible }: Effects): number {
  return (
    (other & READS ? 0 : Deed.readsOther) |
    (other & WRITES ? 0 : Deed.writesOther) |
    (inaccessible & READS ? 0 : Deed.readsInaccessible) |
    (inaccessible & WRITES ? 0 : Deed.writesInaccessible)
  );
}

export function deedsRuledOutBy(attributes: readonly Attribute[]): number {
  return attributes.reduce((deeds, { name }) => deeds | (DEEDS_RULED_OUT[name] ?? 0), deedsBeyond(effectsOf(attributes)));
}

/** The attributes of the source's functions and call sites under which the callee may be called. */
function promisedAround(source: Survey, name: string): Attribute[] {
  return [...source.functionsAround(name)].flatMap((fn) => [
    ...fn.attributes.function,
    ...(source.calls.get(fn.name) ?? []).flatMap((site) => site.attributes.function),
  ]);
}

/** Whether the source's attributes let LLVM drop or merge calls, whatever the name of the callee means. */
export function isPromisedPure({ source }: Pair, callee: LlvmFunction): boolean {
  const sites = (source.calls.get(callee.name) ?? []).flatMap((site) => site.attributes.function);
  const { other, inaccessible } = effectsOf([...callee.attributes.function, ...sites, ...promisedAround(source, callee.name)]);
  return !((other | inaccessible) & WRITES);
}

/** The calls that name the function, and the indirect ones that may reach it. */
function sitesOf({ calls, globals, module }: Survey, name: string): CallSite[] {
  const [direct, callee] = [calls.get(name) ?? [], module.functions.get(name)];
  if (!callee || !globals.has(callee)) return direct;
  const fits = ({ type }: CallSite): boolean =>
    type.result.text === callee.result.text &&
    type.parameters.map(({ text }) => text).join() === callee.parameters.map((parameter) => parameter.type.text).join();
  return [...direct, ...(calls.get('') ?? []).filter(fits)];
}

function withoutRepeats(attributes: readonly Attribute[]): Attribute[] {
  const firsts = new Map<string, Attribute>();
  for (const attribute of attributes) {
    const text = `${attribute.name}(${attribute.argument})`;
    if (!firsts.has(text)) firsts.set(text, attribute);
  }
  return [...firsts.values()];
}

function findBehaviour({ source, target }: Pair, callee: LlvmFunction | undefined): Behaviour {
  const name = callee?.name ?? '';
  const declarations = [source, target].map(({ module }) => module.functions.get(name)?.attributes);
  const sites = [source, target].map((survey) => sitesOf(survey, name).map((call) => call.attributes));
  const indirect = (source.calls.get('') ?? []).map((call) => call.attributes);
  const telling = [sites[0], indirect].find((calls) => calls.length > 0) ?? sites[1];
  const lists = [declarations[0] ?? declarations[1], ...telling].filter((list) => list !== undefined);
  // An intrinsic has LLVM's attributes, which `opt` writes out and a test often leaves off.
  if ((isIntrinsicName(name) || (KNOWN_TO_LLVM.test(name) && !libraryTraits(name))) && declarations[1])
    lists.push(declarations[1]);
  const intrinsic = intrinsicNamed(name);
  const takesPointers = !callee || callee.variadic || callee.parameters.some(({ type }) => hasPointer(type));
  const own = [...lists.flatMap((list) => list.function), ...impliedAttributes(intrinsic)];
  // Each of the calls asks, and each adds to the answer.
  const ofParameters: Attribute[][] = [];
  const parameter = (index: number): Attribute[] => {
    ofParameters[index] ??= withoutRepeats(lists.flatMap((list) => list.parameters[index] ?? []));
    return ofParameters[index];
  };
  const library = callee && libraryTraits(name);
  const has = (attribute: string): boolean =>
    findAttribute(own, attribute) !== undefined || (intrinsic?.effect === 'trap' && attribute === 'noreturn');

  const effects =
    library || isTrapOrBreakpoint(intrinsic)
      ? { argument: 0, other: 0, errno: 0, inaccessible: library?.pure ? 0 : READS | WRITES }
      : effectsOf(own);
  const around = library || isIntrinsicName(name) ? [] : promisedAround(source, name);
  const { other, inaccessible } = library || isTrapOrBreakpoint(intrinsic) ? effects : effectsOf([...own, ...around]);
  const returns = has('willreturn') || findAttribute(around, 'willreturn') !== undefined;
  // An intrinsic may claim hidden state only to stay in its place, and LLVM knows when it can go.
  const keepsState = isIntrinsicName(name) ? inaccessible === (READS | WRITES) && !returns : inaccessible & WRITES;
  const quiet = !(other & WRITES) && !keepsState && (!(effects.argument & WRITES) || returns || !takesPointers);
  const pure =
    (quiet || (library !== undefined && !Object.values(effectsOf(own)).some((mode) => mode & WRITES))) && !has('noreturn');
  const readsWhatItWrites = [other | (takesPointers ? effects.argument : 0), inaccessible].includes(READS | WRITES);
  // What one call site promises of an event binds that call alone.
  const declared = isKnownByName(name) ? own : ((declarations[0] ?? declarations[1])?.function ?? []);
  const beyond = library || isTrapOrBreakpoint(intrinsic) ? deedsBeyond(effects) : 0;
  const stays = library ? Deed.unwinds | Deed.neverReturns : 0;
  const cannotUnwind = ASSEMBLY_THAT_CANNOT_UNWIND.test(name) || intrinsic?.effect === 'trap' ? Deed.unwinds : 0;
  const spellings = (all: readonly (AttributeList | undefined)[]): number =>
    new Set(all.filter((list) => list !== undefined).map(spelling)).size;
  return {
    ...effects,
    other: pure ? other : effects.other,
    inaccessible: pure ? inaccessible : effects.inaccessible,
    pure,
    repeatable: !isKnownByName(name) && !readsWhatItWrites,
    deeds: ALL_DEEDS & ~((library ? 0 : deedsRuledOutBy(declared)) | beyond | stays | cannotUnwind),
    neverDoes: deedsRuledOutBy([...own, ...around]) | stays | cannotUnwind,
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

const behaviours = new WeakMap<Pair, Map<string, Behaviour>>();

export function behaviourOf(pair: Pair, callee: LlvmFunction | undefined): Behaviour {
  const known = behaviours.get(pair) ?? new Map<string, Behaviour>();
  const behaviour = known.get(callee?.name ?? '') ?? findBehaviour(pair, callee);
  behaviours.set(pair, known.set(callee?.name ?? '', behaviour));
  return behaviour;
}

export const PROMISES_PER_ARGUMENT = 3;
export const MOST_ARGUMENTS_WITH_PROMISES = 21;

/** One call's own promises about its callee, a bit each. The target may not make more than the source's imply. */
export function promisesAt(lists: readonly AttributeList[], argumentCount: number, withImplied: boolean): bigint {
  const { argument } = effectsOf(withImplied ? lists.flatMap((list) => list.function) : []);
  const implied = (argument & READS ? 0 : Tag.noRead) | (argument & WRITES ? 0 : Tag.noWrite);
  let bits = 0n;
  for (let index = 0; index < Math.min(argumentCount, MOST_ARGUMENTS_WITH_PROMISES); index++) {
    const attributes = lists.flatMap((list) => list.parameters[index] ?? []);
    // The attributor says of a `byval` argument that the original is only read, which is always so.
    const given = findAttribute(attributes, 'byval') ? Tag.noWrite | Tag.noCapture : 0;
    bits |= BigInt((tagsOf(attributes) | given | implied) / Tag.noRead) << BigInt(PROMISES_PER_ARGUMENT * index);
  }
  return bits;
}
