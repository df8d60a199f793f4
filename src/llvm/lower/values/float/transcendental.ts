// Functions whose result depends on the maths library. No verdict rests on their value, but a search needs a guess at
// it, and it wastes less time when the guess follows the identities that LLVM uses.
import { constant, isSame } from '../../../../core/language/constant.ts';
import { floatAbs, powerOfTwoBits, signedZero } from '../../../../core/float/bits.ts';
import { conversion, fromInteger } from '../../../../core/float/operations.ts';
import { DOUBLE, type FloatFormat } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';
import { evaluateFloat } from '../../../../core/float/softfloat.ts';
import { unknown } from '../../../../model/values/choice.ts';
import type { FloatFunction, FloatScope } from './scope.ts';

interface Guide {
  readonly host?: (...operands: number[]) => number;
  readonly parity?: 'odd' | 'even';
  readonly shortcut?: (scope: FloatScope, ...operands: Value[]) => Value | undefined;
}

const view = new DataView(new ArrayBuffer(8));

function toNumber(format: FloatFormat, bits: bigint): number {
  view.setBigUint64(0, evaluateFloat(conversion(format, DOUBLE), format.width, bits));
  return view.getFloat64(0);
}

function fromNumber(format: FloatFormat, value: number): Value {
  view.setFloat64(0, value);
  return constant(format.width, evaluateFloat(conversion(DOUBLE, format), 64, view.getBigUint64(0)));
}

function smallPower(scope: FloatScope, x: Value, power: Value): Value | undefined {
  const one = constant(x.width, powerOfTwoBits(scope.format, 0));
  if (isSame(x, one)) return one;
  switch (power.bits === undefined ? undefined : toNumber(scope.format, power.bits)) {
    case 0:
      return one;
    case 1:
      return x;
    case 2:
      return scope.calculate('multiply', x, x);
    case -1:
      return scope.calculate('divide', one, x);
    default:
      return undefined;
  }
}

const GUIDES: Readonly<Record<string, Guide>> = {
  sin: { host: Math.sin, parity: 'odd' },
  cos: { host: Math.cos, parity: 'even' },
  tan: { host: Math.tan, parity: 'odd' },
  asin: { host: Math.asin, parity: 'odd' },
  acos: { host: Math.acos },
  atan: { host: Math.atan, parity: 'odd' },
  atan2: { host: Math.atan2 },
  sinh: { host: Math.sinh, parity: 'odd' },
  cosh: { host: Math.cosh, parity: 'even' },
  tanh: { host: Math.tanh, parity: 'odd' },
  asinh: { host: Math.asinh, parity: 'odd' },
  acosh: { host: Math.acosh },
  atanh: { host: Math.atanh, parity: 'odd' },
  sinpi: { parity: 'odd' },
  cospi: { parity: 'even' },
  exp: { host: Math.exp },
  exp2: { host: (x) => 2 ** x },
  exp10: { host: (x) => 10 ** x },
  expm1: { host: Math.expm1 },
  log: { host: Math.log },
  log2: { host: Math.log2 },
  log10: { host: Math.log10 },
  log1p: { host: Math.log1p },
  cbrt: { host: Math.cbrt, parity: 'odd' },
  erf: { parity: 'odd' },
  tgamma: {},
  hypot: { host: Math.hypot },
  pow: { host: Math.pow, shortcut: smallPower },
};

function guess(scope: FloatScope, name: string, operands: Value[]): Value {
  const { b, side, format } = scope;
  const { host, parity, shortcut } = GUIDES[name];
  const [x] = operands;
  const opaque = (of: readonly Value[]): Value => unknown(b, side, name, format.width, of);
  if (!side.policy.samples) return opaque(operands);
  // Made in any case, since it tells the search that the result is a guess.
  const value = opaque(parity ? [floatAbs(b, x)] : operands);
  if (host && operands.every(({ bits }) => bits !== undefined)) {
    return fromNumber(format, host(...operands.map(({ bits }) => toNumber(format, bits!))));
  }
  return shortcut?.(scope, ...operands) ?? (parity === 'odd' ? b.xor(value, signedZero(b, x)) : value);
}

export function transcendental(name: string): FloatFunction | undefined {
  if (name === 'powi') {
    return { compute: (scope, x, power) => guess(scope, 'pow', [x, scope.b.float(fromInteger(true, scope.format), power)]) };
  }
  return Object.hasOwn(GUIDES, name) ? { compute: (scope, ...operands) => guess(scope, name, operands) } : undefined;
}
