import test from 'ava';
import fc from 'fast-check';
import { allOnes, toSigned } from '../../src/core/integer/bits.ts';
import { Builder } from '../../src/core/builder/builder.ts';
import { constant } from '../../src/core/language/constant.ts';
import { BFLOAT, DOUBLE, EXTENDED, FLOAT, HALF, QUAD } from '../../src/core/float/formats.ts';
import { Witness } from '../../src/core/language/witness.ts';
import { interpret, Interpreter } from '../../src/engines/bigint/interpret.ts';
import { builderWithEarlyLimbs } from '../../src/engines/wasm/early-limbs.ts';
import { WasmEngine } from '../../src/engines/wasm/engine.ts';
import { BINARY, bitsOf, COMPARISONS, COUNTS, follow, step } from '../support/core-expressions.ts';
import { body, PORTS, programOf } from '../support/core-programs.ts';

const SCALE = Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);
const RESULT = { section: 'result', label: '', show: () => undefined };
const engine = new WasmEngine();

const anyWidth = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.constantFrom(1, 8, 31, 32, 33, 63, 64, 65, 128, 129, 1100));

/** An operand of any width, from ports keyed by its number. */
const PORT = { name: 'limb', width: 64 };
const operand = (b, number, width) =>
  b.zext(
    b.join(Array.from({ length: Math.ceil(width / 64) }, (_, limb) => b.input(PORT, constant(64, number), constant(64, limb)))),
    width,
  );
const inputsOf = (values) => ({ get: (_port, number, limb) => (values[Number(number)] >> (64n * limb)) & allOnes(64) });

const MAIN = { name: 'main', parameters: [64] };

function programComputing(compute, b = new Builder(MAIN)) {
  b.note(RESULT, compute(b));
  return b.finish();
}

/** What each engine notes, for each list of operands. */
function resultsOf(program, lists) {
  const [fast, reference] = [[], []];
  engine.load([program]);
  for (const inputs of lists.map(inputsOf)) {
    engine.host = { input: inputs.get, note: (_, values) => fast.push(values) };
    engine.run(0, 0n, 1);
    interpret(program, inputs, [0n], (_, values) => reference.push(values));
  }
  return { fast, reference };
}

const withOperands = (widths) =>
  widths.chain((width) =>
    fc.tuple(
      fc.constant(width),
      fc.array(
        fc.tuple(
          bitsOf(width),
          fc.oneof(
            bitsOf(width),
            fc.bigInt(0n, BigInt(width)).map((n) => n & allOnes(width)),
          ),
        ),
        { minLength: 8, maxLength: 8 },
      ),
    ),
  );

test('WebAssembly and the interpreter agree on each integer operation, at any width', (t) => {
  fc.assert(
    fc.property(withOperands(anyWidth), fc.nat(), ([width, lists], place) => {
      const { fast, reference } = resultsOf(
        programComputing((b) => {
          const [x, y] = [operand(b, 0, width), operand(b, 1, width)];
          const low = place % width;
          return [
            ...[...BINARY, ...COMPARISONS].flatMap((op) => [
              b.binary(op, x, y),
              b.binary(op, x, lists[0][1]),
              b.binary(op, constant(width, lists[0][0]), y),
            ]),
            ...COUNTS.map((op) => b.count(op, x)),
            b.zext(x, width + (place % 70)),
            b.sext(x, width + (place % 70)),
            b.extract(x, low, 1 + ((place >> 9) % (width - low))),
            b.concat(x, b.zext(y, 1 + low)),
            b.select(b.bit(y, 0), x, y),
          ];
        }),
        lists,
      );
      t.deepEqual(fast, reference);
    }),
    { seed: 1, numRuns: 80 * SCALE },
  );
});

