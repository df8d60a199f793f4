// The guards of operations across the lanes of a wave.
import test from 'ava';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { decide } from '../../src/decide/decide.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { parseModule } from '../../src/llvm/syntax/parse.ts';

/** `%to` is the work-item's own word of the output. */
const kernel = (body) =>
  parseModule(
    `target triple = "amdgcn-amd-amdhsa"
@tile = internal addrspace(3) global [128 x i32] poison
define amdgpu_kernel void @f(ptr addrspace(1) %out) "target-cpu"="gfx950" {
%id = call i32 @llvm.amdgcn.workitem.id.x()
%to = getelementptr i32, ptr addrspace(1) %out, i32 %id
${body.replaceAll('; ', '\n')}
ret void
}`,
    'f.ll',
  );

const OPTIONS = { inputs: 2, explain: false, launch: { groupSize: [64, 1, 1] } };

function verdictOn(source, target = `%other = add i32 %id, 1; ${source}`) {
  const comparisons = comparePrograms(kernel(source), kernel(target), ['f']);
  const [{ verdict, reason }] = testComparisons(comparisons, { ...OPTIONS, prove: false });
  return `${verdict}: ${reason}`;
}

const STORE = 'store i32 %r, ptr addrspace(1) %to';
const inHalf = (body, otherwise = '') =>
  `%low = icmp ult i32 %id, 32; br i1 %low, label %some, label %rest; some:; ${body}; br label %end; rest:; ${otherwise}; br label %end; end:`;
const product = (factor, addend) =>
  `%m = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float ${factor}, float 0.0, <4 x float> ${addend}, i32 0, i32 0, i32 0); ` +
  `%v = extractelement <4 x float> %m, i32 0; %r = bitcast float %v to i32; ${STORE}`;
const BARRIER = 'call void @llvm.amdgcn.s.barrier()';

/** A pattern for the verdict, the source, and the target if it differs. */
const ROWS = [
  [/^inconclusive.*should be uniform/, `%r = call i32 @llvm.amdgcn.readlane.i32(i32 %id, i32 %id); ${STORE}`],
  [/^inconclusive.*should be uniform/, `%r = call i32 @llvm.amdgcn.writelane.i32(i32 %id, i32 0, i32 0); ${STORE}`],
  [/^inconclusive.*switched off/, inHalf(`%r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %id); ${STORE}`)],
  [/^inconclusive.*switched off/, inHalf(product('0.0', 'zeroinitializer'))],
  [/^inconclusive.*switched off/, inHalf('%r = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) @tile)')],
  [/^inconclusive.*barrier/, inHalf(BARRIER, BARRIER)],
  [
    /^unsupported.*DPP control/,
    `%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %id, i32 511, i32 15, i32 15, i1 false); ${STORE}`,
  ],
  [/^unsupported.*of that field/, 'call void @llvm.amdgcn.s.setreg(i32 2, i32 0)'],
  [/^unsupported.*swizzle/, `%r = call i32 @llvm.amdgcn.ds.swizzle(i32 %id, i32 49152); ${STORE}`],
  [
    /^unsupported.*matrix product/,
    '%m = call <2 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float 0.0, float 0.0, <2 x float> zeroinitializer, i32 0, i32 0, i32 0)',
  ],
  [/^tested/, product('poison', 'zeroinitializer'), 'store i32 7, ptr addrspace(1) %to'],
  [/^tested/, product('0.0', 'undef'), 'store i32 undef, ptr addrspace(1) %to'],
  [/^tested/, `%r = load i32, ptr addrspace(3) @tile; ${STORE}`, 'store i32 7, ptr addrspace(1) %to'],
  [
    /^tested/,
    ...['%b', '63'].map((lane) =>
      inHalf(`%b = call i32 @llvm.amdgcn.ds.bpermute(i32 252, i32 %id); store i32 ${lane}, ptr addrspace(1) %to`),
    ),
  ],
];

for (const [pattern, ...pair] of ROWS) test(`${pattern}: ${pair.join(' | ')}`, (t) => t.regex(verdictOn(...pair), pattern));

test('a launch of a whole workgroup is never proved', async (t) => {
  const [before, after] = ['add', 'or'].map((opcode) => kernel(`%r = ${opcode} i32 %id, 0; ${STORE}`));
  const [result] = await decide(comparePrograms(before, after, ['f']), OPTIONS);
  t.like(result, { verdict: 'tested', reason: 'code whose lanes work together is only tested' });
});
