// AMDGPU's intrinsics on floats. Each has the meaning of its opcode against machine code and in a workgroup. Elsewhere it is
// not computed, since the optimiser folds these by rules that need not be those of any one GPU.
import { isNan, isSignallingNan } from '../../../core/float/bits.ts';
import { BFLOAT, FLOAT, type FloatFormat, HALF } from '../../../core/float/formats.ts';
import { quietNanBits } from '../../../core/float/softfloat.ts';
import { extend, saturate } from '../../../core/integer/functions.ts';
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { divisionFixup, divisionMultiplyAdd, divisionScale } from '../../../model/gpu/division.ts';
import { cosine, exp2, log2, segmentOfTwoOverPi, sine } from '../../../model/gpu/elementary.ts';
import { reciprocal, reciprocalRoot, root } from '../../../model/gpu/estimates.ts';
import {
  clamped,
  type FloatUnit,
  fraction,
  legacyProduct,
  median,
  power,
  split,
  unfusedMultiplyAdd,
} from '../../../model/gpu/float-unit.ts';
import { type Conversion, packMinifloats, unpackMinifloats } from '../../../model/gpu/minifloats.ts';
import { dotOfPairs, narrowDotOfPairs, packByte, packNormalised, packTowardZero } from '../../../model/gpu/packed-floats.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { choose, overwrite } from '../../../model/values/choice.ts';
import { datum } from '../../../model/values/datum.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { combine, type Lanes, type Operation, type Rule } from '../instructions/operation.ts';
import { REWRITES, takesLiberties } from '../values/float/environment.ts';
import { formatOf } from '../values/float/formats.ts';
import { floatUnitOf } from '../values/float/gpu-unit.ts';
import { type FloatFunction, FloatScope } from '../values/float/scope.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import { calleeName, oddCall } from './operands.ts';
import { notComputed } from './uncomputed.ts';

type Compute = (unit: FloatUnit, ...operands: Value[]) => Value;

function row(signature: string, rule: Rule, more?: Intrinsic): Intrinsic {
  const whereKnown: Rule = (operation) => {
    const { b, side, context, instruction } = operation;
    const hasOddType = instruction.operands.some(
      ({ type }) => /F|floats/.test(signature) && !/^(half|float|double|i\d+)$/.test(type.text),
    );
    if (hasOddType || !(context.host.floatMode || side.policy.interleaves)) return notComputed(operation);
    approximatedIf(b, side, TRUE, `@${calleeName(operation)}`);
    return rule(operation);
  };
  return { signature, rule: whereKnown, ...more };
}

/** It takes and gives scalars, and has the flags and NaNs of any float operation. */
const scalar =
  (compute: Compute): Rule =>
  (operation) =>
    new FloatScope(operation).map({ compute: (scope, ...operands) => compute(floatUnitOf(scope.context), ...operands) });

/** llc may fold an estimate to the exact result, which need not be flushed. */
const estimated =
  (compute: Compute, exact: FloatFunction['compute']): Rule =>
  (operation) =>
    new FloatScope(operation).map({
      rewrites: REWRITES,
      compute(scope, x) {
        const { b, side, context } = scope;
        const actual = compute(floatUnitOf(context), x);
        if (!takesLiberties(side) || side.policy.interleaves) return actual;
        const folded = exact(scope, x) as Value;
        return b.select(choose(b, side, 1, b.ne(actual, folded)), folded, actual);
      },
    });

/** llc takes one with 0 and 1 for a clamp, which treats a signalling NaN as any other. */
const middle: Compute = (unit, ...operands) => {
  const { b, wave } = unit;
  const [x, y, z] = operands;
  const signals = b.any(...operands.map((operand) => isSignallingNan(b, x.width === 16 ? HALF : FLOAT, operand)));
  return overwrite(b, wave.side, median(unit, x, y, z), b.sext(takesLiberties(wave.side) ? signals : FALSE, x.width));
};

/** The result's bits as scalars of its type. A NaN among them may have any payload. */
function asResult({ b, side, context, instruction }: Operation, { bits, poison, undef }: Lanes[number]): Lanes {
  let low = 0;
  return scalarTypes(context, instruction.type).map((type) => {
    const width = widthOf(context, type);
    const [own, ownUndef] = [bits, undef].map((plane) => b.extract(plane, low, width));
    low += width;
    const format = takesLiberties(side) ? formatOf(type) : undefined;
    const payload = format && b.select(isNan(b, format, own), constant(width, ~quietNanBits(format)), 0);
    return datum(payload ? overwrite(b, side, own, payload) : own, poison, ownUndef);
  });
}

