import test from 'ava';
import { sameModule } from '../edit.ts';
import { findAttribute, Flag } from '../ir.ts';
import { sample, verified } from '../testing.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { parseModule } from './parse.ts';
import { printModule } from './print.ts';

const IDENTITY = 'define i8 @f(i8 %x) {\n  %y = add nsw i8 %x, -1\n  ret i8 %y\n}\n';
const instructionsOf = (text) =>
  verified(text)
    .functions.get('f')
    .blocks.flatMap((block) => block.instructions);
const constant = (text) => verified(`@g = global ${text}`).globals.get('g').initializer;
const failure = (t, text) => t.throws(() => parseModule(text, 'test.ll'), { name: 'InputError' }).message;

test('an instruction has its name, flags, operands and position', (t) => {
  const [add] = instructionsOf(IDENTITY);
  t.like(add, { opcode: 'add', name: 'y', flags: Flag.nsw, line: 2, column: 3 });
  t.like(add.operands, [
    { kind: 'local', name: 'x' },
    { kind: 'int', bits: 255n },
  ]);
});

test('constants have the bits that LLVM gives them', (t) => {
  const expected = {
    'i8 300': 44n,
    'i8-1': 255n,
    'i1 -1': 1n,
    'i16 u0xFF': 255n,
    'i16 s0xFF': 65535n,
    'i128 -18446744073709551617': 2n ** 128n - 2n ** 64n - 1n,
    'float -0.0': 0x80000000n,
    'float 1.5': 0x3fc00000n,
    'float 0x36A0000000000000': 1n,
    'float 0x7FF4000000000000': 0x7fa00000n,
    'half 65504.0': 0x7bffn,
    'bfloat 2.0': 0x4000n,
    'double 4.9e-324': 1n,
    'x86_fp80 0xK3FFF8000000000000000': 0x3fff8n << 60n,
    'fp128 0xL00000000000000013FFF000000000000': (0x3fffn << 112n) + 1n,
  };
  for (const [text, bits] of Object.entries(expected)) t.is(constant(text).bits, bits, text);
  t.deepEqual([...constant('[4 x i8] c"é\\\\\\0A"').bytes], [0xc3, 0xa9, 0x5c, 10]);
});

test('unnamed values and blocks get the numbers that LLVM gives them', (t) => {
  const fn = verified('define i8 @f(i8, i8 %"0") {\n add i8 %0, %"0"\n br label %3\n ret i8 %2\n}').functions.get('f');
  t.deepEqual(
    fn.blocks.map(({ name }) => name),
    ['1', '3'],
  );
  t.not(fn.parameters[0].name, fn.parameters[1].name);
});

test('attribute groups are expanded, and arguments get their usual spacing', (t) => {
  const { attributes } = verified(
    'declare void @f(i8 range(i8 0,5)) cold #1 #7\nattributes #1 = { memory(argmem :read) "a"="b" }',
  ).functions.get('f');
  t.deepEqual(attributes.function, [
    { name: 'cold' },
    { name: 'memory', argument: 'argmem: read' },
    { name: '"a"', argument: 'b' },
  ]);
  t.is(findAttribute(attributes.parameters[0], 'range').argument, 'i8 0, 5');
});

test('each overload of an undeclared intrinsic gets a declaration', (t) => {
  const declared = [...verified(sample('constructs')).functions.values()].filter(({ name }) => name.startsWith('llvm.umax'));
  t.deepEqual(
    declared.map(({ result }) => result.text),
    ['i32', 'i64'],
  );
});

test('the alignment argument of an old memset becomes an attribute', (t) => {
  const [set] = instructionsOf(
    'define void @f(ptr %p) {\n call void @llvm.memset.p0i8.i64(ptr %p, i8 0, i64 8, i32 4, i1 true)\n ret void\n}',
  );
  t.deepEqual(
    set.operands.slice(2).map(({ bits }) => bits),
    [8n, 1n],
  );
  t.deepEqual(set.call.attributes.parameters[0], [{ name: 'align', argument: '4' }]);
});

test('debug information is dropped, and other loop metadata is kept', (t) => {
  const debugged = `define void @f(i8 %x) !dbg !1 {
      #dbg_value(i8 %x, !1, !DIExpression(DW_OP_plus_uconst, 1), !2)
    call void @llvm.dbg.value(metadata i8 %x, metadata !1, metadata !DIExpression()), !dbg !2
    br label %loop, !dbg !2
  loop:
    br label %loop, !llvm.loop !3, !DIAssignID !4
  }
  !llvm.dbg.cu = !{!1}
  !1 = distinct !DISubprogram(name: "f(;", line: 1)
  !2 = !DILocation(line: 1, scope: !1)
  !3 = distinct !{!3, !2, !{!"llvm.loop.mustprogress"}}
  !4 = distinct !DIAssignID()`;
  const plain =
    'define void @f(i8 %x) {\n br label %loop\nloop:\n br label %loop, !llvm.loop !3\n}\n!3 = distinct !{!3, !{!"llvm.loop.mustprogress"}}';
  t.is(printModule(verified(debugged)), printModule(verified(plain)));
});

