// Where a local lies is the source's choice, so its address as an integer has open bits. They cancel in the distance between two
// pointers into one object, and in a pointer that is moved back by its own address. And no choice lets two locals overlap.
import { FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { freedTrait, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { isLocal, withoutTags } from '../../../model/memory/provenance.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import { integerRule } from './integers.ts';
import type { Context, Rule } from './operation.ts';

/** An integer that is the start of `object` plus something, or with `isNegated` something minus that start. */
interface Anchor {
  readonly object: Value;
  /** Its value with the object where this run has put it. */
  readonly actual: Value;
  readonly isNegated: boolean;
}

/** Followed through `add`, `sub` and `getelementptr`, but not through memory, phis or calls. */
const anchors = new WeakMap<Datum, Anchor>();
const settled = new WeakMap<Datum, Value>();

/** Notes that the integer is the whole address of a pointer into `object`, with its open bits chosen. */
export function anchored(integer: Datum, object: Value, actual: Value): Datum {
  anchors.set(integer, { object, actual, isNegated: false });
  return integer;
}

const isSameObject = ({ b }: Context, one: Value, other: Value): Value => b.eq(withoutTags(b, one), withoutTags(b, other));

/** Whether two live locals would share a byte if the first lay `shift` bytes further from the second than it does. */
function wouldOverlap({ b, side }: Context, objects: readonly Value[], shift: Value): Value {
  const areLocal = b.all(...objects.map((object) => isLocal(b, object)));
  const ask = (): Value[] => {
    const [one, other] = objects.map((object) => new ObjectRecord(b, side, object));
    const [low, high] = [b.add(one.get('low'), shift), b.add(one.get('high'), shift)];
    const isOccupied = (object: ObjectRecord): Value =>
      b.andNot(b.ne(object.get('low'), object.get('high')), object.has(freedTrait(side) | Trait.dormant));
    return [b.all(isOccupied(one), isOccupied(other), b.ult(low, other.get('high')), b.ult(other.get('low'), high))];
  };
  return b.either(areLocal, ask, () => [FALSE])[0];
}

/** Where the chosen bits give a distance that cannot be, the actual one takes its place. */
function difference(context: Context, result: Datum, left: Anchor, right: Anchor): Datum {
  const { b, side } = context;
  const actual = b.sub(left.actual, right.actual);
  const overlaps = side.policy.scrutinises
    ? wouldOverlap(context, [left.object, right.object], b.sext(b.sub(result.bits, actual), 64))
    : FALSE;
  const isActual = b.or(isSameObject(context, left.object, right.object), overlaps);
  return datum(b.select(isActual, actual, result.bits), result.poison, result.undef);
}

/** `add` and `sub`. */
export const sumRule: Rule = (operation) => {
  const { b, side, context, instruction, operands } = operation;
  const results = integerRule(operation);
  if (!context.hasLocals || !side.policy.isForgiven) return results;
  const subtracts = instruction.opcode === 'sub';
  return results.map((result, lane) => {
    const [x, y] = [operands[0][lane], operands[1][lane]];
    const [left, right] = [anchors.get(x), anchors.get(y)];
    if (left && right)
      return subtracts && !left.isNegated && !right.isNegated ? difference(context, result, left, right) : result;
    const anchor = left ?? right;
    if (!anchor) return result;
    const actual = b[subtracts ? 'sub' : 'add'](left?.actual ?? x.bits, right?.actual ?? y.bits);
    const isNegated = anchor.isNegated !== (subtracts && anchor === right);
    // Any other value might be the very address that the source would choose.
    if (!isNegated || (left ? y : x).bits.bits !== undefined) anchors.set(result, { object: anchor.object, actual, isNegated });
    return result;
  });
};

/** The result of a `getelementptr` that moves `base` by `bytes`, and by nothing else. */
export function movedBy(context: Context, base: Datum, bytes: Datum, result: Datum): Datum {
  const { b } = context;
  const anchor = anchors.get(bytes);
  if (!anchor?.isNegated || bytes.bits.width !== base.bits.width) return result;
  const cancels = isSameObject(context, base.object!, anchor.object);
  const moved = { ...result, bits: b.select(cancels, b.add(base.bits, anchor.actual), result.bits) };
  settled.set(moved, cancels);
  return moved;
}

/** Whether the pointer has the same address wherever its object lies. */
export function hasSettledAddress(pointer: Datum): Value {
  return settled.get(pointer) ?? FALSE;
}
