import { testWithLlvm } from '../toolchain/testing.ts';
import { runLinesOf } from './run-lines.ts';

const test = await testWithLlvm();

const runs = (...lines) => runLinesOf(lines.map((line) => `; ${line}\n`).join(''), '22');
const specOf = async (command) => (await runs(`RUN: ${command}`))[0].spec;

test('a continued line is one command, and FileCheck is ignored', async (t) => {
  const [run, ...others] = await runs(
    'a test',
    'RUN: opt < %s -S \\',
    'RUN:   -passes=gvn -mtriple x86_64 2>&1 | FileCheck %s --check-prefix=A',
  );
  t.like(run, { line: 2, spec: { tool: 'opt', passes: 'gvn', triple: 'x86_64', toolOptions: [] } });
  t.deepEqual(others, []);
});

test('lines that differ only in what checks them are run once', async (t) => {
  const found = await runs(
    'RUN: opt -passes=gvn %s | FileCheck %s',
    'RUN: opt -S -passes=gvn < %s | not grep x',
    'RUN: opt -p sroa %s',
  );
  t.deepEqual(
    found.map(({ spec }) => spec.passes),
    ['gvn', 'sroa'],
  );
});

test('quotes, definitions and conditions are read as lit reads them', async (t) => {
  t.is(
    (await specOf('opt "-passes=function(simplifycfg<a;b>),print<scalar-evolution>" %s')).passes,
    'function(simplifycfg<a;b>)',
  );
  t.is((await runs('DEFINE: %{p} = gvn', 'REDEFINE: %{p} = dse', 'RUN: opt -passes=%{p} %s'))[0].spec.passes, 'dse');
  t.is((await specOf('%if x86-registered-target %{ opt -passes=dce %s %}')).passes, 'dce');
  t.is((await specOf('llvm-as < %s | opt -passes=dce | llvm-dis')).passes, 'dce');
});

test('`not` expects a failure', async (t) => {
  t.true((await runs('RUN: not --crash opt -passes=gvn %s'))[0].expectsFailure);
});

test('llc lines give their passes and their target', async (t) => {
  t.like(await specOf('llc -march=amdgcn -mcpu=gfx900 -run-pass machine-cp -run-pass=si-wqm -global-isel -x mir -o - %s'), {
    tool: 'llc',
    passes: 'machine-cp,si-wqm',
    triple: 'amdgcn',
    gpu: 'gfx900',
    toolOptions: ['-global-isel'],
  });
});

test('CRLF changes nothing', async (t) => {
  const text = '; RUN: opt \\\n; RUN: -passes=gvn %s\n';
  t.deepEqual(await runLinesOf(text.replaceAll('\n', '\r\n')), await runLinesOf(text));
});

for (const option of [
  '-o out.ll',
  '--o=out.ll',
  '-So out.ll',
  '-load-pass-plugin=p.so',
  '-load-pass-plugin p.so',
  '-load p.so',
  '-x86-lvi-load-opt-plugin=p',
  '-pass-remarks-output=r',
  '-info-output-file x',
  '-exec-on-ir-change=true',
  '-print-changed=diff',
  '-time-trace',
  '-dot-cfg',
  '-Sp=view-cfg',
  '-fSo=out.ll',
  '-passes-ep-peephole=view-cfg',
  '-attributor-dump-dep-graph',
  '-view-slp-tree',
  '-pgo-view-counts=graph',
  '-inline-threshold=many',
  '-aa-pipeline=../x',
  '-sbvec-passes=print-region',
  '-some-future-switch',
  '-some-future-option=/tmp/x',
  '-some-future-option ..',
  '-S @options.rsp',
  '> out.ll',
  '2>> out.ll',
  '; touch x',
  '&& touch x',
  '| tee x',
]) {
  test(`\`${option}\` does not reach the tool`, async (t) => {
    t.deepEqual((await specOf(`opt %s -passes=gvn -enable-load-pre=false ${option}`)).toolOptions, ['-enable-load-pre=false']);
  });
}

for (const [command, reason] of [
  ['opt -passes=$(id) %s', /shell/],
  ['opt -passes=gvn `id` %s', /shell/],
  ['sed s/a/b/ %s | opt -passes=gvn', /does not read the test file/],
  ['opt -passes=gvn %t', /does not read the test file/],
  ['opt -passes=insert-gcov-profiling %s', /meant to change/],
  ['opt -passes=gvn -Sp insert-gcov-profiling %s', /meant to change/],
  ['opt -insert-gcov-profiling %s', /meant to change/],
  ['opt -O2 -passes-ep-optimizer-last=insert-gcov-profiling %s', /meant to change/],
  ['llc -run-pass=insert-gcov-profiling %s', /meant to change/],
  ['opt -lowerinvoke %s', /meant to change/],
  ["opt '-passes=function(lower-invoke)' %s", /meant to change/],
  ['opt -passes=function-import %s', /not known to be harmless/],
  ["opt '-passes=gvn<../x>' %s", /could name a file/],
  ['opt -passes=instcombin %s', /Did you mean .?instcombine/],
  ['opt -instcombin %s', /lists no pass or option -instcombin/],
  ['opt -passes=gvn %s \\', /ends with a backslash/],
  ['llc -enable-unsafe-fp-math %s', /change what a program does/],
  ["opt '-passes=gvn %s", /unmatched/],
  ["opt '-passes=function(gvn' %s", /parentheses/],
]) {
  test(`\`${command}\` is refused`, async (t) => {
    t.regex((await runs(`RUN: ${command}`))[0].refused, reason);
  });
}

test('switches, numbers and enumerations are handed on in one spelling, and the rest is named', async (t) => {
  const [run] = await runs(
    'RUN: opt -passes=dse,dot-cfg --dse-memoryssa-path-check-limit 5 -slp-threshold -9 --enable-pre=0 %s \\',
    'RUN:   -vector-library SVML -time-trace -info-output-file x @words',
  );
  t.deepEqual(run.spec.toolOptions, [
    '-dse-memoryssa-path-check-limit=5',
    '-slp-threshold=-9',
    '-enable-pre=0',
    '-vector-library=SVML',
  ]);
  t.deepEqual(run.leftOut, ['dot-cfg', '-time-trace', '-info-output-file=x', '@words']);
});

test('RUN counts after any prefix, until END, and with any spelling of the path', async (t) => {
  const text = ';; x RUN: opt -p gvn %/s\n; COM: RUN: opt -p dse < %{s:real}\n; END.\n; RUN: opt -p sroa %s\n';
  t.deepEqual(
    (await runLinesOf(text, '22')).map(({ spec }) => spec.passes),
    ['gvn', 'dse'],
  );
});

test('a line past a limit is refused, however it got there', async (t) => {
  const half = 'dce,'.repeat(10_000);
  for (const lines of [
    [`RUN: opt -passes=${half}${half}dce %s`],
    [`RUN: opt -passes=${half}dce \\`, `RUN: -passes=${half}dce %s`],
    [`DEFINE: %{p} = ${half}`, 'RUN: opt -passes=%{p}%{p}dce %s'],
    [`DEFINE: %{p} = opt -passes=${half}${half}dce %s`, 'RUN: %{p}'],
  ])
    t.regex((await runs(...lines))[0].refused, /longer than the limit of 65536/);
  t.regex((await runs(`RUN: opt -passes='${'function('.repeat(34)}gvn${')'.repeat(34)}' %s`))[0].refused, /limit of 32 levels/);
});
