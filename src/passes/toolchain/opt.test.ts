import { parseProgram, printProgram } from '../../compare/program.ts';
import { optPass } from './opt.ts';
import { testWithLlvm } from './testing.ts';

const test = await testWithLlvm();

const program = (body, rest = '') => parseProgram(`define i8 @f(i8 %x) {\n  ${body}\n  ret i8 %a\n}\n${rest}`, 'test.ll');
const kinds = (outcomes) => outcomes.map(({ kind }) => kind);

test('a batch gives what each program gives alone', async (t, llvm) => {
  const pass = await optPass(llvm, { passes: 'instcombine', gpu: 'gfx900' });
  const programs = await Promise.all([
    program('%a = add i8 %x, 1'),
    program('%a = sub i8 %x, 1'),
    program('%a = load i8, ptr @g', '@g = constant i8 7'),
    program('%a = load i8, ptr @g', '@g = constant i8 9'),
    program('%a = call i8 @h(i8 %x)', 'declare i8 @h(i8)'),
    program('%b = call i8 @h(i8 %x), !range !0\n  %a = and i8 %b, 1', 'declare i8 @h(i8)\n!0 = !{i8 3, i8 4}'),
  ]);
  const printed = (outcome) => outcome.after && printProgram(outcome.after).match(/define[^]*?\n}/)[0];
  const together = await pass.run(programs);
  t.deepEqual(kinds(together), ['unchanged', 'changed', 'changed', 'changed', 'unchanged', 'changed']);
  t.deepEqual(together.map(printed), (await Promise.all(programs.map((one) => pass.run([one])))).flat().map(printed));
});

test('a failure belongs to the program that causes it', async (t, llvm) => {
  // This pass aborts on the division by zero.
  const pass = await optPass(llvm, { passes: 'lint<abort-on-error>' });
  const programs = await Promise.all([0, 1, 2, 3, 4, 5].map((index) => program(`%a = udiv i8 %x, ${Math.abs(index - 3)}`)));
  t.deepEqual(kinds(await pass.run(programs)), ['unchanged', 'unchanged', 'unchanged', 'crashed', 'unchanged', 'unchanged']);
});

test('invalid output is told from a crash', async (t, llvm) => {
  const run = async (passes) => kinds(await (await optPass(llvm, { passes })).run([await program('%a = add i8 %x, 1')]));
  t.deepEqual(await run('trigger-verifier-error'), ['invalid']);
  t.deepEqual(await run('trigger-crash-function'), ['crashed']);
});

test('stages are the passes that changed something, each from where the last ended', async (t, llvm) => {
  const pass = await optPass(llvm, { passes: 'dce,sroa,instcombine' });
  const stages = await pass.stages(await program('%dead = add i8 %x, 2\n  %a = sub i8 %x, 1'));
  t.deepEqual(
    stages.map((stage) => stage.pass),
    ['DCEPass', 'InstCombinePass'],
  );
  t.is(stages[0].after, stages[1].before);
});

test('old pass flags become a pipeline that runs', async (t, llvm) => {
  const pass = await optPass(llvm, { toolOptions: ['-basic-aa', '-instcombine', '-licm', '-globaldce', '-enable-pre'] });
  t.is(pass.name, 'function(instcombine),function(loop-mssa(licm)),globaldce');
  t.deepEqual(kinds(await pass.run([await program('%a = sub i8 %x, 1')])), ['changed']);
});

test('a mistyped pass gets a suggestion', async (t, llvm) => {
  const pass = await optPass(llvm, { passes: 'sroa,instcombin' });
  await t.throwsAsync(pass.run([await program('%a = add i8 %x, 1')]), { message: /Did you mean instcombine\?/ });
});
