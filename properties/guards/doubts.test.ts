// Where the model cannot follow a run, or no real run is like it, the trial must end there and decide nothing.
import test from 'ava';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { aperture } from '../../src/model/memory/addresses.ts';
import { ANYWHERE } from '../../src/model/memory/provenance.ts';
import { endOfTrial } from '../support/trials.ts';
import { catching, HEAP, LOCAL, OTHER, pairOf, repeated, UNWINDING, WILD } from '../support/world.ts';

const GETCHAR = '%c = call i32 @getchar()';
const ACCESS = (path, mode = 0) => `%r = call i32 @access(ptr ${path}, i32 ${mode})`;
const TWO_LOCALS = '%a = alloca i8; %b = alloca i8';
const handing = (...pointers) => pointers.map((pointer) => `call void @unknown(ptr ${pointer})`).join('; ');
const buffer = (fields, offset) =>
  `%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p0(ptr @variable, ${fields}, i32 0); ` +
  `%v = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 ${offset}, i32 0, i32 0)`;
const exchanging = (old, expected) =>
  `%a = alloca i8; store i8 ${old}, ptr %a; %r = cmpxchg ptr %a, i8 ${expected}, i8 0 monotonic monotonic`;
const swapping = (old, expected) =>
  `store i32 ${old}, ptr @variable; ${buffer('i16 0, i64 8', 0)}; ` +
  `%s = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 0, i32 ${expected}, ptr addrspace(8) %r, i32 0, i32 0, i32 0)`;
const MASKED_LOCAL = `${LOCAL}; %m = call ptr @llvm.ptrmask.p0.i64(ptr %a, i64 -64)`;
const MARKED_GLOBAL = 'call void @llvm.lifetime.start.p0(i64 8, ptr @variable)';
const PLAIN_POINTERS = { 'is plain': 1 };
const AT_4096 = { ...PLAIN_POINTERS, address: 4096, 'object start': 4096, 'object size': 8 };
const SCRATCH = aperture(5, 32) + 4096n;
const TAKES_POINTER = 'void(ptr %p)';

