// Integer instructions, `select` and `freeze`.
import { signBit } from '../../../core/integer/bits.ts';
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE, isZero } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { blur } from '../../../model/values/choice.ts';
import { type Datum, datum, selectDatum, use } from '../../../model/values/datum.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import type { Side } from '../../../model/setting.ts';
import { FAST_MATH, Flag, type IntegerOpcode } from '../../ir.ts';
import { type IntType, scalarOf } from '../../types.ts';
import { arbitraryProvenance } from '../values/provenance.ts';
import { applyFastMath } from './floats.ts';
import { widthOf } from '../values/lanes.ts';
import { lanewise, type Rule } from './operation.ts';
import { undefAfterCast, undefAfterCompare, undefAfterInteger } from '../values/undef.ts';

function poisonOf(b: Builder, opcode: IntegerOpcode, flags: number, x: Value, y: Value, result: Value): Value {
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul':
      return b.or(
        flags & Flag.nsw ? b.overflows(opcode, true, x, y) : FALSE,
        flags & Flag.nuw ? b.overflows(opcode, false, x, y) : FALSE,
      );
    case 'shl': {
      const lostBits = b.or(
        flags & Flag.nsw ? b.ne(b.ashr(result, y), x) : FALSE,
        flags & Flag.nuw ? b.ne(b.lshr(result, y), x) : FALSE,
      );
      return b.or(b.ugt(y, x.width - 1), lostBits);
    }
    case 'lshr':
    case 'ashr':
      return b.or(b.ugt(y, x.width - 1), flags & Flag.exact ? b.ne(b.shl(result, y), x) : FALSE);
    case 'udiv':
    case 'sdiv':
      return flags & Flag.exact ? b.ne(b.binary(opcode === 'udiv' ? 'urem' : 'srem', x, y), 0) : FALSE;
    case 'or':
      return flags & Flag.disjoint ? b.ne(b.and(x, y), 0) : FALSE;
    default:
      return FALSE;
  }
}

function integerLane(b: Builder, side: Side, opcode: IntegerOpcode, flags: number, left: Datum, right: Datum): Datum {
  const x = use(b, side, left);
  const y = use(b, side, right);
  if (opcode === 'udiv' || opcode === 'urem' || opcode === 'sdiv' || opcode === 'srem') {
    undefinedIf(b, side, b.or(right.poison, b.eq(y, 0)), 'divides by zero or by poison');
    const mayBeLeast = b.or(left.poison, b.eq(x, signBit(x.width)));
    if (opcode[0] === 's') undefinedIf(b, side, b.and(b.eq(y, -1), mayBeLeast), 'divides the least integer by -1');
  }
  const bits = b.binary(opcode, x, y);
  const poison = b.or(b.or(left.poison, right.poison), poisonOf(b, opcode, flags, x, y, bits));
  const defined = isZero(left.undef) && isZero(right.undef);
  return datum(bits, poison, defined ? left.undef : undefAfterInteger(b, side, opcode, flags, left, right));
}

export const integerRule: Rule = ({ b, side, instruction: { opcode, flags }, operands }) => {
  // The hottest rule, so it makes no closure and no iterator.
  const result = new Array<Datum>(operands[0].length);
  for (let lane = 0; lane < result.length; lane++)
    result[lane] = integerLane(b, side, opcode as IntegerOpcode, flags, operands[0][lane], operands[1][lane]);
  return result;
};

type Predicate = 'eq' | 'ne' | 'ult' | 'ule' | 'ugt' | 'uge' | 'slt' | 'sle' | 'sgt' | 'sge';

export function compareBits(b: Builder, predicate: string, flags: number, x: Value, y: Value): { bits: Value; poison: Value } {
  return { bits: b[predicate as Predicate](x, y), poison: flags & Flag.samesign ? b.isNegative(b.xor(x, y)) : FALSE };
}

export const integerCompareRule: Rule = ({ b, side, instruction: { predicate, flags }, operands: [left, right] }) =>
  left.map((lane, index) => {
    const other = right[index];
    const { bits, poison } = compareBits(b, predicate!, flags, use(b, side, lane), use(b, side, other));
    return datum(bits, b.or(b.or(lane.poison, other.poison), poison), undefAfterCompare(b, side, predicate!, flags, lane, other));
  });

export const integerCastRule: Rule = (operation) => {
  const {
    b,
    side,
    context,
    instruction: { opcode, flags, type },
  } = operation;
  const width = widthOf(context, scalarOf(type) as IntType);
  return lanewise(operation, ([x], [operand]) => {
    const bits = opcode === 'sext' ? b.sext(x, width) : b.zext(x, width);
    const poison = b.any(
      flags & Flag.nneg ? b.isNegative(x) : FALSE,
      flags & Flag.nuw ? b.ne(b.zext(bits, x.width), x) : FALSE,
      flags & Flag.nsw ? b.ne(b.sext(bits, x.width), x) : FALSE,
    );
    return { bits, poison, undef: undefAfterCast(b, side, opcode === 'sext', flags, operand, width) };
  });
};

export const selectRule: Rule = (operation) => {
  const {
    b,
    side,
    operands: [conditions, whenTrue, whenFalse],
  } = operation;
  const choices = conditions.map((condition) => use(b, side, condition));
  const result = whenTrue.map((yes, lane) => {
    const [no, which] = [whenFalse[lane], conditions.length === 1 ? 0 : lane];
    const condition = conditions[which];
    const chosen = selectDatum(b, choices[which], yes, no);
    let undef = chosen.undef;
    if (side.policy.mayDoMore && !isZero(condition.undef)) {
      const otherObject = yes.object ? b.sext(b.ne(yes.object, no.object!), undef.width) : 0;
      undef = b.select(condition.undef, b.or(b.or(b.or(yes.undef, no.undef), b.xor(yes.bits, no.bits)), otherObject), undef);
    }
    return datum(chosen.bits, b.or(condition.poison, chosen.poison), undef, chosen.object);
  });
  return operation.instruction.flags & FAST_MATH ? applyFastMath(operation, result) : result;
};

export const freezeRule: Rule = ({ b, side, context, operands: [lanes] }) =>
  lanes.map(({ bits, poison, undef, object }) => {
    const open = b.or(undef, b.sext(poison, bits.width));
    const provenance = object && b.select(b.ne(open, 0), arbitraryProvenance(context), object);
    return datum(blur(b, side, b.andNot(bits, open), open), FALSE, constant(bits.width, 0), provenance);
  });
