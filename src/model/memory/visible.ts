// The memory that a caller or callee can see. The source runs first and leaves snapshots, which the target must refine.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { explain, explains } from '../explain.ts';
import { approximatedIf, mismatch, Reason, spendSteps, undecidedIf } from '../outcomes.ts';
import { type Setting, type Side, sideRoutine } from '../setting.ts';
import { showDifferingWord } from './display.ts';
import { capture, requireSamePointer, sourceReturned } from './escapes.ts';
import { Hint } from './hint.ts';
import { requireSameFrees } from './locals.ts';
import { freedTrait, ObjectRecord, requireDisjointObjects, Trait } from './objects.ts';
import { hasAny, isKind, isLocal, Kind, NUMBER_BITS, Tag } from './provenance.ts';
import { mayBeMerged } from './twins.ts';
import {
  type Bytes,
  bytesAtPlace,
  everyByte,
  forEachWritten,
  fromPlanes,
  hasNewStore,
  isTorn,
  keyIn,
  Mark,
  markedBits,
  planesOf,
  pristineWord,
  readWord,
  stampOf,
  wasWritten,
  withoutPlaces,
  writtenCount,
} from './words.ts';

const NEW_STORE = 'stores to a byte that the source does not, which another thread may be using';
const POISON_IN_MEMORY = 'leaves poison in memory';
export const UNDEF_TO_POISON = 'has poison where the source has undef';

const SNAPSHOTS: Table = { name: 'snapshots', fields: 6, capacity: 1 << 16 };
const snapshotLength = globalVariable(64);
const NO_HINT = constant(32, Hint.none);
const TAGS = BigInt(2 ** 32 - 2 ** NUMBER_BITS) * 0x100000001n;

/** A pointer that starts later in the word leaves its number in higher bytes, where it would read as tags. */
function startsPointer(b: Builder, side: Side, { provenance, marks }: Bytes): Value {
  return b.all(b.ne(b.and(provenance, 0xffff), 0), b.eq(b.lshr(provenance, 32), 0), b.not(isTorn(b, side, marks)));
}

/** Where a snapshot lies, and how many words the source had written by then. */
export type Snapshot = readonly Value[];

/** `only`, unless it is zero, is the one object that can be seen. */
function isVisible(b: Builder, side: Side, object: ObjectRecord, only: Value): Value {
  const reachable = b.select(
    b.eq(only, 0),
    b.select(isLocal(b, object.number), object.has(Trait.escaped), b.not(object.has(Trait.private))),
    FALSE,
  );
  const atEnd = b.select(
    isLocal(b, object.number),
    b.and(isKind(b, object.number, Kind.heap), object.has(Trait.escaped)),
    b.not(object.has(Trait.fresh)),
  );
  const seen = b.select(b.eq(only, AT_END), atEnd, b.or(reachable, b.eq(only, object.number)));
  return b.andNot(seen, object.has(freedTrait(side) | Trait.dormant | Trait.hidden));
}

/** What the caller sees when the function has returned, and what any callee sees. */
const AT_END = constant(32, -1);
export const ALL_REACHABLE = constant(32, 0);

const take = sideRoutine({ name: 'takeSnapshot', parameters: [32], results: [64, 64, 64] }, (b, side, only) => {
  const start = b.get(snapshotLength);
  b.when(b.ne(only, AT_END), () => spendSteps(b, side, b.zext(b.lshr(b.get(writtenCount.source), 2), 32)));
  forEachWritten(b, side, (key, number) => {
    const object = new ObjectRecord(b, side, number);
    b.when(isVisible(b, side, object, only), () => {
      const word = readWord(b, side, object, key, NO_HINT);
      const place = b.increment(snapshotLength);
      undecidedIf(b, b.eq(place, SNAPSHOTS.capacity!), 'too much memory was written');
      [...planesOf(word), key, b.zext(number, 64)].forEach((value, field) => b.write(SNAPSHOTS, place, field, value));
    });
  });
  return [start, b.get(snapshotLength), b.get(writtenCount.source)];
});

export function takeSnapshot(b: Builder, setting: Setting, only: Value): Snapshot {
  return b.call(take(setting.source), only);
}

