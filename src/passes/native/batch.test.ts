import { readFileSync } from 'node:fs';
import { testWithLlvm } from '../toolchain/testing.ts';
import { resultsOf, testWithEmulators } from './testing.ts';

const test = await testWithEmulators();
const testWith13 = await testWithLlvm({ versions: [13], tools: ['llc'] });
const BOUNDARY = readFileSync(new URL('fixtures/boundary.ll', import.meta.url), 'utf8');

const TARGETS = [
  { triple: 'x86_64-linux-gnu', clobber: 'xorl %r13d, %r13d', register: 'r13' },
  { triple: 'aarch64-linux-gnu', clobber: 'fmov d9, xzr', register: 'd9' },
  { triple: 'riscv64-linux-gnu', toolOptions: ['-mattr=+m,+a,+d'], clobber: 'li s5, 0', register: 's5' },
];

/** For each fault: a function, the text to replace in what llc gets, what takes its place, and the verdict's words. */
const faultsFor = (clobber) => ({
  value: ['i32 @value(i32 %v) {\n%r = add i32 %v, 71\nret i32 %r }', 'i32 %v, 71', 'i32 %v, 72', 'Value mismatch'],
  rare: [
    'i1 @rare(i64 %v) {\n%r = icmp ult i64 %v, 81985529216486895\nret i1 %r }',
    'ult i64 %v, 8198',
    'ule i64 %v, 8198',
    'Value mismatch',
  ],
  upperBits: [
    'i64 @upperBits(i8 %narrow) {\n%r = zext i8 %narrow to i64\nret i64 %r }',
    /i8 %narrow\) \{\s+%r = zext i8 %narrow to i64/,
    'i64 %narrow) {\n%r = add i64 %narrow, 0',
    'Value mismatch',
  ],
  memory: ['void @memory(ptr %m) {\nstore i16 1234, ptr %m\nret void }', 'i16 1234', 'i16 1235', 'Mismatch in memory'],
  writesWhatIsRead: [
    'i64 @writesWhatIsRead(ptr %read) {\n%r = load i64, ptr %read\nret i64 %r }',
    'load i64, ptr %read',
    '$&\nstore i64 5, ptr %read',
    'writes memory that the source does not',
  ],
  writesPastEnd: [
    'void @writesPastEnd(ptr %past) {\nstore i64 1, ptr %past\nret void }',
    'store i64 1, ptr %past',
    '$&\n%far = getelementptr i8, ptr %past, i64 24\nstore i8 0, ptr %far',
    /crashes|writes memory that/,
  ],
  readsPastEnd: [
    'i8 @readsPastEnd(ptr %wide) {\n%r = load i8, ptr %wide\nret i8 %r }',
    '%r = load i8, ptr %wide',
    '%two = load volatile i16, ptr %wide, align 1\n%r = trunc i16 %two to i8',
    'crashes',
  ],
  readsBeforeStart: [
    'i8 @readsBeforeStart(ptr %early) {\n%r = load i8, ptr %early\nret i8 %r }',
    '%r = load i8, ptr %early',
    '%before = getelementptr i8, ptr %early, i64 -1\n%unused = load volatile i8, ptr %before\n$&',
    'crashes',
  ],
  dropsCall: [
    'void @dropsCall() {\ncall void @g(i32 401)\nret void }',
    /call void \S+\(i32 401\)/,
    '',
    'does not make the calls',
  ],
  argument: ['void @argument() {\ncall void @g(i32 402)\nret void }', 'i32 402', 'i32 403', 'passes a call an argument'],
  sinksStore: [
    'void @sinksStore(ptr %seen) {\nstore i32 404, ptr %seen\ncall void @g(i32 0)\nstore i32 0, ptr %seen\nret void }',
    'store i32 404, ptr %seen',
    '',
    'what a callee can read',
  ],
  local: [
    'void @local() {\n%l = alloca i32\nstore i32 405, ptr %l\ncall void @h(ptr %l)\nret void }',
    'i32 405',
    'i32 406',
    'what a callee can read',
  ],
  copied: [
    'void @copied(ptr byval([3 x i64]) %copy) {\nstore i32 412, ptr %copy\ncall void @takes(ptr byval([3 x i64]) %copy)\nret void }',
    'i32 412',
    'i32 413',
    'what a callee can read',
  ],
  forwardsOverCall: [
    'i32 @forwardsOverCall(ptr %p) {\nstore i32 407, ptr %p\ncall void @g(i32 0)\n%again = load i32, ptr %p\nret i32 %again }',
    'ret i32 %again',
    'ret i32 407',
    'Value mismatch',
  ],
  frozen: [
    'i8 @frozen() {\n%f = freeze i8 poison\n%even = shl i8 %f, 1\nret i8 %even }',
    'ret i8 %even',
    'ret i8 3',
    'Value mismatch',
  ],
  beforeExit: [
    'void @beforeExit(i32 %code) {\n%sum = add i32 %code, 414\ncall void @exit(i32 %sum)\nunreachable }',
    'i32 %code, 414',
    'i32 %code, 415',
    'passes a call an argument',
  ],
  fromUndef: [
    'i32 @fromUndef(i32 %high, i32 %low) {\n%r = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 undef)\nret i32 %r }',
    /call i32 @llvm.fshl.*/,
    'or i32 %high, %low',
    'Value mismatch',
  ],
  clobbers: [
    'i16 @clobbers() {\nret i16 408 }',
    'ret i16 408',
    `call void asm sideeffect "${clobber}", ""()\n$&`,
    'callee-saved',
  ],
  traps: ['i16 @traps() {\nret i16 409 }', 'ret i16 409', 'call void @llvm.trap()\n$&', 'traps'],
});

