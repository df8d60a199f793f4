// Each kind of undefined behaviour has two uses: it frees the target if the source has it, and is the target's fault otherwise.
import test from 'ava';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { pairsAmong } from '../support/pairs.ts';
import { obstacleToProof } from '../support/prover.ts';

const pairOf = pairsAmong(`
target datalayout = "p8:128:128"
@variable = global i64 0
@fixed = constant i8 0
declare fastcc void @fast()
declare void @fills(ptr readonly initializes((0, 1)))
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
declare ptr @memchr(ptr, i32, i64)
define void @neverReturns() noreturn { ret void }
define void @takesNonNull(ptr nonnull %p) { ret void }
define void @takesResult(ptr sret(i64) %p) { ret void }
define void @writesCopy(ptr byval(i8) %p) { store i8 0, ptr %p  ret void }
define void @nothing() { ret void }
define void @takes(ptr %p) { ret void }
define void @takesCopy(ptr byval(i8) %p) { ret void }
define void @takesInteger(i8 %x) { ret void }
define i8 @one(i8 %x) { ret i8 1 }
define i8 @poisoned(i8 %x) { ret i8 poison }
define ptr @same(ptr %p) { ret ptr %p }
define ptr @first(ptr %p, i64 %size) { ret ptr %p }
define ptr @noPointer(i64 %size) { ret ptr poison }
define void @reads(ptr %p) { %v = load i8, ptr %p  ret void }
define void @writes(ptr %p) { store i8 0, ptr %p  ret void }
define void @frees(ptr %p) { call void @free(ptr %p)  ret void }
define void @fences() { fence seq_cst  ret void }
define void @spins() { br label %loop  loop: br label %loop }
define void @keeps(ptr %p) { store ptr %p, ptr @variable  ret void }
define void @writesBoth(ptr %p, ptr %q) { store i8 0, ptr %p  store i8 1, ptr %q  ret void }
define void @writesVolatile(ptr %p) { store volatile i8 0, ptr %p  ret void }
define void @recurses(i1 %again) norecurse { br i1 %again, label %call, label %out  call: call void @recurses(i1 false)  ret void  out: ret void }
`);

const LOCAL = '%a = alloca i64; store i64 0, ptr %a';
const HEAP = '%h = call ptr @malloc(i64 1); %got = icmp ne ptr %h, null; call void @llvm.assume(i1 %got)';
const ODD = '%a = alloca [2 x i64], align 8; %odd = getelementptr i8, ptr %a, i64 1';
const DEAD = '%a = alloca i8; call void @llvm.lifetime.start.p0(ptr %a); call void @llvm.lifetime.end.p0(ptr %a)';
const LIST = '%list = alloca [32 x i8], align 8';
const SPIN = 'br label %loop; loop:; br label %loop';

