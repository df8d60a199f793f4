import { onlyFunction, withFunction } from '../../amdgpu/assembly/edit.ts';
import { isSameCode } from '../../amdgpu/assembly/same.ts';
import { instructionsOf } from '../../amdgpu/mir.ts';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { printMir } from '../../amdgpu/syntax/print.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from './llc.ts';
import { testWithLlvm } from './testing.ts';

const test = await testWithLlvm();

const opcodesOf = (module) => instructionsOf(onlyFunction(module)).map(({ opcode }) => opcode);
const ir = (body, header = 'i32 @f(i32 %x, i32 %y)') => parseModule(`define ${header} {\n${body}\n}`, 'a.ll');
const binary = (opcode) => ir(`%r = ${opcode} i32 %x, %y\nret i32 %r`);
const mir = (lines, before = '') =>
  parseMir(
    `${before}---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $vgpr0\n${lines.map((line) => `    ${line}\n`).join('')}`,
    'a.mir',
  );
const foldable = (value, before) =>
  mir(
    [
      '%x:vgpr_32 = COPY $vgpr0',
      `%7:sreg_32 = S_MOV_B32 ${value}`,
      '%2:vgpr_32 = V_XOR_B32_e64 %7, %x, implicit $exec',
      'S_ENDPGM 0, implicit %2',
    ],
    before,
  );
const STABLE = mir(['%5:vgpr_32 = COPY $vgpr0', 'S_ENDPGM 0, implicit %5']);
const BRANCHING = ir(`%p = alloca i32, addrspace(5)
  %c = icmp ult i32 %x, 7
  br i1 %c, label %then, label %end
then:
  store volatile i32 %y, ptr addrspace(5) %p
  %d = udiv i32 %y, %x
  br label %end
end:
  %r = phi i32 [ %d, %then ], [ 3, %0 ]
  ret i32 %r`);

test('a batch of IR comes back as machine code under the original names, and a crash stays with its program', async (t, llvm) => {
  const unselectable = ir('%r = call i32 @llvm.amdgcn.permlane64.i32(i32 %x)\nret i32 %r');
  const programs = [binary('xor'), unselectable, binary('mul')];
  const [xor, crash, mul] = await (await llcPass(llvm, { gpu: 'gfx900' })).run(programs);
  t.like(xor.after, { language: 'mir', gpu: 'gfx900', llvmVersion: llvm.version });
  t.is(mul.after.ir, programs[2]);
  t.deepEqual([...mul.after.functions.keys()], ['f']);
  t.true(opcodesOf(xor.after).includes('V_XOR_B32_e32') && opcodesOf(mul.after).includes('V_MUL_LO_U32_e64'));
  t.like(crash, { kind: 'crashed' });
  t.regex(crash.message, /Running pass/);
});

test("the user's options reach llc, and may stop it early", async (t, llvm) => {
  const pass = await llcPass(llvm, {
    gpu: 'gfx1100',
    toolOptions: ['-global-isel', '-stop-after=legalizer', '-mattr', '+wavefrontsize64'],
  });
  const [{ after }] = await pass.run([binary('xor')]);
  t.true(opcodesOf(after).includes('G_XOR'));
  t.deepEqual(after.features, ['+wavefrontsize64']);
});

for (const toolOptions of [[], ['-global-isel'], ['-O0']]) {
  test(`the stages of llc ${toolOptions} lead from the IR to the final code, which llc reads back`, async (t, llvm) => {
    const pass = await llcPass(llvm, { gpu: 'gfx1030', toolOptions });
    const [stages, [{ after }]] = await Promise.all([pass.stages(BRANCHING), pass.run([BRANCHING])]);
    t.like(stages[0], { pass: 'instruction-selection', before: { language: 'llvm' } });
    t.true(stages.some((stage) => stage.pass === 'si-lower-control-flow'));
    for (const [index, stage] of stages.slice(1).entries()) {
      t.true(isSameCode(onlyFunction(stage.before), onlyFunction(stages[index].after)));
    }
    t.true(isSameCode(onlyFunction(stages.at(-1).after), onlyFunction(after)));
    const reader = await llcPass(llvm, { passes: 'none', language: 'mir' });
    t.deepEqual(await reader.run([parseMir(printMir(after), 'final.mir')]), [{ kind: 'unchanged' }]);
  });
}

test('a batch of MIR tells changed from renumbered, and input that llc refuses from a fault of the pass', async (t, llvm) => {
  const illegal = mir(['%0:vgpr_32 = COPY $vgpr0', '%1:sreg_32 = S_MOV_B32 %0', 'S_ENDPGM 0, implicit %1']);
  const pass = await llcPass(llvm, { gpu: 'gfx900', passes: 'si-fold-operands' });
  const outcomes = await pass.run([foldable(5), STABLE, illegal, foldable(9)]);
  t.deepEqual(
    outcomes.map(({ kind }) => kind),
    ['changed', 'unchanged', 'rejected', 'changed'],
  );
  t.regex(printMir(outcomes[3].after), /name: f\n[^]*V_XOR_B32_e64 9, /);
});

test('programs that share embedded IR share a process, and keep their calling convention', async (t, llvm) => {
  const kernel = foldable(5, '--- |\n  define amdgpu_kernel void @f() "target-cpu"="gfx900" { ret void }\n...\n');
  const piece = withFunction(kernel, onlyFunction(kernel));
  const programs = [kernel, piece, withFunction(piece, onlyFunction(foldable(9)))];
  const outcomes = await (await llcPass(llvm, { passes: 'si-fold-operands', language: 'mir' })).run(programs);
  // llc gives the third work-item id to a plain function in $vgpr31.
  for (const { after } of outcomes) t.not(onlyFunction(after).info.argumentInfo?.workItemIDZ?.reg, '$vgpr31');
  t.regex(printMir(outcomes[2].after), /amdgpu_kernel void @f[^]*V_XOR_B32_e64 9, /);
});

test('the stages of several machine passes are those that changed something', async (t, llvm) => {
  const pass = await llcPass(llvm, { gpu: 'gfx900', passes: 'machine-cse,si-fold-operands,si-shrink-instructions' });
  t.deepEqual(
    (await pass.stages(foldable(5))).map((stage) => stage.pass),
    ['si-fold-operands', 'si-shrink-instructions'],
  );
});

test('a mistyped GPU or pass gets a suggestion, and machine IR of other targets is refused', async (t, llvm) => {
  await t.throwsAsync(llcPass(llvm, { gpu: 'gfx110' }), { instanceOf: InputError, message: /Did you mean gfx1100/ });
  await t.throwsAsync(llcPass(llvm, { triple: 'x86_64', passes: 'machine-cp', confined: true }), { instanceOf: Unsupported });
  const mistyped = await llcPass(llvm, { gpu: 'gfx900', passes: 'si-fold-operand' });
  await t.throwsAsync(mistyped.run([STABLE]), { message: /Did you mean si-fold-operands/ });
  await t.throwsAsync((await llcPass(llvm, { passes: 'none' })).run([STABLE]), { message: /--mcpu/ });
});