for (const { clobber, register, ...target } of TARGETS) {
  test(`right code for ${target.triple} is tested, whatever crosses the boundary`, async (t, llvm) => {
    for (const [name, { verdict, defined, reason }] of Object.entries(await resultsOf(llvm, BOUNDARY, target)))
      t.true(verdict === 'tested' && defined > 50, `@${name}: ${verdict} on ${defined} inputs: ${reason}`);
  });

  test(`each kind of fault in code for ${target.triple} is caught, and harms no neighbour`, async (t, llvm) => {
    const faults = Object.entries(faultsFor(clobber));
    const text = [
      'declare void @g(i32)\ndeclare void @h(ptr)\ndeclare void @takes(ptr byval([3 x i64]))',
      'declare void @exit(i32)',
      'define void @exits() {\ncall void @exit(i32 0)\nunreachable }',
      'define i8 @anyBit(i8 %x) {\n%r = and i8 %x, undef\nret i8 %r }',
      ...faults.map(([, [source]]) => `define ${source}`),
      'define i32 @right(ptr %q) {\n%r = load i32, ptr %q\nret i32 %r }',
      'define i8 @otherChoice() {\n%any = freeze i8 poison\nret i8 %any }',
    ].join('\n');
    const tamper = (printed) =>
      faults.reduce((all, [, [, from, to]]) => all.replace(from, to), printed).replace('ret i8 %any', 'ret i8 77');
    const results = await resultsOf(llvm, text, { ...target, tamper });
    for (const [name, [, , , words]] of faults) {
      t.is(results[name].verdict, 'incorrect', name);
      t.regex(`${results[name].reason}: ${results[name].detail}`, new RegExp(words), name);
    }
    t.deepEqual(results.clobbers.counterexample.difference, [{ label: 'target', text: `changes ${register}` }]);
    for (const name of ['right', 'otherChoice', 'exits', 'anyBit']) t.is(results[name].verdict, 'tested', name);
  });
}

test('code that does not end is a miscompile, and the functions after it still run', async (t, llvm) => {
  const text = 'define i8 @hangs() {\nret i8 1 }\ndefine i8 @next() {\nret i8 2 }';
  const tamper = (printed) => printed.replace('ret i8 1', 'br label %again\nagain:\nbr label %again');
  const { hangs, next } = await resultsOf(llvm, text, { triple: 'x86_64', tamper });
  t.deepEqual([hangs.verdict, hangs.detail, next.verdict], ['incorrect', 'does not end', 'tested']);
});

