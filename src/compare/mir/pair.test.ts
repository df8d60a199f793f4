import test from 'ava';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { compareMachineFunctions } from './pair.ts';
import { testComparisons } from '../../decide/search/examine.ts';

function side(body, { gpu = 'gfx900', header = '' }) {
  const lines = body
    .trim()
    .split('\n')
    .map((line) => line.trim())
    .map((line) => (line.startsWith('bb.') ? `  ${line}` : `    ${line}`));
  const text = `---\nname: f\n${header}\nbody: |\n  bb.0:\n${lines.join('\n')}\n...\n`;
  return { program: parseMir(text, 'test.mir', { gpu }), name: 'f' };
}

/** The target is the source with one piece of text replaced. */
function check(source, [from, to], options = {}) {
  if (!source.includes(from)) throw new Error(`no ${from} in the source`);
  const comparison = compareMachineFunctions(side(source, options), side(source.replace(from, to), options));
  return testComparisons([comparison], { inputs: 3000, prove: false })[0];
}

const refutes = test.macro((t, ...pair) => t.is(check(...pair).verdict, 'incorrect'));
const accepts = test.macro((t, ...pair) => {
  const { verdict, reason, defined } = check(...pair);
  t.is(verdict, 'tested', reason);
  t.true(defined > 100);
});

const IF_ELSE = `
  %0:sreg_64 = V_CMP_LT_U32_e64 $vgpr0, $vgpr1
  %1:sreg_64 = SI_IF %0, %bb.2
  S_BRANCH %bb.1
bb.1:
  %2:vgpr_32 = COPY $vgpr0
bb.2:
  %3:vgpr_32 = PHI undef %9:vgpr_32, %bb.0, %2, %bb.1
  %4:sreg_64 = SI_ELSE %1, %bb.4
  S_BRANCH %bb.3
bb.3:
  %5:vgpr_32 = COPY $vgpr1
bb.4:
  %6:vgpr_32 = PHI %3, %bb.2, %5, %bb.3
  SI_END_CF %4
  SI_RETURN implicit %6`;

test('each lane takes its own way through a PHI', accepts, IF_ELSE, [
  IF_ELSE,
  '%6:vgpr_32 = V_MIN_U32_e32 $vgpr0, $vgpr1\nSI_RETURN implicit %6',
]);
test('a PHI is defined in lanes that skipped the undefined edge', refutes, IF_ELSE, [
  IF_ELSE,
  '%6:vgpr_32 = V_MAX_U32_e32 $vgpr0, $vgpr1\nSI_RETURN implicit %6',
]);
test('one lane cannot stand for the others on a divergent path', refutes, IF_ELSE, [
  '%5:vgpr_32 = COPY $vgpr1\nbb.4:\n  %6:vgpr_32 = PHI %3, %bb.2',
  '%5:sreg_32 = V_READFIRSTLANE_B32 $vgpr1\nbb.4:\n  %6:vgpr_32 = PHI %3, %bb.2',
]);

test('exec must be restored on return', (t) => {
  t.like(check(IF_ELSE, ['SI_END_CF %4', '']), { verdict: 'incorrect', detail: 'exec differs on return' });
});

test('a counterexample shows exec and each lane', (t) => {
  const { input, difference } = check('%0:vgpr_32 = COPY $vgpr0\nS_ENDPGM 0, implicit %0', [
    'vgpr_32 = COPY',
    'sreg_32 = V_READFIRSTLANE_B32',
  ]).counterexample;
  t.regex(input.find(({ label }) => label === 'exec').text, /^0x[\da-f]{16}$/);
  t.regex(input.find(({ label }) => label === '$vgpr0').text, /^0x\w{8} in lane \d+, 0x\w{8} in lane \d+$/);
  t.regex(difference[0].text, /^source 0x\w{8}, target 0x\w{8} in lane \d+$/);
});

const SPILL = `
  $vgpr2 = V_WRITELANE_B32 $sgpr4, 0, undef $vgpr2
  $vgpr2 = V_WRITELANE_B32 $sgpr5, 1, $vgpr2
  $sgpr10_sgpr11 = S_OR_SAVEEXEC_B64 -1
  SCRATCH_STORE_DWORD_SADDR $vgpr2, %stack.0, 0, 0
  $vgpr3 = SCRATCH_LOAD_DWORD_SADDR %stack.0, 0, 0
  $exec = S_MOV_B64 $sgpr10_sgpr11
  $sgpr6 = V_READLANE_B32 $vgpr3, 1
  S_ENDPGM 0, implicit $sgpr6`;
const WITH_SLOT = { gpu: 'gfx942', header: 'stack:\n  - { id: 0, size: 4, alignment: 4 }' };

