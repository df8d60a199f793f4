// The expected verdicts follow the calling convention in LLVM's AMDGPUUsage, and are model-labelled.
import { readFileSync } from 'node:fs';
import test from 'ava';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { printMir } from '../../amdgpu/syntax/print.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { buildProgram } from '../../decide/settings.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { comparePrograms } from '../pairs.ts';

const testWithLlc = await testWithLlvm();
const IDENTITY = parseModule('define i32 @f(i32 %x) {\n ret i32 %x\n}', 'f.ll');
const RETURN = 'S_SETPC_B64_return undef $sgpr30_sgpr31, implicit $vgpr0';

function code(lines, { gpu = 'gfx1100', header = '', llvmVersion = 22 } = {}) {
  const body = lines.map((line) => `    ${line}\n`).join('');
  return parseMir(`---\nname: f\n${header}\nbody: |\n  bb.0:\n${body}...\n`, 'f.mir', { gpu, llvmVersion });
}

function outcome(before, after, names, inputs = 3000) {
  const [{ verdict, detail, reason }] = testComparisons(comparePrograms(before, after, names), { inputs, prove: false });
  return verdict === 'incorrect' ? (detail ?? reason) : verdict;
}

const returning = test.macro((t, lines, expected, options) =>
  t.regex(outcome(IDENTITY, code([...lines, RETURN], options)), expected),
);
const FINE = /^tested$/;
const SAVE = (register, offset = 0) => `SCRATCH_STORE_DWORD_SADDR ${register}, $sgpr32, ${offset}, 0`;
const RESTORE = (register, offset = 0) => `${register} = SCRATCH_LOAD_DWORD_SADDR $sgpr32, ${offset}, 0`;
const WAITS = ['S_WAITCNT 0', 'S_WAITCNT_VSCNT undef $sgpr_null, 0'];
const inOtherLanes = (line) => ['$sgpr4 = S_XOR_SAVEEXEC_B32 -1', line, '$exec_lo = S_MOV_B32 $sgpr4'];

