// What attributes and load metadata say about a value, and what they say about a function's effects.
import { constant, FALSE, isZero, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, isUndefOrPoison, use, withPoison } from '../../../model/values/datum.ts';
import { type Lasting, requireDereferenceable, requireStoresAllowed } from '../../../model/memory/access.ts';
import { unspecifiedAddressBits } from '../../../model/memory/pointers.ts';
import { Tag } from '../../../model/memory/provenance.ts';
import { doubtStoreBack } from '../../../model/memory/store-back.ts';
import { approximatedIf, undefinedIf } from '../../../model/outcomes.ts';
import { memoByText } from '../../../support/memo.ts';
import { type Attribute, findAttribute, type Instruction } from '../../ir.ts';
import { scalarOf, type Type } from '../../types.ts';
import { elementsOf } from '../../metadata.ts';
import { violatesNoFpClass } from '../instructions/floats.ts';
import { type ScalarType, scalarTypes } from '../values/lanes.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { addressOf, dependingOnPlacement } from '../instructions/pointers.ts';
import { provenanceForAccess } from '../values/provenance.ts';

/** Marks what came from metadata, for which old releases had undefined behaviour where new ones have poison. */
const FROM_METADATA = { name: '!' };

export function metadataAsAttributes({ module }: Context, { metadata }: Instruction): Attribute[] {
  const attributes: Attribute[] = [];
  for (const name of ['range', 'nonnull', 'align', 'nofpclass', 'noundef', 'dereferenceable', 'dereferenceable_or_null']) {
    if (!metadata?.has(name)) continue;
    const numbers = elementsOf(module, metadata.get(name)).flatMap((node) =>
      node.kind === 'value' && node.value.kind === 'int' ? [node.value.bits] : [],
    );
    attributes.push({ name, argument: numbers.join(', ') });
  }
  return attributes.length > 0 ? [...attributes, FROM_METADATA] : attributes;
}

/** `argument` is `i8 0, 10`, or several pairs of bounds with no type. */
function outsideRanges({ b }: Context, bits: Value, argument: string): Value {
  const bounds = argument
    .replace(/^i\d+ /, '')
    .split(',')
    .map((bound) => BigInt(bound.trim().replace('true', '1').replace('false', '0')));
  let inside = FALSE;
  for (let index = 0; index + 1 < bounds.length; index += 2)
    inside = b.or(inside, b.ult(b.sub(bits, bounds[index]), bounds[index + 1] - bounds[index]));
  return b.not(inside);
}

export function isMisaligned(context: Context, pointer: Datum, bits: Value, align: Value): Value {
  const { b, side } = context;
  const low = b.sub(b.zext(align, 64), 1);
  const misaligned = b.ne(b.and(b.zext(bits, 64), low), 0);
  return context.hasLocals
    ? dependingOnPlacement(context, misaligned, () => b.ne(b.and(unspecifiedAddressBits(b, side, pointer.object!), low), 0))
    : misaligned;
}

function violation(context: Context, { name, argument }: Attribute, type: ScalarType, lane: Datum): Value {
  const { b, side } = context;
  if (name === 'range' && type.kind === 'int') return outsideRanges(context, use(b, side, lane), argument!);
  if (name === 'nofpclass' && type.kind === 'float') return violatesNoFpClass(b, type, use(b, side, lane), argument!);
  if (type.kind !== 'pointer') return FALSE;
  if (name === 'nonnull') return b.eq(use(b, side, lane), 0);
  return name === 'align' ? isMisaligned(context, lane, use(b, side, lane), constant(64, BigInt(argument!))) : FALSE;
}

const POISONING = new Set(['range', 'nofpclass', 'nonnull', 'align']);

export const isExtent = ({ name }: Attribute): boolean => name.startsWith('dereferenceable');

/** How many bytes a pointer with this attribute must reach. */
function extentOf({ layout, vscale }: Context, { name, argument, type }: Attribute): bigint | undefined {
  if (name === 'dereferenceable' || name === 'dereferenceable_or_null') return BigInt(argument!);
  return type && (name === 'byval' || name === 'sret' || name === 'byref') ? BigInt(layout.storeSize(type, vscale)) : undefined;
}

