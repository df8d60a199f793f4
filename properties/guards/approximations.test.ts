// Wherever the model is not exact, a proof must stop. Each row is a right pair that only one approximation keeps from a proof.
import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import { pairsAmong } from '../support/pairs.ts';
import { obstacleToProof, trapsOfProof } from '../support/prover.ts';

const DECLARATIONS = `
target datalayout = "p8:128:128"
@variable = global i32 0
declare void @unknown(ptr)
declare void @other()
declare i32 @personality(...)
declare i8 @pure(i8) memory(none) nounwind willreturn
declare void @writer(i8) memory(write)
declare void @narrow(ptr) memory(argmem: readwrite)
declare void @meet() convergent
declare ptr @aligned(i64 allocalign)
declare ptr @allocate(i64) allockind("alloc,uninitialized") allocsize(0)
declare ptr @realloc(ptr, i64)
declare i32 @abs(i32)
declare i32 @putchar(i32)
declare double @sqrt(double)
declare double @fabs(double)
define weak void @replaceable() alwaysinline { ret void }
define void @defined(ptr %p) { ret void }
define ptr @second(ptr %p, ptr %q) { ret ptr %q }
`;

const UNWINDING = 'void() personality ptr @personality';
const landing = (clause, end) =>
  `invoke void @other() to label %ok unwind label %pad; ok:; ret void; pad:; %e = landingpad { ptr, i32 } ${clause}; ${end}`;
const LENDING = 'call void @defined(ptr readonly %p)';
const neverRun = (body) => `br i1 false, label %never, label %out; never:; ${body}; ret void; out:`;
const inTwoBlocks = (body) => `br label %next; next:; ${body}`;