/** Whether the words differ only in that a pointer, wherever it starts, has gained the promise not to be captured. */
function gainsNoCapture(b: Builder, side: Side, before: Bytes, after: Bytes, free: Value): Value {
  if (side.policy.coversAll) return FALSE;
  const taggedByte = Math.log2(Tag.noCapture) / 8;
  const candidates = side.policy.scrutinises ? bytesAtPlace(b, after.marks, taggedByte) : constant(64, everyByte(1));
  const differing = b.andNot(b.xor(before.provenance, after.provenance), free);
  const gained = b.and(b.and(differing, after.provenance), candidates);
  return b.all(b.ne(after.bits, 0), b.ne(gained, 0), b.eq(b.andNot(differing, markedBits(b, candidates, 1)), 0));
}

const refineWord = sideRoutine(
  { name: 'refineWord', parameters: [32, 64, 64, 64, 64, 64, 64, 64, 64, 64] },
  (b, side, number, key, ...planes) => {
    const [before, after] = [fromPlanes(planes), fromPlanes(planes.slice(4))];
    if (!side.policy.coversAll) {
      const [one, other] = [b.zext(before.provenance, 32), b.zext(after.provenance, 32)];
      const areWhole = b.all(startsPointer(b, side, before), startsPointer(b, side, after), b.eq(before.marks, after.marks));
      b.when(areWhole, () => b.when(mayBeMerged(b, side.setting.source, one, before.bits, other, after.bits), () => b.return()));
      // What only one side has lies at an address that means nothing to the other.
      const isLone = (object: Value): Value => new ObjectRecord(b, side, object).has(Trait.static);
      b.when(b.and(areWhole, b.ne(before.bits, after.bits)), () =>
        undecidedIf(b, b.or(isLone(one), isLone(other)), 'a pointer to a global has no clear counterpart'),
      );
    }
    const free = b.or(markedBits(b, before.marks, Mark.poison), before.undef);
    const local = markedBits(b, b.or(before.marks, after.marks), Mark.localAddress);
    const poisoned = b.andNot(markedBits(b, after.marks, Mark.poison), markedBits(b, before.marks, Mark.poison));
    const differing = b.andNot(b.or(after.undef, b.andNot(b.xor(before.bits, after.bits), local)), free);
    if (explains(side.setting)) {
      const shown = [
        number,
        key,
        new ObjectRecord(b, side.setting.source, number).get('low'),
        b.or(poisoned, differing),
        ...planes,
      ];
      explain(b, 'difference', 'memory', shown, showDifferingWord);
    }
    b.trapIf(b.ne(b.andNot(poisoned, before.undef), 0), mismatch(Reason.memory, POISON_IN_MEMORY));
    b.trapIf(b.ne(differing, 0), mismatch(Reason.memory));
    if (!side.setting.pardons('undef to poison')) b.trapIf(b.ne(poisoned, 0), mismatch(Reason.memory, UNDEF_TO_POISON));

    const provenanceDiffers = b.ne(b.andNot(b.or(b.xor(before.provenance, after.provenance), local), free), 0);
    b.when(provenanceDiffers, () => {
      b.trapIf(
        gainsNoCapture(b, side, before, after, free),
        mismatch(Reason.moreDefined, 'captures a pointer that it promised not to'),
      );
      const whole = b.all(
        startsPointer(b, side, before),
        startsPointer(b, side, after),
        b.eq(free, 0),
        b.or(b.eq(local, 0), b.eq(local, -1)),
      );
      const isNull = b.eq(b.or(before.bits, free), 0);
      const sameObjects = b.eq(b.or(b.and(b.xor(before.provenance, after.provenance), ~TAGS), local), 0);
      approximatedIf(b, side, b.not(b.any(whole, isNull, sameObjects)), 'provenance in memory');
      const pointer = (bytes: Bytes): { object: Value; address: Value } => ({
        object: b.zext(bytes.provenance, 32),
        address: bytes.bits,
      });
      // Half a word of a narrow pointer is no address to compare.
      const otherMarks = withoutPlaces(b, b.xor(before.marks, after.marks));
      const comparable = b.and(whole, b.or(b.eq(otherMarks, 0), b.eq(otherMarks, everyByte(Mark.localAddress))));
      b.when(comparable, () => requireSamePointer(b, side.setting, Reason.memory, pointer(before), pointer(after)));
    });
  },
);

