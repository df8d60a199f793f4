// What others can see of a run besides its result. Each row changes one such thing.
import test from 'ava';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { pairsAmong } from '../support/pairs.ts';

const pairOf = pairsAmong(`
@variable = global i32 0
@flag = global i32 0
declare void @unknown(ptr)
declare void @other()
declare void @takes(i8)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @writesHidden() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i8 @readsHidden() memory(inaccessiblemem: read) nounwind willreturn
declare i8 @readsAll() memory(read) nounwind willreturn
declare i8 @readsArgument(ptr) memory(argmem: read) nounwind willreturn
declare i8 @pure(i8) memory(none) nounwind willreturn
declare void @mayUnwind() memory(none) willreturn
declare void @mayExit() memory(none) nounwind
declare void @staysInside() nounwind
declare extern_weak void @weak()
define void @handsOn(ptr %p) { call void @unknown(ptr %p)  ret void }
`);

const OTHER = 'call void @other()';
const UNKNOWN = 'call void @unknown(ptr %p)';
const STORE = 'store i32 1, ptr @variable';
const ACQUIRE = '%f = load atomic i32, ptr @flag acquire, align 4';
const swapped = (first, second, end = 'ret void') => [`${first}; ${second}; ${end}`, `${second}; ${first}; ${end}`];

const countingTo3 = (split) =>
  'store i32 0, ptr @variable; br label %loop; loop:; %i = load i32, ptr @variable; %next = add i32 %i, 1; ' +
  `store i32 %next, ptr @variable; ${split} %more = icmp ult i32 %next, 3; br i1 %more, label %loop, label %out; out:`;

/** Words of the fault, and the pair. */
const WRONG = [
  ['does not make', 'void()', '', OTHER],
  ['leaves out a call', 'void()', OTHER, ''],
  ['different call', 'void()', OTHER, 'call void @staysInside()'],
  ['different call', 'void()', 'call void @takes(i8 0)', 'call void @takes(i8 inreg 0)'],
  ['does not refine', 'void()', 'call void @takes(i8 0)', 'call void @takes(i8 poison)'],
  ['does not refine', 'void(ptr %p)', UNKNOWN, 'call void @unknown(ptr poison)'],
  ['different pointer', 'void(ptr %p)', UNKNOWN, 'call void @unknown(ptr @variable)'],
  ['different pointer', 'void()', ...[0, 1].map((at) => `%a = alloca i16; %p = getelementptr i8, ptr %a, i64 ${at}; ${UNKNOWN}`)],
  ['different pointer', 'ptr()', '%p = call ptr @malloc(i64 1); ret ptr %p', 'ret ptr @variable'],
  ['null_pointer_is_valid', 'void() null_pointer_is_valid', 'store i8 0, ptr null', 'store i8 0, ptr null', 'void()'],
  ['promises more', 'void(ptr %p)', UNKNOWN, 'call void @unknown(ptr readonly %p)'],
  ['promised not to use', 'void(ptr %p)', UNKNOWN, UNKNOWN, 'void(ptr readonly %p)'],
  ['captures a pointer', 'void(ptr %p)', UNKNOWN, UNKNOWN, 'void(ptr captures(none) %p)'],
  ['lets a callee write', 'void(ptr %p)', 'call void @handsOn(ptr %p)', 'call void @handsOn(ptr readonly %p)'],
  ['lets a callee free', 'void(ptr %p)', 'call void @handsOn(ptr %p)', 'call void @handsOn(ptr nofree %p)'],
  ['lets a callee', 'void(ptr %p)', UNKNOWN, UNKNOWN, 'void(ptr %p) memory(readwrite, argmem: read)'],
  ['willreturn', 'void()', OTHER, `${OTHER} willreturn`],
  ['nounwind', 'void()', OTHER, OTHER, 'void() nounwind'],
  [
    'weak function',
    'void()',
    `%there = icmp ne ptr @weak, null; br i1 %there, label %call, label %out; call:; call void @weak(); ret void; out:`,
    'call void @weak()',
  ],
  ['memory', 'void()', ...swapped(STORE, OTHER)],
  ['memory', 'void()', ...swapped(STORE, 'call void @mayUnwind()')],
  ['return domain', 'void()', 'call void @mayUnwind()', ''],
  ['return domain', 'void()', 'call void @mayExit()', ''],
  ['return domain', 'void()', '', 'br label %loop; loop:; br label %loop'],
  ['does not make', 'void()', '', '%v = call i8 @pure(i8 0)'],
  ['Value', 'i8()', ...swapped('call void @writesHidden()', '%v = call i8 @readsHidden()', 'ret i8 %v')],
  ['Value', 'i8()', ...swapped(OTHER, '%v = call i8 @readsHidden()', 'ret i8 %v')],
  ['Value', 'i8()', ...swapped(STORE, '%v = call i8 @readsAll()', 'ret i8 %v')],
  [
    'Value',
    'i8(ptr %p)',
    ...swapped('store i8 1, ptr %p', '%v = call i8 @readsArgument(ptr %p)', 'ret i8 %v').map(
      (body) => `store i8 0, ptr %p; ${body}`,
    ),
  ],
  ['Value', 'i32()', ...swapped(OTHER, '%v = load i32, ptr @variable', 'ret i32 %v')],
  [
    'Value',
    'i8()',
    ...swapped('call void @unknown(ptr %a)', '%v = load i8, ptr %a', 'ret i8 %v').map(
      (body) => `%a = alloca i8; store i8 0, ptr %a; ${body}`,
    ),
  ],
  ['free', 'void(ptr %p)', 'call void @free(ptr %p)', ''],
  ['another thread', 'void()', '', '%v = load i32, ptr @variable; store i32 %v, ptr @variable'],
  ['above an acquire', 'void()', ...swapped(ACQUIRE, STORE)],
  [
    'weaker atomic',
    'void()',
    'store atomic i32 1, ptr @flag monotonic, align 4',
    'store atomic i32 1, ptr @flag unordered, align 4',
  ],
  ['plain access', 'void()', 'store atomic i32 1, ptr @variable monotonic, align 4', STORE],
  ['lacks an ordering', 'void()', 'fence seq_cst', 'fence acq_rel'],
  ['number of volatile', 'void()', '%a = alloca i8; %v = load volatile i8, ptr %a', ''],
  ['poison in memory', 'void(ptr %p)', 'store i8 0, ptr %p', 'store i8 poison, ptr %p'],
  ['source has undef', 'void(ptr %p)', 'store i8 undef, ptr %p', 'store i8 poison, ptr %p'],
  ['more undefined', 'i8()', 'ret i8 0', 'ret i8 undef'],
  ['denormal mode', 'void()', '', '', 'void() "denormal-fp-math"="preserve-sign"'],
  ['variable arguments', 'void()', '', '', 'void(...)'],
  ['another byval copy', 'void(ptr byval(i128) %p)', '', '', 'void(ptr byval(i64) %p)'],
  ['signext', 'void(i8 %x)', '', '', 'void(i8 signext %x)'],
  ['noalias result', 'ptr()', 'ret ptr @variable', 'ret ptr @variable', 'noalias ptr()'],
];

