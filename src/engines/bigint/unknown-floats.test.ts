import test from 'ava';
import fc from 'fast-check';
import { HALF } from '../../core/float/formats.ts';
import { arithmetic, toInteger } from '../../core/float/operations.ts';
import { constant } from '../../core/language/constant.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import { Value } from '../../core/language/program.ts';
import { unknownFloatBits } from './unknown-floats.ts';

const OPERATIONS = [
  ...['add', 'subtract', 'multiply', 'divide', 'remainder'].map((kind) => [arithmetic(kind, HALF), 2]),
  [arithmetic('fma', HALF), 3],
  [arithmetic('sqrt', HALF), 1],
  [toInteger(true, HALF, 16), 1],
];

const anyBits = fc.bigInt(0n, 0xffffn);
const operand = fc.record({
  actual: fc.oneof(anyBits, fc.constantFrom(0n, 0x8000n, 1n, 0x3c00n, 0xbc00n, 0x7c00n, 0xfc00n, 0x7e00n)),
  unknown: fc.oneof(fc.constantFrom(0n, 7n, 0x3ffn, 0x8000n, 0x81ffn), anyBits),
});

test('no value of the unknown bits changes a bit that is said to be known', (t) => {
  let informative = 0;
  const holds = ([operation, count], operands) => {
    const [a, b, c] = operands.slice(0, count).map(() => constant(16, 0));
    const value = new Value('float', 16, a, b, c, 0, operation);
    const partial = operands.map(({ actual, unknown }) => ({ bits: actual & ~unknown, unknown }));
    const open = unknownFloatBits(value, partial);
    informative += Number(open !== 0xffffn);
    const difference =
      evaluate(value, ...operands.map(({ actual }) => actual)) ^ evaluate(value, ...partial.map(({ bits }) => bits));
    return (difference & ~open) === 0n;
  };
  fc.assert(fc.property(fc.constantFrom(...OPERATIONS), fc.tuple(operand, operand, operand), holds), {
    seed: 1,
    numRuns: 20_000,
  });
  t.true(informative > 2000);
});
