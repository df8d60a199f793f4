// The contents of memory, eight bytes to a record, made up when first touched.
//
// An object has a stamp that says what it was last filled with. A word whose own stamp differs is stale and is filled
// again, so that a callee's writes, a new lifetime and `calloc` all take constant time.
import { showAddress } from './addresses.ts';
import { allOnes } from '../../core/integer/bits.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE, isZero } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { initialWord } from './initial.ts';
import { type ObjectRecord, Trait } from './objects.ts';
import { describeObject, isKind, isLocal, Kind, NUMBER_BITS } from './provenance.ts';

/** Bytes in four planes of equal width, the first byte lowest. */
export interface Bytes {
  readonly bits: Value;
  readonly undef: Value;
  /** `Mark` bits for each byte. */
  readonly marks: Value;
  /** Under a pointer, its provenance; zero elsewhere. */
  readonly provenance: Value;
}

/** `integer` and `pointer` are set only where an input is judged. The three bits above `pointer` say which of its bytes it is. */
export const Mark = { poison: 1, localAddress: 2, integer: 4, pointer: 8 } as const;
const PLACE_IN_POINTER = 0x78;

export const planesOf = (bytes: Bytes): Value[] => [bytes.bits, bytes.undef, bytes.marks, bytes.provenance];
export const fromPlanes = ([bits, undef, marks, provenance]: readonly Value[]): Bytes => ({ bits, undef, marks, provenance });

/** `mark` in each byte of `width` bits. */
export function everyByte(mark: number, width = 64): bigint {
  return (allOnes(width) / 255n) * BigInt(mark);
}

/** The marks of a whole pointer of `width` bits. */
export function pointerMarks(width: number): bigint {
  let marks = 0n;
  for (let byte = width / 8 - 1; byte >= 0; byte--) marks = (marks << 8n) | BigInt(Mark.pointer | ((byte % 8) << 4));
  return marks;
}

/** Whether bytes have some of an integer, or part of a stored pointer and something else, so that their provenance is no object's. */
export function isTorn(b: Builder, side: Side, marks: Value): Value {
  if (!side.policy.scrutinises) return FALSE;
  const places = b.and(marks, everyByte(PLACE_IN_POINTER, marks.width));
  const hasInteger = b.ne(b.and(marks, everyByte(Mark.integer, marks.width)), 0);
  return b.or(hasInteger, b.and(b.ne(places, 0), b.ne(places, pointerMarks(marks.width))));
}

/** Whether bytes that came from outside start before a pointer among them, whose number would then read as tags and a loan. */
export function isShiftedInput(b: Builder, side: Side, { marks, provenance }: Bytes): Value {
  if (!side.policy.scrutinises) return FALSE;
  const isFromOutside = b.eq(b.and(marks, everyByte(PLACE_IN_POINTER, marks.width)), 0);
  return b.and(isFromOutside, b.ne(b.lshr(b.zext(provenance, 32), NUMBER_BITS), 0));
}

/** The lowest bit of each byte that is the given one of a stored pointer. Only where an input is judged. */
export function bytesAtPlace(b: Builder, marks: Value, place: number): Value {
  return b.join(b.split(marks, 8).map((byte) => b.zext(b.eq(b.and(byte, PLACE_IN_POINTER), Mark.pointer | (place << 4)), 8)));
}

export function withoutPlaces(b: Builder, marks: Value): Value {
  return b.and(marks, ~everyByte(PLACE_IN_POINTER, marks.width));
}

/** All bits of the bytes that have the mark. */
export function markedBits(b: Builder, marks: Value, mark: number): Value {
  return b.mul(b.lshr(b.and(marks, everyByte(mark, marks.width)), Math.log2(mark)), 255);
}

export const Fill = { input: 0, undef: 1, zero: 2, image: 3 } as const;

const IMAGES: Table = { name: 'images of constants', fields: 1, capacity: 1 << 22 };

/** The stamp of a constant global that holds these words, if there is room for them. Its epoch says where they start. */
export function presetImage(b: Builder, words: BigUint64Array): Value | undefined {
  const start = b.preset(IMAGES, words);
  return start === undefined ? undefined : stamp(b, constant(64, start), Fill.image);
}

export function stamp(b: Builder, epoch: Value, fill: number | Value): Value {
  return b.or(b.shl(epoch, 2), fill);
}

/** Of every input object that unknown callees can reach. */
export const worldStamp = { source: globalVariable(64), target: globalVariable(64) };

