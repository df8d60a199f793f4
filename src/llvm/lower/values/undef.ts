// Which bits of an integer result may differ at each use. A loose side may have too many and a strict side too few.
// These masks are known only when the program runs, so they are core code and cannot use core/integer/known-bits.ts.
import { signBit } from '../../../core/integer/bits.ts';
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, isZero } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import type { Datum } from '../../../model/values/datum.ts';
import type { Side } from '../../../model/setting.ts';
import type { IntegerOpcode } from '../../ir.ts';
import { undefFrom } from '../instructions/operation.ts';

/** The lowest set bit and all above it, which carries can reach. */
const upwards = (b: Builder, mask: Value): Value => b.or(mask, b.negate(mask));

export function undefAfterInteger(b: Builder, side: Side, opcode: IntegerOpcode, flags: number, x: Datum, y: Datum): Value {
  const { width } = x.bits;
  const none = constant(width, 0);
  // A flag ties the bits together, since some of their values give poison.
  if (flags !== 0 && !side.policy.mayDoMore) return none;
  const either = b.or(x.undef, y.undef);
  const mayBeOne = (value: Datum): Value => b.or(value.bits, value.undef);
  const mayBeZero = (value: Datum): Value => b.or(b.not(value.bits), value.undef);
  const isAll = (value: Datum): Value => b.eq(value.undef, -1);
  switch (opcode) {
    case 'xor':
      return either;
    case 'and':
      return b.and(either, b.and(mayBeOne(x), mayBeOne(y)));
    case 'or':
      return b.and(either, b.and(mayBeZero(x), mayBeZero(y)));
    case 'add':
    case 'sub':
      return side.policy.mayDoMore ? upwards(b, either) : b.sext(b.or(isAll(x), isAll(y)), width);
    case 'mul': {
      const times = (mask: Value, other: Datum): Value => b.shl(upwards(b, mask), b.count('ctz', mayBeOne(other)));
      return side.policy.mayDoMore ? b.or(times(x.undef, y), times(y.undef, x)) : none;
    }
    case 'shl':
    case 'lshr':
    case 'ashr':
      if (opcode === 'ashr' && !side.policy.mayDoMore) return none;
      return b.select(b.eq(y.undef, 0), b[opcode](x.undef, y.bits), side.policy.mayDoMore ? -1 : 0);
    default:
      return undefFrom(b, side, [x, y], width);
  }
}

export function undefAfterCompare(b: Builder, side: Side, predicate: string, flags: number, x: Datum, y: Datum): Value {
  const either = b.or(x.undef, y.undef);
  if (isZero(either) || (flags !== 0 && !side.policy.mayDoMore)) return constant(1, 0);
  if (predicate === 'eq' || predicate === 'ne') return b.and(b.ne(either, 0), b.eq(b.andNot(b.xor(x.bits, y.bits), either), 0));
  const bias = predicate[0] === 's' ? signBit(either.width) : 0;
  const [low, high] = (/lt|ge/.test(predicate) ? [x, y] : [y, x]).map(({ bits, undef }) => {
    const least = b.andNot(b.xor(bits, bias), undef);
    return { least, greatest: b.or(least, undef) };
  });
  return b.and(b.ult(low.least, high.greatest), b.uge(low.greatest, high.least));
}

export function undefAfterCast(b: Builder, side: Side, signed: boolean, flags: number, x: Datum, width: number): Value {
  if (isZero(x.undef) || (!side.policy.mayDoMore && (signed || flags !== 0))) return constant(width, 0);
  return signed ? b.sext(x.undef, width) : b.zext(x.undef, width);
}
