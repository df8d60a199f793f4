// Loads and stores of bytes, with the checks that make them undefined.
import { watchForRaces } from '../workgroup/races.ts';
import { followsLoans } from './loans.ts';
import { hasReadUnwritten, isWatched, watchAccess } from './watch.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Value } from '../../core/language/program.ts';
import { framesForbid } from '../calls/frames.ts';
import { input, rare } from '../values/inputs.ts';
import { approximatedIf, undefinedBehaviour, undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { notePages, noteUse } from './footprint.ts';
import { Hint } from './hint.ts';
import { ALIGNMENT_SHIFT, freedTrait, OBJECT_IS_CONSTANT, ObjectRecord, PROVENANCE_SHIFT, spans, Trait } from './objects.ts';
import { expose, type FlatPointer, resolve } from './pointers.ts';
import { ANYWHERE, hasAny, isLocal, NO_OBJECT, Tag } from './provenance.ts';
import { type Bytes, everyByte, fromPlanes, Mark, noteStored, planesOf, readWord, wordKey, writeWord } from './words.ts';

export const Access = { readArgument: 1, writeArgument: 2, readOther: 4, writeOther: 8 } as const;

/** The `Access` bits that the function being compared has ruled out. */
export const forbiddenAccess = { source: globalVariable(32), target: globalVariable(32) };

/** How many callees so far could have freed the caller's objects. */
export const freeingCalls = { source: globalVariable(64), target: globalVariable(64) };

/** No unknown callee frees an object with one of these traits. */
const NEVER_FREED = Trait.lasting | Trait.private | Trait.constant;

function isGone(b: Builder, side: Side, object: ObjectRecord, provenance: Value, spared: number): Value {
  const freed = object.has(freedTrait(side));
  if (side.policy.runsAlone && !side.policy.hasGenerations) return freed;
  if (side.policy.hasGenerations) {
    return b.or(freed, b.and(isLocal(b, provenance), b.ne(b.extract(object.get('traits'), PROVENANCE_SHIFT, 32), provenance)));
  }
  const calls = b.get(freeingCalls[side.role]);
  const atRisk = b.all(b.ne(calls, 0), b.not(isLocal(b, provenance)), b.not(object.has(spared)));
  return b.either(
    atRisk,
    () => {
      const key = b.zext(object.number, 64);
      const byCall = b.zext(input(b, side.setting, 'freed by call', 2, rare(8), key), 64);
      const later = side.policy.samples ? 0 : b.zext(input(b, side.setting, 'freed later', 32, rare(8), key), 64);
      return [b.or(freed, b.ult(b.sub(b.add(byCall, later), 1), calls))];
    },
    () => [freed],
  )[0];
}

export const OUTSIDE_LIFETIME = {
  read: 'reads a stack object outside its lifetime',
  write: 'writes to a stack object outside its lifetime',
};
const OUT_OF_BOUNDS = 'accesses memory out of bounds';

/** Returns the object of a resolved provenance, once it is known to be live and to span the range. */
function reach(
  b: Builder,
  side: Side,
  provenance: Value,
  address: Value,
  size: Value,
  align: Value,
  spared = NEVER_FREED,
): ObjectRecord {
  const object = new ObjectRecord(b, side, provenance);
  // The bounds imply this. Said alone, it spares a solver the case of null from here on.
  if (side.policy.coversAll) undefinedIf(b, side, b.and(b.eq(object.number, NO_OBJECT), b.ne(size, 0)), OUT_OF_BOUNDS);
  b.when(b.ne(provenance, ANYWHERE), () => {
    undefinedIf(b, side, b.not(spans(b, side, object, address, b.add(address, size))), OUT_OF_BOUNDS);
    undefinedIf(b, side, isGone(b, side, object, provenance, spared), 'accesses freed memory');
    // A local may be put anywhere that its own alignment allows.
    const promised = b.shl(constant(64, 1), b.and(b.lshr(object.get('traits'), ALIGNMENT_SHIFT), 63));
    const misaligned = b.or(b.ne(b.and(address, b.sub(align, 1)), 0), b.and(isLocal(b, provenance), b.ugt(align, promised)));
    undefinedIf(b, side, misaligned, 'accesses memory with less alignment than it claims');
  });
  notePages(b, side, address, size);
  return object;
}

/** Whether the attributes of the function being compared, or of the calls under way, rule out such an access. */
function isRuledOut(b: Builder, side: Side, object: ObjectRecord, provenance: Value, writes: boolean): Value {
  const [argument, other] = writes ? [Access.writeArgument, Access.writeOther] : [Access.readArgument, Access.readOther];
  const access = b.select(hasAny(b, provenance, Tag.argument), constant(32, argument), other);
  const unseen = b.or(b.andNot(isLocal(b, provenance), hasAny(b, provenance, Tag.argument)), object.has(Trait.constant));
  // What a wild pointer is based on is not known, so a strict side gets the benefit of the doubt.
  const forbidden = b.andNot(
    b.ne(b.and(b.get(forbiddenAccess[side.role]), access), 0),
    side.policy.mayDoMore ? unseen : b.or(unseen, b.eq(provenance, 0)),
  );
  const limited = b.andNot(framesForbid(b, side, object.number, writes ? 'write' : 'read'), object.has(Trait.constant));
  return b.any(forbidden, limited, hasAny(b, provenance, writes ? Tag.noWrite : Tag.noRead));
}

const GIVEN_UP = 'accesses a stack frame that a tail call has given up';

/** LLVM joins what a function says with what it does. So one that says it only writes, and only reads, gets `memory(none)`. */
const sourceReadWriteOnly = globalVariable(1);

/** Whether the source has loads, and a `memory(...)` that rules some out. Passes speculate a load without regard to that. */
export const sourceLimitsReads = globalVariable(1);

/** Whether a read of the source is allowed only because metadata calls it constant. A pass may drop that, and keep the promise. */
export const sourceNeededMetadata = globalVariable(1);

const returnPoison = (b: Builder): void =>
  b.return(constant(64, 0), constant(64, 0), constant(64, everyByte(Mark.poison)), constant(64, 0));

/**
 * Call this in a load. Returns whether the memory may only be written: reading it is then allowed, but gives poison until it has
 * been. A read that may have been speculated gives poison too, since `memory(...)` speaks only of what can be observed.
 */
function requireReadable(b: Builder, side: Side, object: ObjectRecord, provenance: Value): Value {
  if (side.policy.runsAlone) return FALSE;
  undefinedIf(b, side, object.has(Trait.barred), GIVEN_UP);
  const isExempt = side.policy.isAccused ? b.get(sourceNeededMetadata) : FALSE;
  const ruledOut = b.andNot(isRuledOut(b, side, object, provenance, false), isExempt);
  b.when(ruledOut, () => {
    const untouchable = isRuledOut(b, side, object, provenance, true);
    approximatedIf(b, side, b.not(untouchable), 'a read of write-only memory');
    const isFollowed = followsLoans(side) ? b.get(isWatched[side.role]) : FALSE;
    if (side.policy.isForgiven) b.set(sourceReadWriteOnly, TRUE);
    const isExcused = side.policy.isAccused ? b.get(sourceReadWriteOnly) : FALSE;
    const isForbidden = b.andNot(b.or(untouchable, b.not(isFollowed)), isExcused);
    if (side.policy.isAccused)
      b.when(b.all(isForbidden, b.get(sourceLimitsReads), b.not(hasAny(b, provenance, Tag.noRead))), () => returnPoison(b));
    undefinedIf(b, side, isForbidden, 'reads memory that its attributes rule out');
  });
  return ruledOut;
}

function requireNotConstant(b: Builder, side: Side, object: ObjectRecord): void {
  const { policy, inputs } = side.setting;
  undefinedIf(b, side, object.has(Trait.constant), 'writes to constant memory');
  if (!policy.samples) return;
  if (side.role === 'source') return object.add(Trait.writable);
  b.when(b.andNot(b.ne(object.number, ANYWHERE), object.has(Trait.writable)), () => {
    inputs.suggest(b, OBJECT_IS_CONSTANT, TRUE, b.zext(object.number, 64));
    b.trap(undefinedBehaviour(side, 'writes to constant memory'));
  });
}

function requireWritable(b: Builder, side: Side, object: ObjectRecord, provenance: Value): void {
  undefinedIf(b, side, object.has(Trait.dormant), OUTSIDE_LIFETIME.write);
  if (!side.policy.runsAlone) {
    undefinedIf(b, side, object.has(Trait.barred), GIVEN_UP);
    undefinedIf(b, side, isRuledOut(b, side, object, provenance, true), 'writes memory that its attributes rule out');
  }
  requireNotConstant(b, side, object);
}

const lowBytes = (b: Builder, size: Value): Value => b.lshr(constant(64, -1), b.sub(constant(64, 64), b.shl(size, 3)));

/** Whether the access goes on into the next word. The alignment settles this early for a solver. */
function straddles(b: Builder, object: ObjectRecord, address: Value, size: Value, align: Value): Value {
  return b.and(b.or(b.ult(align, size), b.eq(object.number, ANYWHERE)), b.ugt(b.add(b.and(address, 7), size), 8));
}

const load = sideRoutine(
  { name: 'load', parameters: [32, 64, 64, 64, 32], results: [64, 64, 64, 64] },
  (b, side, pointer, address, size, align, hint) => {
    const provenance = resolve(b, side, pointer, address);
    const object = reach(b, side, provenance, address, size, align);
    noteUse(b, side, provenance, address, size, 'load');
    const writeOnly = requireReadable(b, side, object, pointer);
    b.when(object.has(Trait.dormant), () => {
      // Releases differ on this: undefined behaviour in old ones, poison in new ones.
      if (side.policy.mayDoMore) b.trap(undefinedBehaviour(side, OUTSIDE_LIFETIME.read));
      else returnPoison(b);
    });
    const shift = b.shl(b.and(address, 7), 3);
    const key = wordKey(b, object, address);
    const read = (next: 0 | 1, place: (value: Value) => Value): Value[] => {
      const word = readWord(b, side, object, b.add(key, next), hint);
      watchForRaces(b, side, () => ({
        key: b.add(key, next),
        address: b.add(address, 8 * next),
        bytes: place(lowBytes(b, size)),
      }));
      const poisoned = watchAccess(b, side, () => {
        const bytes = place(lowBytes(b, size));
        return { pointer, provenance, address: b.add(address, 8 * next), bytes, changed: bytes, writes: FALSE, writeOnly };
      });
      return planesOf({ ...word, marks: b.or(word.marks, b.and(poisoned, everyByte(Mark.poison))) });
    };
    const first = read(0, (value) => b.shl(value, shift)).map((plane) => b.lshr(plane, shift));
    const planes = b.either(
      straddles(b, object, address, size, align),
      () => {
        const next = read(1, (value) => b.lshr(value, b.sub(constant(64, 64), shift)));
        return first.map((plane, index) => b.or(plane, b.shl(next[index], b.sub(constant(64, 64), shift))));
      },
      () => first,
    );
    const isAddress = b.all(b.eq(hint, Hint.i64), b.ne(planes[3], 0), b.eq(size, 8));
    if (side.policy.mayDoMore) b.when(isAddress, () => expose(b, side, b.zext(planes[3], 32), planes[0]));
    return planes;
  },
);

/** LICM reads write-only memory and stores it back unchanged, which nobody can observe. */
function putsBack(b: Builder, side: Side, marks: Value, bytes: Value, changed: Value): Value {
  if (!side.policy.isAccused) return FALSE;
  const isAllPoison = b.eq(b.andNot(b.and(bytes, everyByte(Mark.poison)), marks), 0);
  return b.all(b.get(hasReadUnwritten), isAllPoison, b.eq(changed, 0));
}

function storeRoutine(checked: boolean): ReturnType<typeof sideRoutine> {
  return sideRoutine(
    { name: 'store', parameters: [32, 64, 64, 64, 64, 64, 64, 64] },
    (b, side, pointer, address, size, align, ...planes) => {
      const provenance = checked ? resolve(b, side, pointer, address) : pointer;
      const object = checked ? reach(b, side, provenance, address, size, align) : new ObjectRecord(b, side, provenance);
      if (checked) requireWritable(b, side, object, pointer);
      if (checked) noteUse(b, side, provenance, address, size, 'store');
      const key = wordKey(b, object, address);
      const merge = (next: 0 | 1, place: (value: Value) => Value): void => {
        const [bytes, stored] = [place(lowBytes(b, size)), fromPlanes(planes.map(place))];
        const before = readWord(b, side, object, b.add(key, next), constant(32, Hint.none));
        const differing = b.and(b.xor(before.bits, stored.bits), bytes);
        if (checked) {
          noteStored(b, side, object, b.add(key, next), bytes);
          watchForRaces(b, side, () => {
            const otherMarks = b.and(b.xor(before.marks, stored.marks), everyByte(Mark.poison));
            const changed = b.or(b.or(differing, otherMarks), b.xor(before.undef, stored.undef));
            return { key: b.add(key, next), address: b.add(address, 8 * next), bytes, changed };
          });
          watchAccess(b, side, () => {
            const changed = b.join(b.split(differing, 8).map((byte) => b.sext(b.ne(byte, 0), 8)));
            return { pointer, provenance, address: b.add(address, 8 * next), bytes, changed, writes: TRUE, writeOnly: FALSE };
          });
        }
        const mask = b.select(putsBack(b, side, stored.marks, bytes, differing), constant(64, 0), bytes);
        const merged = planesOf(stored).map((plane, index) => b.blend(mask, plane, planesOf(before)[index]));
        writeWord(b, side, object, b.add(key, next), fromPlanes(merged));
      };
      const shift = b.shl(b.and(address, 7), 3);
      merge(0, (value) => b.shl(value, shift));
      b.when(straddles(b, object, address, size, align), () =>
        merge(1, (value) => b.lshr(value, b.sub(constant(64, 64), shift))),
      );
    },
  );
}
const store = storeRoutine(true);
const initialise = storeRoutine(false);

/** Up to eight bytes, in planes of 64 bits. What lies above `size` bytes is arbitrary. */
export function loadWord(
  b: Builder,
  side: Side,
  from: FlatPointer,
  size: Operand,
  align: Operand = 1,
  hint: Hint = Hint.none,
): Bytes {
  return fromPlanes(b.call(load(side), from.object, from.address, size, align, hint));
}

export function storeWord(b: Builder, side: Side, to: FlatPointer, bytes: Bytes, size: Operand, align: Operand = 1): void {
  b.call(store(side), to.object, to.address, size, align, ...planesOf(bytes));
}

export function advance(b: Builder, pointer: FlatPointer, offset: Operand): FlatPointer {
  return { object: pointer.object, address: b.add(pointer.address, offset) };
}

export function loadBytes(b: Builder, side: Side, from: FlatPointer, size: number, align = 1, hint: Hint = Hint.none): Bytes {
  if (size <= 8) return fromPlanes(planesOf(loadWord(b, side, from, size, align, hint)).map((plane) => b.zext(plane, size * 8)));
  const parts: Value[][] = [[], [], [], []];
  for (let offset = 0; offset < size; offset += 8) {
    const length = Math.min(8, size - offset);
    const word = loadWord(b, side, advance(b, from, offset), length, offset === 0 ? align : Math.min(align, 8), hint);
    planesOf(word).forEach((plane, index) => parts[index].push(b.zext(plane, length * 8)));
  }
  return fromPlanes(parts.map((plane) => b.join(plane)));
}

function storeParts(b: Builder, routine: ReturnType<typeof store>, to: FlatPointer, bytes: Bytes, align: number): void {
  const planes = planesOf(bytes).map((plane) => b.split(plane, 64));
  planes[0].forEach(({ width }, part) => {
    const word = planes.map((plane) => b.zext(plane[part], 64));
    b.call(routine, to.object, b.add(to.address, part * 8), width / 8, part === 0 ? align : Math.min(align, 8), ...word);
  });
}

export function storeBytes(b: Builder, side: Side, to: FlatPointer, bytes: Bytes, align = 1): void {
  storeParts(b, store(side), to, bytes, align);
}

/** A store with no checks, which gives a constant its value. */
export function initialiseBytes(b: Builder, side: Side, to: FlatPointer, bytes: Bytes): void {
  storeParts(b, initialise(side), to, bytes, 1);
}

/** Bytes that hold a defined integer. */
export function plainBytes(bits: Value): Bytes {
  const zero = constant(bits.width, 0);
  return { bits, undef: zero, marks: zero, provenance: zero };
}

const dereference = sideRoutine(
  { name: 'dereference', parameters: [32, 64, 64, 64, 1, 1] },
  (b, side, provenance, address, size, align, lasts, isVouchedFor) => {
    const spared = NEVER_FREED | (side.policy.isAccused ? Trait.vouchedFor : 0);
    const object = reach(b, side, resolve(b, side, provenance, address), address, size, align, spared);
    b.when(lasts, () => object.add(Trait.lasting));
    b.when(isVouchedFor, () => object.add(Trait.vouchedFor));
  },
);

/** Whether no callee frees a range afterwards. With `as a promise` one may, but only an access to it is then a fault. */
export type Lasting = boolean | 'as a promise';

/** Undefined unless the range could be accessed. */
export function requireDereferenceable(
  b: Builder,
  side: Side,
  pointer: FlatPointer,
  size: Operand,
  align: Operand = 1,
  lasts: Lasting = false,
): void {
  const holds = (kind: Lasting): Value => (lasts === kind && side.role === 'source' ? TRUE : FALSE);
  b.call(dereference(side), pointer.object, pointer.address, size, align, holds(true), holds('as a promise'));
}

const permitStores = sideRoutine({ name: 'permitStores', parameters: [32, 64] }, (b, side, pointer, address) => {
  requireNotConstant(b, side, new ObjectRecord(b, side, resolve(b, side, pointer, address)));
});

/** Undefined if the pointer's object is constant. */
export function requireStoresAllowed(b: Builder, side: Side, { object, address }: FlatPointer): void {
  b.call(permitStores(side), object, address);
}
