import test from 'ava';
import { gpuOfTriple } from '../../llvm/triple.ts';
import { spelledForRelease } from './spelling.ts';
import { testWithLlvm } from './testing.ts';
import { runTool } from './tool.ts';

const withLlvm = await testWithLlvm();

const NEW = `target triple = "amdgpu9.42-amd-amdhsa"
module asm(target_cpu: "gfx942")
  "; one"
  "; two"
define float @f(i8 %x, ptr nofreeobj %p) #1 #0 prefalign(16) {
  %a = uitofp nsz nneg i8 %x to float
  %b = fadd float %a, 0.1
  %c = fmul float %b, -inf
  %q = addrspacecast nonnull ptr %p to ptr addrspace(1)
  store float %c, ptr %p, !alias.scope !{!1}
  ret float %c
}
!0 = distinct !{!0, i1 true, !"domain"}
!1 = distinct !{!1, !0}
attributes #1 = { noipa }
attributes #0 = { denormal_fpenv(dynamic, float: preservesign|ieee) }
`;

withLlvm('LLVM 22 is given the syntax of LLVM 23 in its own', async (t, llvm) => {
  const { kind, stdout, message } = await runTool(llvm, 'opt', ['-S'], NEW);
  t.is(kind, 'done', message);
  const expected = [
    '"amdgcn-amd-amdhsa"',
    '"target-cpu"="gfx942"',
    'module asm "; two"',
    'uitofp nneg i8',
    'addrspacecast ptr',
    ', !"domain"}',
    '0x3FB99999A0000000',
    '0xFFF0000000000000',
    '"denormal-fp-math"="dynamic,dynamic" "denormal-fp-math-f32"="preserve-sign,ieee"',
  ];
  for (const part of expected) t.true(stdout.includes(part), part);
});

test('a later release is given its own literals, in IR and in the IR of a MIR file', (t) => {
  const old = '@g = global { half, float } { half 0xH7C00, float 0x3FB99999A0000000 } ; é\n';
  const current = '@g = global { half, float } { half +inf, float f0x3DCCCCCD } ; é\n';
  t.is(spelledForRelease(24, old), current);
  t.is(spelledForRelease(22, `--- |\n  ${current}...\n`), `--- |\n  ${old}...\n`);
});

test('a triple names a GPU, or the first of a family', (t) => {
  const triples = [
    'amdgpu9.0a-amd-amdhsa',
    'amdgpu12.00',
    'amdgpu11--',
    'amdgpu10.3',
    'amdgpu9.4',
    'amdgpu-amd-amdhsa',
    'amdgcn',
  ];
  t.deepEqual(triples.map(gpuOfTriple), ['gfx90a', 'gfx1200', 'gfx1100', 'gfx1030', 'gfx942', undefined, undefined]);
});
