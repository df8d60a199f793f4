import test from 'ava';
import fc from 'fast-check';
import { allOnes, signBit } from '../../src/core/integer/bits.ts';
import { evaluate } from '../../src/core/language/evaluate.ts';
import { BFLOAT, DOUBLE, EXTENDED, FLOAT, floatResultWidth, HALF, QUAD } from '../../src/core/float/formats.ts';
import { Value } from '../../src/core/language/program.ts';
import { infinityBits } from '../../src/core/float/softfloat.ts';
import { isFree } from '../../src/engines/smt/rewrite.ts';
import { queryOf, readValues } from '../../src/engines/smt/smtlib.ts';
import { bundledZ3 } from '../../src/engines/smt/z3.ts';
import { constant, TRUE } from '../../src/core/language/constant.ts';
import { BINARY, bitsOf, COMPARISONS, COUNTS } from '../support/core-expressions.ts';

const SCALE = Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);
const ROUNDINGS = ['nearestEven', 'nearestAway', 'towardZero', 'up', 'down'];

/**
 * The cases on which the solver may give another result than the reference. No term is folded on the way, and an operand
 * is fixed by two inequalities, so that the solver builds the operation's circuit as it does in a proof.
 */
async function disagreements(cases) {
  let count = 0;
  const term = (...parts) => Object.assign(new Value(...parts), { id: count++ });
  const not = (condition) => term('xor', 1, condition, TRUE);
  const all = (conditions) => conditions.reduce((a, b) => term('and', 1, a, b));
  const pins = [];
  const results = cases.map(({ op, width, operands, index = 0, detail }) => {
    const [a, b, c] = operands.map((operand) => {
      const free = term('choose', operand.width);
      pins.push(not(term('ult', 1, free, operand)), not(term('ult', 1, operand, free)));
      return free;
    });
    const computed = term(op, width, a, b, c, index, detail);
    return term('eq', 1, computed, constant(width, evaluate(computed, ...[0, 1, 2].map((place) => operands[place]?.bits ?? 0n))));
  });
  const flags = results.map(() => term('choose', 1));
  const tied = all([...pins, ...results.map((result, index) => term('eq', 1, result, flags[index]))]);
  const [possible, different] = [queryOf(tied, isFree), queryOf(all([tied, not(all(flags))]), isFree)];
  const answer = await bundledZ3(different, 60);
  if (answer.status === 'sat') return cases.filter((_, index) => readValues(different, answer.values).get(flags[index]) === 0n);
  return answer.status === 'unsat' && (await bundledZ3(possible, 60)).status === 'sat' ? [] : [answer];
}

const operand = (width, bits = bitsOf(width)) => bits.map((value) => constant(width, value));

function floatOperand(format) {
  const { width, exponentBits, fractionBits } = format;
  const near = (exponent) => fc.bigInt(0n, 12n).map((step) => (exponent + step) & allOnes(exponentBits));
  const exponent = fc.oneof(bitsOf(exponentBits), near(allOnes(exponentBits - 1) - 2n), near(allOnes(exponentBits) - 3n));
  const magnitude = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(exponent, bitsOf(fractionBits)).map(([high, low]) => (high << BigInt(fractionBits)) | low) },
    { weight: 1, arbitrary: fc.constantFrom(0n, 1n, infinityBits(format), infinityBits(format) + 1n) },
  );
  return operand(
    width,
    fc.tuple(fc.boolean(), magnitude).map(([negative, bits]) => (negative ? signBit(width) : 0n) | bits),
  );
}

function agrees(title, count, arbitrary) {
  test.serial(`the solver and the reference agree on ${title}`, async (t) => {
    for (let seed = 0; seed < SCALE; seed++) {
      const wrong = await disagreements(fc.sample(arbitrary, { seed, numRuns: count, unbiased: true }));
      t.deepEqual(
        wrong.map((one) => ({ ...one, operands: one.operands?.map(({ width, bits }) => `i${width} 0x${bits.toString(16)}`) })),
        [],
      );
    }
  });
}

const widths = fc.constantFrom(1, 1, 2, 3, 7, 8, 13, 32);
const operation = (op, width, operandWidths, index = 0) =>
  fc.tuple(...operandWidths.map((size) => operand(size))).map((operands) => ({ op, width, operands, index }));

for (const op of BINARY)
  agrees(
    op,
    16,
    widths.chain((width) => operation(op, width, [width, width])),
  );
for (const op of COMPARISONS)
  agrees(
    op,
    24,
    widths.chain((width) => operation(op, 1, [width, width])),
  );
for (const op of COUNTS)
  agrees(
    op,
    24,
    widths.chain((width) => operation(op, width, [width])),
  );
for (const op of ['zext', 'sext'])
  agrees(
    op,
    16,
    fc.tuple(widths, widths).chain(([from, more]) => operation(op, from + more, [from])),
  );
agrees(
  'select',
  16,
  widths.chain((width) => operation('select', width, [1, width, width])),
);
agrees(
  'concat',
  16,
  fc.tuple(widths, widths).chain((parts) => operation('concat', parts[0] + parts[1], parts)),
);
agrees(
  'extract',
  16,
  fc.tuple(widths, fc.nat(9), fc.nat(9)).chain(([width, low, high]) => operation('extract', width, [width + low + high], low)),
);

const floatOperation = (detail, ...operands) =>
  fc.tuple(...operands).map((values) => ({ op: 'float', width: floatResultWidth(detail), operands: values, detail }));
const anyFormat = fc.constantFrom(HALF, BFLOAT, FLOAT, DOUBLE, EXTENDED, QUAD);
const narrowFormat = fc.constantFrom(HALF, HALF, BFLOAT, FLOAT);
const rounding = fc.constantFrom(...ROUNDINGS);
const integerWidth = fc.constantFrom(1, 2, 8, 16, 32, 64, 128);

for (const [kind, arity, format] of [
  ['add', 2, narrowFormat],
  ['subtract', 2, narrowFormat],
  ['multiply', 2, narrowFormat],
  ['divide', 2, narrowFormat],
  ['fma', 3, narrowFormat],
  ['sqrt', 1, narrowFormat],
  ['roundToIntegral', 1, narrowFormat],
  ['remainder', 2, fc.constant(HALF)],
]) {
  agrees(
    `float ${kind}`,
    6,
    fc
      .record({ kind: fc.constant(kind), format, rounding })
      .chain((detail) => floatOperation(detail, ...Array(arity).fill(floatOperand(detail.format)))),
  );
}
agrees(
  'float convert',
  12,
  fc
    .record({ kind: fc.constant('convert'), from: anyFormat, format: anyFormat, rounding })
    .chain((detail) => floatOperation(detail, floatOperand(detail.from))),
);
agrees(
  'float fromInteger',
  12,
  fc
    .tuple(fc.record({ kind: fc.constant('fromInteger'), signed: fc.boolean(), format: anyFormat, rounding }), integerWidth)
    .chain(([detail, width]) => floatOperation(detail, operand(width))),
);
agrees(
  'float toInteger',
  12,
  fc
    .record({ kind: fc.constant('toInteger'), signed: fc.boolean(), format: anyFormat, width: integerWidth })
    .chain((detail) => floatOperation(detail, floatOperand(detail.format))),
);