test(
  'a scalar survives in a lane that is off',
  accepts,
  `$sgpr7 = COPY $sgpr4\nS_ENDPGM 0, implicit $sgpr5`,
  ['S_ENDPGM 0, implicit $sgpr5', SPILL],
  WITH_SLOT,
);
test(
  'a spilled scalar is lost unless every lane is saved',
  refutes,
  SPILL,
  ['S_OR_SAVEEXEC_B64 -1', 'S_MOV_B64 $exec'],
  WITH_SLOT,
);

const HALF = '%0:vgpr_32 = V_ADD_U16_e64 $vgpr0, $vgpr1, 0\n%1:vgpr_32 = V_AND_B32_e32 65535, %0\nS_ENDPGM 0, implicit %1';
test('gfx9 clears the other half of a 16-bit result', accepts, HALF, ['implicit %1', 'implicit %0']);
test('gfx10 does not clear it', refutes, HALF, ['implicit %1', 'implicit %0'], { gpu: 'gfx1030' });

const MOVE = '%0:sreg_64 = S_MOV_B64_IMM_PSEUDO -4096\nS_ENDPGM 0, implicit %0';
test('a 64-bit literal is what its encoding makes of it', refutes, MOVE, ['S_MOV_B64_IMM_PSEUDO', 'S_MOV_B64']);
test('unless the source already has it', accepts, `%1:vgpr_32 = COPY $vgpr0\n${MOVE.replace('_IMM_PSEUDO', '')}`, [
  'S_MOV_B64',
  'S_MOV_B64_IMM_PSEUDO',
]);

const DISJOINT = '%0:sreg_32 = disjoint S_OR_B32 $sgpr0, 4\nS_ENDPGM 0, implicit %0';
test('a pass may rely on a flag', accepts, DISJOINT, ['disjoint S_OR_B32', 'S_ADD_I32']);
test('but not without it', refutes, DISJOINT.replace('disjoint ', ''), ['S_OR_B32', 'S_ADD_I32']);

test('the payload of a NaN may change', accepts, '%0:vgpr_32 = V_MUL_F32_e32 $vgpr0, $vgpr1\nS_ENDPGM 0, implicit %0', [
  '$vgpr0, $vgpr1',
  '$vgpr1, $vgpr0',
]);

const [STORE, LOAD] = ['DS_WRITE_B32_gfx9 $vgpr0, $vgpr1, 0, 0', '%0:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, 4, 0'];
test('lanes that race show nothing', accepts, `${STORE}\n${LOAD}\nbb.1:\nS_ENDPGM 0, implicit %0`, [
  `${STORE}\n${LOAD}`,
  `${LOAD}\n${STORE}`,
]);
test('a lost store is a mismatch in memory', (t) => {
  t.like(check(`${STORE}\nS_ENDPGM 0`, [STORE, '']), { verdict: 'incorrect', reason: 'Mismatch in memory' });
});

test('an address in LDS is shown as an offset', (t) => {
  const { difference } = check(`$vgpr0 = V_MOV_B32_e32 16\n${STORE}\nS_ENDPGM 0`, [STORE, '']).counterexample;
  t.regex(difference[0].text, /^at offset 0x1[0-3] of addrspace\(3\)/);
});

test('an S_NOP shows its operands', refutes, 'S_NOP 0, implicit $vgpr0\nS_NOP 0, implicit $vgpr1\nS_ENDPGM 0', [
  'implicit $vgpr1',
  'implicit $vgpr0',
]);

test('with nothing to observe, nothing is said to pass', (t) => {
  const result = check('%0:vgpr_32 = V_NOT_B32_e32 $vgpr0\nS_ENDPGM 0', ['NOT', 'MOV']);
  t.is(result.verdict, 'inconclusive');
  t.regex(result.reason, /^nothing to compare/);
});

test('what is not modelled is refused by name', (t) => {
  const source = '%0:vgpr_32 = V_NOT_B32_e32 $vgpr0\nS_ENDPGM 0, implicit %0';
  t.like(check(source, ['V_NOT_B32', 'V_PRNG_B32']), { verdict: 'unsupported', reason: 'opcode V_PRNG_B32_e32' });
  t.like(check(source, ['$vgpr0', '$vgpr0, 1']), { verdict: 'unsupported', reason: 'V_NOT_B32_e32 with these operands' });
  t.like(check(source, ['$vgpr0', '$src_vccz']), { verdict: 'unsupported', reason: 'register $src_vccz' });
  t.like(check(source, ['%0', '%0'], { gpu: 'gfx1250' }), { verdict: 'unsupported', reason: 'GPU gfx1250' });
});
