// The reference arithmetic against the machine's own.
import test from 'ava';
import fc from 'fast-check';
import { Builder } from '../../src/core/builder/builder.ts';
import { constant } from '../../src/core/language/constant.ts';
import { compareFloats, Relation } from '../../src/core/float/bits.ts';
import { arithmetic, conversion, fromInteger, toInteger } from '../../src/core/float/operations.ts';
import { DOUBLE, FLOAT } from '../../src/core/float/formats.ts';
import { evaluateFloat } from '../../src/core/float/softfloat.ts';
import { bitsOf } from '../support/core-expressions.ts';
import { floatBitsOf } from '../support/float-values.ts';

const RUNS = { seed: 1, numRuns: 2000 };

const numberOf = (format, bits) => new (format === FLOAT ? Float32Array : Float64Array)(BigUint64Array.of(bits).buffer)[0];
const roundedTo = (format, value) => (format === FLOAT ? Math.fround(value) : value);

const NATIVE = [
  ['add', 'nearestEven', (x, y) => x + y],
  ['subtract', 'nearestEven', (x, y) => x - y],
  ['multiply', 'nearestEven', (x, y) => x * y],
  ['divide', 'nearestEven', (x, y) => x / y],
  ['remainder', 'nearestEven', (x, y) => x % y],
  ['sqrt', 'nearestEven', Math.sqrt],
  ['roundToIntegral', 'down', Math.floor],
  ['roundToIntegral', 'up', Math.ceil],
  ['roundToIntegral', 'towardZero', Math.trunc],
  ['roundToIntegral', 'nearestAway', (x) => Math.sign(x) * Math.round(Math.abs(x))],
];

function relationOf(x, y) {
  if (x < y) return Relation.less;
  if (x > y) return Relation.greater;
  return x === y ? Relation.equal : Relation.unordered;
}

for (const format of [FLOAT, DOUBLE]) {
  test(`arithmetic and comparisons on ${format.name} agree with the machine`, (t) => {
    const b = new Builder({ name: 'folding' });
    t.notThrows(() =>
      fc.assert(
        fc.property(floatBitsOf(format), floatBitsOf(format), (first, second) => {
          const [x, y] = [numberOf(format, first), numberOf(format, second)];
          const relation = relationOf(x, y);
          const operands = [first, second].map((bits) => constant(format.width, bits));
          const holds = (relations) => compareFloats(b, format, relations, ...operands).bits;
          return (
            Array.from({ length: 16 }).every((_, relations) => holds(relations) === (relations & relation ? 1n : 0n)) &&
            NATIVE.every(([kind, rounding, native]) =>
              Object.is(
                numberOf(format, evaluateFloat(arithmetic(kind, format, rounding), format.width, first, second)),
                roundedTo(format, native(x, y)),
              ),
            )
          );
        }),
        RUNS,
      ),
    );
  });
}

test('conversions agree with the machine', (t) => {
  t.notThrows(() =>
    fc.assert(
      fc.property(floatBitsOf(DOUBLE), bitsOf(80), (bits, integer) => {
        const x = numberOf(DOUBLE, bits);
        const clamped = Number.isNaN(x) ? 0 : Math.min(Math.max(Math.trunc(x), -(2 ** 40)), 2 ** 40 - 1);
        return (
          Object.is(numberOf(FLOAT, evaluateFloat(conversion(DOUBLE, FLOAT), 64, bits)), Math.fround(x)) &&
          numberOf(DOUBLE, evaluateFloat(fromInteger(true, DOUBLE), 80, integer)) === Number(BigInt.asIntN(80, integer)) &&
          evaluateFloat(toInteger(true, DOUBLE, 41), 64, bits) === BigInt.asUintN(41, BigInt(clamped))
        );
      }),
      RUNS,
    ),
  );
});

test('an integer is rounded to float once', (t) => {
  t.is(numberOf(FLOAT, evaluateFloat(fromInteger(false, FLOAT), 64, 2n ** 60n + 2n ** 36n + 1n)), 2 ** 60 + 2 ** 37);
});
