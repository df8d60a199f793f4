import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { decide } from '../decide.ts';
import { compareFunctions } from '../../compare/pairs.ts';
import { parseProgram } from '../../compare/program.ts';
import { Unsupported } from '../../support/errors.ts';
import { OutOfTime, TIME_RAN_OUT } from '../../support/deadline.ts';
import { Witness } from '../../core/language/witness.ts';
import { Judge } from '../confirm/judge.ts';
import { examine } from '../search/examine.ts';
import { prove } from './prove.ts';
import { hasUnflippedComparison } from './unflipped.ts';

async function comparisonOf(signature, source, target) {
  const [result, parameters] = signature.split(/(?=\()/);
  const text = Object.entries({ source, target })
    .map(([name, body]) => `define ${result} @${name}${parameters} {\n${body.replaceAll('; ', '\n')}\n}\n`)
    .join('');
  const program = await parseProgram(`${text}declare i32 @outside(i32)\ndeclare i32 @llvm.ctpop.i32(i32)\n`, 'pair.ll');
  return compareFunctions({ program, name: 'source' }, { program, name: 'target' });
}

const decided = async (pair, options) =>
  (await decide([await comparisonOf(...pair)], { inputs: 500, undefInputs: false, proofSeconds: 10, ...options }))[0];

const sumOfThrees = (bound) =>
  `entry:; %m = and i32 %n, ${bound}; br label %loop; loop:; %i = phi i32 [ 0, %entry ], [ %j, %loop ]; ` +
  '%s = phi i32 [ 0, %entry ], [ %t, %loop ]; %t = add i32 %s, 3; %j = add i32 %i, 1; %c = icmp ult i32 %i, %m; ' +
  'br i1 %c, label %loop, label %exit; exit:; ret i32 %s';
const closedForm = (bound) => `%m = and i32 %n, ${bound}; %r = mul i32 %m, 3; ret i32 %r`;

const BITWISE_SUM = [
  'i32(i32 %x, i32 %y)',
  '%r = add i32 %x, %y; ret i32 %r',
  '%o = or i32 %x, %y; %a = and i32 %x, %y; %r = add i32 %o, %a; ret i32 %r',
];
const NEEDLE = [
  'i1(i64 %x)',
  '%h = lshr i64 %x, 23; %m = xor i64 %x, %h; %n = add i64 %m, %x; %r = icmp eq i64 %n, 163971051008348395; ret i1 %r',
  'ret i1 false',
];

const PROVED = {
  'an identity of 32 bits': BITWISE_SUM,
  'a product that was multiplied out': [
    'i64(i64 %x)',
    '%a = add i64 %x, 15; %r = mul i64 %a, 7600548828160060861; ret i64 %r',
    '%m = mul i64 %x, 7600548828160060861; %r = add i64 %m, 3327767980143603219; ret i64 %r',
  ],
  'a division by multiplication': [
    'i32(i32 %x)',
    '%r = udiv i32 %x, 10; ret i32 %r',
    '%w = zext i32 %x to i64; %m = mul i64 %w, 3435973837; %h = lshr i64 %m, 35; %r = trunc i64 %h to i32; ret i32 %r',
  ],
  'every trip count of a bounded loop': ['i32(i32 %n)', sumOfThrees(63), closedForm(63)],
  'a forwarded store': [
    'i32(ptr %p, i32 %x)',
    'store i32 %x, ptr %p; %r = load i32, ptr %p; ret i32 %r',
    'store i32 %x, ptr %p; ret i32 %x',
  ],
  'a call with an equal argument': [
    'i32(i32 %x)',
    '%a = mul i32 %x, 2; %r = call i32 @outside(i32 %a); ret i32 %r',
    '%a = shl i32 %x, 1; %r = call i32 @outside(i32 %a); ret i32 %r',
  ],
  'a target that needs one choice of the source': [
    'i64(i64 noundef %x)',
    '%f = freeze i64 poison; %r = xor i64 %f, %x; ret i64 %r',
    'ret i64 77',
  ],
  'a choice behind a product': [
    'i32(i32 noundef %x)',
    '%f = freeze i32 poison; %r = mul i32 %f, 4; ret i32 %r',
    '%r = shl i32 %x, 3; ret i32 %r',
  ],
  'a remainder of equal floats': [
    'i1(double %x, i64 %n)',
    '%a = mul i64 %n, 2; %y = bitcast i64 %a to double; %r = frem double %x, %y; %c = fcmp ogt double %r, 1.0; ret i1 %c',
    '%a = shl i64 %n, 1; %y = bitcast i64 %a to double; %r = frem double %x, %y; %c = fcmp olt double 1.0, %r; ret i1 %c',
  ],
  'a commuted sum of floats, with any NaN': [
    'float(float %x, float %y)',
    '%r = fadd float %x, %y; ret float %r',
    '%r = fadd float %y, %x; ret float %r',
  ],
};

for (const [title, pair] of Object.entries(PROVED)) {
  test.serial(`proves ${title}`, async (t) => {
    t.like(await decided(pair), { verdict: 'proved', reason: undefined, assumptions: ['no undef arguments'] });
  });
}

test.serial('finds an input that testing misses, and replays it', async (t) => {
  t.is((await decided(NEEDLE, { prove: false })).verdict, 'tested');
  const { verdict, reason, counterexample } = await decided(NEEDLE);
  t.deepEqual([verdict, reason], ['incorrect', 'Value mismatch']);
  t.regex(counterexample.input[0].label, /%x/);
});

test.serial('does not prove what fails only when pointers alias', async (t) => {
  const guard =
    '%k = icmp eq i64 %n, 163971051008348395; br i1 %k, label %rare, label %usual; usual:; ret i32 0; rare:; store i32 1, ptr %p; store i32 2, ptr %q';
  const start = `%h = lshr i64 %x, 23; %m = xor i64 %x, %h; %n = add i64 %m, %x; ${guard}`;
  const pair = ['i32(ptr %p, ptr %q, i64 %x)', `${start}; %r = load i32, ptr %p; ret i32 %r`, `${start}; ret i32 1`];
  t.like(await decided(pair), { verdict: 'incorrect', reason: 'Value mismatch' });
});

test.serial('rules out all choices of the source where the interpreter cannot', async (t) => {
  const pair = [
    'i32()',
    '%f = freeze i32 poison; %h = lshr i32 %f, 7; %x = xor i32 %f, %h; %p = call i32 @llvm.ctpop.i32(i32 %x); %o = or i32 %x, %p; ' +
      '%r = sub i32 %o, %x; ret i32 %r',
    'ret i32 64',
  ];
  t.is((await decided(pair, { prove: false })).verdict, 'inconclusive');
  t.like(await decided(pair), { verdict: 'incorrect', reason: 'Value mismatch' });
});

test.serial('leaves out undef arguments where they may matter only if it is asked to', async (t) => {
  const doubling = (parameter) => [`i32(i32 ${parameter})`, '%r = shl i32 %x, 1; ret i32 %r', '%r = add i32 %x, %x; ret i32 %r'];
  const [signature, source, target] = doubling('%x');
  const byDefault = { undefInputs: undefined };
  t.like(await decided(doubling('%x'), byDefault), {
    verdict: 'tested',
    reason: 'the target uses %x more often, so a proof needs --disable-undef-input',
  });
  t.is((await decided(doubling('%x'))).verdict, 'proved');
  t.is((await decided(doubling('noundef %x'), byDefault)).verdict, 'proved');
  t.is((await decided([signature, target, source], byDefault)).verdict, 'proved');
});

test.serial('finds a fault that needs an undef argument and a rare value', async (t) => {
  const rarely = (twice) =>
    `%t = ${twice}; %h = mul i32 %y, 12345; %c = icmp eq i32 %h, 777; %r = select i1 %c, i32 %t, i32 0; ret i32 %r`;
  const pair = ['i32(i32 %x, i32 %y)', rarely('and i32 %x, 0'), rarely('sub i32 %x, %x')];
  t.like(await decided(pair, { undefInputs: 'last' }), { verdict: 'incorrect', knownClass: 'undef input' });
});

test.serial('proves nothing from assumptions that contradict each other', async (t) => {
  const assuming = (least) =>
    `%a = icmp ugt i32 %x, ${least}; call void @llvm.assume(i1 %a); %b = icmp ult i32 %x, 9; call void @llvm.assume(i1 %b); ret i1 %a`;
  t.is((await decided(['i1(i32 %x)', assuming(20), 'ret i1 true'])).verdict, 'inconclusive');
  t.is((await decided(['i1(i32 %x)', assuming(2), 'ret i1 true'])).verdict, 'proved');
});

test.serial('says that a loop was cut short', async (t) => {
  const result = await decided(['i32(i32 %n)', sumOfThrees(-1), closedForm(-1)], { proofSeconds: 0.2 });
  t.like(result, { verdict: 'tested', reason: 'a loop or a recursion was cut short' });
});

test.serial('says that the time ran out', async (t) => {
  const pair = [
    'i64(i64 %x, i64 %y)',
    '%s = add i64 %x, %y; %d = sub i64 %x, %y; %r = mul i64 %s, %d; ret i64 %r',
    '%a = mul i64 %x, %x; %b = mul i64 %y, %y; %r = sub i64 %a, %b; ret i64 %r',
  ];
  t.like(await decided(pair, { proofSeconds: 0.05 }), { verdict: 'tested', reason: 'the solver ran out of time' });
});

test.serial('says so when the source is never defined, and not when it seldom is', async (t) => {
  const dividingBy = (divisor) => ['i64(i64 %x)', `${divisor}; %r = udiv i64 7, %d; ret i64 %r`, 'ret i64 7'];
  const never = dividingBy('%n = add i64 %x, 1; %p = and i64 %n, %x; %d = and i64 %p, 1');
  t.like(await decided(never), { verdict: 'proved', reason: 'the source is undefined on every input' });
  const seldom = dividingBy(NEEDLE[1].replace('%r = icmp', '%c = icmp').replace('ret i1 %r', '%d = zext i1 %c to i64'));
  t.like(await decided(seldom), { verdict: 'proved', reason: undefined });
});

test.serial('tells a comparison that testing never flips from one that it does', async (t) => {
  const common = ['i1(i64 %x)', '%r = icmp ult i64 %x, 100; ret i1 %r', '%r = icmp ule i64 %x, 99; ret i1 %r'];
  const unflipped = async (pair) => hasUnflippedComparison(await comparisonOf(...pair), { inputs: 400 });
  t.deepEqual([await unflipped(NEEDLE), await unflipped(common), await unflipped(BITWISE_SUM)], [true, false, false]);
});

/** A stand-in for a native solver, which passes the first trivial query and then runs `script`. */
function solverThat(t, script) {
  const folder = mkdtempSync(join(tmpdir(), 'refute-test-'));
  t.teardown(() => rmSync(folder, { recursive: true }));
  const solver = join(folder, 'solver');
  writeFileSync(
    solver,
    `#!/bin/sh\nif grep -q '(assert false)' "$1"; then echo unsat; exit; fi\ncp "$1" "$0.query"\n${script}\n`,
  );
  chmodSync(solver, 0o755);
  return solver;
}

test.serial('hands a native solver a standard script, and takes its word for unsat', async (t) => {
  const solver = solverThat(t, 'echo unsat; echo \'(error "no model")\'');
  t.is((await decided(BITWISE_SUM, { solver })).verdict, 'proved');
  t.regex(readFileSync(`${solver}.query`, 'utf8'), /\(set-logic QF_BV\)[^]*bvadd[^]*\(check-sat\)\n\(get-value/);
});

for (const [title, script, reason] of [
  ['gives a wrong model', 'echo sat; echo "((t0 false))"', /model does not hold/],
  ['has skipped an assertion', 'echo \'(error "unknown function")\'; echo unsat', /solver failed: .*unknown function/],
  ['crashes', 'kill -SEGV $$', /solver failed/],
  ['is stuck', 'exec sleep 600', /ran out of time/],
]) {
  test.serial(`neither proves nor refutes when a native solver ${title}`, async (t) => {
    const result = await decided(BITWISE_SUM, { solver: solverThat(t, script), proofSeconds: title === 'is stuck' ? 0.1 : 60 });
    t.is(result.verdict, 'tested');
    t.regex(result.reason, reason);
  });
}

test.serial('refuses a native solver that is missing or is no solver', async (t) => {
  await t.throwsAsync(decided(BITWISE_SUM, { solver: 'no-such-solver' }), {
    name: 'InputError',
    message: /cannot start no-such-solver/,
  });
  await t.throwsAsync(decided(BITWISE_SUM, { solver: 'true' }), { name: 'InputError', message: /is not an SMT-LIB solver/ });
});

test.serial("does not prove what holds only at a global's usual address", async (t) => {
  const text =
    '@g = global i32 0\ndefine i1 @source() {\n%a = ptrtoint ptr @g to i64\n%r = icmp ult i64 %a, 4096\nret i1 %r\n}\n' +
    'define i1 @target() {\nret i1 false\n}\n';
  const program = await parseProgram(text, 'pair.ll');
  const [{ verdict }] = await decide([compareFunctions({ program, name: 'source' }, { program, name: 'target' })]);
  t.not(verdict, 'proved');
});

const FENCED = ['i8()', ...Array(2).fill('fence acquire; ret i8 0')];
const testedOf = async (pair, options = {}) => examine([await comparisonOf(...pair)], { inputs: 4, ...options })[0];

test.serial('proves a function that has not changed, whatever is approximated in it', async (t) => {
  t.is((await decided(FENCED)).verdict, 'proved');
  await t.throwsAsync(decided(FENCED, { solver: 'no-such-solver' }), { name: 'InputError' });
});

test.serial('leaves a refutation as it is', async (t) => {
  const tested = await testedOf(['i8()', 'ret i8 0', 'ret i8 1']);
  t.is(await prove(tested), tested.result);
});

test.serial('gives the reason when only a proof refuses a pair, or its time runs out', async (t) => {
  const tested = await testedOf(BITWISE_SUM);
  const reasonWhen = async (error) => {
    const build = () => {
      throw error;
    };
    return (await prove({ ...tested, judge: new Judge({ name: 'f', build }, {}) })).reason;
  };
  t.is(await reasonWhen(new Unsupported('this')), 'no proof covers this');
  t.is(await reasonWhen(new OutOfTime()), TIME_RAN_OUT);
});

/** Only a solver can go through the source's choices. It gives 0, and for one of them 32. */
const choosing = (result) => [
  'i32()',
  'fence acquire; %f = freeze i32 poison; %h = lshr i32 %f, 7; %x = xor i32 %f, %h; %c = icmp eq i32 %x, 163971051; ' +
    '%r = select i1 %c, i32 32, i32 0; ret i32 %r',
  `fence acquire; ret i32 ${result}`,
];

test.serial('settles the inputs that the interpreter left in doubt, as far as the solver answers', async (t) => {
  const doubted = async (result, options) => {
    const tested = await testedOf(choosing(result), options);
    return prove({
      ...tested,
      doubtful: [new Witness()],
      result: { ...tested.result, verdict: 'inconclusive', inputs: 1, defined: 0, undecided: 1 },
    });
  };
  t.like(await doubted(32), { verdict: 'tested', inputs: 1, defined: 1, undecided: 0 });
  t.like(await doubted(33), { verdict: 'incorrect', inputs: 1, defined: 1, undecided: 0 });
  t.like(await doubted(32, { solver: solverThat(t, 'echo unknown') }), { verdict: 'inconclusive', undecided: 1 });
});
