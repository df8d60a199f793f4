// Where the model is not exact, a refutation reads the source loosely and the target strictly, and a proof the other way round.
import test from 'ava';
import { TRUE } from '../../src/core/language/constant.ts';
import { Judge } from '../../src/decide/confirm/judge.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { obstacleToProof } from '../support/prover.ts';
import { GivenInput } from '../support/trials.ts';
import { HEAP, LOCAL, OTHER, pairOf, WILD } from '../support/world.ts';

const BIT = '%bit = and i8 undef, 1';
const ANY_BIT = '%r = and i8 undef, 1';
const is = (type, constant) => `%r = select i1 true, ${type} ${constant}, ${type} ${constant}`;
const field = (size) => `!tbaa.struct !{i64 0, i64 ${size}, !{!{!"t", !{!"root"}, i64 0}, !{!"t", !{!"root"}, i64 0}, i64 0}}`;
const copy = (size) => `%b = alloca i64; call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 ${size}, i1 false)`;
const LIST = '%list = alloca [32 x i8], align 8; call void @llvm.va_start.p0(ptr %list); call void @llvm.va_end.p0(ptr %list)';
const products = Array.from({ length: 6 }, (_, index) => `%p${index} = fmul reassoc half 2.0, 2.0`).join('; ');

/** A type, and two ways to compute a `%r` of it. The first may give whatever the second does. Without a second, it may be poison. */
const MAY_GIVE = [
  ['i8', `${BIT}; %r = add nuw i8 %bit, 0`, ANY_BIT],
  ['i8', `${BIT}; %r = add i8 %bit, 2`, `${BIT}; %r = or i8 %bit, 2`],
  ['i8', '%two = and i8 undef, 2; %r = ashr i8 %two, 1', ANY_BIT],
  ['i8', `${BIT}; %r = lshr i8 1, %bit`, ANY_BIT],
  ['i1', `${BIT}; %r = icmp samesign ult i8 %bit, 1`, is('i1', 'undef')],
  ['i16', `${BIT}; %r = zext nneg i8 %bit to i16`, '%r = and i16 undef, 1'],
  ['i8', '%r = select i1 undef, i8 1, i8 0', ANY_BIT],
  ['i8', '%r = extractelement <2 x i8> <i8 0, i8 1>, i1 undef', ANY_BIT],
  ['<1 x i8>', is('<1 x i8>', 'undef'), '%r = shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 1>, <1 x i32> undef'],
  [
    'i64',
    '%p = call ptr @llvm.ptrmask.p0.i64(ptr inttoptr (i64 1 to ptr), i64 undef); %r = ptrtoint ptr %p to i64',
    '%r = and i64 undef, 1',
  ],
  ['<1 x i1>', '%r = call <1 x i1> @llvm.get.active.lane.mask.v1i1.i8(i8 0, i8 0)'],
  ['i8', '%r = call i8 @llvm.experimental.cttz.elts.i8.v2i1(<2 x i1> <i1 true, i1 poison>, i1 false)'],
  ['i8', `${LOCAL}; %r = call i8 @readsBack(ptr %a, ptr %a)`],
  ['ptr', `${LOCAL}; store i64 8, ptr %a; %r = load ptr, ptr %a`],
  ['float', '%r = call float @llvm.amdgcn.rcp.f32(float poison)'],
  [
    'i8',
    '%a = alloca i8; %v = insertelement <8 x i1> zeroinitializer, i1 poison, i8 0; store <8 x i1> %v, ptr %a, align 1; %r = load i8, ptr %a',
  ],
  ['i32', '%a = alloca i16; store i8 1, ptr %a; %r = call i32 @memcmp(ptr %a, ptr @text, i64 2)', is('i32', 'undef')],
  ['ptr', '%r = getelementptr inbounds {}, ptr getelementptr (i8, ptr @variable, i64 100), i64 1'],
  ['ptr', `${WILD}; %r = getelementptr inbounds i8, ptr %w, i64 100`],
  ['i1', '%p = call ptr @malloc(i64 -1); %r = icmp eq ptr %p, null', is('i1', 'false')],
  ['i8', `${LOCAL}; store i8 poison, ptr %odd; ${copy(2)}, ${field(2)}; %r = load i8, ptr %b`],
  ['i16', ...[2, 1].map((size) => `${LOCAL}; ${copy(2)}, ${field(size)}; %r = load i16, ptr %b`)],
  ['float', '%r = call nnan float @zero(float 0x7FF8000000000000)'],
  [
    'float',
    '%bits = and i32 undef, 1; %x = bitcast i32 %bits to float; %r = select nsz i1 true, float %x, float %x',
    is('float', '-0.0'),
  ],
  [
    'float',
    '%s = fadd reassoc nsz float 0x4400000000000000, 1.0; %r = fsub reassoc nsz float %s, 0x4400000000000000',
    is('float', '1.0'),
  ],
  ['float', '%r = fdiv arcp float 41.0, 41.0', '%inverse = fdiv float 1.0, 41.0; %r = fmul float 41.0, %inverse'],
  ['float', '%r = call afn float @llvm.sqrt.f32(float 4.0)', is('float', '0x4000000020000000')],
  ['float', '%r = call afn float @llvm.pow.f32(float 1.0, float 3.0)', is('float', '0x3FF0000020000000')],
  // So many factors could overflow once they are regrouped.
  ['half', `${products}; %r = fmul reassoc half 2.0, 2.0`, is('half', '0xH7C00')],
];

