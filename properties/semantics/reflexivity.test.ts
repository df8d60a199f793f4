// The source and the target are read differently, and that must never make a program differ from itself.
import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { LLVM_SPACE } from '../../src/generate/llvm/space.ts';
import { llvmPrograms, mutantsOf, parseProgram, printProgram } from '../../src/library/index.ts';

const SAMPLE = { seed: 1, numRuns: 1000 };

async function assertEachRefinesItself(t, programs) {
  const copies = await Promise.all(programs.map((program) => parseProgram(printProgram(program), 'copy.ll')));
  const pairs = programs.flatMap((program, index) =>
    comparePrograms(program, copies[index]).map((comparison) => ({ program, comparison })),
  );
  const results = testComparisons(
    pairs.map(({ comparison }) => comparison),
    { inputs: 256, prove: false },
  );
  results.forEach(({ verdict }, index) =>
    t.true(verdict !== 'incorrect' && verdict !== 'error', printProgram(pairs[index].program)),
  );
  t.true(results.filter(({ defined }) => defined > 0).length > programs.length / 2);
}

test('a generated program refines itself', (t) => assertEachRefinesItself(t, fc.sample(llvmPrograms(), SAMPLE)));

test('so do the corner cases of the corpus, and their mutants', async (t) => {
  const files = ['semantics', 'floats', 'intrinsics'].flatMap((set) =>
    readdirSync(`corpus/${set}`).map((name) => `corpus/${set}/${name}`),
  );
  const modules = await Promise.all(files.map((file) => parseProgram(readFileSync(file, 'utf8'), file)));
  const seeds = modules.flatMap((module) => LLVM_SPACE.split(module));
  await assertEachRefinesItself(t, [...seeds, ...fc.sample(mutantsOf(seeds), SAMPLE)]);
});