/** Words of the end, the source, and whatever is not as usual: the target, the signature and the input. */
const UNDECIDED = [
  ['C library', '', { target: GETCHAR }],
  ['C library', GETCHAR, { target: '' }],
  ['C library', OTHER, { target: GETCHAR }],
  ['C library', GETCHAR, { target: OTHER }],
  [
    'C library',
    `%p = getelementptr i8, ptr @text, i64 0; ${ACCESS('%p')}`,
    { target: `%p = getelementptr i8, ptr @text, i64 1; ${ACCESS('%p')}` },
  ],
  ['was rewritten', ACCESS('@text'), { target: '' }],
  ['no clear counterpart', `${HEAP}; ${handing('captures(none) %h')}`, { target: handing('captures(none) @variable') }],
  ['no clear counterpart', `${TWO_LOCALS}; ${handing('%a', '%a')}`, { target: `${TWO_LOCALS}; ${handing('%a', '%b')}` }],
  ['no clear counterpart', `${TWO_LOCALS}; ${handing('%a', '%b')}`, { target: `${TWO_LOCALS}; ${handing('%a', '%a')}` }],
  ['no clear counterpart', `${LOCAL}; ${handing('%odd')}`, { target: `%a = alloca i8; ${handing('%a')}` }],
  ['no clear counterpart', 'call void @writer(i8 poison)'],
  [
    'no clear counterpart',
    '%r = call i8 @mayUnwind(i8 poison); %s = call i8 @mayUnwind(i8 0)',
    { target: '%s = call i8 @mayUnwind(i8 0)', given: { 'pure callee unwinds': 1 } },
  ],
  [
    'no clear counterpart',
    `${LOCAL}; %r = call i8 @peeks(ptr %a, i8 poison); %s = call i8 @peeks(ptr %a, i8 0)`,
    { given: { 'callee reads': 1 } },
  ],
  [
    'no clear counterpart',
    '%r = call i8 @mayExit(i8 poison); %s = call i8 @mayExit(i8 0)',
    { given: { 'pure callee exits': 1 } },
  ],
  ['no clear counterpart', `${HEAP}; ${handing('%h')}`, { target: handing('inttoptr (i64 8 to ptr)') }],
  ['no clear counterpart', handing('inttoptr (i64 8 to ptr)'), { target: `${LOCAL}; ${handing('%a')}` }],
  ['no clear counterpart', handing('@text'), { target: `${LOCAL}; ${handing('%a')}` }],
  ['does not fit a buffer', buffer('i16 0, i64 8', 0).replace('@variable', 'inttoptr (i64 -8 to ptr)')],
  ['no room', '%a = alloca i8, i64 -1'],
  ['no room', '', { target: '%p = call ptr @malloc(i64 -1)' }],
  ['no room', repeated(8, '%a = alloca i8, i32 200000000, addrspace(5)')],
  ['has a stride', buffer('i16 4, i64 8', 0)],
  ['GPUs differ', buffer('i16 0, i64 8', 0).replace('i32 0, i32 0, i32 0)', 'i32 0, i32 8, i32 0)')],
  ['GPUs differ', buffer('i16 0, i64 6', 4)],
  ['does not fit a buffer', buffer('i16 0, i64 4294967296', 0)],
  ['no room', '%a = alloca i8, i64 4611686018427387904'],
  ['no room', '%a = alloca i64, i64 2305843009213693953'],
  [
    'grid is too large',
    '%p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()',
    { given: { 'workgroup.id': 2 ** 31, 'workitem.id': 3 } },
  ],
  ['size zero', '%p = call ptr @realloc(ptr null, i64 0)'],
  ['alignment of a new object', '%p = call ptr @_ZnwmSt11align_val_t(i64 1, i64 3)'],
  ['fold a call of this allocator', '%p = call ptr @allocates()'],
  ['noalias results', '%p = call ptr @pureAllocator()'],
  ['noalias results', repeated(70, '%p = call noalias ptr @source()')],
  ['nest more than', 'call void @recurses()'],
  ['pointers have promises', `call void @lends(${Array(6).fill('ptr @variable')})`],
  ['has no known object', 'call void @takes(ptr noalias inttoptr (i64 8 to ptr))'],
  ['not on a stack object', MARKED_GLOBAL],
  ["reads a local's address", '%a = alloca ptr; store ptr %a, ptr %a; %n = call i64 @strlen(ptr %a)'],
  ['fwrite overflows', '%n = call i64 @fwrite(ptr @text, i64 4294967296, i64 4294967296, ptr @variable)'],
  ['none of its !callees', 'call void %p(), !callees !{ptr @nothing}', { signature: TAKES_POINTER }],
  ['may have another name', catching('catch ptr @type'), { signature: UNWINDING, given: { unwinds: 1 } }],
  ['variable arguments', 'call void (...) @walks(i8 0)'],
  ['unknown address', 'indirectbr ptr %p, [label %next]; next:', { signature: TAKES_POINTER }],
  ['compares poison', exchanging('poison', 0)],
  ['compares poison', exchanging(0, 'poison')],
  ['compares poison', swapping('poison', 0)],
  ['compares poison', swapping(0, 'poison')],
  ['does not point into', '%p = addrspacecast ptr @variable to ptr addrspace(3)'],
  ['separate_storage', 'call void @llvm.assume(i1 true) ["separate_storage"(ptr @variable, ptr @variable)]'],
  ["ptrmask on a local's", MASKED_LOCAL],
  ['stackrestore', 'call void @llvm.stackrestore.p0(ptr poison)'],
  ['x86_fp80', '%x = bitcast i80 u0x40000000000000000001 to x86_fp80; %r = fadd x86_fp80 %x, %x'],
];

/** A tag of the newer format, whose types refute does not tell apart. */
const sized = (name) => `!tbaa !{${Array(2).fill(`!{!{!"root"}, i64 1, !"${name}"}`)}, i64 0, i64 1}`;
const rounded = (mode) =>
  `%r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 1.0, metadata !"round.${mode}", metadata !"fpexcept.ignore")`;

