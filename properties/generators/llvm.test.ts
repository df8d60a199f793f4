// The laws of the IR generator, mutator and shrinker.
import test from 'ava';
import fc from 'fast-check';
import { LLVM_SPACE } from '../../src/generate/llvm/space.ts';
import { Random } from '../../src/core/random.ts';
import { llvmPrograms, mutantsOf, parseProgram, printProgram, resolvePass, THEMES } from '../../src/library/index.ts';
import { testWithLlvm } from '../../src/passes/toolchain/testing.ts';

const SEED = 1;
const RELEASES = await Promise.all(
  [13, 16, 19, 22].map(async (version) => [version, await testWithLlvm({ versions: [version] })]),
);

/** Parsing verifies. */
async function assertValid(t, program) {
  const text = printProgram(program);
  t.is(printProgram(await parseProgram(text, 'generated.ll')), text);
}

test('one seed gives one program, and another seed another', (t) => {
  const texts = (seed) => fc.sample(llvmPrograms(), { seed, numRuns: 100 }).map(printProgram);
  t.deepEqual(texts(SEED), texts(SEED));
  t.true(new Set([...texts(SEED), ...texts(SEED + 1)]).size > 190);
});

for (const theme of THEMES.llvm) {
  test(`programs of theme ${theme} and their mutants are valid`, async (t) => {
    const programs = fc.sample(llvmPrograms({ themes: [theme] }), { seed: SEED, numRuns: 60 });
    for (const program of [...programs, ...fc.sample(mutantsOf(programs), { seed: SEED, numRuns: 60 })])
      await assertValid(t, program);
  });
}

test('candidates are valid and strictly lighter, and the original stays as it was', async (t) => {
  await fc.assert(
    fc.asyncProperty(llvmPrograms(), async (program) => {
      const text = printProgram(program);
      for (const smaller of [...LLVM_SPACE.shrink(program), ...LLVM_SPACE.respell(program)]) {
        t.true(LLVM_SPACE.weight(smaller) < LLVM_SPACE.weight(program));
        t.true(LLVM_SPACE.instructions(smaller) <= LLVM_SPACE.instructions(program));
        await assertValid(t, smaller);
      }
      LLVM_SPACE.mutate(program, {}, new Random(SEED), [program]);
      t.is(printProgram(program), text);
    }),
    { seed: SEED, numRuns: 50 },
  );
});

test('most mutants differ from their parent', (t) => {
  const random = new Random(SEED);
  const programs = fc.sample(llvmPrograms(), { seed: SEED, numRuns: 300 });
  const differing = programs.filter(
    (program) => printProgram(LLVM_SPACE.mutate(program, {}, random, programs) ?? program) !== printProgram(program),
  );
  t.true(differing.length > 240);
});

test('fast-check shrinks a parsed module that the arbitrary did not make', async (t) => {
  const example = await parseProgram(
    `
    @g = global i32 7
    define i32 @unrelated(i32 %x) {
      ret i32 %x
    }
    define i32 @sum(i32 %n, ptr %p) {
    entry:
      %first = load i32, ptr @g
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %total = phi i32 [ %first, %entry ], [ %more, %loop ]
      %part = sdiv exact i32 %total, 1000
      %more = add nsw i32 %part, %i
      store i32 %more, ptr %p
      %next = add i32 %i, 1
      %again = icmp ult i32 %next, %n
      br i1 %again, label %loop, label %exit
    exit:
      ret i32 %more
    }`,
    'example.ll',
  );
  const property = fc.property(llvmPrograms(), (program) => !printProgram(program).includes('sdiv'));
  const [smallest] = fc.check(property, { examples: [[example]], numRuns: 1 }).counterexample;
  t.regex(
    printProgram(smallest),
    /^define void @sum\(i8 %\w+, i8 %\w+\) \{\nentry:\n {2}%part = sdiv i8 %\w+, %\w+\n {2}ret void\n\}\n$/,
  );
});

for (const [version, testWithRelease] of RELEASES) {
  testWithRelease(`LLVM ${version} reads the programs and mutants that are made for it`, async (t) => {
    const pass = await resolvePass({ llvm: String(version), passes: 'verify' });
    const programs = fc.sample(llvmPrograms(pass), { seed: SEED, numRuns: 400 });
    const outcomes = await pass.run([...programs, ...fc.sample(mutantsOf(programs, pass), { seed: SEED, numRuns: 400 })]);
    t.deepEqual(
      outcomes.filter((outcome) => 'message' in outcome),
      [],
    );
  });
}