const computing = ([type, source, target = is(type, 'poison')]) => [
  `${type}()`,
  ...[source, target].map((body) => `${body}; ret ${type} %r`),
];

const FORGIVEN = [
  ...MAY_GIVE.map(computing),
  ['i8(...)', `${LIST}; %r = load i8, ptr %list; ret i8 %r`, `${LIST}; ret i8 poison`],
  ['float() "no-nans-fp-math"="true"', '%r = fadd float 0x7FF8000000000000, 1.0; ret float %r', 'ret float poison'],
  ['void()', ...['', 'readonly'].map((promise) => `${LOCAL}; call void @writesCopy(ptr ${promise} byval(i8) %a)`)],
  [
    'void()',
    `${HEAP}; call void @free(ptr %h); ${OTHER}; call void @unknown(ptr %h)`,
    `${OTHER}; call void @unknown(ptr @variable)`,
  ],
];

for (const pair of FORGIVEN) {
  test(`the judge clears ${pair.join(' | ')}`, (t) => {
    t.deepEqual(new Judge(pairOf(...pair), {}).judge(new GivenInput()), { kind: 'cleared', defined: true });
  });
}

const neverFive = (body) => ['i1', is('i1', 'false'), `${body}; %r = icmp eq i8 %s, 5`];

/** As above, but the loose reading of the second would give more than the first does, so it must not be used to accuse. */
const GIVES_NO_MORE = [
  ...['add i8 %bit, 0', 'sub i8 %bit, 0', 'mul i8 %bit, 1', 'lshr i8 1, %bit', 'shl i8 1, %bit'].map((operation) =>
    neverFive(`${BIT}; %s = ${operation}`),
  ),
  neverFive('%sign = and i8 undef, -128; %s = ashr i8 %sign, 7'),
  neverFive('%s = sext i1 undef to i8'),
  ['<1 x i8>', '%r = shufflevector <1 x i8> <i8 1>, <1 x i8> <i8 1>, <1 x i32> undef', is('<1 x i8>', 'poison')],
  [
    'i1',
    is('i1', 'true'),
    '%a = alloca i16; store i8 1, ptr %a; %s = call i32 @memcmp(ptr %a, ptr @text, i64 2); %r = icmp slt i32 %s, 0',
  ],
  ['i8', is('i8', '0'), `${LOCAL}; store i8 poison, ptr %odd; ${copy(2)}, ${field(2)}; %r = load i8, ptr %b`],
  ['i16', is('i16', 'undef'), `${LOCAL}; ${copy(2)}, ${field(1)}; %r = load i16, ptr %b`],
  ['i8', is('i8', '0'), `${LOCAL}; %r = call i8 @readsAlignedCopy(ptr byval(i8) align 8 %a)`],
  ['i64', '%r = load i64, ptr @variable', `${WILD}; %r = load i64, ptr %w`],
  ['i64', is('i64', '0'), `${LOCAL}; %x = ptrtoint ptr %a to i64; %w = inttoptr i64 %x to ptr; %r = load i64, ptr %w`],
  ['float', is('float', '0.0'), '%r = call float @fminf(float 0.0, float 0.0)'],
];

const enclosed = (promise) =>
  `br label %outer; outer:; br label %inner; inner:; br i1 true, label %inner, label %latch; latch:; br label %outer${promise}`;

const NOT_ACCUSED = [
  ...GIVES_NO_MORE.map(computing),
  ['void()', enclosed(''), enclosed(', !llvm.loop !{!{!"llvm.loop.mustprogress"}}')],
  ['void(...)', LIST, LIST.replace('call void @llvm.va_start.p0(ptr %list); ', '')],
];