/** Inputs that no caller gives, and sources that are undefined in some reading of LangRef or in LLVM's practice. */
const DISCARDED = [
  ['impossible place', '%v = load i8, ptr %p', { signature: TAKES_POINTER, given: { 'object start': -2, 'object size': 8 } }],
  ['impossible place', '%x = ptrtoint ptr @ranged to i64'],
  [
    'outside its address space',
    '%q = addrspacecast ptr addrspace(3) %p to ptr',
    { signature: 'void(ptr addrspace(3) %p)', given: { 'object start': 4096, 'object size': 8 } },
  ],
  [
    'Two objects overlap',
    '%v = load i8, ptr %p; %w = load i8, ptr %q',
    { signature: 'void(ptr %p, ptr %q)', given: { ...AT_4096, '1 object': 8 } },
  ],
  ['Two objects overlap', '%c = icmp eq ptr @variable, @pair; %d = icmp eq ptr @pair, @table', { given: { follows: 1 } }],
  ['promised not to read', `${LOCAL}; call void @takesCopy(ptr byval(i8) writeonly %a)`],
  ['than is copied', `${LOCAL}; call void @takesCopy(ptr byval(i8) dereferenceable_or_null(8) %a)`],
  ['less alignment', `${LOCAL}; call void @takesWideCopy(ptr byval(i64) %odd)`.replace('alloca i64', 'alloca i128')],
  ['which it has ruled out', `${LOCAL}; call void @handsOnOther(ptr %a, ptr @variable)`],
  ['which it has ruled out', `${LOCAL}; call void @sharesOnce(ptr %a)`],
  ['say it cannot', `${LOCAL}; call void @sharesFirst(ptr %a, ptr %a)`],
  ['rule that out', '%p = call noalias ptr @source(); call void @free(ptr %p)', { signature: 'void() nofree' }],
  ['rule that out', 'call void @free(ptr inttoptr (i64 8 to ptr))', { signature: 'void() nofree' }],
  ['rounding mode', rounded('upward'), { signature: 'void() strictfp' }],
  ['No launch gives', '%i = call i32 @llvm.amdgcn.workitem.id.x()', { given: { workitem: 4096 } }],
  ['lets a callee capture', handing('%p'), { signature: 'void(ptr captures(none) %p)' }],
  ['may use against a promise', 'call void @handsOn(ptr writeonly @variable)'],
  ['volatile access in a call', 'call void @writesVolatile(ptr @variable) memory(argmem: readwrite)'],
  ['although its attributes rule', `${HEAP}; call void @dispose(ptr %h)`],
  ['callee write through', `call void @pokes(ptr poison); ${OTHER}`, { given: { 'pure callee writes': 1 } }],
  ['least integer', '%x = add nuw i8 255, 2; %q = sdiv i8 %x, -1'],
  [
    'assumes what',
    `%n = add nuw i64 -1, %x; call void @llvm.assume(i1 true) ["dereferenceable"(ptr @variable, i64 %n)]`,
    { signature: 'void(i64 %x)', given: { 'argument 0:': 2 } },
  ],
  ['may use against a promise', `${LOCAL}; call void @handsOn(ptr captures(address) %a)`],
  ['may use against a promise', `${LOCAL}; call void @handsOn(ptr initializes((0, 1)) %a)`],
  [
    'metadata rules out',
    '%a = alloca i8, addrspace(5); %p = addrspacecast ptr addrspace(5) %a to ptr; store i8 0, ptr %p, !noalias.addrspace !{i32 5, i32 6}',
  ],
  [
    'metadata rules out',
    '%v = load i8, ptr %p, !noalias.addrspace !{i32 5, i32 6}',
    { signature: TAKES_POINTER, given: { ...AT_4096, address: SCRATCH, 'object start': SCRATCH } },
  ],
  [
    'outside its address space',
    '%q = addrspacecast ptr addrspace(3) %p to ptr',
    { signature: 'void(ptr addrspace(3) %p)', given: { 'object start': SCRATCH, 'object size': 8 } },
  ],
  ['frees', 'call void @free(ptr %p)', { signature: 'void(ptr readonly %p)', given: AT_4096 }],
  ['reads memory', `${LOCAL}; call void @reads(ptr writeonly %a) memory(none)`],
  [
    'Two objects overlap',
    '%v = load i8, ptr %p; %w = load i8, ptr @variable',
    { signature: 'void(ptr %p)', given: { ...AT_4096, 'object size': 2n ** 47n } },
  ],
  [
    'outside its address space',
    '%q = addrspacecast ptr addrspace(3) %p to ptr',
    {
      signature: 'void(ptr addrspace(3) %p)',
      given: { 'object start': aperture(7, 32), 'object size': 8 },
    },
  ],
  [
    'that none can have',
    'store i8 0, ptr %p; %w = load i8, ptr %q',
    { signature: 'void(ptr %p, ptr %q)', given: { 'given object': ANYWHERE.bits } },
  ],
  [
    'that none can have',
    'store i8 0, ptr %p; %w = load i8, ptr %q',
    { signature: 'void(ptr %p, ptr %q)', given: { 'given object': 2 } },
  ],
  ...['%p', '%q'].map((freed) => [
    'Two objects overlap',
    `%x = getelementptr inbounds i8, ptr %p, i64 1; %y = getelementptr inbounds i8, ptr %q, i64 1; call void @free(ptr ${freed})`,
    { signature: 'void(ptr %p, ptr %q)', given: { ...AT_4096, 'object size': 0, '1 object': 8 } },
  ]),
  ['out of bounds', '%r = call i32 @rename(ptr @text, ptr getelementptr (i8, ptr @text, i64 3))'],
  ['constant memory', 'call void @takes(ptr writable @text)'],
  ['willreturn call', 'call void @traps() willreturn'],
  ['although it is willreturn', 'call void @traps()', { signature: 'void() willreturn' }],
  ['although it is willreturn', 'br label %loop; loop:; br label %loop', { signature: 'void() willreturn' }],
  ['nounwind call', 'call void @throws() nounwind'],
  ['out of bounds', '%p = call ptr @allocateAligned(i64 1, i64 1); store i16 0, ptr %p, align 1'],
  ['by poison', '%d = add nuw i8 255, 2; %q = udiv i8 1, %d'],
  ['by zero', '%q = call i8 @llvm.udiv.fix.i8(i8 1, i8 0, i32 1)'],
  ['by zero', '%d = add nuw i8 255, 2; %q = call i8 @llvm.udiv.fix.i8(i8 1, i8 %d, i32 1)'],
  ['by zero', '%q = call <1 x i8> @llvm.masked.udiv.v1i8(<1 x i8> <i8 1>, <1 x i8> <i8 0>, <1 x i1> poison)'],
  ['assumes what', '%c = trunc nuw i8 3 to i1; call void @llvm.assume(i1 %c)'],
  ['assumes what', 'call void @llvm.assume(i1 true) ["align"(ptr poison, i64 1)]'],
  ['calls a null, poison', '%f = select i1 poison, ptr @nothing, ptr @nothing; call void %f()'],
  ['C library', '%r = call ptr @memchr(ptr @text, i32 poison, i64 1)'],
  ['C library', '%r = call i32 @fputc(i32 0, ptr poison)'],
  ['C library', ACCESS('@text', 'poison')],
  ['out of bounds', ACCESS('getelementptr (i8, ptr @text, i64 3)')],
  ['string with an undef', '%a = alloca i8; store i8 poison, ptr %a; %n = call i64 @fwrite(ptr %a, i64 1, i64 1, ptr @variable)'],
  ['overlapping', `${LOCAL}; store i8 1, ptr %a; %r = call ptr @strcpy(ptr %odd, ptr %a)`],
  ['overlapping', `${LOCAL}; store i8 1, ptr %a; %r = call i32 (ptr, ptr, ...) @sprintf(ptr %odd, ptr @text, ptr %a)`],
  [
    'less alignment',
    `${LOCAL}; %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %odd, i32 2, <2 x i1> <i1 false, i1 true>, <2 x i8> poison)`,
  ],
  ['', `${LOCAL}; call void @takesAlignedCopy(ptr byval(i8) %odd)`],
  ['', `${LOCAL}; call void @takesCopy(ptr byval(i8) align 8 %odd)`],
  ['writes memory', 'call void @writesCopy(ptr byval(i8) @variable) memory(read)'],
  ['writes memory', `${WILD}; store i8 0, ptr %w`, { signature: 'void() memory(argmem: readwrite)' }],
  ['writes memory', 'call void @writesBoth(ptr @variable, ptr @variable) memory(readwrite, argmem: read)'],
  ['writes memory', 'call void @writesVariable(ptr @variable) memory(argmem: readwrite)'],
  ['', `${WILD}; call void @writesBoth(ptr noalias @variable, ptr %w)`],
  ['', '%r = call range(i8 0, 3) i8 @poisoned(i8 0) nocreateundeforpoison'],
  [
    '',
    `${LOCAL}; %b = getelementptr i8, ptr %a, i64 0; store i8 1, ptr %a, !invariant.group !{}; store i8 2, ptr %b, !invariant.group !{}`,
  ],
  ['', '%v = load i64, ptr @variable, !invariant.load !{}; store i64 %v, ptr @variable'],
  ['', `${LOCAL}; store i8 0, ptr %a, ${sized('one')}; %v = load i8, ptr %a, ${sized('other')}`],
  ['', `${WILD}; call void @writesWild(ptr noalias @variable, i64 %address)`],
  ['', `call void @callsOther(ptr noalias @private)`, { given: { callee: 0 } }],
  [
    'make progress',
    'br label %outer; outer:; br label %inner; inner:; br i1 true, label %inner, label %latch; latch:; br label %outer, !llvm.loop !{!{!"llvm.loop.mustprogress"}}',
  ],
];

