import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findTool } from '../passes/toolchain/llvm.ts';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { inProject, workspace } from './testing.ts';

const test = await testWithLlvm({ tools: ['clang', 'clang++', 'llvm-cxxfilt'] });
const FILES = {
  'a.c': 'int twice(int x) { int unused; return x + x; }\n',
  'b.c': 'int twice(int);\nint main(void) { return twice(0); }\n',
  'broken.c': 'int f(void) { return y; }\n',
  'new.cpp': 'namespace n { int *make(int x) { return new int(x); } }\nint main() { delete n::make(1); }\n',
  'wrong.c': readFileSync(inProject('docs/examples/shift.c'), 'utf8'),
  flags: '-O2 -c "a.c" -o "from response.o"',
};

function building(t) {
  const space = workspace(t, FILES);
  const cc = (words, options = [], input = undefined) =>
    space.refute(['cc', '--llvm', '22', '--log', 'log.jsonl', ...options, '--', ...words], input);
  const logged = () =>
    readFileSync(join(space.folder, 'log.jsonl'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { ...space, cc, logged };
}

test("the files, the output and the exit code are clang's own", async (t, llvm) => {
  const [ours, theirs] = [building(t), building(t)];
  for (const words of [
    ['--version'],
    ['-E', 'a.c'],
    ['-MM', 'a.c'],
    ['-O2', '-c', 'broken.c'],
    ['-O2', '-Wall', '-MD', '-fstack-usage', '-c', 'a.c'],
    ['@flags'],
  ]) {
    t.deepEqual(await ours.cc(words), await theirs.run(findTool(llvm, 'clang'), words));
  }
  const contents = ({ folder }) =>
    readdirSync(folder)
      .filter((name) => name !== 'log.jsonl')
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]);
  t.deepEqual(contents(ours), contents(theirs));
  t.deepEqual(
    ours.logged().map((record) => `${record.function} ${record.verdict}`),
    ['twice tested', 'twice tested'],
  );
});

test('several sources, standard input and C++ are checked, side by side into one log', async (t) => {
  const { cc, logged, run, folder } = building(t);
  await Promise.all([
    cc(['-O2', 'a.c', 'b.c', '-o', 'both']),
    cc(['-O2', '-x', 'c', '-c', '-', '-o', 'piped.o'], [], 'int piped(int x) { return x * 8; }'),
    cc(['-O2', 'new.cpp', '-o', 'new'], ['--cxx']),
  ]);
  t.is((await run(join(folder, 'both'), [])).code, 0);
  t.is((await run(join(folder, 'new'), [])).code, 0);
  t.true(existsSync(join(folder, 'piped.o')));
  const names = logged().map((record) => record.demangled?.[record.function] ?? record.function);
  t.deepEqual(names.sort(), ['main', 'main', 'n::make(int)', 'piped', 'twice']);
  t.false(logged().some(({ verdict }) => verdict === 'incorrect' || verdict === 'error'));
});

test('a miscompile is blamed on its pass, and stops the build only with --fail', async (t) => {
  const { cc, logged } = building(t);
  const words = ['-O2', '-Dmain=unused', '-c', 'wrong.c'];
  const { code, stderr } = await cc(words);
  t.is(code, 0);
  t.regex(stderr, /wrong\.c:6 .*memmove/);
  t.like(logged()[0], { function: 'fill_and_shift', verdict: 'incorrect', pass: 'MemCpyOptPass' });
  t.is((await cc(words, ['--fail'])).code, 1);
});

test('what is not checked is logged as such, and is compiled all the same', async (t) => {
  const { cc, logged, folder } = building(t);
  t.is((await cc(['-O2', '-fsanitize=address', '-c', 'a.c'])).code, 0);
  t.is((await cc(['-O2', '-c', 'b.c'], ['--time', '0.001'])).code, 0);
  t.deepEqual(
    logged().map(({ verdict }) => verdict),
    ['unsupported', 'inconclusive'],
  );
  t.true(['a.o', 'b.o'].every((name) => existsSync(join(folder, name))));
  t.regex((await cc(['-c', 'a.c'], ['--smt-to', '5'])).stderr, /no effect without --prove/);
});
