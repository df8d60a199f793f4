import test from 'ava';
import { onlyFunction } from '../../amdgpu/assembly/edit.ts';
import { allForms } from '../../amdgpu/assembly/forms.ts';
import { GPUS } from '../../amdgpu/gpus.ts';
import { instructionsOf } from '../../amdgpu/mir.ts';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { printMir } from '../../amdgpu/syntax/print.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { Random } from '../../core/random.ts';
import { MIR_SPACE } from './space.ts';

const withLlvm = await testWithLlvm();

function sample(audience, perTheme, random) {
  return MIR_SPACE.themes.flatMap((theme) =>
    Array.from({ length: perTheme }, () => MIR_SPACE.generator(theme, audience, random)(random)),
  );
}

for (const { name: gpu, generation } of GPUS.filter(({ name }) => name !== 'gfx950')) {
  withLlvm(`llc's verifier accepts generated, mutated and shrunk programs for ${gpu}`, async (t, llvm) => {
    const random = new Random(generation);
    const pass = await llcPass(llvm, { passes: 'none', gpu });
    const generated = sample(pass, 5, random);
    const mutants = generated.flatMap((program) => MIR_SPACE.mutate(program, pass, random, generated) ?? []);
    const shrunk = mutants
      .filter((_, index) => index % 5 === 0)
      .flatMap((program) => random.shuffled([...MIR_SPACE.shrink(program)]).slice(0, 6));
    t.true(mutants.length > 40 && shrunk.length > 40);
    const programs = [...generated, ...mutants, ...shrunk];
    for (const [index, outcome] of (await pass.run(programs)).entries()) {
      t.deepEqual(outcome, { kind: 'unchanged' }, printMir(programs[index]));
    }
  });
}

test('one seed gives one program, and it reads back as itself', (t) => {
  const [first, second] = [1, 2].map(() => sample({}, 4, new Random(7)).map((program) => printMir(program)));
  t.deepEqual(first, second);
  for (const text of first) t.is(printMir(parseMir(text, 'a.mir')), text);
});

test('most opcodes of the table get generated', (t) => {
  const seen = new Set(
    sample({ gpu: 'gfx900' }, 120, new Random(1))
      .flatMap((program) => instructionsOf(onlyFunction(program)))
      .map(({ opcode }) => opcode),
  );
  const available = [...allForms().values()].filter((form) => form.isOn(GPUS[1]));
  t.true(available.filter(({ opcode }) => seen.has(opcode)).length > 0.9 * available.length);
  for (const opcode of ['SI_IF', 'SI_ELSE', 'SI_LOOP', 'S_CBRANCH_SCC1', 'REG_SEQUENCE']) t.true(seen.has(opcode), opcode);
});

test('shrinking lowers the weight at each step, and strips all but what the failure needs', (t) => {
  const hasAdd = (program) => instructionsOf(onlyFunction(program)).some(({ opcode }) => opcode === 'V_ADD_U32_e64');
  const starts = sample({ gpu: 'gfx900' }, 200, new Random(2)).filter(
    (program) => hasAdd(program) && onlyFunction(program).blocks.length > 1,
  );
  t.true(starts.length >= 3);
  for (let program of starts.slice(0, 5)) {
    for (let next = program; next;) {
      program = next;
      next = undefined;
      for (const candidate of MIR_SPACE.shrink(program)) {
        t.true(MIR_SPACE.weight(candidate) < MIR_SPACE.weight(program));
        if (!hasAdd(candidate)) continue;
        next = candidate;
        break;
      }
    }
    t.regex(printMir(program), /bb.0:\n +%0:vgpr_32 = V_ADD_U32_e64 0, 0, 0, implicit \$exec\n +S_ENDPGM 0, implicit %0\n/);
  }
});

test('mutants of a lit test have arguments for its IMPLICIT_DEFs, and observe its results', (t) => {
  const seed = parseMir(
    'name: f\nbody: |\n  bb.0:\n    %0:vgpr_32 = IMPLICIT_DEF\n    %r:vgpr_32 = V_NOT_B32_e32 %0, implicit $exec\n',
    'a.mir',
  );
  const mutant = printMir(MIR_SPACE.mutate(seed, {}, new Random(1), []));
  t.notRegex(mutant, /IMPLICIT_DEF/);
  t.regex(mutant, /liveins: \$vgpr0[^]*S_ENDPGM 0, implicit %r/);
});