for (const pair of NOT_ACCUSED) {
  test(`no fault in ${pair.join(' | ')}`, (t) => {
    for (const choice of [0, -1]) t.is(new Judge(pairOf(...pair), {}).judge(new GivenInput({ choice })).kind, 'cleared');
  });
}

const frozen = (type, body) => `${body}; %frozen = freeze ${type} %r; ret ${type} %frozen`;

for (const [type, body] of MAY_GIVE.filter((row) => row.length === 2)) {
  const pair = [`${type}()`, frozen(type, body), `${body}; ret ${type} %r`];
  test(`poison that is in doubt is no fault of the target: ${body}`, (t) => {
    t.not(new Judge(pairOf(...pair), {}).judge(new GivenInput()).kind, 'confirmed');
  });
  test.serial(`no proof rests on poison that is in doubt, or on its absence: ${body}`, async (t) => {
    // In a proof, an integer that is loaded as a pointer is not poison.
    if (!body.includes('load ptr')) t.truthy(await obstacleToProof(pairOf(...pair), 5));
    t.truthy(await obstacleToProof(pairOf(...computing([type, body])), 5));
  });
}

const READS = '%v = load i8, ptr %p';
const STORES_NEXT = '%q = getelementptr i8, ptr %p, i64 1; store i8 0, ptr %q';
const ACQUIRE = '%f = load atomic i64, ptr @pair acquire, align 8';
const LOADS = '%v = load i64, ptr @variable';
const STOPS = 'call void @exits()';

/** These need inputs. */
const RIGHT = [
  ['i8()', 'ret i8 1', '%x = add nuw i8 255, 1; %r = call i8 @one(i8 returned %x); ret i8 %r'],
  ['void() mustprogress memory(read)', OTHER, OTHER, 'void() willreturn memory(read)'],
  ['void(ptr %p) memory(argmem: read)', READS, `${READS}; %speculated = load i8, ptr @variable`],
  ['void(ptr writeonly %p)', READS, READS, 'void(ptr readnone %p)'],
  ['void(ptr noalias writeonly %p)', ...['', '; store i8 %v, ptr %p'].map((back) => `${READS}; ${STORES_NEXT}${back}`)],
  ['void(ptr %p) memory(readwrite, argmem: read)', OTHER, `${OTHER} memory(readwrite, argmem: read)`],
  ['void()', OTHER, OTHER, 'void() nocallback'],
  ['void() memory(read)', OTHER, OTHER, 'void() memory(read) nosync'],
];

/** The readings must not forgive these. */
const WRONG = [
  ['', ...computing(['ptr', `${WILD}; %r = getelementptr inbounds i8, ptr %w, i64 1`])],
  ['tail call', 'void(ptr byval(i8) %p)', '', `${LOCAL}; tail call void @reads(ptr %p)`],
  ['tail call', 'void(ptr byval(i8) %p)', '', 'tail call void @reads(ptr %p)'],
  ['', 'void(ptr byval(i8) %p)', '', '', 'void(ptr byval([4 x i64]) %p)'],
  ['willreturn', 'void()', STOPS, `${STOPS} willreturn`],
  ['although it is willreturn', 'void()', STOPS, STOPS, 'void() willreturn'],
  ['willreturn call', 'void()', 'call void @traps()', 'call void @traps() willreturn'],
  ['does not return', 'void()', 'call void @traps()', 'call void @traps()', 'void() willreturn'],
  [
    'different pointer',
    'void()',
    `${OTHER}; ${HEAP}; call void @unknown(ptr %h) nounwind willreturn; call void @free(ptr %h)`,
    `${OTHER}; call void @unknown(ptr null) nounwind willreturn`,
  ],
  ['different call', 'void()', 'call void @unknown(ptr null)', 'call void @alike(ptr null)'],
  ['different call', 'void()', 'call void @unknown(ptr null)', 'call void @unknown(ptr inreg null)'],
  [
    'above an acquire',
    'i64()',
    ...[`${ACQUIRE}; ${LOADS}`, `${LOADS}; ${ACQUIRE}`].map((body) => `br label %next; next:; ${body}; ret i64 %v`),
  ],
  [
    'above an acquire',
    'i64()',
    `${ACQUIRE}; ${LOADS}; ret i64 %v`,
    `${LOADS.replace('i64,', 'atomic i64,')} unordered, align 8; ${ACQUIRE}; ret i64 %v`,
  ],
  ['loops for ever', 'void()', OTHER, 'br label %loop; loop:; br label %loop'],
  ['out of bounds', 'void()', '', `${LOCAL}; %r = call i32 @memcmp(ptr %a, ptr @text, i64 4)`],
  [
    'out of bounds',
    'void()',
    '',
    '%a = alloca i8, i32 1000000000; call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 1000000001, i1 false)',
  ],
  ['constant memory', 'void(ptr noalias %p)', READS, `${READS}; store i8 %v, ptr %p`],
  ['the source keeps', 'void(ptr %p)', READS, 'call void @free(ptr %p)'],
  [
    'captures a pointer',
    'void(ptr %p)',
    ...Array(2).fill('store ptr %p, ptr getelementptr (i8, ptr @pair, i64 1), align 1'),
    'void(ptr captures(none) %p)',
  ],
  ['different pointer', 'void()', ...['%a', '%odd'].map((pointer) => `${LOCAL}; store ptr ${pointer}, ptr @variable; ${OTHER}`)],
  ['source has undef', 'i8()', '%a = alloca i8; %r = load i8, ptr %a; ret i8 %r', 'ret i8 poison'],
];

