// The `llvm.vp` intrinsics that the loop vectoriser emits. A lane is on if the mask has it and it lies below the length.
import { toSigned } from '../../../core/integer/bits.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import { type Datum, datum, isUndefOrPoison, poisonDatum, selectDatum, use, withPoison } from '../../../model/values/datum.ts';
import { WILD } from '../../../model/memory/provenance.ts';
import { approximatedIf, undefinedIf } from '../../../model/outcomes.ts';
import type { Rows } from '../../catalogue/row.ts';
import { findAttribute } from '../../ir.ts';
import { scalarOf } from '../../types.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import { combine, type Lanes, type Operation, type Rule, undefFrom } from '../instructions/operation.ts';
import { maskedLoad, maskedStore } from './masked.ts';
import { immediate } from './operands.ts';
import { REDUCTIONS } from './vector.ts';

/** Operand `at` is the mask, and the last one the length. */
function enabled(operation: Operation, at: number): Lanes {
  const { b, side, operands } = operation;
  const [mask, [length]] = [operands[at], operands.at(-1)!];
  undefinedIf(
    b,
    side,
    b.or(isUndefOrPoison(b, length), b.ugt(length.bits, mask.length)),
    'has an explicit vector length that is out of range',
  );
  return mask.map((lane, index) => selectDatum(b, b.ugt(length.bits, index), lane, datum(constant(1, 0))));
}

function pick({ b, side }: Operation, on: Datum, whenOn: Datum, whenOff: Datum): Datum {
  const picked = withPoison(b, selectDatum(b, use(b, side, on), whenOn, whenOff), on.poison);
  return { ...picked, undef: b.or(picked.undef, undefFrom(b, side, [on], picked.bits.width)) };
}

const access =
  (masked: Rule, pointerAt: number): Rule =>
  (operation) => {
    const { context, instruction, operands } = operation;
    const { type } = pointerAt === 0 ? instruction : instruction.operands[0];
    const mask = enabled(operation, pointerAt + 1);
    const off = scalarTypes(context, type).map((scalar) =>
      poisonDatum(widthOf(context, scalar), scalar.kind === 'pointer' ? WILD : undefined),
    );
    // With no `align`, the access has that of its type.
    const { attributes } = instruction.call!;
    const natural = context.layout.alignOf(operands[pointerAt].length > 1 ? scalarOf(type) : type);
    const align = findAttribute(attributes.parameters[pointerAt], 'align') ?? { name: 'align', argument: String(natural) };
    const call = { ...instruction.call!, attributes: { ...attributes, parameters: operands.map(() => [align]) } };
    return masked({
      ...operation,
      instruction: { ...instruction, call },
      operands: [...operands.slice(0, pointerAt + 1), mask, off],
    });
  };

const reduction =
  (op: (typeof REDUCTIONS)[number]): Rule =>
  (operation) => {
    const {
      b,
      side,
      operands: [[start], lanes],
    } = operation;
    return [
      enabled(operation, 2).reduce(
        (total, on, lane) =>
          pick(
            operation,
            on,
            combine(b, side, [total, lanes[lane]], ([x, y]) => b[op](x, y)),
            total,
          ),
        start,
      ),
    ];
  };

/** The hardware may take fewer elements in the last two trips of a loop. Taking all that fit is one real machine. */
const vectorLength: Rule = (operation) => {
  const {
    b,
    side,
    context,
    operands: [count],
  } = operation;
  const lanes = Number(immediate(operation, 1)) * (immediate(operation, 2) ? context.vscale : 1);
  approximatedIf(b, side, TRUE, 'llvm.experimental.get.vector.length');
  return [combine(b, side, count, ([x]) => b.zext(b.umin(b.zext(x, Math.max(x.width, 32)), lanes), 32))];
};

export const PREDICATED_INTRINSICS: Rows = {
  'get.vector.length': {
    signature: 'i32 int i32! i1!',
    allows: (lanes, _, position) => position !== 1 || toSigned(32, lanes) > 0n,
    since: 17,
    experimental: true,
    rule: vectorLength,
  },
  'vp.load': { signature: 'V ptr B i32', effect: 'masked access', rule: access(maskedLoad('in place'), 0) },
  'vp.gather': { signature: 'V P B i32', effect: 'masked access', rule: access(maskedLoad('apart'), 0) },
  'vp.store': { signature: 'void V ptr B i32', effect: 'masked access', rule: access(maskedStore('in place'), 1) },
  'vp.scatter': { signature: 'void V P B i32', effect: 'masked access', rule: access(maskedStore('apart'), 1) },
  'vp.merge': {
    signature: 'V B V V i32',
    since: 14,
    rule: (operation) =>
      enabled(operation, 0).map((on, lane) => pick(operation, on, operation.operands[1][lane], operation.operands[2][lane])),
  },
  ...Object.fromEntries(
    REDUCTIONS.map((op) => [`vp.reduce.${op}`, { signature: 'e e I B i32', since: 14, rule: reduction(op) }]),
  ),
};
