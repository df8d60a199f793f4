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

async function counterexampleOf(write, options = {}) {
  const [before, after] = [await parseProgram(write(3), 'f.ll'), await parseProgram(write(5), 'f.ll')];
  return testComparisons(comparePrograms(before, after, ['f']), options)[0].counterexample;
}

const NOISE = Array.from({ length: 40 }, (_, index) => `%noise${index} = add i8 %y, ${index}`).join('\n');
const namesIn = (lines) => lines.map(({ label }) => label.split(' ')[0]);

test('a long trace keeps what leads to the result, through memory, calls and phis', async (t) => {
  const write = (factor) => `define internal i8 @second(i8 %a, i8 %b) {
      ret i8 %b
    }
    define i8 @f(i8 noundef %x, i8 %y) {
    entry:
      %slot = alloca i8
      ${NOISE}
      store i8 %noise1, ptr %slot
      %product = mul i8 %x, ${factor}
      store i8 %product, ptr %slot
      %loaded = load i8, ptr %slot
      %passed = call i8 @second(i8 %noise2, i8 %loaded)
      %odd = trunc i8 %x to i1
      br i1 %odd, label %end, label %even
    even:
      br label %end
    end:
      %result = phi i8 [ %passed, %entry ], [ %noise3, %even ]
      ret i8 %result
    }`;
  const { source, omitted } = await counterexampleOf(write);
  const needed = '%slot %product store %loaded %passed ret %passed %odd br %result ret returns';
  t.deepEqual(namesIn(source), needed.split(' '));
  t.is(omitted, 2 * 41);
  const all = await counterexampleOf(write, { allValues: true });
  t.is(all.source.length, source.length + 41);
  t.is(all.omitted, undefined);
});

test('a long trace keeps the store to the bytes that differ, with its source line', async (t) => {
  const { target } = await counterexampleOf(
    (factor) => `@wrong = global i8 0
    @right = global i8 0
    define void @f(i8 %x, i8 %y) {
      %product = mul i8 %x, ${factor}, !dbg !4
      store i8 %product, ptr @wrong, !dbg !3
      ${NOISE}
      store i8 %noise7, ptr @right
      ret void
    }
    !0 = !DIFile(filename: "caf\\C3\\A9, line: 9.c", directory: "/")
    !1 = distinct !DISubprogram(name: "f", scope: !0, file: !0, line: 1)
    !2 = distinct !DILexicalBlock(scope: !1, line: 2)
    !3 = !DILocation(line: 7, column: 3, scope: !2)
    !4 = !DILocation(line: 0, scope: !2)`,
  );
  t.deepEqual(namesIn(target), ['%product', 'store']);
  t.deepEqual(
    target.map(({ at }) => at),
    [undefined, 'café, line: 9.c:7'],
  );
});

test('a long trace keeps the start of a lifetime that a load sees, and not the store before it', async (t) => {
  const { source } = await counterexampleOf(
    (factor) => `define i8 @f(i8 %x, i8 %y) {
      %slot = alloca i8
      call void @llvm.lifetime.start.p0(ptr %slot)
      ${NOISE}
      store i8 %noise1, ptr %slot
      call void @llvm.lifetime.end.p0(ptr %slot)
      call void @llvm.lifetime.start.p0(ptr %slot)
      %stale = load i8, ptr %slot
      %high = and i8 %stale, 64
      %result = or i8 %high, ${factor}
      ret i8 %result
    }`,
  );
  t.deepEqual(namesIn(source), ['%slot', 'call', '%stale', '%high', '%result', 'ret', 'returns']);
});