const verdictOn = (pair) => testComparisons([pairOf(...pair)], { prove: false, explain: false, inputs: 500 })[0];

for (const pair of RIGHT) test(`right: ${pair.join(' | ')}`, (t) => t.is(verdictOn(pair).verdict, 'tested'));

for (const [words, ...pair] of WRONG) {
  test(`wrong: ${pair.join(' | ')}`, (t) => {
    const { verdict, detail = '' } = verdictOn(pair);
    t.true(verdict === 'incorrect' && detail.includes(words), `${verdict}: ${detail}`);
  });
}

/** Each is wrong in a corner that only a proof covers. */
const UNPROVABLE = [
  [
    'i8(ptr addrspace(1) %p, ptr addrspace(2) %q)',
    ...['%v', '0'].map(
      (result) =>
        `store i8 0, ptr addrspace(1) %p; store i8 1, ptr addrspace(2) %q; %v = load i8, ptr addrspace(1) %p; ret i8 ${result}`,
    ),
  ],
  [
    'i1(ptr addrspace(1) %q, ptr %p)',
    ...['%c', 'false'].map(
      (result) => `${READS}; %w = load i8, ptr addrspace(1) %q; %c = icmp eq ptr addrspace(1) %q, null; ret i1 ${result}`,
    ),
  ],
  ['i8(i8 %x) nocreateundeforpoison', 'ret i8 poison', 'unreachable'],
  ['void()', '%w = load i64, ptr @private', '%v = load i64, ptr @variable; store i64 %v, ptr @variable'],
];

for (const pair of UNPROVABLE)
  test.serial(`no proof of ${pair.join(' | ')}`, async (t) => t.is(await obstacleToProof(pairOf(...pair), 5), 'a fault'));

/** These need no more than a proof's reading of the source. */
const PROVABLE = [
  computing(['float', '%r = fsub nsz float 1.0, 1.0', is('float', '-0.0')]),
  ['void()', 'call void @takes(ptr readonly @variable)', ''],
  ['void(ptr writeonly %p)', 'store i8 0, ptr %p'],
];

for (const pair of PROVABLE)
  test.serial(`a proof of ${pair.join(' | ')}`, async (t) => t.is(await obstacleToProof(pairOf(...pair), 5), undefined));

test('the judge decides nothing if one choice of the source cannot be followed', (t) => {
  const source =
    '%c = freeze i1 poison; br i1 %c, label %odd, label %out; odd:; %p = call ptr @realloc(ptr null, i64 0); ret i8 0; out:; ret i8 0';
  t.is(new Judge(pairOf('i8()', source, 'ret i8 1'), {}).judge(new GivenInput()).kind, 'undecided');
});

test('a workgroup, whose runs are long, is confirmed in one run only if no choice matters', (t) => {
  const judged = (build) => new Judge({ name: 'f', runsWorkgroup: () => true, build }, {}).judge(new GivenInput());
  const fault = (reason) => ({ kind: 'fault', reason });
  t.is(judged((b) => b.trapIf(b.choose(1), fault('for one choice'))).kind, 'cleared');
  t.is(judged((b) => b.trapIf(TRUE, { kind: 'limit', reason: 'planted' })).kind, 'undecided');
  const afterDoubt = judged((b) => {
    b.trapIf(b.not(b.choose(1)), fault('for the plainest choice'));
    b.trapIf(TRUE, fault('for the others'));
  });
  t.deepEqual(afterDoubt, { kind: 'confirmed', fault: fault('for the plainest choice') });
});