export function stampOf(b: Builder, side: Side, object: ObjectRecord): Value {
  const own = object.get(side.role);
  if (side.policy.runsAlone) return own;
  const apart = b.or(isLocal(b, object.number), object.has(Trait.private | Trait.constant));
  const world = b.get(worldStamp[side.role]);
  return b.select(b.andNot(b.ugt(world, own), apart), world, own);
}

const OFFSET_BITS = 40;

function numberedKey(b: Builder, number: Value, offset: Value): Value {
  return b.join([b.zext(offset, OFFSET_BITS), b.zext(number, 63 - OFFSET_BITS), constant(1, 1)]);
}

/** Input objects are keyed by address, so that they may overlap in a proof; the others by number and offset. */
export function wordKey(b: Builder, object: ObjectRecord, address: Value): Value {
  const word = b.lshr(address, 3);
  return b.select(
    isKind(b, object.number, Kind.input),
    word,
    numberedKey(b, object.number, b.sub(word, b.lshr(object.get('low'), 3))),
  );
}

/** `wordKey`, where all is known. */
export function knownWordKey(object: bigint, low: bigint, address: bigint): bigint {
  if ((object & 3n) === BigInt(Kind.input)) return address >> 3n;
  return (1n << 63n) | (object << BigInt(OFFSET_BITS)) | ((address >> 3n) - (low >> 3n));
}

/** The same word of another local. */
export function keyIn(b: Builder, number: Value, key: Value): Value {
  return b.select(isLocal(b, number), numberedKey(b, number, key), key);
}

export function wordOffset(key: bigint): bigint {
  return 8n * BigInt.asUintN(key >> 63n ? OFFSET_BITS : 63, key);
}

export function describeWordKey(key: bigint): string {
  if (key >> 63n === 0n) return showAddress(wordOffset(key));
  return `${describeObject(BigInt.asUintN(63, key) >> BigInt(OFFSET_BITS))} + ${wordOffset(key)}`;
}

const WORDS = {
  source: { name: 'source words', fields: 6 } as Table,
  target: { name: 'target words', fields: 6 } as Table,
};
const STAMP = 4;
/** One more than the word's place in the list of written words, or zero. */
const LISTED = 5;

const fill = sideRoutine({ name: 'fill', parameters: [64, 64, 32], results: [64, 64, 64, 64] }, (b, side, key, filling, hint) => {
  const kind = b.and(filling, 3);
  const zero = constant(64, 0);
  const plain = (): Value[] => [zero, b.sext(b.eq(kind, Fill.undef), 64), zero, zero];
  if (side.policy.runsAlone) return plain();
  if (!side.policy.coversAll) {
    const place = b.and(b.add(b.lshr(filling, 2), key), IMAGES.capacity! - 1);
    b.when(b.eq(kind, Fill.image), () => b.return(b.read(IMAGES, place), zero, zero, zero));
  }
  return b.either(b.eq(kind, Fill.input), () => initialWord(b, side, key, b.lshr(filling, 2), hint), plain);
});

/** What a word holds if it was not written since its object got that stamp. `key` is the source's key for it. */
export function pristineWord(b: Builder, side: Side, key: Value, filling: Value, hint: Value): Bytes {
  return fromPlanes(b.call(fill(side.setting.source), key, filling, hint));
}

export function readWord(b: Builder, side: Side, object: ObjectRecord, key: Value, hint: Value): Bytes {
  const table = WORDS[side.role];
  const filling = stampOf(b, side, object);
  const isStale = b.ne(b.read(table, key, STAMP), b.add(filling, 1));
  const stored = (): Value[] => [0, 1, 2, 3].map((field) => b.read(table, key, field));
  const pristine = (): Value[] => {
    if (side.role === 'target' && side.policy.scrutinises) {
      const isUnmatched = b.and(isLocal(b, object.number), b.eq(object.get('partner'), 0));
      undecidedIf(
        b,
        b.and(isUnmatched, b.eq(b.and(filling, 3), Fill.input)),
        'a callee writes a local with no clear counterpart',
      );
    }
    const sourceKey = side.role === 'source' ? key : keyIn(b, b.zext(object.get('partner'), 32), key);
    return planesOf(pristineWord(b, side, sourceKey, filling, hint));
  };
  // To a solver, each word that is kept is one more that any later access may meet.
  if (side.policy.coversAll) return fromPlanes(b.either(isStale, pristine, stored));
  b.when(isStale, () => {
    pristine().forEach((plane, field) => b.write(table, key, field, plane));
    b.write(table, key, STAMP, b.add(filling, 1));
  });
  return fromPlanes(stored());
}

/** A word's key, its object, and for a local one more than the place of its word before, or zero. */
const WRITTEN = {
  source: { name: 'written by the source', fields: 3, capacity: 1 << 20 } as Table,
  target: { name: 'written by the target', fields: 3, capacity: 1 << 20 } as Table,
};
export const writtenCount = { source: globalVariable(64), target: globalVariable(64) };

