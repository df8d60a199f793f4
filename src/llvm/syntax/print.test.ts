import test from 'ava';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { runTool } from '../../passes/toolchain/tool.ts';
import { removeDeadCode, withFunctions } from '../edit.ts';
import { sample, verified } from '../testing.ts';
import { printInstruction, printModule } from './print.ts';

/** The lines that `opt` prints, in any order. It keeps the name that the printer gives a numbered global. */
async function normalised(t, llvm, text) {
  const outcome = await runTool(llvm, 'opt', ['-S'], text);
  t.is(outcome.kind, 'done', outcome.message);
  return outcome.stdout
    .replaceAll('@"0"', '@0')
    .split('\n')
    .filter((line) => !/^(;|source_filename|$)/.test(line))
    .sort();
}

const samples = [
  ['constructs', await testWithLlvm()],
  ['typed-pointers', await testWithLlvm({ versions: [14] })],
] as const;

for (const [name, testWithOpt] of samples) {
  testWithOpt(`opt reads the same module from ${name}.ll and from its printed form`, async (t, llvm) => {
    const text = sample(name);
    t.deepEqual(await normalised(t, llvm, printModule(verified(text))), await normalised(t, llvm, text));
  });

  test(`printing ${name}.ll a second time changes nothing`, (t) => {
    const printed = printModule(verified(sample(name)));
    t.is(printModule(verified(printed)), printed);
  });
}

test('unnamed values are renumbered in a module, and keep their numbers on their own', (t) => {
  const module = verified('define i8 @f(i8 %0) {\n %2 = add i8 %0, 1\n %3 = mul i8 %0, 3\n br label %4\n4:\n ret i8 %3\n}');
  const fn = removeDeadCode(module.functions.get('f'));
  t.is(
    printModule(withFunctions(module, fn)),
    'define i8 @f(i8 %0) {\n  %2 = mul i8 %0, 3\n  br label %3\n\n3:\n  ret i8 %2\n}\n',
  );
  t.is(printInstruction(fn.blocks[0].instructions[0]), '%3 = mul i8 %0, 3');
});

test('a name that is not UTF-8 prints as it was read', (t) => {
  const text = '@"\\FF\\01 \\C3" = global i8 0\n@"\\C3\\A9" = global i8 0\n';
  t.is(printModule(verified(text)), text);
  t.true(verified(text).globals.has('é'));
});
