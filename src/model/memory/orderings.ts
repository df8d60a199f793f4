// What other threads can rely on. A run has one thread, so the target's atomics, fences and the accesses around them are
// compared with the source's: none may be weaker, and no access may leave a critical section.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Table, Value, Variable } from '../../core/language/program.ts';
import { mismatch, Reason, undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { hasAny } from './provenance.ts';

/** Scopes are numbered from one thread up to the whole system. */
export const WIDEST_SCOPE = 5;

const GUARANTEES = ['load', 'orderedLoad', 'store', 'orderedStore', 'update', 'acquire', 'release', 'total'] as const;
export type Guarantee = (typeof GUARANTEES)[number];

/** A bit for each guarantee in each scope up to the given one, so that a stronger operation has all bits of a weaker one. */
export function strengthOf(guarantees: readonly Guarantee[], scope = WIDEST_SCOPE): bigint {
  const scopes = (2n << BigInt(scope)) - 1n;
  return guarantees.reduce((bits, name) => bits | (scopes << BigInt(GUARANTEES.indexOf(name) * (WIDEST_SCOPE + 1))), 0n);
}

const [LOADS, STORES] = [strengthOf(['load', 'orderedLoad']), strengthOf(['store', 'orderedStore'])];
const [ORDERED_LOADS, ORDERED_STORES] = [strengthOf(['orderedLoad']), strengthOf(['orderedStore'])];
const ORDERS = strengthOf(['acquire', 'release', 'total']);
export const Plain = { load: 1n << 62n, store: 1n << 63n } as const;
/** Passes turn an update into a load or a store, so the positions of accesses to its place are not compared. */
export const BY_UPDATE = 1n << 61n;
const FENCE = 0;

/** Above the guarantees, a bit for each size of an ordered store: 1, 2, 4 and so on up to 128 bytes. */
const SIZE_SHIFT = BigInt(GUARANTEES.length * (WIDEST_SCOPE + 1));
const STORE_SIZES = 0xffn << SIZE_SHIFT;

/** What an ordered store adds to its strength. One of the target's also does for the smaller ones of the source. */
export function storeSizeOf({ role }: Side, bytes: bigint): bigint {
  return ((role === 'source' ? bytes : 2n * bytes - 1n) << SIZE_SHIFT) & STORE_SIZES;
}

const perSide = (): Record<Side['role'], Variable> => ({ source: globalVariable(64), target: globalVariable(64) });
const [acquires, releases] = [perSide(), perSide()];
const [acquireFences, releaseFences] = [perSide(), perSide()];

/** The source's operations that order others: an address, or `FENCE`, and what the target has yet to match of its strength. */
const ORDERING: Table = { name: 'ordering operations', fields: 2, capacity: 1 << 16 };
const cursor = perSide();
/** Nothing stands between the source's last fence and here, so LLVM may merge the next one with it. */
const followsFence = globalVariable(1);

const PLACES = {
  source: { name: 'places that the source accesses', fields: 10 } as Table,
  target: { name: 'places that the target accesses', fields: 10 } as Table,
};
/** The last eight hold one more than the number of acquires, or of what the name says, that came before an access. */
const Field = {
  strength: 0,
  atomics: 1,
  firstLoad: 2,
  lastLoad: 3,
  firstStore: 4,
  lastStoreByReleases: 5,
  firstLoadByReleases: 6,
  lastLoadByReleases: 7,
  /** The source's first store, and the target's first ordered one. */
  storeByReleaseFences: 8,
  /** The source's last load, and the target's first ordered one. */
  loadByAcquireFences: 9,
} as const;
const ADDRESSES: Table = { name: 'addresses that the source accesses', fields: 1, capacity: 1 << 16 };
const addressCount = globalVariable(64);

function order(b: Builder, side: Side, address: Value, strength: Value): void {
  b.increment(acquires[side.role], b.zext(hasAny(b, strength, strengthOf(['acquire'])), 64));
  b.increment(releases[side.role], b.zext(hasAny(b, strength, strengthOf(['release'])), 64));
  const isFence = b.eq(address, FENCE);
  b.increment(acquireFences[side.role], b.zext(b.and(isFence, hasAny(b, strength, strengthOf(['acquire']))), 64));
  b.increment(releaseFences[side.role], b.zext(b.and(isFence, hasAny(b, strength, strengthOf(['release']))), 64));
  if (side.role === 'source') {
    const merges = b.and(isFence, b.get(followsFence));
    const place = b.sub(b.get(cursor.source), b.zext(merges, 64));
    undecidedIf(b, b.eq(place, ORDERING.capacity!), 'there are too many atomic operations');
    b.write(ORDERING, place, 0, address);
    b.when(b.not(merges), () => b.write(ORDERING, place, 1, 0));
    b.write(ORDERING, place, 1, b.or(b.read(ORDERING, place, 1), strength));
    b.set(cursor.source, b.add(place, 1));
    return b.set(followsFence, isFence);
  }
  const place = b.get(cursor.target);
  b.when(b.ult(place, b.get(cursor.source)), () =>
    b.when(b.or(isFence, b.eq(b.read(ORDERING, place, 0), address)), () => {
      const missing = b.andNot(b.read(ORDERING, place, 1), strength);
      b.write(ORDERING, place, 1, missing);
      b.increment(cursor.target, b.zext(b.eq(missing, 0), 64));
    }),
  );
}

const note = sideRoutine({ name: 'noteOrdering', parameters: [64, 64] }, (b, side, address, strength) => {
  b.when(b.ne(address, FENCE), () => {
    const table = PLACES[side.role];
    const before = b.read(table, address, Field.strength);
    if (side.role === 'source') {
      const hasRoom = b.ult(b.get(addressCount), ADDRESSES.capacity!);
      b.when(b.and(b.eq(before, 0), hasRoom), () => b.write(ADDRESSES, b.increment(addressCount), 0, address));
      b.when(b.ne(strength, Plain.load), () => b.set(followsFence, FALSE));
    }
    b.write(table, address, Field.strength, b.or(before, strength));
    const isAtomic = hasAny(b, strength, LOADS | STORES);
    b.write(table, address, Field.atomics, b.add(b.read(table, address, Field.atomics), b.zext(isAtomic, 64)));
    const stamp = (field: number, counter: typeof acquires): void =>
      b.write(table, address, field, b.add(b.get(counter[side.role]), 1));
    const isFirst = (field: number): Value => b.eq(b.read(table, address, field), 0);
    b.when(hasAny(b, strength, LOADS | Plain.load), () => {
      b.when(isFirst(Field.firstLoad), () => {
        stamp(Field.firstLoad, acquires);
        stamp(Field.firstLoadByReleases, releases);
      });
      stamp(Field.lastLoad, acquires);
      stamp(Field.lastLoadByReleases, releases);
    });
    b.when(hasAny(b, strength, STORES | Plain.store), () => {
      b.when(isFirst(Field.firstStore), () => stamp(Field.firstStore, acquires));
      stamp(Field.lastStoreByReleases, releases);
    });
    const isSource = side.role === 'source';
    const stores = hasAny(b, strength, isSource ? STORES | Plain.store : ORDERED_STORES);
    b.when(b.and(stores, isFirst(Field.storeByReleaseFences)), () => stamp(Field.storeByReleaseFences, releaseFences));
    const loads = hasAny(b, strength, isSource ? LOADS | Plain.load : ORDERED_LOADS);
    b.when(isSource ? loads : b.and(loads, isFirst(Field.loadByAcquireFences)), () =>
      stamp(Field.loadByAcquireFences, acquireFences),
    );
  });
  b.when(hasAny(b, strength, ORDERS), () => order(b, side, address, b.and(strength, ORDERS)));
});

/** For memory that other threads can reach. `strength` is from `strengthOf`, or one of `Plain`. */
export function noteAccess(b: Builder, side: Side, address: Value, strength: Value): void {
  b.call(note(side), address, strength);
}

export function noteFence(b: Builder, side: Side, strength: bigint): void {
  b.call(note(side), FENCE, constant(64, strength));
}

const weaker = (detail: string): ReturnType<typeof mismatch> => mismatch(Reason.moreDefined, detail);

const agree = (b: Builder, { source, target }: typeof acquires): Value => b.eq(b.get(source), b.get(target));

function comparePlace(b: Builder, address: Value, comparesPositions: Value, runsStraight: Value, newKinds: Value): void {
  const both = (field: number): Value[] => [PLACES.source, PLACES.target].map((table) => b.read(table, address, field));
  const [before, after] = both(Field.strength);
  const [atomicsBefore, atomicsAfter] = both(Field.atomics);
  const [lost, gained] = [b.andNot(before, after), b.andNot(after, before)];
  b.trapIf(hasAny(b, lost, strengthOf(['update'])), weaker('does not update memory in one step, as the source does'));
  for (const [atomic, plain] of [
    [LOADS, Plain.load],
    [STORES, Plain.store],
  ]) {
    b.trapIf(b.and(hasAny(b, lost, atomic), hasAny(b, after, atomic)), weaker('has a weaker atomic access than the source'));
    const isReplaced = b.all(
      hasAny(b, before, atomic),
      hasAny(b, b.and(gained, newKinds), plain),
      b.ult(atomicsAfter, atomicsBefore),
    );
    b.trapIf(isReplaced, weaker('has a plain access where the source has an atomic one'));
  }
  const bothStore = b.and(hasAny(b, before, STORE_SIZES), hasAny(b, after, STORE_SIZES));
  const keepsSize = b.or(hasAny(b, b.and(before, after), STORE_SIZES), hasAny(b, b.or(before, after), BY_UPDATE));
  b.trapIf(b.andNot(bothStore, keepsSize), weaker('splits an atomic store'));
  const [[firstLoad], [, lastLoad]] = [both(Field.firstLoad), both(Field.lastLoad)];
  const [firstStores, lastStores] = [both(Field.firstStore), both(Field.lastStoreByReleases)];
  const isComparable = b.andNot(comparesPositions, hasAny(b, b.or(before, after), BY_UPDATE));
  const isEarlier = (one: Value, other: Value): Value => b.all(isComparable, b.ne(one, 0), b.ult(one, other));
  // Where there are branches, the source's load may be dead, and the target's another one that it speculates.
  const isSameLoad = b.or(runsStraight, b.not(hasAny(b, b.xor(before, after), LOADS | Plain.load)));
  const loadsEarly = b.all(isSameLoad, isEarlier(lastLoad, firstLoad), b.eq(firstStores[0], 0));
  b.trapIf(b.or(loadsEarly, isEarlier(firstStores[1], firstStores[0])), weaker('moves an access above an acquire'));
  b.trapIf(isEarlier(lastStores[0], lastStores[1]), weaker('moves a store below a release'));
  const loadsLate = isEarlier(both(Field.lastLoadByReleases)[0], both(Field.firstLoadByReleases)[1]);
  b.trapIf(b.and(loadsLate, runsStraight), weaker('moves a load below a release'));
  // A fence synchronises through the ordered stores that follow it, or the ordered loads that precede it.
  const [fencedStores, fencedLoads] = [both(Field.storeByReleaseFences), both(Field.loadByAcquireFences)];
  const leavesRelease = b.all(
    agree(b, releaseFences),
    hasAny(b, before, ORDERED_STORES),
    isEarlier(fencedStores[1], fencedStores[0]),
  );
  b.trapIf(leavesRelease, weaker('moves an atomic store above a release fence'));
  const leavesAcquire = b.all(
    agree(b, acquireFences),
    hasAny(b, before, ORDERED_LOADS),
    isEarlier(fencedLoads[0], fencedLoads[1]),
  );
  b.trapIf(leavesAcquire, weaker('moves an atomic load below an acquire fence'));
}

const compare = sideRoutine(
  { name: 'compareOrderings', parameters: [1, 1, 64] },
  (b, _, allAccessesAreNoted, runsStraight, newKinds) => {
    b.trapIf(b.ne(b.get(cursor.target), b.get(cursor.source)), weaker('lacks an ordering or a fence that the source has'));
    const comparesPositions = b.all(allAccessesAreNoted, agree(b, acquires), agree(b, releases));
    b.forRange(0, b.get(addressCount), (index) =>
      comparePlace(b, b.read(ADDRESSES, index), comparesPositions, runsStraight, newKinds),
    );
  },
);

interface Circumstances {
  readonly allAccessesAreNoted: boolean;
  /** The source has no branch or `select`, so that the target can have speculated no load. */
  readonly runsStraight: boolean;
  /** The `Plain` accesses that the target may have made of atomic ones. */
  readonly newKinds: bigint;
}

/** Call this when both sides have finished. */
export function requireSameOrderings(
  b: Builder,
  target: Side,
  { allAccessesAreNoted, runsStraight, newKinds }: Circumstances,
): void {
  b.call(compare(target), Number(allAccessesAreNoted), Number(runsStraight), newKinds);
}