const compare = sideRoutine({ name: 'compareSnapshot', parameters: [32, 64, 64, 64] }, (b, target, only, start, end, written) => {
  const { source } = target.setting;
  const counterpart = (side: Side, number: Value): Value =>
    b.select(isLocal(b, number), b.zext(new ObjectRecord(b, side, number).get('partner'), 32), number);
  const refine = (number: Value, key: Value, before: Bytes, after: Bytes): void =>
    void b.call(refineWord(target), number, key, ...planesOf(before), ...planesOf(after));

  b.forRange(start, end, (place) => {
    const [key, number] = [b.read(SNAPSHOTS, place, 4), b.zext(b.read(SNAPSHOTS, place, 5), 32)];
    const object = new ObjectRecord(b, target, counterpart(source, number));
    b.when(b.or(b.not(isLocal(b, number)), isLocal(b, object.number)), () => {
      const before = fromPlanes([0, 1, 2, 3].map((field) => b.read(SNAPSHOTS, place, field)));
      refine(number, key, before, readWord(b, target, object, keyIn(b, object.number, key), NO_HINT));
    });
  });

  b.when(b.eq(only, AT_END), () => requireSameFrees(b, target));
  forEachWritten(b, target, (key, number) => {
    const object = new ObjectRecord(b, target, number);
    // A local that the source never wrote may be anything there.
    const seen = b.andNot(isVisible(b, target, object, only), isLocal(b, number));
    const freed = b.and(b.eq(only, AT_END), object.has(Trait.freedBySource));
    b.when(b.andNot(seen, b.or(freed, wasWritten(b, source, key, written))), () => {
      refine(
        number,
        key,
        pristineWord(b, source, key, stampOf(b, target, object), NO_HINT),
        readWord(b, target, object, key, NO_HINT),
      );
    });
    const isShared = b.andNot(b.and(seen, b.eq(only, AT_END)), b.or(freed, object.has(Trait.private)));
    b.when(isShared, () => b.trapIf(hasNewStore(b, object, key), mismatch(Reason.memory, NEW_STORE)));
  });
});

/** `only` is what it was for the source, but names a local by the target's number. */
export function compareSnapshot(b: Builder, setting: Setting, only: Value, snapshot: Snapshot): void {
  b.call(compare(setting.target), only, ...snapshot);
}

const captureStored = sideRoutine({ name: 'captureStored' }, (b, side) => {
  forEachWritten(b, side, (key, number) => {
    const object = new ObjectRecord(b, side, number);
    b.when(isVisible(b, side, object, AT_END), () => {
      const word = readWord(b, side, object, key, NO_HINT);
      const [provenance, marks] = [word.provenance, withoutPlaces(b, word.marks)];
      const isPointer = b.and(startsPointer(b, side, word), b.eq(b.and(marks, everyByte(Mark.poison)), 0));
      const mayBeLocal = b.eq(b.eq(marks, everyByte(Mark.localAddress)), isLocal(b, provenance));
      b.when(b.and(isPointer, mayBeLocal), () => {
        // A pointer that was stored over part of another can also read as this tag.
        approximatedIf(b, side, hasAny(b, provenance, Tag.noCapture), 'provenance in memory');
        capture(b, side, b.zext(provenance, 32));
      });
    });
  });
});

/** Hands the caller each pointer that the side has left in memory that the caller sees. */
export function captureStoredPointers(b: Builder, side: Side): void {
  b.call(captureStored(side));
}

/** Call this when the source has finished, and pass the result to `compareFinalMemory` when the target has. */
export function finalSnapshot(b: Builder, setting: Setting, storesPointers = false): Snapshot {
  requireDisjointObjects(b, setting.source);
  if (storesPointers) captureStoredPointers(b, setting.source);
  return takeSnapshot(b, setting, AT_END);
}

export function compareFinalMemory(b: Builder, setting: Setting, snapshot: Snapshot, storesPointers = false): void {
  // Passes put a `nocapture` pointer in the place of poison. So a fault needs one that the source stored, which the comparison finds.
  if (storesPointers && setting.policy.coversAll) captureStoredPointers(b, setting.target);
  b.set(sourceReturned, 1);
  compareSnapshot(b, setting, AT_END, snapshot);
}
