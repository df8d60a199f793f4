// What the rest of two modules adds to the verdict on a function, and what it takes away.
import test from 'ava';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { decide } from '../../src/decide/decide.ts';
import { ANYWHERE, Kind, objectNumber } from '../../src/model/memory/provenance.ts';
import { verified } from '../../src/llvm/testing.ts';
import { obstacleToProof } from '../support/prover.ts';
import { endOfTrial } from '../support/trials.ts';

/** One text stands for both modules: `«old|new»` is what differs. */
function comparisonsIn(text, names?) {
  const [before, after] = ['$1', '$2'].map((side) => verified(text.replace(/«([^|]*)\|([^»]*)»/g, side).replaceAll('; ', '\n')));
  return comparePrograms(before, after, names);
}

const structors = (list, name) =>
  `@llvm.global_${list} = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @${name}, ptr null }]`;
const STATE = '@g = internal global i8 0';
const GET = 'define i8 @f() { %v = load i8, ptr @g; ret i8 %v }';
const INITIALISED = `${STATE}; ${structors('ctors', 'init')}; define internal void @init() { store i8 1, ptr @g; ret void }`;
const atExit = (handler, more = '') =>
  `@g = global i8 0; declare i32 @atexit(ptr); ${more}; ${handler}; define void @f() { «%r = call i32 @atexit(ptr @h)|»; ret void }`;
const handler = (body) => `define void @h() { ${body}; ret void }`;
const aroundCall = (callee, attributes = '') =>
  `${STATE}; ${callee}; define void @set(i8 %x) { store i8 %x, ptr @g; ret void }; ` +
  `define i8 @f() ${attributes} { store i8 1, ptr @g; %r = call i32 @abs(i32 1); call void @e(); %v = load i8, ptr @g; ret i8 «%v|1» }`;
const CALLS_INTERNAL = 'define i8 @caller() { %r = call i8 @f(i8 1); ret i8 %r }';
const NARROWED = `define internal i8 @f(i8 «|range(i8 1, 2)» %x) { ret i8 %x }; ${CALLS_INTERNAL}`;
const LONE =
  '«@a|@b» = internal constant [«1|2» x ptr] [ptr @e«|, ptr @e»]; @c = external global i8; declare void @e(); @slot = global ptr null';
const READS_LONE = '%v = load i8, ptr «@a|@b»';
const UNREADABLE = '%r = homemade i8 0; ret void';

