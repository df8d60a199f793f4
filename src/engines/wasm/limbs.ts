// Arithmetic on values of more than 64 bits, in terms of 64-bit limbs. The lowest comes first; the last may be narrower.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';

export type Limbs = readonly Value[];

export function limbWidths(width: number): number[] {
  const widths: number[] = [];
  for (let rest = width; rest > 0; rest -= 64) widths.push(Math.min(64, rest));
  return widths;
}

export function limbsOfConstant({ width, bits }: Value): Limbs {
  return limbWidths(width).map((size, index) => constant(size, bits! >> BigInt(64 * index)));
}

export const totalWidth = (parts: readonly { readonly width: number }[]): number =>
  parts.reduce((sum, part) => sum + part.width, 0);

/** Limbs of `width` bits from bit `low` of `parts`, which may have any widths. Zeros follow the last part. */
function regroup(b: Builder, parts: Limbs, low: number, width: number): Value[] {
  let [index, start] = [0, 0];
  return limbWidths(width).map((size) => {
    const pieces: Value[] = [];
    for (const end = low + size; low < end; low += pieces.at(-1)!.width) {
      while (index < parts.length && start + parts[index].width <= low) start += parts[index++].width;
      const part = parts[index];
      pieces.push(part ? b.extract(part, low - start, Math.min(end, start + part.width) - low) : constant(end - low, 0));
    }
    return b.join(pieces);
  });
}

const signOf = (b: Builder, a: Limbs): Value => b.bit(a.at(-1)!, a.at(-1)!.width - 1);
const repeat = (b: Builder, bit: Value, width: number): Value[] => limbWidths(width).map((size) => b.sext(bit, size));
const extend = (b: Builder, a: Limbs, width: number, signed: boolean): Value[] =>
  regroup(b, signed ? [...a, ...repeat(b, signOf(b, a), width)] : a, 0, width);

function addOrSubtract(b: Builder, op: 'add' | 'sub', x: Limbs, y: Limbs): Value[] {
  let carry = FALSE;
  return x.map((limb, index) => {
    const [partial, incoming] = [b[op](limb, y[index]), b.zext(carry, limb.width)];
    carry = b.or(b.overflows(op, false, limb, y[index]), b.overflows(op, false, partial, incoming));
    return b[op](partial, incoming);
  });
}

const multiplyHigh = routine({ name: 'multiplyHigh', parameters: [64, 64], results: [64] }, (b, x, y) => {
  const [xLow, xHigh, yLow, yHigh] = [x, y].flatMap((value) => [b.and(value, 0xffffffff), b.lshr(value, 32)]);
  const middle = b.add(b.mul(xHigh, yLow), b.lshr(b.mul(xLow, yLow), 32));
  const other = b.add(b.mul(xLow, yHigh), b.and(middle, 0xffffffff));
  return [b.add(b.add(b.mul(xHigh, yHigh), b.lshr(middle, 32)), b.lshr(other, 32))];
});

function multiply(b: Builder, x: Limbs, y: Limbs): Value[] {
  const sums = x.map(() => constant(64, 0));
  x.forEach((limb, row) => {
    let carry = constant(64, 0);
    for (let column = 0; row + column < sums.length; column++) {
      const factors = [b.zext(limb, 64), b.zext(y[column], 64)];
      const needsHigh = row + column + 1 < sums.length && factors.every((factor) => factor.bits !== 0n);
      const product = [b.mul(factors[0], factors[1]), needsHigh ? b.call(multiplyHigh(), ...factors)[0] : constant(64, 0)];
      const plus = (sum: Limbs, addend: Value): Value[] => addOrSubtract(b, 'add', sum, [addend, constant(64, 0)]);
      [sums[row + column], carry] = plus(plus(product, sums[row + column]), carry);
    }
  });
  return regroup(b, sums, 0, totalWidth(x));
}

function lessThan(b: Builder, x: Limbs, y: Limbs, signed: boolean): Value {
  return x.reduce((below, limb, index) => {
    const less = signed && index === x.length - 1 ? b.slt(limb, y[index]) : b.ult(limb, y[index]);
    return b.or(less, b.and(b.eq(limb, y[index]), below));
  }, FALSE);
}

