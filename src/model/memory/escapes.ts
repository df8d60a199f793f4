// Pointers that leave the function. The two sides' locals are matched by where they appear, never by number or address.
import { lastingTermsOf, Term } from './loans.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { eventCount } from '../calls/clock.ts';
import { approximatedIf, mismatch, Reason, undecidedIf, undefinedIf } from '../outcomes.ts';
import { type Setting, type Side, sideRoutine } from '../setting.ts';
import { freedTrait, ObjectRecord, Trait } from './objects.ts';
import type { FlatPointer } from './pointers.ts';
import { hasAny, isKind, isLocal, Kind, NO_OBJECT, Tag, WILD } from './provenance.ts';
import { mayBeMerged } from './twins.ts';

export const NO_COUNTERPART = 'a pointer to a local has no clear counterpart';
export const ESCAPING = 'an escaping local';
const PROVENANCE_DIFFERS = 'has a pointer with the same address but from another object';

/** Whether the source has returned, so that its stack is gone. */
export const sourceReturned = globalVariable(1);

const ESCAPED = {
  source: { name: 'escaped from the source', fields: 1 } as Table,
  target: { name: 'escaped from the target', fields: 1 } as Table,
};
const escapedCount = { source: globalVariable(64), target: globalVariable(64) };

const escapeRoutine = sideRoutine({ name: 'escape', parameters: [32] }, (b, side, provenance) => {
  const object = new ObjectRecord(b, side, provenance);
  b.when(object.has(Trait.escaped), () => b.return());
  const place = b.increment(escapedCount[side.role]);
  b.write(ESCAPED[side.role], place, 0, b.zext(object.number, 64));
  object.add(Trait.escaped);
});

/** Makes a local visible, or ends a proof. Missing an escape only hides a fault, but inventing one would raise a false alarm. */
export function escape(b: Builder, side: Side, provenance: Value): void {
  if (side.policy.coversAll) return approximatedIf(b, side, isLocal(b, provenance), ESCAPING);
  b.when(isLocal(b, provenance), () => b.call(escapeRoutine(side), provenance));
}

export function escapeThroughMemory(b: Builder, side: Side, provenance: Value): void {
  new ObjectRecord(b, side, provenance).add(Trait.stored);
  escape(b, side, provenance);
}

const forget = sideRoutine({ name: 'forgetEscapes', parameters: [64] }, (b, side, count) => {
  const end = escapeCount(b, side);
  b.set(escapedCount[side.role], count);
  b.forRange(count, end, (place) => {
    const object = escapedAt(b, side, place);
    object.remove(Trait.escaped);
    b.when(object.has(Trait.stored), () => escape(b, side, object.number));
  });
});

/** Takes back the escapes of arguments since `escapeCount` gave `count`, after a call that captures nothing. */
export function forgetEscapes(b: Builder, side: Side, count: Value): void {
  if (!side.policy.coversAll) b.call(forget(side), count);
}

export function escapeCount(b: Builder, side: Side): Value {
  return b.get(escapedCount[side.role]);
}

function escapedAt(b: Builder, side: Side, place: Value): ObjectRecord {
  return new ObjectRecord(b, side, b.zext(b.read(ESCAPED[side.role], place), 32));
}

/** Also those that escape on the way. */
export function forEachEscaped(b: Builder, side: Side, body: (object: ObjectRecord) => void): void {
  if (side.policy.coversAll) return;
  const place = b.variable(64, 0);
  b.loop((exit) => {
    b.jumpIf(b.uge(b.get(place), escapeCount(b, side)), exit);
    body(escapedAt(b, side, b.increment(place)));
  });
}

/**
 * The target's counterparts of the first `count` locals that escaped from the source. A callee goes by these, since a local of
 * the target may have escaped in an earlier use, as when a callee is inlined into a loop.
 */