/** A pattern for the verdicts on all that is compared, each as `name verdict: reason`, and the modules. */
const VERDICTS = [
  [/^f tested/m, atExit(handler('%a = alloca i8; store i8 0, ptr %a'))],
  [/^f tested/m, atExit(handler('call void @idle()'), 'define void @idle() { ret void }')],
  [/^f (?!tested)/m, atExit(handler('store i8 1, ptr @g'))],
  [/^f (?!tested)/m, atExit(handler('call void @e()'), 'declare void @e()')],
  [/^f (?!tested)/m, atExit('declare void @h()')],

  [/^f tested/m, aroundCall('declare i32 @abs(i32); declare void @e()', 'nocallback')],
  [/^f tested/m, aroundCall('declare i32 @abs(i32); define void @e() { ret void }')],
  [/^f incorrect/m, aroundCall('declare i32 @abs(i32); declare void @e()')],

  [/^f tested/m, `${INITIALISED}; define i8 @f() { %v = load i8, ptr @g; ret i8 «%v|1» }`],
  [
    /^init (?!incorrect)/m,
    `${STATE}; ${structors('ctors', 'init')}; @out = global i8 0; define internal void @init() { %v = load i8, ptr @g; store i8 «%v|0», ptr @out; store i8 1, ptr @g; ret void }`,
  ],
  [
    /^f incorrect/m,
    `${STATE}; declare void @e(i8); ${structors('dtors', 'end')}; define internal void @end() { %v = load i8, ptr @g; call void @e(i8 %v); ret void }; define void @f() { store i8 «1|2», ptr @g; ret void }`,
  ],
  [
    /^f tested/m,
    `${STATE}; define i8 @f() { %v = load i8, ptr @g; ret i8 «%v|0» }; define amdgpu_kernel void @k() { %v = load i8, ptr @g; ret void }; define internal void @dead() { store i8 1, ptr @g; ret void }`,
  ],

  [/^f tested/m, NARROWED],
  [
    /^b incorrect: .*now has the address of @a/m,
    '@a = unnamed_addr global i8 0; @b = unnamed_addr «global i8 0|alias i8, ptr @a»',
  ],
  [
    /^f tested/m,
    '«@j = private constant i8 7; @k = private constant ptr @j; define available_externally i8 @h() { %p = load ptr, ptr @k; %v = load i8, ptr %p; ret i8 %v }|declare i8 @h()»; define i8 @f() { %r = call i8 @h(); ret i8 %r }',
  ],
  [
    /^f tested/m,
    `${aroundCall('declare i32 @abs(i32); declare void @e(); define void @idle() { ret void }', 'nocallback').replace('call void @e()', 'call void @idle(); call void @e()')}`,
  ],
  [/^$/, '«define linkonce_odr void @f() { ret void }|declare void @f()»'],
  [
    /^f tested/m,
    `${STATE}; define void @f(i8 %x) { store i8 «%x|1», ptr @g; ret void }; define i8 @k(«i8|i16» %x) { store i8 0, ptr @g; ret i8 0 }`,
  ],
  [/^f unsupported: .*homemade/m, `define «i8|void» @f() { «ret i8 0|${UNREADABLE}» }`],
  [
    /^f tested/m,
    `${STATE}; define i8 @f() { %v = load i8, ptr @g; ret i8 «%v|0» }; define void @k(«i8|i8 %w, i8» %x) { %v = load i8, ptr @g; ret void }`,
  ],
  [
    /^f inconclusive: .*no clear counterpart/m,
    `declare ptr @malloc(i64); declare void @e(ptr); «|@own = internal global i8 0»; define void @f() { «%h = call noalias nonnull noundef ptr @malloc(i64 1)|»; call void @e(ptr «%h|@own»); ret void }`,
  ],
  [/^(?![^]*incorrect)/, `«@g = global i8 0|define void @g() { ${UNREADABLE} }»`],
  [/^(?![^]*incorrect)/, '«target datalayout = "p:32:32"|»; @g = global ptr null'],
  [
    /^(?![^]*(incorrect|error))/,
    `@g = «global|constant» [0 x i8] zeroinitializer; ${structors('ctors', 'init')}; define internal void @init() { «%i = call ptr @llvm.invariant.start.p0(i64 0, ptr @g)|»; ret void }`,
  ],
  [/^abs tested/m, 'define i32 @abs(i32 «|noundef» %x) { ret i32 0 }'],
  [
    /^f (?!tested)/m,
    `declare i32 @e(ptr); ${handler('')}; define void @f() { «%r = call i32 @e(ptr @h)|»; ret void }; declare i32 @atexit(ptr)`,
  ],
  [/^f (?!tested)/m, atExit(handler('call void @h()'))],
  [/^g incorrect: .*no longer defined/m, '@g = «global i8 0|external global i8»'],
  [/^g incorrect: .*thread-local/m, '@g = «|thread_local» constant i8 0'],
  [/^g incorrect: .*thread-local/m, `@g = internal «|thread_local» global i8 0; ${GET}`],
  [/^b incorrect: .*no longer has the address/m, '@a = unnamed_addr global i8 0; @b = «alias i8, ptr @a|global i8 0»'],
  [/^b incorrect: .*no longer has the address/m, '@a = constant i8 0; @b = «alias i8, ptr @a|constant i8 0»'],
  [
    /^(?![^]*incorrect)/,
    `@g = external global i8, !absolute_symbol !{«i64 0, i64 256|i64 -1, i64 -1»}; define ptr @f() { ret ptr @g }`,
  ],
  [/^(?![^]*incorrect)/, '@g = global i8 «undef|1»; @h = global i8 «poison|undef»'],
  [
    /^f tested/m,
    `${STATE}; define i8 @f() { %v = load i8, ptr @g; ret i8 «%v|0» }; define void @k(«i8|i16» %x, ...) { %v = load i8, ptr @g; ret void }`,
  ],
  [
    /^f tested/m,
    '@i = ifunc void (), ptr @r; define ptr @r(i64 %x) { ret ptr null }; define void @f() { call void @i(); ret void }',
  ],
  [/^abs inconclusive: .*name of a C library/m, 'define i32 @abs(i32 %x) { ret i32 «0|1» }'],
  [
    /^f inconclusive: .*taken @abs/m,
    'define i32 @abs(i32 %x) { ret i32 0 }; define i32 @f() { «%r = call i32 @abs(i32 1); ret i32 %r|ret i32 1» }',
  ],
  [
    /^f inconclusive: .*part of another/m,
    `«@g = global i8 0|@all = global [2 x i8] zeroinitializer; @g = alias i8, ptr @all»; define void @f() { store i8 «0|1», ptr @g; ret void }`,
  ],
  [/^f error: .*different signatures/m, 'define void @f(«i8|i16» %x) { ret void }'],
  [/^f tested/m, 'define void @f(«{ i8* }|{ i16* }» %x) { ret void }'],
  [/^f unsupported: .*byte order/m, 'target datalayout = "«e|E»"; define void @f() { ret void }'],
  [/^f unsupported: .*homemade/m, `define i8 @f(i8 %x) { «${UNREADABLE}|ret i8 0» }`],
  [/^f unsupported: .*homemade/m, `define i8 @f(i8 %x) { «ret i8 0|${UNREADABLE}» }`],
  [/^f tested/m, '«target datalayout = "E-p:32:32"|»; define i8 @f() { ret i8 0 }'],

  [/^b incorrect: .*now has the address of @a/m, '@a = global i8 0; @b = «global i8 0|alias i8, ptr @a»'],
  [
    /^(?![^]*incorrect)/,
    '«@o = internal global i8 0; @g = alias i8, ptr @o|@g = global i8 0»; define i8 @f() { store i8 1, ptr «@o|@g»; %v = load i8, ptr @g; ret i8 %v }',
  ],
  [/^(?![^]*incorrect)/, `@g = external global i8, align «1|8»; ${GET}`],
  [/^(?![^]*incorrect)/, `@g = external global i8«, section "s"|»; ${GET}`],
  [/^(?![^]*incorrect)/, '@g = internal global [«2|1» x i8] zeroinitializer; define ptr @f() { ret ptr @g }'],
  [/^(?![^]*incorrect)/, '@g = «linkonce_odr|internal dso_local» constant i8 0; define ptr @f() { ret ptr @g }'],
  [
    /^f tested/m,
    '«@k = private constant i8 7; define available_externally i8 @h() { %v = load i8, ptr @k; ret i8 %v }|declare i8 @h()»; define i8 @f() { %r = call i8 @h(); ret i8 %r }',
  ],
  [
    /^f tested/m,
    '@i = ifunc void (...), ptr @r; define ptr @r() { ret ptr null }; define void @f() { call void (...) @i(); ret void }',
  ],

  [/^f inconclusive: .*no clear counterpart/m, `${LONE}; define ptr @f() { ${READS_LONE}; ret ptr «@a|@c» }`],
  [/^f inconclusive: .*no clear counterpart/m, `${LONE}; define ptr @f() { ${READS_LONE}; ret ptr «@c|@b» }`],
  [
    /^f inconclusive: .*no clear counterpart/m,
    `${LONE}; define void @f() { ${READS_LONE}; store ptr «@a|@c», ptr @slot; ret void }`,
  ],
  [
    /^f inconclusive: .*no clear counterpart/m,
    `${LONE}; define void @f() { ${READS_LONE}; store ptr «@c|@b», ptr @slot; ret void }`,
  ],

  // No pointer from outside reaches a private variable, and no two objects overlap, wherever they are put.
  [
    /^f tested/m,
    `${STATE}; define i1 @f(ptr %p) { store i8 0, ptr @g; store i8 1, ptr %p; %v = load i8, ptr @g; %c = icmp eq i8 %v, 0; ret i1 «%c|true» }`,
  ],
  [
    /^f tested/m,
    '@a = external global i8; @b = external global i8; define i1 @f() { %c = icmp eq ptr @a, @b; ret i1 «%c|false» }',
  ],
];

