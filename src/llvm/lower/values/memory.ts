// Values of any type, to and from the bytes of memory.
import { constant, FALSE, isZero, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum, isUndefOrPoison } from '../../../model/values/datum.ts';
import { advance, initialiseBytes, loadBytes, plainBytes, storeBytes } from '../../../model/memory/access.ts';
import { meetOutsidePointers } from '../../../model/calls/frames.ts';
import { copiedPoison } from '../../../model/memory/bulk.ts';
import { Hint } from '../../../model/memory/hint.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { Term, termsOf } from '../../../model/memory/loans.ts';
import { hasAny, isLocal, NO_OBJECT, WILD } from '../../../model/memory/provenance.ts';
import {
  type Bytes,
  everyByte,
  fromPlanes,
  isShiftedInput,
  isTorn,
  Mark,
  markedBits,
  planesOf,
  pointerMarks,
} from '../../../model/memory/words.ts';
import { approximatedIf, undefinedIf } from '../../../model/outcomes.ts';
import { intType, isScalar, type Type, BYTE, type ByteType, pointerType, scalarOf } from '../../types.ts';
import { regroupLanes } from '../instructions/aggregates.ts';
import { laneCount, type ScalarType, scalarTypes, vectorLength, widthOf } from './lanes.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { addressOf, dependingOnPlacement, spaceOf } from '../instructions/pointers.ts';
import { byteFromMemory, byteToMemory } from './bytes.ts';
import { provenanceForAccess } from './provenance.ts';

/** The pointer of an access. Unless `needed` is clear, it is undefined behaviour for it to be poison or undef. */
export function pointerOf(context: Context, pointer: Datum, type: Type, needed: Value = TRUE): FlatPointer {
  const { b, side } = context;
  undefinedIf(b, side, b.and(needed, isUndefOrPoison(b, pointer)), 'accesses memory through a poison or undef pointer');
  return { object: provenanceForAccess(context, pointer, spaceOf(type)), address: addressOf(b, spaceOf(type), pointer.bits) };
}

/** A run of scalars that lie one after the other, or a vector whose lanes are packed into one integer. */
interface Piece {
  readonly offset: number;
  readonly scalar: ScalarType;
  readonly count: number;
  readonly packedWidth?: number;
}

function piecesOf(context: Context, type: Type, offset = 0): Piece[] {
  const { layout, vscale } = context;
  if (laneCount(context, type) === 0) return [];
  if (type.kind === 'struct')
    return type.fields.flatMap((field, index) => piecesOf(context, field, offset + layout.fieldOffsets(type, vscale)[index]));
  if (type.kind === 'array') {
    const stride = layout.allocSize(type.element, vscale);
    return Array.from({ length: type.length }, (_, index) => piecesOf(context, type.element, offset + index * stride)).flat();
  }
  if (scalarOf(type).kind === 'byte') return [{ offset, scalar: BYTE, count: laneCount(context, type) }];
  if (type.kind !== 'vector') return [{ offset, scalar: type as ScalarType, count: 1 }];
  const [scalar, count] = [type.element as ScalarType, vectorLength(context, type)];
  const width = widthOf(context, scalar);
  return [width % 8 === 0 ? { offset, scalar, count } : { offset, scalar: intType(width * count), count: 1, packedWidth: width }];
}

const bitsInMemory = (width: number): number => 8 * Math.ceil(width / 8);

function inByteOrder({ b, layout }: Context, value: Value): Value {
  return layout.bigEndian ? b.join(b.split(value, 8).reverse()) : value;
}

function encode(context: Context, value: Datum): Bytes {
  const { b, side } = context;
  const size = bitsInMemory(value.bits.width);
  const marked = (condition: Value, mark: number): Value => b.select(condition, constant(size, everyByte(mark, size)), 0);
  let undef = b.zext(value.undef, size);
  if (size !== value.bits.width) {
    approximatedIf(b, side, TRUE, 'a value that does not fill its bytes');
    if (side.policy.mayDoMore) undef = b.concat(constant(size - value.bits.width, -1), value.undef);
  }
  if (value.object && context.unit.isWatched) termsOf(b, side, value.object, Term.kept);
  const places = value.object && side.policy.scrutinises ? pointerMarks(size) : 0;
  const origin = value.object
    ? b.or(marked(context.hasLocals ? isLocal(b, value.object) : FALSE, Mark.localAddress), places)
    : marked(side.policy.scrutinises ? TRUE : FALSE, Mark.integer);
  return {
    bits: inByteOrder(context, b.zext(value.bits, size)),
    undef: inByteOrder(context, undef),
    marks: b.or(marked(value.poison, Mark.poison), origin),
    provenance: value.object ? b.zext(value.object, size) : constant(size, 0),
  };
}

