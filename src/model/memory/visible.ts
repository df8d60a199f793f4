// The memory that a caller or callee can see. The source runs first and leaves snapshots, which the target must refine.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { approximatedIf, mismatch, Reason, spendSteps, undecidedIf } from '../outcomes.ts';
import { type Setting, type Side, sideRoutine } from '../setting.ts';
import { capture, escapeThroughMemory, ESCAPING, forEachEscaped, handedOnCount, sourceReturned } from './escapes.ts';
import { Hint } from './hint.ts';
import { givesFullAccess } from './loans.ts';
import { requireSameFrees } from './locals.ts';
import { freedTrait, ObjectRecord, requireDisjointObjects, Trait } from './objects.ts';
import { hasAny, isKind, isLocal, Kind, NO_OBJECT, Tag } from './provenance.ts';
import { holdsPointer, refineWord } from './word-refinement.ts';
import {
  type Bytes,
  everyByte,
  Fill,
  forEachWritten,
  forEachWrittenIn,
  fromPlanes,
  hasNewStore,
  keyIn,
  Mark,
  planesOf,
  pristineWord,
  readWord,
  stampOf,
  wasWritten,
  wordKey,
  writtenCount,
} from './words.ts';

const NEW_STORE = 'stores to a byte that the source does not, which another thread may be using';

/** A row has a word's four planes. Or it stands for the rest of a local: its key is `UNWRITTEN`, and it has the local's stamp. */
const SNAPSHOTS: Table = { name: 'snapshots', fields: 6, capacity: 1 << 16 };
const [KEY, OBJECT] = [4, 5];
const UNWRITTEN = constant(64, -1);
const snapshotLength = globalVariable(64);
const NO_HINT = constant(32, Hint.none);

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
    b.not(object.has(Trait.fresh | Trait.deadAtEnd)),
  );
  const seen = b.select(b.eq(only, AT_END), atEnd, b.or(reachable, b.eq(only, object.number)));
  return b.andNot(seen, object.has(freedTrait(side) | Trait.dormant | Trait.hidden));
}

/** What the caller sees when the function has returned, and what any callee sees. */
const AT_END = constant(32, -1);
export const ALL_REACHABLE = constant(32, 0);

/**
 * A local comes after the pointer that leads to it, which tells the target's counterpart, and `visit` may let more escape.
 * A proof ends at such a pointer.
 */
function forEachVisibleWord(
  b: Builder,
  side: Side,
  only: Value,
  visit: (number: Value, key: Value) => void,
  enter?: (local: ObjectRecord) => void,
): void {
  forEachWritten(b, side, (key, number) =>
    b.when(b.not(isLocal(b, number)), () =>
      b.when(isVisible(b, side, new ObjectRecord(b, side, number), only), () => visit(number, key)),
    ),
  );
  forEachEscaped(b, side, (local) =>
    b.when(isVisible(b, side, local, only), () => {
      enter?.(local);
      forEachWrittenIn(b, side, local, (key) => visit(local.number, key));
    }),
  );
}

function addRow(b: Builder, number: Value, key: Value, contents: readonly Value[]): void {
  const place = b.increment(snapshotLength);
  undecidedIf(b, b.eq(place, SNAPSHOTS.capacity!), 'too much memory was written');
  contents.forEach((value, field) => b.write(SNAPSHOTS, place, field, value));
  b.write(SNAPSHOTS, place, KEY, key);
  b.write(SNAPSHOTS, place, OBJECT, b.zext(number, 64));
}

/** Whoever can read the word can go on to the local that it points to. An escape is for all uses and for good, or not at all. */
function followPointer(b: Builder, side: Side, word: Bytes): void {
  const object = b.zext(word.provenance, 32);
  b.when(b.and(isLocal(b, object), holdsPointer(b, side, word)), () =>
    b.when(givesFullAccess(b, side, object), () => escapeThroughMemory(b, side, object)),
  );
}

