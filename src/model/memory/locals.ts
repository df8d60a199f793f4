// Stack and heap objects: their making, lifetimes and end.
import { Term, termsOf } from './loans.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Table, Value, Variable } from '../../core/language/program.ts';
import { eventCount } from '../calls/clock.ts';
import { mismatch, Reason, undecidedIf, undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { aperture } from './addresses.ts';
import { ALIGNMENT_SHIFT, freedTrait, ObjectRecord, openObject, PROVENANCE_SHIFT, spans, Trait } from './objects.ts';
import { hasAny, isKind, isLocal, Kind, NUMBER_BITS } from './provenance.ts';
import { Fill, stamp } from './words.ts';

interface Arena {
  readonly count: Variable;
  readonly used: Variable;
}
type LocalKind = typeof Kind.stack | typeof Kind.heap;

const arena = (): Arena => ({ count: globalVariable(32), used: globalVariable(64) });
const arenas = (): Record<LocalKind, Arena> => ({ [Kind.stack]: arena(), [Kind.heap]: arena() });
const ARENAS = { source: arenas(), target: arenas() };
const fillings = { source: globalVariable(64), target: globalVariable(64) };

function refill(b: Builder, side: Side, object: ObjectRecord, fill: number | Value): Value {
  const epoch = b.increment(fillings[side.role]);
  object.set(side.role, stamp(b, epoch, fill));
  return epoch;
}

const WIDEST_ROOM = 42;
const PLACE_OF_GIANT = 1n << 62n;
const hasGiant = globalVariable(1);

/** A target that gets a size wrong often asks for an absurd one. It may have one such object, so that what follows is seen. */
function takesPlaceOfGiant(b: Builder, room: Value, size: Value): Value {
  const takes = b.all(b.eq(room, 2 ** WIDEST_ROOM), b.sgt(size, room), b.not(b.get(hasGiant)));
  b.set(hasGiant, b.or(b.get(hasGiant), takes));
  return takes;
}

const allocator = (kind: LocalKind): ReturnType<typeof sideRoutine> =>
  sideRoutine(
    { name: 'allocate', parameters: [64, 64, 64, 64, 64, 64], results: [32, 64] },
    (b, side, start, room, size, align, traits, fill) => {
      const { count, used } = ARENAS[side.role][kind];
      // A gap keeps the end of one object from being the start of the next.
      const step = b.umax(align, 16);
      const offset = b.and(b.add(b.get(used), step), b.negate(step));
      const index = b.increment(count);
      const liesApart = kind === Kind.heap && side.policy.isAccused ? takesPlaceOfGiant(b, room, size) : FALSE;
      const tooLarge = b.andNot(b.or(b.ugt(size, room), b.ugt(b.add(offset, size), room)), liesApart);
      undecidedIf(b, b.or(tooLarge, b.uge(index, 2 ** (NUMBER_BITS - 2))), 'there is no room for an allocation');
      b.set(used, b.select(liesApart, offset, b.add(offset, size)));

      const object = new ObjectRecord(b, side, b.or(b.shl(index, 2), kind));
      const epoch = refill(b, side, object, fill);
      const provenance = side.policy.hasGenerations ? b.or(object.number, b.shl(b.zext(epoch, 32), NUMBER_BITS)) : object.number;
      const low = b.select(liesApart, constant(64, PLACE_OF_GIANT), b.add(start, offset));
      object.set('low', low);
      object.set('high', b.add(low, size));
      const identity = b.or(b.shl(b.count('ctz', align), ALIGNMENT_SHIFT), b.shl(b.zext(provenance, 64), PROVENANCE_SHIFT));
      object.set('traits', b.or(identity, b.or(traits, Trait.placed | Trait.anchored | Trait.sized | Trait.writable)));
      return [provenance, low];
    },
  );
const ALLOCATORS = { [Kind.stack]: allocator(Kind.stack), [Kind.heap]: allocator(Kind.heap) };

export interface Allocation {
  readonly kind: LocalKind;
  readonly space: number;
  /** Of pointers in that space. */
  readonly width: number;
  /** 64 bits. */
  readonly size: Value;
  readonly align: number;
  readonly traits?: number;
  readonly zeroed?: boolean;
}

/** Returns the provenance and the flat address. Locals lie in the upper half of a narrow space, away from the inputs. */
export function allocate(b: Builder, side: Side, { kind, space, width, size, align, traits = 0, zeroed }: Allocation): Value[] {
  const room = 1n << BigInt(Math.min(width - 3, WIDEST_ROOM));
  const start = aperture(space, width) + room * (kind === Kind.stack ? 6n : 4n);
  return b.call(ALLOCATORS[kind](side), start, room, size, align, traits, zeroed ? Fill.zero : Fill.undef);
}

export function forEachLocal(b: Builder, side: Side, body: (object: ObjectRecord) => void): void {
  for (const kind of [Kind.stack, Kind.heap]) {
    b.forRange(0, b.get(ARENAS[side.role][kind].count), (index) => body(new ObjectRecord(b, side, b.or(b.shl(index, 2), kind))));
  }
}

/** How many stack objects and heap objects there have been, in 32 bits each. */
export function markLocals(b: Builder, side: Side): Value {
  return b.join([Kind.stack, Kind.heap].map((kind) => b.get(ARENAS[side.role][kind].count)));
}

/** Whether the object was there when `markLocals` gave the mark. */
export function isOlderThan(b: Builder, number: Value, mark: Value): Value {
  const [stack, heap] = b.split(mark, 32);
  return b.or(b.not(isLocal(b, number)), b.ult(b.lshr(number, 2), b.select(isKind(b, number, Kind.stack), stack, heap)));
}

export function markStack(b: Builder, side: Side): Value[] {
  const { count, used } = ARENAS[side.role][Kind.stack];
  return [b.get(count), b.get(used)];
}

function markFreed(b: Builder, side: Side, object: ObjectRecord): void {
  if (side.policy.isForgiven)
    b.when(b.not(object.has(freedTrait(side))), () => object.set('freedAfterEvent', b.get(eventCount.source)));
  object.add(freedTrait(side));
}

const release = sideRoutine({ name: 'releaseStack', parameters: [32, 64] }, (b, side, countBefore, usedBefore) => {
  const { count, used } = ARENAS[side.role][Kind.stack];
  b.forRange(countBefore, b.get(count), (index) =>
    markFreed(b, side, new ObjectRecord(b, side, b.or(b.shl(index, 2), Kind.stack))),
  );
  // Only a long run needs the room back. Its generations tell an old pointer from a new one.
  if (!side.policy.hasGenerations) return;
  b.set(count, countBefore);
  b.set(used, usedBefore);
});

/** Ends the stack objects made since the mark. */
export function releaseStack(b: Builder, side: Side, mark: readonly Value[]): void {
  b.call(release(side), ...mark);
}

const changeLifetime = sideRoutine({ name: 'changeLifetime', parameters: [32, 1] }, (b, side, provenance, starts) => {
  const object = new ObjectRecord(b, side, provenance);
  b.when(
    isKind(b, provenance, Kind.stack),
    () => {
      refill(b, side, object, Fill.undef);
      b.when(
        starts,
        () => object.remove(Trait.dormant),
        () => object.add(Trait.dormant),
      );
    },
    () => {
      // Old releases make such an object poison; today's do not allow it.
      if (side.policy.mayDoMore || side.policy.coversAll)
        undecidedIf(b, b.ne(object.number, 1), 'a lifetime marker is not on a stack object');
    },
  );
});

export function setLifetime(b: Builder, side: Side, provenance: Value, starts: boolean): void {
  b.call(changeLifetime(side), provenance, starts ? 1 : 0);
}

const FREED: Table = { name: "the caller's objects that were freed", fields: 1, capacity: 1 << 12 };
const freedCount = globalVariable(64);

const free = sideRoutine({ name: 'free', parameters: [32, 64], results: [64] }, (b, side, provenance, address) => {
  const object = new ObjectRecord(b, side, provenance);
  openObject(b, side, object);
  undefinedIf(b, side, hasAny(b, termsOf(b, side, provenance), Term.noFree), 'frees a pointer that it promised not to');
  const fromCaller = b.andNot(isKind(b, provenance, Kind.input), object.has(Trait.anchored | Trait.constant));
  const onHeap = isKind(b, provenance, Kind.heap);
  const startsHere = b.and(spans(b, side, object, address, address), b.eq(object.get('low'), address));
  const valid = b.all(b.or(fromCaller, onHeap), startsHere, b.not(object.has(freedTrait(side))));
  undefinedIf(b, side, b.not(valid), 'frees what is not the start of a live heap object');
  markFreed(b, side, object);
  object.add(b.select(isLocal(b, provenance), constant(64, 0), Trait.writable));
  b.when(side.policy.runsAlone ? FALSE : fromCaller, () => {
    const place = b.increment(freedCount);
    undecidedIf(b, b.eq(place, FREED.capacity!), 'too many objects were freed');
    b.write(FREED, place, 0, b.zext(object.number, 64));
  });
  return [b.sub(object.get('high'), address)];
});

/** Call this when both sides have returned. */
export function requireSameFrees(b: Builder, side: Side): void {
  b.forRange(0, b.get(freedCount), (place) => {
    const object = new ObjectRecord(b, side, b.zext(b.read(FREED, place), 32));
    b.trapIf(b.not(object.has(Trait.freedBySource)), mismatch(Reason.memory, 'frees an object that the source keeps'));
    b.trapIf(b.not(object.has(Trait.freedByTarget)), mismatch(Reason.memory, 'keeps an object that the source frees'));
  });
}

/** Returns the size that the object had. */
export function freeObject(b: Builder, side: Side, provenance: Value, address: Value): Value {
  return b.call(free(side), provenance, address)[0];
}