for (const [pattern, text] of VERDICTS) {
  test.serial(`${pattern}: ${text}`, async (t) => {
    const results = await decide(comparisonsIn(text), { prove: false, explain: false, inputs: 300, undefInputs: false });
    t.regex(
      results.map((result) => `${result.function} ${result.verdict}: ${result.reason}: ${result.detail}`).join('\n'),
      pattern,
    );
  });
}

/** Words of what keeps `@f` from a proof, and the modules. */
const OBSTACLES = [
  ['what @a stands for', '@g = global i8 0; @a = weak alias i8, ptr @g; define ptr @f() { ret ptr @a }'],
  ['a fault', `${INITIALISED}; define i8 @f() { %v = load i8, ptr @g; ret i8 «%v|1» }`],
  ['a fault', NARROWED],
  [
    'a fault',
    'target triple = "wasm32"; @g = global i8 0; define void @f() { «|%v = load i8, ptr @g; store i8 %v, ptr @g»; ret void }',
  ],
  [
    '',
    '@a = unnamed_addr constant i8 0; @b = unnamed_addr constant i8 0; @s = global i1 0; define i1 @f() { %c = icmp eq ptr @a, @b; ret i1 «%c|false» }',
  ],
];

for (const [words, text] of OBSTACLES) {
  test.serial(`no proof of ${text}`, async (t) => {
    const obstacle = await obstacleToProof(comparisonsIn(text, ['f'])[0], 5);
    t.true(obstacle?.includes(words), obstacle);
  });
}

