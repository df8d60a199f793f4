// No LLVM past 22 is at hand, so refute's own verifier and semantics judge what is generated for one.
import test from 'ava';
import fc from 'fast-check';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { LLVM_SPACE } from '../../src/generate/llvm/space.ts';
import { Random } from '../../src/core/random.ts';
import { llvmPrograms, parseProgram, printProgram } from '../../src/library/index.ts';

const NEW_CONSTRUCTS = [
  /load b\d/,
  /bitcast b\d/,
  /llvm\.p(dep|ext)/,
  /llvm\.masked\.[us](div|rem)/,
  /itofp( nneg)? (n[ns]|ni|fast|re)\w+(?<!nneg) /,
];
const programsFor = (llvmVersion) => fc.sample(llvmPrograms({ llvmVersion }), { seed: 1, numRuns: 2000 });
const isNew = (program) => NEW_CONSTRUCTS.some((construct) => construct.test(printProgram(program)));

test('new constructs are generated for the releases that read them, and for no other', (t) => {
  const text = programsFor(23).map(printProgram).join('\n');
  for (const construct of NEW_CONSTRUCTS) t.true(construct.test(text), String(construct));
  t.false(text.includes('mulh'));
  t.deepEqual(programsFor(22).filter(isNew).map(printProgram), []);
});

test('programs with them, their mutants and their smaller forms are valid, and each refines itself', async (t) => {
  const random = new Random(1);
  const programs = programsFor(24).filter(isNew).slice(0, 60);
  for (const program of programs) {
    const mutant = LLVM_SPACE.mutate(program, { llvmVersion: 24 }, random, programs) ?? program;
    for (const relative of [mutant, ...LLVM_SPACE.shrink(program)]) await parseProgram(printProgram(relative), 'relative.ll');
    // Equal functions would be proved without being run.
    const comparisons = comparePrograms(program, await parseProgram(printProgram(program), 'copy.ll')).map((comparison) => ({
      name: comparison.name,
      build: comparison.build.bind(comparison),
    }));
    for (const { verdict } of testComparisons(comparisons, { inputs: 100, prove: false }))
      t.false(['incorrect', 'error', 'unsupported'].includes(verdict), `${verdict}\n${printProgram(program)}`);
  }
});
