import test from 'ava';
import { comparePrograms } from '../../../compare/pairs.ts';
import { machineCode } from '../../../compare/testing.ts';
import { testComparisons } from '../../../decide/search/examine.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import { llcPass } from '../../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../../passes/toolchain/testing.ts';

const testWithLlc = await testWithLlvm();
const check = (before, after) => testComparisons(comparePrograms(before, after), { inputs: 500, prove: false, guided: false });

function verdictOn(ir, code, gpu = 'gfx900', features = []) {
  const target = machineCode(`${code}; S_WAITCNT 0; S_SETPC_B64_return undef $sgpr30_sgpr31, implicit $vgpr0`, { gpu, features });
  return check(parseModule(ir, 'f.ll'), target)[0].verdict;
}

const loadAt = (space, offset, align = 4) => `define i32 @f(ptr addrspace(${space}) %p) {
  %q = getelementptr i8, ptr addrspace(${space}) %p, i32 ${offset}
  %r = load i32, ptr addrspace(${space}) %q, align ${align}
  ret i32 %r
}`;

test('an offset is cut to its field', (t) => {
  // The ranges are those that llvm-mc accepts.
  for (const [gpu, opcode, lowest, highest] of [
    ['gfx900', 'GLOBAL', -4096, 4095],
    ['gfx900', 'FLAT', 0, 4095],
    ['gfx1030', 'GLOBAL', -2048, 2047],
    ['gfx1200', 'FLAT', -(2 ** 23), 2 ** 23 - 1],
  ]) {
    const verdicts = [lowest - 1, lowest, highest, highest + 1].map((offset) =>
      verdictOn(loadAt(opcode === 'FLAT' ? 0 : 1, offset), `$vgpr0 = ${opcode}_LOAD_DWORD $vgpr0_vgpr1, ${offset}, 0`, gpu),
    );
    t.deepEqual(verdicts, ['incorrect', 'tested', 'tested', 'incorrect'], `${gpu} ${opcode}`);
  }
});

test('before gfx9, LDS needs M0 and alignment', (t) => {
  const read = (m0) => `$m0 = S_MOV_B32 ${m0}; $vgpr0 = DS_READ_B32 $vgpr0, 0, 0`;
  t.is(verdictOn(loadAt(3, 0), read(-1), 'gfx803'), 'tested');
  t.is(verdictOn(loadAt(3, 0), read(0), 'gfx803'), 'incorrect');
  t.is(verdictOn(loadAt(3, 0, 1), read(-1), 'gfx803'), 'incorrect');
});

test('a D16 load keeps the other half only without SRAM ECC', (t) => {
  const ir = `define <2 x i16> @f(ptr addrspace(1) %p, <2 x i16> %v) {
    %l = load i16, ptr addrspace(1) %p
    %r = insertelement <2 x i16> %v, i16 %l, i32 1
    ret <2 x i16> %r
  }`;
  const code = '$vgpr2 = GLOBAL_LOAD_SHORT_D16_HI $vgpr0_vgpr1, 0, 0, $vgpr2; S_WAITCNT 0; $vgpr0 = V_MOV_B32_e32 $vgpr2';
  t.is(verdictOn(ir, code), 'tested');
  t.is(verdictOn(ir, code, 'gfx906', ['-sramecc']), 'tested');
  t.is(verdictOn(ir, code, 'gfx906'), 'incorrect');
});

test('a load that the source does not make may fault, unless it was promised not to', (t) => {
  const ignoring = (promise) => `define i32 @f(ptr addrspace(1) ${promise} %p) {\n ret i32 0\n}`;
  const code = '$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0; $vgpr0 = V_MOV_B32_e32 0';
  t.is(verdictOn(ignoring('noundef'), code), 'incorrect');
  t.is(verdictOn(ignoring('dereferenceable(4)'), code), 'tested');
});

test('a load is invariant only if the source says so', (t) => {
  const ir = (metadata) => `define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
    store i32 1, ptr addrspace(1) %q
    %r = load i32, ptr addrspace(1) %p ${metadata}
    ret i32 %r
  }`;
  const code = `$vgpr4 = V_MOV_B32_e32 1; GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr4, 0, 0
    $vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0 :: (invariant load (s32), addrspace 1)`;
  t.is(verdictOn(ir(''), code), 'incorrect');
  t.is(verdictOn(ir(', !invariant.load !{}'), code), 'tested');
});

test('a byte may not be stored back unchanged', (t) => {
  const code = '$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0; S_WAITCNT 0; GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0';
  t.is(verdictOn(loadAt(1, 0), `${code}; $vgpr0 = V_MOV_B32_e32 $vgpr2`), 'incorrect');
});

const atomic = (name, space, operation, type) => `define ${type} @${name}(ptr addrspace(${space}) %p, ${type} %x) {
  %r = atomicrmw ${operation} ptr addrspace(${space}) %p, ${type} %x syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !{}
  ret ${type} %r
}`;

const SAMPLES = parseModule(
  `${atomic('sum', 1, 'fadd', 'float')}
  ${atomic('halves', 1, 'fadd', '<2 x half>')}
  ${atomic('brains', 1, 'fadd', '<2 x bfloat>')}
  ${atomic('least', 3, 'fmin', 'double')}
  ${atomic('shared', 3, 'fadd', 'float')}
  ${atomic('saturated', 1, 'usub_sat', 'i32')}
  define <2 x i32> @buffer(ptr addrspace(1) inreg %p, i32 inreg %size, i32 %offset, i32 %x) {
    %bytes = zext i32 %size to i64
    %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 %bytes, i32 159744)
    %aligned = and i32 %offset, -8
    call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %x, ptr addrspace(8) %buffer, i32 16, i32 0, i32 0)
    %r = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %buffer, i32 %aligned, i32 0, i32 0)
    ret <2 x i32> %r
  }
  declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
  declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32)
  declare <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8), i32, i32, i32)`,
  'samples.ll',
);

for (const gpu of ['gfx942', 'gfx1200']) {
  testWithLlc(`buffers and float atomics on ${gpu} agree with their IR`, async (t, llvm) => {
    const [{ after }] = await (await llcPass(llvm, { gpu, triple: 'amdgcn-amd-amdhsa' })).run([SAMPLES]);
    const failures = check(SAMPLES, after).filter(({ verdict }) => verdict !== 'tested');
    t.deepEqual(
      failures.map((result) => `${result.function}: ${result.reason} ${result.detail}`),
      [],
    );
  });
}
