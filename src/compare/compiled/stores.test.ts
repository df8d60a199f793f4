import test from 'ava';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { decide } from '../../decide/decide.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { comparePrograms } from '../pairs.ts';

const testWithLlc = await testWithLlvm();
const storing = (header, attribute = '') =>
  parseModule(
    `define ${header} @f(ptr addrspace(1) ${attribute} %p, i32 %x) {\n store i32 %x, ptr addrspace(1) %p\n ret void\n}`,
    'f.ll',
  );

const OPTIONS = { inputs: 100, guided: true, undefInputs: false, proofSeconds: 20 };
const verdictOf = async (before, after) => (await decide(comparePrograms(before, after), OPTIONS))[0].verdict;

function code(...lines) {
  const body = [...lines, 'S_WAITCNT 0', 'S_SETPC_B64_return undef $sgpr30_sgpr31'].map((line) => `    ${line}\n`).join('');
  return parseMir(`---\nname: f\nbody: |\n  bb.0:\n${body}...\n`, 'f.mir', { gpu: 'gfx900', llvmVersion: 22 });
}

const STORE = 'GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0';

test('a store is proved', async (t) => t.is(await verdictOf(storing('void'), code(STORE)), 'proved'));

test('a store of bytes that the source leaves alone is not, even where it may be allowed', async (t) => {
  const wide = code(
    '$vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0',
    'S_WAITCNT 0',
    'GLOBAL_STORE_DWORDX2 $vgpr0_vgpr1, $vgpr2_vgpr3, 0, 0',
  );
  t.is(await verdictOf(storing('void', 'align 8'), wide), 'incorrect');
  t.is(await verdictOf(storing('void', 'align 8 writable dereferenceable(4)'), wide), 'tested');
});

test('a store in the lanes that the caller has switched off is a fault', async (t) => {
  const everywhere = code('$sgpr4_sgpr5 = S_OR_SAVEEXEC_B64 -1', STORE, '$exec = S_MOV_B64 $sgpr4_sgpr5');
  t.is(await verdictOf(storing('void'), everywhere), 'incorrect');
});

testWithLlc("a kernel's store is proved, since it cannot hit the kernel's arguments", async (t, llvm) => {
  const kernel = storing('amdgpu_kernel void');
  const [{ after }] = await (await llcPass(llvm, { gpu: 'gfx942' })).run([kernel]);
  t.is(await verdictOf(kernel, after), 'proved');
});

test('up to gfx8, returning with a limit on LDS in M0 stops a proof', async (t) => {
  const empty = parseModule('define void @f() {\n ret void\n}', 'f.ll');
  const setting = (size) => ({ ...code(`$m0 = S_MOV_B32 ${size}`), gpu: 'gfx600' });
  t.is(await verdictOf(empty, setting(-1)), 'proved');
  t.is(await verdictOf(empty, setting(16)), 'tested');
});