test('line ends, invisible characters, comments and a Markdown fence change nothing', (t) => {
  const variants = [
    IDENTITY.replaceAll('\n', '\r\n'),
    IDENTITY.replaceAll('\n', '\r'),
    `\ufeff${IDENTITY}`,
    IDENTITY.replaceAll(' ', '\t'),
    IDENTITY.replaceAll(' ', '\u00a0'),
    IDENTITY.replaceAll('\n', ' ; "é\n\n'),
    IDENTITY.replace('add', '/* a\nb */ add'),
    `It's wrong:\n\`\`\`llvm\n${IDENTITY}\`\`\`\nRun\n\`\`\`\nopt -O2\n\`\`\`\n`,
  ];
  for (const text of variants) t.true(sameModule(verified(text), verified(IDENTITY)), JSON.stringify(text));
});

test('metadata that was filtered out is an error only where its content matters', (t) => {
  const load = (attachments) => `define ptr @f(ptr %p) #0 {\n %v = load ptr, ptr %p, ${attachments}\n ret ptr %v\n}`;
  t.deepEqual([...instructionsOf(load('!dbg !9, !tbaa !5, !nonnull !6'))[0].metadata.keys()], ['nonnull']);
  t.regex(failure(t, load('!align !6')), /2:25: the node of !align is not defined.*Compiler Explorer/);
});

test('an error has its line, its column and its cause', (t) => {
  const causes = [
    [IDENTITY.replace('add', 'addd'), /^test\.ll:2:8: expected an instruction, but found 'addd'/],
    [IDENTITY.replace('-1', '1.0'), /2:23: expected a value of type i8/],
    [IDENTITY.replace('  ret i8 %y\n', ''), /3:1: block %0 does not end with a terminator/],
    [IDENTITY.replace('}', ''), /'}' that ends the function, but the file ends/],
    [IDENTITY + IDENTITY, /5:11: @f is defined twice/],
    ['@g = global float 0x3FB999999999999A', /not exactly a value of type float/],
    ['@g = global ptr @h', /1:17: @h is not declared.*Compiler Explorer/],
    ['@g = external global %T', /1:22: type %T is not defined/],
    ['%T = type { [1 x %T] }', /contains itself/],
    ['target datalayout = "p:0:0"', /1:21: .*malformed part, 'p:0:0'/],
    ['declare void @f(ptr dereferenceable)', /malformed argument/],
    ['%y = add i8 %x, 1', /outside any function/],
    [IDENTITY.replace(/^(?=.)/gm, '12  '), /line number/],
    [IDENTITY.replace('  %y', '+ %y'), /2:1: .*diff marker/],
    [IDENTITY.replace(/^(?=.)/gm, '> '), /quoted with '>'/],
    [IDENTITY.replace('  ret', '  ...\n  ret'), /left out/],
    [IDENTITY.replace('@f', '@f(char)'), /demangled/],
    ['%y = add i8 %x, 0\n=>\n%y = %x', /Alive2's own syntax/],
    [`Before:\n\`\`\`\n${IDENTITY}\`\`\`\nAfter:\n\`\`\`\n${IDENTITY}\`\`\``, /several code blocks/],
    [`\x1b[1;32m${IDENTITY}`, /colour codes/],
    [Buffer.from(IDENTITY, 'utf16le').toString(), /UTF-16/],
  ];
  for (const [text, cause] of causes) t.regex(failure(t, text), cause);
});

test('input past a limit is refused', (t) => {
  const doubling = Array.from({ length: 40 }, (_, index) => `%t${index + 1} = type [1 x { %t${index}, %t${index} }]`);
  const chain = Array.from({ length: 50_000 }, (_, index) => `%t${index} = type { %t${index + 1} }`);
  const inputs = [
    '@g = external global i65537',
    '@g = external global <65537 x i8>',
    `@g = external global ${'{'.repeat(100_000)}`,
    `@g = external global i8${'*'.repeat(100_000)}`,
    `@g = global i8 ${'add (i8 '.repeat(100_000)}`,
    `!0 = ${'!{'.repeat(100_000)}`,
    `%t0 = type i8\n${doubling.join('\n')}`,
    `${chain.join('\n')}\n%t50000 = type {}`,
    ' '.repeat(MAX_FILE_BYTES + 1),
  ];
  for (const text of inputs) t.regex(failure(t, text), /over the limit/);
});