test.serial('a proof knows that two variables lie apart', async (t) => {
  const text = '@a = global i8 0; @b = global i8 0; define i1 @f() { %c = icmp eq ptr @a, @b; ret i1 «%c|false» }';
  t.is(await obstacleToProof(comparisonsIn(text, ['f'])[0], 5), undefined);
});

test.serial('a pass that works on one function at a time cannot rely on the callers', async (t) => {
  const comparisons = comparisonsIn(`define internal i8 @f(i8 %x) { ret i8 «%x|1» }; ${CALLS_INTERNAL}`, ['f']);
  const verdictWith = async (perFunction) => (await decide(comparisons, { prove: false, perFunction }))[0].verdict;
  t.deepEqual([await verdictWith(false), await verdictWith(true)], ['inconclusive', 'incorrect']);
});

test('only the functions that are asked for are compared', (t) => {
  const text = `@g = global i8 «0|1»; ${GET}`;
  t.deepEqual([comparisonsIn(text, ['f']).length, comparisonsIn(text).length], [1, 2]);
});

const FIRST_GLOBAL = objectNumber(Kind.global, 1).bits;

/** Inputs that shrinking or a solver may try, and no search draws. */
const IMPOSSIBLE = [
  { 'given object': FIRST_GLOBAL },
  { 'is plain': 1, '1 object': FIRST_GLOBAL },
  { 'memory provenance': FIRST_GLOBAL },
  { 'memory provenance': ANYWHERE.bits },
];

for (const given of IMPOSSIBLE) {
  test(`no pointer from outside reaches a private variable: ${Object.entries(given)}`, (t) => {
    const body =
      'store i8 0, ptr @g; %q = load ptr, ptr @slot; %c = icmp eq ptr %p, @g; %v = load i8, ptr %p; %w = load i8, ptr %q';
    const [comparison] = comparisonsIn(`${STATE}; @slot = global ptr null; define void @f(i8 %x, ptr %p) { ${body}; ret void }`);
    t.regex(endOfTrial(comparison, 'confirm', given), /^discard: .* a provenance that none can have/);
  });
}