/** One poison byte spoils a value. Where that is pardoned, it does not in a target whose source copies such bytes. */
function isPoison({ b, side }: Context, { marks }: Bytes): Value {
  const all = everyByte(Mark.poison, marks.width);
  const poisoned = b.and(marks, all);
  if (side.role === 'source' || !side.setting.pardons('copy spreads poison')) return b.ne(poisoned, 0);
  return b.select(b.get(copiedPoison), b.eq(poisoned, all), b.ne(poisoned, 0));
}

function decode(context: Context, bytes: Bytes, type: ScalarType): Datum {
  const { b, side } = context;
  if (type.kind === 'byte') return byteFromMemory(b, context.undefInMemory ? bytes : { ...bytes, undef: constant(8, 0) });
  const width = widthOf(context, type);
  const whole = inByteOrder(context, bytes.bits);
  let bits = b.zext(whole, width);
  let poison = isPoison(context, bytes);
  const undef = context.undefInMemory ? b.zext(inByteOrder(context, bytes.undef), width) : constant(width, 0);
  // A kernel's LDS starts undefined. Poison is the cheaper way to say so.
  if (!context.undefInMemory && side.policy.interleaves && side.policy.mayDoMore) poison = b.or(poison, b.ne(bytes.undef, 0));
  if (type.kind === 'pointer') {
    // Bytes of several pointers, or of none, reach whatever lies at their address.
    const object = b.zext(bytes.provenance, 32);
    const local = everyByte(Mark.localAddress, whole.width);
    const torn = b.or(isTorn(b, side, bytes.marks), isShiftedInput(b, side, bytes));
    const intact = b.all(
      b.not(torn),
      b.eq(b.zext(object, whole.width), bytes.provenance),
      b.eq(b.eq(b.and(bytes.marks, local), local), isLocal(b, object)),
    );
    const fromZeros = b.and(b.eq(bytes.provenance, 0), b.eq(bits, 0));
    const plainNull = type.space === 0 && !side.policy.runsAlone && context.unit.pair.nullIsInvalid ? NO_OBJECT : WILD;
    // Alive2 has poison here, unless all the bytes are zero.
    if (side.policy.mayDoMore && side.policy.scrutinises) {
      poison = b.or(poison, b.andNot(torn, fromZeros));
    }
    if (context.unit.isWatched) poison = b.or(poison, b.and(intact, hasAny(b, termsOf(b, side, object), Term.noAddress)));
    return datum(bits, poison, undef, b.select(fromZeros, plainNull, b.select(intact, object, WILD)));
  }
  // LangRef leaves open what such a load gives, unless a store of the same type wrote the bytes.
  if (side.policy.mayDoMore && whole.width !== width) {
    const extra = (plane: Value): Value => b.extract(plane, width, whole.width - width);
    // Such a store leaves the extra bits undef.
    const storedAsOther = b.andNot(markedBits(b, bytes.marks, Mark.integer), bytes.undef);
    poison = b.any(
      poison,
      b.ne(extra(whole), 0),
      side.policy.scrutinises ? b.ne(extra(inByteOrder(context, storedAsOther)), 0) : FALSE,
    );
  }
  if (context.hasLocals && context.unit.pair.storesPointers) {
    bits = dependingOnPlacement(context, bits, () =>
      b.zext(inByteOrder(context, markedBits(b, bytes.marks, Mark.localAddress)), width),
    );
  }
  return datum(bits, poison, undef);
}

function hintFor(context: Context, type: ScalarType): Hint {
  const width = widthOf(context, type);
  if (type.kind === 'pointer') return width === 32 ? Hint.pointer32 : Hint.pointer64;
  if (type.kind === 'float' && type.name in Hint) return Hint[type.name as 'half' | 'float' | 'double'];
  if (width <= 8) return Hint.i8;
  if (width <= 16) return Hint.i16;
  return width <= 32 ? Hint.i32 : Hint.i64;
}

