import { parseProgram } from '../../compare/program.ts';
import { resolvePass } from '../../passes/resolve.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { soundnessOf } from '../../findings/subjects/soundness.ts';
import { planFuzz } from './tasks.ts';

const test = await testWithLlvm();

const FLOAT_SUM = `define float @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %place = getelementptr float, ptr %p, i64 %i
  %term = load float, ptr %place
  %more = fadd float %sum, %term
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 8
  br i1 %done, label %exit, label %loop
exit:
  ret float %more
}`;

test('no option of a common pass allows it to reorder float arithmetic', async (t, llvm) => {
  const { tasks } = await planFuzz({ spec: { llvm: llvm.name }, paths: [], check: {}, commonPasses: true });
  const program = await parseProgram(FLOAT_SUM, 'sum.ll');
  const withOptions = tasks.filter(({ target }) => target.spec.toolOptions.length > 0);
  t.true(withOptions.length > 0);
  for (const { name, target } of withOptions) {
    const [{ failure }] = await soundnessOf(await resolvePass(target.spec)).examine([program], {});
    t.is(failure, undefined, name);
  }
});

test('a late pass of llc is fuzzed on what the passes before it make of IR', async (t, llvm) => {
  const planned = async (passes) => {
    const { tasks } = await planFuzz({ spec: { llvm: llvm.name, gpu: 'gfx900', passes }, paths: [], check: {} });
    const pass = await resolvePass(tasks[0].target.spec);
    return [pass.accepts, pass.options.at(-1)];
  };
  t.deepEqual(await planned('greedy,virtregrewriter'), ['llvm', '-stop-after=prologepilog']);
  t.deepEqual(await planned('si-insert-waitcnts'), ['llvm', '-stop-after=branch-relaxation']);
  t.deepEqual(await planned('si-fold-operands'), ['mir', 'gfx900']);
});

test('a register allocator is not given code in SSA form', async (t, llvm) => {
  const body = [
    '%0:sreg_32 = S_MOV_B32 0',
    '%1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1',
    'S_ENDPGM 0, implicit %1',
  ];
  const program = await parseProgram(`---\nname: f\nbody: |\n  bb.0:\n    ${body.join('\n    ')}\n...\n`, 'f.mir');
  const pass = await resolvePass({ llvm: llvm.name, gpu: 'gfx900', passes: 'greedy,virtregrewriter' });
  t.like(await pass.run([program]), [{ kind: 'rejected' }]);
});