export function forEachCounterpart(b: Builder, target: Side, count: Value, body: (object: ObjectRecord) => void): void {
  const { source } = target.setting;
  b.forRange(0, count, (place) => {
    const local = escapedAt(b, source, place);
    b.when(b.not(wasGone(b, source, local)), () => body(counterpartOf(b, target, local)));
  });
}

function counterpartOf(b: Builder, target: Side, local: ObjectRecord): ObjectRecord {
  undecidedIf(b, b.eq(local.get('partner'), 0), NO_COUNTERPART);
  return new ObjectRecord(b, target, b.zext(local.get('partner'), 32));
}

const LAST_ESCAPED: Table = { name: 'the local that had escaped last at each call', fields: 1 };

/** Whether one is wanted and any had escaped from the source by that call, and the last one's number and address on this side. */
export function lastEscaped(b: Builder, side: Side, event: Value, isWanted: Value): readonly Value[] {
  const { source } = side.setting;
  if (side.role === 'source') {
    const count = escapeCount(b, side);
    b.when(b.ne(count, 0), () => b.write(LAST_ESCAPED, event, 0, b.read(ESCAPED.source, b.sub(count, 1))));
  }
  const local = new ObjectRecord(b, source, b.zext(b.read(LAST_ESCAPED, event), 32));
  return b.either(
    b.or(b.eq(local.number, 0), b.not(isWanted)),
    () => [FALSE, NO_OBJECT, constant(64, 0)],
    () => {
      const object = side.role === 'source' ? local : counterpartOf(b, side, local);
      return [TRUE, object.number, object.get('low')];
    },
  );
}

/** How many objects have lost `Trait.fresh`. */
export const handedOnCount = globalVariable(64);

/** Others may keep the pointer. */
export function handOn(b: Builder, side: Side, provenance: Value): void {
  if (side.role !== 'source' || side.policy.coversAll) return;
  const object = new ObjectRecord(b, side, provenance);
  b.when(object.has(Trait.fresh), () => {
    object.remove(Trait.fresh);
    b.increment(handedOnCount);
  });
}

/** A side hands a pointer to its caller. */
export function capture(b: Builder, side: Side, provenance: Value): void {
  undefinedIf(b, side, hasAny(b, provenance, Tag.noCapture), 'captures a pointer that it promised not to');
  if (side.role === 'target') return;
  b.when(b.not(hasAny(b, lastingTermsOf(b, side, provenance), Term.noRead)), () => {
    b.when(isKind(b, provenance, Kind.heap), () => escape(b, side, provenance));
    handOn(b, side, provenance);
  });
}

/** Whether a local of the source was gone at the point that the target has reached. The source itself has finished. */
function wasGone(b: Builder, source: Side, local: ObjectRecord): Value {
  const atEnd = b.get(sourceReturned);
  const isPast = b.or(atEnd, b.ult(local.get('freedAfterEvent'), b.get(eventCount.target)));
  return b.or(b.and(local.has(freedTrait(source)), isPast), b.and(isKind(b, local.number, Kind.stack), atEnd));
}

/**
 * Whether the target has other memory where the source has its stack. Nobody could rely on the address of that, on what it
 * held at first, or on its lasting, so a promise that the other memory is not read or captured need not be broken.
 */
export function replacesTemporary(b: Builder, before: Value, after: Value): Value {
  return b.andNot(isKind(b, before, Kind.stack), isLocal(b, after));
}

