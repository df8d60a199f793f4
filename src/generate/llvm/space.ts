// LLVM IR for the fuzzer.
import { isLatePass } from '../../amdgpu/late-passes.ts';
import { PRESSURE_THEMES, pressureGenerator } from './gpu/pressure.ts';
import { extractFunction } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import type { Audience, ProgramSpace } from '../space.ts';
import { cpuGenerator, isCpuCompiler, suitsCpu } from './cpu/functions.ts';
import { CPU_THEMES } from './cpu/themes.ts';
import { Dialect } from './dialect.ts';
import { generateModule } from './generate.ts';
import { gpuGenerator, isGpuCompiler, suitsGpu } from './gpu/functions.ts';
import { KERNEL_THEMES, kernelGenerator } from './gpu/kernels.ts';
import { GPU_THEMES } from './gpu/themes.ts';
import { countInstructions, describeModule, renameValues, weightOf } from './measure.ts';
import { drawMix, THEME_NAMES } from './mix.ts';
import { themesOfPipeline } from './modules/audience.ts';
import { generateLinkedModule } from './modules/generate.ts';
import { drawStyle, INTERPROCEDURAL_THEMES, PROMISE_THEMES } from './modules/style.ts';
import { mutateModule } from './mutate/mutate.ts';
import { respellModule, shrinkModule } from '../shrink/llvm/candidates.ts';
import { definitionsOf } from './surgery.ts';
import { changeOf, codeOf } from './cause/change.ts';
import { repairsOf } from './cause/promises.ts';
import { withoutUndef } from './without-undef.ts';

const MODULE_THEMES = { ...PROMISE_THEMES, ...INTERPROCEDURAL_THEMES };

/** The functions that are made for register pressure have opaque pointers and `inreg` arguments. */
function gpuThemesFor({ llvmVersion = Infinity, options = [] }: Audience): string[] {
  if (llvmVersion < 19) return Object.keys(GPU_THEMES);
  const stopsLate = options.some((option) => isLatePass(option.replace(/^--?stop-after=/, '')));
  return Object.keys(stopsLate ? PRESSURE_THEMES : { ...GPU_THEMES, ...PRESSURE_THEMES });
}

export const LLVM_SPACE: ProgramSpace<LlvmModule> = {
  language: 'llvm',
  themes: [...THEME_NAMES, ...Object.keys(MODULE_THEMES)],
  themesFor(audience) {
    if (audience.kernels) return Object.keys(KERNEL_THEMES);
    if (isCpuCompiler(audience)) return Object.keys(CPU_THEMES);
    return isGpuCompiler(audience) ? gpuThemesFor(audience) : themesOfPipeline(audience, THEME_NAMES);
  },
  generator(theme, audience, random) {
    if (theme in KERNEL_THEMES) return kernelGenerator(theme, audience, random);
    const dialect = new Dialect(audience);
    if (isCpuCompiler(audience)) return cpuGenerator(() => drawMix(theme, dialect, random), audience, random);
    if (theme in PRESSURE_THEMES) return pressureGenerator(theme, audience, random);
    if (isGpuCompiler(audience)) return gpuGenerator(() => drawMix(theme, dialect, random), audience, random);
    if (theme in MODULE_THEMES) {
      const style = drawStyle(MODULE_THEMES[theme], dialect, random);
      return (source) => generateLinkedModule(source, style);
    }
    const mix = drawMix(theme, dialect, random);
    return (source) => generateModule(source, mix);
  },
  split: (module) => definitionsOf(module).map(({ name }) => extractFunction(module, name)),
  mutate(module, audience, random, donors) {
    const mutant = mutateModule(module, new Dialect(audience), random, donors);
    const suits = isCpuCompiler(audience) ? suitsCpu : isGpuCompiler(audience) && suitsGpu;
    return mutant && suits && !suits(mutant, audience) && suits(module, audience) ? undefined : mutant;
  },
  shrink: shrinkModule,
  respell: respellModule,
  rename: renameValues,
  withoutUndef,
  constantOperations: (module) =>
    codeOf(module).filter(({ operands }) => operands.length > 1 && operands.every(({ kind }) => kind === 'int')).length,
  change: changeOf,
  repairs: repairsOf,
  weight: weightOf,
  instructions: countInstructions,
  describe: describeModule,
};
