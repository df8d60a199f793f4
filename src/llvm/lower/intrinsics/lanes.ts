// AMDGPU's intrinsics through which the work-items of a wave see each other, or wait for each other.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE, isZero, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { SATURATION_BIT, setSaturation } from '../../../model/gpu/saturation.ts';
import { Unsupported } from '../../../support/errors.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import { type Datum, datum, isUndefOrPoison, selectDatum, use, withPoison } from '../../../model/values/datum.ts';
import { ballot, barrier, meet, waveBarrier } from '../../../model/workgroup/exchange.ts';
import {
  backwardRoute,
  type Bounds,
  dpp8Route,
  dppRoute,
  firstLane,
  forwardRoute,
  move,
  otherHalfRoute,
  reduceOverLanes,
  type Route,
  rowRoute,
  selectedColumn,
  swapRoute,
  swizzleRoute,
} from '../../../model/workgroup/moves.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../../instructions.ts';
import { intType } from '../../types.ts';
import { FLOAT_RULES } from '../instructions/floats.ts';
import { integerCompareRule } from '../instructions/integers.ts';
import { combine, type Lanes, type Operation, type Rule } from '../instructions/operation.ts';
import { laneIndex } from './gpu.ts';
import { calleeName, oddCall, resultWidth } from './operands.ts';
import { notComputed } from './uncomputed.ts';

type InWave = NonNullable<Intrinsic['inWave']>;

/** An operand that has to be a constant. */
function immediate(operation: Operation, position: number): number {
  const bits = operation.operands[position][0]?.bits.bits;
  if (bits === undefined) throw oddCall(operation);
  return Number(bits);
}

const bitsOf = ({ b, side, operands }: Operation, position: number): Value => use(b, side, operands[position][0]);

/** Planes that are plainly zero here are so in every lane, and need not travel. */
function movedLanes(b: Builder, route: Route, lanes: Lanes, old?: Lanes): Lanes {
  const planes = lanes.map(({ bits, poison, undef, object }) => [bits, poison, undef, object]);
  const travels = (plane: Value | undefined): plane is Value => plane !== undefined && !isZero(plane);
  const parts = planes.flat().flatMap((plane) => (travels(plane) ? b.split(plane, 64) : []));
  const { values, writes, isUnknown } = move(b, route, TRUE, parts);
  return planes.map((own, index) => {
    const [bits, poison, undef, object] = own.map((plane) =>
      travels(plane) ? b.join(values.splice(0, Math.ceil(plane.width / 64))) : plane,
    );
    const taken = datum(bits!, b.or(poison!, isUnknown), undef, object);
    return old ? selectDatum(b, writes, taken, old[index]) : taken;
  });
}

/** Poison if one of the operands at `steering`, which say where the value comes from, is. */
function steered({ b, operands }: Operation, steering: readonly number[], lanes: Lanes): Lanes {
  const isOpen = b.any(...steering.map((position) => isUndefOrPoison(b, operands[position][0])));
  return lanes.map((lane) => withPoison(b, lane, isOpen));
}

/** The operand becomes a scalar register, so any lane's may count. A source must give all lanes the same. */
function uniformBits(operation: Operation, position: number): Value {
  const { b } = operation;
  const own = bitsOf(operation, position);
  if (own.bits !== undefined) return own;
  const [first] = move(b, { from: firstLane(b, meet(b)) }, TRUE, [own]).values;
  undecidedIf(b, b.ne(first, own), `an operand of @${calleeName(operation)} that should be uniform is not`);
  return own;
}

const readFirstLane: InWave = ({ b, operands }) => movedLanes(b, { from: firstLane(b, meet(b)) }, operands[0]);

const readLane: InWave = (operation, { size }) => {
  const { b, operands } = operation;
  const from = b.and(uniformBits(operation, 1), size - 1);
  return steered(operation, [1], movedLanes(b, { from, readsInactive: true }, operands[0]));
};

const writeLane: InWave = (operation, wave) => {
  const { b, operands } = operation;
  const isChosen = b.eq(b.and(uniformBits(operation, 1), wave.size - 1), wave.position);
  const written = operands[0].map((lane, index) => {
    const isUniform = b.eq(readFirstLane({ ...operation, operands: [[lane]] }, wave)[0].bits, lane.bits);
    undecidedIf(b, b.not(isUniform), `an operand of @${calleeName(operation)} that should be uniform is not`);
    return selectDatum(b, isChosen, lane, operands[2][index]);
  });
  return steered(operation, [1], written);
};

/** Whether the value is poison or undef in any lane that is here. */
function isOpenAnywhere(b: Builder, value: Datum): Value {
  const isOpen = isUndefOrPoison(b, value);
  return isZero(isOpen) ? FALSE : b.ne(ballot(b, isOpen), 0);
}