const RIGHT = [
  // These loops have no phis, but their state is in memory.
  ['void()', 'store i32 3, ptr @variable', countingTo3('')],
  ['void()', 'store i32 3, ptr @variable', countingTo3('br label %latch; latch:;')],
  ['void()', 'call void @takes(i8 poison)', 'call void @takes(i8 0)'],
  ['void(ptr %p)', 'call void @unknown(ptr poison)', UNKNOWN],
  ['void()', '%v = call i8 @pure(i8 0)', ''],
  ['void(ptr readonly %p)', UNKNOWN, 'call void @unknown(ptr readonly %p)'],
  ['void() nounwind', OTHER, `${OTHER} nounwind`],
  ['void() willreturn', 'call void @mayExit()', ''],
  ['void() mustprogress', 'call void @mayExit()', ''],
  ['void() memory(read)', OTHER, `${OTHER} nofree nosync`],
  ['i8()', ...swapped(STORE, '%v = call i8 @readsHidden()', 'ret i8 %v')],
  ['i8()', ...swapped(OTHER, '%v = load i8, ptr %a', 'ret i8 %v').map((body) => `%a = alloca i8; store i8 0, ptr %a; ${body}`)],
  ['void(ptr dereferenceable(1) %p)', OTHER, `${OTHER}; %v = load i8, ptr %p`],
  ['void()', ...swapped(STORE, ACQUIRE)],
  ['void()', '%p = call ptr @malloc(i64 1); call void @free(ptr %p)', ''],
  ['ptr()', '%a = alloca i8; ret ptr %a', 'ret ptr poison'],
];

const verdictOn = (pair) => testComparisons([pairOf(...pair)], { prove: false, explain: false, inputs: 1000 })[0];

for (const [words, ...pair] of WRONG) {
  test(`wrong: ${pair.join(' | ')}`, (t) => {
    const { verdict, reason, detail } = verdictOn(pair);
    t.is(verdict, 'incorrect');
    t.true(`${reason}: ${detail}`.includes(words), `${reason}: ${detail}`);
  });
}

for (const pair of RIGHT) test(`right: ${pair.join(' | ')}`, (t) => t.is(verdictOn(pair).verdict, 'tested'));