/** What is approximated, the signature, the body, and the target's body and signature if they differ. */
const ROWS = [
  ['inttoptr', 'void(i64 %x)', '%p = inttoptr i64 %x to ptr'],
  ['addrspacecast', 'void(ptr %p)', '%q = addrspacecast ptr %p to ptr addrspace(1)'],
  ['the address of a local', 'i64()', '%a = alloca i8; %x = ptrtoint ptr %a to i64; ret i64 %x'],
  ['the address of a block', 'void()', 'indirectbr ptr blockaddress(@SELF, %to), [label %to]; to:'],
  ['an escaping local', 'void()', '%a = alloca i8; call void @unknown(ptr %a)'],
  [
    'provenance',
    'ptr(ptr noundef %p, ptr noundef %q)',
    '%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr %p, ptr %q; ret ptr %r',
    'ret ptr %q',
  ],
  [
    'provenance in memory',
    'void(ptr %p, ptr %q)',
    'call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)',
    '%v = load i8, ptr %q; store i8 %v, ptr %p',
  ],
  ['a partly undefined pointer', 'ptr()', '%a = alloca ptr; store i8 0, ptr %a; %p = load ptr, ptr %a; ret ptr %p'],
  ['a value that does not fill its bytes', 'void(ptr %p)', 'store i3 1, ptr %p'],
  ['the alignment of an empty access', 'void(ptr %p)', 'store {} zeroinitializer, ptr %p, align 4'],
  [
    'a stack object that may lie at null',
    'i1(ptr noundef %p) null_pointer_is_valid',
    '%c = icmp eq ptr %p, null; ret i1 %c',
    '%a = alloca i8; %c = icmp eq ptr %p, null; ret i1 %c',
  ],
  ['a read of write-only memory', 'void(ptr writeonly %p)', 'store i8 0, ptr %p; %v = load i8, ptr %p'],
  ['an input of a byte type', 'void(b8 %x)', '%y = bitcast b8 %x to i8'],
  ['a pointer from bytes that held none', 'void(i64 noundef %x)', '%b = bitcast i64 %x to b64; %p = bitcast b64 %b to ptr'],
  ['a pointer that is passed on as bytes', 'b64()', '%b = bitcast ptr @variable to b64; ret b64 %b'],

  ['a fence', 'void()', 'fence acquire'],
  ['an atomic access', 'void(ptr %p)', '%v = load atomic i8, ptr %p monotonic, align 1'],
  ['a volatile access', 'void()', '%a = alloca i8; store volatile i8 0, ptr %a'],
  [
    'a volatile or atomic access',
    'void(ptr %p)',
    'call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 1 %p, i8 0, i64 1, i32 1)',
  ],

  [
    'a volatile or atomic access',
    'void(ptr %q)',
    'call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %q, i8 0, i64 4, i32 4)',
  ],

  ['a call to an unknown function without effects', 'void(i8 %x)', '%r = call i8 @pure(i8 %x)'],
  ['a call to an unknown function that cannot read what it writes', 'void()', 'call void @writer(i8 0)'],
  ['this unknown call', 'void(ptr %p)', 'call void @narrow(ptr %p)'],
  ['what callees may do', 'void() memory(readwrite, inaccessiblemem: none)', 'call void @other()'],
  ['a callee that the linker may replace', 'void()', 'call void @replaceable()'],
  [
    'a promise about a pointer that was undefined in the source',
    'void(ptr readonly %p)',
    'call void @unknown(ptr poison)',
    'call void @unknown(ptr %p)',
  ],
  ['a promise about a pointer argument', 'void(ptr %p)', neverRun(LENDING), LENDING],
  [
    'the provenance of a returned argument',
    'void(ptr noundef %p, ptr noundef %q)',
    '%c = icmp eq ptr %p, %q; call void @llvm.assume(i1 %c); %r = call ptr @second(ptr returned %p, ptr %q)',
  ],
  ['a returned argument of another type', 'i64(<2 x i32> returned %x)', '%r = bitcast <2 x i32> %x to i64; ret i64 %r'],
  ['dereferenceable across a call', 'void(ptr dereferenceable(1) %p)', 'call void @other()'],
  ['allocalign', 'void()', '%p = call ptr @aligned(i64 8)'],
  ['a custom allocator', 'void()', '%p = call ptr @allocate(i64 1)'],
  ['realloc', 'void()', '%p = call ptr @realloc(ptr null, i64 1)'],
  ['a nobuiltin call', 'void()', '%r = call i32 @abs(i32 1) nobuiltin'],
  ['a library call in a function without builtins', 'void() "no-builtins"', '%r = call i32 @abs(i32 1)'],
  ['@putchar', 'void()', '%r = call i32 @putchar(i32 1)'],
  ['what sqrt does with errno and the environment', 'void()', '%r = call double @sqrt(double 1.0)'],
  ['what fabs does with errno and the environment', 'void() strictfp', '%r = call double @fabs(double 1.0) strictfp'],
  ['a call through another function type', 'void()', 'call void @other(i8 0)'],
  ['a tail call', 'void(ptr %p)', '', inTwoBlocks('%a = alloca i8; tail call void @defined(ptr %p)')],
  ['which threads make a convergent call together', 'void()', inTwoBlocks('call void @meet()')],
  ['!callees', 'void(ptr %f)', 'call void %f(), !callees !{ptr @other}', 'call void %f()'],
  [
    'va_arg',
    'void(...)',
    '%list = alloca [32 x i8], align 8; call void @llvm.va_start.p0(ptr %list); %x = va_arg ptr %list, i32',
  ],
  ['landingpad', UNWINDING, landing('cleanup', 'ret void')],
  ['landingpad', 'void(i8 %x) personality ptr @personality', landing('catch ptr @variable', 'ret void')],
  ['resume', UNWINDING, 'resume { ptr, i32 } zeroinitializer'],
  ['a change in how a function is called', 'void(i8 %x)', '', '', 'void(i8 %x, ...)'],

  ['arithmetic that fast-math flags allow to be rewritten', 'void(float %x)', '%r = fadd reassoc float %x, %x'],
  [
    'the floating-point environment',
    'void(float %x) strictfp',
    '%r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.tonearest", metadata !"fpexcept.strict")',
  ],
  [
    'separate_storage',
    'void(ptr %p)',
    '',
    '%a = alloca i8; call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %a)]',
  ],
  ['llvm.invariant.start', 'void()', '', '%i = call ptr @llvm.invariant.start.p0(i64 4, ptr @variable)'],
  ['llvm.stacksave', 'void()', '%s = call ptr @llvm.stacksave.p0()'],
  ['llvm.objectsize', 'void(ptr %p)', '%s = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)'],
  ['llvm.eh.typeid.for', 'void()', '%t = call i32 @llvm.eh.typeid.for.p0(ptr @variable)'],
  [
    'llvm.experimental.get.vector.length',
    'void()',
    '%n = call i32 @llvm.experimental.get.vector.length.i32(i32 9, i32 4, i1 false)',
  ],
  [
    'a division under a poison or undef mask',
    'void(<1 x i1> %m)',
    '%q = call <1 x i8> @llvm.masked.udiv.v1i8(<1 x i8> <i8 1>, <1 x i8> <i8 1>, <1 x i1> %m)',
  ],
  ['@llvm.amdgcn.ballot.i64', 'void()', '%b = call i64 @llvm.amdgcn.ballot.i64(i1 true)'],
  ['the index of a lane', 'void()', '%i = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)'],
  ["the runtime's packets", 'void()', '%p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()'],
  [
    'a buffer resource',
    'void(ptr %p)',
    '%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p0(ptr %p, i16 0, i64 4, i32 0)',
  ],
  [
    'a buffer access',
    'void(ptr addrspace(8) %r)',
    '%v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 0, i32 0, i32 0)',
  ],
];

