// What one load, store or copy promises of the place that it accesses, and of the pointer that it stores.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { advance, loadBytes, storeBytes } from '../../../model/memory/access.ts';
import { spaceOfAperture } from '../../../model/memory/addresses.ts';
import { followsLoans, restrict } from '../../../model/memory/loans.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { hasAny, isKind, Kind, NO_OBJECT, withoutTags } from '../../../model/memory/provenance.ts';
import { everyByte, Mark } from '../../../model/memory/words.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { elementsOf, integerOf } from '../../metadata.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { paddingBytes } from '../values/memory.ts';
import { termsAfter } from './captures.ts';
import { taggedFields } from './typed-claims.ts';

/** `!noalias.addrspace`. An object's space is known from its aperture, or from the argument that points to it. */
export function requireAllowedSpace({ b, side, context, instruction }: Operation, { object, address }: FlatPointer): void {
  const bounds = elementsOf(context.module, instruction.metadata?.get('noalias.addrspace')).map((node) => integerOf(node) ?? 0n);
  if (bounds.length === 0 || !followsLoans(side)) return;
  const isRuledOut = (space: Value): Value =>
    b.any(
      ...bounds.map((low, index) =>
        index % 2 === 0 ? b.ult(b.sub(space, low), BigInt.asUintN(32, bounds[index + 1] - low)) : FALSE,
      ),
    );
  const number = withoutTags(b, object);
  const [hasAperture, space] = spaceOfAperture(b, address);
  // LLVM knows more than the input does of where a caller's objects lie.
  const isPlaced = side.policy.mayDoMore ? TRUE : b.not(isKind(b, object, Kind.input));
  const byArgument = context.unit
    .pointerArguments(context)
    .filter((argument) => argument.space !== 0)
    .map((argument) => b.and(b.eq(withoutTags(b, argument.object), number), isRuledOut(constant(32, argument.space))));
  const broken = b.or(b.all(hasAperture, isPlaced, isRuledOut(space)), b.and(b.ugt(number, NO_OBJECT), b.any(...byArgument)));
  undefinedIf(b, side, broken, 'accesses an address space that its metadata rules out');
}

/** The value that a store leaves, given its `!captures`. */
export function asCaptured({ b, side, context, instruction }: Operation, lanes: Lanes): Lanes {
  const components = elementsOf(context.module, instruction.metadata?.get('captures'));
  if (components.length === 0 || !followsLoans(side)) return lanes;
  const terms = constant(64, termsAfter(components.flatMap((node) => (node.kind === 'string' ? [node.value] : []))));
  return lanes.map((lane) => (lane.object ? { ...lane, object: restrict(b, side, lane.object, terms) } : lane));
}

const LONGEST_PADDING = 256n;

/** A field of a scalar's size may be copied as one value, which is poison if any of its bytes is. */
function copyAsValue({ b, side }: Operation, at: FlatPointer, size: bigint): void {
  if (!side.policy.isForgiven || ![2n, 4n, 8n].includes(size)) return;
  const bytes = loadBytes(b, side, at, Number(size));
  const poison = everyByte(Mark.poison, bytes.marks.width);
  b.when(hasAny(b, bytes.marks, poison), () => storeBytes(b, side, at, { ...bytes, marks: b.or(bytes.marks, poison) }));
}

/** A copy with `!tbaa.struct` need not keep what lies between its fields. Call this when the bytes have been copied. */
export function keepOnlyFields(operation: Operation, to: FlatPointer, length: Value): void {
  const { b, side, context, instruction } = operation;
  const fields = taggedFields(context.module, instruction);
  if (fields.length === 0 || length.bits === undefined || !followsLoans(side)) return;
  // Passes lengthen a copy and keep its fields.
  if (side.policy.isAccused && context.unit.pair.source.metadataKinds.has('tbaa.struct')) return;
  let end = 0n;
  for (const { offset, size } of [...fields.toSorted((x, y) => Number(x.offset - y.offset)), { offset: length.bits, size: 0n }]) {
    const gap = (offset < length.bits ? offset : length.bits) - end;
    if (gap > 0n && gap <= LONGEST_PADDING) storeBytes(b, side, advance(b, to, end), paddingBytes(context, Number(gap)));
    if (offset + size <= length.bits) copyAsValue(operation, advance(b, to, offset), size);
    if (offset + size > end) end = offset + size;
  }
}