const vote: InWave = (operation) => {
  const { b, operands } = operation;
  return [datum(b.zext(ballot(b, operands[0][0].bits), resultWidth(operation)), isOpenAnywhere(b, operands[0][0]))];
};

const NUMBERED_FLOAT_PREDICATES = FLOAT_PREDICATES.filter((name) => name !== 'uno').toSpliced(8, 0, 'uno');

/** The last operand is LLVM's number for the predicate, of which `first` is the lowest. */
const voteOnComparison =
  (compare: Rule, predicates: readonly string[], first: number): InWave =>
  (operation, wave) => {
    const { instruction, operands } = operation;
    const predicate = predicates[immediate(operation, 2) - first];
    if (!predicate || operands[0].length > 1) throw oddCall(operation);
    const comparison = { ...instruction, type: intType(1), predicate, operands: instruction.operands.slice(0, 2) };
    return vote(
      { ...operation, operands: [compare({ ...operation, instruction: comparison, operands: operands.slice(0, 2) })] },
      wave,
    );
  };

const ownBit: InWave = ({ b, side, operands }, { position }) => [
  combine(b, side, operands[0], ([mask]) => b.bit(b.lshr(mask, b.zext(position, mask.width)), 0)),
];

const reducing =
  (op: 'umin' | 'umax' | 'smin' | 'smax' | 'add' | 'and' | 'or' | 'xor'): InWave =>
  (operation) => {
    const { b, instruction, operands } = operation;
    if (instruction.type.kind !== 'int') throw oddCall(operation);
    const [[value]] = operands;
    const bits = reduceOverLanes(b, value.bits, (sum, next) => b[op](sum, next));
    return [datum(bits, isOpenAnywhere(b, value))];
  };

const updateByDpp: InWave = (operation, wave) => {
  const { b, operands } = operation;
  const controls = [2, 3, 4, 5].map((position) => immediate(operation, position));
  return movedLanes(b, dppRoute(b, wave, controls), operands[1], operands[0]);
};

const moveByDpp: InWave = (operation, wave) => {
  const old = operation.operands[0].map((lane) => withPoison(operation.b, lane, TRUE));
  return updateByDpp({ ...operation, operands: [old, ...operation.operands] }, wave);
};

/** LLVM makes a `readlane` of one with a uniform address, so a source may not count on the zero of an inactive lane. */
const permuteBackward: InWave = (operation, wave) => {
  const { b, side, operands } = operation;
  const route = { ...backwardRoute(b, wave, bitsOf(operation, 0)), readsInactive: side.policy.isForgiven };
  return steered(operation, [0], movedLanes(b, route, operands[1]));
};

const permuteForward: InWave = (operation, wave) => {
  const { b, operands } = operation;
  const isOpen = isOpenAnywhere(b, operands[0][0]);
  return [withPoison(b, movedLanes(b, forwardRoute(b, wave, bitsOf(operation, 0), TRUE), operands[1])[0], isOpen)];
};

/** The last two operands are `fi` and `bound_ctrl`. */
function boundsOf(operation: Operation): Bounds {
  const count = operation.operands.length;
  return { readsInactive: immediate(operation, count - 2) !== 0, keepsOld: immediate(operation, count - 1) === 0 };
}

const permuteRows =
  (crosses: boolean, isVariable: boolean): InWave =>
  (operation, wave) => {
    const { b, operands } = operation;
    const column = isVariable
      ? bitsOf(operation, 2)
      : selectedColumn(b, wave, uniformBits(operation, 2), uniformBits(operation, 3));
    const route = rowRoute(b, wave, crosses, column, boundsOf(operation));
    return steered(operation, isVariable ? [2] : [2, 3], movedLanes(b, route, operands[1], operands[0]));
  };

const swapping =
  (distance: number): InWave =>
  (operation, wave) => {
    const { b, operands } = operation;
    const [[first], [second]] = operands;
    const route = swapRoute(b, wave, distance, boundsOf(operation));
    const traded = [selectDatum(b, route.tradesFirst, first, second)];
    const [taken] = movedLanes(b, route, traded, traded);
    return [selectDatum(b, route.tradesFirst, taken, first), selectDatum(b, route.tradesFirst, second, taken)];
  };

/** Whole-wave code also runs in the lanes that are elsewhere. With none elsewhere, these change nothing. */
const inWholeWave: InWave = ({ b, operands }, { size }) => {
  undecidedIf(b, b.ne(b.zext(meet(b), size), -1), 'whole-wave mode with lanes switched off');
  return operands[0];
};

const waiting =
  (wait: (operation: Operation) => void): InWave =>
  (operation) => {
    wait(operation);
    return [];
  };
const awaitsWaves: Intrinsic = { effect: 'opaque wait', awaitsWaves: true, inWave: waiting(({ b, side }) => barrier(b, side)) };