export function loadValue(context: Context, from: FlatPointer, type: Type, align = 1): Lanes {
  const { b, side, layout, vscale } = context;
  const scalars = scalarTypes(context, type);
  if (scalars.length === 0) return [];
  const hint = hintFor(context, type.kind === 'byte' ? likelyContent(context, type) : scalars[0]);
  const loaded = valueOf(context, type, loadBytes(b, side, from, layout.storeSize(type, vscale), align, hint));
  if (scalars.some(({ kind }) => kind === 'pointer')) meetOutsidePointers(b, side, loaded);
  return loaded;
}

/** What a load gives of a new stack object. */
export function uninitialised(context: Context, type: Type): Lanes {
  const width = 8 * context.layout.storeSize(type, context.vscale);
  return valueOf(context, type, { ...plainBytes(constant(width, 0)), undef: constant(width, -1) });
}

function likelyContent({ layout, unit }: Context, type: ByteType): ScalarType {
  return unit.pair.makesPointers && type.width === layout.pointerWidth(0) ? pointerType() : type;
}

/** As if the value were stored, and loaded as another type of its size. */
export function reinterpret(context: Context, from: Type, lanes: Lanes, to: Type): Lanes {
  return valueOf(context, to, bytesOf(context, from, lanes));
}

function valueOf(context: Context, type: Type, bytes: Bytes): Lanes {
  const { b } = context;
  if (isScalar(type)) return [decode(context, bytes, type)];
  const planes = planesOf(bytes);
  return piecesOf(context, type).flatMap(({ offset, scalar, count, packedWidth }) => {
    const size = bitsInMemory(widthOf(context, scalar));
    const lanes = Array.from({ length: count }, (_, lane) =>
      decode(context, fromPlanes(planes.map((plane) => b.extract(plane, 8 * offset + lane * size, size))), scalar),
    );
    return packedWidth ? regroupLanes({ b, context }, lanes, packedWidth) : lanes;
  });
}

function packLanes(context: Context, lanes: Lanes, width: number): Lanes {
  const { b, side } = context;
  const [packed] = regroupLanes({ b, context }, lanes, width);
  // A byte is poison as a whole, so a strict side keeps poison only if every lane has it.
  return side.policy.mayDoMore ? [packed] : [datum(packed.bits, b.all(...lanes.map((lane) => lane.poison)), packed.undef)];
}

/** Padding is undef in LangRef and poison in Alive2. */
export function paddingBytes({ side }: Context, count: number): Bytes {
  const marks = side.policy.mayDoMore ? everyByte(Mark.poison, 8 * count) : 0n;
  return fromPlanes([0n, -1n, marks, 0n].map((bits) => constant(8 * count, bits)));
}

function bytesOf(context: Context, type: Type, lanes: Lanes): Bytes {
  if (isScalar(type)) return encode(context, lanes[0]);
  const { b, layout, vscale } = context;
  const parts: Bytes[] = [];
  let [end, next] = [0, 0];
  const padTo = (offset: number): void => {
    if (offset === end) return;
    parts.push(paddingBytes(context, offset - end));
    end = offset;
  };
  for (const { offset, scalar, count, packedWidth } of piecesOf(context, type)) {
    padTo(offset);
    const width = widthOf(context, scalar);
    const first = next;
    next += packedWidth ? width / packedWidth : count;
    const taken = lanes.slice(first, next);
    for (const lane of packedWidth ? packLanes(context, taken, width) : taken)
      parts.push(scalar.kind === 'byte' ? byteToMemory(b, lane) : encode(context, lane));
    end += (count * bitsInMemory(width)) / 8;
  }
  padTo(layout.storeSize(type, vscale));
  return parts.length === 1
    ? parts[0]
    : fromPlanes([0, 1, 2, 3].map((plane) => b.join(parts.map((part) => planesOf(part)[plane]))));
}

export function storeValue(context: Context, to: FlatPointer, type: Type, lanes: Lanes, align = 1): void {
  if (lanes.length === 0) return;
  storeBytes(context.b, context.side, to, bytesOf(context, type, lanes), align);
}

/** Gives part of a global its first value. The object is zero to begin with. */
export function initialiseValue(context: Context, object: FlatPointer, offset: number, type: Type, lanes: Lanes): void {
  if (lanes.length === 0) return;
  const bytes = bytesOf(context, type, lanes);
  if (!planesOf(bytes).every(isZero)) initialiseBytes(context.b, context.side, advance(context.b, object, offset), bytes);
}
