// Intrinsics on integers, lane by lane.
import { signBit } from '../../../core/integer/bits.ts';
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE, isZero } from '../../../core/language/constant.ts';
import { extend, funnelShift, reverseBits, saturate, saturating, signedExtreme } from '../../../core/integer/functions.ts';
import type { Value } from '../../../core/language/program.ts';
import { choose } from '../../../model/values/choice.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { widthOf } from '../../types.ts';
import { takesLiberties } from '../values/float/environment.ts';
import { type LaneResult, lanewise, type Rule } from '../instructions/operation.ts';
import { immediate, resultWidth } from './operands.ts';

export function eachLane(compute: (b: Builder, ...operands: Value[]) => Value | LaneResult): Rule {
  return (operation) => lanewise(operation, (bits) => compute(operation.b, ...bits));
}

/** `reach` gives the bits of a result that undef bits in the operands can change, where that is not all of them. */
function within(reach: (b: Builder, ...operands: Datum[]) => Value, rule: Rule): Rule {
  return (operation) =>
    rule(operation).map((result, lane) => {
      if (isZero(result.undef)) return result;
      const { b, operands } = operation;
      const mask = reach(b, ...operands.map((operand) => operand[lane % operand.length]));
      return { ...result, undef: b.and(result.undef, b.sext(mask, result.bits.width)) };
    });
}

const greatest = (b: Builder, x: Datum): Value => b.or(x.bits, x.undef);
const complement = (b: Builder, x: Datum): Datum => ({ ...x, bits: b.not(x.bits) });
const upTo = (b: Builder, bound: Value): Value => b.lshr(constant(bound.width, -1), b.count('clz', bound));
const aCount = (b: Builder, { bits: { width } }: Datum): Value => upTo(b, constant(width, width));
const belowBoth = (b: Builder, x: Datum, y: Datum): Value => upTo(b, b.umin(greatest(b, x), greatest(b, y)));
const aboveBoth = (b: Builder, x: Datum, y: Datum): Value => belowBoth(b, complement(b, x), complement(b, y));

const inSignedOrder =
  (reach: typeof belowBoth) =>
  (b: Builder, ...operands: Datum[]): Value => {
    const [x, y] = operands.map((operand) => ({ ...operand, bits: b.xor(operand.bits, signBit(operand.bits.width)) }));
    return reach(b, x, y);
  };

const countZeros = (op: 'clz' | 'ctz'): Rule =>
  within(
    aCount,
    eachLane((b, x, zeroIsPoison) => ({ bits: b.count(op, x), poison: b.and(zeroIsPoison, b.eq(x, 0)) })),
  );

const reverse = (size: number): Rule =>
  within(
    (b, x) => reverseBits(b, x.undef, size),
    eachLane((b, x) => reverseBits(b, x, size)),
  );

const funnel = (direction: 'left' | 'right'): Rule =>
  within(
    (b, high, low, amount) => b.select(b.eq(amount.undef, 0), funnelShift(b, direction, high.undef, low.undef, amount.bits), -1),
    eachLane((b, high, low, amount) => funnelShift(b, direction, high, low, amount)),
  );

const threeWay =
  (less: 'slt' | 'ult'): Rule =>
  (operation) => {
    const [{ b }, width] = [operation, resultWidth(operation)];
    return lanewise(operation, ([x, y]) => b.sub(b.zext(b[less](y, x), width), b.zext(b[less](x, y), width)));
  };

const withOverflow =
  (op: 'add' | 'sub' | 'mul', signed: boolean): Rule =>
  (operation) => {
    const { b } = operation;
    const flags: Value[] = [];
    const results = lanewise(operation, ([x, y]) => {
      flags.push(b.overflows(op, signed, x, y));
      return b[op](x, y);
    });
    return [
      ...results,
      ...results.map(({ poison, undef }, lane) => {
        if (isZero(undef)) return datum(flags[lane], poison);
        const [x, y] = operation.operands.map((operand) => greatest(b, operand[lane]));
        const cannotOverflow = b.or(b.eq(y, 0), op === 'sub' ? FALSE : b.eq(x, 0));
        return datum(flags[lane], poison, b.andNot(b.ne(undef, 0), cannotOverflow));
      }),
    ];
  };

