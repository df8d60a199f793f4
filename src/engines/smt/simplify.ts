// Rules that bring what a compiler would consider the same value to one term. Each returns undefined if it does not apply.
import { allOnes, bitLength, populationCount, signBit } from '../../core/integer/bits.ts';
import { constant, isAllOnes, isSame, isZero } from '../../core/language/constant.ts';
import type { FloatOperation } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { isNegation } from './literals.ts';
import { simplifyEquality, simplifyOrder } from './simplify-comparison.ts';
import type { Terms } from './terms.ts';

const COMMUTATIVE = new Set(['add', 'mul', 'multiply', 'umulh', 'smulh', 'and', 'or', 'xor', 'eq', 'fma']);

export function commutes({ op, detail }: Value): boolean {
  return COMMUTATIVE.has(op === 'float' ? (detail as FloatOperation).kind : op);
}

function hasConstantArm(term: Value, depth = 2): boolean {
  if (term.op !== 'select' || depth === 0) return false;
  return [term.b!, term.c!].some((arm) => arm.bits !== undefined || hasConstantArm(arm, depth - 1));
}

/** An operation on one `select` and constants goes into the arms, if one of them then folds. */
function intoSelect(t: Terms, term: Value): Value | undefined {
  const { a, b, c } = term;
  if (c || (b && a!.bits === undefined && b.bits === undefined)) return undefined;
  const choice = a!.bits === undefined ? a! : b!;
  if (!hasConstantArm(choice)) return undefined;
  const on = (arm: Value): Value => (choice === a ? t.apply(term, arm, b) : t.apply(term, a!, arm));
  return t.select(choice.a!, on(choice.b!), on(choice.c!));
}

function simplifySelect(t: Terms, condition: Value, a: Value, b: Value): Value | undefined {
  if (a.op === 'select' && a.a === condition) return t.select(condition, a.b!, b);
  if (b.op === 'select' && b.a === condition) return t.select(condition, a, b.c!);
  if (condition.op === 'eq') {
    const compares = (x: Value, y: Value): boolean => isSame(condition.a, x) && isSame(condition.b, y);
    if (compares(a, b) || compares(b, a)) return b;
  }
  if (a.width === 1 && (isZero(a) || a === condition)) return a === condition ? t.or(a, b) : t.andNot(b, condition);
  if (a.width === 1 && (isAllOnes(b) || b === condition)) return b === condition ? t.and(a, b) : t.or(a, t.not(condition));
  return undefined;
}

const areOpposite = (a: Value, b: Value): boolean => (isNegation(a) && a.a === b) || (isNegation(b) && b.a === a);

function simplifyLogic(t: Terms, op: 'and' | 'or', a: Value, b: Value): Value | undefined {
  const dual = op === 'and' ? 'or' : 'and';
  const absorbing = constant(a.width, op === 'and' ? 0 : -1);
  if (areOpposite(a, b)) return absorbing;
  for (const [whole, part] of [
    [a, b],
    [b, a],
  ]) {
    if (whole.op !== op && whole.op !== dual) continue;
    for (const [one, other] of [
      [whole.a!, whole.b!],
      [whole.b!, whole.a!],
    ]) {
      if (one === part) return whole.op === op ? whole : part;
      if (areOpposite(one, part)) return whole.op === op ? absorbing : t[op](other, part);
      // The two arms of a branch meet again.
      if (whole.op !== dual || part.op !== dual) continue;
      if ((part.a === one && areOpposite(part.b!, other)) || (part.b === one && areOpposite(part.a!, other))) return one;
    }
  }
  return undefined;
}

function simplifyMask(t: Terms, op: 'and' | 'or', a: Value, mask: bigint): Value | undefined {
  const { zero, one } = t.bounds(a);
  const all = allOnes(a.width);
  if (op === 'and' ? (mask | zero) === all : (mask & one) === mask) return a;
  if (a.op === op && a.b!.bits !== undefined) return t[op](a.a!, op === 'and' ? a.b!.bits & mask : a.b!.bits | mask);
  if (op === 'or') return undefined;
  const length = bitLength(mask);
  if (((mask | zero) & allOnes(length)) === allOnes(length)) return t.zext(t.extract(a, 0, length), a.width);
  if (a.op === 'or' || a.op === 'xor') {
    if ((t.bounds(a.b!).zero & mask) === mask) return t.and(a.a!, mask);
    if ((t.bounds(a.a!).zero & mask) === mask) return t.and(a.b!, mask);
  }
  return (mask & zero) === 0n ? undefined : t.and(a, mask & ~zero);
}

function shiftAsSlice(t: Terms, { op, a, width }: Value, amount: bigint): Value {
  if (amount >= width && op !== 'ashr') return constant(width, 0);
  const count = amount < width ? Number(amount) : width - 1;
  if (op === 'shl') return t.concat(t.extract(a!, 0, width - count), constant(count, 0));
  return t[op === 'lshr' ? 'zext' : 'sext'](t.extract(a!, count, width - count), width);
}

/** The high bits of a product with a constant, if that is how a compiler divides. */
function asQuotient(t: Terms, { op, a, b, width }: Value, low: number): Value | undefined {
  const factor = b!.bits;
  const { most } = t.bounds(a!);
  if (factor === undefined || factor === 0n || (op === 'mul' && most * factor > allOnes(width))) return undefined;
  const power = 1n << BigInt(op === 'mul' ? low : low + width);
  const divisor = (power + factor - 1n) / factor;
  if ((factor * divisor - power) * most >= power || divisor > most) return undefined;
  return t.udiv(a!.op === 'zext' ? a!.a! : a!, divisor);
}

