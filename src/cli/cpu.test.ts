import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findTool } from '../passes/toolchain/llvm.ts';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { COMMAND, inProject, workspace } from './testing.ts';

const test = await testWithLlvm({ versions: [22, 16], tools: ['llc'], programs: ['qemu-aarch64'] });
const caseNamed = (name) => readFileSync(inProject(`corpus/cpu/${name}.ll`), 'utf8');
const LSR = caseNamed('lsr_inside_llc');

test('a miscompile names its pass, shows the assembly, and says that an emulator ran it', async (t) => {
  const { json } = workspace(t, { 'lsr.ll': LSR });
  const { code, records } = await json(['check', 'lsr.ll', '--llvm', '16']);
  t.is(code, 1);
  t.like(records[0], { verdict: 'incorrect', pass: 'loop-reduce', ranOn: 'qemu-aarch64' });
  t.regex(records[0].after, /^ {2}ret$/m);
  const fixed = await json([...records[0].replay.slice(1), '--llvm', '22']);
  t.like(fixed.records[0], { verdict: 'tested', ranOn: 'qemu-aarch64' });
});

test("where code cannot be run, llc's passes on IR are still checked", async (t) => {
  const { json } = workspace(t, { 'lsr.ll': LSR });
  const check = async (llvm) =>
    (await json(['check', 'lsr.ll', '--llvm', llvm, '--mtriple', 'arm64-apple-macos', '--no-prove'])).records;
  t.like(await check('16'), [{ verdict: 'incorrect', pass: 'loop-reduce', ranOn: undefined }]);
  t.like(await check('22'), [{ verdict: 'unsupported', reason: 'code for arm64-apple-macos cannot be run' }]);
});

test('a pass on IR that hands work to the runtime or to the target is not blamed for it', async (t) => {
  const { json } = workspace(t, {
    'lowered.ll': `declare void @g(ptr)
declare i32 @__gxx_personality_v0(...)
define void @resumes(ptr %p) sspreq personality ptr @__gxx_personality_v0 {
  store atomic i32 1, ptr %p seq_cst, align 4
  invoke void @g(ptr %p) to label %returned unwind label %threw
returned:
  ret void
threw:
  %exception = landingpad { ptr, i32 } cleanup
  store i8 0, ptr %p
  resume { ptr, i32 } %exception
}`,
  });
  for (const triple of ['x86_64-linux-gnu', 'wasm32'])
    t.like(
      (await json(['check', 'lowered.ll', '--mtriple', triple, '--no-prove'])).records,
      [{ verdict: 'unsupported' }],
      triple,
    );
});

test('an option that lets llc change the results is refused', async (t) => {
  const { refute } = workspace(t, { 'f.ll': 'define void @f() {\n  ret void\n}\n' });
  const { code, stderr } = await refute(['check', 'f.ll', '--mtriple', 'x86_64', '--llvm', '16', '--', '-enable-unsafe-fp-math']);
  t.is(code, 2);
  t.regex(stderr, /-enable-unsafe-fp-math lets llc change what a program does/);
});

test('triage shrinks a test that only the bad build gets wrong', async (t) => {
  const { folder, json } = workspace(t, { 'blend.ll': caseNamed('x86_compare_blend') });
  const { code, records } = await json(['triage', 'blend.ll', '--bad', '16', '--good', '22', '--out', 'found', '-j1']);
  t.is(code, 1);
  t.like(records, [{ kind: 'miscompile', pass: 'instruction-selection', afterLanguage: 'assembly' }]);
  t.true(records[0].instructions < 9);
  t.regex(readFileSync(join(folder, records[0].files.test), 'utf8'), /CHECK-NEXT:\s+retq/);
});

test('a missing tool is named by its package, and an unknown processor is an error', async (t, llvm) => {
  const { folder, run, refute } = workspace(t, { 'f.ll': 'define void @f() {\n  ret void\n}\n' });
  symlinkSync(findTool(llvm, 'llc'), join(folder, 'llc-22'));
  const lacking = await run('env', [`PATH=${folder}`, process.execPath, COMMAND, 'check', 'f.ll', '--mtriple', 'riscv64']);
  t.is(lacking.code, 2);
  t.regex(lacking.stderr, /needs qemu-riscv64.*apt install qemu-user/);
  const mistyped = await refute(['check', 'f.ll', '--mtriple', 'x86_64', '--mcpu', 'skylark']);
  t.is(mistyped.code, 2);
  t.regex(mistyped.stderr, /does not know the processor `skylark`/);
});
