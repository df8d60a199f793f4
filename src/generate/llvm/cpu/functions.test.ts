import test from 'ava';
import { Random } from '../../../core/random.ts';
import { printModule } from '../../../llvm/syntax/print.ts';
import { verifyModule } from '../../../llvm/verify/verify.ts';
import { confine } from '../../../passes/native/confine.ts';
import { LLVM_SPACE } from '../space.ts';

const SVE = [{ name: '"target-features"', argument: '+sve' }];

function textsFor(llvmVersion, unrunnable?) {
  const audience = { name: 'llc', triple: 'aarch64', llvmVersion, featureSets: [SVE], unrunnable };
  const random = new Random(llvmVersion);
  return LLVM_SPACE.themesFor(audience).flatMap((theme) =>
    Array.from({ length: 25 }, () => {
      const module = LLVM_SPACE.generator(theme, audience, random)(random);
      verifyModule(module);
      return printModule(confine(module, 'f', { dataLayout: 'e', triple: 'aarch64' }).module);
    }),
  );
}

test('functions for a processor are valid, can be run, have its features, and cover what back ends combine', (t) => {
  const texts = textsFor(22);
  t.true(texts.every((text) => text.includes('"+sve"')));
  for (const wanted of [
    /bswap/,
    /with\.overflow/,
    /i128/,
    /shufflevector/,
    /vector\.reduce/,
    /fpto[su]i/,
    /vscale x/,
    /optnone/,
    /phi/,
  ])
    t.true(
      texts.some((text) => wanted.test(text)),
      String(wanted),
    );
});

test('an old release gets no scalable constants and no half', (t) => {
  t.false(textsFor(14).some((text) => /vscale x|half/.test(text)));
});

test('what would abort the emulator is left out, under the features that bring it', (t) => {
  const convertsVectors = (features) => textsFor(22, { features, operations: /^fptosi$/ }).some((text) => /fptosi </.test(text));
  t.deepEqual([convertsVectors(/\+sve/), convertsVectors(/\+v$/)], [false, true]);
});
