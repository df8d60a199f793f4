// Functions whose result depends on the maths library. A verdict rests only on what all libraries agree on: the special values
// of C, and the first digits at a few plain arguments. Elsewhere a search needs a guess, and it wastes less time when the
// guess follows the identities that LLVM uses.
import type { Builder } from '../../../../core/builder/builder.ts';
import { constant, isSame, TRUE } from '../../../../core/language/constant.ts';
import { floatAbs, powerOfTwoBits, signedZero } from '../../../../core/float/bits.ts';
import { fromInteger } from '../../../../core/float/operations.ts';
import type { FloatFormat } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';
import { unknown } from '../../../../model/values/choice.ts';
import { REWRITES } from './environment.ts';
import { expandedByLlc } from './gpu-library.ts';
import type { FloatFunction, FloatScope } from './scope.ts';
import {
  angleCases,
  axisAngles,
  bitsOfNumber,
  type Case,
  distanceCases,
  integerPowerCases,
  powerCases,
  type Specials,
  toNumber,
  unaryCases,
} from './special-values.ts';

interface Guide extends Specials {
  readonly host?: (...operands: number[]) => number;
  /** The special values of a function of two operands. */
  readonly cases?: (b: Builder, format: FloatFormat, x: Value, y: Value) => Case[];
  /** Those that no float holds exactly. Each takes the sign of the first operand. */
  readonly inexactCases?: typeof axisAngles;
  readonly shortcut?: (scope: FloatScope, ...operands: Value[]) => Value | undefined;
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

type Point = readonly [number, number];
const ENDLESS: Point = [Infinity, Infinity];
const ORIGIN: Point = [0, 0];
const ONE_AT_ZERO: Point = [0, 1];
const ZERO_AT_ONE: Point = [1, 0];
const UP_TO_ONE = { domain: [-1, 1] } as const;

const odd = (...points: Point[]): Specials => ({ parity: 'odd', points: [ORIGIN, ...points] });
const even = (...points: Point[]): Specials => ({ parity: 'even', points: [ONE_AT_ZERO, ...points] });
const EXPONENTIAL: Specials = { points: [ONE_AT_ZERO, ENDLESS, [-Infinity, 0]] };
const LOGARITHM: Specials = { domain: [0, Infinity], points: [[0, -Infinity], ZERO_AT_ONE, ENDLESS] };

const GUIDES: Readonly<Record<string, Guide>> = {
  sin: { host: Math.sin, ...odd([Infinity, NaN]) },
  cos: { host: Math.cos, ...even([Infinity, NaN]) },
  tan: { host: Math.tan, ...odd([Infinity, NaN]) },
  asin: { host: Math.asin, ...UP_TO_ONE, ...odd() },
  acos: { host: Math.acos, ...UP_TO_ONE, points: [ZERO_AT_ONE] },
  atan: { host: Math.atan, ...odd() },
  atan2: { host: Math.atan2, cases: angleCases, inexactCases: axisAngles },
  sinh: { host: Math.sinh, ...odd(ENDLESS) },
  cosh: { host: Math.cosh, ...even(ENDLESS) },
  tanh: { host: Math.tanh, ...odd([Infinity, 1]) },
  asinh: { host: Math.asinh, ...odd(ENDLESS) },
  acosh: { host: Math.acosh, domain: [1, Infinity], points: [ZERO_AT_ONE, ENDLESS] },
  atanh: { host: Math.atanh, ...UP_TO_ONE, ...odd([1, Infinity]) },
  sinpi: odd([Infinity, NaN]),
  cospi: even([Infinity, NaN]),
  exp: { host: Math.exp, ...EXPONENTIAL },
  exp2: { host: (x) => 2 ** x, ...EXPONENTIAL },
  exp10: { host: (x) => 10 ** x, ...EXPONENTIAL },
  expm1: { host: Math.expm1, points: [ORIGIN, ENDLESS, [-Infinity, -1]] },
  log: { host: Math.log, ...LOGARITHM },
  log2: { host: Math.log2, ...LOGARITHM },
  log10: { host: Math.log10, ...LOGARITHM },
  log1p: { host: Math.log1p, domain: [-1, Infinity], points: [ORIGIN, [-1, -Infinity], ENDLESS] },
  cbrt: { host: Math.cbrt, ...odd(ENDLESS) },
  erf: odd([Infinity, 1]),
  tgamma: { points: [ENDLESS, [-Infinity, NaN]] },
  hypot: { host: Math.hypot, cases: distanceCases },
  pow: { host: Math.pow, cases: powerCases, shortcut: smallPower },
};

/** Arguments that a search often draws. */
const PLAIN_ARGUMENTS = [0.5, 2, 3];
/** Between these sizes of arguments and results, no library is further off than this. */
const PLAIN = { least: 2 ** -6, most: 2 ** 10, error: 2 ** -7, digits: 5 };

/** The result with as many leading digits as all libraries have in common, and any others. */
function roughly({ b, side, format }: FloatScope, result: number): Value | undefined {
  const [low, bits, high] = [-1, 0, 1].map((way) => bitsOfNumber(format, result * (1 + way * PLAIN.error)));
  for (let free = format.fractionBits - PLAIN.digits; free <= format.fractionBits + 1; free++) {
    if (low >> BigInt(free) !== high >> BigInt(free)) continue;
    if (side.policy.samples) return constant(format.width, bits);
    return b.concat(constant(format.width - free, bits >> BigInt(free)), b.choose(free));
  }
  return undefined;
}

/** Where each operand that is no constant is one of the plain arguments, or the result is an inexact special value. */
function plainCases(scope: FloatScope, { host, inexactCases }: Guide, operands: readonly Value[]): Case[] {
  const { b, format } = scope;
  // A bfloat's last digit is worth as much as the error.
  if (!host || format.fractionBits < 10) return [];
  const isPlain = (value: number): boolean => Math.abs(value) >= PLAIN.least && Math.abs(value) <= PLAIN.most;
  const [first, second] = operands;
  const special = (inexactCases?.(b, format, first, second) ?? []).flatMap(([applies, value]): Case[] => {
    const result = roughly(scope, value);
    return result ? [[applies, b.xor(result, signedZero(b, first))]] : [];
  });
  const plain = PLAIN_ARGUMENTS.flatMap((argument): Case[] => {
    const point = operands.map(({ bits }) => bits ?? bitsOfNumber(format, argument));
    const numbers = point.map((bits) => toNumber(format, bits));
    const isExact = numbers.every((number, index) => bitsOfNumber(format, number) === point[index]);
    const result = isExact && [...numbers, host(...numbers)].every(isPlain) ? roughly(scope, host(...numbers)) : undefined;
    return result ? [[b.all(...operands.map((x, index) => b.eq(x, point[index]))), result]] : [];
  });
  return [...special, ...plain];
}

function guess(scope: FloatScope, name: string, operands: Value[]): Value {
  const { b, side, format } = scope;
  const { host, parity, shortcut } = GUIDES[name];
  const [x] = operands;
  const expanded = expandedByLlc(scope, name, x);
  if (expanded) return expanded;
  const opaque = (of: readonly Value[]): Value => unknown(b, side, name, format.width, of);
  if (!side.policy.samples) return opaque(operands);
  // Made in any case, since it tells the search that the result is a guess.
  const value = opaque(parity ? [floatAbs(b, x)] : operands);
  if (host && operands.every(({ bits }) => bits !== undefined)) {
    return constant(format.width, bitsOfNumber(format, host(...operands.map(({ bits }) => toNumber(format, bits!)))));
  }
  return shortcut?.(scope, ...operands) ?? (parity === 'odd' ? b.xor(value, signedZero(b, x)) : value);
}

function evaluate(
  scope: FloatScope,
  name: string,
  operands: Value[],
  specials: () => Case[],
  plain: () => Case[] = () => [],
): Value {
  const { b, side } = scope;
  if (!side.policy.samples && !side.policy.scrutinises) return guess(scope, name, operands);
  const appliesAny = (cases: readonly Case[]): Value => b.any(...cases.map(([applies]) => applies));
  const fixed = specials();
  // Rewrites of a power go through logarithms, which lose its special values.
  scope.isInexactIf(operands.length > 1 ? TRUE : b.not(appliesAny(fixed)));
  const cases = [...fixed, ...plain()];
  const known = cases.reduceRight((later, [applies, result]) => b.select(applies, result, later), cases[0][1]);
  // A judge would stop at a branch, once it knows too little of one argument among thousands.
  if (side.policy.scrutinises && side.policy.interleaves) return b.select(appliesAny(cases), known, guess(scope, name, operands));
  return b.either(
    appliesAny(cases),
    () => [known],
    () => [guess(scope, name, operands)],
  )[0];
}

function integerPower(scope: FloatScope, x: Value, power: Value): Value {
  const { b, format } = scope;
  return evaluate(scope, 'pow', [x, b.float(fromInteger(true, format), power)], () => integerPowerCases(b, format, x, power));
}

export function transcendental(name: string): FloatFunction | undefined {
  if (name === 'powi') return { rewrites: REWRITES, compute: integerPower };
  if (!Object.hasOwn(GUIDES, name)) return undefined;
  const guide = GUIDES[name];
  return {
    rewrites: REWRITES,
    grows: 'not',
    readsZeroSign: guide.cases !== undefined,
    compute(scope, ...operands) {
      const { b, side, format } = scope;
      const [x, y] = operands;
      const specials = (): Case[] => guide.cases?.(b, format, x, y) ?? unaryCases(b, format, guide, x);
      return evaluate(scope, name, operands, specials, () =>
        scope.facesMachineCode && side.policy.samples ? [] : plainCases(scope, guide, operands),
      );
    },
  };
}