test('a callee-saved VGPR must be kept', returning, ['$vgpr40 = V_MOV_B32_e32 1'], /preserve \$vgpr40/);
test('the VGPRs between them are free', returning, ['$vgpr48 = V_MOV_B32_e32 1'], FINE);
test('a saved one may be used', returning, [SAVE('$vgpr40'), '$vgpr40 = V_MOV_B32_e32 1', RESTORE('$vgpr40'), ...WAITS], FINE);
test(
  'also where a second lane is followed and is off',
  returning,
  [SAVE('$vgpr40'), '$vgpr40 = V_MOV_B32_e32 1', '$sgpr4 = V_READFIRSTLANE_B32 $vgpr40', RESTORE('$vgpr40'), ...WAITS],
  FINE,
);
test('s40 is free from LLVM 21 on', returning, ['$sgpr40 = S_MOV_B32 1'], FINE);
test('s40 is callee-saved before', returning, ['$sgpr40 = S_MOV_B32 1'], /preserve \$sgpr40/, { llvmVersion: 20 });
test('s0 holds the scratch descriptor on gfx9', returning, ['$sgpr0 = S_MOV_B32 1'], /preserve \$sgpr0/, { gpu: 'gfx900' });
test('the return address must be kept', returning, ['$sgpr31 = S_MOV_B32 0'], /returns to another address/);
test('so must the stack pointer', returning, ['$sgpr32 = S_ADD_I32 $sgpr32, 16'], /restore the stack pointer/);
test('the stack pointer has 16 bytes of alignment', returning, ['$sgpr32 = S_AND_B32 $sgpr32, -16'], FINE);
test('and no more', returning, ['$sgpr32 = S_AND_B32 $sgpr32, -32'], /restore the stack pointer/);
test("below it lies the caller's frame", returning, [SAVE('$vgpr0', -4), ...WAITS], /caller's stack frame/);
test('the rounding mode must be restored', returning, ['S_ROUND_MODE 1'], /restore MODE/);
test(
  'MODE may be saved and restored',
  returning,
  ['$sgpr4 = S_GETREG_B32 14337', 'S_DENORM_MODE 0', 'S_SETREG_B32 $sgpr4, 14337'],
  FINE,
);

const WHOLE_MODE = 63489;
const SATURATE = 'S_SETREG_IMM32_B32 1, 1473';
test('so must the bits of MODE that are not modelled', returning, [SATURATE], /restore MODE/);
test(
  'which a copy of the whole register does',
  returning,
  [`$sgpr4 = S_GETREG_B32 ${WHOLE_MODE}`, SATURATE, `S_SETREG_B32 $sgpr4, ${WHOLE_MODE}`],
  FINE,
);

test('a sum is rounded as MODE says', (t) => {
  const sum = parseModule('define float @f(float %x, float %y) {\n %r = fadd float %x, %y\n ret float %r\n}', 'f.ll');
  const rounded = (mode) => code([`S_ROUND_MODE ${mode}`, '$vgpr0 = V_ADD_F32_e32 $vgpr0, $vgpr1', 'S_ROUND_MODE 0', RETURN]);
  t.is(outcome(sum, rounded(0b0011)), 'Value mismatch');
  t.is(outcome(sum, rounded(0b1100)), 'tested');
});

const SPILL_THROUGH =
  'BUFFER_STORE_DWORD_OFFSET $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 0, 0, 0 :: (store (s32), addrspace 5)';
const withBase = (value) => [
  '$sgpr4 = COPY $sgpr0',
  `$sgpr0 = S_MOV_B32 ${value}`,
  SPILL_THROUGH,
  '$sgpr0 = COPY $sgpr4',
  WAITS[0],
];
test('a spill goes through the descriptor', returning, withBase('$sgpr4'), FINE, { gpu: 'gfx900' });
test('which must be right at that moment', returning, withBase(0), /another scratch descriptor/, { gpu: 'gfx900' });

const SPILL = '$vgpr1 = V_WRITELANE_B32 0, 3, $vgpr1';
test('a write to one lane may hit a lane that is off', returning, [SPILL], /lane that its caller has switched off/);
test(
  'unless those are saved',
  returning,
  [...inOtherLanes(SAVE('$vgpr1')), SPILL, ...inOtherLanes(RESTORE('$vgpr1')), ...WAITS],
  FINE,
);

test('before it has a prologue, a function may use callee-saved registers', (t) => {
  t.is(outcome(IDENTITY, code(['$vgpr40 = V_MOV_B32_e32 1', 'SI_RETURN implicit $vgpr0'])), 'tested');
});

test('before that, only what the return names, and is not marked dead, is a result', (t) => {
  const copies = ['%0:vgpr_32 = COPY $vgpr0', '$vgpr0 = COPY %0', 'SI_RETURN implicit $vgpr0'];
  const changed = (from, to) => outcome(IDENTITY, code(copies.map((line) => line.replace(from, to))));
  t.is(changed('', ''), 'tested');
  t.is(changed(' implicit $vgpr0', ''), 'Value mismatch');
  t.is(changed('implicit', 'implicit undef'), 'Value mismatch');
  t.is(changed('$vgpr0 =', 'dead $vgpr0 ='), 'Value mismatch');
});

test('an operand that is marked undef is so until the code is finished', (t) => {
  const move = '$vgpr0 = V_MOV_B32_e32 undef $vgpr0';
  t.is(outcome(IDENTITY, code([move, 'SI_RETURN implicit $vgpr0'])), 'Value mismatch');
  t.is(outcome(IDENTITY, code([move, RETURN])), 'tested');
});

test("a shader's result has its own register too", (t) => {
  const shader = parseModule('define amdgpu_vs float @f(float %x) {\n ret float %x\n}', 'f.ll');
  const inRegister = (name) =>
    code(['$vgpr1 = COPY $vgpr0', '$vgpr0 = V_MOV_B32_e32 0', `${name} = COPY $vgpr1`, `SI_RETURN_TO_EPILOG ${name}`]);
  t.is(outcome(shader, inRegister('$vgpr0')), 'tested');
  t.is(outcome(shader, inRegister('$vgpr2')), 'Value mismatch');
});

test('a function may not end the program', (t) => {
  t.regex(outcome(IDENTITY, code(['S_ENDPGM 0, implicit $vgpr0'])), /must return to its caller/);
});

test('a pass must keep what its source keeps, and no more', (t) => {
  const using = (register, value) => code([`${register} = V_MOV_B32_e32 ${value}`, RETURN]);
  t.regex(outcome(using('$vgpr1', 1), using('$vgpr40', 1)), /preserve \$vgpr40/);
  t.is(outcome(using('$vgpr40', 1), using('$vgpr40', 2)), 'tested');
});

test('a last copy to a physical register is a result', (t) => {
  const ending = (opcode) => code([`%0:vgpr_32 = ${opcode} $vgpr1`, '$vgpr0 = COPY %0']);
  t.is(outcome(ending('V_MOV_B32_e32'), ending('COPY')), 'tested');
  t.is(outcome(ending('V_MOV_B32_e32'), ending('V_NOT_B32_e32')), 'Value mismatch');
});

const obstacle = (before, after) => buildProgram(comparePrograms(before, after)[0], 'prove', {}).remarks.incomplete;

test('what is not modelled stops a proof, by name', (t) => {
  t.is(obstacle(IDENTITY, code([RETURN])), undefined);
  t.regex(
    obstacle(IDENTITY, code([RETURN], { header: 'machineFunctionInfo:\n  isWholeWaveFunction: true' })),
    /isWholeWaveFunction/,
  );
  t.regex(obstacle(IDENTITY, code(['$vgpr1 = novel V_MOV_B32_e32 0', RETURN])), /the flag novel/);
  t.regex(obstacle(IDENTITY, code(['$vgpr1 = V_MOV_B32_e32 0, implicit-def $tba', RETURN])), /the register \$tba/);
  t.regex(obstacle(IDENTITY, code(['$vgpr1 = V_MOV_B32_e32 killed $vgpr0', RETURN])), /a killed register/);
});

test('a hazard stops a proof unless enough wait states lie between', (t) => {
  const waiting = (count) =>
    code(['S_SETREG_IMM32_B32 3, 2305', `S_NOP ${count}`, '$sgpr5 = S_GETREG_B32 2305', RETURN], { gpu: 'gfx900' });
  const plain = code([RETURN], { gpu: 'gfx900' });
  t.is(obstacle(plain, waiting(1)), undefined);
  t.regex(obstacle(plain, waiting(0)), /hazard between S_SETREG_IMM32_B32 and S_GETREG_B32/);
  t.regex(outcome(waiting(1), waiting(0), undefined, 10), /too few wait states/);
});

const CALLS = parseModule(readFileSync(new URL('fixtures/calls.ll', import.meta.url), 'utf8'), 'calls.ll');

async function compiledCalls(llvm, gpu, ...toolOptions) {
  const [{ after }] = await (await llcPass(llvm, { gpu, triple: 'amdgcn', toolOptions })).run([CALLS]);
  return after;
}

for (const [gpu, level] of [
  ['gfx900', '-O2'],
  ['gfx1200', '-O0'],
]) {
  testWithLlc(`the calls that llc makes for ${gpu} at ${level} agree with the IR`, async (t, llvm) => {
    const results = testComparisons(comparePrograms(CALLS, await compiledCalls(llvm, gpu, level)), { inputs: 200, prove: false });
    t.deepEqual(
      results.filter(({ verdict }) => verdict !== 'tested'),
      [],
    );
  });
}

testWithLlc('a function can be shown as assembly, without its neighbours', async (t, llvm) => {
  const assembly = await (await llcPass(llvm, { gpu: 'gfx900', triple: 'amdgcn' })).assemblyOf(CALLS, 'known');
  t.regex(assembly, /^ {2}s_waitcnt .*\n {2}v_mul_lo_u32 v0, v0, v0\n {2}s_setpc_b64 s\[30:31]\n$/);
});

/** Each changes the first match in llc's code for one function. */
const FAULTS = [
  ['a value is kept in a register that the callee may clobber', 'keeps_across', /\$vgpr40/g, '$vgpr20'],
  ['the stack pointer is not moved past the frame', 'keeps_across', /^.*\$sgpr32 = .*S_ADD.*\n/m, ''],
  ['the return address is not restored', 'keeps_across', /^.*\$sgpr30 = V_READLANE.*\n/m, ''],
  ['another function is called', 'keeps_across', /@known/g, '@unknown'],
  ['a call is left out', 'around_memory', /^.*SI_CALL.*\n/m, ''],
  ['a store that the callee would see is left out', 'around_memory', /^.*GLOBAL_STORE.*\n/m, ''],
  ['a local is not filled before it is lent', 'lends_local', /^.*_STORE.*\$vgpr0,.*\n/m, ''],
  ['an argument is not extended', 'narrow_values', 'V_BFE_I32', 'V_BFE_U32'],
  ['an argument is not put on the stack', 'on_the_stack', /^.*_STORE.*into stack.*\n/m, ''],
  ["the work-item's id is lost", 'tail', /^.*SI_TCRETURN/m, '    $vgpr31 = V_MOV_B32_e32 0\n$&'],
];

testWithLlc('faults around calls are found, against the IR and against the right code', async (t, llvm) => {
  const right = await compiledCalls(llvm, 'gfx900');
  for (const [what, name, from, to] of FAULTS) {
    const text = printMir({
      ...right,
      irText: undefined,
      ir: undefined,
      functions: new Map([[name, right.functions.get(name)]]),
    });
    const wrong = { ...right, functions: parseMir(text.replace(from, to), 'wrong.mir').functions };
    for (const before of [CALLS, right]) {
      const [{ verdict }] = testComparisons(comparePrograms(before, wrong, [name]), {
        inputs: 200,
        prove: false,
        explain: false,
      });
      t.is(verdict, 'incorrect', `${what}, against ${before.language}`);
    }
  }
});

const AROUND_CALL = parseModule(
  `declare void @g(i32)
  define i32 @f(ptr addrspace(3) %p) {
    %x = load i32, ptr addrspace(3) %p
    call void @g(i32 %x)
    %y = load i32, ptr addrspace(3) %p
    ret i32 %y
  }`,
  'f.ll',
);

testWithLlc('up to gfx8, a callee keeps the size of LDS in M0', async (t, llvm) => {
  const [{ after }] = await (await llcPass(llvm, { gpu: 'gfx600' })).run([AROUND_CALL]);
  t.is(outcome(AROUND_CALL, after, undefined, 200), 'tested');
});

test('a function gets it from its caller', (t) => {
  const loading = parseModule(
    'define i32 @f(ptr addrspace(3) %p) {\n %x = load i32, ptr addrspace(3) %p\n ret i32 %x\n}',
    'f.ll',
  );
  const read = ['$vgpr0 = DS_READ_B32 $vgpr0, 0, 0, implicit $m0', 'S_WAITCNT 0', RETURN];
  t.is(outcome(loading, code(read, { gpu: 'gfx600' })), 'tested');
  t.is(outcome(loading, code(['$m0 = S_MOV_B32 16', ...read], { gpu: 'gfx600' })), 'Value mismatch');
});

test('a byval argument must be private', (t) => {
  const flat = parseModule('define i32 @f(ptr byval(i32) %p) {\n ret i32 0\n}', 'f.ll');
  t.is(outcome(flat, code(['$vgpr0 = V_MOV_B32_e32 0', RETURN])), 'unsupported');
});
