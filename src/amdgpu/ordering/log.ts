// Each lane of the source logs its events: volatile and atomic accesses, barriers and fences. The target has to go through
// them in order. A fence of the source also leaves its duties with the events on either side, for a target that has only waits.
import { type Builder, routine } from '../../core/builder/builder.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { mismatch, Reason } from '../../model/outcomes.ts';
import { READS } from './duties.ts';

/** The first four say what it is. An access of the target has all that it can stand for. */
export const Trait = {
  load: 1 << 0,
  store: 1 << 1,
  update: 1 << 2,
  barrier: 1 << 3,
  fence: 1 << 4,
  atomic: 1 << 5,
  volatile: 1 << 6,
  /** It is in LDS, which llc has laid out anew. */
  unplaced: 1 << 7,
  /** llc may leave it out, and then nothing more is asked of the lane. */
  optional: 1 << 8,
} as const;
const KINDS = Trait.load | Trait.store | Trait.update | Trait.barrier | Trait.fence;

export interface Event {
  readonly traits: Operand;
  readonly address: Operand;
  /** At most `MOST_BYTES`. */
  readonly size: number;
  /** Of its marks. */
  readonly strength: Operand;
  /** Of its cache bits. */
  readonly reach: Operand;
}
export const MOST_BYTES = 64;

/** `bytes` has a bit for each that the target has yet to access. Event 0 of a lane is its entry. */
const EVENTS: Table = { name: 'ordered events', fields: 7 };
const Field = { traits: 0, address: 1, bytes: 2, strength: 3, reach: 4, before: 5, after: 6 };

const LANES: Table = { name: 'progress through ordered events', fields: 6 };
const Lane = {
  logged: 0,
  matched: 1,
  /** The duties of a release fence that wait for the next event. */
  released: 2,
  /** A plain access has followed the last event, so that the target's cannot be told from those after a fence. */
  isBlurred: 3,
  /** It has volatile accesses that are not logged as they will be made. */
  isIncomplete: 4,
  /** Why an access of the target was not good enough for the next event. */
  shortfall: 5,
};

const SHORTFALLS = [
  'has a weaker atomic or volatile access, or fence, than the source',
  'lacks the cache bits that an atomic or volatile access needs',
  'splits an atomic access',
];

const eventKey = (b: Builder, lane: Value, number: Operand): Value => b.add(b.shl(lane, 32), number);
const has = (b: Builder, bits: Value, mask: number): Value => b.ne(b.and(bits, mask), 0);
const maskOf = (size: number): bigint => 2n ** BigInt(size) - 1n;

const append = routine(
  { name: 'logEvent', parameters: [64, 64, 64, 64, 64, 64, 64, 64, 64] },
  (b, lane, traits, address, bytes, strength, reach, before, after, fromFence) => {
    const number = b.add(b.read(LANES, lane, Lane.logged), 1);
    const duties = b.or(before, b.and(b.read(LANES, lane, Lane.released), fromFence));
    [traits, address, bytes, strength, reach, duties, after].forEach((value, field) =>
      b.write(EVENTS, eventKey(b, lane, number), field, value),
    );
    b.write(LANES, lane, Lane.logged, number);
    b.write(LANES, lane, Lane.released, 0);
    b.write(LANES, lane, Lane.isBlurred, 0);
  },
);

export interface Duties {
  readonly before: Operand;
  readonly after: Operand;
  /** Those that it takes on from a release fence. */
  readonly fromFence: Operand;
}

export const NO_DUTIES: Duties = { before: 0, after: 0, fromFence: 0 };

export function logEvent(b: Builder, lane: Value, event: Event, { before, after, fromFence }: Duties): void {
  const { traits, address, size, strength, reach } = event;
  b.call(append(), lane, traits, address, maskOf(size), strength, reach, before, after, fromFence);
}

/** Of two fences with no access between them, the stronger one does for both. So LICM hoists a fence out of a loop. */
export function logFenceEvent(b: Builder, lane: Value, strength: bigint): void {
  const last = eventKey(b, lane, b.read(LANES, lane, Lane.logged));
  const earlier = b.read(EVENTS, last, Field.strength);
  const both = b.or(earlier, strength);
  const merges = b.all(
    has(b, b.read(EVENTS, last, Field.traits), Trait.fence),
    b.eq(b.read(LANES, lane, Lane.isBlurred), 0),
    b.or(b.eq(both, earlier), b.eq(both, strength)),
  );
  b.when(
    merges,
    () => b.write(EVENTS, last, Field.strength, both),
    () => logEvent(b, lane, { traits: Trait.fence, address: 0, size: 1, strength, reach: 0 }, NO_DUTIES),
  );
}

/** The duties of the release fences since the last event, as far as they still concern all accesses. */
export const releasedBy = (b: Builder, lane: Value): Value => b.read(LANES, lane, Lane.released);

export function logPlainAccess(b: Builder, lane: Value, writes: boolean): void {
  b.write(LANES, lane, Lane.isBlurred, 1);
  b.write(LANES, lane, Lane.released, writes ? 0 : b.and(releasedBy(b, lane), ~READS));
}

export function logUnknownVolatile(b: Builder, lane: Value): void {
  b.write(LANES, lane, Lane.isIncomplete, 1);
}

export function logRelease(b: Builder, lane: Value, duties: Operand): void {
  b.write(LANES, lane, Lane.released, b.or(releasedBy(b, lane), duties));
}