const saturatingShift = (signed: boolean): Rule =>
  eachLane((b, x, amount) => {
    const shifted = b.shl(x, amount);
    const exact = b.eq(signed ? b.ashr(shifted, amount) : b.lshr(shifted, amount), x);
    return { bits: b.select(exact, shifted, signed ? signedExtreme(b, x) : -1), poison: b.ugt(amount, x.width - 1) };
  });

function carrylessProduct(b: Builder, x: Value, y: Value): Value {
  let product = constant(x.width, 0);
  for (let bit = 0; bit < x.width; bit++) product = b.xor(product, b.select(b.bit(y, bit), b.shl(x, bit), 0));
  return product;
}

export const moveBits = (direction: 'deposit' | 'extract'): Rule =>
  eachLane((b, x, mask) => {
    let [result, packed] = [constant(x.width, 0), constant(x.width, 0)];
    for (let bit = 0; bit < x.width; bit++) {
      const selected = b.zext(b.bit(mask, bit), x.width);
      const [from, to] = direction === 'deposit' ? [packed, bit] : [bit, packed];
      result = b.or(result, b.shl(b.and(b.lshr(x, from), selected), to));
      packed = b.add(packed, selected);
    }
    return result;
  });

const highProduct = (signed: boolean): Rule =>
  eachLane((b, x, y) => b.extract(b.mul(extend(b, signed, x, 2 * x.width), extend(b, signed, y, 2 * x.width)), x.width, x.width));

/** LangRef leaves the rounding open and calls an overflow undefined. LLVM rounds down, and speculates products. */
const fixedPoint =
  (op: 'mul' | 'div', signed: boolean, saturates: boolean): Rule =>
  (operation) => {
    const { b, side } = operation;
    const scale = Number(immediate(operation, 2));
    return lanewise(operation, (bits, [first, second]) => {
      const { width } = bits[0];
      const [x, y] = bits.slice(0, 2).map((operand) => extend(b, signed, operand, 2 * width + 2));
      let floor: Value, inexact: Value;
      if (op === 'mul') {
        floor = b.ashr(b.mul(x, y), scale);
        inexact = b.ne(b.shl(floor, scale), b.mul(x, y));
      } else {
        undefinedIf(
          b,
          side,
          side.policy.mayDoMore ? b.or(b.eq(y, 0), second.poison) : b.andNot(b.eq(y, 0), second.poison),
          'divides by zero',
        );
        inexact = b.ne(b.srem(b.shl(x, scale), y), 0);
        floor = b.sub(b.sdiv(b.shl(x, scale), y), b.zext(b.and(inexact, b.isNegative(b.xor(x, y))), x.width));
      }
      const exact = b.add(floor, b.zext(takesLiberties(side) ? b.and(inexact, choose(b, side, 1, inexact)) : FALSE, x.width));
      if (saturates) return saturate(b, signed, exact, width);
      const overflows = b.ne(extend(b, signed, b.zext(exact, width), x.width), exact);
      if (side.policy.mayDoMore)
        undefinedIf(b, side, b.andNot(overflows, b.or(first.poison, second.poison)), 'overflows a fixed-point number');
      return { bits: b.zext(exact, width), poison: overflows };
    });
  };

const extremum = (op: 'smin' | 'smax' | 'umin' | 'umax', reach: typeof belowBoth): Intrinsic => ({
  signature: 'I I I',
  classes: ['MINMAX', 'INTRINSIC'],
  commutative: true,
  gives: 'an operand',
  rule: within(
    reach,
    eachLane((b, x, y) => b[op](x, y)),
  ),
});

const saturated = (op: 'add' | 'sub', signed: boolean, reach?: typeof belowBoth): Intrinsic => {
  const rule = eachLane((b, x, y) => saturating(b, op, signed, x, y));
  return {
    signature: 'I I I',
    classes: ['SAT', 'INTRINSIC'],
    commutative: op === 'add',
    rule: reach ? within(reach, rule) : rule,
  };
};

