import test from 'ava';
import { verified } from '../../../llvm/testing.ts';
import { interfaceFaults } from './interface.ts';
import { matchModules } from './matching.ts';

const USER = '\ndefine ptr @user() {\n  ret ptr @g\n}';

function faultsOf(before, after) {
  const [source, target] = [before, after].map((text) => verified(text.replaceAll('; ', '\n') + USER));
  return [...interfaceFaults(matchModules(source, target)).values()].join('\n');
}

const variable = (words, end = '') => `@g = ${words} i32 0${end}`;
const declared = (words, end = '') => `@g = ${words} global i32${end}`;
const fn = (words, end = '') => `define ${words} void @g() ${end} { ret void }`;
const absolute = (end) => declared('external', `, !absolute_symbol !{i64 0, i64 ${end}}`);
const PLAIN = variable('global');
const kept = (list) => `${PLAIN}; @llvm.${list} = appending global [1 x ptr] [ptr @g]`;

/** Words of the fault, the source and the target. The other way round, each is right. */
const ONE_WAY = [
  ['no longer be absent', declared('extern_weak'), declared('external')],
  ['linkage linkonce_odr', variable('weak_odr global'), variable('linkonce_odr global')],
  ['linkage weak_odr', variable('weak global'), variable('weak_odr global')],
  ['linkage linkonce', variable('weak global'), variable('linkonce global')],
  ['linkage common', variable('weak global'), variable('common global')],
  ['no longer defined', PLAIN, declared('external')],
  ['no longer defined', variable('linkonce_odr constant'), variable('available_externally constant')],
  ['dso_local', PLAIN, variable('dso_local global')],
  ['hidden', variable('protected global'), variable('hidden global')],
  ['localexec', variable('thread_local(initialexec) global'), variable('thread_local(localexec) global')],
  ['localdynamic', variable('thread_local global'), variable('thread_local(localdynamic) global')],
  ['dllexport', variable('dllexport global'), PLAIN],
  ['unnamed_addr', variable('local_unnamed_addr global'), variable('unnamed_addr global')],
  ['constant', PLAIN, variable('constant')],
  ['externally_initialized', variable('externally_initialized global'), PLAIN],
  ['starts as poison', PLAIN, '@g = global i32 poison'],
  ['aligned to 4', variable('global', ', align 8'), variable('global', ', align 4')],
  ['aligned to 2', fn('', 'align 4'), fn('', 'align 2')],
  ['4 bytes', '@g = global i64 0', PLAIN],
  ['8 bytes', declared('external'), '@g = external global i64'],
  ['section', variable('global', ', section "s"'), PLAIN],
  ['prefix data', fn('', 'prefix i8 1'), fn('')],
  ['narrower range', absolute(256), absolute(128)],
  ['narrower range', declared('external'), absolute(128)],
  ['narrower range', declared('external', ', !absolute_symbol !{i64 -1, i64 -1}'), absolute(128)],
  ['assembly', `module asm "nop"; ${PLAIN}`, PLAIN],
  ['llvm.used', kept('used'), kept('compiler.used')],
];

/** These are wrong either way. */
const BOTH_WAYS = [
  ['one side only', PLAIN, fn('')],
  ['linkage', PLAIN, variable('weak global')],
  ['linkage', variable('linkonce_odr global'), variable('internal global')],
  ['thread-local', PLAIN, variable('thread_local global')],
  ['aligned', variable('weak global', ', align 4'), variable('weak global', ', align 8')],
  ['aligned', variable('global', ', section "s", align 4'), variable('global', ', section "s", align 8')],
  ['comdat', `$other = comdat any; ${variable('global', ', comdat($other)')}`, PLAIN],
  ['width of pointers', `target datalayout = "p:32:32"; ${PLAIN}`, `target datalayout = "p:64:64"; ${PLAIN}`],
];

for (const [words, before, after] of ONE_WAY) {
  test(`${before} may not become ${after}`, (t) => {
    t.true(faultsOf(before, after).includes(words), faultsOf(before, after));
    t.is(faultsOf(after, before), '');
  });
}

for (const [words, one, other] of BOTH_WAYS) {
  test(`${one} is not ${other}`, (t) => {
    for (const faults of [faultsOf(one, other), faultsOf(other, one)]) t.true(faults.includes(words), faults);
  });
}

test('a copy that has no state may become local', (t) => {
  t.is(faultsOf(variable('linkonce_odr constant'), variable('internal constant')), '');
  t.is(faultsOf(fn('linkonce_odr'), fn('internal')), '');
});
