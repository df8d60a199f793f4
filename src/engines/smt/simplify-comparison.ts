// Rules for comparisons. They decide most questions of whether two table indices are the same.
import { allOnes, signBit } from '../../core/integer/bits.ts';
import { multiplicativeInverse } from '../../core/integer/arithmetic.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { baseOf, scale, subtractSums } from './linear.ts';
import type { Terms } from './terms.ts';

/** Where a term is made of a high part and a low one. */
function seamOf(term: Value): number | undefined {
  if (term.op === 'concat') return term.b!.width;
  return term.op === 'zext' ? term.a!.width : undefined;
}

function equalByStructure(t: Terms, a: Value, b: Value): Value | undefined {
  if (a.width === 1) return t.not(t.xor(a, b));
  const seam = seamOf(a);
  if (seam !== undefined && (b.bits !== undefined || seam === seamOf(b))) {
    const equalIn = (low: number, width: number): Value => t.eq(t.extract(a, low, width), t.extract(b, low, width));
    return t.and(equalIn(seam, a.width - seam), equalIn(0, seam));
  }
  if (a.op === 'sext' && b.op === 'sext' && a.a!.width === b.a!.width) return t.eq(a.a!, b.a!);
  if (a.op === 'xor' && b.bits !== undefined && (b.bits === 0n || a.b!.bits !== undefined)) return t.eq(a.a!, t.xor(a.b!, b));
  if (a.op === 'select' && b.op === 'select' && a.a === b.a) return t.select(a.a!, t.eq(a.b!, b.b!), t.eq(a.c!, b.c!));
  for (const [choice, other] of [
    [a, b],
    [b, a],
  ]) {
    if (choice.op !== 'select' || (choice.b !== other && choice.c !== other)) continue;
    return t.select(choice.a!, t.eq(choice.b!, other), t.eq(choice.c!, other));
  }
  return undefined;
}

export function simplifyEquality(t: Terms, equality: Value): Value | undefined {
  const [a, b] = [equality.a!, equality.b!];
  const { width } = a;
  let difference = subtractSums(width, t.sum(a), t.sum(b));
  if (difference.parts.length === 0) return difference.offset === 0n ? TRUE : FALSE;
  const structural = equalByStructure(t, a, b);
  if (structural) return structural;
  const [{ term, factor }] = difference.parts;
  if ((factor & 1n) === 1n && factor !== 1n) difference = scale(width, difference, multiplicativeInverse(width, factor));
  const isPlain = (side: Value): boolean => side.bits !== undefined || difference.parts.some((part) => part.term === side);
  if (isPlain(a) && isPlain(b)) return undefined;
  if (difference.parts.length === 1 && difference.parts[0].factor === 1n) return t.eq(term, -difference.offset);
  // Every `p + i == q + j` with the same `j - i` is one term.
  return t.firstWith(`zero ${baseOf(difference)}${difference.offset}`, () => equality);
}

/** A constant goes on the right, and a test of the sign is a bit. */
export function simplifyOrder(t: Terms, op: 'ult' | 'slt', a: Value, b: Value): Value | undefined {
  const { width } = a;
  const sign = signBit(width);
  const lowest = op === 'ult' ? 0n : sign;
  if (a.bits !== undefined) {
    const next = constant(width, a.bits + 1n);
    return next.bits === lowest ? FALSE : t.not(t[op](b, next));
  }
  if (b.bits === lowest) return FALSE;
  if (op === 'slt') {
    if (b.bits === 0n) return t.bit(a, width - 1);
    const [signA, signB] = [a, b]
      .map((term) => t.bounds(term))
      .map(({ least, most }) => {
        if (most < sign) return 0;
        return least >= sign ? 1 : undefined;
      });
    if (signA === undefined || signB === undefined) return undefined;
    return signA === signB ? t.ult(a, b) : constant(1, signA);
  }
  if (b.bits === 1n) return t.eq(a, 0);
  if (b.bits === allOnes(width)) return t.ne(a, b);
  if (b.bits === sign) return t.not(t.bit(a, width - 1));
  if (a.op !== 'zext') return undefined;
  const narrow = a.a!.width;
  const fits = b.bits === undefined ? b.op === 'zext' && b.a!.width === narrow : b.bits <= allOnes(narrow);
  return fits ? t.ult(a.a!, t.extract(b, 0, narrow)) : undefined;
}