test('wide arithmetic that is expanded as it is built gives the same, and leaves nothing wide behind', (t) => {
  fc.assert(
    fc.property(withOperands(fc.integer({ min: 33, max: 300 })), ([width, lists]) => {
      const compute = (b) => {
        const [x, y] = [operand(b, 0, width), operand(b, 1, width)];
        const operations = [...BINARY.filter((op) => !/div|rem/.test(op)), ...COMPARISONS];
        const once = operations.map((op) => b.binary(op, b.add(x, lists[0][1]), y));
        const again = operations.map((op) => b.binary(op, b.add(x, lists[0][1]), y));
        return [...once, ...again].flatMap((result) => b.split(result, 64));
      };
      const early = programComputing(compute, builderWithEarlyLimbs(MAIN));
      t.deepEqual(resultsOf(early, lists).fast, resultsOf(programComputing(compute), lists).reference);
      t.false(early.blocks[0].instructions.some((value) => value.width > 64 || /mulh/.test(value.op)));
    }),
    { seed: 1, numRuns: 20 * SCALE },
  );
});

test('WebAssembly and the interpreter agree on each float operation', (t) => {
  const FORMATS = [HALF, BFLOAT, FLOAT, DOUBLE, EXTENDED, QUAD];
  for (const format of FORMATS) {
    const near = fc
      .tuple(fc.boolean(), fc.integer({ min: -30, max: 30 }), bitsOf(format.fractionBits))
      .map(
        ([negative, exponent, fraction]) =>
          (BigInt(negative) << BigInt(format.width - 1)) |
          (BigInt.asUintN(format.exponentBits, BigInt(2 ** (format.exponentBits - 1) + exponent)) <<
            BigInt(format.fractionBits)) |
          fraction,
      );
    const value = fc.oneof(near, bitsOf(format.width), bitsOf(format.width - 1));
    const lists = fc.sample(fc.tuple(value, value, value, bitsOf(64)), {
      seed: 1,
      numRuns: (format.width > 64 ? 10 : 400) * SCALE,
    });
    const { fast, reference } = resultsOf(
      programComputing((b) => {
        const [x, y, z] = [0, 1, 2].map((number) => operand(b, number, format.width));
        const rounded = (kind, more, ...operands) => b.float({ kind, format, rounding: 'nearestEven', ...more }, ...operands);
        return [
          ...['add', 'subtract', 'multiply', 'divide'].map((kind) => rounded(kind, {}, x, y)),
          rounded('fma', {}, x, y, z),
          rounded('sqrt', {}, x),
          ...['nearestEven', 'nearestAway', 'towardZero', 'up', 'down'].map((rounding) =>
            rounded('roundToIntegral', { rounding }, x),
          ),
          ...FORMATS.map((to) => rounded('convert', { from: format, format: to }, x)),
          ...[true, false].flatMap((signed) =>
            [1, 13, 32, 50, 64].flatMap((width) => [
              b.float({ kind: 'toInteger', signed, format, width }, x),
              rounded('fromInteger', { signed }, operand(b, 3, width)),
            ]),
          ),
        ];
      }),
      lists,
    );
    fast.forEach((values, index) =>
      t.deepEqual(values, reference[index], `${format.name} on ${lists[index].map((bits) => bits.toString(16))}`),
    );
  }
});

test('WebAssembly and the interpreter end alike on programs with any flow graph', (t) => {
  fc.assert(
    fc.property(body, body, fc.nat(4), (outer, inner, observed) => {
      const program = programOf(outer, inner, observed, [64]);
      engine.load([program]);
      for (let input = 0n; input < 64n; input += 5n) {
        const witness = new Witness();
        for (const key of [0n, 1n, 2n, 5n]) witness.set(PORTS[2], key, 0n, (key + input) % 8n);
        witness.set(PORTS[0], 0n, 0n, input % 8n);
        witness.set(PORTS[1], 0n, 0n, input / 8n);
        engine.host = { input: (port, first, second) => witness.get(port, first, second) };
        t.is(engine.run(0, 0n, 1).last?.reason, interpret(program, witness, [0n]).reason);
      }
    }),
    { seed: 1, numRuns: 400 * SCALE },
  );
});

