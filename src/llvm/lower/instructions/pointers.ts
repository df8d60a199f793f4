// Pointer arithmetic, comparison and casts.
import { allOnes } from '../../../core/integer/bits.ts';
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE, isZero, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { blur, metAddress } from '../../../model/values/choice.ts';
import { type Datum, datum, use, withPoison } from '../../../model/values/datum.ts';
import { aperture, flatAddress } from '../../../model/memory/addresses.ts';
import {
  comparesAlike,
  expose,
  type FlatPointer,
  requireWithinWindow,
  staysInBounds,
  unspecifiedAddressBits,
} from '../../../model/memory/pointers.ts';
import { ALIGNMENT_SHIFT, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { mayBeMerged, mayTakeTwinsPlace } from '../../../model/memory/twins.ts';
import type { Side } from '../../../model/setting.ts';
import { isLocal, WILD } from '../../../model/memory/provenance.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import { Flag } from '../../ir.ts';
import { type ArrayType, type PointerType, scalarOf, type Type } from '../../types.ts';
import { nullIsValidIn } from '../values/provenance.ts';
import { carryRange } from './inrange.ts';
import { compareBits } from './integers.ts';
import { anchored, hasSettledAddress, movedBy } from './placement.ts';
import { laneCount, type ScalarType, widthOf } from '../values/lanes.ts';
import { type Context, type Operation, type Rule, undefFrom } from './operation.ts';
import { isAmdgpuTriple } from '../../triple.ts';

export const spaceOf = (type: Type): number => (scalarOf(type) as PointerType).space;

/** An AMDGPU buffer pointer is a descriptor, whose base takes 48 bits, above a 32-bit offset if it has one. */
export function addressOf(b: Builder, space: number, bits: Value): Value {
  if (bits.width <= 64) return flatAddress(b, space, bits);
  if (bits.width !== 160) return b.zext(b.extract(bits, 0, 48), 64);
  return b.add(b.zext(b.extract(bits, 32, 48), 64), b.zext(b.extract(bits, 0, 32), 64));
}

const withLowBits = (b: Builder, whole: Value, low: Value): Value =>
  low.width === whole.width ? low : b.concat(b.extract(whole, low.width, whole.width - low.width), low);

function elementPointer({ b, side, context, instruction }: Operation, base: Datum, indices: readonly Datum[]): Datum {
  const { layout, vscale } = context;
  const space = spaceOf(instruction.type);
  const width = layout.indexWidth(space);
  const { flags } = instruction;
  const [signed, unsigned] = [(flags & (Flag.inbounds | Flag.nusw)) !== 0, (flags & Flag.nuw) !== 0];
  const wraps = (op: 'add' | 'mul', x: Value, y: Value): Value =>
    b.or(signed ? b.overflows(op, true, x, y) : FALSE, unsigned ? b.overflows(op, false, x, y) : FALSE);

  const start = use(b, side, base);
  const stops = [b.zext(start, width)];
  let [poison, moves, total] = [base.poison, FALSE, constant(width, 0)];
  let type: Type | undefined;
  let undefOffset: { bits: Value; mask: Value } | undefined;
  for (const index of indices) {
    let offset: Value;
    if (type?.kind === 'struct') {
      const field = Number(index.bits.bits);
      offset = constant(width, layout.fieldOffsets(type, vscale)[field]);
      type = type.fields[field];
      moves = b.or(moves, field === 0 ? FALSE : TRUE);
    } else {
      const isLane = type?.kind === 'vector';
      type = type ? (type as ArrayType).element : instruction.elementType!;
      const written = use(b, side, index);
      const [count, size] = [
        b.sext(written, width),
        constant(width, isLane ? layout.storeSize(type) : layout.allocSize(type, vscale)),
      ];
      if (written.width > width) {
        poison = b.any(
          poison,
          signed ? b.ne(b.sext(count, written.width), written) : FALSE,
          unsigned ? b.ne(b.zext(count, written.width), written) : FALSE,
        );
      }
      offset = b.mul(count, size);
      poison = b.or(b.or(poison, index.poison), size.bits === 1n ? FALSE : wraps('mul', count, size));
      const isPowerOfTwo = (size.bits! & (size.bits! - 1n)) === 0n;
      if (side.policy.isAccused && !isZero(index.undef) && isPowerOfTwo && written.width === width)
        undefOffset = { bits: offset, mask: b.mul(index.undef, size) };
      // LangRef asks for an index other than zero, but LLVM drops steps over empty types.
      if (flags & Flag.inbounds) moves = b.or(moves, b.ne(side.policy.mayDoMore ? count : offset, 0));
    }
    if (isZero(offset)) continue;
    const address = stops.at(-1)!;
    const next = b.add(address, offset);
    if (flags !== 0) {
      const leavesSpace = signed ? b.xor(b.ult(next, address), b.isNegative(offset)) : FALSE;
      poison = b.any(poison, wraps('add', total, offset), leavesSpace, unsigned ? b.ult(next, address) : FALSE);
    }
    total = b.add(total, offset);
    stops.push(next);
  }

  if (flags & Flag.inbounds) {
    const flat = (low: Value): Value => addressOf(b, space, withLowBits(b, start, low));
    const [lowest, highest] =
      stops.length <= 2
        ? [stops[0], stops.at(-1)!]
        : [stops.reduce((x, y) => b.umin(x, y)), stops.reduce((x, y) => b.umax(x, y))];
    const stays = (isExempt: Value): Value =>
      staysInBounds(b, side, base.object!, flat(lowest), flat(highest), nullIsValidIn(context, space), isExempt);
    // LangRef has nothing else in bounds of the default space's null, and does not say if `null_pointer_is_valid` changes that.
    if (side.policy.isForgiven && space === 0 && nullIsValidIn(context, space))
      poison = b.or(poison, b.and(moves, b.eq(start, 0)));
    const extent = context.unit.globals.extentOf(side, base.object!);
    if (extent?.[0].width === width)
      poison = b.or(poison, b.and(moves, b.any(...stops.map((stop) => b.ugt(b.sub(stop, extent[0]), extent[1])))));
    else poison = b.or(poison, b.not(stays(b.or(poison, b.not(moves)))));
  }
  // An undef bit of the offset is one of the address where no carry ties it to others.
  const undef = undefOffset
    ? b.zext(b.andNot(undefOffset.mask, b.xor(undefOffset.bits, stops.at(-1)!)), start.width)
    : undefFrom(b, side, [base, ...indices], start.width);
  return datum(withLowBits(b, start, stops.at(-1)!), poison, undef, base.object);
}

export const elementPointerRule: Rule = (operation) =>
  Array.from({ length: laneCount(operation.context, operation.instruction.type) }, (_, lane) => {
    const [base, ...indices] = operation.operands.map((operand) => operand[operand.length === 1 ? 0 : lane]);
    const { context, instruction } = operation;
    const result = elementPointer(operation, base, indices);
    const isInBytes = indices.length === 1 && instruction.elementType!.text === 'i8';
    return carryRange(operation, base, isInBytes ? movedBy(context, base, indices[0], result) : result);
  });

/**
 * `value`, except that the `open` bits depend on where locals are put, which the source may choose. A search leaves them where
 * they are, since that is the likeliest to agree with the target.
 */
export function dependingOnPlacement({ b, side }: Pick<Context, 'b' | 'side'>, value: Value, open: () => Value): Value {
  if (side.policy.coversAll) approximatedIf(b, side, b.ne(open(), 0), 'the address of a local');
  else if (side.policy.samples && side.policy.mayDoMore) b.set(metAddress, b.or(b.get(metAddress), b.ne(open(), 0)));
  else if (side.policy.mayDoMore) return blur(b, side, value, open());
  return value;
}

/** The outcome of a comparison, which may be the other one if the two objects are merged. */
function dependingOnMerging({ b, side }: Context, outcome: Value, left: FlatPointer, right: FlatPointer): Value {
  const mayMerge = (merger: Side): Value => mayBeMerged(b, merger, left.object, left.address, right.object, right.address);
  const bySource = mayMerge(side.setting.source);
  // A linker that merges what both sides allow does so for both.
  return blur(b, side, outcome, side.role === 'source' ? bySource : b.andNot(mayMerge(side), bySource));
}

/** The bits of a global's address that say nothing of the other side, which has that global elsewhere or not at all. */
function loneAddressBits({ b, side }: Context, provenance: Value): Value {
  const object = new ObjectRecord(b, side, provenance);
  const aboveAlignment = b.shl(constant(64, -1), b.and(b.lshr(object.get('traits'), ALIGNMENT_SHIFT), 63));
  return b.select(b.or(object.has(Trait.static), mayTakeTwinsPlace(b, side, provenance)), aboveAlignment, 0);
}

export const pointerCompareRule: Rule = ({ b, side, context, instruction, operands: [left, right] }) =>
  left.map((lane, index) => {
    const other = right[index];
    const space = spaceOf(instruction.operands[0].type);
    const predicate = instruction.predicate!;
    const [x, y] = [use(b, side, lane), use(b, side, other)];
    const compared = compareBits(b, predicate, instruction.flags, x, y);
    const order = orderOf(predicate, instruction.flags);
    const pointers = [
      { object: lane.object!, address: addressOf(b, space, x) },
      { object: other.object!, address: addressOf(b, space, y) },
    ] as const;
    let { bits } = compared;
    const mayVary = (): Value => {
      const isFixed = (pointer: Datum): Value => b.or(hasSettledAddress(pointer), b.not(isLocal(b, pointer.object!)));
      const isSettled = b.or(hasSettledAddress(lane), hasSettledAddress(other));
      return b.not(b.select(isSettled, b.and(isFixed(lane), isFixed(other)), comparesAlike(b, side, ...pointers, order)));
    };
    if (context.hasLocals) bits = dependingOnPlacement(context, bits, mayVary);
    if (context.unit.globals.hasTwins) bits = dependingOnMerging(context, bits, ...pointers);
    return datum(bits, b.any(lane.poison, other.poison, compared.poison), undefFrom(b, side, [lane, other], 1));
  });

export const pointerToIntegerRule: Rule = ({ b, side, context, instruction, operands: [pointers] }) =>
  pointers.map((pointer) => {
    const { bits, poison, undef, object } = pointer;
    const space = spaceOf(instruction.operands[0].type);
    const width = widthOf(context, scalarOf(instruction.type) as ScalarType);
    if (instruction.opcode === 'ptrtoint' && context.unit.pair.makesPointers) expose(b, side, object!, addressOf(b, space, bits));
    const open = (): Value =>
      b.zext(b.zext(unspecifiedAddressBits(b, side, object!, addressOf(b, space, bits)), bits.width), width);
    let address = b.zext(bits, width);
    if (context.unit.globals.hasLoneObjects || context.unit.globals.hasTwins)
      address = dependingOnPlacement(context, address, () => b.zext(loneAddressBits(context, object!), width));
    if (!context.hasLocals) return datum(address, poison, b.zext(undef, width));
    const integer = datum(dependingOnPlacement(context, address, open), poison, b.zext(undef, width));
    return width === bits.width && isZero(hasSettledAddress(pointer)) ? anchored(integer, object!, bits) : integer;
  });

export const integerToPointerRule: Rule = ({ b, side, context, instruction, operands: [integers] }) => {
  approximatedIf(b, side, TRUE, 'inttoptr');
  const width = context.layout.pointerWidth(spaceOf(instruction.type));
  return integers.map(({ bits, poison, undef }) => datum(b.zext(bits, width), poison, b.zext(undef, width), WILD));
};

/** On AMDGPU the null of these spaces is all ones. */
const AMDGPU_SEGMENTS = [2, 3, 5];

export const addressSpaceCastRule: Rule = ({ b, side, context, instruction, operands: [pointers] }) => {
  const [from, to] = [spaceOf(instruction.operands[0].type), spaceOf(instruction.type)];
  const width = context.layout.pointerWidth(to);
  const isAmdgpu = isAmdgpuTriple(context.module.triple);
  const nullOf = (space: number, size: number): bigint => (isAmdgpu && AMDGPU_SEGMENTS.includes(space) ? allOnes(size) : 0n);
  // What a cast does to the bits is the target's business.
  approximatedIf(b, side, isAmdgpu ? FALSE : TRUE, 'addrspacecast');
  return pointers.map((given) => {
    const bits = use(b, side, given);
    const pointer = instruction.flags & Flag.nonnull ? withPoison(b, given, b.eq(bits, nullOf(from, bits.width))) : given;
    const undef = undefFrom(b, side, [pointer], width);
    if (bits.width === 128 && width === 160) return datum(b.concat(bits, constant(32, 0)), pointer.poison, undef, pointer.object);
    if (Math.max(bits.width, width) > 64) throw new Unsupported(`addrspacecast from space ${from} to ${to}`);
    if (bits.width === width) return datum(bits, pointer.poison, undef, pointer.object);
    const flat = addressOf(b, from, bits);
    const isNull = b.eq(bits, nullOf(from, bits.width));
    if (bits.width <= 32) requireWithinWindow(b, side, pointer.object!, flat, b.not(b.or(isNull, pointer.poison)));
    const strays =
      width >= 64 ? FALSE : b.andNot(b.ne(b.and(flat, ~allOnes(width)), aperture(to, width)), b.or(isNull, pointer.poison));
    undecidedIf(b, strays, 'a pointer is cast to a space that it does not point into');
    return datum(
      b.select(isNull, constant(width, nullOf(to, width)), b.zext(flat, width)),
      pointer.poison,
      undef,
      pointer.object,
    );
  });
};

function orderOf(predicate: string, flags: number): 'signed' | 'unsigned' | 'equal' {
  if (predicate[0] === 's' || flags & Flag.samesign) return 'signed';
  return predicate[0] === 'u' ? 'unsigned' : 'equal';
}
