import { readFileSync } from 'node:fs';
import test from 'ava';
import { GPUS } from '../../amdgpu/gpus.ts';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { comparePrograms } from '../pairs.ts';
import { testComparisons } from '../../decide/search/examine.ts';

const testWithLlc = await testWithLlvm();
const check = (before, after, inputs = 2000) => testComparisons(comparePrograms(before, after), { inputs, prove: false });

const RETURN = 'SI_RETURN implicit $vgpr0';

function verdictOn(ir, lines, { gpu = 'gfx900', triple = 'amdgcn', header = '' } = {}) {
  const mir = `---\nname: f\n${header}\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
  return check(parseModule(ir, 'f.ll'), parseMir(mir, 'f.mir', { gpu, triple }))[0].verdict;
}

test('the upper bits of a narrow argument are arbitrary unless it is extended', (t) => {
  const widen = (attribute) => `define i32 @f(i8 ${attribute} %x) {\n %r = zext i8 %x to i32\n ret i32 %r\n}`;
  t.is(verdictOn(widen(''), [RETURN]), 'incorrect');
  t.is(verdictOn(widen('signext'), [RETURN]), 'incorrect');
  t.is(verdictOn(widen('zeroext'), [RETURN]), 'tested');
});

test('the upper bits of a narrow result count only if it is extended', (t) => {
  const narrow = (attribute) => `define ${attribute} i8 @f(i32 %x) {\n %r = trunc i32 %x to i8\n ret i8 %r\n}`;
  t.is(verdictOn(narrow(''), [RETURN]), 'tested');
  t.is(verdictOn(narrow('signext'), [RETURN]), 'incorrect');
  t.is(verdictOn(narrow('signext'), ['$vgpr0 = V_BFE_I32_e64 $vgpr0, 0, 8', RETURN]), 'tested');
});

test('halves share a register from gfx8 on', (t) => {
  const second = 'define i16 @f(<2 x i16> %x) {\n %r = extractelement <2 x i16> %x, i32 1\n ret i16 %r\n}';
  const move = ['$vgpr0 = COPY $vgpr1', RETURN];
  t.is(verdictOn(second, move, { gpu: 'gfx600' }), 'tested');
  t.is(verdictOn(second, move), 'incorrect');
});

test("a kernel's arguments start where its operating system puts them", (t) => {
  const kernel = 'define amdgpu_kernel void @f(ptr addrspace(1) %p) {\n store i32 0, ptr addrspace(1) %p\n ret void\n}';
  const header =
    "liveins:\n  - { reg: '$sgpr4_sgpr5' }\nmachineFunctionInfo:\n  argumentInfo:\n    kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }";
  const code = [
    '$sgpr0_sgpr1 = S_LOAD_DWORDX2_IMM $sgpr4_sgpr5, 36, 0',
    '$vgpr0 = V_MOV_B32_e32 0',
    'S_WAITCNT 0',
    'GLOBAL_STORE_DWORD_SADDR $vgpr0, $vgpr0, $sgpr0_sgpr1, 0, 0',
    'S_ENDPGM 0',
  ];
  t.is(verdictOn(kernel, code, { header }), 'tested');
  t.is(verdictOn(kernel, code, { header, triple: 'amdgcn-amd-amdhsa' }), 'incorrect');
});

test('a function must restore exec', (t) => {
  t.is(verdictOn('define void @f() {\n ret void\n}', ['$exec = S_MOV_B64 -1', RETURN]), 'incorrect');
});

const SAMPLES = parseModule(readFileSync(new URL('fixtures/conventions.ll', import.meta.url), 'utf8'), 'conventions.ll');
const compiler = (llvm, gpu, ...toolOptions) => llcPass(llvm, { gpu, triple: 'amdgcn', toolOptions });
const failures = (results) =>
  results.filter(({ verdict }) => verdict !== 'tested').map((result) => `${result.function}: ${result.reason}`);

GPUS.forEach(({ name }, index) => {
  const level = index % 2 === 0 ? '-O2' : '-O0';
  testWithLlc(`what llc makes for ${name} at ${level} agrees with the IR`, async (t, llvm) => {
    const [{ after }] = await (await compiler(llvm, name, level)).run([SAMPLES]);
    t.deepEqual(failures(check(SAMPLES, after, 200)), []);
  });
});

testWithLlc('each pseudo agrees with what llc lowers it to', async (t, llvm) => {
  const stages = await (await compiler(llvm, 'gfx900', '-O0')).stages(SAMPLES);
  const lowering = stages.filter(({ pass }) => /selection|phi-node|control-flow|spills|prolog|postrapseudos/.test(pass));
  t.true(lowering.length > 5);
  t.deepEqual(
    lowering.flatMap(({ before, after }) => failures(check(before, after, 100))),
    [],
  );
});