/** With `lasts`, what is dereferenceable stays so for the whole function. */
export function applyAttributes(
  context: Context,
  type: Type,
  value: Lanes,
  attributes: readonly Attribute[] | undefined,
  lasts: Lasting = false,
): Lanes {
  if (!attributes || attributes.length === 0) return value;
  const { b, side } = context;
  let lanes = value;
  for (const attribute of attributes) {
    // Releases differ on whether the original of a copy must have its alignment too.
    const isOfCopy = attribute.name === 'align' && findAttribute(attributes, 'byval') && !side.policy.mayDoMore;
    if (!POISONING.has(attribute.name) || isOfCopy) continue;
    const scalars = scalarTypes(context, type);
    lanes = lanes.map((lane, index) => {
      const violated = violation(context, attribute, scalars[index], lane);
      if (side.policy.isForgiven && attributes.includes(FROM_METADATA) && !isZero(violated)) {
        undefinedIf(b, side, b.andNot(violated, lane.poison), 'gets a value that its metadata rules out');
      }
      return withPoison(b, lane, violated);
    });
  }
  for (const attribute of attributes) {
    const extent = extentOf(context, attribute);
    if (attribute.name !== 'noundef' && extent === undefined) continue;
    undefinedIf(
      b,
      side,
      b.any(...lanes.map((lane) => isUndefOrPoison(b, lane))),
      'has poison or undef where an attribute rules it out',
    );
    const scalar = scalarOf(type);
    if (!extent || scalar.kind !== 'pointer') continue;
    approximatedIf(
      b,
      side,
      lasts && side.role === 'target' && context.unit.pair.hasEvents ? TRUE : FALSE,
      'dereferenceable across a call',
    );
    for (const { bits, object } of lanes) {
      const pointer = {
        object: provenanceForAccess(context, { bits, object }, scalar.space),
        address: addressOf(b, scalar.space, bits),
      };
      b.when(attribute.name === 'dereferenceable_or_null' ? b.ne(bits, 0) : TRUE, () => {
        requireDereferenceable(b, side, pointer, extent, 1, lasts);
        if (!findAttribute(attributes, 'writable')) return;
        requireStoresAllowed(b, side, pointer);
        doubtStoreBack(b, side, pointer, extent);
      });
    }
  }
  if (side.policy.isForgiven && findAttribute(attributes, 'writable')) requireWritableAnyway(context, type, lanes);
  if (side.policy.isForgiven || side.policy.coversAll) requireAlignedResult(context, lanes, attributes);
  return lanes;
}

/** LangRef calls an `sret` pointer properly aligned. LLVM takes that for the alignment of the type, unless one is stated. */
function requireAlignedResult(context: Context, [pointer]: Lanes, attributes: readonly Attribute[]): void {
  const type = findAttribute(attributes, 'sret')?.type;
  if (!type || findAttribute(attributes, 'align')) return;
  const misaligned = isMisaligned(context, pointer, pointer.bits, constant(64, context.layout.alignOf(type)));
  undefinedIf(context.b, context.side, misaligned, 'has a misaligned sret pointer');
}

/** `writable` means nothing without an extent, but the inliner may bring it one from an outer call. */
function requireWritableAnyway({ b, side }: Context, type: Type, [pointer]: Lanes): void {
  if (type.kind !== 'pointer') return;
  b.when(b.not(isUndefOrPoison(b, pointer)), () =>
    requireStoresAllowed(b, side, { object: pointer.object!, address: addressOf(b, type.space, pointer.bits) }),
  );
}

/** For what a call or a load gives. LLVM takes it to stay dereferenceable, although a later callee might free it. */
export function applyToResult(context: Context, type: Type, value: Lanes, attributes: readonly Attribute[]): Lanes {
  return applyAttributes(context, type, value, attributes, context.side.policy.isForgiven);
}

export const READS = 1;
export const WRITES = 2;

/** `READS` and `WRITES` bits for each kind of memory. */
export interface Effects {
  readonly argument: number;
  readonly inaccessible: number;
  readonly other: number;
  readonly errno: number;
}

const ALL = READS | WRITES;
const MODES: Record<string, number | undefined> = { none: 0, read: READS, write: WRITES, readwrite: ALL };

const everywhere = (mode: number): Effects => ({ argument: mode, inaccessible: mode, other: mode, errno: mode });
const ANY_EFFECTS = everywhere(ALL);

/** What releases before `memory(...)` wrote. */
const OLD_EFFECTS = new Map<string, Effects>([
  ['readnone', everywhere(0)],
  ['readonly', everywhere(READS)],
  ['writeonly', everywhere(WRITES)],
  ['argmemonly', { ...everywhere(0), argument: ALL }],
  ['inaccessiblememonly', { ...everywhere(0), inaccessible: ALL }],
  ['inaccessiblemem_or_argmemonly', { ...everywhere(0), argument: ALL, inaccessible: ALL }],
]);

const effectsOfMemory = memoByText((text): Effects => {
  const parts = text.split(',').map((part) => part.split(':').map((word) => word.trim()));
  const modeOf = (place: string): number =>
    MODES[parts.find(([first]) => first === place)?.[1] ?? parts.find((part) => part.length === 1)?.[0] ?? 'none'] ?? ALL;
  return {
    argument: modeOf('argmem'),
    inaccessible: modeOf('inaccessiblemem'),
    other: modeOf('other'),
    errno: modeOf('errnomem'),
  };
});

/** What all of the attributes together still allow, in the spelling of any release. */
export function effectsOf(attributes: readonly Attribute[]): Effects {
  let left = ANY_EFFECTS;
  for (const { name, argument: text } of attributes) {
    const allowed = name === 'memory' ? effectsOfMemory(text!) : OLD_EFFECTS.get(name);
    if (!allowed) continue;
    left = {
      argument: left.argument & allowed.argument,
      inaccessible: left.inaccessible & allowed.inaccessible,
      other: left.other & allowed.other,
      errno: left.errno & allowed.errno,
    };
  }
  return left;
}

/** The `Tag`s that a pointer parameter's attributes promise. */
export function tagsOf(attributes: readonly Attribute[] | undefined): number {
  let tags = 0;
  for (const { name, argument } of attributes ?? []) {
    if (name === 'readnone' || name === 'writeonly') tags |= Tag.noRead;
    if (name === 'readnone' || name === 'readonly') tags |= Tag.noWrite;
    if (name === 'nocapture' || (name === 'captures' && argument === 'none')) tags |= Tag.noCapture;
  }
  return tags;
}
