import { parseProgram, printFunctionOf } from '../../../compare/program.ts';
import { sameFunctionAndReferences } from '../../../llvm/edit.ts';
import { optPass } from '../opt.ts';
import { testWithLlvm } from '../testing.ts';
import { StepReader } from './steps.ts';

const withLlvm = await testWithLlvm({ versions: [22, 16] });

const MODULE = `%pair = type { i32, i32 }
@count = internal global i32 0
declare void @sink(ptr)

define internal i32 @"get \\22second\\22"(ptr %p) #0 {
  %field = getelementptr inbounds %pair, ptr %p, i32 0, i32 1
  %value = load i32, ptr %field, !tbaa !0
  %same = add i32 %value, 0
  ret i32 %same
}

define i32 @sum(ptr %p, i32 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = call i32 @"get \\22second\\22"(ptr %p)
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %twice = mul i32 %next, 2
  store i32 %twice, ptr @count, !tbaa !0
  call void @sink(ptr @count) #1
  ret i32 %twice
}

define i32 @idle(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %done
done:
  %twice = add i32 %x, %x
  ret i32 %twice
}

attributes #0 = { nounwind "denormal-fp-math"="preserve-sign" }
attributes #1 = { cold }
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
`;

async function historyOf(llvm, passes, text = MODULE) {
  const pass = await optPass(llvm, { passes });
  const history = await pass.history(await parseProgram(text, 'a.ll'));
  const reader = new StepReader(history.textBefore);
  return { functions: history.functions, stepsOf: (name) => reader.read(history.stepsOf(name)) };
}

withLlvm('a sketch has the promises of the whole module, though the dump of a function lacks them', async (t, ...llvms) => {
  for (const llvm of llvms) {
    const history = await historyOf(llvm, 'function(instcombine)');
    t.deepEqual(history.functions.toSorted(), ['get "second"', 'idle', 'sum']);
    for (const name of ['get "second"', 'idle']) {
      const [step, ...others] = history.stepsOf(name);
      const stage = await step.exactly();
      t.like([step, others.length], [{ pass: 'InstCombinePass', sketch: { isExact: true } }, 0]);
      for (const side of ['before', 'after']) {
        const modules = [step.sketch[side], stage[side]];
        t.true(sameFunctionAndReferences(...modules.map(({ functions }) => functions.get(name)), modules), `${name} ${side}`);
      }
    }
    const [{ sketch }] = history.stepsOf('sum');
    t.false(sketch.isExact);
    const sink = sketch.after.functions.get('sum').blocks[2].instructions.find(({ call }) => call);
    t.deepEqual(
      sink.call.attributes.function.map(({ name }) => name),
      ['cold', 'nounwind'],
    );
    t.is(sketch.after.globals.get('count').linkage, 'external');
  }
});

withLlvm('a callee has its body only at the step that inlines it', async (t, llvm) => {
  const steps = [...(await historyOf(llvm, 'function(instcombine),cgscc(inline)')).stepsOf('sum')];
  t.deepEqual(
    steps.map(({ pass, sketch }) => [pass, sketch.before.functions.get('get "second"').blocks.length]),
    [
      ['InstCombinePass', 0],
      ['InlinerPass', 1],
    ],
  );
});

withLlvm('in a long function, bringing loops into form is part of the step before', async (t, llvm) => {
  async function stepsWith(length) {
    const chain = Array.from({ length }, (_, index) => `%v${index + 1} = mul i32 %v${index}, %x`).join('\n');
    const text = `define i32 @f(i32 %x) {
      entry:
        %v0 = add i32 %x, 0
        ${chain}
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %next = add i32 %i, %v${length}
        %again = icmp ult i32 %next, 100
        br i1 %again, label %loop, label %done
      done:
        ret i32 %next
      }`;
    const history = await historyOf(llvm, 'function(instsimplify,lcssa)', text);
    return [...history.stepsOf('f')].map((step) => [step.pass, step.parts.length]);
  }
  t.deepEqual(await stepsWith(3), [
    ['InstSimplifyPass', 0],
    ['LCSSAPass', 0],
  ]);
  t.deepEqual(await stepsWith(300), [['InstSimplifyPass and LCSSAPass', 2]]);
});

withLlvm('what a loop pass does not print is found with the next step, and told apart on request', async (t, ...llvms) => {
  for (const llvm of llvms) {
    const steps = [...(await historyOf(llvm, 'function(loop(loop-deletion),instcombine)')).stepsOf('idle')];
    t.deepEqual(
      steps.map(({ pass }) => pass),
      ['LoopDeletionPass and InstCombinePass'],
    );
    const texts = (await Promise.all(steps[0].parts.map((part) => part()))).map(({ before, after }) =>
      [before, after].map((side) => printFunctionOf(side, 'idle')),
    );
    t.deepEqual(
      texts.flat().map((text) => [text.includes('phi'), text.includes('shl')]),
      [
        [true, false],
        [false, false],
        [false, false],
        [false, true],
      ],
    );
  }
});