function pointerRefinement(reason: string): ReturnType<typeof sideRoutine> {
  return sideRoutine({ name: 'refinePointer', parameters: [32, 64, 32, 64] }, (b, side, before, address, after, newAddress) => {
    const { source, target } = side.setting;
    const [old, now] = [new ObjectRecord(b, source, before), new ObjectRecord(b, target, after)];
    const differ = mismatch(reason, 'has a different pointer');
    const lostUses = b.andNot(lastingTermsOf(b, target, after), lastingTermsOf(b, source, before));
    const newPromise = b.or(b.andNot(hasAny(b, after, Tag.noCapture), hasAny(b, before, Tag.noCapture)), b.ne(lostUses, 0));
    b.trapIf(
      b.andNot(newPromise, replacesTemporary(b, before, after)),
      mismatch(Reason.moreDefined, 'captures a pointer that it promised not to'),
    );

    b.when(b.not(b.or(isLocal(b, before), isLocal(b, after))), () => {
      if (!side.policy.coversAll) b.when(mayBeMerged(b, source, before, address, after, newAddress), () => b.return());
      undecidedIf(b, b.or(old.has(Trait.static), now.has(Trait.static)), 'a pointer to a global has no clear counterpart');
      b.trapIf(b.ne(address, newAddress), differ);
      const matters = b.all(b.ne(old.number, now.number), b.ne(old.number, NO_OBJECT), b.ne(b.zext(address, 32), 0));
      const wild = b.or(b.eq(old.number, WILD), b.eq(now.number, WILD));
      approximatedIf(
        b,
        side,
        b.andNot(b.ne(old.number, now.number), b.or(b.eq(old.number, NO_OBJECT), b.eq(address, 0))),
        'provenance',
      );
      if (!side.setting.pardons('provenance')) b.trapIf(b.andNot(matters, wild), mismatch(reason, PROVENANCE_DIFFERS));
      b.return();
    });

    approximatedIf(b, side, isLocal(b, b.or(before, after)), ESCAPING);
    b.when(b.and(isLocal(b, before), wasGone(b, source, old)), () => b.return());
    b.when(b.xor(isLocal(b, before), isLocal(b, after)), () => {
      // Passes do put a caller's buffer in place of a temporary, and one constant in place of another.
      const isTemporary = b.or(isKind(b, before, Kind.stack), b.and(isLocal(b, before), b.eq(now.number, WILD)));
      const movable = b.any(old.has(Trait.constant), now.has(Trait.static), b.eq(old.number, WILD), isTemporary);
      undecidedIf(b, b.and(movable, b.ne(now.number, NO_OBJECT)), NO_COUNTERPART);
      b.trap(differ);
    });

    const size = (object: ObjectRecord): Value => b.sub(object.get('high'), object.get('low'));
    const boundElsewhere = (object: ObjectRecord, other: ObjectRecord): Value =>
      b.and(b.ne(object.get('partner'), 0), b.ne(object.get('partner'), b.zext(other.number, 64)));
    const moved = b.ne(b.sub(address, old.get('low')), b.sub(newAddress, now.get('low')));
    // One local of the target may serve for several in turn, as when a callee is inlined into a loop.
    const isFreeAgain = wasGone(b, source, new ObjectRecord(b, source, b.zext(now.get('partner'), 32)));
    // A temporary may become part of a larger local. But whoever gets an object of the heap may use and free all of it.
    const onHeap = b.and(isKind(b, before, Kind.heap), isKind(b, after, Kind.heap));
    const mayBePart = b.all(moved, b.ne(size(old), size(now)), b.not(onHeap));
    undecidedIf(b, b.any(boundElsewhere(old, now), b.andNot(boundElsewhere(now, old), isFreeAgain), mayBePart), NO_COUNTERPART);
    b.trapIf(moved, differ);
    b.trapIf(b.ult(size(now), size(old)), mismatch(reason, 'has a pointer to a smaller object'));
    old.set('partner', b.zext(now.number, 64));
    now.set('partner', b.zext(old.number, 64));
  });
}

const REFINEMENTS = {
  [Reason.value]: pointerRefinement(Reason.value),
  [Reason.memory]: pointerRefinement(Reason.memory),
  [Reason.moreDefined]: pointerRefinement(Reason.moreDefined),
};

/** Faults, for that reason, unless the target's pointer may stand for the source's. Neither is poison or undef. */
export function requireSamePointer(
  b: Builder,
  setting: Setting,
  reason: keyof typeof REFINEMENTS,
  source: FlatPointer,
  target: FlatPointer,
): void {
  b.call(REFINEMENTS[reason](setting.target), source.object, source.address, target.object, target.address);
}