test('a comparison of memory that overlooks the last bytes is caught', async (t, llvm) => {
  const text = `
declare i32 @memcmp(ptr, ptr, i64)
define i1 @f(ptr %one, ptr %other) {
  %order = call i32 @memcmp(ptr %one, ptr %other, i64 24)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}`;
  const { f } = await resultsOf(llvm, text, {
    triple: 'x86_64',
    tamper: (printed) => printed.replace('i64 24', 'i64 23'),
    options: {},
  });
  t.is(f.verdict, 'incorrect');
});

test('a function whose convention pops its arguments is run through one that forwards', async (t, llvm) => {
  const text = `
declare tailcc void @pops([9 x i64], i64)
define tailcc void @f(i64 %x) uwtable "probe-stack"="inline-asm" "zero-call-used-regs"="all" {
  tail call tailcc void @pops([9 x i64] zeroinitializer, i64 416)
  ret void
}`;
  const verdictWith = async (tamper) => (await resultsOf(llvm, text, { triple: 'x86_64', tamper })).f.verdict;
  t.is(await verdictWith(undefined), 'tested');
  t.is(await verdictWith((printed) => printed.replace('i64 416', 'i64 417')), 'incorrect');
});

test('a result that lacks its extension is caught where the convention promises one', async (t, llvm) => {
  const text = 'define signext i32 @f(i32 %x) {\nret i32 %x }';
  const { f } = await resultsOf(llvm, text, { triple: 'riscv64', tamper: (printed) => printed.replace('signext', '') });
  t.is(f.verdict, 'incorrect');
});

test('scalable vectors run at the length that the model has, and soft floats find their routines', async (t, llvm) => {
  const text = `
define <vscale x 2 x i64> @lanes(<vscale x 2 x i64> %x, <vscale x 2 x i1> %mask) {
  %steps = call <vscale x 2 x i64> @llvm.stepvector.nxv2i64()
  %reversed = call <vscale x 2 x i64> @llvm.vector.reverse.nxv2i64(<vscale x 2 x i64> %x)
  %r = select <vscale x 2 x i1> %mask, <vscale x 2 x i64> %steps, <vscale x 2 x i64> %reversed
  ret <vscale x 2 x i64> %r
}
define i1 @floats(float %x, double %y, i32 %n) {
  %wide = fpext float %x to double
  %count = uitofp i32 %n to double
  %sum = fadd double %wide, %count
  %r = fcmp uge double %sum, %y
  ret i1 %r
}`;
  for (const experiment of [
    { triple: 'aarch64', toolOptions: ['-mattr=+sve', '-aarch64-sve-vector-bits-min=512'] },
    { triple: 'riscv64', toolOptions: ['-mattr=+zve64x,+zvl256b'] },
  ]) {
    const { lanes, floats } = await resultsOf(llvm, text, experiment);
    t.deepEqual([lanes.verdict, floats.verdict, floats.undecided], ['tested', 'tested', 0]);
  }
});

test("the harness's own routines agree with the model, under both conventions for floats", async (t, llvm) => {
  const call = (name, result, operands) => [result, `call ${result} @llvm.${name}(${operands})`];
  const floats = Object.entries({ f32: 'float', f64: 'double' }).flatMap(([mangled, type]) =>
    [
      ...['floor', 'ceil', 'trunc', 'round', 'roundeven', 'rint'].map((name) => call(`${name}.${mangled}`, type, `${type} %x`)),
      ...['lround', 'llrint'].map((name) => call(`${name}.i64.${mangled}`, 'i64', `${type} %x`)),
      ...['minnum', 'maxnum'].map((name) => call(`${name}.${mangled}`, type, `${type} %x, ${type} %y`)),
      [type, `frem ${type} %x, %y`],
    ].map((row) => [type, ...row]),
  );
  const atomics = ['i8', 'i32', 'i128'].flatMap((type) => [
    ...['xchg', 'sub', 'nand', 'umax'].map((name) => [type, type, `atomicrmw ${name} ptr %p, ${type} %x seq_cst`]),
    [type, `{ ${type}, i1 }`, `cmpxchg ptr %p, ${type} %x, ${type} %y seq_cst seq_cst`],
  ]);
  const text = [...floats, ...atomics, ['fp128', 'fp128', 'fmul fp128 %x, %y']]
    .map(
      ([type, result, code], at) =>
        `define ${result} @f${at}(${type} %x, ${type} %y, ptr %p) {\n%r = ${code}\nret ${result} %r }`,
    )
    .join('\n');
  for (const triple of ['x86_64', 'riscv64'])
    for (const [name, { verdict, reason }] of Object.entries(await resultsOf(llvm, text, { triple })))
      t.is(verdict, 'tested', `${name} for ${triple}: ${reason}`);
});