/** These need a promise that stops a proof by its own row in the catalogue. */
const STOPPED_EARLIER = ['a noalias result', '!callback', 'the place of a result after unwinding'];

const pairOf = pairsAmong(DECLARATIONS);
const obstacleIn = (...pair) => obstacleToProof(pairOf(...pair), 10);

for (const [what, ...pair] of ROWS) {
  test.serial(`no proof rests on ${what}: ${pair[0]}`, async (t) => {
    t.is(await obstacleIn(...pair), `${what} is approximated`);
  });
}

/** A proof reads these exactly in the source. */
const OF_THE_TARGET = /returned argument|fast-math/;
/** With this on one side only, another guard stops the proof. */
const NEEDS_BOTH_SIDES = /what callees may do|convergent|partly undefined/;

for (const [what, signature, body] of ROWS.filter((row) => row.length === 3)) {
  const result = signature.split('(')[0];
  const idle = result === 'void' ? '' : `ret ${result} zeroinitializer`;
  for (const [role, pair] of Object.entries({ source: [body, idle], target: [idle, body] })) {
    if (role === 'source' && OF_THE_TARGET.test(what)) continue;
    test.serial(`no proof rests on ${what} in the ${role} alone: ${signature}`, async (t) => {
      t.truthy(await obstacleIn(signature, ...pair));
      if (!NEEDS_BOTH_SIDES.test(what)) t.true(trapsOfProof(pairOf(signature, ...pair)).includes(`${what} is approximated`));
    });
  }
}

test.serial('no proof rests on a few values of vscale', async (t) => {
  t.regex(
    await obstacleIn('i1()', '%v = call i8 @llvm.vscale.i8(); %c = icmp ult i8 %v, 16; ret i1 %c', 'ret i1 true'),
    /vscale/,
  );
});

test.serial('a promise that only some calls of the source make is new at the others', async (t) => {
  const calls = (first, second) => `call void @other() ${first}; call void @other() ${second}`;
  t.regex(await obstacleIn('void()', calls('nofree', ''), calls('nofree', 'nofree')), /nofree differs/);
});

test('each approximation of LLVM IR has a row', (t) => {
  const folders = ['model', 'llvm', 'compare/ir'].map((folder) => new URL(`../../src/${folder}/`, import.meta.url));
  const texts = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => readFileSync(new URL(file, folder), 'utf8')),
  );
  const named = texts.flatMap((text) =>
    [...text.matchAll(/approximatedIf\([^;]*,\s*(?:'([^']+)'|"([^"]+)"),?\s*\);/g)].map((match) => match[1] ?? match[2]),
  );
  t.true(named.length > 50);
  t.deepEqual(
    named.filter((name) => !STOPPED_EARLIER.includes(name) && !ROWS.some(([what]) => what === name)),
    [],
  );
});
