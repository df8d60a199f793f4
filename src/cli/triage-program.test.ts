import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { inProject, workspace } from './testing.ts';

const test = await testWithLlvm({ tools: ['clang', 'llvm-link'] });

test('a C program leads to the function, the pass and the lines', async (t) => {
  const { code, records } = await workspace(t).json(['triage', inProject('docs/examples/shift.c'), '--bad', '22', '-j1']);
  t.is(code, 1);
  t.like(records[0], { type: 'run', kind: 'returned' });
  const culprit = records.find(({ verdict }) => verdict === 'incorrect');
  t.like(culprit, { function: 'fill_and_shift', pass: 'MemCpyOptPass' });
  t.regex(culprit.counterexample.source.find(({ label }) => label.includes('memmove')).at, /shift\.c:6$/);
  t.like(records.at(-1), { type: 'finding', pass: 'memcpyopt' });
  t.true(records.at(-1).instructions <= 3);
});

const INLINED = `#include <stdio.h>
#include <string.h>
static void shift(char *p, int x) { memset(p, x, 32); memmove(p, p + 1, 32); }
int main(int argc, char **argv) { char b[40] = {0}; shift(b, argc); printf("%d\\n", b[31]); }`;

test('the run itself leads to a function that is gone after optimising', async (t) => {
  const { records } = await workspace(t, { 'a.c': INLINED }).json(['triage', 'a.c', '--bad', '22', '-j1']);
  t.like(records, [{ type: 'run' }, { function: 'shift', pass: 'MemCpyOptPass' }, { type: 'finding', pass: 'memcpyopt' }]);
});

test('without a main each function is checked, and a fault that the good build shares does not count', async (t) => {
  const words = [
    'triage',
    inProject('docs/examples/shift.c'),
    '--bad',
    '22',
    '--good',
    '22',
    '--inputs',
    '256',
    '--',
    '-Dmain=other',
  ];
  const { code, records, summary } = await workspace(t).json(words);
  t.is(code, 0);
  t.like(
    records.find(({ verdict }) => verdict === 'incorrect'),
    { function: 'fill_and_shift', pass: 'MemCpyOptPass' },
  );
  t.regex(summary.notes.join(), /is not shown to be right either/);
});

const UNDEFINED = [
  ['an overflow', 'int f(int x) {\nreturn x + 1 > x; }', 'f(2147483647)', /signed addition/],
  ['a pun', 'int f(int *p) { *p = 1;\nreturn *(short *)p; }', 'f(&x)', /strict aliasing/],
  ['a broken restrict', 'int f(int *restrict p, int *q) { *p = 1;\nreturn *q; }', 'f(&x, &x)', /restrict/],
];
for (const [title, callee, call, reason] of UNDEFINED) {
  test(`${title} in a second file is the program's own fault`, async (t) => {
    const main = `${callee.split(' {')[0]};\nint main(void) { int x; return ${call}; }`;
    const { code, records } = await workspace(t, { 'f.c': callee, 'main.c': main }).json([
      'triage',
      'main.c',
      'f.c',
      '--bad',
      '22',
    ]);
    t.is(code, 3);
    t.like(records, [{ type: 'run', kind: 'undefined', place: { at: 'f.c:2' } }]);
    t.regex(records[0].reason, reason);
  });
}

test('memory that a store, a copy or a fill gives a new type is no undefined behaviour', async (t) => {
  const { json } = workspace(t, {
    'a.c': `#include <stdlib.h>
      #include <string.h>
      int main(void) {
        void *p = malloc(8); int *i = p, one = 1, sum = 0; float *f = p;
        *i = 3; sum += *i;
        *f = 2; sum += *f;
        memcpy(p, &one, sizeof one); sum += *i;
        memset(p, 0, 4); sum += *f;
        return sum - 6;
      }`,
  });
  const { records } = await json(['triage', 'a.c', '--bad', '22', '--inputs', '16']);
  t.like(records[0], { type: 'run', kind: 'returned' });
});

test("flags, constructors and others' variables are no undefined behaviour", async (t) => {
  const { json } = workspace(t, {
    'a.c': `extern int *elsewhere; static int *p, x = 2147483647;
      __attribute__((constructor)) static void start(void) { p = &x; }
      int main(void) { *p += 1; return *elsewhere; }`,
  });
  const { records } = await json(['triage', 'a.c', '--bad', '22', '--inputs', '16', '--', '-fwrapv']);
  t.like(records[0], { kind: 'stopped', reason: 'it uses @elsewhere, which is defined elsewhere' });
});

test('a program that does not compile, and an option for tests, are errors', async (t) => {
  const { refute } = workspace(t, { 'a.c': 'int main(void) { return y; }' });
  const { code, stderr } = await refute(['triage', 'a.c', '--bad', '22']);
  t.is(code, 2);
  t.regex(stderr, /undeclared identifier 'y'/);
  t.regex((await refute(['triage', 'a.c', '--bad', '22', '--passes', 'gvn'])).stderr, /--passes would have no effect/);
});
