// The float functions that have an exact result. Instructions, intrinsics and the C library all refer to these rows.
import { signBit } from '../../../../core/integer/bits.ts';
import { constant, FALSE, TRUE } from '../../../../core/language/constant.ts';
import {
  compareFloats,
  copySign,
  floatAbs,
  floatNegate,
  floatSign,
  isFloatFinite,
  isFloatZero,
  isInClass,
  isInfinite,
  isNan,
  isSignallingNan,
  Relation,
  signedZero,
  totalLess,
} from '../../../../core/float/bits.ts';
import { type ArithmeticKind, arithmetic, conversion, fromInteger, toInteger } from '../../../../core/float/operations.ts';
import { scaleFactors, splitExponent } from '../../../../core/float/scale.ts';
import type { FloatFormat, Rounding } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';
import { infinityBits, quietNanBits } from '../../../../core/float/softfloat.ts';
import { choose } from '../../../../model/values/choice.ts';
import type { Datum } from '../../../../model/values/datum.ts';
import { Flag } from '../../../ir.ts';
import { flush, REWRITES, takesLiberties } from './environment.ts';
import { isPowerOfTwo } from './exact-run.ts';
import { toCore } from './formats.ts';
import { withAllowedError } from './gpu-library.ts';
import { type FloatFunction, type FloatScope, withAnyZeroSign } from './scope.ts';

const anyIsNan = ({ b, format }: FloatScope, operands: readonly Datum[]): Value =>
  b.any(...operands.map(({ bits, undef }) => b.and(b.eq(undef, 0), isNan(b, format, toCore(b, bits)))));

const rounded = (kind: ArithmeticKind, grows: FloatFunction['grows'], rewrites = REWRITES): FloatFunction => ({
  rewrites,
  grows,
  reach: (scope, ...operands) =>
    scope.b.select(anyIsNan(scope, operands), constant(scope.format.width, ~infinityBits(scope.format)), -1),
  compute: (scope, ...operands) => scope.calculate(kind, ...operands),
});

function quotient(scope: FloatScope, x: Value, y: Value): Value {
  scope.isInexactIf(scope.b.not(isPowerOfTwo(scope.b, scope.format, y)));
  return withAllowedError(scope, scope.calculate('divide', x, y), x, y);
}

function excess(scope: FloatScope, x: Value, y: Value): Value {
  const { b, format } = scope;
  return b.select(
    compareFloats(b, format, Relation.less | Relation.equal, x, y),
    constant(x.width, 0),
    scope.calculate('subtract', x, y),
  );
}

function root(scope: FloatScope, x: Value): Value {
  // An estimate may be off even for a square.
  if (scope.flags & Flag.afn) scope.isInexactIf(TRUE);
  return withAllowedError(scope, scope.calculate('sqrt', x), x);
}

function integral(scope: FloatScope, x: Value, rounding?: Rounding): Value {
  return rounding
    ? scope.b.float(arithmetic('roundToIntegral', scope.format, rounding), x)
    : scope.calculate('roundToIntegral', x);
}

const roundToIntegral = (rounding?: Rounding): FloatFunction => ({ compute: (scope, x) => integral(scope, x, rounding) });

/** Whether `x`, truncated, is an integer of the result's width. */
function fitsInteger({ b, format, resultWidth }: FloatScope, signed: boolean, x: Value): Value {
  const limit = signBit(resultWidth);
  const atLeast = (bound: bigint): Value => b.float(fromInteger(false, format, 'up'), constant(resultWidth + 2, bound));
  const [below, above] = signed ? [limit + 1n, limit] : [1n, 2n * limit];
  return b.ult(floatAbs(b, x), b.select(floatSign(b, x), atLeast(below), atLeast(above)));
}

const truncate = (scope: FloatScope, signed: boolean, x: Value): Value =>
  scope.b.float(toInteger(signed, scope.format, scope.resultWidth), x);

const toIntegerOrPoison = (signed: boolean): FloatFunction => ({
  compute: (scope, x) => ({ bits: truncate(scope, signed, x), poison: scope.b.not(fitsInteger(scope, signed, x)) }),
});

