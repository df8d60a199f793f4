// Intrinsics and library functions that LLVM does not fold, against what they give when compiled and run.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { runProcess } from '../../src/support/processes/process.ts';
import { parseModule } from '../../src/llvm/syntax/parse.ts';
import { toolPath } from '../../src/passes/toolchain/llvm.ts';
import { testWithLlvm } from '../../src/passes/toolchain/testing.ts';
import { casesOf, definitions, disagreements, each, optimised } from './templates.ts';

const test = await testWithLlvm({ tools: ['lli'] });

const LIBRARY = `
declare i64 @strlen(ptr)             declare i64 @strnlen(ptr, i64)        declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)       declare ptr @memchr(ptr, i32, i64)    declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)  declare i32 @memcmp(ptr, ptr, i64)    declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)        declare ptr @strncpy(ptr, ptr, i64)   declare ptr @stpncpy(ptr, ptr, i64)
declare ptr @strcat(ptr, ptr)        declare ptr @strncat(ptr, ptr, i64)   declare i32 @ffs(i32)
declare i32 @printf(ptr, ...)
`;

function widthOf(type) {
  const [, length = 1, scalar] = /^(?:<(\d+) x )?(\w+)/.exec(type);
  return length * ({ float: 32, double: 64 }[scalar] ?? Number(scalar.slice(1)));
}

function printer({ name, type }) {
  const width = widthOf(type);
  const words = Array.from(
    { length: Math.ceil(width / 64) },
    (_, word) => `
    %${name}.shifted${word} = lshr i1024 %${name}.wide, ${64 * word}
    %${name}.word${word} = trunc i1024 %${name}.shifted${word} to i64
    call i32 (ptr, ...) @printf(ptr @format, i64 %${name}.word${word})`,
  );
  return `%${name} = call ${type} @${name}()
    %${name}.bits = bitcast ${type} %${name} to i${width}
    %${name}.wide = zext i${width} %${name}.bits to i1024 ${words.join('')}\n`;
}

async function differencesFromMachine(llvm, cases) {
  const text = LIBRARY + definitions(cases);
  const main = `@format = constant [7 x i8] c"%llu \\00\\00"\ndefine i32 @main() {\n${cases.map(printer).join('')}ret i32 0\n}`;
  const run = await runProcess(toolPath(llvm, 'lli'), ['-O0', '--jit-kind=mcjit', '--mcpu=native'], {
    input: text + main,
    seconds: 150,
  });
  if (run.status !== 'succeeded') throw new Error(run.stderr);
  const words = run.stdout.trim().split(' ').map(BigInt);
  const answers = cases.map(({ name, type }) => {
    const bits = words.splice(0, Math.ceil(widthOf(type) / 64)).reduceRight((high, low) => (high << 64n) | low);
    return { name, type, instruction: `bitcast i${widthOf(type)} ${bits} to ${type}` };
  });
  const labelled = cases.map((each, index) => ({ ...each, label: `${each.instruction} = ${answers[index].instruction}` }));
  return disagreements(await optimised(llvm, text, 'verify'), parseModule(definitions(answers), 'answers'), labelled);
}

const BUFFER = '%p = alloca <8 x i16>\nstore $8x16, ptr %p\n';
const POINTERS = `${BUFFER}%at = and $4x8, splat (i8 7)\n%each = getelementptr i16, ptr %p, <4 x i8> %at\n`;

