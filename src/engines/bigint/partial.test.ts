import test from 'ava';
import fc from 'fast-check';
import { BFLOAT, HALF } from '../../core/float/formats.ts';
import { arithmetic, conversion, toInteger } from '../../core/float/operations.ts';
import { constant } from '../../core/language/constant.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import { Value } from '../../core/language/program.ts';
import { anyValue, casesOf, oneOf, rangeOf, within } from './partial.ts';
import { evaluatePartly } from './unknown-bits.ts';

const X = constant(16, 0);
const float = (operation, count) => new Value('float', 16, X, count > 1 ? X : undefined, count > 2 ? X : undefined, 0, operation);

const OPERATIONS = {
  float: [
    ...['add', 'subtract', 'multiply', 'divide', 'remainder'].map((kind) => float(arithmetic(kind, HALF), 2)),
    float(arithmetic('fma', HALF), 3),
    ...[arithmetic('sqrt', HALF), arithmetic('roundToIntegral', HALF), conversion(BFLOAT, HALF)].map((each) => float(each, 1)),
    ...[true, false].map((signed) => float(toInteger(signed, HALF, 16), 1)),
  ],
  integer: [
    ...['and', 'or', 'xor', 'add', 'sub', 'mul', 'shl', 'lshr', 'ashr', 'udiv', 'urem'].map((op) => new Value(op, 16, X, X)),
    ...['eq', 'ult', 'slt'].map((op) => new Value(op, 1, X, X)),
    ...['zext', 'sext'].map((op) => new Value(op, 32, X)),
    new Value('concat', 32, X, X),
    new Value('clz', 16, X),
    new Value('extract', 6, X, undefined, undefined, 3),
    new Value('select', 16, X, X, X),
  ],
};

const anyBits = fc.bigInt(0n, 0xffffn);
const distance = fc.oneof(fc.bigInt(0n, 20n), anyBits);
const operand = fc.record({
  actual: fc.oneof(
    anyBits,
    fc.bigInt(0n, 17n),
    fc.constantFrom(0n, 0x8000n, 0x7fffn, 0x3c00n, 0xbc00n, 0x7c00n, 0xfc00n, 0x7e00n),
  ),
  unknown: fc.oneof(fc.constantFrom(0n, 0n, 7n, 0x3ffn, 0x8000n, 0x81ffn, 0xffffn), anyBits),
  distances: fc.option(fc.tuple(distance, distance), { freq: 2 }),
  otherCase: fc.option(anyBits, { freq: 2 }),
});

function around({ actual, unknown, distances }) {
  const bits = { bits: actual & ~unknown, unknown };
  if (!distances) return bits;
  const [least, greatest] = [actual - distances[0], actual + distances[1]];
  return within(bits, [least < 0n ? 0n : least, greatest > 0xffffn ? 0xffffn : greatest]);
}

const partly = (each) => (each.otherCase === null ? around(each) : oneOf([around(each), { bits: each.otherCase, unknown: 0n }]));

const allows = (known, actual) =>
  (actual & ~known.unknown) === known.bits && rangeOf(known)[0] <= actual && actual <= rangeOf(known)[1];

for (const [kind, values] of Object.entries(OPERATIONS)) {
  test(`what is said to be known of a result holds for any value of its ${kind} operands`, (t) => {
    let bounded = 0;
    const holds = (value, operands) => {
      const known = evaluatePartly(value, ...operands.map(partly));
      const actual = evaluate(value, ...operands.map((each) => each.actual));
      const [least, greatest] = rangeOf(known);
      bounded += Number(greatest - least < known.unknown);
      return allows(known, actual) && casesOf(known).some((each) => allows(each, actual));
    };
    fc.assert(fc.property(fc.constantFrom(...values), fc.tuple(operand, operand, operand), holds), { seed: 1, numRuns: 6000 });
    t.true(bounded > 300);
  });
}

test('a small difference of either sign leaves a larger sum all but known', (t) => {
  const [one, three] = [0x3c00n, 0x4200n].map((bits) => ({ bits, unknown: 0n }));
  const apply = (kind, x, y) => evaluatePartly(float(arithmetic(kind, HALF), 2), x, y, one);
  const difference = apply('subtract', within(anyValue(16), [0x3bfcn, 0x3c02n]), one);
  t.deepEqual(rangeOf(apply('add', difference, three)), [0x41ffn, 0x4201n]);
});