/** It works on whole registers, so each operand is the bits of all its elements. */
function onRegisters(operation: Operation, operands: readonly Lanes[], compute: Compute): Lanes[number] {
  const { b, side, context } = operation;
  return combine(b, side, operands.flat(), (bits) =>
    compute(floatUnitOf(context), ...operands.map(({ length }) => b.join(bits.splice(0, length)))),
  );
}

const packed =
  (compute: Compute): Rule =>
  (operation) =>
    asResult(operation, onRegisters(operation, operation.operands, compute));

function lastConstant(operation: Operation): number {
  const { bits } = operation.operands.at(-1)![0].bits;
  if (bits === undefined) throw oddCall(operation);
  return Number(bits);
}

const dot = (format: FloatFormat): Rule =>
  packed((unit, x, y, addend, clamps) => {
    const sum = dotOfPairs(unit, format, x, y, addend);
    return unit.b.select(clamps, clamped(unit, sum), sum);
  });

const narrowDot = (format: FloatFormat): Rule => packed((unit, x, y, addend) => narrowDotOfPairs(unit, format, x, y, addend));

/** Triton leaves the other fields of the word undef. */
const unpacking =
  (how: Conversion, isScaled: boolean): Rule =>
  (operation) => {
    const { b, operands } = operation;
    const [[word], field] = [operands[0], lastConstant(operation)];
    const size = how.count * (how.small === 'fp4' ? 4 : 8);
    const undef = b.and(word.undef, (2 ** size - 1) * 2 ** ((field * size) % 32));
    const sources = [[datum(word.bits, word.poison, undef)], ...(isScaled ? [operands[1]] : [])];
    return asResult(
      operation,
      onRegisters(operation, sources, (unit, bits, scale) => unpackMinifloats(unit, how, bits, field, scale)),
    );
  };

/** Two calls fill a word, and the first is given poison to keep. So that does not spread to the half that is written. */
const packing =
  (how: Conversion, isScaled: boolean): Rule =>
  (operation) => {
    const { b, operands } = operation;
    const [old, sources] = isScaled ? [operands[0], operands.slice(1, -1)] : [operands[2], operands.slice(0, 2)];
    const [floats, scales] = isScaled ? [sources.slice(0, -1), sources.slice(-1)] : [sources, []];
    const bytes = floats
      .flat()
      .map((float) => onRegisters(operation, [[float], ...scales], (unit, x, scale) => packMinifloats(unit, how, x, scale)));
    const written = datum(
      b.join(bytes.map(({ bits }) => bits)),
      b.any(...bytes.map(({ poison }) => poison)),
      b.join(bytes.map(({ undef }) => undef)),
    );
    const oldBits = b.join(old.map(({ bits }) => bits));
    const oldUndef = b.join(old.map(({ poison, undef }) => b.or(undef, b.sext(poison, undef.width))));
    const replaced = (word: Value, half: Value): Value => b.join(b.split(word, 16).with(lastConstant(operation), half));
    return asResult(operation, datum(replaced(oldBits, written.bits), written.poison, replaced(oldUndef, written.undef)));
  };

function minifloatRows(): [string, Intrinsic][] {
  const larges = Object.entries({ f32: FLOAT, f16: HALF, bf16: BFLOAT });
  const [plain, scaled] = [{ since: 15 }, { since: 20 }];
  const unscaled = (['fp8', 'bf8'] as const).flatMap((small): [string, Intrinsic][] => [
    [`cvt.f32.${small}`, row('f32 i32 i32!', unpacking({ small, large: FLOAT, count: 1 }, false), plain)],
    [`cvt.pk.f32.${small}`, row('v2f32 i32 i1!', unpacking({ small, large: FLOAT, count: 2 }, false), plain)],
    [`cvt.pk.${small}.f32`, row('i32 f32 f32 i32 i1!', packing({ small, large: FLOAT, count: 2 }, false), plain)],
    [`cvt.scalef32.f32.${small}`, row('f32 i32 f32 i32!', unpacking({ small, large: FLOAT, count: 1 }, true), scaled)],
  ]);
  const pairs = larges.flatMap(([name, large]) =>
    (['fp8', 'bf8', 'fp4'] as const).flatMap((small): [string, Intrinsic][] => {
      const how = { small, large, count: 2 };
      const field = small === 'fp4' ? 'i32!' : 'i1!';
      const widening = row(`v2${name} i32 f32 ${field}`, unpacking(how, true), scaled);
      const narrowing = row(`v2i16 v2i16 ${large === FLOAT ? 'f32 f32' : `v2${name}`} f32 i1!`, packing(how, true), scaled);
      const rows: [string, Intrinsic][] = [[`cvt.scalef32.pk.${name}.${small}`, widening]];
      return small === 'fp4' ? rows : [...rows, [`cvt.scalef32.pk.${small}.${name}`, narrowing]];
    }),
  );
  return [...unscaled, ...pairs];
}

