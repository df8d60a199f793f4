import test from 'ava';
import { compareMachineFunctions } from '../../compare/mir/pair.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { parseMir } from '../syntax/parse.ts';

function side(code, gpu, mode) {
  const body = code.replace(/%\d(?= =)/g, '$&:vgpr_32').replaceAll('; ', '\n    ');
  const text = `---\nname: f\nmachineFunctionInfo: { mode: { ${mode} } }\nbody: |\n  bb.0:\n    ${body}\n...\n`;
  return { program: parseMir(text, 'test.mir', { gpu }), name: 'f' };
}

const gives = (verdict) =>
  test.macro((t, source, target, { gpu = 'gfx900', mode = 'ieee: true', shows = '%1' } = {}) => {
    const sides = [source, target].map((code) => side(`${code}; S_ENDPGM 0, implicit ${shows}`, gpu, mode));
    const [result] = testComparisons([compareMachineFunctions(...sides)], { inputs: 2000, prove: false });
    t.is(result.verdict, verdict, result.reason);
  });
const [accepts, refutes] = ['tested', 'incorrect'].map(gives);

const SUM = 'V_ADD_F32_e32 $vgpr0, $vgpr1';
test('a NaN may not become an infinity', refutes, `%1 = ${SUM}`, `%0 = ${SUM}; %1 = V_MIN_F32_e32 2139095040, %0`);

const CANONICAL = ['%0 = V_MAX_F32_e32 $vgpr0, $vgpr0; %1 = V_MIN_F32_e32 %0, $vgpr1', '%1 = V_MIN_F32_e32 $vgpr0, $vgpr1'];
test('a signalling NaN must be quieted before a minimum', refutes, ...CANONICAL);
test('but not outside IEEE mode', accepts, ...CANONICAL, { mode: 'ieee: false' });

const DOUBLED = [`%0 = ${SUM}; %1 = nsz V_MUL_F32_e32 1073741824, %0`, '%1 = V_ADD_F32_e64 0, $vgpr0, 0, $vgpr1, 0, 1'];
const FLUSHES = 'fp32-input-denormals: false, fp32-output-denormals: false';
test('omod doubles where denormals are flushed', accepts, ...DOUBLED, { mode: `ieee: false, ${FLUSHES}` });
test('omod is ignored in IEEE mode', refutes, ...DOUBLED, { mode: FLUSHES });
test('omod is ignored where denormals are kept', refutes, ...DOUBLED, { mode: 'ieee: false' });

const UNFUSED = '%0 = contract V_MUL_F32_e32 $vgpr0, $vgpr1; %1 = contract V_ADD_F32_e32 %0, $vgpr2';
const FUSED = '%1 = V_FMA_F32_e64 0, $vgpr0, 0, $vgpr1, 0, $vgpr2, 0, 0';
test('contract allows fusing', accepts, UNFUSED, FUSED);
test('nothing else does', refutes, UNFUSED.replaceAll('contract ', ''), FUSED);
test('a pass may not add contract', refutes, UNFUSED.replaceAll('contract ', ''), UNFUSED);
test('a pass may keep contract', accepts, UNFUSED, UNFUSED.replace('%0, $vgpr2', '$vgpr2, %0'));
test('contract does not allow another sum', refutes, UNFUSED, FUSED.replace('0, $vgpr2', '1, $vgpr2'));

const THERE_AND_BACK = '%0 = exact V_LSHRREV_B32_e32 2, $vgpr0; %1 = V_LSHLREV_B32_e32 2, %0';
test('the poison of a broken flag spreads', accepts, THERE_AND_BACK, '%1 = COPY $vgpr0');
test('without the flag there is none', refutes, THERE_AND_BACK.replace('exact ', ''), '%1 = COPY $vgpr0');

for (const [flag, instruction] of [
  ['nuw', 'V_ADD_U32_e32 $vgpr0, $vgpr1'],
  ['nsw', 'V_LSHLREV_B32_e32 3, $vgpr1'],
  ['exact', 'V_ASHRREV_I32_e32 3, $vgpr1'],
  ['disjoint', 'V_OR_B32_e32 $vgpr0, $vgpr1'],
  ['nnan', SUM],
  ['nsz', SUM],
]) {
  test(`a pass may not add ${flag}`, refutes, `%1 = ${instruction}`, `%1 = ${flag} ${instruction}`);
  test(`a pass may keep ${flag}`, accepts, `%1 = ${flag} ${instruction}`, `%0 = ${flag} ${instruction}; %1 = COPY %0`);
  test(`a pass may drop ${flag}`, accepts, `%1 = ${flag} ${instruction}`, `%1 = ${instruction}`);
}

test(
  'merging two sums may not keep the flag of one',
  refutes,
  '%0 = nuw V_ADD_U32_e32 $vgpr0, $vgpr1; %1 = V_ADD_U32_e32 $vgpr0, $vgpr1',
  '%0 = nuw V_ADD_U32_e32 $vgpr0, $vgpr1; %1 = COPY %0',
  { shows: '%0, implicit %1' },
);

const THREE_SUMS = [
  '%0 = V_XOR_B32_e32 $vgpr0, $vgpr1; %1 = V_XOR_B32_e32 %0, $vgpr2',
  '%1 = V_XOR3_B32_e64 $vgpr0, $vgpr1, $vgpr2',
];
test('a pass may use an opcode that the GPU has', accepts, ...THREE_SUMS, { gpu: 'gfx1030' });
test('but not one of another GPU', refutes, ...THREE_SUMS);
test('unless the source does', accepts, ...THREE_SUMS.toReversed().map((code) => `%2 = V_XNOR_B32_e32 0, $vgpr0; ${code}`));

const ON = (operands) => `$sgpr4 = S_AND_B32 $sgpr4, 1; S_SET_GPR_IDX_ON $sgpr4, ${operands}`;
const READ = '$vgpr4 = V_MOV_B32_indirect_read $vgpr0, implicit $vgpr0_vgpr1';
const [OFF, IN_V4] = ['S_SET_GPR_IDX_OFF', { shows: '$vgpr4' }];
const INDEXED = `${ON(1)}; ${READ}; ${OFF}`;
test('the index mode bears on any move', accepts, INDEXED, `${ON(1)}; $vgpr4 = V_MOV_B32_e32 $vgpr0; ${OFF}`, IN_V4);
test('only while it is on', refutes, INDEXED, `${ON(1)}; ${OFF}; ${READ}`, IN_V4);
test('and only on the operands that it names', refutes, INDEXED, `${ON(2)}; ${READ}; ${OFF}`, IN_V4);