/** What ends a proof's own program, even if a row of the catalogue or another guard would stop the proof as well. */
const UNPROVED = [
  ['not on a stack object', MARKED_GLOBAL, { target: '', given: { address: 4096 } }],
  ["ptrmask on a local's", MASKED_LOCAL],
  ['!callback', 'call void @broker(ptr null, ptr poison)'],
  ['a result after unwinding', OTHER, { signature: 'void(ptr dead_on_unwind %p)', given: { ...PLAIN_POINTERS, unwinds: 1 } }],
  ['is not computed', '%r = call float @llvm.amdgcn.rcp.f32(float 3.0)'],
  ['a noalias result', '%p = call noalias ptr @source()'],
  ['a tail call', `${LOCAL}; tail call void @unknown(ptr %a)`],
  [
    'landingpad',
    catching('catch ptr @variable'),
    { signature: UNWINDING, given: { unwinds: 1, 'another type': 1, address: 4096 } },
  ],
  ['what callees may do', handing('%p'), { signature: 'void(ptr %p) memory(readwrite, argmem: read)', given: PLAIN_POINTERS }],
];

function testEnds(purpose, kind, rows) {
  for (const [words, source, { target = source, signature = 'void()', given = {} } = {}] of rows) {
    test(`${purpose} ends with a ${kind}: ${signature} ${source} | ${target} ${Object.entries(given)}`, (t) => {
      const end = endOfTrial(pairOf(signature, source, target), purpose, given);
      t.true(end.startsWith(kind) && end.includes(words), end);
    });
  }
}

