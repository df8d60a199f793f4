// The pure half of the builder. It folds as it goes, so that code without poison or undef pays nothing for them.
import { allOnes, signBit, toSigned } from '../integer/bits.ts';
import { constant, FALSE, isAllOnes, isSame, isZero, TRUE } from '../language/constant.ts';
import { evaluate } from '../language/evaluate.ts';
import { type FloatOperation, floatResultWidth } from '../float/formats.ts';
import { type BinaryOp, type CompareOp, type CountOp, type PureOp, Value } from '../language/program.ts';

/** A plain number takes the width of the other operand. */
export type Operand = Value | bigint | number;

/** Bounds the search for an equal expression, which keeps building linear. */
const USERS_SEARCHED = 8;

function sized(like: Value, operand: Operand): Value {
  if (typeof operand !== 'object') return constant(like.width, operand);
  if (operand.width !== like.width) throw new Error(`core operands of widths ${like.width} and ${operand.width}`);
  return operand;
}

function firstNonConstant(a: Value, b: Value | undefined, c: Value | undefined): Value | undefined {
  if (a.bits === undefined) return a;
  if (b && b.bits === undefined) return b;
  return c?.bits === undefined ? c : undefined;
}

export abstract class Expressions {
  protected abstract append(value: Value): Value;

  #pure(op: PureOp, width: number, a: Value, b?: Value, c?: Value, index = 0, detail?: FloatOperation): Value {
    const anchor = firstNonConstant(a, b, c);
    if (!anchor) {
      return constant(width, evaluate(new Value(op, width, a, b, c, index, detail), a.bits!, b?.bits ?? 0n, c?.bits ?? 0n));
    }
    let searched = 0;
    for (let user = anchor.firstUser; user && searched++ < USERS_SEARCHED; user = user.nextUser) {
      if (
        user.op === op &&
        user.width === width &&
        user.index === index &&
        user.detail === detail &&
        isSame(user.a, a) &&
        isSame(user.b, b) &&
        isSame(user.c, c) &&
        user.block!.dominates
      )
        return user;
    }
    const value = new Value(op, width, a, b, c, index, detail);
    value.nextUser = anchor.firstUser;
    anchor.firstUser = value;
    return this.append(value);
  }

  /** What the pure instruction `like` computes from these operands. */
  apply(like: Value, a: Value, b?: Value, c?: Value): Value {
    switch (like.op) {
      case 'select':
        return this.select(a, b!, c!);
      case 'zext':
      case 'sext':
        return this[like.op](a, like.width);
      case 'extract':
        return this.extract(a, like.index, like.width);
      case 'concat':
        return this.concat(a, b!);
      case 'clz':
      case 'ctz':
      case 'popcount':
        return this.count(like.op, a);
      case 'float':
        return this.float(like.detail as FloatOperation, a, b, c);
      default:
        return this.binary(like.op as BinaryOp | CompareOp, a, b!);
    }
  }

  add(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (b.bits === undefined) return a.bits === undefined ? this.#pure('add', a.width, a, b) : this.add(b, a);
    if (b.bits === 0n) return a;
    if (a.op === 'add' && a.b!.bits !== undefined) return this.add(a.a!, a.b!.bits + b.bits);
    return this.#pure('add', a.width, a, b);
  }

  sub(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (b.bits !== undefined) return this.add(a, -b.bits);
    return a === b ? constant(a.width, 0) : this.#pure('sub', a.width, a, b);
  }

  mul(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (b.bits === undefined) return a.bits === undefined ? this.#pure('mul', a.width, a, b) : this.mul(b, a);
    if (b.bits === 0n) return b;
    return b.bits === 1n ? a : this.#pure('mul', a.width, a, b);
  }

  and(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (a === b) return a;
    if (b.bits === undefined) return a.bits === undefined ? this.#pure('and', a.width, a, b) : this.and(b, a);
    if (b.bits === 0n) return b;
    return isAllOnes(b) ? a : this.#pure('and', a.width, a, b);
  }

  or(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (b.bits !== undefined) {
      if (b.bits === 0n) return a;
      return isAllOnes(b) ? b : this.#pure('or', a.width, a, b);
    }
    if (a.bits !== undefined) return this.or(b, a);
    // Poison flags are joined again and again.
    if (a === b || (a.op === 'or' && (a.a === b || a.b === b))) return a;
    return b.op === 'or' && (b.a === a || b.b === a) ? b : this.#pure('or', a.width, a, b);
  }

  xor(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (a === b) return constant(a.width, 0);
    if (b.bits === undefined) return a.bits === undefined ? this.#pure('xor', a.width, a, b) : this.xor(b, a);
    if (b.bits === 0n) return a;
    if (a.op === 'xor' && a.b!.bits !== undefined) return this.xor(a.a!, a.b!.bits ^ b.bits);
    return this.#pure('xor', a.width, a, b);
  }

  #shift(op: 'shl' | 'lshr' | 'ashr', a: Value, operand: Operand): Value {
    const amount = sized(a, operand);
    return isZero(amount) || isZero(a) ? a : this.#pure(op, a.width, a, amount);
  }

  shl(a: Value, amount: Operand): Value {
    return this.#shift('shl', a, amount);
  }
  lshr(a: Value, amount: Operand): Value {
    return this.#shift('lshr', a, amount);
  }
  ashr(a: Value, amount: Operand): Value {
    return this.#shift('ashr', a, amount);
  }
  umulh(a: Value, b: Operand): Value {
    return this.#pure('umulh', a.width, a, sized(a, b));
  }
  smulh(a: Value, b: Operand): Value {
    return this.#pure('smulh', a.width, a, sized(a, b));
  }
  udiv(a: Value, b: Operand): Value {
    return this.#pure('udiv', a.width, a, sized(a, b));
  }
  urem(a: Value, b: Operand): Value {
    return this.#pure('urem', a.width, a, sized(a, b));
  }
  sdiv(a: Value, b: Operand): Value {
    return this.#pure('sdiv', a.width, a, sized(a, b));
  }
  srem(a: Value, b: Operand): Value {
    return this.#pure('srem', a.width, a, sized(a, b));
  }
  binary(op: BinaryOp | CompareOp, a: Value, b: Operand): Value {
    return this[op](a, b);
  }
  count(op: CountOp, a: Value): Value {
    return this.#pure(op, a.width, a);
  }
  not(a: Value): Value {
    return this.xor(a, -1);
  }
  negate(a: Value): Value {
    return this.sub(constant(a.width, 0), a);
  }
  andNot(a: Value, b: Value): Value {
    if (isZero(a)) return a;
    return a === b ? constant(a.width, 0) : this.and(a, this.not(b));
  }

  eq(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    if (a === b) return TRUE;
    if (b.bits === undefined) return a.bits === undefined ? this.#pure('eq', 1, a, b) : this.eq(b, a);
    if (a.width === 1) return b.bits === 0n ? this.not(a) : a;
    if (b.bits === 0n && (a.op === 'sext' || a.op === 'zext')) return this.eq(a.a!, 0);
    return this.#pure('eq', 1, a, b);
  }

  ult(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    return a === b || isZero(b) ? FALSE : this.#pure('ult', 1, a, b);
  }

  slt(a: Value, operand: Operand): Value {
    const b = sized(a, operand);
    return a === b ? FALSE : this.#pure('slt', 1, a, b);
  }

  ne(a: Value, b: Operand): Value {
    return this.not(this.eq(a, b));
  }
  ugt(a: Value, b: Operand): Value {
    return this.ult(sized(a, b), a);
  }
  ule(a: Value, b: Operand): Value {
    return this.not(this.ugt(a, b));
  }
  uge(a: Value, b: Operand): Value {
    return this.not(this.ult(a, b));
  }
  sgt(a: Value, b: Operand): Value {
    return this.slt(sized(a, b), a);
  }
  sle(a: Value, b: Operand): Value {
    return this.not(this.sgt(a, b));
  }
  sge(a: Value, b: Operand): Value {
    return this.not(this.slt(a, b));
  }
  isNegative(a: Value): Value {
    return this.slt(a, 0);
  }
  umin(a: Value, b: Operand): Value {
    return this.select(this.ult(a, b), a, b);
  }
  umax(a: Value, b: Operand): Value {
    return this.select(this.ugt(a, b), a, b);
  }
  /** Like `zext`, but a number that does not fit becomes the largest that does. */
  saturate(a: Value, width: number): Value {
    return this.zext(a.width > width ? this.umin(a, allOnes(width)) : a, width);
  }
  smin(a: Value, b: Operand): Value {
    return this.select(this.slt(a, b), a, b);
  }
  smax(a: Value, b: Operand): Value {
    return this.select(this.sgt(a, b), a, b);
  }
  any(...conditions: Value[]): Value {
    return conditions.reduce((a, b) => this.or(a, b), FALSE);
  }
  all(...conditions: Value[]): Value {
    return conditions.reduce((a, b) => this.and(a, b), TRUE);
  }

  select(condition: Value, whenTrue: Value, otherwise: Operand): Value {
    const whenFalse = sized(whenTrue, otherwise);
    if (sized(TRUE, condition).bits !== undefined) return condition.bits === 0n ? whenFalse : whenTrue;
    if (isSame(whenTrue, whenFalse)) return whenTrue;
    if (condition.op === 'xor' && condition.b!.bits !== undefined) return this.select(condition.a!, whenFalse, whenTrue);
    if (whenTrue.width === 1) {
      if (isZero(whenFalse)) return this.and(condition, whenTrue);
      if (isAllOnes(whenTrue)) return this.or(condition, whenFalse);
    }
    return this.#pure('select', whenTrue.width, condition, whenTrue, whenFalse);
  }

  /** Extends with zeros, or truncates. */
  zext(a: Value, width: number): Value {
    if (width <= a.width) return this.extract(a, 0, width);
    return this.#pure('zext', width, a.op === 'zext' ? a.a! : a);
  }

  /** Extends with the sign, or truncates. */
  sext(a: Value, width: number): Value {
    return width <= a.width ? this.extract(a, 0, width) : this.#pure('sext', width, a.op === 'sext' ? a.a! : a);
  }

  extract(a: Value, low: number, width: number): Value {
    if (low < 0 || width < 1 || low + width > a.width) throw new Error(`core extract of ${width} bits at ${low} from ${a.width}`);
    if (width === a.width) return a;
    if (a.op === 'extract') return this.extract(a.a!, a.index + low, width);
    if (a.op === 'zext' || a.op === 'sext') {
      if (low + width <= a.a!.width) return this.extract(a.a!, low, width);
      if (low === 0) return this[a.op](a.a!, width);
      if (a.op === 'zext' && low >= a.a!.width) return constant(width, 0);
    } else if (a.op === 'concat') {
      const split = a.b!.width;
      if (low + width <= split) return this.extract(a.b!, low, width);
      if (low >= split) return this.extract(a.a!, low - split, width);
      return this.concat(this.extract(a.a!, 0, low + width - split), this.extract(a.b!, low, split - low));
    }
    return this.#pure('extract', width, a, undefined, undefined, low);
  }

  bit(a: Value, position: number): Value {
    return this.extract(a, position, 1);
  }

  concat(high: Value, low: Value): Value {
    const width = high.width + low.width;
    if (isZero(high)) return this.zext(low, width);
    if (high.op === 'extract' && low.op === 'extract' && high.a === low.a && high.index === low.index + low.width) {
      return this.extract(low.a!, low.index, width);
    }
    return this.#pure('concat', width, high, low);
  }

  /** The first part is the lowest. Balanced, so that taking the parts out again is cheap. */
  join(parts: readonly Value[]): Value {
    if (parts.length === 1) return parts[0];
    const middle = parts.length >> 1;
    return this.concat(this.join(parts.slice(middle)), this.join(parts.slice(0, middle)));
  }

  /** The inverse of `join`. The last part may be narrower. */
  split(a: Value, width: number): Value[] {
    const parts: Value[] = [];
    for (let low = 0; low < a.width; low += width) parts.push(this.extract(a, low, Math.min(width, a.width - low)));
    return parts;
  }

  /** The bits of `whenSet` where `mask` is set, and those of `whenClear` elsewhere. */
  blend(mask: Value, whenSet: Value, whenClear: Value): Value {
    return this.or(this.and(whenSet, mask), this.andNot(whenClear, mask));
  }

  float(operation: FloatOperation, a: Value, b?: Value, c?: Value): Value {
    return this.#pure('float', floatResultWidth(operation), a, b, c, 0, operation);
  }

  /** Whether the exact result of the operation does not fit the operands' width. */
  overflows(op: 'add' | 'sub' | 'mul', signed: boolean, a: Value, b: Value): Value {
    if (op !== 'sub' && a.bits !== undefined && b.bits === undefined) return this.overflows(op, signed, b, a);
    if (isZero(b)) return FALSE;
    if (op === 'mul') return this.#productOverflows(signed, a, b);
    if (b.bits !== undefined && (signed || op === 'add')) {
      // As a range test, the boundary is a constant that the search can aim at.
      const step = (op === 'add' ? 1n : -1n) * (signed ? toSigned(b.width, b.bits) : b.bits);
      if (!signed) return this.ugt(a, allOnes(a.width) - step);
      return step > 0n ? this.sgt(a, signBit(a.width) - 1n - step) : this.slt(a, signBit(a.width) - step);
    }
    if (!signed) return op === 'add' ? this.ult(this.add(a, b), a) : this.ult(a, b);
    const result = this[op](a, b);
    return this.xor(op === 'add' ? this.slt(result, a) : this.sgt(result, a), this.isNegative(b));
  }

  #productOverflows(signed: boolean, a: Value, b: Value): Value {
    const limit = signBit(a.width);
    if (signed && b.bits !== undefined && b.bits >= limit) {
      const magnitude = 2n * limit - b.bits;
      return this.ugt(
        this.add(a, (limit - 1n) / magnitude),
        (limit - 1n) / magnitude + (magnitude === 1n ? limit - 1n : limit / magnitude),
      );
    }
    if (b.bits === undefined) {
      return signed ? this.ne(this.smulh(a, b), this.ashr(this.mul(a, b), a.width - 1)) : this.ne(this.umulh(a, b), 0);
    }
    // With a constant, a range test is cheaper for every engine.
    if (!signed) return this.ugt(a, allOnes(a.width) / b.bits);
    return this.ugt(this.add(a, limit / b.bits), limit / b.bits + (limit - 1n) / b.bits);
  }
}