/** Words of the fault, a body that is undefined on every input, and the function's attributes. */
const ON_BOTH_SIDES = [
  ['branches on poison', 'br i1 poison, label %next, label %next; next:'],
  ['branches on poison', 'switch i8 undef, label %next []; next:'],
  ['by zero', '%q = urem i8 1, 0'],
  ['least integer', '%q = srem i8 -128, -1'],
  ['none of the blocks', 'indirectbr ptr blockaddress(@SELF, %unlisted), [label %next]; unlisted:; ret void; next:'],
  ['assumes what', 'call void @llvm.assume(i1 false)'],
  ['assumes what', 'call void @llvm.assume(i1 true) ["align"(ptr getelementptr (i8, ptr @variable, i64 1), i64 2)]'],
  ['number of elements', '%a = alloca i8, i32 poison'],
  ['poison or undef pointer', '%v = load i8, ptr poison'],
  ['out of bounds', '%a = alloca i8; %v = load i16, ptr %a, align 1'],
  ['less alignment', '%a = alloca i64, align 1; %v = load i64, ptr %a, align 8'],
  ...[
    '%v = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr align 2 %odd, <1 x i1> <i1 true>, <1 x i8> poison)',
    'call void @llvm.masked.store.v1i8.p0(<1 x i8> <i8 0>, ptr align 2 %odd, <1 x i1> <i1 true>)',
    '%v = call <1 x i8> @llvm.vp.load.v1i8.p0(ptr align 2 %odd, <1 x i1> <i1 true>, i32 1)',
  ].map((access) => ['poison or undef pointer', `${ODD}; ${access}`]),
  ['constant memory', 'store i8 0, ptr @fixed'],
  ['outside its lifetime', `${DEAD}; store i8 0, ptr %a`],
  ['freed memory', `${HEAP}; call void @free(ptr %h); store i8 0, ptr %h`],
  ['live heap object', `${LOCAL}; call void @free(ptr %a)`],
  [
    'overlapping',
    `${LOCAL}; %b = getelementptr i8, ptr %a, i64 1; call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 2, i1 false)`,
  ],
  ['poison or undef size', `${LOCAL}; call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 poison, i1 false)`],
  ['string with an undef', '%a = alloca i8; store i8 poison, ptr %a; %n = call i64 @strlen(ptr %a)'],
  ['explicit vector length', `${LOCAL}; %v = call <1 x i8> @llvm.vp.load.v1i8.p0(ptr %a, <1 x i1> <i1 true>, i32 2)`],
  ['buffer at a poison', '%v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) null, i32 poison, i32 0, i32 0)'],
  ['not started', `${LIST}; %x = va_arg ptr %list, i32`],
  ['null, poison or undef pointer', 'call void null()'],
  ['wrong type or convention', 'call fastcc void @nothing()'],
  ['inreg at a call', 'call void @takesInteger(i8 inreg 0)'],
  ['noreturn call', 'call void @nothing() noreturn'],
  ['noreturn', '', 'noreturn'],
  ['noreturn', 'call void @neverReturns()'],
  ['assumes what', '%bit = or i8 undef, 1; %c = icmp ult i8 %bit, 2; call void @llvm.assume(i1 %c)'],
  ['assumes what', 'call void @llvm.assume(i1 true) ["align"(ptr poison, i64 1)]'],
  ['assumes what', 'call void @llvm.assume(i1 true) ["align"(ptr null, i64 1, i64 poison)]'],
  ['', '%n = add i64 poison, 0; call void @llvm.assume(i1 true) ["dereferenceable"(ptr poison, i64 %n)]'],
  ['by zero', '%q = sdiv i8 1, 0'],
  ['by zero', '%q = udiv <2 x i8> <i8 1, i8 1>, <i8 1, i8 0>'],
  ['by zero', '%q = call i8 @llvm.udiv.fix.i8(i8 1, i8 0, i32 1)'],
  ['least integer', '%q = sdiv i8 -128, -1'],
  ['poison or undef pointer', 'store i8 0, ptr poison'],
  ['null, poison or undef pointer', 'call void poison()'],
  ['out of bounds', '%a = alloca i8; store i16 0, ptr %a, align 1'],
  ['out of bounds', `${LOCAL}; %b = getelementptr i8, ptr %a, i64 -1; %v = load i8, ptr %b`],
  ['less alignment', `${LOCAL}; %b = getelementptr i8, ptr %a, i64 1; store i16 0, ptr %b, align 2`],
  ['freed memory', `${HEAP}; call void @free(ptr %h); %v = load i8, ptr %h`],
  ['live heap object', `${HEAP}; call void @free(ptr %h); call void @free(ptr %h)`],
  ['live heap object', `${HEAP}; %b = getelementptr i8, ptr %h, i64 1; call void @free(ptr %b)`],
  [
    'overlapping',
    `${LOCAL}; %b = getelementptr i8, ptr %a, i64 1; call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 2, i1 false)`,
  ],
  ['C library', '%r = call ptr @memchr(ptr @fixed, i32 poison, i64 1)'],
  ['willreturn', SPIN, 'willreturn'],
  ['willreturn', 'call void @spins() willreturn'],
  ['must make progress', SPIN, 'mustprogress'],
  ['norecurse', 'call void @recurses(i1 true)'],
  ['nosync', 'call void @fences() nosync'],
  ['frees memory', `${HEAP}; call void @frees(ptr %h) nofree`],
  ['free', `${HEAP}; call void @frees(ptr nofree %h)`],
  ['rules it out', 'call void @takesInteger(i8 noundef poison)'],
  ['rules it out', 'call void @takes(ptr noundef nonnull null)'],
  ['out of bounds', `${LOCAL}; call void @takes(ptr dereferenceable(9) %a)`],
  ['out of bounds', `${LOCAL}; call void @takes(ptr dereferenceable_or_null(9) %a)`],
  ['constant memory', 'call void @takes(ptr writable dereferenceable(1) @fixed)'],
  ['writes memory', 'call void @writes(ptr @variable) memory(read)'],
  ['writes memory', 'store i8 0, ptr @variable', 'memory(argmem: readwrite)'],
  ['reads memory', 'call void @reads(ptr @variable) memory(none)'],
  ['', `${LOCAL}; call void @writes(ptr readonly %a)`],
  ['', `${LOCAL}; call void @reads(ptr readnone %a)`],
  ['say it cannot', `${LOCAL}; call void @writesBoth(ptr noalias %a, ptr %a)`],
  ['tail call', `${LOCAL}; tail call void @reads(ptr %a)`],
  ['tail call', `${LOCAL}; tail call void @writes(ptr %a)`],
  ['volatile or atomic store', `${LOCAL}; call void @writesVolatile(ptr initializes((0, 1)) %a)`],
  ['captures a pointer', `${LOCAL}; %b = call ptr @same(ptr captures(none) %a)`],
  ['', '%r = call i8 @poisoned(i8 0) nocreateundeforpoison'],
  ['out of bounds', `${LOCAL}; %p = call ptr @first(ptr %a, i64 9) allocsize(1)`],
  ['freed memory', `${HEAP}; call void @free(ptr %h); %p = call ptr @first(ptr %h, i64 1) allocsize(1)`],
];

