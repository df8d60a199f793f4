import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { parseProgram } from '../../compare/program.ts';
import { testComparisons } from '../search/examine.ts';

test('memory is shown under the names of its globals', async (t) => {
  const program = (stored) =>
    parseProgram(
      `@from = global i8 0
      @"to $&" = global [4 x i8] zeroinitializer
      define void @f() {
        %v = load i8, ptr @from
        store i8 ${stored}, ptr getelementptr (i8, ptr @"to $&", i64 2)
        ret void
      }`,
      'f.ll',
    );
  const [{ counterexample }] = testComparisons(comparePrograms(await program('%v'), await program('0')));
  t.regex(counterexample.difference[0].text, /^at @"to \$&" \+ 2: source \w\w, target 00$/);
  t.true(counterexample.input.some(({ label }) => label === 'memory at @from + 0'));
});
