// What the features that code was compiled with mean for running it.
import type { Runnable } from '../../compare/native/pair.ts';
import { type Attribute, findAttribute } from '../../llvm/ir.ts';
import { Unsupported } from '../../support/errors.ts';
import { GENERIC_CPU } from '../spec.ts';
import type { Compiler } from './compiler.ts';
import type { Target } from './targets.ts';
import { hostHas } from './tools.ts';

export interface Features {
  /** The length of a vector register, which the emulator is told. */
  readonly vectorBits: number;
  readonly vscale: number;
}

function vectorBitsFor({ vectors }: Target, compiler: Compiler, { module }: Runnable, features: string): number {
  if (!vectors) return 0;
  const least = [vectors.granule, Number(compiler.valueOf(/vector-bits-min$/) ?? 0)];
  const most = [vectors.longest, Number(compiler.valueOf(/vector-bits-max$/) ?? 0)];
  for (const [, bits] of features.matchAll(/[+_]zvl(\d+)b/g)) least.push(Number(bits));
  for (const { attributes } of module.functions.values()) {
    const range = findAttribute(attributes.function, 'vscale_range')?.argument?.split(',') ?? [];
    least.push(vectors.granule * Number(range[0] ?? 0));
    most.push(vectors.granule * Number(range.at(-1) ?? 0));
  }
  // Zero stands for no bound.
  const [low, high] = [Math.max(128, ...least), Math.min(...most.filter((bits) => bits > 0))];
  if (low > high) throw new Unsupported(`qemu has no vectors of at least ${low} and at most ${high} bits`);
  return Math.min(Math.max(vectors.usual, low), high);
}

/** For the functions of an object. Only RISC-V's objects tell what a processor implies. */
export function featuresOf(compiler: Compiler, target: Target, object: Buffer): (runnable: Runnable) => Features {
  const { floatFlags, misread, vectors } = target;
  const listed = floatFlags ? /rv64[ie]\w+/.exec(object.toString('latin1'))?.[0] : undefined;
  const common = [listed, ...compiler.options.filter((option) => /^--?mattr=/.test(option))];
  return (runnable) => {
    const own = [...runnable.module.functions.values()].flatMap(({ attributes: { function: attributes } }) => {
      const [cpu, list] = ['"target-cpu"', '"target-features"'].map((name) => findAttribute(attributes, name)?.argument);
      return [cpu && `cpu=${cpu}`, list];
    });
    const features = [...common, ...own].join(' ');
    const unknown = misread?.exec(features)?.[0];
    if (unknown !== undefined) throw new Unsupported(`code for ${unknown.replace(/^[+_]|^cpu=/, '')} cannot be run`);
    const vectorBits = vectorBitsFor(target, compiler, runnable, features);
    return { vectorBits, vscale: vectors ? vectorBits / vectors.granule : 1 };
  };
}

/** As in `Pass`. */
export function featureSetsFor(compiler: Compiler): Attribute[][] {
  const { target, spec } = compiler;
  if (!target || spec.gpu !== GENERIC_CPU || compiler.valueOf(/^mattr$/) !== undefined) return [[]];
  return target.featureSets
    .filter(({ flag, since = 0 }) => compiler.llvm.version >= since && (flag === undefined || hostHas(target, [flag])))
    .map(({ cpu, features, vscale }) => [
      ...(cpu === undefined ? [] : [{ name: '"target-cpu"', argument: cpu }]),
      ...(features === undefined ? [] : [{ name: '"target-features"', argument: features }]),
      ...(vscale === undefined ? [] : [{ name: 'vscale_range', argument: `${vscale},${vscale}` }]),
    ]);
}