export function logAcquire(b: Builder, lane: Value, duties: Operand): void {
  b.when(b.eq(b.read(LANES, lane, Lane.isBlurred), 0), () => {
    const key = eventKey(b, lane, b.read(LANES, lane, Lane.logged));
    b.write(EVENTS, key, Field.after, b.or(b.read(EVENTS, key, Field.after), duties));
  });
}

export const dutiesAtEntry = (b: Builder, lane: Value): Value => b.read(EVENTS, eventKey(b, lane, 0), Field.after);

/** The bytes of an event, as bits, that an access covers. */
function covered(b: Builder, key: Value, address: Value, bytes: Value): Value {
  const distance = b.sub(address, b.read(EVENTS, key, Field.address));
  const [later, earlier] = [b.shl(bytes, distance), b.lshr(bytes, b.negate(distance))];
  return b.select(b.ult(distance, MOST_BYTES), later, b.select(b.ult(b.negate(distance), MOST_BYTES), earlier, 0));
}

const fault = (detail: string): ReturnType<typeof mismatch> => mismatch(Reason.moreDefined, detail);

/** An access that matches no event may not repeat the last one. */
function requireNoRepeat(b: Builder, lane: Value, traits: Value, address: Value, bytes: Value): void {
  const last = eventKey(b, lane, b.read(LANES, lane, Lane.matched));
  const shared = b.and(b.read(EVENTS, last, Field.traits), traits);
  const next = b.read(EVENTS, b.add(last, 1), Field.traits);
  const isRepeat = b.all(
    has(b, shared, Trait.volatile),
    has(b, shared, Trait.load | Trait.store),
    b.not(has(b, b.read(EVENTS, last, Field.traits), Trait.unplaced)),
    b.bit(covered(b, last, address, bytes), 0),
    b.eq(b.read(LANES, lane, Lane.isIncomplete), 0),
    b.not(has(b, next, Trait.optional)),
  );
  b.trapIf(isRepeat, fault('repeats a volatile access'));
}

const match = routine(
  { name: 'matchEvent', parameters: [64, 64, 64, 64, 64, 64], results: [64, 64] },
  (b, lane, traits, address, bytes, strength, reach) => {
    const none = [constant(64, 0), constant(64, 0)];
    const number = b.add(b.read(LANES, lane, Lane.matched), 1);
    const key = eventKey(b, lane, number);
    const [wanted, left] = [b.read(EVENTS, key, Field.traits), b.read(EVENTS, key, Field.bytes)];
    // With no address to go by, an access takes as many bytes as it has.
    const lowest = b.shl(bytes, b.and(b.count('ctz', left), MOST_BYTES - 1));
    const unplaced = b.select(has(b, traits, Trait.unplaced), lowest, 0);
    const taken = b.and(b.select(has(b, wanted, Trait.unplaced), unplaced, covered(b, key, address, bytes)), left);
    b.when(b.not(b.and(has(b, b.and(wanted, traits), KINDS), b.ne(taken, 0))), () => {
      requireNoRepeat(b, lane, traits, address, bytes);
      b.return(...none);
    });
    const shortfalls = [
      b.ne(b.andNot(b.read(EVENTS, key, Field.strength), strength), 0),
      b.ult(reach, b.read(EVENTS, key, Field.reach)),
      b.and(has(b, wanted, Trait.atomic), b.ne(taken, left)),
    ];
    shortfalls.forEach((fallsShort, index) =>
      b.when(fallsShort, () => {
        b.write(LANES, lane, Lane.shortfall, index + 1);
        b.return(...none);
      }),
    );
    b.write(EVENTS, key, Field.bytes, b.xor(left, taken));
    b.write(LANES, lane, Lane.shortfall, 0);
    const isComplete = b.eq(taken, left);
    b.when(isComplete, () => b.write(LANES, lane, Lane.matched, number));
    return [b.read(EVENTS, key, Field.before), b.select(isComplete, b.read(EVENTS, key, Field.after), 0)];
  },
);

/** Returns the duties of the event that the access stands for, or none. */
export function matchEvent(b: Builder, lane: Value, { traits, address, size, strength, reach }: Event): Value[] {
  return b.call(match(), lane, traits, address, maskOf(size), strength, reach);
}

const finish = routine({ name: 'requireAllEvents', parameters: [64], results: [64] }, (b, lane) => {
  const next = b.read(EVENTS, eventKey(b, lane, b.add(b.read(LANES, lane, Lane.matched), 1)), Field.traits);
  b.when(b.eq(next, 0), () => b.return(releasedBy(b, lane)));
  b.when(has(b, next, Trait.optional), () => b.return(constant(64, 0)));
  SHORTFALLS.forEach((detail, index) => b.trapIf(b.eq(b.read(LANES, lane, Lane.shortfall), index + 1), fault(detail)));
  b.trapIf(has(b, next, Trait.fence), fault('lacks a fence that the source has, or has it elsewhere'));
  b.trapIf(has(b, next, Trait.update), fault('does not update memory in one step, as the source does'));
  b.trapIf(has(b, next, Trait.atomic), fault('lacks an atomic access that the source makes, or makes it out of order'));
  b.trap(fault('lacks a volatile access that the source makes, or makes it out of order'));
});

/** Call this when the target ends. Returns the duties of a last release fence. */
export function requireAllEvents(b: Builder, lane: Value): Value {
  return b.call(finish(), lane)[0];
}
