import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { machineCode } from '../../compare/testing.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { parseMir } from '../syntax/parse.ts';
import { printMir } from '../syntax/print.ts';

const testWithLlc = await testWithLlvm();
const check = (before, after) => testComparisons(comparePrograms(before, after), { inputs: 100, prove: false, guided: false })[0];

const store = (offset, marks, data = '$vgpr2') =>
  `GLOBAL_STORE_DWORD $vgpr0_vgpr1, ${data}, ${offset}, 0 :: (${marks} (s32), addrspace 1)`;
const volatile = (offset) => store(offset, 'volatile store');
const load = (marks, bits = 0) => `$vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, ${bits} :: (${marks} (s32), addrspace 1)`;
const RELEASE_FENCE = 'ATOMIC_FENCE 5, 1';
const FULL_FENCE = 'ATOMIC_FENCE 7, 1';

/** A source, a target, and the fault that it has, if any. */
const PAIRS = [
  [[volatile(0), volatile(4)], [volatile(4), volatile(0)], /out of order/],
  [[volatile(0), volatile(0)], [volatile(0)], /lacks a volatile/],
  [[volatile(0)], [volatile(0), volatile(0)], /repeats/],
  [[load('volatile load')], [], /lacks a volatile/],
  [[volatile(0), store(4, 'store')], [store(4, 'store'), volatile(0)], undefined],
  [[store(0, 'store release')], [store(0, 'store monotonic')], /weaker/],
  [[store(0, 'store release')], [store(0, 'store syncscope("agent") release')], /weaker/],
  [[store(0, 'store monotonic')], [store(0, 'store seq_cst')], undefined],
  [[load('load monotonic', 1)], [load('load monotonic', 0)], /cache bits/],
  [[load('load syncscope("workgroup") monotonic', 1)], [load('load syncscope("workgroup") monotonic', 0)], undefined],
  [[RELEASE_FENCE, store(0, 'store monotonic')], [store(0, 'store monotonic'), RELEASE_FENCE], /lacks an atomic|fence/],
  [[RELEASE_FENCE, RELEASE_FENCE], [RELEASE_FENCE], undefined],
  [[RELEASE_FENCE, FULL_FENCE], [FULL_FENCE], undefined],
  [[FULL_FENCE, RELEASE_FENCE], [RELEASE_FENCE], /weaker/],
  [[RELEASE_FENCE, store(0, 'store'), RELEASE_FENCE], [RELEASE_FENCE, store(0, 'store')], /lacks a fence/],
  [
    [store(4, 'store'), 'S_WAITCNT 0', store(0, 'store monotonic'), 'S_WAITCNT 0'],
    [store(4, 'store'), store(0, 'store monotonic'), 'S_WAITCNT 0'],
    /earlier accesses/,
  ],
  [
    [load('load monotonic', 1), 'S_WAITCNT 0', 'BUFFER_WBINVL1_VOL', store(4, 'store')],
    [load('load monotonic', 1), 'S_WAITCNT 0', store(4, 'store'), 'BUFFER_WBINVL1_VOL'],
    /invalidate/,
  ],
];

test('a pass keeps the number, the order and the strength of volatile and atomic accesses', (t) => {
  for (const [source, target, fault] of PAIRS) {
    const sides = [source, target].map((lines) =>
      machineCode([...lines, 'S_ENDPGM 0, implicit $vgpr2'].join(';'), { gpu: 'gfx900' }),
    );
    const { verdict, detail = '' } = check(...sides);
    t.is(verdict, fault ? 'incorrect' : 'tested', `${target}: ${detail}`);
    if (fault) t.regex(detail, fault);
  }
});

const HANDOVER = parseModule(
  `define i32 @f(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %x) {
    store i32 %x, ptr addrspace(1) %data
    fence syncscope("agent") release
    store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
    %answer = getelementptr i32, ptr addrspace(1) %flag, i32 1
    %seen = load atomic i32, ptr addrspace(1) %answer syncscope("agent") acquire, align 4
    %reply = getelementptr i32, ptr addrspace(1) %data, i32 1
    %r = load i32, ptr addrspace(1) %reply
    ret i32 %r
  }`,
  'handover.ll',
);

const without = (opcode) => [new RegExp(`^ +${opcode}.*\n`, 'm'), ''];
const UNCACHED = [/(GLOBAL_LOAD_DWORD .*, 4), \d+/, '$1, 0'];

/** Each is a step of the sequences in AMDGPUUsage. */
const STEPS = {
  gfx900: [UNCACHED, without('BUFFER_WBINVL1_VOL'), without('S_WAITCNT 3952')],
  gfx942: [UNCACHED, without('BUFFER_WBL2'), without('S_WAITCNT 3952'), [/BUFFER_INV 16/, 'BUFFER_INV 1']],
  gfx1030: [[UNCACHED[0], '$1, 1'], without('BUFFER_GL0_INV'), without('BUFFER_GL1_INV'), without('S_WAITCNT_VSCNT')],
  gfx1200: [UNCACHED, without('S_WAIT_STORECNT'), [/GLOBAL_INV 16/, 'GLOBAL_INV 8']],
};

for (const [gpu, steps] of Object.entries(STEPS)) {
  testWithLlc(`a release and an acquire need each step that llc gives them on ${gpu}`, async (t, llvm) => {
    const [{ after }] = await (await llcPass(llvm, { gpu, triple: 'amdgcn-amd-amdhsa' })).run([HANDOVER]);
    const text = printMir({ ...after, ir: undefined });
    const verdictOn = (code) => check(HANDOVER, parseMir(code, 'f.mir')).verdict;
    t.is(verdictOn(text), 'tested');
    for (const [step, replacement] of steps) t.is(verdictOn(text.replace(step, replacement)), 'incorrect', String(step));
  });
}
