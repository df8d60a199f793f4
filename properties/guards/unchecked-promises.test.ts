// The promises that a proof does not follow. They are listed here again, so that a slip in the catalogue shows.
import test from 'ava';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { unprovableBecause } from '../../src/compare/ir/promises.ts';
import { allPromises } from '../../src/llvm/catalogue/promises/index.ts';
import { Pair } from '../../src/llvm/lower/function/pair.ts';
import { Survey } from '../../src/llvm/lower/function/survey.ts';
import { examine } from '../../src/decide/search/examine.ts';
import { verified } from '../../src/llvm/testing.ts';
import { buildProgram } from '../../src/decide/settings.ts';
import { pairsAmong } from '../support/pairs.ts';

const pairOf = pairsAmong('declare ptr @unknown(ptr)\n');
const obstacleIn = (...pair) => buildProgram(pairOf(...pair), 'prove', {}).remarks.incomplete ?? 'none';
const nameOf = (promise) => /^"[^"]+"|^[\w.]+/.exec(promise)[0].replace(/^captures$/, 'capture');

const BODIES = {
  calls: '%r = call ptr @unknown(ptr null)',
  loops: 'br label %loop; loop:; br i1 false, label %loop, label %out; out:',
  writes: 'store i8 0, ptr %p',
  reveals: '%x = ptrtoint ptr %p to i64',
  nothing: '',
};

/** By the least that a function must do for a proof to stop when it gains the attribute. */
const OF_FUNCTIONS = {
  calls: 'noreturn nounwind memory(read)',
  loops: 'willreturn mustprogress nofree nosync norecurse nocallback',
  nothing:
    'speculatable nobuiltin convergent nocreateundeforpoison vscale_range(1,2) null_pointer_is_valid nodivergencesource ' +
    'noduplicate naked strictfp returns_twice "no-builtins" "no-nans-fp-math"="true" "amdgpu-no-queue-ptr" ' +
    'allocsize(0) allockind("free") presplitcoroutine',
};
const OF_PARAMETERS = {
  calls: 'readonly readnone writeonly captures(none) noalias dead_on_return dead_on_unwind nofree returned',
  writes: 'noalias dead_on_return',
  reveals: 'captures(none)',
  nothing:
    'captures(address) initializes((0,1)) writable byval(i8) sret(i8) byref(i8) inreg nest swiftself ' +
    'alignstack(8) allocalign allocptr inalloca(i8) nofreeobj',
};
const OF_LOADS =
  'tbaa alias.scope noalias invariant.load invariant.group llvm.access.group noalias.addrspace mmra ' +
  'fpmath nofree nofreeobj callees callee_type callback coro.outside.frame';

