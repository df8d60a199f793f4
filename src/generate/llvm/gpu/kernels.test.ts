import test from 'ava';
import { comparePrograms } from '../../../compare/pairs.ts';
import { Random } from '../../../core/random.ts';
import { testComparisons } from '../../../decide/search/examine.ts';
import { soundnessOf } from '../../../findings/subjects/soundness.ts';
import { verifyModule } from '../../../llvm/verify/verify.ts';
import { resolvePass } from '../../../passes/resolve.ts';
import { testWithLlvm } from '../../../passes/toolchain/testing.ts';
import { LLVM_SPACE } from '../space.ts';
import { drawLayout } from './swizzles.ts';

const testWithLlc = await testWithLlvm({ versions: [22] });
const THEMES = LLVM_SPACE.themesFor({ kernels: true });
const OPTIONS = { inputs: 8, prove: false, explain: false };

function kernels(themes, count, audience = {}) {
  const random = new Random(1);
  return themes.flatMap((theme) => Array.from({ length: count }, () => LLVM_SPACE.generator(theme, audience, random)(random)));
}

test('a layout gives each element a position of its own', (t) => {
  const random = new Random(1);
  for (let drawn = 0; drawn < 100; drawn++) {
    const positions = drawLayout(random, 6, 2).reduce((all, column) => [...all, ...all.map((each) => each ^ column)], [0]);
    t.is(new Set(positions).size, 256);
    t.is(Math.max(...positions), 255);
  }
});

test('a generated kernel is valid, and has no race and no divergent barrier', (t) => {
  for (const kernel of kernels(THEMES, 5)) {
    verifyModule(kernel);
    const launch = { groupId: [0, 0, 0] };
    const [{ verdict, reason }] = testComparisons(comparePrograms(kernel, kernel), { ...OPTIONS, launch });
    t.is(verdict, 'tested', reason);
  }
});

test('swizzled tiles tell the unsound xor rewrite from the sound ones', async (t) => {
  const tiles = kernels(['kernel tiles'], 16);
  const verdictsOf = async (pass) => {
    const examinations = await soundnessOf(await resolvePass({ pass })).examine(tiles, OPTIONS);
    return new Set(examinations.flatMap(({ result }) => result?.verdict ?? []));
  };
  t.true((await verdictsOf('xor-or-draft')).has('incorrect'));
  for (const pass of ['xor-or-safe', 'xor-bits-safe']) t.deepEqual(await verdictsOf(pass), new Set(['tested']));
});

testWithLlc("llc's code for a generated kernel runs", async (t, llvm) => {
  const pass = await resolvePass({ gpu: 'gfx1200', llvm: llvm.name });
  const examinations = await soundnessOf(pass).examine(kernels(THEMES, 2, pass), OPTIONS);
  t.deepEqual(new Set(examinations.map(({ result }) => result?.verdict)), new Set(['tested']));
});
