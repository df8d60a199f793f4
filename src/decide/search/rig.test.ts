import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { verified } from '../../llvm/testing.ts';
import { examine } from './examine.ts';
import { Rig } from './rig.ts';

const BODIES = [
  ['i8 @f(i8 %x)', 'ret i8 %x', '%y = or i8 %x, 0\nret i8 %y'],
  ['i32 @f(i32 %x)', '%y = add i32 %x, 77\nret i32 %y', '%y = add nsw i32 %x, 77\nret i32 %y'],
  ['i1 @f(i200 %x)', '%y = icmp eq i200 %x, -98765432109876543210987\nret i1 %y', 'ret i1 false'],
  [
    'i8 @f(ptr %p, ptr %q)',
    'store i8 1, ptr %p\nstore i8 2, ptr %q\n%y = load i8, ptr %p\nret i8 %y',
    'store i8 1, ptr %p\nstore i8 2, ptr %q\nret i8 1',
  ],
  ['float @f(float %x)', '%y = fadd float %x, 0.0\nret float %y', 'ret float %x'],
  ['i32 @f(ptr %p)', '%y = load i32, ptr %p\nret i32 %y', '%y = load i32, ptr %p\n%z = freeze i32 %y\nret i32 %z'],
];

test('a result does not depend on what a rig has tested before', (t) => {
  const comparisons = BODIES.flatMap(([signature, ...bodies]) => {
    const [before, after] = bodies.map((body) => verified(`define ${signature} {\n${body}\n}`));
    return comparePrograms(before, after);
  });
  const resultOn = (rig, comparison) => examine([comparison], { inputs: 2000 }, rig)[0].result;
  const alone = comparisons.map((comparison) => resultOn(new Rig(), comparison));
  t.deepEqual(
    alone.map(({ verdict }) => verdict),
    ['proved', 'incorrect', 'incorrect', 'incorrect', 'incorrect', 'tested'],
  );
  const used = new Rig();
  // The tables of other kinds of code push these comparisons' own beyond a signed address.
  used.engine.storage.table({ name: 'others', fields: 1, capacity: 2 ** 28 });
  t.deepEqual(
    comparisons.toReversed().map((comparison) => resultOn(used, comparison)),
    alone.toReversed(),
  );
  t.deepEqual(
    comparisons.map((comparison) => resultOn(used, comparison)),
    alone,
  );
});

test('the fences of one pair are not asked of the next', (t) => {
  const fenced = (...orderings) =>
    verified(`define void @f() {\n${orderings.map((name) => `fence ${name}\n`).join('')}ret void\n}`);
  const comparisons = [
    ...comparePrograms(fenced('seq_cst'), fenced()),
    ...comparePrograms(fenced('acquire', 'release'), fenced('acq_rel')),
  ];
  const [, { result }] = examine(comparisons, { inputs: 1000, prove: false }, new Rig());
  t.like(result, { verdict: 'tested', defined: 1000 });
});

test('a function that touches much memory on every input gets larger tables in the end', (t) => {
  const [before, after] = ['ult', 'ne'].map((predicate) =>
    verified(`define i64 @f(ptr %p) {
      entry:
        br label %loop
      loop:
        %i = phi i64 [ 0, %entry ], [ %next, %loop ]
        %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
        %place = getelementptr i64, ptr %p, i64 %i
        %word = load i64, ptr %place
        %total = add i64 %sum, %word
        %next = add i64 %i, 1
        %again = icmp ${predicate} i64 %next, 290000
        br i1 %again, label %loop, label %done
      done:
        ret i64 %total
      }`),
  );
  const [{ result }] = examine(comparePrograms(before, after), { prove: false });
  t.is(result.verdict, 'tested');
});
