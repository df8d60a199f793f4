import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { machineCode } from '../../compare/testing.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';

const testWithLlc = await testWithLlvm();
const check = (before, after) => testComparisons(comparePrograms(before, after), { inputs: 200, prove: false })[0];

const global = (register, offset = 0) => `$vgpr${register} = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, ${offset}, 0`;
const flat = (register) => `$vgpr${register} = FLAT_LOAD_DWORD $vgpr0_vgpr1, 0, 0`;
const lds = (register) => `$vgpr${register} = DS_READ_B32_gfx9 $vgpr2, 0, 0`;
const scalar = (register) => `$sgpr${register} = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0`;
const STORE = 'GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 8, 0';
const USE = '$vgpr9 = V_MOV_B32_e32 $vgpr3';
const USE_SCALAR = '$vgpr9 = V_MOV_B32_e32 $sgpr8';
const OVERWRITE = '$vgpr3 = V_MOV_B32_e32 0';

// The immediates are those that llvm-mc gives for these waits.
const GFX9 = { vm0: 0x0f70, vm1: 0x0f71, vm16: 0x4f70, lgkm0: 0xc07f, lgkm1: 0xc17f };
const GFX11 = { vm0: 0x03f7, vm1: 0x07f7, lgkm0: 0xfc07, both1: 0x0417 };
const wait = (bits) => `S_WAITCNT ${bits}`;

/** What precedes the wait, the wait, what follows it, and whether that is enough. */
const CASES = [
  ['gfx900', [global(3)], '', USE, false],
  ['gfx900', [global(3)], wait(GFX9.vm0), USE, true],
  ['gfx900', [global(3)], wait(GFX9.lgkm0), USE, false],
  ['gfx900', [global(3)], wait(GFX9.vm16), USE, false],
  ['gfx900', [global(3), global(4)], wait(GFX9.vm1), USE, true],
  ['gfx900', [global(4), global(3)], wait(GFX9.vm1), USE, false],
  ['gfx900', [global(3), STORE], wait(GFX9.vm1), USE, true],
  ['gfx1100', [global(3), STORE], wait(GFX11.vm1), USE, false],
  ['gfx1100', [global(3)], wait(GFX11.vm0), USE, true],
  ['gfx1100', [global(3)], wait(GFX9.vm0), USE, false],
  ['gfx900', [lds(3), lds(4), scalar(8)], wait(GFX9.lgkm1), USE, true],
  ['gfx900', [lds(3), scalar(8)], wait(GFX9.lgkm1), USE, false],
  ['gfx900', [scalar(8), scalar(9)], wait(GFX9.lgkm1), USE_SCALAR, false],
  ['gfx900', [flat(3)], wait(GFX9.vm0), USE, false],
  ['gfx900', [global(3), flat(4)], wait(GFX9.vm1), USE, false],
  ['gfx1100', [flat(3), flat(4)], wait(GFX11.both1), USE, true],
  ['gfx1200', [global(3)], 'S_WAIT_LOADCNT 0', USE, true],
  ['gfx1200', [global(3)], 'S_WAIT_STORECNT 0', USE, false],
  ['gfx1200', [scalar(8)], 'S_WAIT_DSCNT 0', USE_SCALAR, false],
  ['gfx1200', [scalar(8)], 'S_WAIT_KMCNT 0', USE_SCALAR, true],
  ['gfx1200', [lds(3), global(4)], 'S_WAIT_LOADCNT_DSCNT 256', USE, true],
  ['gfx1200', [lds(3), global(4)], 'S_WAIT_LOADCNT_DSCNT 1', USE, false],
  ['gfx900', [global(3)], '', OVERWRITE, false],
  ['gfx900', [global(3)], '', global(3, 4), true],
  ['gfx900', [global(3)], '', lds(3), false],
  ['gfx1200', [global(3)], '', global(3, 4), false],
  ['gfx900', [global(3)], '', 'S_SETPC_B64_return undef $sgpr30_sgpr31, implicit $vgpr2', false],
  ['gfx900', [global(3)], '', 'S_ENDPGM 0, implicit $vgpr2', true],
  [
    'gfx900',
    ['$vgpr3 = GLOBAL_LOAD_SHORT_D16 $vgpr0_vgpr1, 0, 0, $vgpr3'],
    '',
    '$vgpr3 = DS_READ_U16_D16_HI $vgpr2, 0, 0, $vgpr3',
    true,
  ],
];

