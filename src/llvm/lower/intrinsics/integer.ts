// Intrinsics on integers, lane by lane.
import { signBit } from '../../../core/bits.ts';
import type { Builder } from '../../../core/builder.ts';
import { constant, FALSE } from '../../../core/constant.ts';
import { extend, funnelShift, reverseBits, saturate, saturating, signedExtreme } from '../../../core/integer-functions.ts';
import type { Value } from '../../../core/program.ts';
import { choose } from '../../../model/choice.ts';
import { datum } from '../../../model/datum.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { takesLiberties } from '../float/environment.ts';
import { type LaneResult, lanewise, type Rule } from '../operation.ts';
import { immediate, resultWidth, type Rules } from './operands.ts';

export function eachLane(compute: (b: Builder, ...operands: Value[]) => Value | LaneResult): Rule {
  return (operation) => lanewise(operation, (bits) => compute(operation.b, ...bits));
}

const countZeros = (op: 'clz' | 'ctz'): Rule =>
  eachLane((b, x, zeroIsPoison) => ({ bits: b.count(op, x), poison: b.and(zeroIsPoison, b.eq(x, 0)) }));

const threeWay = (less: 'slt' | 'ult'): Rule => (operation) => {
  const [{ b }, width] = [operation, resultWidth(operation)];
  return lanewise(operation, ([x, y]) => b.sub(b.zext(b[less](y, x), width), b.zext(b[less](x, y), width)));
};

const withOverflow = (op: 'add' | 'sub' | 'mul', signed: boolean): Rule => (operation) => {
  const { b } = operation;
  const flags: Value[] = [];
  const results = lanewise(operation, ([x, y]) => {
    flags.push(b.overflows(op, signed, x, y));
    return b[op](x, y);
  });
  return [...results, ...results.map(({ poison, undef }, lane) => datum(flags[lane], poison, b.ne(undef, 0)))];
};

const saturatingShift = (signed: boolean): Rule => eachLane((b, x, amount) => {
  const shifted = b.shl(x, amount);
  const exact = b.eq(signed ? b.ashr(shifted, amount) : b.lshr(shifted, amount), x);
  return { bits: b.select(exact, shifted, signed ? signedExtreme(b, x) : -1), poison: b.ugt(amount, x.width - 1) };
});

function carrylessProduct(b: Builder, x: Value, y: Value): Value {
  let product = constant(x.width, 0);
  for (let bit = 0; bit < x.width; bit++) product = b.xor(product, b.select(b.bit(y, bit), b.shl(x, bit), 0));
  return product;
}

/** LangRef leaves the rounding open and calls an overflow undefined. LLVM rounds down, and speculates products. */
const fixedPoint = (op: 'mul' | 'div', signed: boolean, saturates: boolean): Rule => (operation) => {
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
      undefinedIf(b, side, side.loose ? b.or(b.eq(y, 0), second.poison) : b.andNot(b.eq(y, 0), second.poison), 'divides by zero');
      inexact = b.ne(b.srem(b.shl(x, scale), y), 0);
      floor = b.sub(b.sdiv(b.shl(x, scale), y), b.zext(b.and(inexact, b.isNegative(b.xor(x, y))), x.width));
    }
    const exact = b.add(floor, b.zext(takesLiberties(side) ? b.and(inexact, choose(b, side, 1, inexact)) : FALSE, x.width));
    if (saturates) return saturate(b, signed, exact, width);
    const overflows = b.ne(extend(b, signed, b.zext(exact, width), x.width), exact);
    if (side.loose) undefinedIf(b, side, b.andNot(overflows, b.or(first.poison, second.poison)), 'overflows a fixed-point number');
    return { bits: b.zext(exact, width), poison: overflows };
  });
};

export const INTEGER_INTRINSICS: Rules = {
  abs: eachLane((b, x, minimumIsPoison) => ({
    bits: b.select(b.isNegative(x), b.negate(x), x),
    poison: b.and(minimumIsPoison, b.eq(x, signBit(x.width))),
  })),
  smax: eachLane((b, x, y) => b.smax(x, y)),
  smin: eachLane((b, x, y) => b.smin(x, y)),
  umax: eachLane((b, x, y) => b.umax(x, y)),
  umin: eachLane((b, x, y) => b.umin(x, y)),
  scmp: threeWay('slt'),
  ucmp: threeWay('ult'),

  ctlz: countZeros('clz'),
  cttz: countZeros('ctz'),
  ctpop: eachLane((b, x) => b.count('popcount', x)),
  bswap: eachLane((b, x) => reverseBits(b, x, 8)),
  bitreverse: eachLane((b, x) => reverseBits(b, x)),
  fshl: eachLane((b, high, low, amount) => funnelShift(b, 'left', high, low, amount)),
  fshr: eachLane((b, high, low, amount) => funnelShift(b, 'right', high, low, amount)),
  clmul: eachLane(carrylessProduct),

  'sadd.with.overflow': withOverflow('add', true),
  'uadd.with.overflow': withOverflow('add', false),
  'ssub.with.overflow': withOverflow('sub', true),
  'usub.with.overflow': withOverflow('sub', false),
  'smul.with.overflow': withOverflow('mul', true),
  'umul.with.overflow': withOverflow('mul', false),

  'sadd.sat': eachLane((b, x, y) => saturating(b, 'add', true, x, y)),
  'uadd.sat': eachLane((b, x, y) => saturating(b, 'add', false, x, y)),
  'ssub.sat': eachLane((b, x, y) => saturating(b, 'sub', true, x, y)),
  'usub.sat': eachLane((b, x, y) => saturating(b, 'sub', false, x, y)),
  'sshl.sat': saturatingShift(true),
  'ushl.sat': saturatingShift(false),

  'smul.fix': fixedPoint('mul', true, false),
  'umul.fix': fixedPoint('mul', false, false),
  'smul.fix.sat': fixedPoint('mul', true, true),
  'umul.fix.sat': fixedPoint('mul', false, true),
  'sdiv.fix': fixedPoint('div', true, false),
  'udiv.fix': fixedPoint('div', false, false),
  'sdiv.fix.sat': fixedPoint('div', true, true),
  'udiv.fix.sat': fixedPoint('div', false, true),
};
