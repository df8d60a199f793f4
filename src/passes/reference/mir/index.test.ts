import test from 'ava';
import { onlyFunction } from '../../../amdgpu/assembly/edit.ts';
import { instructionsOf } from '../../../amdgpu/mir.ts';
import { parseMir } from '../../../amdgpu/syntax/parse.ts';
import { printMirInstruction } from '../../../amdgpu/syntax/print.ts';
import { MIR_REFERENCE_PASSES } from './index.ts';

/** What the pass makes of the lines, without the copies of the arguments `%v` and `%s`, and without implicit operands. */
async function rewritten(name, lines, gpu = 'gfx900') {
  const body = ['%v:vgpr_32 = COPY $vgpr0', '%s:sreg_32 = COPY $sgpr0', ...lines].map((line) => `    ${line}\n`).join('');
  const before = parseMir(`name: f\nbody: |\n  bb.0:\n${body}`, 'a.mir', { gpu });
  const [{ after = before }] = await MIR_REFERENCE_PASSES.find((pass) => pass.name === name).run([before]);
  return instructionsOf(onlyFunction(after))
    .slice(2)
    .map((present) => printMirInstruction({ ...present, implicit: [] }));
}

test('only the fixed revision makes -1 of x | -1', async (t) => {
  const lines = ['%0:vgpr_32 = V_MOV_B32_e32 -1', '%1:vgpr_32 = V_OR_B32_e32 %0, %v', '$vgpr0 = V_NOT_B32_e32 %v', 'S_NOP %1'];
  t.is((await rewritten('fold-imm-direct', lines))[0], '%1 = V_MOV_B32_e32 %v');
  t.is((await rewritten('fold-imm-fixed', lines))[0], '%1 = V_MOV_B32_e32 -1');
});

test('only the first revision discards a live SCC', async (t) => {
  const lines = ['%0:sreg_32 = S_MOV_B32 0', '%1:sreg_32 = S_OR_B32 %s, %0, implicit-def $scc'];
  t.deepEqual(await rewritten('fold-imm-ignore-scc', lines), ['%1 = COPY %s']);
  t.deepEqual(await rewritten('fold-imm-direct', lines), ['%1 = S_OR_B32 %s, 0']);
  t.deepEqual(await rewritten('fold-imm-direct', [lines[0], lines[1].replace('$scc', 'dead $scc')]), ['%1 = COPY %s']);
});

test('an immediate passes through a REG_SEQUENCE to its own half, and is simplified there only by refolding', async (t) => {
  const lines = [
    '%0:vgpr_32 = V_MOV_B32_e32 0',
    '%1:vreg_64 = REG_SEQUENCE %v, %subreg.sub0, %0, %subreg.sub1',
    '%2:vgpr_32 = V_XOR_B32_e64 %1.sub0, %1.sub1',
    '%3:vreg_64 = V_LSHLREV_B64_e64 1, %1',
  ];
  t.deepEqual((await rewritten('fold-imm-direct', lines)).slice(2), [
    '%2 = V_XOR_B32_e64 %1.sub0, 0',
    '%3 = V_LSHLREV_B64_e64 1, %1',
  ]);
  t.is((await rewritten('fold-imm-refold', lines))[2], '%2 = COPY %1.sub0');
});

test('the halves of a 64-bit immediate go where they can be encoded', async (t) => {
  const lines = ['%0:sreg_64 = S_MOV_B64_IMM_PSEUDO 21474836580', '%1:vgpr_32 = V_ADD3_U32_e64 %0.sub0, %0.sub1, %v'];
  t.is((await rewritten('fold-imm-fixed', lines)).at(-1), '%1 = V_ADD3_U32_e64 %0.sub0, 5, %v');
  t.is((await rewritten('fold-imm-fixed', lines, 'gfx1030')).at(-1), '%1 = V_ADD3_U32_e64 100, 5, %v');
});

test('two constants fold, with the shift amount modulo 32 and the operands of a REV opcode swapped', async (t) => {
  const lines = ['%0:vgpr_32 = V_MOV_B32_e32 -8', '%1:vgpr_32 = V_ASHRREV_I32_e32 33, %0', 'S_NOP %1'];
  t.deepEqual(await rewritten('fold-imm-fixed', lines), ['%1 = V_MOV_B32_e32 -4', 'S_NOP %1']);
});

test('a mask of the low half goes only as the first source, and only where the opcode clears the high half', async (t) => {
  const masking = (operands) => ['%0:vgpr_32 = V_ADD_F16_e32 %v, %v', `%1:vgpr_32 = V_AND_B32_e64 ${operands}`, 'S_NOP %1'];
  t.is((await rewritten('fold-zero-high-bits', masking('65535, %0'))).at(-1), 'S_NOP %0');
  t.is((await rewritten('fold-zero-high-bits', masking('%0, 65535'))).at(-1), 'S_NOP %1');
  t.is((await rewritten('fold-zero-high-bits', masking('65535, %0'), 'gfx1030')).at(-1), 'S_NOP %1');
});