/** To lose one of these stops a proof too. */
const EITHER_WAY =
  /^(nobuiltin|convergent|null_pointer|noduplicate|naked|strictfp|returns_twice|"no-builtins|byval|sret|byref|inreg|nest|swiftself|alignstack|inalloca|presplit)/;

function testEach(table, signatureWith) {
  for (const [conduct, promises] of Object.entries(table)) {
    for (const promise of promises.split(' ')) {
      test(`no proof where ${signatureWith(promise)} is new, and the function's conduct is: ${conduct}`, (t) => {
        const [body, plain, promising] = [BODIES[conduct], signatureWith(''), signatureWith(promise)];
        t.true(obstacleIn(plain, body, body, promising).includes(nameOf(promise)));
        if (EITHER_WAY.test(promise)) t.true(obstacleIn(promising, body, body, plain).includes(nameOf(promise)));
      });
    }
  }
}

testEach(OF_FUNCTIONS, (promise) => `void(ptr %p) ${promise}`);
testEach(OF_PARAMETERS, (promise) => `void(ptr ${promise} %p)`);

for (const kind of OF_LOADS.split(' ')) {
  test(`no proof where the target has !${kind}`, (t) => {
    t.true(obstacleIn('void(ptr %p)', '', `%v = load i8, ptr %p, !${kind} !{}`).includes(kind));
  });
}

test('no proof where a call or a result gains a promise, however little the function does', (t) => {
  t.regex(obstacleIn('void(ptr %p)', BODIES.calls, '%r = call ptr @unknown(ptr readonly null)'), /readonly/);
  t.regex(obstacleIn('void(ptr %p)', BODIES.calls, '%r = call fastcc ptr @unknown(ptr null)'), /convention/);
  t.regex(obstacleIn('ptr()', 'ret ptr null', 'ret ptr null', 'noalias ptr()'), /noalias/);
});

test('no proof where an attribute changes its argument or its place', (t) => {
  t.regex(obstacleIn('void() memory(read)', BODIES.calls, BODIES.calls, 'void() memory(none)'), /memory/);
  t.regex(obstacleIn('void(ptr readonly %p, ptr %q)', BODIES.calls, BODIES.calls, 'void(ptr %p, ptr readonly %q)'), /readonly/);
  t.regex(obstacleIn('void(ptr byval(i8) align 2 %p)', '', '', 'void(ptr byval(i8) %p)'), /byval/);
});

test('no proof where a loop or a constant expression of the target makes a promise', (t) => {
  const loop = (property) => BODIES.loops.replace('%out;', `%out, !llvm.loop !{!{!"${property}"}};`);
  for (const property of ['llvm.loop.mustprogress', 'llvm.loop.parallel_accesses', 'homemade'])
    t.true(obstacleIn('void()', BODIES.loops, loop(property)).includes(property));
  t.regex(obstacleIn('void()', '', '%p = freeze ptr getelementptr inrange(0, 1) (i8, ptr @unknown, i64 1)'), /inrange/);
});

test("no proof where the source's promises keep a callee from writing", (t) => {
  t.regex(obstacleIn('void() memory(readwrite, argmem: read)', BODIES.calls), /what callees may do/);
});

test('a promise that both sides make, or that is checked in full, stops no proof', (t) => {
  t.is(obstacleIn('void() nofree', BODIES.calls), 'none');
  t.is(obstacleIn('void(ptr %p)', '', '', 'void(ptr captures(none) readonly noalias %p) nofree willreturn'), 'none');
});

test('to run every input is no proof either', (t) => {
  const verdictWith = (attribute) =>
    examine(
      [pairOf('i1(i1 noundef %x)', 'ret i1 %x', '%y = xor i1 %x, false; ret i1 %y', `i1(i1 noundef %x) ${attribute}`)],
      {},
    )[0].result.verdict;
  t.is(verdictWith(''), 'proved');
  t.is(verdictWith('"homemade"'), 'tested');
});

/** Words of the reason, and a variable on each side. */
const VARIABLES = [
  ['size of @g', 'external global i64', 'external global i32'],
  ['alignment of @g', 'external global i32, align 8', 'external global i32, align 4'],
  ['alignment of @g', 'external global i32, align 4', 'external global i32, align 8'],
  ['@g differs', 'internal global i32 0', 'internal global i32 1'],
  ['merged', 'internal constant i32 0', 'internal unnamed_addr constant i32 0'],
  ['absolute symbol', ...Array(2).fill('external global i32, !absolute_symbol !{i64 0, i64 256}')],
];

for (const [words, ...variables] of VARIABLES) {
  test(`no proof where ${variables.join(' becomes ')}`, (t) => {
    const body = '%v = load i8, ptr @g\n%c = icmp eq ptr %p, @g\nret i1 %c';
    const [before, after] = variables.map((variable) => verified(`@g = ${variable}\ndefine i1 @f(ptr %p) {\n${body}\n}`));
    const { incomplete = 'none' } = buildProgram(comparePrograms(before, after, ['f'])[0], 'prove', {}).remarks;
    t.true(incomplete.includes(words), incomplete);
  });
}

/** The property, and a symbol with and without it. What a proof reads of a symbol may change in neither direction. */
const variableWith = (words, end = '') => `@g = ${words} global i32 0${end}`;
const calleeWith = (words, end = '') => `define ${words} void @g() ${end} { ret void }`;
const SYMBOLS = [
  ['linkage weak_odr', variableWith('weak_odr'), variableWith('internal')],
  ['linkage weak', variableWith('weak'), variableWith('internal')],
  ['linkage external', variableWith(''), variableWith('internal')],
  ['linkage available_externally', variableWith('available_externally'), variableWith('internal')],
  ['linkage extern_weak', '@g = extern_weak global i32', variableWith('internal')],
  ...['dso_local', 'hidden', 'thread_local', 'externally_initialized'].map((word) => [
    word,
    variableWith(word),
    variableWith(''),
  ]),
  ['section', variableWith('', ', section "s"'), variableWith('')],
  ['comdat', `$g = comdat any\n${variableWith('', ', comdat')}`, variableWith('')],
  ['partition', variableWith('', ', partition "p"'), variableWith('')],
  ['!absolute_symbol', '@g = external global i32, !absolute_symbol !{i64 0, i64 256}', '@g = external global i32'],
  ['!type', ...['i64 0, !"a"', 'i64 0, !"b"'].map((node) => variableWith('', `, !type !{${node}}`))],
  ['!type', ...['i64 0, !"a"', 'i64 4, !"a"'].map((node) => variableWith('', `, !type !{${node}}`))],
  ['!type', variableWith('', ', !type !{}'), variableWith('')],
  ['convention', calleeWith('fastcc'), calleeWith('')],
  ['gc', calleeWith('', 'gc "shadow-stack"'), calleeWith('')],
  ['prologue', calleeWith('', 'prologue i8 0'), calleeWith('')],
];

/** Without building a program, which may stop for reasons of its own. */
const promiseInTheWay = (...texts) =>
  unprovableBecause(new Pair(...texts.map(verified).map((module) => new Survey(module, module.functions.get('f'))))) ?? 'none';

for (const [words, ...symbols] of SYMBOLS) {
  test(`no proof between ${symbols.join(' and ')}`, (t) => {
    const [one, other] = symbols.map((symbol) => `${symbol}\ndefine ptr @f() { ret ptr @g }`);
    for (const obstacle of [promiseInTheWay(one, other), promiseInTheWay(other, one)]) t.true(obstacle.includes(words), obstacle);
    t.is(promiseInTheWay(one, one), 'none');
  });
}

const IN_RANGE = 'ptr getelementptr inrange(0, 1) (i8, ptr @f, i64 1)';
const INSTRUCTIONS = [
  ['the marker inalloca', '%a = alloca inalloca i8'],
  ...['convergencectrl', 'deopt', 'clang.arc.attachedcall'].map((tag) => [
    `the bundle ${tag}`,
    `call void @f() ["${tag}"(ptr @f)]`,
  ]),
  ['the marker inrange', `%v = freeze <2 x ptr> splat (${IN_RANGE})`],
  ['the marker inrange', `%v = freeze { ptr } { ${IN_RANGE} }`],
  ['the attribute initializes', 'call void @f(ptr initializes((0, 1)) null)'],
  ['the attribute captures', 'call void @f(ptr captures(address) null)'],
  ['the attribute nofreeobj', 'call void @f(ptr nofreeobj null)'],
  ['the metadata !homemade', 'call void @f(), !llvm.loop !{!{!"homemade"}}'],
  ['the attribute "homemade"', 'call void @f() "homemade"'],
];

for (const [words, instruction] of INSTRUCTIONS) {
  test(`no proof even where both sides have ${instruction}`, (t) => {
    const module = `define void @f() {\n${instruction}\nret void\n}`;
    t.true(promiseInTheWay(module, module).includes(words), promiseInTheWay(module, module));
  });
}

test('no proof where only the source has what is not modelled at all', (t) => {
  const modules = (instruction) => [instruction, ''].map((line) => `define void @f() {\n${line}\nret void\n}`);
  const calls = ['["convergencectrl"()]', '["deopt"()]', '["clang.arc.attachedcall"(ptr @f)]', ', !coro.outside.frame !{}'];
  for (const instruction of ['%a = alloca inalloca i8', ...calls.map((end) => `call void @f() ${end}`)])
    t.regex(promiseInTheWay(...modules(instruction)), /is not checked/, instruction);
});

const IDLE = { calls: false, loops: false, reads: false, writes: false, revealsAddresses: false };

/** All that a function may do while a proof still follows these promises in full. */
const HARMLESS = [
  ['function', 'noreturn memory', 'loops reads writes revealsAddresses'],
  ['function', 'willreturn mustprogress nofree nosync norecurse nocallback', 'reads writes revealsAddresses'],
  ['value', 'readonly writeonly returned dead_on_unwind nofree', 'loops reads writes revealsAddresses'],
  ['value', 'nocapture', 'loops reads writes'],
  ['value', 'noalias dead_on_return', 'loops reads revealsAddresses'],
  ['loop', 'llvm.loop.mustprogress', 'calls reads writes revealsAddresses'],
];

test('only these promises are excused, and only for this conduct', (t) => {
  const excused = allPromises().flatMap(({ kind, names, row: { unless } }) =>
    unless
      ? `${kind} ${names[0]}: ${Object.keys(IDLE)
          .filter((deed) => unless({ ...IDLE, [deed]: true }))
          .join(' ')}`
      : [],
  );
  const expected = HARMLESS.flatMap(([kind, names, deeds]) => names.split(' ').map((name) => `${kind} ${name}: ${deeds}`));
  t.deepEqual(excused.toSorted(), expected.toSorted());
});

/** By kind, the first name of each row. */
const STOPS = {
  anywhere: {
    value: 'inalloca',
    function: 'returns_twice naked',
    metadata: 'llvm.preserve.access.index',
    marker: 'inalloca',
    bundle: 'clang.arc.attachedcall deopt convergencectrl',
  },
  'in the target': {
    value: 'captures noalias nofreeobj initializes dead_on_return dead_on_unwind nofree',
    metadata:
      'tbaa tbaa.struct alias.scope invariant.load invariant.group llvm.access.group captures noalias.addrspace nofree ' +
      'nofreeobj callees callee_type callback mmra fpmath',
    loop: 'llvm.loop.parallel_accesses llvm.loop.mustprogress',
    marker: 'inrange',
  },
  'if changed': {
    value: 'byval sret byref zeroext noext',
    function: 'nobuiltin convergent null_pointer_is_valid "no-builtins" "denormal-fp-math"',
    metadata: 'absolute_symbol type',
    convention: '*',
    linkage: 'external linkonce_odr available_externally weak extern_weak',
    global: 'dso_local thread_local externally_initialized section dllimport',
  },
  'if added': {
    value: 'readonly writeonly nocapture returned writable allocalign allocptr',
    function:
      'noreturn memory willreturn mustprogress nofree nosync norecurse nocallback speculatable allocsize ' +
      'nocreateundeforpoison vscale_range nodivergencesource "amdgpu-* "no-infs-fp-math"',
  },
};

for (const [stop, kinds] of Object.entries(STOPS)) {
  test(`these promises stop a proof ${stop}`, (t) => {
    const found = allPromises().flatMap(({ kind, names, row }) => (row.stopsProof === stop ? `${kind} ${names[0]}` : []));
    const expected = Object.entries(kinds).flatMap(([kind, names]) => names.split(' ').map((name) => `${kind} ${name}`));
    t.deepEqual(found.toSorted(), expected.toSorted());
  });
}