const GENERIC = [
  ...each('sshl ushl', 'I: call I @llvm.#.sat(I $i, I $k)'),
  ...each('umul.fix.sat', 'I: call I @llvm.#(I $i, I $i, i32 $k)'),
  ...each('sdiv.fix.sat udiv.fix.sat', 'I: call I @llvm.#(I $i, I $d, i32 $k)'),
  'I: call I @llvm.clmul(I $i, I $i)',
  'i32: call i32 @ffs(i32 $n)',
  ...each('lround lrint', 'i64: call i64 @llvm.#(double $f)?'),
  ...each('0 1', 'double: %both = call { double, double } @llvm.modf(double $f)\nextractvalue { double, double } %both, #?'),
  '<4 x i8>: call <4 x i8> @llvm.vector.reverse($4x8)',
  ...each('left right', '<4 x i8>: call <4 x i8> @llvm.vector.splice.#($4x8, $4x8, i32 1)'),
  '<8 x i8>: call <8 x i8> @llvm.vector.interleave2($4x8, $4x8)',
  '<4 x i8>: %both = call { <4 x i8>, <4 x i8> } @llvm.vector.deinterleave2($8x8)\nextractvalue { <4 x i8>, <4 x i8> } %both, 1',
  '<8 x i8>: call <8 x i8> @llvm.vector.insert($8x8, $2x8, i64 4)',
  '<2 x i8>: call <2 x i8> @llvm.vector.extract($8x8, i64 6)',
  '<8 x i32>: call <8 x i32> @llvm.experimental.vector.compress($8x32, $8x1, $8x32)',
  'i32: call i32 @llvm.experimental.cttz.elts($8x1, i1 false)',
  'i8: call i8 @llvm.experimental.vector.extract.last.active($8x8, $8x1, i8 5)',
  '<8 x i1>: call <8 x i1> @llvm.get.active.lane.mask(I $i, I $d)',
  ...each('load expandload', `<8 x i16>: ${BUFFER}call <8 x i16> @llvm.masked.#(ptr %p, $8x1, $8x16)`),
  ...each('store compressstore', `<8 x i16>: ${BUFFER}call void @llvm.masked.#($8x16, ptr %p, $8x1)\nload <8 x i16>, ptr %p`),
  `<4 x i16>: ${POINTERS}call <4 x i16> @llvm.masked.gather(<4 x ptr> %each, $4x1, $4x16)`,
  `<8 x i16>: ${POINTERS}call void @llvm.masked.scatter($4x16, <4 x ptr> %each, $4x1)\nload <8 x i16>, ptr %p`,
];

test('fixed-point, vector and masked intrinsics agree with compiled code', async (t, llvm) => {
  t.deepEqual(
    await differencesFromMachine(llvm, casesOf(GENERIC, { floatType: 'double', widths: fc.constantFrom(8, 13, 32) })),
    [],
  );
});

/** A string of up to seven letters from a tiny alphabet, with room for another behind it. */
const string = (name) => `%${name} = alloca i128\nstore i128 0, ptr %${name}
  %${name}.letters = and $7x8, splat (i8 131)\nstore <7 x i8> %${name}.letters, ptr %${name}\n`;
const STRINGS = `${string('p')}${string('q')}%n = and i64 $m, 7\n%c = and i32 $m, 387\n`;
const OFFSET = '%end = ptrtoint ptr %to to i8\n%start = ptrtoint ptr %p to i8\n%offset = sub i8 %end, %start\n';
const COPIES = ['strcpy', 'stpcpy', 'strcat']
  .map((name) => `${name}(ptr %p, ptr %q)`)
  .concat(['strncpy', 'stpncpy', 'strncat'].map((name) => `${name}(ptr %p, ptr %q, i64 %n)`));

const STRING_FUNCTIONS = [
  ...['strlen(ptr %p)', 'strnlen(ptr %p, i64 %n)'].map((call) => `i64: ${STRINGS}call i64 @${call}`),
  ...['strcmp(ptr %p, ptr %q)', 'strncmp(ptr %p, ptr %q, i64 %n)', 'memcmp(ptr %p, ptr %q, i64 %n)'].map(
    (call) => `i8: ${STRINGS}%order = call i32 @${call}\ncall i8 @llvm.scmp(i32 %order, i32 0)`,
  ),
  ...['strchr(ptr %p, i32 %c)', 'strrchr(ptr %p, i32 %c)', 'memchr(ptr %p, i32 %c, i64 %n)', ...COPIES].map(
    (call) =>
      `i8: ${STRINGS}%to = call ptr @${call}\n${OFFSET}%none = icmp eq ptr %to, null\n%low = and i8 %offset, 15\nselect i1 %none, i8 -1, i8 %low`,
  ),
  ...COPIES.map((call) => `i128: ${STRINGS}call ptr @${call}\nload i128, ptr %p`),
];