const nearestInteger = (rounding?: Rounding): FloatFunction => ({
  compute(scope, x) {
    const { b, side, resultWidth } = scope;
    const whole = integral(scope, x, rounding);
    const overflows = b.not(fitsInteger(scope, true, whole));
    return b.select(overflows, choose(b, side, resultWidth, overflows), truncate(scope, true, whole));
  },
});

/** All bits but those below the leading `digits` of the fraction. */
const leadingBits = ({ width, fractionBits }: FloatFormat, digits: number): Value =>
  constant(width, -1n << BigInt(Math.max(fractionBits - digits, 0)));

const toFloat = (signed: boolean): FloatFunction => ({
  reach: ({ b, format }, x) => b.and(leadingBits(format, x.bits.width), signed ? -1 : signBit(format.width) - 1n),
  compute: (scope, x) => ({
    bits: scope.rounded((rounding) => fromInteger(signed, scope.format, rounding), x),
    poison: scope.flags & Flag.nneg ? scope.b.isNegative(x) : FALSE,
  }),
});

const convert: FloatFunction = {
  reach: ({ format, resultFormat }) => leadingBits(resultFormat!, format.fractionBits),
  rewrites: REWRITES,
  grows: 'not',
  compute: (scope, x) => scope.rounded((rounding) => conversion(scope.format, scope.resultFormat!, rounding), x),
};

/** `imum` propagates a NaN and `imumnum` ignores it. So does `num`, but releases differ on signalling NaNs and on zeros. */
const extremum = (which: 'min' | 'max', family: 'num' | 'imum' | 'imumnum'): FloatFunction => ({
  selects: true,
  compute({ b, side, format, flags }, x, y) {
    const nan = constant(format.width, quietNanBits(format));
    const [xIsNan, yIsNan] = [isNan(b, format, x), isNan(b, format, y)];
    const ordered = b.select(which === 'min' ? totalLess(b, x, y) : totalLess(b, y, x), x, y);
    if (family === 'imum') return b.select(b.or(xIsNan, yIsNan), nan, ordered);
    const number = b.select(xIsNan, b.select(yIsNan, nan, y), b.select(yIsNan, x, ordered));
    if (family === 'imumnum' || !takesLiberties(side)) return number;
    const signals = b.or(isSignallingNan(b, format, x), isSignallingNan(b, format, y));
    const mixedZeros = flags & Flag.nsz ? FALSE : b.and(isFloatZero(b, b.or(x, y)), b.ne(x, y));
    return b.select(b.and(signals, choose(b, side, 1, signals)), nan, withAnyZeroSign(b, side, number, mixedZeros));
  },
});

function fusedOrNot(scope: FloatScope, x: Value, y: Value, z: Value): Value {
  const { b, side, context, format } = scope;
  const fused = (): Value[] => [scope.calculate('fma', x, y, z)];
  const separate = (): Value[] => [
    scope.calculate('add', flush(context, format, 'output', scope.calculate('multiply', x, y), 'optional'), z),
  ];
  const gpu = context.host.floatMode?.gpu;
  const isUsuallyFused = gpu !== undefined && (format.width > 32 || gpu.generation >= 9);
  if (side.policy.scrutinises) {
    const [[first], [second]] = isUsuallyFused ? [separate(), fused()] : [fused(), separate()];
    return b.select(choose(b, side, 1, b.ne(first, second)), first, second);
  }
  // LLVM's constant folder fuses.
  const folds = [x, y, z].every((operand) => operand.bits !== undefined);
  return b.either(b.xor(choose(b, side, 1), folds || isUsuallyFused ? 1 : 0), fused, separate)[0];
}