const noteWord = sideRoutine({ name: 'noteWord', parameters: [32, 64, 32] }, (b, side, number, key, only) => {
  const word = readWord(b, side, new ObjectRecord(b, side, number), key, NO_HINT);
  addRow(b, number, key, planesOf(word));
  // Any part of an address may be enough for a callee, and what it then does could keep the source defined.
  approximatedIf(b, side, b.ne(b.and(word.marks, everyByte(Mark.localAddress)), 0), ESCAPING);
  if (!side.policy.coversAll) b.when(b.eq(only, ALL_REACHABLE), () => followPointer(b, side, word));
});

const take = sideRoutine({ name: 'takeSnapshot', parameters: [32], results: [64, 64, 64] }, (b, side, only) => {
  const start = b.get(snapshotLength);
  b.when(b.ne(only, AT_END), () => spendSteps(b, side, b.zext(b.lshr(b.get(writtenCount.source), 2), 32)));
  b.when(b.ne(only, NO_OBJECT), () =>
    forEachVisibleWord(
      b,
      side,
      only,
      (number, key) => b.call(noteWord(side), number, key, only),
      (local) => addRow(b, local.number, UNWRITTEN, [stampOf(b, side, local)]),
    ),
  );
  return [start, b.get(snapshotLength), b.get(writtenCount.source)];
});

export function takeSnapshot(b: Builder, setting: Setting, only: Value): Snapshot {
  return b.call(take(setting.source), only);
}

/** The last word of a local may go on past its end, where it holds nothing. */
function withinLocal(b: Builder, local: ObjectRecord, key: Value, word: Bytes): Bytes {
  const end = local.get('high');
  const beyond = b.shl(constant(64, -1), b.shl(b.and(end, 7), 3));
  return { ...word, undef: b.or(word.undef, b.select(b.eq(key, wordKey(b, local, end)), beyond, 0)) };
}

/** Compares the word of a source's local with that of its counterpart. */
const refineLocalWord = sideRoutine(
  { name: 'refineLocalWord', parameters: [32, 64, 32, 64, 64, 64, 64] },
  (b, target, number, key, only, ...planes) => {
    const local = new ObjectRecord(b, target.setting.source, number);
    const other = new ObjectRecord(b, target, b.zext(local.get('partner'), 32));
    const after = readWord(b, target, other, keyIn(b, other.number, key), NO_HINT);
    refineAndFollow(b, target, number, key, only, withinLocal(b, local, key, fromPlanes(planes)), after);
  },
);

/** What the source's word let a callee reach, the target's does too. */
function refineAndFollow(b: Builder, target: Side, number: Value, key: Value, only: Value, before: Bytes, after: Bytes): void {
  refineWord(b, target, number, key, before, after);
  if (target.policy.coversAll) return;
  b.when(b.and(b.eq(only, ALL_REACHABLE), isLocal(b, before.provenance)), () => followPointer(b, target, after));
}

/** What the source had not written of a local is zero after `calloc`, or what a callee put there. */
function refineUnwritten(b: Builder, target: Side, local: ObjectRecord, only: Value, filling: Value, written: Value): void {
  const { source } = target.setting;
  const other = new ObjectRecord(b, target, b.zext(local.get('partner'), 32));
  const isGone = b.or(
    other.has(Trait.freedByTarget | Trait.dormant),
    b.and(b.eq(only, AT_END), isKind(b, other.number, Kind.stack)),
  );
  b.trapIf(isGone, mismatch(Reason.memory, 'has ended an object that the source keeps'));
  const refine = (key: Value): void => {
    const isInside = b.ule(key, wordKey(b, local, b.sub(local.get('high'), 1)));
    b.when(b.andNot(isInside, wasWritten(b, source, key, written)), () =>
      b.call(refineLocalWord(target), local.number, key, only, ...planesOf(pristineWord(b, source, key, filling, NO_HINT))),
    );
  };
  b.when(b.and(b.ne(b.and(filling, 3), Fill.undef), b.ne(local.get('low'), local.get('high'))), () => {
    forEachWrittenIn(b, target, other, (key) => refine(keyIn(b, local.number, key)));
    // The ends stand for all the words that neither side wrote.
    b.when(b.eq(b.and(filling, 3), Fill.zero), () =>
      [local.get('low'), b.sub(local.get('high'), 1)].forEach((address) => refine(wordKey(b, local, address))),
    );
  });
}