const saturatingPair = (signed: boolean): Rule =>
  packed(({ b }, ...words) => b.join(words.map((word) => saturate(b, signed, extend(b, signed, word, 64), 16))));

const exactInverse = (scope: FloatScope, x: Value): Value => scope.calculate('divide', power(x, 0), x);

const exponent: Rule = (operation) => {
  const width = widthOf(operation.context, scalarTypes(operation.context, operation.instruction.type)[0]);
  return packed((unit, x) => unit.b.sext(split(unit, x).exponent, width))(operation);
};

const scaleForDivision: Compute = (unit, numerator, denominator, isNumerator) =>
  unit.b.join(divisionScale(unit, unit.b.select(isNumerator, numerator, denominator), denominator, numerator));

const ROWS: Rows = {
  rcp: row('F F', estimated(reciprocal, exactInverse)),
  sqrt: row(
    'F F',
    estimated(root, (scope, x) => scope.calculate('sqrt', x)),
  ),
  rsq: row(
    'F F',
    estimated(reciprocalRoot, (scope, x) => exactInverse(scope, scope.calculate('sqrt', x))),
  ),
  exp2: row('F F', scalar(exp2), { since: 17 }),
  log: row('F F', scalar(log2), { since: 17 }),
  sin: row('F F', scalar(sine)),
  cos: row('F F', scalar(cosine)),
  fract: row('F F', scalar(fraction)),
  fmed3: row('F F F F', scalar(middle)),
  'fmad.ftz': row('F F F F', scalar(unfusedMultiplyAdd)),
  'fmul.legacy': row('f32 f32 f32', scalar(legacyProduct)),
  'fma.legacy': row('f32 f32 f32 f32', scalar(legacyProduct)),
  'frexp.exp': row('ints floats', exponent),
  'trig.preop': row('F F i32', scalar(segmentOfTwoOverPi)),
  'div.scale': row('{F,i1} F F i1!', packed(scaleForDivision)),
  'div.fmas': row('F F F F i1', packed(divisionMultiplyAdd)),
  'div.fixup': row('F F F F', packed(divisionFixup)),
  fdot2: row('f32 v2f16 v2f16 f32 i1!', dot(HALF)),
  'fdot2.f32.bf16': row('f32 v2bf16 v2bf16 f32 i1!|f32 v2i16 v2i16 f32 i1!', dot(BFLOAT), { since: 15 }),
  'fdot2.f16.f16': row('f16 v2f16 v2f16 f16', narrowDot(HALF), { since: 15 }),
  'fdot2.bf16.bf16': row('bf16 v2bf16 v2bf16 bf16|i16 v2i16 v2i16 i16', narrowDot(BFLOAT), { since: 15 }),
  'fdot2c.f32.bf16': row('f32 v2bf16 v2bf16 f32 i1!', dot(BFLOAT), { since: 20 }),
  'cvt.pkrtz': row('v2f16 f32 f32', packed(packTowardZero)),
  'cvt.pknorm.i16': row(
    'v2i16 f32 f32',
    packed((unit, x, y) => packNormalised(unit, true, x, y)),
  ),
  'cvt.pknorm.u16': row(
    'v2i16 f32 f32',
    packed((unit, x, y) => packNormalised(unit, false, x, y)),
  ),
  'cvt.pk.i16': row('v2i16 i32 i32', saturatingPair(true)),
  'cvt.pk.u16': row('v2i16 i32 i32', saturatingPair(false)),
  'cvt.pk.u8.f32': row('i32 f32 i32 i32', packed(packByte)),
  ...Object.fromEntries(minifloatRows()),
};

export const AMDGPU_FLOAT_INTRINSICS: Rows = Object.fromEntries(
  Object.entries(ROWS).map(([name, own]) => [`amdgcn.${name}`, own]),
);
