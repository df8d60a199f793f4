// What real kernels use besides operations across lanes, against llc's code for it.
import { readFileSync } from 'node:fs';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { comparePrograms } from '../pairs.ts';
import { printProgram } from '../program.ts';
import { BARRIER, check, kernel, STORE, WHOLE } from './testing.ts';

const test = await testWithLlvm({ versions: [22] });
const OPTIONS = { ...WHOLE, inputs: 16, explain: false };

async function compiled(llvm, gpu, source) {
  const [{ after }] = await (await llcPass(llvm, { gpu, toolOptions: [] })).run([source]);
  return after;
}

const RESOURCE =
  '%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 256, i32 159744)';

/** Each has the GPU, a body that gives %r, and a change that gives it another meaning. */
const FEATURES = {
  'a saturating conversion to fp8': [
    'gfx942',
    `call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)
     %large = uitofp i32 %id to float
     %larger = fmul float %large, 100.0
     %r = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %larger, float 1.0, i32 0, i1 false)`,
    ['1473, i32 1', '1473, i32 0'],
  ],
  'a conversion from fp8 whose other bytes are undef': [
    'gfx950',
    `%byte = trunc i32 %id to i8
     %bytes = insertelement <4 x i8> undef, i8 %byte, i32 1
     %word = bitcast <4 x i8> %bytes to i32
     %float = call noundef float @llvm.amdgcn.cvt.f32.fp8(i32 %word, i32 1)
     %r = bitcast float %float to i32`,
    ['trunc i32 %id', 'trunc i32 %x'],
  ],
  'a dot product of bfloat': [
    'gfx1100',
    `%pair = bitcast i32 %x to <2 x bfloat>
     %addend = extractelement <2 x bfloat> %pair, i32 1
     %negated = fneg bfloat %addend
     %dot = call bfloat @llvm.amdgcn.fdot2.bf16.bf16(<2 x bfloat> %pair, <2 x bfloat> <bfloat 2.0, bfloat 3.0>, bfloat %negated)
     %bits = bitcast bfloat %dot to i16
     %r = zext i16 %bits to i32`,
    ['bfloat %negated)', 'bfloat %addend)'],
  ],
  'a compare-and-swap in a buffer': [
    'gfx1200',
    `${RESOURCE}
     %offset = shl i32 %id, 2
     %r = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 %n, i32 1, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)`,
    ['i32 %n, i32 1,', 'i32 1, i32 %n,'],
  ],
  'an exponential of a quotient that has an allowed error': [
    'gfx1200',
    `%float = uitofp i32 %id to float
     %quotient = fdiv float %float, 48.0, !fpmath !{float 2.5}
     %whole = call float @llvm.rint.f32(float %quotient)
     %rest = fsub float %quotient, %whole
     %power = call float @llvm.exp2.f32(float %rest)
     %sine = call float @llvm.sin.f32(float %power)
     %r = bitcast float %sine to i32`,
    ['fsub', 'fadd'],
  ],
  'pointers that are loaded as integers': [
    'gfx950',
    `%integers = load <2 x i64>, ptr addrspace(1) %in
     %bases = inttoptr <2 x i64> %integers to <2 x ptr addrspace(1)>
     %first = extractelement <2 x ptr addrspace(1)> %bases, i32 0
     %second = extractelement <2 x ptr addrspace(1)> %bases, i32 1
     store i32 7, ptr addrspace(1) %first, align 4294967296
     %r = load i32, ptr addrspace(1) %second, align 4294967296`,
    ['store i32 7', 'store i32 8'],
  ],
  'votes on comparisons': [
    'gfx942',
    `%float = sitofp i32 %x to float
     %first = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %x, i32 %id, i32 40)
     %second = call i64 @llvm.amdgcn.fcmp.i64.f32(float %float, float 2.0, i32 10)
     %both = xor i64 %first, %second
     %r = trunc i64 %both to i32`,
    ['i32 10)', 'i32 11)'],
  ],
  'volatile accesses of lanes that run in step, and a wait in assembly': [
    'gfx942',
    `%mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
     %next = xor i32 %id, 1
     %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %next
     store volatile i32 %x, ptr addrspace(3) %mine
     call void asm sideeffect "s_waitcnt lgkmcnt(0) ", ""()
     %r = load volatile i32, ptr addrspace(3) %theirs`,
    ['%id, 1', '%id, 2'],
  ],
};

