// Modules with several functions: who gets them, that passes fire on them, and that they shrink.
import test from 'ava';
import fc from 'fast-check';
import { LLVM_SPACE } from '../../src/generate/llvm/space.ts';
import { llvmPrograms, mutantsOf, parseProgram, printProgram, resolvePass } from '../../src/library/index.ts';
import { testWithLlvm } from '../../src/passes/toolchain/testing.ts';

const SEED = 1;
const THEMES = ['aliasing', 'twins', 'callees', 'arguments', 'wrappers', 'recursion', 'globals', 'clones'];
const testWithNewest = await testWithLlvm({ versions: [22] });
const RELEASES = await Promise.all(
  [13, 16, 19, 22].map(async (version) => [version, await testWithLlvm({ versions: [version] })]),
);

test('a pipeline gets the themes that its passes can use', (t) => {
  const themesFor = (name) => LLVM_SPACE.themesFor({ name, llvmVersion: 22 });
  const newThemes = (name) => THEMES.filter((theme) => themesFor(name).includes(theme));
  t.deepEqual(newThemes('instcombine'), []);
  t.deepEqual(newThemes('loop-mssa(licm)'), ['aliasing', 'twins']);
  t.deepEqual(newThemes('cgscc(inline)'), THEMES.slice(2));
  t.deepEqual(newThemes('default<O3>'), THEMES);
  t.false(themesFor('cgscc(inline)').includes('algebra'));
  t.true(themesFor('cgscc(inline),instcombine').includes('algebra'));
});

for (const [version, testWithRelease] of RELEASES) {
  testWithRelease(`LLVM ${version} reads the modules, mutants and candidates that are made for it`, async (t) => {
    const pass = await resolvePass({ llvm: String(version), passes: 'verify' });
    const programs = fc.sample(llvmPrograms({ ...pass, themes: THEMES }), { seed: SEED, numRuns: 200 });
    const mutants = fc.sample(mutantsOf(programs, pass), { seed: SEED, numRuns: 200 });
    const candidates = programs.slice(0, 4).flatMap((program) => [...LLVM_SPACE.shrink(program)]);
    const outcomes = await pass.run([...programs, ...mutants, ...candidates]);
    t.deepEqual(
      outcomes.filter((outcome) => 'message' in outcome),
      [],
    );
  });
}

for (const [passes, theme] of [
  ['cgscc(inline)', 'callees'],
  ['ipsccp', 'recursion'],
  ['globalopt', 'globals'],
  ['cgscc(argpromotion)', 'arguments'],
  ['mergefunc', 'clones'],
]) {
  testWithNewest(`${passes} fires on the theme ${theme}`, async (t) => {
    const pass = await resolvePass({ llvm: '22', passes });
    const outcomes = await pass.run(fc.sample(llvmPrograms({ ...pass, themes: [theme] }), { seed: SEED, numRuns: 100 }));
    t.true(outcomes.filter(({ kind }) => kind === 'changed').length >= 10);
  });
}

testWithNewest('a pass does not join what belongs to different programs', async (t) => {
  const program = await parseProgram(
    `@table = private unnamed_addr constant i32 7
    define ptr @address() {
      ret ptr @table
    }
    define i32 @f(i32 %x) {
      %square = mul i32 %x, %x
      %cube = mul i32 %square, %x
      %sum = add i32 %cube, %square
      ret i32 %sum
    }`,
    'twice.ll',
  );
  for (const passes of ['mergefunc', 'constmerge']) {
    const outcomes = await (await resolvePass({ llvm: '22', passes })).run([program, program, program]);
    t.deepEqual(outcomes, Array(3).fill({ kind: 'unchanged' }), passes);
  }
});

test('shrinking drops the symbols, parameters, attributes and metadata that a failure does not need', async (t) => {
  const example = await parseProgram(
    `@g = internal unnamed_addr global i32 7
    @other = weak alias i32, ptr @g
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
    define internal void @start() {
      store i32 1, ptr @other
      ret void
    }
    define internal fastcc noundef i32 @h(i32 signext %x, ptr byval(i32) nonnull %p) nounwind {
      %v = load i32, ptr @g, !invariant.load !0
      ret i32 %v
    }
    define i32 @f(i32 %x, ptr %p) {
      %r = call fastcc i32 @h(i32 signext %x, ptr byval(i32) noundef %p)
      ret i32 %r
    }
    !0 = !{}`,
    'example.ll',
  );
  const fails = (text) => /define internal .*@h/.test(text) && /call .*@h/.test(text);
  const property = fc.property(llvmPrograms(), (program) => !fails(printProgram(program)));
  const [smallest] = fc.check(property, { examples: [[example]], numRuns: 1 }).counterexample;
  t.is(
    printProgram(smallest)
      .replace(/^\d+:|\s+/gm, ' ')
      .replace(/ +/g, ' ')
      .trim(),
    'define internal void @h() { ret void } define void @f() { call void @h() ret void }',
  );
});