test("routines on floats are called by the convention that a function's own features bring", async (t, llvm) => {
  const text = ['+m', '+m,+f', '+m,+f,+d']
    .map(
      (features, index) => `define float @f${index}(float %x) optsize "target-features"="${features}" {
        %r = call float @llvm.nearbyint.f32(float %x)
        ret float %r }`,
    )
    .join('\n');
  const { f0, f1, f2 } = await resultsOf(llvm, text, { triple: 'riscv64' });
  t.deepEqual([f0.verdict, f1.reason, f2.verdict], ['tested', 'the code calls nearbyintf, which the runtime lacks', 'tested']);
});

test('code for the large model runs', async (t, llvm) => {
  const toolOptions = ['-code-model=large', '-relocation-model=pic'];
  const { f } = await resultsOf(llvm, 'define i8 @f(i8 %x) {\nret i8 %x }', { triple: 'x86_64', toolOptions });
  t.is(f.verdict, 'tested');
});

test('a fault that needs the initial contents of variables is caught', async (t, llvm) => {
  const text = `
@record = global { i8, i32, ptr } { i8 1, i32 305419896, ptr getelementptr (i8, ptr @row, i64 4) }
@row = internal global [3 x i32] [i32 5, i32 99887766, i32 7]
@zeros = global [40 x i32] zeroinitializer
@code = global ptr @main
define i32 @main() {
  %unused = load ptr, ptr @code
  %place = load ptr, ptr getelementptr (i8, ptr @record, i64 8)
  %a = load i32, ptr %place
  %b = load i32, ptr getelementptr (i8, ptr @record, i64 4)
  %c = load i32, ptr getelementptr (i8, ptr @zeros, i64 80)
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  %isInitial = icmp eq i32 %sum, ${Math.imul(99887766, 305419896)}
  %isLarge = icmp ugt i32 %b, 300000000
  %both = and i1 %isInitial, %isLarge
  %r = select i1 %both, i32 410, i32 0
  ret i32 %r
}`;
  const verdictWith = async (tamper) => (await resultsOf(llvm, text, { triple: 'x86_64', tamper })).main.verdict;
  t.is(await verdictWith(undefined), 'tested');
  t.is(await verdictWith((printed) => printed.replace('i32 410', 'i32 411')), 'incorrect');
});

test('a routine that the runtime lacks makes a function inconclusive', async (t, llvm) => {
  const text = 'define float @f(float %x, i32 %y) {\n%r = call float @llvm.ldexp.f32.i32(float %x, i32 %y)\nret float %r }';
  const { f } = await resultsOf(llvm, text, { triple: 'aarch64' });
  t.like(f, { verdict: 'inconclusive', reason: 'the code calls ldexpf, which the runtime lacks' });
});

testWith13('llc 13, which needs typed pointers, compiles the harness and code with opaque ones', async (t, llvm) => {
  const text = BOUNDARY.replaceAll(/ (?:sret|byval)\(%pair\)/g, '');
  for (const [name, { verdict }] of Object.entries(await resultsOf(llvm, text, { triple: 'x86_64' })))
    t.is(verdict, 'tested', name);
});