/** What only some releases, or only LLVM's practice, make undefined. No fault may rest on it, on either side. */
const IN_THE_SOURCE_ONLY = [
  `${DEAD}; %v = load i8, ptr %a`,
  `${LOCAL}; %v = load i8, ptr %a, !range !{i8 1, i8 2}`,
  `${LOCAL}; call void @takes(ptr writable @fixed)`,
  '%p = call ptr @noPointer(i64 1) allocsize(0)',
  '%r = call i8 @one(i8 returned 0)',
  '%r = call i8 @llvm.sdiv.fix.i8(i8 127, i8 1, i32 4)',
  'call void @llvm.memset.p0.i64(ptr poison, i8 0, i64 0, i1 false)',
  `${LOCAL}; %v = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %a, <1 x i1> poison, <1 x i8> poison)`,
  `${LOCAL}; call void @takesCopy(ptr %a)`,
  `${ODD}; call void @takesCopy(ptr byval(i8) align 8 %odd)`,
  `${ODD}; call void @takesResult(ptr sret(i64) %odd)`,
  `${ODD}; %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %odd, i32 2, <2 x i1> <i1 false, i1 true>, <2 x i8> poison)`,
  'call void @takesNonNull(ptr noundef null)',
  'call void @writesCopy(ptr byval(i8) @variable) memory(read)',
  '%d = add nuw i8 255, 2; %q = call i8 @llvm.udiv.fix.i8(i8 1, i8 %d, i32 1)',
  '%q = call <1 x i8> @llvm.masked.udiv.v1i8(<1 x i8> <i8 1>, <1 x i8> <i8 0>, <1 x i1> poison)',
  '%r = call range(i8 0, 3) i8 @poisoned(i8 0) nocreateundeforpoison',
  `${LOCAL}; %b = getelementptr i8, ptr %a, i64 0; store i8 1, ptr %a, !invariant.group !{}; store i8 2, ptr %b, !invariant.group !{}`,
];

/** These are forgiven too, but have effects that the target may not add. */
const FORGIVEN = [
  `${LIST}; call void @llvm.va_end.p0(ptr %list)`,
  `${HEAP}; call void @free(ptr %h) nofree`,
  `${LOCAL}; call void @takesCopy(ptr readnone byval(i8) %a)`,
  'call void @fast()',
  'call void @fills(ptr @variable)',
  `${LOCAL}; %b = call noalias ptr @same(ptr %a)`,
  `${LOCAL}; call void @keeps(ptr captures(none) %a)`,
  `${HEAP}; call void @frees(ptr readonly %h)`,
];

/** A proof reads these in one way on both sides. */
const SETTLED = /sret|!range|memset|va_end|free\(ptr %h\) nofree/;

const verdictOn = (...pair) => testComparisons([pairOf(...pair)], { prove: false, explain: false, inputs: 64 })[0];

/** Where poison is undefined, undef is too. */
const WITH_UNDEF = ON_BOTH_SIDES.filter(([, body]) => / poison\b/.test(body)).map(([words, body]) => [
  words,
  body.replace(' poison', ' undef'),
]);

for (const [words, body, attributes = ''] of [...ON_BOTH_SIDES, ...WITH_UNDEF]) {
  test(`undefined on both sides: ${body} ${attributes}`, (t) => {
    const { verdict, detail } = verdictOn('void()', '', body, `void() ${attributes}`);
    t.is(verdict, 'incorrect');
    t.true(detail.includes(words), detail);
    t.is(verdictOn(`void() ${attributes}`, body, 'unreachable').verdict, 'inconclusive');
  });
}

for (const body of [...IN_THE_SOURCE_ONLY, ...FORGIVEN]) {
  test(`undefined in the source: ${body}`, (t) => {
    t.is(verdictOn('void()', body, 'unreachable').verdict, 'inconclusive');
    if (IN_THE_SOURCE_ONLY.includes(body)) t.is(verdictOn('void()', '', body).verdict, 'tested');
  });
  if (SETTLED.test(body)) continue;
  test.serial(`no proof takes this to be undefined, or to be defined: ${body}`, async (t) => {
    t.truthy(await obstacleToProof(pairOf('void()', body, 'unreachable'), 5));
    t.truthy(await obstacleToProof(pairOf('void()', '', body), 5));
  });
}

test('a local is not dereferenceable once it is returned', (t) => {
  t.is(verdictOn('dereferenceable(1) ptr()', `${LOCAL}; ret ptr %a`, 'unreachable').verdict, 'inconclusive');
});

test('no proof of a target that passes a misaligned sret pointer', async (t) => {
  const pair = pairsAmong('define internal void @fills(ptr sret(i32) %p) {\n ret void\n}\n');
  const passing = (alignment) =>
    pair(`void(ptr align ${alignment} dereferenceable(4) %p)`, '', 'call void @fills(ptr sret(i32) %p)');
  t.is(await obstacleToProof(passing(4), 5), undefined);
  t.is(await obstacleToProof(passing(1), 5), 'a fault');
});
