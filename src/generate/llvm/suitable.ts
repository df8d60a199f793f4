// Draws programs that a compiler can be checked on.
import type { LlvmModule } from '../../llvm/ir.ts';
import type { Random } from '../../core/random.ts';
import { generateModule } from './generate.ts';
import type { Mix } from './mix.ts';

const DRAWS = 6;

/** Some mixes lead to nothing that suits, such as one of `half` values on gfx600. Those are drawn again. */
export function suitableModules(
  drawMix: () => Mix,
  suits: (module: LlvmModule) => boolean,
  random: Random,
): (random: Random) => LlvmModule {
  const suitable = (mix: Mix, source: Random): LlvmModule | undefined => {
    for (let drawn = 0; drawn < DRAWS; drawn++) {
      const module = generateModule(source, mix);
      if (suits(module)) return module;
    }
    return undefined;
  };
  let mix: Mix;
  let example: LlvmModule | undefined;
  do {
    mix = drawMix();
    example = suitable(mix, random);
  } while (!example);
  return (source) => suitable(mix, source) ?? example;
}