test('a wide result that nothing uses is dropped whole', (t) => {
  const wide = new Builder({ name: 'wide', results: [200] }).finish(constant(200, -5));
  const b = new Builder(MAIN);
  b.when(b.bit(b.function.parameters[0], 0), () => void b.call(wide));
  engine.load([b.finish()]);
  t.is(engine.run(0, 0n, 4).returned, 4);
});

test('a function with more live values than locals keeps them apart at each depth of recursion', (t) => {
  const b = new Builder({ name: 'recursive', parameters: [64], results: [64] });
  const [depth] = b.function.parameters;
  const variables = Array.from({ length: 600 }, (_, index) => b.variable(index % 2 ? 32 : 64));
  variables
    .slice(5)
    .forEach((variable, index) => b.set(variable, b.zext(b.mul(b.add(depth, index), 0x9e3779b97f4a7c15n), variable.width)));
  const [inner] = b.either(
    b.eq(depth, 0),
    () => [depth],
    () => b.call(b.function, b.sub(depth, 1)),
  );
  b.finish(variables.reduce((sum, variable) => b.add(b.mul(sum, 3), b.zext(b.get(variable), 64)), inner));
  const { fast, reference } = resultsOf(
    programComputing((outer) => [3, 2].flatMap((start) => outer.call(b.function, start))),
    [[], []],
  );
  t.deepEqual(fast, reference);
});

test('the overflow tests agree with unbounded arithmetic, whichever operand is constant', (t) => {
  for (const width of [1, 2, 4]) {
    for (const [op, exact] of [
      ['add', (x, y) => x + y],
      ['sub', (x, y) => x - y],
      ['mul', (x, y) => x * y],
    ]) {
      for (const signed of [true, false]) {
        const read = (bits) => (signed ? toSigned(width, bits) : bits);
        const all = Array.from({ length: 2 ** width }, (_, bits) => BigInt(bits));
        for (const [x, y] of all.flatMap((first) => all.map((second) => [first, second]))) {
          const b = new Builder({ name: 'overflows', parameters: [width, width], results: [1, 1, 1] });
          const [left, right] = b.function.parameters;
          const pairs = [
            [left, right],
            [constant(width, x), right],
            [left, constant(width, y)],
          ];
          const result = exact(read(x), read(y));
          const expected = BigInt(read(result & allOnes(width)) !== result);
          const { values } = interpret(b.finish(...pairs.map((pair) => b.overflows(op, signed, ...pair))), new Witness(), [x, y]);
          t.deepEqual(values, [expected, expected, expected], `${op} i${width} ${x}, ${y}`);
        }
      }
    }
  }
});

test('a run with unknown bits that reaches an outcome stands for every value of those bits', (t) => {
  let decided = 0;
  fc.assert(
    fc.property(
      fc.array(step, { minLength: 1, maxLength: 4 }),
      fc.nat(255),
      fc.nat(255),
      fc.nat(15),
      (steps, bits, mask, place) => {
        const b = new Builder({ name: 'chosen', results: [1] });
        const values = b.split(b.choose(8), 4);
        for (const next of steps) follow(b, values, next);
        b.trapIf(b.bit(values.at(-1), place % values.at(-1).width), { kind: 'fault', reason: 'set' });
        const program = b.finish(constant(1, 0));
        const run = (known, unknown) =>
          new Interpreter(new Witness(), { choose: () => ({ bits: BigInt(known), unknown: BigInt(unknown) }) }).run(program).kind;
        const outcome = run(bits & ~mask, mask);
        if (outcome === 'open') return true;
        decided++;
        return Array.from({ length: 256 }, (_, any) => any)
          .filter((any) => (any & ~mask) === 0)
          .every((any) => run((bits & ~mask) | any, 0) === outcome);
      },
    ),
    { seed: 1, numRuns: 2000 * SCALE },
  );
  t.true(decided > 500, `only ${decided} runs reached an outcome`);
});
