// Fresh values for a guided trial, in the shapes that real code expects: short lengths, lists and trees that end, and pairs of
// pointers into one object. Each trial has its own odds, so that some are all of one shape.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { homeOf } from '../../model/memory/addresses.ts';
import { globalFromOutside } from '../../model/memory/initial.ts';
import { NO_OBJECT } from '../../model/memory/provenance.ts';
import { type Side, sideRoutine } from '../../model/setting.ts';
import { Dice, isCalm, trialBits } from './dice.ts';
import { drawInteger } from './draw-integers.ts';

const word = (value: number | bigint): Value => constant(64, value);

/** The indices of the input objects that no argument has for its own. */
const [FIRST_FRESH_OBJECT, FRESH_OBJECTS] = [30, 98];

const POINTERS: Table = { name: 'earlier pointers', fields: 2, capacity: 16 };
const pointerCount = globalVariable(64);

/** The trial's own choice among four numbers. */
function trialsChoice(b: Builder, low: number, options: readonly number[]): Value {
  const packed = options.reduceRight((all, option) => all * 256 + option, 0);
  return b.and(b.lshr(word(packed), b.shl(trialBits(b, low, 2), 3)), 0xff);
}

/** True in so many of sixteen draws. */
const happens = (b: Builder, dice: Dice, sixteenths: Value | number): Value => b.ult(dice.bits(4), sixteenths);

/** Takes the width and a key that no other draw of the trial has. */
export const drawCountOrInteger = routine(
  { name: 'draw count or integer', parameters: [64, 64], results: [64] },
  (b, width, key) => {
    const dice = new Dice(b, word(1), key, width);
    b.when(happens(b, dice, trialsChoice(b, 8, [0, 4, 8, 12])), () => b.return(b.lshr(dice.bits(6), dice.below(6))));
    return [drawInteger(b, dice, width)];
  },
);

export function rememberPointer(b: Builder, bits: Value, provenance: Value): void {
  b.when(b.ne(provenance, NO_OBJECT.bits!), () => {
    const place = b.and(b.increment(pointerCount), POINTERS.capacity! - 1);
    b.write(POINTERS, place, 0, bits);
    b.write(POINTERS, place, 1, provenance);
  });
}

const earlierPointer = (b: Builder, place: Value): Value[] =>
  [0, 1].map((field) => b.read(POINTERS, b.and(place, POINTERS.capacity! - 1), field));

/** The address and the provenance of the pointer that was read last, or zeros. */
export function lastPointer(b: Builder): readonly Value[] {
  const count = b.get(pointerCount);
  return b.either(
    b.eq(count, 0),
    () => [word(0), word(0)],
    () => earlierPointer(b, b.sub(count, 1)),
  );
}

/** A pointer that may mark one end of a range, of which the new one is then the other. Its provenance is zero if there is none. */
export interface Neighbour {
  readonly bits: Value;
  readonly provenance: Value;
  /** 1 if the new pointer comes after it, and -1 if before. */
  readonly direction: Value;
}

const pointer = sideRoutine(
  { name: 'draw shaped pointer', parameters: [64, 64, 64, 64, 64], results: [64, 64] },
  (b, { setting }, key, own, near, nearProvenance, direction) => {
    const dice = new Dice(b, word(2), key, word(0));
    const isStored = b.eq(own, 0);
    const endsRange = b.and(b.ugt(nearProvenance, NO_OBJECT.bits!), happens(b, dice, trialsChoice(b, 10, [0, 4, 10, 16])));
    b.when(endsRange, () => {
      const elements = b.lshr(dice.bits(5), dice.bits(2));
      const stride = b.shl(trialsChoice(b, 12, [4, 8, 16, 40]), b.zext(b.eq(trialBits(b, 14, 2), 0), 64));
      const bytes = b.select(b.eq(trialBits(b, 28, 2), 0), elements, b.mul(elements, stride));
      b.return(b.add(near, b.mul(bytes, direction)), nearProvenance);
    });
    const nulls = b.select(isStored, trialsChoice(b, 16, [0, 2, 5, 8]), word(1));
    b.when(happens(b, dice, nulls), () => b.return(word(0), b.zext(NO_OBJECT, 64)));
    // A link back, as to a parent or the head of a ring.
    const known = b.umin(b.get(pointerCount), POINTERS.capacity!);
    b.when(b.and(b.ne(known, 0), happens(b, dice, trialsChoice(b, 18, [0, 0, 1, 4]))), () =>
      b.return(...earlierPointer(b, dice.below(known))),
    );
    b.when(b.eq(dice.bits(5), 0), () => {
      const global = globalFromOutside(b, setting, b.zext(b.lshr(dice.bits(5), dice.bits(2)), 32));
      b.when(global.exists, () => b.return(global.low, b.zext(global.object, 64)));
    });
    const object = b.select(isStored, b.shl(b.add(dice.below(FRESH_OBJECTS), FIRST_FRESH_OBJECT), 2), own);
    const misalignment = b.select(isCalm(b), word(0), dice.pick(word(0), dice.bits(4)));
    return [b.add(homeOf(b, object, 64), misalignment), object];
  },
);

/** An address and a provenance. `own` is the object of an argument, or zero. */
export function drawShapedPointer(b: Builder, side: Side, key: Value, own: Value, near: Neighbour): Value[] {
  return b.call(pointer(side), key, own, near.bits, near.provenance, near.direction);
}
