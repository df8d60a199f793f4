// The rules for partly known integers, against every value that the operands can have.
import test from 'ava';
import fc from 'fast-check';
import { Builder } from '../../src/core/builder/builder.ts';
import * as rules from '../../src/core/integer/known-bits.ts';
import { constant } from '../../src/core/language/constant.ts';
import { settingFor } from '../../src/decide/settings.ts';
import { undefAfterInteger } from '../../src/llvm/lower/values/undef.ts';

const RUNS = { seed: 1, numRuns: 1000 };
const everyValue = (width) => Array.from({ length: 2 ** width }, (_, value) => BigInt(value));
const valuesOf = (width, { zero, one }) => everyValue(width).filter((value) => (value & zero) === 0n && (value & one) === one);

/** The most that is true of all the values. */
function commonBits(width, values) {
  const common = (list) =>
    BigInt.asUintN(
      width,
      list.reduce((x, y) => x & y),
    );
  return { zero: common(values.map((value) => ~value)), one: common(values) };
}

/** A width, two operands, and a distance to shift by. */
const cases = fc.integer({ min: 1, max: 5 }).chain((width) => {
  const value = fc.bigInt(0n, 2n ** BigInt(width) - 1n);
  const known = fc.tuple(value, value).map((values) => commonBits(width, values));
  return fc.record({ width: fc.constant(width), a: known, b: known, by: fc.bigInt(0n, BigInt(width)) });
});

function enumerated({ width, a, b, by }, operation, resultWidth = width) {
  const results = valuesOf(width, a).flatMap((x) => valuesOf(width, b).map((y) => operation(x, y, by, width)));
  return commonBits(resultWidth, results);
}

const EXACT = {
  not: { rule: ({ a }) => rules.not(a), operation: (x) => ~x },
  and: { rule: ({ a, b }) => rules.and(a, b), operation: (x, y) => x & y },
  or: { rule: ({ a, b }) => rules.or(a, b), operation: (x, y) => x | y },
  xor: { rule: ({ a, b }) => rules.xor(a, b), operation: (x, y) => x ^ y },
  add: { rule: ({ width, a, b }) => rules.add(width, a, b), operation: (x, y) => x + y },
  sub: { rule: ({ width, a, b }) => rules.sub(width, a, b), operation: (x, y) => x - y },
  shl: { rule: ({ width, a, by }) => rules.shl(width, a, by), operation: (x, _y, by) => x << by },
  lshr: { rule: ({ width, a, by }) => rules.lshr(width, a, by), operation: (x, _y, by) => x >> by },
  ashr: { rule: ({ width, a, by }) => rules.ashr(width, a, by), operation: (x, _y, by, width) => BigInt.asIntN(width, x) >> by },
  trunc: { rule: ({ a }) => rules.trunc(1, a), operation: (x) => x, resultWidth: 1 },
  zext: { rule: ({ width, a }) => rules.zext(width, 8, a), operation: (x) => x, resultWidth: 8 },
  sext: {
    rule: ({ width, a }) => rules.sext(width, 8, a),
    operation: (x, _y, _by, width) => BigInt.asIntN(width, x),
    resultWidth: 8,
  },
};

const holds = (t, predicate) => t.notThrows(() => fc.assert(fc.property(cases, predicate), RUNS));
const isSame = (a, b) => a.zero === b.zero && a.one === b.one;

for (const [name, { rule, operation, resultWidth }] of Object.entries(EXACT)) {
  test(`${name} knows exactly the bits that all results share`, (t) => {
    holds(t, (given) => isSame(rule(given), enumerated(given, operation, resultWidth)));
  });
}

test('mul knows only bits that all products share, and all of their low zeros', (t) => {
  holds(t, (given) => {
    const { width, a, b } = given;
    const [known, truth] = [rules.mul(width, a, b), enumerated(given, (x, y) => x * y)];
    return isSame(rules.both(known, truth), truth) && rules.lowZeros(width, known) === rules.lowZeros(width, truth);
  });
});

test('either and between know exactly the bits that their values share', (t) => {
  holds(t, ({ width, a, b }) => isSame(rules.either(a, b), commonBits(width, [...valuesOf(width, a), ...valuesOf(width, b)])));
  holds(t, ({ width, a: { one: low }, b: { one: high } }) => {
    const range = everyValue(width).filter((value) => low <= value && value <= high);
    return isSame(rules.between(width, low, high), range.length > 0 ? commonBits(width, range) : rules.UNKNOWN);
  });
});

test('two values must differ just when they have no value in common', (t) => {
  holds(t, ({ width, a, b }) => rules.mustDiffer(a, b) === valuesOf(width, a).every((x) => !valuesOf(width, b).includes(x)));
});

test('the undef bits of a bitwise operation are those that can differ', (t) => {
  const { source } = settingFor('prove', {});
  for (const opcode of ['and', 'or', 'xor']) {
    holds(t, (given) => {
      const { width, a, b } = given;
      const [x, y] = [a, b].map((known) => ({
        bits: constant(width, known.one),
        undef: constant(width, rules.openBits(width, known)),
      }));
      const undef = undefAfterInteger(new Builder({ name: opcode }), source, opcode, 0, x, y);
      return undef.bits === rules.openBits(width, enumerated(given, EXACT[opcode].operation));
    });
  }
});
