// What can be asked of a pointer without an access: its bounds, its address, and the object behind a wild one.
import { Term, termsOf } from './loans.ts';
import { signBit } from '../../core/integer/bits.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE, isAllOnes, TRUE } from '../../core/language/constant.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { input, rare } from '../values/inputs.ts';
import { impossibleIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { windowAround } from './addresses.ts';
import { forEachLocal } from './locals.ts';
import {
  ALIGNMENT_SHIFT,
  forEachPlaced,
  freedTrait,
  ObjectRecord,
  openObject,
  PROVENANCE_SHIFT,
  spans,
  Trait,
} from './objects.ts';
import { isLocal, NO_OBJECT, WILD, withoutTags } from './provenance.ts';

const EXPOSED: Table = { name: 'exposed pointers', fields: 2, capacity: 64 };
const exposedCount = globalVariable(64);

const exposeRoutine = sideRoutine({ name: 'expose', parameters: [32, 64] }, (b, side, provenance, address) => {
  const object = new ObjectRecord(b, side, provenance);
  b.when(b.not(b.or(object.has(Trait.exposed), b.eq(object.number, WILD))), () => {
    object.add(Trait.exposed);
    termsOf(b, side, provenance, Term.kept);
    const place = b.and(b.increment(exposedCount), EXPOSED.capacity! - 1);
    b.write(EXPOSED, place, 0, b.zext(provenance, 64));
    b.write(EXPOSED, place, 1, address);
  });
});

/** Records that the source has turned this pointer into an integer. */
export function expose(b: Builder, side: Side, provenance: Value, address: Value): void {
  if (side.policy.isForgiven) b.call(exposeRoutine(side), provenance, address);
}

const findObject = sideRoutine({ name: 'findObject', parameters: [64], results: [32] }, (b, side, address) => {
  if (side.policy.mayDoMore) {
    // LLVM folds a round trip through an integer to the pointer itself, so the source gets no more than that pointer.
    const nearest = b.variable(32, WILD);
    const distance = b.variable(64, -1);
    b.forRange(0, b.umin(b.get(exposedCount), EXPOSED.capacity!), (place) => {
      const exposed = b.read(EXPOSED, place, 1);
      const gap = b.umin(b.sub(address, exposed), b.sub(exposed, address));
      b.when(b.ule(gap, b.get(distance)), () => {
        b.set(distance, gap);
        b.set(nearest, b.zext(b.read(EXPOSED, place, 0), 32));
      });
    });
    return [b.get(nearest)];
  }
  const holds = (object: ObjectRecord): Value =>
    b.andNot(object.covers(address, b.add(address, 1)), object.has(freedTrait(side)));
  forEachPlaced(b, side, (object) => b.when(holds(object), () => b.return(object.number)));
  forEachLocal(b, side, (object) => b.when(holds(object), () => b.return(b.extract(object.get('traits'), PROVENANCE_SHIFT, 32))));
  // An object of no bytes holds no address, but can be freed through its own.
  const startsHere = (object: ObjectRecord): Value => b.andNot(b.eq(object.get('low'), address), object.has(freedTrait(side)));
  forEachPlaced(b, side, (object) => b.when(startsHere(object), () => b.return(object.number)));
  return [WILD];
});

/** The provenance with which a pointer accesses memory. What no object holds belongs to `WILD` itself. */
export function resolve(b: Builder, side: Side, provenance: Value, address: Value): Value {
  if (side.policy.coversAll) return provenance;
  return b.either(
    b.eq(provenance, WILD),
    () => b.call(findObject(side), address),
    () => [provenance],
  )[0];
}

const inBounds = sideRoutine(
  { name: 'staysInBounds', parameters: [32, 64, 64, 1, 1], results: [1] },
  (b, side, provenance, from, to, nullIsValid, isExempt) => {
    b.when(isExempt, () => b.return(TRUE));
    b.when(b.eq(provenance, WILD), () => {
      b.when(b.andNot(b.eq(from, 0), nullIsValid), () => b.return(FALSE));
      if (!side.policy.mayDoMore && !side.policy.coversAll) b.return(TRUE);
    });
    const object = new ObjectRecord(b, side, side.policy.mayDoMore ? resolve(b, side, provenance, from) : provenance);
    // Now and then the source's arithmetic leaves its object, to show whether the target minds more than the source does.
    // Either no pointer makes an object grow, or only some do, so that the target cannot build on one that is poison.
    const mayGrow = (): Value => {
      const inTrial = (name: string): Value => input(b, side.setting, name, 1, rare(8), constant(64, 0));
      const isLeftOut = (): Value[] => [input(b, side.setting, 'left outside', 1, rare(2), to)];
      return b.not(b.or(inTrial('tight objects'), b.either(inTrial('some tight objects'), isLeftOut, () => [FALSE])[0]));
    };
    return [spans(b, side, object, b.umin(from, to), b.umax(from, to), mayGrow)];
  },
);

/** Whether two flat addresses both lie in the pointer's object or at its end. Exempt ones do, and make no object grow. */
export function staysInBounds(
  b: Builder,
  side: Side,
  provenance: Value,
  from: Value,
  to: Value,
  nullIsValid: boolean,
  isExempt = FALSE,
): Value {
  return isAllOnes(isExempt) ? TRUE : b.call(inBounds(side), provenance, from, to, Number(nullIsValid), isExempt)[0];
}

const freeBits = sideRoutine(
  { name: 'unspecifiedAddressBits', parameters: [32, 64], results: [64] },
  (b, side, provenance, address) => {
    const object = new ObjectRecord(b, side, provenance);
    const aboveAlignment = b.shl(constant(64, -1), b.and(b.lshr(object.get('traits'), ALIGNMENT_SHIFT), 63));
    // Both sides' locals share their highest set bit, and no pass can want it clear. Keeping it shows that they are not null.
    const [first, last] = windowAround(b, address);
    const highest = b.lshr(constant(64, signBit(64)), b.count('clz', b.and(address, b.xor(first, last))));
    const kept = side.policy.coversAll ? constant(64, 0) : b.select(object.covers(address, address), highest, 0);
    return [b.andNot(aboveAlignment, kept)];
  },
);

/** The bits of a pointer's address that depend on where a local was put. Without the address, none is ruled out. */
export function unspecifiedAddressBits(b: Builder, side: Side, provenance: Value, address: Operand = 0): Value {
  return b.either(
    isLocal(b, provenance),
    () => b.call(freeBits(side), provenance, address),
    () => [constant(64, 0)],
  )[0];
}

const comparable = sideRoutine(
  { name: 'comparesAlike', parameters: [32, 64, 32, 64, 1, 1], results: [1] },
  (b, side, left, leftAddress, right, rightAddress, equality, signed) => {
    const [first, second] = [new ObjectRecord(b, side, left), new ObjectRecord(b, side, right)];
    const within = (object: ObjectRecord, address: Value, size: number): Value => {
      openObject(b, side, object);
      return object.covers(address, b.add(address, size));
    };
    const inside = b.and(within(first, leftAddress, 0), within(second, rightAddress, 0));
    b.when(b.eq(first.number, second.number), () => b.return(b.or(equality, b.andNot(inside, signed))));
    const isNull = (object: ObjectRecord, address: Value): Value =>
      b.and(b.ule(object.number, NO_OBJECT), b.eq(b.zext(address, 32), 0));
    const againstNull = b.or(
      b.and(isNull(first, leftAddress), within(second, rightAddress, 0)),
      b.and(isNull(second, rightAddress), within(first, leftAddress, 0)),
    );
    const occupied = (object: ObjectRecord, address: Value): Value =>
      b.andNot(within(object, address, 1), object.has(freedTrait(side) | Trait.dormant | Trait.static));
    // If they are equal all the same, the local was put on top of the other object, where it never really is.
    const apart = b.all(occupied(first, leftAddress), occupied(second, rightAddress), b.ne(leftAddress, rightAddress));
    return [b.or(b.andNot(againstNull, signed), b.and(equality, apart))];
  },
);

export interface FlatPointer {
  readonly object: Value;
  readonly address: Value;
}

/** Whether a comparison of two pointers comes out the same wherever the locals are put. */
export function comparesAlike(
  b: Builder,
  side: Side,
  left: FlatPointer,
  right: FlatPointer,
  order: 'equal' | 'unsigned' | 'signed',
): Value {
  const local = b.or(isLocal(b, left.object), isLocal(b, right.object));
  const [equality, signed] = [order === 'equal' ? TRUE : FALSE, order === 'signed' ? TRUE : FALSE];
  const ask = (): Value[] =>
    b.call(
      comparable(side),
      withoutTags(b, left.object),
      left.address,
      withoutTags(b, right.object),
      right.address,
      equality,
      signed,
    );
  return b.either(local, ask, () => [TRUE])[0];
}

/** The object of a narrow pointer lies in that pointer's space, although flat arithmetic could stretch it further. */
export function requireWithinWindow(b: Builder, side: Side, provenance: Value, address: Value, needed: Value): void {
  if (side.role !== 'source' || !side.policy.scrutinises) return;
  b.when(needed, () => {
    const object = new ObjectRecord(b, side, provenance);
    openObject(b, side, object);
    const [first, last] = windowAround(b, address);
    const outside = b.or(b.ult(object.get('low'), first), b.ugt(object.get('high'), last));
    impossibleIf(b, b.and(b.ne(object.get('high'), 0), outside), 'An object lies outside its address space');
  });
}
