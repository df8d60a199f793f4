import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { allPromises } from '../../llvm/catalogue/promises/index.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { checkCase, meetsExpectation, readCorpus } from './corpus.ts';
import { readProgram } from '../../passes/input-files.ts';

const folder = fileURLToPath(new URL('../../../corpus', import.meta.url));
const cases = readCorpus(folder);

const programsFor = (path) => (relative(folder, path).startsWith('cpu') ? ['qemu-aarch64', 'qemu-riscv64'] : []);
const declarers = await Promise.all(
  cases.map(({ path, llvm }) => (llvm ? testWithLlvm({ versions: [Number(llvm)], programs: programsFor(path) }) : test.serial)),
);

for (const [index, entry] of cases.entries()) {
  declarers[index](`${relative(folder, entry.path)} is ${entry.expected}`, async (t) => {
    const records = await checkCase(entry);
    t.true(meetsExpectation(entry, records), records.map(({ verdict, reason }) => `${verdict}: ${reason}`).join('\n'));
  });
}

test('each rule of the catalogue of promises has a case that assumes it and one that enforces it', (t) => {
  const tested = (expectations: string[]) =>
    new Set(cases.filter(({ expected }) => expectations.includes(expected)).flatMap(({ promises }) => promises));
  const uses = { assumed: tested(['correct', 'proved']), enforced: tested(['incorrect']) };
  const missing = allPromises()
    .filter(({ row }) => row.meaning === 'rule')
    .flatMap(({ kind, names }) =>
      Object.entries(uses)
        .filter(([, named]) => !names.some((name) => named.has(`${kind} ${name}`)))
        .map(([use]) => `${kind} ${names[0]} is never ${use}`),
    );
  t.deepEqual(missing, []);
});

test.serial('every function refines itself', async (t) => {
  for (const { path, against } of cases) {
    const { gpu } = await readProgram(path);
    for (const file of against ? [path, against] : [path]) {
      const [one, other] = [await readProgram(file, { gpu }), await readProgram(file, { gpu })];
      // Equal functions would be proved without being run.
      const comparisons = comparePrograms(one, other).map((comparison) => ({
        name: comparison.name,
        build: comparison.build.bind(comparison),
      }));
      const results = testComparisons(comparisons, { inputs: 200, prove: false });
      t.deepEqual(
        results.filter(({ verdict }) => verdict === 'incorrect' || verdict === 'error'),
        [],
        file,
      );
    }
  }
});
