// Where code passes floats, which decides the routines that it may be linked with. On RISC-V that depends on the release, on
// `-target-abi` and on each function's own features, and the flags of an object do not tell. So llc is asked.
import type { Runnable } from '../../compare/native/pair.ts';
import { printAttributes } from '../../llvm/syntax/print-value.ts';
import { featuresAmong } from './attributes.ts';
import type { Compiler } from './compiler.ts';
import type { Target } from './targets.ts';

/** `soft` passes each float as an integer of its width. No routine on floats suits `other`. */
export type FloatConvention = 'libgcc' | 'soft' | 'other';

/** Each float is followed by the integer of its width. */
const TYPES = ['float', 'i32', 'double', 'i64'];

/** By the llc, its options and the function's features. */
const known = new Map<string, FloatConvention>();

const instructionsIn = (assembly: string): string => assembly.match(/^\t[a-z].*/gm)?.join('\n') ?? '';

/** Compiles functions that return their second argument. */
async function ask(compiler: Compiler, { secondFloatArgument }: Target, features: string): Promise<FloatConvention> {
  const probes = TYPES.map((type) => `define ${type} @probe.${type}(${type} %x, ${type} %y)${features} {\nret ${type} %y\n}\n`);
  const assembly = await compiler.assemblyAlike(probes.join(''));
  if (assembly === undefined) return 'other';
  const [, float, i32, double, i64] = assembly.split(/^probe\.\w+:/m).map(instructionsIn);
  if (secondFloatArgument.test(float) && secondFloatArgument.test(double)) return 'libgcc';
  return float === i32 && double === i64 ? 'soft' : 'other';
}

export async function floatConventionOf(compiler: Compiler, target: Target, { module }: Runnable): Promise<FloatConvention> {
  const options = compiler.conventionOptions.join(' ');
  const conventions = new Set<FloatConvention>();
  for (const { blocks, attributes } of module.functions.values()) {
    if (blocks.length === 0) continue;
    const features = printAttributes(featuresAmong(attributes.function));
    const key = `${compiler.llvm.name} ${options} ${features}`;
    if (!known.has(key))
      known.set(key, target.mayPassFloatsOtherwise.test(options + features) ? await ask(compiler, target, features) : 'libgcc');
    conventions.add(known.get(key)!);
  }
  return conventions.size === 1 ? [...conventions][0] : 'other';
}
