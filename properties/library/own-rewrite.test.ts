// Rewrites under test, through the library as a user would call it.
import test from 'ava';
import fc from 'fast-check';
import {
  check,
  constantBits,
  Flag,
  fuzz,
  intConstant,
  llvmPrograms,
  mutantsOf,
  parseProgram,
  peepholePass,
  reduce,
  REFERENCE_PASSES,
  soundness,
} from '../../src/library/index.ts';

/** `x - C` becomes `x + -C`, with those of the flags that are in `kept`. */
const subtractByAdding = (kept) =>
  peepholePass('subtract-by-adding', ({ opcode, type, flags, operands: [x, y] }, editor) => {
    const constant = opcode === 'sub' ? constantBits(y) : undefined;
    return constant === undefined ? undefined : editor.emit('add', [x, intConstant(type, -constant)], { flags: flags & kept });
  });

const integerPrograms = llvmPrograms({ themes: ['algebra', 'chains'] });

test('a sound rewrite has the property', async (t) => {
  await t.notThrowsAsync(fc.assert(soundness(subtractByAdding(0), integerPrograms), { seed: 1 }));
});

test('an unsound rewrite fails with a shrunk program and its input', async (t) => {
  const { message, cause } = await t.throwsAsync(fc.assert(soundness(subtractByAdding(Flag.nuw), integerPrograms), { seed: 1 }));
  t.regex(message, /entry:\n {2}%\w+ = sub nuw i\d+ %\w+, -?1\n {2}ret /);
  t.regex(cause.message, /Target is more poisonous than source[^]*add nuw[^]*Input/);
});

test('a rewrite that never fires does not pass', async (t) => {
  const idle = peepholePass('idle', () => undefined);
  await t.throwsAsync(fc.assert(soundness(idle), { seed: 1, numRuns: 2 }), { message: /too many pre-condition failures/ });
});

test('a fault that needs one constant is found from a seed that passes', async (t) => {
  const seed = await parseProgram('define i32 @f(i32 %x) {\n  %r = sub nsw i32 %x, 5\n  ret i32 %r\n}', 'seed.ll');
  const pass = subtractByAdding(Flag.nsw);
  t.is(await reduce(pass, seed), undefined);
  const { message } = await t.throwsAsync(fc.assert(soundness(pass, mutantsOf([seed])), { seed: 1, numRuns: 1000 }));
  t.regex(message, /sub nsw i8 %\w+, -128/);
});

test('fuzzing reports one fault once, and its finding checks as incorrect', async (t) => {
  const { findings, statistics } = await fuzz(subtractByAdding(Flag.nuw), { programs: 1000 });
  t.true(statistics.failures > 10);
  t.like(findings, [{ kind: 'miscompile', instructions: 1 }]);
  t.is(findings.length, 1);
  const [before, after] = await Promise.all(
    [findings[0].before, findings[0].after].map((text) => parseProgram(text, 'finding.ll')),
  );
  t.like(await check(before, after, { prove: false }), [{ verdict: 'incorrect' }]);
});

test('a frequent fault does not hide a rare one, or a crash', async (t) => {
  const pass = peepholePass('three-faults', ({ opcode, flags, operands: [x, y] }, editor) => {
    if (opcode === 'urem') throw new Error('urem is not handled');
    if (opcode === 'add') return editor.emit('or', [x, y]);
    return opcode === 'ashr' && flags & Flag.exact ? editor.emit('lshr', [x, y]) : undefined;
  });
  const { findings } = await fuzz(pass, { programs: 2000 });
  t.deepEqual(findings.map(({ kind, operations }) => `${kind} ${operations}`).sort(), [
    'crash urem',
    'miscompile add',
    'miscompile ashr',
  ]);
});

for (const pass of REFERENCE_PASSES.filter(({ name }) => ['split-gep-safe', 'xor-bits-safe', 'fold-imm-fixed'].includes(name))) {
  test(`${pass.name} is sound`, async (t) => {
    const { findings, statistics } = await fuzz(pass, { programs: 300, seed: 2 });
    t.deepEqual(findings, []);
    t.true(statistics.checked > 0);
  });
}