/** The declarations of the intrinsics that it calls. */
const declarationsFor = (body) =>
  [...body.matchAll(/call (?:noundef )?(.*? @llvm\..*?)\((.*)\)$/gm)]
    .map(([, head, operands]) => `declare ${head}(${operands.replace(/ (<bfloat.*?>|[%\d][\w.]*|false)(?=,|$)/g, '')})`)
    .join('\n');

for (const [feature, [gpu, body, change]] of Object.entries(FEATURES)) {
  test(`llc's code is right for ${feature}, and not for a changed source`, async (t, llvm) => {
    const [source, other] = [body, body.replace(...change)].map((text) => kernel(`${text}\n${STORE}`, declarationsFor(text)));
    const code = await compiled(llvm, gpu, source);
    const { verdict, reason } = check(source, code, OPTIONS);
    t.is(verdict, 'tested', reason);
    t.is(check(other, code, OPTIONS).verdict, 'incorrect');
  });
}

test('an access that is in flight at a barrier is a fault only if another wave meets it', async (t, llvm) => {
  const verdictWithout = async (distance) => {
    const source = kernel(`%mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
      store i32 %x, ptr addrspace(3) %mine
      fence syncscope("workgroup") release\n ${BARRIER}\n fence syncscope("workgroup") acquire
      %other = xor i32 %id, ${distance}
      %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
      %r = load i32, ptr addrspace(3) %theirs\n ${STORE}`);
    const text = printProgram(await compiled(llvm, 'gfx942', source));
    const hasty = text.replace(/S_WAITCNT \d+\n(?=\s*S_BARRIER)/, 'S_NOP 0\n');
    t.not(hasty, text);
    return check(source, parseMir(hasty, 'f.mir', { gpu: 'gfx942' }), OPTIONS).verdict;
  };
  t.is(await verdictWithout(64), 'incorrect');
  t.is(await verdictWithout(1), 'tested');
});

test('a loop whose counter comes back to an earlier value never ends', async (t, llvm) => {
  const source = kernel(`br label %loop
    loop:
      %i = phi i32 [%id, %entry], [%next, %loop]
      %place = getelementptr i32, ptr addrspace(1) %out, i32 %i
      store i32 %x, ptr addrspace(1) %place
      %next = add i32 %i, 128
      %more = icmp slt i32 %next, 512
      br i1 %more, label %loop, label %end
    end:`);
  const code = await compiled(llvm, 'gfx942', source);
  const swinging = parseMir(printProgram(code).replace('V_ADD_U32_e32', 'V_SUB_U32_e32'), 'f.mir', { gpu: 'gfx942' });
  t.is(check(source, code, OPTIONS).verdict, 'tested');
  t.like(check(source, swinging, OPTIONS), { verdict: 'incorrect', detail: 'loops for ever' });
});

test("a wrong swizzle in Triton's transpose shows from IR against machine code", async (t, llvm) => {
  const read = (name) => parseModule(readFileSync(new URL(`../../../corpus/triton/${name}.ll`, import.meta.url), 'utf8'), name);
  for (const [name, verdict] of Object.entries({ transpose: 'tested', 'transpose-xor-as-add': 'incorrect' })) {
    const code = await compiled(llvm, 'gfx942', read(`${name}.tgt`));
    const [result] = testComparisons(comparePrograms(read(`${name}.src`), code), { inputs: 40, prove: false, explain: false });
    t.is(result.verdict, verdict, result.reason);
  }
});
