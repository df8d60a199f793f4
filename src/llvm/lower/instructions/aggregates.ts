// Instructions that move lanes about: vectors, structs, arrays and `bitcast`.
import { constant, FALSE, isZero } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum, poisonDatum, selectDatum, undefDatum, use } from '../../../model/values/datum.ts';
import { type ArrayType, scalarOf, type Type } from '../../types.ts';
import { laneCount, type ScalarType, type Sizing, widthOf } from '../values/lanes.ts';
import type { Lanes, Operation, Rule } from './operation.ts';

interface LaneIndex {
  is(lane: number): Value;
  /** Applies the poison of an index that is poison or out of range, and the undef of one that is undef. */
  taint(result: Datum): Datum;
}

function laneIndex({ b, side }: Operation, index: Datum, length: number): LaneIndex {
  const bits = b.zext(use(b, side, index), Math.max(index.bits.width, 32));
  const poison = b.or(index.poison, b.uge(bits, length));
  const varies = side.policy.mayDoMore ? b.ne(index.undef, 0) : FALSE;
  return {
    is: (lane) => b.eq(bits, lane),
    taint: (result) =>
      datum(result.bits, b.or(result.poison, poison), b.or(result.undef, b.sext(varies, result.bits.width)), result.object),
  };
}

/** The elements of the first operand. One of a byte type has a lane for each byte, and any other has one lane. */
function elementsOf({ context, instruction }: Operation, lanes: Lanes): Lanes[] {
  const size = laneCount(context, scalarOf(instruction.operands[0].type));
  return Array.from({ length: lanes.length / size }, (_, number) => lanes.slice(number * size, (number + 1) * size));
}

export const extractElementRule: Rule = (operation) => {
  const {
    b,
    operands: [vector, [position]],
  } = operation;
  const elements = elementsOf(operation, vector);
  const index = laneIndex(operation, position, elements.length);
  return elements
    .reduce((chosen, element, number) => element.map((lane, at) => selectDatum(b, index.is(number), lane, chosen[at])))
    .map(index.taint);
};

export const insertElementRule: Rule = (operation) => {
  const {
    b,
    operands: [vector, inserted, [position]],
  } = operation;
  const elements = elementsOf(operation, vector);
  const index = laneIndex(operation, position, elements.length);
  return elements.flatMap((element, number) =>
    element.map((lane, at) => index.taint(selectDatum(b, index.is(number), inserted[at], lane))),
  );
};

export const shuffleRule: Rule = (operation) => {
  const {
    side,
    operands: [first, second, mask],
  } = operation;
  const elements = elementsOf(operation, [...first, ...second]);
  return mask.flatMap(({ bits, poison, undef }) => {
    if (isZero(poison) && isZero(undef)) return elements[Number(bits.bits)];
    // Up to LLVM 16 an undef mask element gave undef, and those releases print nothing else.
    const givesUndef = isZero(poison) && side.policy.isAccused;
    return elements[0].map((lane) => (givesUndef ? undefDatum : poisonDatum)(lane.bits.width, lane.object));
  });
};

function firstLane(sizing: Sizing, aggregate: Type, indices: readonly number[]): number {
  let [type, lane] = [aggregate, 0];
  for (const index of indices) {
    if (type.kind === 'struct') {
      for (const field of type.fields.slice(0, index)) lane += laneCount(sizing, field);
      type = type.fields[index];
    } else {
      type = (type as ArrayType).element;
      lane += index * laneCount(sizing, type);
    }
  }
  return lane;
}

export const extractValueRule: Rule = ({ context, instruction, operands: [aggregate] }) => {
  const start = firstLane(context, instruction.operands[0].type, instruction.indices!);
  return aggregate.slice(start, start + laneCount(context, instruction.type));
};

export const insertValueRule: Rule = ({ context, instruction, operands: [aggregate, member] }) =>
  aggregate.toSpliced(firstLane(context, instruction.type, instruction.indices!), member.length, ...member);

/** The same bits in lanes of another width. A lane is poison if any that it overlaps is. */
export function regroupLanes({ b, context }: Pick<Operation, 'b' | 'context'>, lanes: Lanes, width: number): Lanes {
  const from = lanes[0].bits.width;
  if (from === width) return lanes;
  const ordered = context.layout.bigEndian ? lanes.toReversed() : lanes;
  const undef = lanes.every((lane) => isZero(lane.undef)) ? undefined : b.split(b.join(ordered.map((lane) => lane.undef)), width);
  const result = b.split(b.join(ordered.map((lane) => lane.bits)), width).map((bits, index) => {
    const overlapped = ordered.slice(Math.floor((index * width) / from), Math.ceil(((index + 1) * width) / from));
    return datum(bits, b.any(...overlapped.map((lane) => lane.poison)), undef?.[index] ?? constant(width, 0));
  });
  return context.layout.bigEndian ? result.reverse() : result;
}

export const bitcastRule: Rule = (operation) =>
  regroupLanes(operation, operation.operands[0], widthOf(operation.context, scalarOf(operation.instruction.type) as ScalarType));