/** The word must have been read first. */
export function writeWord(b: Builder, side: Side, object: ObjectRecord, key: Value, bytes: Bytes): void {
  const table = WORDS[side.role];
  planesOf(bytes).forEach((plane, field) => b.write(table, key, field, plane));
  if (side.policy.runsAlone) return;
  const proving = side.policy.coversAll;
  if (proving) b.write(table, key, STAMP, b.add(stampOf(b, side, object), 1));
  const listed = b.read(table, key, LISTED);
  // A proof lists a word again, so that the length of the list does not depend on which pointers alias.
  b.when(b.andNot(proving ? TRUE : b.eq(listed, 0), object.has(Trait.hidden)), () => {
    const list = WRITTEN[side.role];
    const place = b.increment(writtenCount[side.role]);
    undecidedIf(b, b.eq(place, list.capacity!), 'too much memory was written');
    b.write(list, place, 0, key);
    b.write(list, place, 1, b.zext(object.number, 64));
    b.write(table, key, LISTED, b.select(b.eq(listed, 0), b.add(place, 1), listed));
    if (proving) return;
    b.when(isLocal(b, object.number), () => {
      b.write(list, place, 2, object.get('lastWritten'));
      object.set('lastWritten', b.add(place, 1));
    });
  });
}

export function forEachWritten(b: Builder, side: Side, body: (key: Value, number: Value) => void): void {
  const list = WRITTEN[side.role];
  b.forRange(0, b.get(writtenCount[side.role]), (place) => body(b.read(list, place, 0), b.zext(b.read(list, place, 1), 32)));
}

/** Not for a proof. */
export function forEachWrittenIn(b: Builder, side: Side, local: ObjectRecord, body: (key: Value) => void): void {
  const list = WRITTEN[side.role];
  const link = b.variable(64, local.get('lastWritten'));
  b.loop((exit) => {
    b.jumpIf(b.eq(b.get(link), 0), exit);
    const place = b.sub(b.get(link), 1);
    body(b.read(list, place, 0));
    b.set(link, b.read(list, place, 2));
  });
}

/** Whether the word is among the first `count` that the side wrote. */
export function wasWritten(b: Builder, side: Side, key: Value, count: Value): Value {
  return b.ult(b.sub(b.read(WORDS[side.role], key, LISTED), 1), count);
}

/** Zero while stores are not compared. */
const comparedStores = globalVariable(2);
const STORES_TO = { arguments: 1, 'arguments and globals': 2 } as const;
const STORED = {
  source: { name: 'bits that the source stored', fields: 1 } as Table,
  target: { name: 'bits that the target stored', fields: 1 } as Table,
};

/** From here on, the target may store only to those bytes of that memory which the source stores to. */
export function compareStoresTo(b: Builder, memory: keyof typeof STORES_TO): void {
  b.set(comparedStores, STORES_TO[memory]);
}

/** Where `condition` holds, the stores of `body` are not compared. */
export function excusingNewStores(b: Builder, condition: Value, body: () => void): void {
  if (isZero(condition)) return body();
  const before = b.get(comparedStores);
  b.set(comparedStores, b.select(condition, constant(2, 0), before));
  body();
  b.set(comparedStores, before);
}

/** While stores are compared: whether that side has stored to any of the bytes, which lie in one word of an input object. */
export function hasStored(b: Builder, role: Side['role'], address: Value, size = 1): Value {
  const bits = b.lshr(b.read(STORED[role], b.lshr(address, 3)), b.shl(b.and(address, 7), 3));
  return b.ne(b.extract(bits, 0, 8 * size), 0);
}

export function noteStored(b: Builder, side: Side, object: ObjectRecord, key: Value, mask: Value): void {
  if (side.policy.runsAlone) return;
  const table = STORED[side.role];
  const isCompared = b.andNot(b.ne(b.get(comparedStores), 0), isLocal(b, object.number));
  b.when(isCompared, () => b.write(table, key, 0, b.or(b.read(table, key), mask)));
}

export function hasNewStore(b: Builder, object: ObjectRecord, key: Value): Value {
  const isCompared = b.or(isKind(b, object.number, Kind.input), b.eq(b.get(comparedStores), STORES_TO['arguments and globals']));
  return b.either(
    b.and(b.ne(b.get(comparedStores), 0), isCompared),
    () => [b.ne(b.andNot(b.read(STORED.target, key), b.read(STORED.source, key)), 0)],
    () => [FALSE],
  )[0];
}