export const FLOAT_FUNCTIONS = {
  fneg: { bitwise: true, reach: (_, x) => x.undef, compute: ({ b }, x) => floatNegate(b, x) },
  fabs: { bitwise: true, reach: ({ b }, x) => floatAbs(b, x.undef), compute: ({ b }, x) => floatAbs(b, x) },
  copysign: {
    bitwise: true,
    readsZeroSign: true,
    reach: ({ b }, x, sign) => copySign(b, x.undef, sign.undef),
    compute: ({ b }, x, sign) => copySign(b, x, sign),
  },
  'arithmetic.fence': { bitwise: true, compute: (_, x) => x },
  'is.fpclass': { bitwise: true, compute: ({ b, format }, x, mask) => isInClass(b, format, toCore(b, x), mask) },

  fadd: rounded('add', 'by sums', Flag.reassoc | Flag.contract),
  fsub: rounded('subtract', 'by sums', Flag.reassoc | Flag.contract),
  fmul: rounded('multiply', 'by products'),
  fdiv: { ...rounded('divide', 'by products'), readsZeroSign: true, boundsError: true, compute: quotient },
  frem: rounded('remainder', undefined),
  fdim: { rewrites: REWRITES, compute: excess },
  fma: rounded('fma', 'by products'),
  fmuladd: { rewrites: REWRITES, grows: 'by products', compute: fusedOrNot },
  sqrt: { ...rounded('sqrt', 'not'), boundsError: true, compute: root },
  ldexp: {
    rewrites: REWRITES,
    compute: (scope, x, power) => scope.calculate('multiply', ...scaleFactors(scope.b, scope.format, x, power)),
  },
  canonicalize: { canonicalises: true, compute: (_, x) => x },

  minnum: extremum('min', 'num'),
  maxnum: extremum('max', 'num'),
  minimum: extremum('min', 'imum'),
  maximum: extremum('max', 'imum'),
  minimumnum: extremum('min', 'imumnum'),
  maximumnum: extremum('max', 'imumnum'),

  floor: roundToIntegral('down'),
  ceil: roundToIntegral('up'),
  trunc: roundToIntegral('towardZero'),
  round: roundToIntegral('nearestAway'),
  roundeven: roundToIntegral('nearestEven'),
  rint: roundToIntegral(),
  nearbyint: roundToIntegral(),
  lround: nearestInteger('nearestAway'),
  llround: nearestInteger('nearestAway'),
  lrint: nearestInteger(),
  llrint: nearestInteger(),

  fptrunc: convert,
  fpext: convert,
  fptosi: toIntegerOrPoison(true),
  fptoui: toIntegerOrPoison(false),
  'fptosi.sat': { compute: (scope, x) => truncate(scope, true, x) },
  'fptoui.sat': { compute: (scope, x) => truncate(scope, false, x) },
  sitofp: toFloat(true),
  uitofp: toFloat(false),
} satisfies Record<string, FloatFunction>;

/** Functions with two results, as one function for each. */
export const FLOAT_PAIRS = {
  frexp: [
    { compute: ({ b, format }, x) => splitExponent(b, format, x).fraction },
    {
      compute({ b, side, format, resultWidth }, x) {
        const unspecified = b.not(isFloatFinite(b, format, x));
        const exponent = b.sext(splitExponent(b, format, x).exponent, resultWidth);
        return b.select(unspecified, choose(b, side, resultWidth, unspecified), exponent);
      },
    },
  ],
  modf: [
    {
      compute(scope, x) {
        const { b, format } = scope;
        const fraction = scope.calculate('subtract', x, integral(scope, x, 'towardZero'));
        return b.select(isInfinite(b, format, x), signedZero(b, x), copySign(b, fraction, x));
      },
    },
    roundToIntegral('towardZero'),
  ],
} satisfies Record<string, [FloatFunction, FloatFunction]>;

/** Each stands at the index that is the sum of its `Relation`s. */
const PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split(' ');

export function comparison(predicate: string): FloatFunction {
  const relations = PREDICATES.indexOf(predicate);
  return {
    heedsFlushing: true,
    reach: (scope, ...operands) => (relations % 15 === 0 ? FALSE : scope.b.not(anyIsNan(scope, operands))),
    compute: ({ b, format }, x, y) => compareFloats(b, format, relations, x, y),
  };
}
