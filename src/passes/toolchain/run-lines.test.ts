import test from 'ava';
import { runLinesOf } from './run-lines.ts';

const runs = (...lines) => runLinesOf(lines.map((line) => `; ${line}\n`).join(''));
const specOf = (command) => runs(`RUN: ${command}`)[0].spec;

test('a continued line is one command, and FileCheck is ignored', (t) => {
  const [run, ...others] = runs(
    'a test',
    'RUN: opt < %s -S \\',
    'RUN:   -passes=gvn -mtriple x86_64 2>&1 | FileCheck %s --check-prefix=A',
  );
  t.like(run, { line: 2, spec: { tool: 'opt', passes: 'gvn', triple: 'x86_64', toolOptions: [] } });
  t.deepEqual(others, []);
});

test('lines that differ only in what checks them are run once', (t) => {
  const found = runs(
    'RUN: opt -passes=gvn %s | FileCheck %s',
    'RUN: opt -S -passes=gvn < %s | not grep x',
    'RUN: opt -p sroa %s',
  );
  t.deepEqual(
    found.map(({ spec }) => spec.passes),
    ['gvn', 'sroa'],
  );
});

test('quotes, definitions and conditions are read as lit reads them', (t) => {
  t.is(specOf('opt "-passes=function(simplifycfg<a;b>),print<scalar-evolution>" %s').passes, 'function(simplifycfg<a;b>)');
  t.is(runs('DEFINE: %{p} = gvn', 'REDEFINE: %{p} = dse', 'RUN: opt -passes=%{p} %s')[0].spec.passes, 'dse');
  t.is(specOf('%if x86-registered-target %{ opt -passes=dce %s %}').passes, 'dce');
  t.is(specOf('llvm-as < %s | opt -passes=dce | llvm-dis').passes, 'dce');
});

test('`not` expects a failure', (t) => {
  t.true(runs('RUN: not --crash opt -passes=gvn %s')[0].expectsFailure);
});

test('llc lines give their passes and their target', (t) => {
  t.like(specOf('llc -march=amdgcn -mcpu=gfx900 -run-pass a -run-pass=b -global-isel -x mir -o - %s'), {
    tool: 'llc',
    passes: 'a,b',
    triple: 'amdgcn',
    gpu: 'gfx900',
    toolOptions: ['-global-isel'],
  });
});

test('CRLF changes nothing', (t) => {
  const text = '; RUN: opt \\\n; RUN: -passes=gvn %s\n';
  t.deepEqual(runLinesOf(text.replaceAll('\n', '\r\n')), runLinesOf(text));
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
  '-some-future-option=/tmp/x',
  '-some-future-option ..',
  '-S @options.rsp',
  '> out.ll',
  '2>> out.ll',
  '; touch x',
  '&& touch x',
  '| tee x',
]) {
  test(`\`${option}\` does not reach the tool`, (t) => {
    t.deepEqual(specOf(`opt %s -passes=gvn -enable-load-pre=false ${option}`).toolOptions, ['-enable-load-pre=false']);
  });
}

for (const [command, reason] of [
  ['opt -passes=$(id) %s', /shell/],
  ['opt -passes=gvn `id` %s', /shell/],
  ['sed s/a/b/ %s | opt -passes=gvn', /does not read the test file/],
  ['opt -passes=gvn %t', /does not read the test file/],
  ['opt -passes=insert-gcov-profiling %s', /meant to change/],
  ['llc -enable-unsafe-fp-math %s', /change what a program does/],
  ["opt '-passes=gvn %s", /unmatched/],
  ["opt '-passes=function(gvn' %s", /parentheses/],
]) {
  test(`\`${command}\` is refused`, (t) => {
    t.regex(runs(`RUN: ${command}`)[0].refused, reason);
  });
}
