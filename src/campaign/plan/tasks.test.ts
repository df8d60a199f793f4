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