/** The one bit of MODE, which is hardware register 1. */
const SATURATION_FIELD = 1 | (SATURATION_BIT << 6);

function setRegister(operation: Operation): Lanes {
  const { b, side, operands } = operation;
  if (immediate(operation, 0) !== SATURATION_FIELD) throw new Unsupported(`@${calleeName(operation)} of that field`);
  setSaturation(b, side, b.bit(operands[1][0].bits, 0));
  return [];
}

/** A wave with one active lane is a real one, so a fault in it counts. */
const inLoneLane =
  (rule: Rule): Rule =>
  (operation) => {
    approximatedIf(operation.b, operation.side, TRUE, `@${calleeName(operation)}`);
    return rule(operation);
  };

const loneVote: Rule = (operation) => {
  const { b, side, instruction, operands } = operation;
  if (instruction.type.kind === 'vector') throw oddCall(operation);
  const width = resultWidth(operation);
  return [combine(b, side, operands[0], ([holds]) => b.shl(b.zext(holds, width), b.zext(laneIndex(operation), width)))];
};

/** To one work-item alone, the result is not known. */
const across = (signature: string, inWave: InWave, more?: Intrinsic): Intrinsic => ({
  signature,
  rule: notComputed,
  inWave,
  ...more,
});
const opaque = (signature: string, inWave: InWave): Intrinsic => ({ signature, effect: 'opaque without memory', inWave });

const ROWS: Rows = {
  ballot: { signature: 'I i1', rule: inLoneLane(loneVote), inWave: vote },
  icmp: across('ints I I i32!', voteOnComparison(integerCompareRule, INTEGER_PREDICATES, 32)),
  fcmp: across('ints F F i32!', voteOnComparison(FLOAT_RULES.fcmp!, NUMBERED_FLOAT_PREDICATES, 0)),
  readfirstlane: { signature: 'T T', rule: inLoneLane(({ operands }) => operands[0]), inWave: readFirstLane },
  readlane: across('T T i32', readLane),
  writelane: opaque('T T i32 T', writeLane),
  'inverse.ballot': across('i1 ints', ownBit, { since: 17 }),
  wavefrontsize: across('i32', (_, { size }) => [datum(constant(32, size))]),
  'update.dpp': across('T T T i32! i32! i32! i1!', updateByDpp),
  'mov.dpp': opaque('T T i32! i32! i32! i1!', moveByDpp),
  'mov.dpp8': opaque('T T i32!', (operation, wave) =>
    movedLanes(operation.b, dpp8Route(operation.b, wave, immediate(operation, 1)), operation.operands[0]),
  ),
  'ds.bpermute': across('i32 i32 i32', permuteBackward),
  'ds.permute': opaque('i32 i32 i32', permuteForward),
  'ds.swizzle': opaque('i32 i32 i32!', (operation, wave) =>
    movedLanes(operation.b, swizzleRoute(operation.b, wave, immediate(operation, 1) & 0xffff), operation.operands[0]),
  ),
  permlane16: across('T T T i32 i32 i1! i1!', permuteRows(false, false)),
  permlanex16: across('T T T i32 i32 i1! i1!', permuteRows(true, false)),
  'permlane16.var': across('i32 i32 i32 i32 i1! i1!', permuteRows(false, true), { since: 18 }),
  'permlanex16.var': across('i32 i32 i32 i32 i1! i1!', permuteRows(true, true), { since: 18 }),
  permlane64: across('T T', ({ b, operands }, wave) => movedLanes(b, otherHalfRoute(b, wave), operands[0]), { since: 15 }),
  'permlane16.swap': across('{i32,i32} i32 i32 i1! i1!', swapping(16), { since: 20 }),
  'permlane32.swap': across('{i32,i32} i32 i32 i1! i1!', swapping(32), { since: 20 }),
  'set.inactive': across('T T T', inWholeWave),
  wwm: across('T T', inWholeWave),
  'strict.wwm': across('T T', inWholeWave),
  ...Object.fromEntries(
    (['umin', 'umax', 'smin', 'smax', 'add', 'and', 'or', 'xor'] as const).map((op) => [
      `wave.reduce.${op.replace(/^s/, '')}`,
      across('T T i32!', reducing(op), { since: op.startsWith('u') ? 17 : 21 }),
    ]),
  ),

  's.setreg': { signature: 'void i32! i32', effect: 'opaque', inWave: setRegister },
  's.barrier': { signature: 'void', ...awaitsWaves },
  's.barrier.wait': { signature: 'void i16!', since: 18, ...awaitsWaves },
  'wave.barrier': { signature: 'void', effect: 'opaque wait', inWave: waiting(({ b }) => waveBarrier(b)) },
};

export const LANE_INTRINSICS: Rows = Object.fromEntries(Object.entries(ROWS).map(([name, row]) => [`amdgcn.${name}`, row]));
