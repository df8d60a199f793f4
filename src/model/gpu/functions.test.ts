import test from 'ava';
import { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { Witness } from '../../core/language/witness.ts';
import { interpret } from '../../engines/bigint/interpret.ts';
import { double } from './doubles.ts';
import { cosineOfTurns, exp2OfDouble, log2OfDouble, segmentOfTwoOverPi, sineOfTurns } from './elementary.ts';
import { minifloatOn } from './minifloats.ts';

function bitsOf(build) {
  const b = new Builder({ name: 'test', results: [64] });
  return interpret(b.finish(b.zext(build(b), 64)), new Witness()).values[0];
}
const numberOf = (build) => new Float64Array(BigUint64Array.of(bitsOf(build)).buffer)[0];

const ARGUMENTS = [0, -0, Infinity, -Infinity, NaN, 1, ...Array.from({ length: 60 }, (_, index) => (-1.17) ** index / 100)];

for (const [name, ours, expected] of [
  ['exp2', exp2OfDouble, (x) => 2 ** x],
  ['log2', log2OfDouble, Math.log2],
  ['sine', sineOfTurns, (x) => Math.sin(2 * Math.PI * x)],
  ['cosine', cosineOfTurns, (x) => Math.cos(2 * Math.PI * x)],
]) {
  test(`${name} agrees with JavaScript's`, (t) => {
    const agree = (x, y) => Object.is(Math.fround(x), Math.fround(y)) || (name.endsWith('sine') && Math.abs(x - y) < 1e-12);
    t.deepEqual(
      ARGUMENTS.filter(
        (x) =>
          !agree(
            numberOf((b) => ours(b, double(x))),
            expected(x),
          ),
      ),
      [],
    );
  });
}

test("the segments of 2/π have the digits that libm's tables have", (t) => {
  const kept = { input: true, output: true };
  const segment = (x, index) =>
    numberOf((b) => segmentOfTwoOverPi({ b, wave: { mode: { others: kept } } }, double(x), constant(32, index)));
  const digits = 0xa2f9836e4e441529fc2757d1f534ddc0db629599n;
  const after = (skipped) => Number((digits >> BigInt(160 - 53 - skipped)) % 2n ** 53n) * 2 ** (-53 - skipped);
  t.deepEqual([segment(1, 0), segment(1, 1), segment(1, 2), segment(2 ** 74, 1)], [0, 53, 106, 73].map(after));
});

// The largest and the least positive number of each, as the Open Compute Project and the CDNA3 manual list them.
for (const [gpu, name, largest, least] of [
  ['gfx950', 'fp8', 448, 2 ** -9],
  ['gfx950', 'bf8', 57344, 2 ** -16],
  ['gfx942', 'fp8', 240, 2 ** -10],
  ['gfx942', 'bf8', 57344, 2 ** -17],
  ['gfx950', 'fp6', 7.5, 0.125],
  ['gfx950', 'bf6', 28, 0.0625],
  ['gfx950', 'fp4', 6, 0.5],
]) {
  test(`${name} on ${gpu} has its range, and rounds ties to even`, (t) => {
    const { width, toDouble, fromDouble } = minifloatOn({ gpu: { name: gpu } }, name);
    const patterns = Array.from({ length: 2 ** (width - 1) }, (_, bits) => bits);
    const numbers = patterns.map((bits) => numberOf((b) => toDouble(b, constant(width, bits)))).filter(Number.isFinite);
    t.deepEqual([numbers[1], numbers.at(-1)], [least, largest]);
    const rounded = (x) => Number(bitsOf((b) => fromDouble(b, double(x))));
    t.deepEqual(numbers.map(rounded), patterns.slice(0, numbers.length));
    const ties = numbers.slice(1).map((x, below) => (x + numbers[below]) / 2);
    t.deepEqual(
      ties.map(rounded),
      ties.map((_, below) => below + (below % 2)),
    );
  });
}