function shiftBy(b: Builder, op: 'shl' | 'lshr' | 'ashr', x: Limbs, amount: number): Value[] {
  const width = totalWidth(x);
  const filler = repeat(b, op === 'ashr' ? signOf(b, x) : FALSE, amount);
  return op === 'shl' ? regroup(b, [...filler, ...x], 0, width) : regroup(b, [...x, ...filler], amount, width);
}

function shift(b: Builder, op: 'shl' | 'lshr' | 'ashr', x: Limbs, amount: Limbs): Value[] {
  const width = totalWidth(x);
  const choose = (condition: Value, yes: Limbs, no: Limbs): Value[] =>
    yes.map((limb, index) => b.select(condition, limb, no[index]));
  const bits = b.and(amount[0], 63);
  const whole = extend(b, x, 64 * (x.length + 1), op === 'ashr');
  const rest = b.sub(constant(64, 64), bits);
  const near = x.map((_, index) =>
    op === 'shl'
      ? b.or(b.shl(whole[index], bits), index === 0 ? 0 : b.lshr(whole[index - 1], rest))
      : b.or(b.lshr(whole[index], bits), b.shl(whole[index + 1], rest)),
  );
  let result = regroup(b, near, 0, width);
  for (let bit = 6; 2 ** bit < width; bit++) result = choose(b.bit(amount[0], bit), shiftBy(b, op, result, 2 ** bit), result);
  return choose(lessThan(b, amount, extend(b, [constant(64, width)], width, false), false), result, shiftBy(b, op, x, width));
}

function count(b: Builder, op: 'clz' | 'ctz' | 'popcount', x: Limbs): Value {
  return (op === 'ctz' ? x.toReversed() : x).reduce(
    (total, limb) => {
      const own = b.zext(b.count(op, limb), 64);
      return b.add(own, op === 'popcount' ? total : b.select(b.eq(limb, 0), total, 0));
    },
    constant(64, 0),
  );
}

/** Multiplication and shifts by a variable take code that grows faster than the width. */
const WIDEST_EXPANDED = 1024;

/** Undefined for what is left to the host. */
export function expandWide(b: Builder, value: Value, x: Limbs, y: Limbs, z: Limbs): Limbs | undefined {
  const { op, width } = value;
  switch (op) {
    case 'and':
    case 'or':
    case 'xor':
      return x.map((limb, index) => b[op](limb, y[index]));
    case 'add':
    case 'sub':
      return addOrSubtract(b, op, x, y);
    case 'eq':
      return [b.all(...x.map((limb, index) => b.eq(limb, y[index])))];
    case 'ult':
    case 'slt':
      return [lessThan(b, x, y, op === 'slt')];
    case 'select':
      return y.map((limb, index) => b.select(x[0], limb, z[index]));
    case 'zext':
    case 'sext':
      return extend(b, x, width, op === 'sext');
    case 'extract':
      return regroup(b, x, value.index, width);
    case 'concat':
      return regroup(b, [...y, ...x], 0, width);
    case 'clz':
    case 'ctz':
    case 'popcount':
      return regroup(b, [count(b, op, x)], 0, width);
    case 'shl':
    case 'lshr':
    case 'ashr': {
      const amount = value.b!.bits;
      if (amount !== undefined) return shiftBy(b, op, x, amount < width ? Number(amount) : width);
      return width > WIDEST_EXPANDED ? undefined : shift(b, op, x, y);
    }
    case 'mul':
      return width > WIDEST_EXPANDED ? undefined : multiply(b, x, y);
    case 'umulh':
    case 'smulh': {
      if (2 * width > WIDEST_EXPANDED) return undefined;
      const [left, right] = [x, y].map((factor) => extend(b, factor, 2 * width, op === 'smulh'));
      return regroup(b, multiply(b, left, right), width, width);
    }
    default:
      return undefined;
  }
}