test('the string functions agree with the C library', async (t, llvm) => {
  t.deepEqual(await differencesFromMachine(llvm, casesOf(STRING_FUNCTIONS)), []);
});

const MATHS = [
  ...each('sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10', 'F: call F @llvm.#(F X)?'),
  ...each('pow atan2', 'F: call F @llvm.#(F X, F Y)?'),
];
const MATHS_ARGUMENTS = '0.0 -0.0 0.5 -0.5 1.0 -1.0 2.0 3.0 -3.0 0x7FF0000000000000 0xFFF0000000000000 0x7FF8000000000000'.split(
  ' ',
);

test("the values that are taken for libm's are those of the C library", async (t, llvm) => {
  const filledIn = (hole) => (text) =>
    text.includes(hole) ? MATHS_ARGUMENTS.map((value) => text.replace(hole, ` ${value}`)) : text;
  const cases = MATHS.flatMap(filledIn(' X'))
    .flatMap(filledIn(' Y'))
    .flatMap((template) => casesOf([template], { floatType: 'float' })[0]);
  t.deepEqual(await differencesFromMachine(llvm, cases), []);
});

/** The result's lanes, the names, and the operands. */
const x86 = (shape, names, operands) => {
  const type = shape.includes('x') ? `<${shape.replace('x', ' x i')}>` : shape;
  return each(names, `${type}: call ${type} @llvm.x86.#(${operands})`);
};

const X86 = {
  avx2: [
    ...x86('16x16', 'avx2.psll.w avx2.psrl.w avx2.psra.w', '$16x16, $8x16'),
    ...x86('2x64', 'sse2.psll.q sse2.psrl.q avx2.psllv.q avx2.psrlv.q', '$2x64, $2x64'),
    ...x86('4x32', 'sse2.pslli.d sse2.psrli.d sse2.psrai.d', '$4x32, i32 $n'),
    ...x86('8x32', 'avx2.psrav.d.256 avx2.psign.d avx2.phadd.d avx2.phsub.d avx2.permd', '$8x32, $8x32'),
    ...x86('16x16', 'avx2.pavg.w avx2.pmulh.w avx2.pmulhu.w avx2.pmul.hr.sw avx2.phadd.sw avx2.phsub.sw', '$16x16, $16x16'),
    ...x86('32x8', 'avx2.pshuf.b', '$32x8, $32x8'),
    ...x86('32x8', 'avx2.packsswb avx2.packuswb', '$16x16, $16x16'),
    ...x86('8x16', 'sse2.packssdw.128 sse41.packusdw', '$4x32, $4x32'),
    ...x86('8x32', 'avx2.pmadd.wd', '$16x16, $16x16'),
    ...x86('8x16', 'ssse3.pmadd.ub.sw.128', '$16x8, $16x8'),
    ...x86('4x64', 'avx2.psad.bw', '$32x8, $32x8'),
    ...x86('16x8', 'sse41.pblendvb', '$16x8, $16x8, $16x8'),
    ...x86('i32', 'avx2.pmovmskb', '$32x8'),
  ],
  bmi2: x86('i32', 'bmi.bextr.32 bmi.bzhi.32 bmi.pdep.32 bmi.pext.32', 'i32 $i, i32 $i'),
  avx512bw: [
    ...x86('4x32', 'avx512.pternlog.d.128', '$4x32, $4x32, $4x32, i32 $s'),
    ...x86('4x32', 'avx512.vpermi2var.d.128', '$4x32, $4x32, $4x32'),
    ...x86('32x16', 'avx512.pmaddubs.w.512', '$64x8, $64x8'),
    ...x86('64x8', 'avx512.pshuf.b.512', '$64x8, $64x8'),
  ],
};

const features = process.platform === 'linux' ? readFileSync('/proc/cpuinfo', 'utf8').split(/\s/) : [];

for (const feature of Object.keys(X86).filter((name) => features.includes(name))) {
  test(`the intrinsics of ${feature} agree with this processor`, async (t, llvm) => {
    t.deepEqual(await differencesFromMachine(llvm, casesOf(X86[feature], { widths: fc.constant(32) })), []);
  });
}
