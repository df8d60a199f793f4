// At small widths every input can be run, which gives the solver's verdicts something independent to agree with.
import test from 'ava';
import fc from 'fast-check';
import { compareFunctions } from '../../src/compare/pairs.ts';
import { parseProgram } from '../../src/compare/program.ts';
import { prove } from '../../src/decide/prove/prove.ts';
import { examine } from '../../src/decide/search/examine.ts';

const PAIRS = 200 * Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);

/** Each operation, and other ways to write it. `T` is the type, and `%t` starts a name of the operation's own. */
const SPELLINGS = [
  ['add T A, B', '%tx = xor T A, B; %ta = and T A, B; %ts = shl T %ta, 1; add T %tx, %ts'],
  ['add nsw T A, B', '%to = or T A, B; %ta = and T A, B; add T %to, %ta'],
  ['add nuw T A, B', 'call T @llvm.uadd.sat.T(T A, T B)'],
  ['sub T A, B', '%tn = xor T A, -1; %ta = add T %tn, B; xor T %ta, -1'],
  ['sub nsw T A, B', 'call T @llvm.ssub.sat.T(T A, T B)'],
  ['mul T A, B', '%tp = add T B, 1; %tm = mul T A, %tp; sub T %tm, A'],
  ['mul nuw T A, B', '%ta = zext T A to i8; %tb = zext T B to i8; %tm = mul nuw i8 %ta, %tb; trunc nuw i8 %tm to T'],
  ['udiv T A, B', '%tr = urem T A, B; %ts = sub nuw T A, %tr; udiv exact T %ts, B'],
  ['srem T A, B', '%tq = sdiv T A, B; %tm = mul T %tq, B; sub T A, %tm'],
  ['and T A, B', '%to = or T A, B; %tx = xor T A, B; sub nuw T %to, %tx'],
  ['or T A, B', '%tx = xor T A, B; %ta = and T A, B; or disjoint T %tx, %ta'],
  ['xor T A, B', '%to = or T A, B; %ta = and T A, B; sub T %to, %ta'],
  ['shl T A, B', '%tp = shl nuw T 1, B; mul T A, %tp'],
  ['lshr T A, B', 'call T @llvm.fshr.T(T 0, T A, T B)'],
  ['ashr exact T A, B', '%tn = xor T A, -1; %ts = ashr T %tn, B; xor T %ts, -1'],
  ['call T @llvm.ctlz.T(T A, i1 false)', '%tr = call T @llvm.bitreverse.T(T A); call T @llvm.cttz.T(T %tr, i1 false)'],
  ['call T @llvm.smax.T(T A, T B)', '%tc = icmp sgt T A, B; select i1 %tc, T A, T B'],
  ['%tc = icmp ult T A, B; select i1 %tc, T B, T %z', '%tc = icmp uge T A, B; select i1 %tc, T %z, T B'],
  [
    '%tc = icmp eq T A, B; br i1 %tc, label %ty, label %tn; ty:; br label %tj; tn:; br label %tj; tj:; phi T [ %z, %ty ], [ A, %tn ]',
    '%tc = icmp ne T A, B; select i1 %tc, T A, T %z',
  ],
  [
    'br label %te; te:; br label %tl; tl:; %ti = phi T [ 0, %te ], [ %tj, %tl ]; %ts = phi T [ 0, %te ], [ %tu, %tl ]; %tj = add T %ti, 1; ' +
      '%tu = add T %ts, A; %tc = icmp eq T %ti, B; br i1 %tc, label %td, label %tl; td:; add T %ts, 0',
    'mul T A, B',
  ],
];

const operand = fc.oneof({ weight: 3, arbitrary: fc.nat(9) }, { weight: 1, arbitrary: fc.constantFrom('-2', '-1', '0', '1') });
const instruction = fc.record({ kind: fc.nat(SPELLINGS.length - 1), a: fc.nat(5), b: operand, respelled: fc.boolean() });
const pair = fc.record({
  width: fc.integer({ min: 2, max: 4 }),
  instructions: fc.array(instruction, { minLength: 1, maxLength: 5 }),
  fault: fc.option(fc.tuple(fc.nat(4), fc.constantFrom('kind', 'a', 'b'), instruction), { freq: 4 }),
});

function define(name, instructions) {
  const values = ['%z', '%y', '%x'];
  const lines = instructions.flatMap(({ kind, a, b, respelled }, index) => {
    const pick = (which) => (typeof which === 'string' ? which : values.at(-1 - ((which >> 1) % values.length)));
    const steps = SPELLINGS[kind][Number(respelled)]
      .replace(/%t(?=\w)|\bt(?=\w:)/g, `$&${index}`)
      .replace(/\bA\b/g, pick(a))
      .replace(/\bB\b/g, pick(b))
      .split('; ');
    values.push(`%v${index}`);
    return [...steps.slice(0, -1), `%v${index} = ${steps.at(-1)}`];
  });
  return `define T @${name}(T %x, T %y, T %z) {\n${lines.join('\n')}\nret T ${values.at(-1)}\n}\n`;
}

function textOf({ width, instructions, fault }) {
  const changed = instructions.map((one, index) =>
    fault?.[0] % instructions.length === index ? { ...one, [fault[1]]: fault[2][fault[1]] } : one,
  );
  const functions =
    define(
      'src',
      instructions.map((one) => ({ ...one, respelled: false })),
    ) + define('tgt', changed);
  const called = new Set(
    [...functions.matchAll(/call (T @\S+\().*\)/g)].map(
      ([call, start]) => `declare ${start}${call.slice(call.indexOf('(') + 1).replace(/ \S+(?=[,)])/g, '')}`,
    ),
  );
  return `${functions}${[...called].join('\n')}\n`.replace(/\bT\b/g, `i${width}`);
}

test('the solver proves the pairs that enumeration proves, and refutes the others', async (t) => {
  t.timeout(PAIRS * 1000);
  const wanted = { proved: PAIRS / 2, incorrect: PAIRS / 2 };
  for (let seed = 0; wanted.proved + wanted.incorrect > 0; seed++) {
    const texts = fc.sample(pair, { seed, numRuns: 50, unbiased: true }).map(textOf);
    const programs = await Promise.all(texts.map((text) => parseProgram(text, 'pair.ll')));
    const comparisons = programs.map((program) => compareFunctions({ program, name: 'src' }, { program, name: 'tgt' }));
    const differing = comparisons.filter(({ identical }) => !identical);
    for (const enumerated of examine(differing, { inputs: 1, explain: false, proofSeconds: 20 })) {
      const { verdict, reason } = enumerated.result;
      const text = texts[comparisons.indexOf(enumerated.judge.comparison)];
      t.true(verdict in wanted, `enumeration says ${verdict} (${reason}) of\n${text}`);
      if (!(wanted[verdict] > 0)) continue;
      wanted[verdict]--;
      const solved = await prove({
        ...enumerated,
        result: { function: 'src', verdict: 'tested', inputs: 0, defined: 0, undecided: 0 },
      });
      t.is(solved.verdict, verdict, `${solved.reason}\n${text}`);
      if (verdict === 'proved') t.is(solved.reason, reason, text);
    }
  }
});
