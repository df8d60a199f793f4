// The arbitraries of the library.
import fc from 'fast-check';
import type { MirModule } from '../amdgpu/mir.ts';
import { printProgram, type Program } from '../compare/program.ts';
import { InputError } from '../support/errors.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { ProgramArbitrary } from './arbitrary.ts';
import { LLVM_SPACE } from './llvm/space.ts';
import { MIR_SPACE } from './mir/space.ts';
import type { Random } from '../core/random.ts';
import type { Audience, ProgramSpace } from './space.ts';

/** A `Pass` will do, to get programs that it can read. */
export interface ProgramOptions extends Audience {
  /** Some of THEMES, or of those for the back end that is named. By default all that suit the reader. */
  readonly themes?: readonly string[];
}

export const THEMES = { llvm: LLVM_SPACE.themes, mir: MIR_SPACE.themes } as const;

/** fast-check then reports a counterexample as text. */
function printable<P extends Program>(programs: fc.Arbitrary<P>): fc.Arbitrary<P> {
  const withText = (program: P): P =>
    Object.defineProperty({ ...program }, fc.toStringMethod, { value: () => `\n${printProgram(program)}` });
  return programs.map(withText, (value) => value as P);
}

function programsOf<P extends Program>(space: ProgramSpace<P>, options: ProgramOptions): fc.Arbitrary<P> {
  const fitting = space.themesFor?.(options) ?? space.themes;
  const { themes = fitting } = options;
  const known = [...new Set([...space.themes, ...fitting])];
  if (themes.length === 0 || !themes.every((theme) => known.includes(theme))) {
    throw new InputError(`themes must be some of ${known.join(', ')}`);
  }
  return printable(new ProgramArbitrary(space, (random) => space.generator(random.pick(themes), options, random)(random)));
}

/** Modules of LLVM IR with one function. */
export function llvmPrograms(options: ProgramOptions = {}): fc.Arbitrary<LlvmModule> {
  return programsOf(LLVM_SPACE, options);
}

/** Modules of AMDGPU machine IR with one function. */
export function mirPrograms(options: ProgramOptions = {}): fc.Arbitrary<MirModule> {
  return programsOf(MIR_SPACE, options);
}

/** The functions of the seeds, which are of one language, each with a few small changes. */
export function mutantsOf<P extends Program>(seeds: readonly P[], audience: Audience = {}): fc.Arbitrary<P> {
  const space = (seeds[0]?.language === 'mir' ? MIR_SPACE : LLVM_SPACE) as ProgramSpace as ProgramSpace<P>;
  if (seeds.some(({ language }) => language !== space.language)) throw new InputError('the seeds must be of one language');
  const functions = seeds.flatMap((seed) => space.split(seed));
  if (functions.length === 0) throw new InputError('the seeds define no function');
  const mutant = (random: Random): P => {
    const parent = random.pick(functions);
    return space.mutate(parent, audience, random, functions) ?? parent;
  };
  return printable(new ProgramArbitrary(space, mutant));
}