function simplifyExtract(t: Terms, a: Value, low: number, width: number): Value | undefined {
  const part = (whole: Value): Value => t.extract(whole, low, width);
  const isKnown = (whole: Value, mask: bigint): boolean => ((t.bounds(whole).zero | t.bounds(whole).one) & mask) === mask;
  const isKnownHere = (whole: Value): boolean => isKnown(whole, allOnes(width) << BigInt(low));
  switch (a.op) {
    case 'zext':
      return t.zext(t.extract(a.a!, low, a.a!.width - low), width);
    case 'sext': {
      const start = Math.min(low, a.a!.width - 1);
      return t.sext(t.extract(a.a!, start, a.a!.width - start), width);
    }
    case 'and':
    case 'or':
    case 'xor':
      return isKnownHere(a.a!) || isKnownHere(a.b!) ? t[a.op](part(a.a!), part(a.b!)) : undefined;
    case 'select':
      return [a.b!, a.c!].some((arm) => isKnownHere(arm) || arm.op === 'concat')
        ? t.select(a.a!, part(a.b!), part(a.c!))
        : undefined;
    case 'mul':
    case 'umulh': {
      const quotient = asQuotient(t, a, low);
      return quotient && t.zext(quotient, width);
    }
    case 'add': {
      // With a known carry from below, an address stays a base plus a constant.
      const below = allOnes(low);
      if (a.b!.bits === undefined || ((a.b!.bits & below) !== 0n && !isKnown(a.a!, below))) return undefined;
      return t.add(part(a.a!), (a.b!.bits + (t.bounds(a.a!).one & below)) >> BigInt(low));
    }
    default:
      return undefined;
  }
}

function simplifyConcat(t: Terms, high: Value, low: Value): Value | undefined {
  if (high.op === 'zext') return t.zext(t.concat(high.a!, low), high.width + low.width);
  if (high.op !== 'select' || low.op !== 'select' || high.a !== low.a) return undefined;
  return t.select(high.a!, t.concat(high.b!, low.b!), t.concat(high.c!, low.c!));
}

const isNonNegative = (t: Terms, term: Value): boolean => t.bounds(term).most < signBit(term.width);
/** How many bits the term needs as a signed number. */
function signedWidth(t: Terms, term: Value): number {
  if (term.op === 'sext') return signedWidth(t, term.a!);
  const { least, most } = t.bounds(term);
  return Math.min(term.width, bitLength(most) + 1, bitLength(least ^ allOnes(term.width)) + 1);
}

const logarithm = ({ bits }: Value): number | undefined =>
  bits && populationCount(bits) === 1 ? bitLength(bits) - 1 : undefined;

function byOperator(t: Terms, term: Value): Value | undefined {
  const { op, width } = term;
  const [a, b] = [term.a!, term.b!];
  switch (op) {
    case 'select':
      return simplifySelect(t, a, b, term.c!);
    case 'and':
    case 'or':
      return b.bits === undefined ? simplifyLogic(t, op, a, b) : simplifyMask(t, op, a, b.bits);
    case 'xor':
      if (b.bits !== undefined) return undefined;
      for (const [whole, part] of [
        [a, b],
        [b, a],
      ]) {
        if (whole.op !== 'xor') continue;
        if (whole.b!.bits !== undefined) return t.xor(t.xor(whole.a!, part), whole.b!);
        if (whole.a === part || whole.b === part) return whole.a === part ? whole.b : whole.a;
      }
      return undefined;
    case 'add':
    case 'sub':
      return width === 1 ? t.xor(a, b) : undefined;
    case 'mul':
    case 'udiv':
    case 'urem': {
      const power = logarithm(b);
      if (power === undefined) return undefined;
      return op === 'urem' ? t.and(a, b.bits! - 1n) : t[op === 'mul' ? 'shl' : 'lshr'](a, power);
    }
    case 'smulh':
      return signedWidth(t, a) + signedWidth(t, b) <= width ? t.ashr(t.mul(a, b), width - 1) : undefined;
    case 'sdiv':
    case 'srem':
      return isNonNegative(t, a) && isNonNegative(t, b) ? t[op === 'sdiv' ? 'udiv' : 'urem'](a, b) : undefined;
    case 'shl':
    case 'lshr':
    case 'ashr':
      if (b.bits !== undefined) return shiftAsSlice(t, term, b.bits);
      return op === 'ashr' && isNonNegative(t, a) ? t.lshr(a, b) : undefined;
    case 'sext':
      return isNonNegative(t, a) ? t.zext(a, width) : undefined;
    case 'extract':
      return simplifyExtract(t, a, term.index, width);
    case 'concat':
      return simplifyConcat(t, a, b);
    case 'eq':
      return simplifyEquality(t, term);
    case 'ult':
    case 'slt':
      return simplifyOrder(t, op, a, b);
    default:
      return undefined;
  }
}

export function simplify(t: Terms, term: Value): Value | undefined {
  const { a, b, c } = term;
  if (!a || term.op === 'input') return undefined;
  if (b && b.bits === undefined && (a.bits !== undefined || a.id > b.id) && commutes(term)) return t.apply(term, b, a, c);
  return intoSelect(t, term) ?? byOperator(t, term);
}