function refineRow(b: Builder, target: Side, place: Value, only: Value, written: Value): void {
  const [key, number] = [b.read(SNAPSHOTS, place, KEY), b.zext(b.read(SNAPSHOTS, place, OBJECT), 32)];
  const planes = [0, 1, 2, 3].map((field) => b.read(SNAPSHOTS, place, field));
  const refineShared = (): void => {
    const after = readWord(b, target, new ObjectRecord(b, target, number), key, NO_HINT);
    refineAndFollow(b, target, number, key, only, fromPlanes(planes), after);
  };
  if (target.policy.coversAll) return refineShared();
  const local = new ObjectRecord(b, target.setting.source, number);
  const refineLocal = (): void =>
    b.when(
      b.eq(key, UNWRITTEN),
      () => refineUnwritten(b, target, local, only, planes[0], written),
      () => b.call(refineLocalWord(target), number, key, only, ...planes),
    );
  b.when(isLocal(b, number), () => b.when(isLocal(b, local.get('partner')), refineLocal), refineShared);
}

const compare = sideRoutine({ name: 'compareSnapshot', parameters: [32, 64, 64, 64] }, (b, target, only, start, end, written) => {
  const { source } = target.setting;
  b.when(b.eq(only, NO_OBJECT), () => b.return());
  b.forRange(start, end, (place) => refineRow(b, target, place, only, written));

  b.when(b.eq(only, AT_END), () => requireSameFrees(b, target));
  forEachWritten(b, target, (key, number) =>
    b.when(b.not(isLocal(b, number)), () => {
      const object = new ObjectRecord(b, target, number);
      const seen = isVisible(b, target, object, only);
      const freed = b.and(b.eq(only, AT_END), object.has(Trait.freedBySource));
      b.when(b.andNot(seen, b.or(freed, wasWritten(b, source, key, written))), () => {
        const before = pristineWord(b, source, key, stampOf(b, target, object), NO_HINT);
        refineWord(b, target, number, key, before, readWord(b, target, object, key, NO_HINT));
      });
      const isShared = b.andNot(b.and(seen, b.eq(only, AT_END)), b.or(freed, object.has(Trait.private)));
      b.when(isShared, () => b.trapIf(hasNewStore(b, object, key), mismatch(Reason.memory, NEW_STORE)));
    }),
  );
});

/** `only` is what it was for the source, but names a local by the target's number. */
export function compareSnapshot(b: Builder, setting: Setting, only: Value, snapshot: Snapshot): void {
  b.call(compare(setting.target), only, ...snapshot);
}

const captureWord = sideRoutine({ name: 'captureWord', parameters: [32, 64] }, (b, side, number, key) => {
  const word = readWord(b, side, new ObjectRecord(b, side, number), key, NO_HINT);
  b.when(holdsPointer(b, side, word), () => {
    // A pointer that was stored over part of another can also read as this tag.
    approximatedIf(b, side, hasAny(b, word.provenance, Tag.noCapture), 'provenance in memory');
    capture(b, side, b.zext(word.provenance, 32));
  });
});

const captureStored = sideRoutine({ name: 'captureStored' }, (b, side) => {
  const captureAll = (): void => forEachVisibleWord(b, side, AT_END, (number, key) => b.call(captureWord(side), number, key));
  if (side.policy.coversAll) return captureAll();
  // What an allocator without a body gave has no list of its words, so each that comes into view takes another round.
  b.loop((exit) => {
    const before = b.get(handedOnCount);
    captureAll();
    b.jumpIf(b.eq(b.get(handedOnCount), before), exit);
    spendSteps(b, side, b.zext(b.lshr(b.get(writtenCount[side.role]), 2), 32));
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