/** What only the source is given the benefit of, or what needs the same calls on both sides. */
const NOT_IN_THE_TARGET_ALONE =
  /allocator|noalias results|escaped|have promises|known object|stack object|!callees|another name|unknown address|separate_storage/;
const oneSided = UNDECIDED.filter(([words, , unusual]) => unusual?.target === undefined && words !== 'no clear counterpart');

testEnds('confirm', 'limit', [
  ...UNDECIDED,
  ...oneSided.map(([words, body, unusual]) => [words, body, { ...unusual, target: 'unreachable' }]),
  ...oneSided
    .filter(([words]) => !NOT_IN_THE_TARGET_ALONE.test(words))
    .map(([words, target, unusual]) => [words, '', { ...unusual, target }]),
]);
const withUndef = DISCARDED.filter(([words, body]) => /C library|callee write/.test(words) && body.includes('poison'));
testEnds('confirm', 'discard', [
  ...DISCARDED,
  ...withUndef.map(([words, body, unusual]) => [words, body.replace('poison', 'undef'), unusual]),
]);
/** These are beyond doubt, so they are the target's fault too. */
const CERTAIN = /least integer|assumes what|by poison|calls a null|overlapping|nounwind call/;
testEnds(
  'confirm',
  'fault',
  DISCARDED.filter(([words]) => CERTAIN.test(words)).map(([words, target, unusual]) => [words, '', { ...unusual, target }]),
);
testEnds('prove', 'limit', UNPROVED);
// What only the target takes for granted discards no input of a proof.
testEnds('prove', 'return', [['', '', { target: '%i = call i32 @llvm.amdgcn.workitem.id.x()', given: { workitem: 4096 } }]]);
testEnds('prove', 'fault', [
  [
    'rule out',
    '',
    { target: '%a = alloca ptr; store ptr %a, ptr %a; call void @writesThrough(ptr %a) memory(argmem: readwrite)' },
  ],
]);
// A search places globals by a rule of its own.
testEnds('search', 'discard', [
  ['Two objects overlap', '%c = icmp eq ptr @variable, @pair; %d = icmp eq ptr @pair, @table', { given: { follows: 1 } }],
]);
testEnds('run', 'limit', [['has no body', OTHER]]);
testEnds('run', 'discard', [['no function', 'call void inttoptr (i64 8 to ptr)()']]);

/** A compiled trial would write past the end of a table that is full. */
const TOO_MUCH = [
  ['too many calls', repeated(70000, 'call void @returns()')],
  [
    'too much memory was written',
    repeated(200, 'call void @llvm.memset.p0.i32(ptr @table, i8 1, i32 4096, i1 false); call void @returns()'),
  ],
  ['too many atomic', repeated(70000, 'store atomic i64 0, ptr @variable release, align 8')],
];

for (const [words, body] of TOO_MUCH) {
  test(`a search stops where ${words}`, (t) => {
    const [{ verdict, reason }] = testComparisons([pairOf('void()', body)], { prove: false, guided: false });
    t.true(verdict === 'inconclusive' && reason.includes(words), `${verdict}: ${reason}`);
  });
}
