// Intrinsics that move or combine the lanes of vectors, fixed or scalable.
import { allOnes, bitLength, toSigned } from '../../../core/integer/bits.ts';
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { type Datum, datum, poisonDatum, selectDatum, use, withPoison } from '../../../model/values/datum.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { sameType, scalarOf, type StructType, type Type, vectorType, widthOf } from '../../types.ts';
import { holds } from '../../verify/typing.ts';
import { combine, type Lanes, lanewise, type Operation, type Rule, undefFrom } from '../instructions/operation.ts';
import { immediate, indices, resultLanes, resultWidth } from './operands.ts';

export const REDUCTIONS = ['add', 'mul', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'] as const;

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

/** `whole` has as many lanes as `count` parts, and the same elements. */
function isMadeOf(whole: Type, part: Type, count: number): boolean {
  return part.kind === 'vector' && sameType(whole, vectorType(count * part.length, part.element, part.scalable));
}

function sameElements(whole: Type, part: Type): boolean {
  return whole.kind === 'vector' && part.kind === 'vector' && sameType(whole.element, part.element);
}

/** Where only one of them is scalable, `vscale` decides whether the part lies inside. */
function canStartAt(start: bigint, whole: Type, part: Type): boolean {
  if (whole.kind !== 'vector' || part.kind !== 'vector') return false;
  return start % BigInt(part.length) === 0n && (whole.scalable !== part.scalable || start + BigInt(part.length) <= whole.length);
}

function interleavings(factor: number): [string, Intrinsic][] {
  const [parts, since] = [new Array<string>(factor).fill('V'), factor === 2 ? 19 : 21];
  return [
    [
      `vector.interleave${factor}`,
      {
        signature: `vector ${parts.join(' ')}`,
        accepts: ({ result, parameters }) => isMadeOf(result, parameters[0], factor),
        since,
        rule: interleave,
      },
    ],
    [
      `vector.deinterleave${factor}`,
      {
        signature: `{${parts.join()}} vector`,
        accepts: ({ result, parameters }) => isMadeOf(parameters[0], (result as StructType).fields[0], factor),
        since,
        rule: deinterleave(factor),
      },
    ],
  ];
}

export const VECTOR_INTRINSICS: Rows = {
  ...Object.fromEntries(
    REDUCTIONS.map((op) => [`vector.reduce.${op}`, { signature: 'e I', classes: ['REDUCE'], rule: reduction(op) }]),
  ),
  ...Object.fromEntries([2, 3, 4, 5, 6, 7, 8].flatMap(interleavings)),
  'vector.insert': {
    signature: 'V V vector i64!',
    accepts: ({ parameters: [whole, part] }) => sameElements(whole, part),
    allows: (start, { parameters: [whole, part] }) => canStartAt(start, whole, part),
    since: 15,
    rule: insert,
  },
  'vector.extract': {
    signature: 'vector vector i64!',
    accepts: ({ result, parameters: [whole] }) => sameElements(whole, result),
    allows: (start, { result, parameters: [whole] }) => canStartAt(start, whole, result),
    since: 15,
    rule: extract,
  },
  'vector.reverse': { signature: 'V V', since: 19, rule: ({ operands: [lanes] }) => [...lanes].reverse() },
  'vector.splice': {
    signature: 'V V V i32!',
    since: 19,
    until: 21,
    rule: splice((offset, count) => (offset < 0 ? count + offset : offset)),
  },
  'vector.splice.left': { signature: 'V V V i32!', since: 22, rule: splice((offset) => offset) },
  'vector.splice.right': { signature: 'V V V i32!', since: 22, rule: splice((offset, count) => count - offset) },
  'vector.compress': { signature: 'V V B V', since: 19, experimental: true, rule: compress },
  'vector.extract.last.active': { signature: 'e V B e', since: 20, experimental: true, rule: lastActive },
  'vector.match': {
    signature: 'B V vector B',
    accepts: ({ parameters: [lanes, wanted] }) => sameElements(lanes, wanted) && holds(lanes, 'int'),
    since: 20,
    experimental: true,
    rule: match,
  },
  'cttz.elts': {
    signature: 'int V i1!',
    accepts: ({ parameters: [lanes] }) => holds(lanes, 'int'),
    since: 18,
    experimental: true,
    rule: countTrailingZeroLanes,
  },
  'get.active.lane.mask': { signature: 'V n n', accepts: ({ result }) => scalarOf(result).text === 'i1', rule: activeLaneMask },
  stepvector: {
    signature: 'V',
    accepts: ({ result }) => holds(result, 'int') && widthOf(result) >= 8,
    since: 20,
    rule: (operation) => indices(resultLanes(operation)).map((lane) => datum(constant(resultWidth(operation), lane))),
  },
  vscale: { signature: 'int', readsVscale: true, rule: vscale },
};
