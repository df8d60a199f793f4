// Intrinsics that move or combine the lanes of vectors, fixed or scalable.
import { allOnes, bitLength, toSigned } from '../../../core/integer/bits.ts';
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { type Datum, datum, poisonDatum, selectDatum, use, withPoison } from '../../../model/values/datum.ts';
import type { Type } from '../../types.ts';
import { combine, type Lanes, lanewise, type Operation, type Rule, undefFrom } from '../instructions/operation.ts';
import { immediate, indices, resultLanes, resultWidth, type Rules } from './operands.ts';

export const REDUCTIONS = ['add', 'mul', 'and', 'or', 'xor', 'smax', 'smin', 'umax', 'umin'] as const;

const reduction =
  (op: (typeof REDUCTIONS)[number]): Rule =>
  ({ b, side, operands: [lanes] }) => [combine(b, side, lanes, (bits) => bits.reduce((x, y) => b[op](x, y)))];

const allPoison = (count: number, like: Datum): Lanes => new Array<Datum>(count).fill(poisonDatum(like.bits.width, like.object));

/** Where a subvector of that type starts. */
function subvectorStart(operation: Operation, type: Type, index: number): number {
  return Number(immediate(operation, index)) * (type.kind === 'vector' && type.scalable ? operation.context.vscale : 1);
}

const insert: Rule = (operation) => {
  const [whole, part] = operation.operands;
  const start = subvectorStart(operation, operation.instruction.operands[1].type, 2);
  if (start + part.length > whole.length) return allPoison(whole.length, whole[0]);
  return whole.map((lane, index) => part[index - start] ?? lane);
};

const extract: Rule = (operation) => {
  const [[whole], count] = [operation.operands, resultLanes(operation)];
  const start = subvectorStart(operation, operation.instruction.type, 1);
  return start + count > whole.length ? allPoison(count, whole[0]) : whole.slice(start, start + count);
};

const splice =
  (startOf: (offset: number, count: number) => number): Rule =>
  (operation) => {
    const [first, second] = operation.operands;
    const start = startOf(Number(toSigned(32, immediate(operation, 2))), first.length);
    if (start < 0 || start > first.length) return allPoison(first.length, first[0]);
    return [...first, ...second].slice(start, start + first.length);
  };

const interleave: Rule = ({ operands }) => operands[0].flatMap((_, lane) => operands.map((operand) => operand[lane]));

const deinterleave =
  (factor: number): Rule =>
  ({ operands: [lanes] }) =>
    indices(factor).flatMap((part) => lanes.filter((_, lane) => lane % factor === part));

const activeLaneMask: Rule = (operation) => {
  const { b, side, operands } = operation;
  return indices(resultLanes(operation)).map((lane) =>
    combine(b, side, operands.flat(), ([base, end]) => ({
      bits: BigInt(lane) > allOnes(base.width) ? FALSE : b.and(b.ult(base, end), b.ugt(b.sub(end, base), lane)),
      // Up to LLVM 21, an empty range gave poison.
      poison: side.policy.mayDoMore ? b.eq(end, 0) : FALSE,
    })),
  );
};

const countTrailingZeroLanes: Rule = (operation) => {
  const {
    b,
    side,
    operands: [lanes, [zeroIsPoison]],
  } = operation;
  const width = resultWidth(operation);
  let found = datum(constant(width, lanes.length), b.or(zeroIsPoison.bits, bitLength(BigInt(lanes.length)) > width ? 1 : 0));
  for (let lane = lanes.length - 1; lane >= 0; lane--) {
    const isSet = b.ne(use(b, side, lanes[lane]), 0);
    found = withPoison(b, selectDatum(b, isSet, datum(constant(width, lane)), found), lanes[lane].poison);
  }
  return side.policy.mayDoMore ? underMask(operation, lanes, [found]) : [found];
};

/** Lanes that a mask has picked: poison if any of the mask is, and on a loose side undef if any of it is. */
function underMask({ b, side }: Operation, mask: Lanes, picked: Lanes): Lanes {
  const poison = mask.reduce((any, lane) => b.or(any, lane.poison), FALSE);
  return picked.map(({ bits, poison: own, undef, object }) =>
    datum(bits, b.or(own, poison), b.or(undef, undefFrom(b, side, mask, bits.width)), object),
  );
}

const compress: Rule = (operation) => {
  const {
    b,
    side,
    operands: [lanes, mask, others],
  } = operation;
  const result = [...others];
  let kept = constant(32, 0);
  lanes.forEach((lane, index) => {
    const active = use(b, side, mask[index]);
    for (let place = 0; place <= index; place++) {
      result[place] = selectDatum(b, b.and(active, b.eq(kept, place)), lane, result[place]);
    }
    kept = b.add(kept, b.zext(active, 32));
  });
  return underMask(operation, mask, result);
};

const lastActive: Rule = (operation) => {
  const {
    b,
    side,
    operands: [lanes, mask, [otherwise]],
  } = operation;
  const picked = lanes.reduce((last, lane, index) => selectDatum(b, use(b, side, mask[index]), lane, last), otherwise);
  return underMask(operation, mask, [picked]);
};

const match: Rule = ({ b, side, operands: [lanes, wanted, mask] }) =>
  lanewise({ b, side, operands: [lanes, mask, ...wanted.map((lane) => [lane])] }, ([x, active, ...others]) =>
    b.and(active, b.any(...others.map((other) => b.eq(x, other)))),
  );

const vscale: Rule = (operation) => {
  const [width, value] = [resultWidth(operation), operation.context.vscale];
  return [datum(constant(width, value), bitLength(BigInt(value)) > width ? TRUE : FALSE)];
};

export const VECTOR_INTRINSICS: Rules = {
  ...Object.fromEntries(REDUCTIONS.map((op) => [`vector.reduce.${op}`, reduction(op)])),
  ...Object.fromEntries(
    [2, 3, 4, 5, 6, 7, 8].flatMap((factor) => [
      [`vector.interleave${factor}`, interleave],
      [`vector.deinterleave${factor}`, deinterleave(factor)],
    ]),
  ),
  'vector.insert': insert,
  'vector.extract': extract,
  'vector.reverse': ({ operands: [lanes] }) => [...lanes].reverse(),
  'vector.splice': splice((offset, count) => (offset < 0 ? count + offset : offset)),
  'vector.splice.left': splice((offset) => offset),
  'vector.splice.right': splice((offset, count) => count - offset),
  'vector.compress': compress,
  'vector.extract.last.active': lastActive,
  'vector.match': match,
  'cttz.elts': countTrailingZeroLanes,
  'get.active.lane.mask': activeLaneMask,
  stepvector: (operation) => indices(resultLanes(operation)).map((lane) => datum(constant(resultWidth(operation), lane))),
  vscale,
};