test('a wait covers a load by the rules of its generation', (t) => {
  for (const [gpu, loads, waits, next, isEnough] of CASES) {
    const [source, target] = ['S_WAITCNT 0', waits].map((between) =>
      machineCode([...loads, between, next, 'S_WAITCNT 0', 'S_ENDPGM 0, implicit $vgpr2'].join(';'), { gpu }),
    );
    const { verdict, detail = '' } = check(source, target);
    t.deepEqual(
      [verdict, /no wait/.test(detail)],
      isEnough ? ['tested', false] : ['incorrect', true],
      `${gpu}: ${[loads, waits, next]}`,
    );
  }
});

function withoutFirstWait(code) {
  const [source, target] = [code, code.replace('S_WAITCNT 0', '')].map((text) => machineCode(text, { gpu: 'gfx900' }));
  return check(source, target).verdict;
}

test('a missing wait is a fault only on a path that a run can take', (t) => {
  const guarded = (compare) =>
    `${global(3)}; ${compare} $sgpr6, 0, implicit-def $scc; S_CBRANCH_SCC0 %bb.2
    bb.1:; S_WAITCNT 0; ${USE}; bb.2:; S_WAITCNT 0; S_ENDPGM 0, implicit $vgpr3`;
  t.is(withoutFirstWait(guarded('S_CMP_EQ_U32')), 'incorrect');
  t.not(withoutFirstWait(guarded('S_CMP_LT_U32')), 'incorrect');
});

test('a load owns only the lanes that were active when it was issued', (t) => {
  const split = (second) =>
    `$vcc = V_CMP_EQ_U32_e64 $vgpr2, 0; $sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 $vcc; ${global(3)}; $exec = ${second}
    S_WAITCNT 0; ${OVERWRITE}; $exec = S_MOV_B64 $sgpr8_sgpr9; S_WAITCNT 0; S_ENDPGM 0, implicit $vgpr3`;
  t.is(withoutFirstWait(split('S_XOR_B64 $exec, $sgpr8_sgpr9')), 'tested');
  t.is(withoutFirstWait(split('S_MOV_B64 $sgpr8_sgpr9')), 'incorrect');
});

const SUM = parseModule(
  `define i32 @f(ptr addrspace(1) %p, ptr addrspace(3) %q, ptr addrspace(4) inreg %r) {
    %a = load i32, ptr addrspace(1) %p
    %b = load i32, ptr addrspace(3) %q
    %c = load i32, ptr addrspace(4) %r
    %ab = mul i32 %a, %b
    %abc = xor i32 %ab, %c
    ret i32 %abc
  }`,
  'sum.ll',
);

for (const gpu of ['gfx900', 'gfx1100', 'gfx1200']) {
  testWithLlc(`each wait that llc puts before a use on ${gpu} is needed`, async (t, llvm) => {
    const [{ after }] = await (await llcPass(llvm, { gpu })).run([SUM]);
    t.is(check(SUM, after).verdict, 'tested');
    const fn = after.functions.get('f');
    const [block] = fn.blocks;
    const waits = block.instructions.filter(({ opcode }) => /^S_WAIT(CNT|_(LOAD|DS|KM)CNT.*)$/.test(opcode));
    t.true(waits.length >= 2);
    for (const dropped of waits) {
      const blocks = [{ ...block, instructions: block.instructions.filter((instruction) => instruction !== dropped) }];
      t.is(check(SUM, { ...after, functions: new Map([['f', { ...fn, blocks }]]) }).verdict, 'incorrect');
    }
  });
}

testWithLlc('code needs no waits until llc has inserted them', async (t, llvm) => {
  const stages = await (await llcPass(llvm, { gpu: 'gfx900' })).stages(SUM);
  t.true(stages.some(({ pass }) => pass === 'si-insert-waitcnts'));
  t.deepEqual(new Set(stages.map(({ before, after }) => check(before, after).verdict)), new Set(['tested']));
  const { before } = stages.find(({ pass }) => pass === 'si-insert-waitcnts');
  t.is(check(SUM, { ...before, passes: undefined }).verdict, 'tested');
  t.is(check(before, { ...before, passes: ['si-insert-waitcnts'] }).verdict, 'incorrect');
});
