// A test may come from a stranger. These show what is kept from llc, and what the process that runs the code cannot do.
import plainTest from 'ava';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import { Unsupported } from '../../support/errors.ts';
import { confine } from './confine.ts';
import { runConfined } from './execute.ts';
import { Placer } from './symbols.ts';
import { resultsOf, testWithEmulators } from './testing.ts';

const test = await testWithEmulators();
const TARGET = { dataLayout: 'e-m:e-i64:64-n8:16:32:64-S128', triple: 'x86_64' };
const compiledText = (text) => printModule(new Placer().place(confine(parseModule(text, 'test.ll'), 'f', TARGET)).module);
const withBody = (body, around = '') => `${around}\ndefine void @f(ptr %p) {\n${body}\nret void\n}`;

plainTest('what could run as more than its IR says is refused', (t) => {
  const refused = {
    'inline assembly': withBody('call void asm sideeffect "nop", ""()'),
    'prefix or prologue': 'define void @f() prologue i8 144 {\nret void\n}',
    'prefix or prologue data': withBody('call void @g()', 'define void @g() prefix i32 1 {\nret void\n}'),
    'an indirect call': withBody('call void %p()'),
    'the address of the function': withBody('store ptr @f, ptr %p'),
    'function or alias @a': withBody('store ptr @a, ptr %p', '@v = global i8 0\n@a = alias i8, ptr @v'),
    'thread-local': withBody('store i8 0, ptr @v', '@v = thread_local global i8 0'),
    'llvm.write_register': withBody('call void @llvm.write_register.i64(metadata !"rsp", i64 0)'),
    'llvm.frameaddress': withBody('%a = call ptr @llvm.frameaddress.p0(i32 0)'),
    callbr: withBody('callbr void asm "", "!i"() to label %a [label %a]\na:'),
    blockaddress: withBody('store ptr blockaddress(@f, %a), ptr %p\nbr label %a\na:'),
    x86_intrcc: 'define x86_intrcc void @f() {\nret void\n}',
    addrspace: withBody('store i8 0, ptr addrspace(257) null'),
  };
  for (const [words, text] of Object.entries(refused))
    t.throws(() => compiledText(text), { instanceOf: Unsupported, message: new RegExp(words) }, words);
});

plainTest('no assembly, section, constructor, outside name or foreign attribute reaches llc', (t) => {
  const printed = compiledText(`
module asm "MARK"
$MARK = comdat any
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @MARK.start, ptr null }]
@MARK.data = constant i8 1, section ".init_array.MARK", comdat($MARK)
declare i32 @system(ptr)
define void @MARK.start() {
  ret void
}
define void @f() #0 section ".MARK" gc "MARK" personality ptr @MARK.start !pcsections !0 {
  %r = call i32 @system(ptr @MARK.data) #0, !pcsections !0
  ret void
}
attributes #0 = { naked sspreq "probe-stack"="MARK" "instrument-function-entry-inlined"="MARK" "target-cpu"="MARK\\0A" }
!0 = !{!"MARK"}
!llvm.dependent-libraries = !{!0}
`);
  t.notRegex(printed, /MARK|system|asm|ctors|naked|ssp|personality|comdat/);
  t.regex(printed, /call i32 @symbol\d+\(ptr @symbol\d+\)/);
});

test('a call to the C library goes to a stub', async (t, llvm) => {
  const text = 'declare i32 @getpid()\ndefine i32 @f() {\n%r = call i32 @getpid()\nret i32 %r }';
  t.like((await resultsOf(llvm, text, { triple: 'x86_64' })).f, { verdict: 'tested', undecided: 0 });
});

test('a call that llc adds reaches nothing but arithmetic, even if libgcc has it', async (t, llvm) => {
  const tamper = (printed) => `${printed.replace('ret void', 'call void @__clear_cache()\n$&')}\ndeclare void @__clear_cache()`;
  const { f } = await resultsOf(llvm, 'define void @f() {\nret void }', { triple: 'aarch64', tamper });
  t.like(f, { verdict: 'inconclusive', reason: 'the code calls __clear_cache, which the runtime lacks' });
});

test('native code that makes a system call is killed, and its neighbour is still tested', async (t, llvm) => {
  if (process.arch !== 'x64') return t.pass('no code runs natively here');
  const getpid = '%id = call i64 asm sideeffect "syscall", "={rax},{rax},~{rcx},~{r11}"(i64 39)';
  const text = 'define i8 @f() {\nret i8 1 }\ndefine i8 @g() {\nret i8 2 }';
  const { f, g } = await resultsOf(llvm, text, {
    triple: 'x86_64',
    tamper: (printed) => printed.replace('ret i8 1', `${getpid}\n$&`),
  });
  t.like(f, { verdict: 'unsupported', reason: 'the harness ended with SIGSYS' });
  t.like(g, { verdict: 'tested', ranOn: 'host' });
});

test('the process has limits on time, memory and files, and none of the environment', async (t) => {
  const shown = async (...command) => (await runConfined(command, new Uint8Array(), 1)).bytes.toString();
  const limits = await shown('/bin/cat', '/proc/self/limits');
  t.regex(limits, /Max cpu time +11 +11/);
  t.regex(limits, /Max address space +1073741824 +1073741824/);
  t.regex(limits, /Max file size +0 +0/);
  t.regex(limits, /Max core file size +0 +0/);
  t.notRegex(await shown('/usr/bin/env'), /^(?:HOME|PATH|NODE\w*)=/m);
});