const comparing = (less: 'slt' | 'ult'): Intrinsic => ({
  signature: 'I J J',
  accepts: ({ result }) => widthOf(result) > 1,
  since: 19,
  classes: ['THREEWAY'],
  standIn: 'ne',
  rule: threeWay(less),
});

const checked = (op: 'add' | 'sub' | 'mul', signed: boolean): Intrinsic => ({
  signature: '{I,B} I I',
  classes: ['CHECKED'],
  rule: withOverflow(op, signed),
});

const scaled = (op: 'mul' | 'div', signed: boolean, saturates: boolean): Intrinsic => ({
  signature: 'I I I i32!',
  allows: (scale, { result }) => scale <= widthOf(result) - (signed ? 1 : 0),
  rule: fixedPoint(op, signed, saturates),
});

export const INTEGER_INTRINSICS: Rows = {
  smin: extremum('smin', inSignedOrder(belowBoth)),
  smax: extremum('smax', inSignedOrder(aboveBoth)),
  umin: extremum('umin', belowBoth),
  umax: extremum('umax', aboveBoth),
  scmp: comparing('slt'),
  ucmp: comparing('ult'),

  abs: {
    signature: 'I I i1!',
    classes: ['UNARY'],
    rule: eachLane((b, x, minimumIsPoison) => ({
      bits: b.select(b.isNegative(x), b.negate(x), x),
      poison: b.and(minimumIsPoison, b.eq(x, signBit(x.width))),
    })),
  },
  ctlz: { signature: 'I I i1!', classes: ['COUNT', 'UNARY'], gives: 'a bit count', rule: countZeros('clz') },
  cttz: { signature: 'I I i1!', classes: ['COUNT', 'UNARY'], gives: 'a bit count', rule: countZeros('ctz') },
  ctpop: {
    signature: 'I I',
    classes: ['UNARY'],
    gives: 'a bit count',
    rule: within(
      aCount,
      eachLane((b, x) => b.count('popcount', x)),
    ),
  },
  bswap: {
    signature: 'I I',
    accepts: ({ result }) => widthOf(result) % 16 === 0,
    classes: ['REVERSE', 'UNARY'],
    standIn: 'bitreverse',
    rule: reverse(8),
  },
  bitreverse: { signature: 'I I', classes: ['REVERSE', 'UNARY'], rule: reverse(1) },
  fshl: { signature: 'I I I I', classes: ['FUNNEL'], rule: funnel('left') },
  fshr: { signature: 'I I I I', classes: ['FUNNEL'], rule: funnel('right') },
  clmul: { signature: 'I I I', since: 22, rule: eachLane(carrylessProduct) },
  pdep: { signature: 'I I I', since: 23, rule: moveBits('deposit') },
  pext: { signature: 'I I I', since: 23, rule: moveBits('extract') },
  smulh: { signature: 'I I I', since: 24, commutative: true, rule: highProduct(true) },
  umulh: { signature: 'I I I', since: 24, commutative: true, rule: highProduct(false) },

  'sadd.with.overflow': checked('add', true),
  'uadd.with.overflow': checked('add', false),
  'ssub.with.overflow': checked('sub', true),
  'usub.with.overflow': checked('sub', false),
  'smul.with.overflow': checked('mul', true),
  'umul.with.overflow': checked('mul', false),

  'uadd.sat': saturated('add', false, aboveBoth),
  'usub.sat': saturated('sub', false, (b, x, y) => belowBoth(b, x, complement(b, y))),
  'sadd.sat': saturated('add', true),
  'ssub.sat': saturated('sub', true),
  'sshl.sat': { signature: 'I I I', rule: saturatingShift(true) },
  'ushl.sat': { signature: 'I I I', rule: saturatingShift(false) },

  'smul.fix': scaled('mul', true, false),
  'umul.fix': scaled('mul', false, false),
  'smul.fix.sat': scaled('mul', true, true),
  'umul.fix.sat': scaled('mul', false, true),
  'sdiv.fix': scaled('div', true, false),
  'udiv.fix': scaled('div', false, false),
  'sdiv.fix.sat': scaled('div', true, true),
  'udiv.fix.sat': scaled('div', false, true),
};
