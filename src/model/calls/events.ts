// Calls with effects. The source leaves a log of them, and the target must make the same calls with refining arguments.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { type Datum, datum, isUndefOrPoison, requireRefinement } from '../values/datum.ts';
import {
  escapeCount,
  forEachCounterpart,
  forEachEscaped,
  NO_COUNTERPART,
  replacesTemporary,
  requireSamePointer,
} from '../memory/escapes.ts';
import { ObjectRecord, Trait } from '../memory/objects.ts';
import { hasAny, isLocal, Kind, Tag, withoutTags } from '../memory/provenance.ts';
import { ALL_REACHABLE, compareSnapshot, takeSnapshot } from '../memory/visible.ts';
import { Fill, stamp, worldStamp } from '../memory/words.ts';
import { approximatedIf, arguablyUndefinedIf, mismatch, Reason, spendSteps, undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { eventCount } from './clock.ts';

export const Ending = { returned: 0, exited: 1, unwinding: 2 } as const;
/** While it is not `returned`, every function of that side is being left. */
export const ending = { source: globalVariable(2), target: globalVariable(2) };

const LOG: Table = { name: 'events', fields: 4, capacity: 1 << 16 };
const cursor = { source: globalVariable(64), target: globalVariable(64) };

/** The source writes a record; the target gets the source's. */
function exchange(b: Builder, side: Side, ...fields: Operand[]): Value[] {
  const place = b.increment(cursor[side.role]);
  if (side.role === 'target') return fields.map((_, field) => b.read(LOG, place, field));
  undecidedIf(b, b.eq(place, LOG.capacity!), 'there are too many calls');
  fields.forEach((value, field) => b.write(LOG, place, field, value));
  return [];
}

/** The source gives a value of up to 64 bits, and both sides get it. Call this within an event. */
export function asInSource(b: Builder, side: Side, value: Value): Value {
  const [logged] = exchange(b, side, b.zext(value, 64));
  return side.role === 'source' ? value : b.zext(logged, value.width);
}

/** How many callees so far may have written the memory that only callees see. */
export const hiddenWrites = { source: globalVariable(64), target: globalVariable(64) };

const lastRepeatable = { source: globalVariable(64), target: globalVariable(64) };

/** `call` is a digest of the callee and the arguments of the last event. */
export function noteRepeatable(b: Builder, side: Side, call: Value): void {
  b.set(lastRepeatable[side.role], b.add(call, b.get(eventCount[side.role])));
}

export function repeatsLastEvent(b: Builder, side: Side, call: Value): Value {
  const count = b.get(eventCount[side.role]);
  return b.and(b.ne(count, 0), b.eq(b.get(lastRepeatable[side.role]), b.add(call, count)));
}

const LIBRARY_CALLS_DIFFER = 'calls to the C library differ, and those functions are not modelled';
const callsDiffer = (detail: string): ReturnType<typeof mismatch> => mismatch(Reason.moreDefined, detail);

/** Set while the event is one that LLVM may rewrite in ways that we cannot follow. */
const isLenient = globalVariable(1);

const begin = sideRoutine(
  { name: 'beginEvent', parameters: [64, 64, 1, 64], results: [64] },
  (b, side, callee, shape, lenient, promises) => {
    spendSteps(b, side, 2);
    if (side.role === 'target') {
      const extra = b.eq(b.get(cursor.target), b.get(cursor.source));
      undecidedIf(b, b.and(extra, lenient), LIBRARY_CALLS_DIFFER);
      b.trapIf(extra, callsDiffer('makes a call that the source does not make'));
    }
    const [expected, expectedShape, wasLenient, promised] = exchange(b, side, callee, shape, b.zext(lenient, 64), promises);
    if (side.role === 'target') {
      const differs = b.or(b.ne(callee, expected), b.ne(shape, expectedShape));
      undecidedIf(b, b.and(differs, b.or(lenient, b.ne(wasLenient, 0))), LIBRARY_CALLS_DIFFER);
      b.trapIf(differs, callsDiffer('makes a different call than the source does'));
      b.trapIf(
        b.andNot(b.ne(b.andNot(promises, promised), 0), lenient),
        callsDiffer('promises more about a callee than the source does'),
      );
    }
    b.set(isLenient, lenient);
    return [b.add(b.increment(eventCount[side.role]), 1)];
  },
);

export interface EventHeader {
  readonly callee: Value;
  /** Equal for calls whose arguments can be compared one by one. */
  readonly shape: Operand;
  readonly lenient: boolean;
  /** A bit for each thing that this call says its callee will not do. */
  readonly promises: Operand;
}

/** Returns the event's number, from 1, which keys the callee's answers. */
export function beginEvent(b: Builder, side: Side, { callee, shape, lenient, promises }: EventHeader): Value {
  return b.call(begin(side), callee, shape, lenient ? 1 : 0, promises)[0];
}

const ARGUMENT_DIFFERS = 'passes a call an argument that does not refine the one in the source';

const passBits = sideRoutine({ name: 'passBits', parameters: [64, 64, 1] }, (b, side, bits, undef, poison) => {
  const [before, wasUndef, wasPoison] = exchange(b, side, bits, undef, b.zext(poison, 64));
  if (side.role === 'source') return;
  requireRefinement(
    b,
    datum(before, b.zext(wasPoison, 1), wasUndef),
    datum(bits, poison, undef),
    ARGUMENT_DIFFERS,
    Reason.moreDefined,
  );
});

export function passScalar(b: Builder, side: Side, value: Datum): void {
  const undef = b.split(value.undef, 64);
  b.split(value.bits, 64).forEach((part, index) =>
    b.call(passBits(side), b.zext(part, 64), b.zext(undef[index], 64), value.poison),
  );
}

const passAddress = sideRoutine(
  { name: 'passPointer', parameters: [32, 64, 1, 32], results: [32] },
  (b, side, object, address, undefinedNow, kept) => {
    const [before, wasAt, wasUndefined] = exchange(b, side, b.zext(object, 64), address, b.zext(undefinedNow, 64));
    const usable = b.select(undefinedNow, constant(32, Kind.global), object);
    const mayCapture = b.andNot(hasAny(b, b.andNot(usable, kept), Tag.noCapture), b.get(isLenient));
    arguablyUndefinedIf(b, side, mayCapture, 'lets a callee capture a pointer that it promised not to');
    if (side.role === 'source') return [usable];
    b.when(b.ne(wasUndefined, 0), () => {
      approximatedIf(b, side, b.ne(withoutTags(b, usable), usable), 'a promise about a pointer that was undefined in the source');
      b.return(constant(32, Kind.global));
    });
    b.trapIf(undefinedNow, callsDiffer(ARGUMENT_DIFFERS));
    const old = b.zext(before, 32);
    undecidedIf(
      b,
      b.all(b.get(isLenient), b.ne(wasAt, address), b.not(b.and(isLocal(b, old), isLocal(b, object)))),
      LIBRARY_CALLS_DIFFER,
    );
    const hidesAddress = b.or(hasAny(b, kept, Tag.noCapture), b.get(isLenient));
    const losesCopy = b.all(hidesAddress, isLocal(b, old), b.not(isLocal(b, object)), b.ne(address, 0));
    undecidedIf(b, losesCopy, NO_COUNTERPART);
    const harmless = b.select(replacesTemporary(b, old, object), constant(32, Tag.noRead), 0);
    const gained = b.andNot(b.andNot(object, old), b.or(kept, harmless));
    b.trapIf(
      b.andNot(hasAny(b, gained, Tag.noRead | Tag.noWrite), b.get(isLenient)),
      callsDiffer('hands a callee a pointer that it promised not to use'),
    );
    const excused = b.select(b.get(isLenient), constant(32, Tag.noCapture), b.and(kept, Tag.noCapture));
    requireSamePointer(
      b,
      side.setting,
      Reason.moreDefined,
      { object: old, address: wasAt },
      { object: b.andNot(object, excused), address },
    );
    return [usable];
  },
);

/** `kept` has the `Tag`s that the callee respects. Returns the provenance that the callee may use. */
export function passPointer(b: Builder, side: Side, value: Datum, address: Value, kept: number): Value {
  return b.call(passAddress(side), value.object!, address, isUndefOrPoison(b, value), kept)[0];
}

/** On some inputs no callee touches memory, so that those are left on which the source's promises about memory hold. */
export const calleesKeepAway = globalVariable(1);
/** How many callees have read all that they can reach. */
export const readingCalls = { source: globalVariable(64), target: globalVariable(64) };

const observe = sideRoutine({ name: 'observeMemory', parameters: [32] }, (b, side, only) => {
  b.when(b.get(calleesKeepAway), () => b.return());
  b.increment(readingCalls[side.role], b.zext(b.eq(only, ALL_REACHABLE), 64));
  if (side.role === 'source') exchange(b, side, ...takeSnapshot(b, side.setting, only));
  else compareSnapshot(b, side.setting, only, exchange(b, side, 0, 0, 0));
});

/** The callee reads one object, or `ALL_REACHABLE`. */
export function observeMemory(b: Builder, side: Side, only: Value): void {
  b.call(observe(side), only);
}

const overwriteOne = sideRoutine({ name: 'overwriteObject', parameters: [32, 64] }, (b, side, provenance, event) => {
  const object = new ObjectRecord(b, side, provenance);
  const allowed = b.not(b.any(object.has(Trait.constant), hasAny(b, provenance, Tag.noWrite), b.get(calleesKeepAway)));
  b.when(allowed, () => object.set(side.role, stamp(b, event, Fill.input)));
});

export function overwriteObject(b: Builder, side: Side, provenance: Value, event: Value): void {
  b.call(overwriteOne(side), provenance, event);
}

const overwriteAll = sideRoutine({ name: 'overwriteReachable', parameters: [64] }, (b, side, event) => {
  b.when(b.get(calleesKeepAway), () => b.return());
  b.set(worldStamp[side.role], stamp(b, event, Fill.input));
  // A proof has ended where the first local escaped.
  if (side.policy.coversAll) return;
  const overwrite = (object: ObjectRecord): void => object.set(side.role, stamp(b, event, Fill.input));
  const count = asInSource(b, side, escapeCount(b, side));
  if (side.role === 'source') forEachEscaped(b, side, overwrite);
  else forEachCounterpart(b, side, count, overwrite);
});

/** The callee puts new contents into all that it can reach. */
export function overwriteReachable(b: Builder, side: Side, event: Value): void {
  b.call(overwriteAll(side), event);
}

const finish = sideRoutine({ name: 'finishEvents' }, (b) => {
  b.when(b.ne(b.get(cursor.target), b.get(cursor.source)), () => {
    undecidedIf(b, b.ne(b.read(LOG, b.get(cursor.target), 2), 0), LIBRARY_CALLS_DIFFER);
    b.trap(callsDiffer('leaves out a call that the source makes'));
  });
  b.trapIf(b.ne(b.get(ending.source), b.get(ending.target)), mismatch(Reason.returnDomain, 'does not end as the source does'));
});

/** Call this when both sides have finished. */
export function requireSameEvents(b: Builder, target: Side): void {
  b.call(finish(target));
}
