// What has no model is refused, and never guessed at.
import test from 'ava';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { pairsAmong } from '../support/pairs.ts';

const pairOf = pairsAmong(`
target datalayout = "p7:160:256:256:32-p8:128:128-p10:8:8-p11:16:16"
@tiny = addrspace(10) global i8 0
@vast = addrspace(11) global [40000 x i8] zeroinitializer
@patchy = constant { i8, [5000 x i8] } { i8 1, [5000 x i8] undef }
declare void @other()
declare void @takes(ptr)
declare i32 @personality(...)
declare void @__atomic_load(i64, ptr, ptr, i32)
declare i64 @oddAllocator(i64) allockind("alloc")
`);

const BYTES = '<2 x b16> zeroinitializer';

/** Words of the reason, the body, and the signature if it is not the usual one. */
const REFUSED = [
  ['an atomic call with a size', 'call void @__atomic_load(i64 %x, ptr %p, ptr %p, i32 0)'],
  ['an atomic call with a size', 'call void @__atomic_load(i64 65, ptr %p, ptr %p, i32 0)'],
  ['allockind on a function', '%r = call i64 @oddAllocator(i64 1)'],
  ['operand bundle "deopt"', 'call void @other() ["deopt"()]'],
  ['"homemade" bundle', 'call void @llvm.assume(i1 true) ["homemade"(ptr %p)]'],
  ['intrinsic llvm.vector.reverse', `%r = call <2 x b16> @llvm.vector.reverse.v2b16(${BYTES})`],
  ['intrinsic llvm.homemade', 'call void @llvm.homemade()'],
  ['a byval argument of more', 'call void @takes(ptr byval([1025 x i8]) %p)'],
  ['an exception of type i128', 'resume i128 0', 'void() personality ptr @personality'],
  ['instruction callbr', 'callbr void asm "", ""() to label %next []; next:'],
  [
    'instruction cleanuppad',
    'invoke void @other() to label %ok unwind label %pad; pad:; %c = cleanuppad within none []; unreachable; ok:',
    'void() personality ptr @personality',
  ],
  ['a global with 8-bit pointers', 'store i8 1, ptr addrspace(10) @tiny'],
  ['half of address space 11', 'store i8 1, ptr addrspace(11) @vast'],
  ['a large undefined part', 'call void @takes(ptr @patchy)'],
  ['an allocation with 8-bit pointers', '%a = alloca i8, addrspace(10)'],
  ['alloca inalloca', '%a = alloca inalloca i8'],
  ['a volatile elementwise', 'store atomic volatile elementwise <2 x i32> zeroinitializer, ptr %p monotonic, align 8'],
  ['intrinsic llvm.is.constant', '%r = call i1 @llvm.is.constant.b16(b16 0)'],
  ['a volatile elementwise', '%v = load atomic volatile elementwise <2 x i32>, ptr %p monotonic, align 8'],
  ['select on <2 x b16>', `%r = select <2 x i1> zeroinitializer, ${BYTES}, ${BYTES}`],
  ['not whole bytes', '%r = freeze b3 poison'],
  ['addrspacecast from space 0 to 8', '%q = addrspacecast ptr %p to ptr addrspace(8)'],
  [
    'a masked access to lanes of i1',
    'call void @llvm.masked.store.v2i1.p0(<2 x i1> zeroinitializer, ptr %p, <2 x i1> splat (i1 true))',
  ],
  ['ptrauth', 'call void @takes(ptr ptrauth (ptr @other, i32 0))'],
  ['denormal mode "homemade"', '%r = fadd float %x, %x', 'void(float %x) "denormal-fp-math"="homemade"'],
  ['nofpclass(1, 2)', '%v = load float, ptr %p, !nofpclass !{i32 1, i32 2}'],
  ['ppc_fp128', '%r = fadd ppc_fp128 %x, %x', 'void(ppc_fp128 %x)'],
  ['type target("homemade")', '%r = freeze target("homemade") poison'],
  ['a value of more than', '%r = freeze <1024 x i2048> poison'],
];

function isRefused(t, words, comparison) {
  const [{ verdict, reason }] = testComparisons([comparison], { prove: false, inputs: 1 });
  t.true(verdict === 'unsupported' && reason.includes(words), `${verdict}: ${reason}`);
}

for (const [words, body, signature = 'void(ptr %p, i64 %x)'] of REFUSED)
  test(`refused: ${body}: ${words}`, (t) => {
    for (const pair of [
      [body, ''],
      ['', body],
    ])
      isRefused(t, words, pairOf(signature, ...pair));
  });

test('refused: the address of a block that a pass has renamed, once others can see it', (t) => {
  const handingOut = (label) => `call void @takes(ptr blockaddress(@SELF, %${label})); br label %${label}; ${label}:`;
  isRefused(t, 'only one side has', pairOf('void()', handingOut('old'), handingOut('new')));
});
