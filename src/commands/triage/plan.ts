// Which tests go through which passes.
import { existsSync } from 'node:fs';
import { InputError, Unsupported } from '../../support/errors.ts';
import { didYouMean } from '../../support/spelling.ts';
import type { Notes } from '../../passes/guard/notes.ts';
import { programOf } from '../../passes/input-files.ts';
import { REFERENCE_PASSES } from '../../passes/reference/index.ts';
import { spelledOut } from '../../passes/resolve.ts';
import { overriding, type PassSpec, withTripleOf } from '../../passes/spec.ts';
import { findLlvm } from '../../passes/toolchain/llvm.ts';
import { appliesPass } from '../check/plan.ts';
import { guessPasses } from './guess.ts';
import type { Build } from '../../findings/subjects/regression.ts';
import type { Test } from './tests.ts';

export interface NamedBuild {
  readonly build: Build;
  /** Such as `LLVM 22.1.8`. */
  readonly title: string;
}

export interface Trial {
  /** On the bad build. */
  readonly spec: PassSpec;
  readonly tests: Test[];
}

export async function findBuild(name: string): Promise<NamedBuild> {
  const references = REFERENCE_PASSES.map((pass) => pass.name);
  if (references.includes(name)) return { build: { pass: name }, title: `the reference pass ${name}` };
  if (!/^\d+$/.test(name) && !existsSync(name)) {
    throw new InputError(`\`${name}\` is not an LLVM version, a folder or a reference pass.${didYouMean(name, references)}`);
  }
  return { build: { llvm: name }, title: `LLVM ${(await findLlvm(name)).release}${/^\d+$/.test(name) ? '' : ` in ${name}`}` };
}

async function specsFor(test: Test, given: PassSpec, notes: Notes): Promise<PassSpec[]> {
  const { file, language, runs, sources } = test;
  if (given.pass !== undefined) {
    if (REFERENCE_PASSES.find(({ name }) => name === given.pass)!.accepts === language) return [given];
    notes.add(`${file}: ${given.pass} does not read this language`);
    return [];
  }
  if (appliesPass(given, language === 'mir')) return [given];
  notes.addRunLines(runs, file);
  const specs = runs.flatMap((run) => ('spec' in run && !run.expectsFailure ? run.spec : []));
  if (runs.length === 0) {
    specs.push(...(sources ? await guessPasses(file, sources, await findLlvm(given.llvm)) : []));
    const guess = specs.map(({ passes, gpu }) => [passes ?? 'llc', gpu].filter(Boolean).join(' for ')).join(', ');
    notes.add(
      `${file}: there is no RUN line, so ${guess ? `the paths in the patch were taken to mean ${guess}` : 'name the pass with --passes'}`,
    );
  }
  return specs.map((spec) => overriding(spec, given));
}

/** `given` has the bad build, and any pass or target of the command line. */
export async function planTrials(tests: readonly Test[], given: PassSpec, notes: Notes): Promise<Trial[]> {
  const trials = new Map<string, Trial>();
  for (const test of tests) {
    for (const written of await specsFor(test, given, notes)) {
      try {
        const isCompiled = test.language === 'llvm' && written.passes === undefined;
        const targeted = isCompiled ? withTripleOf(await programOf(test.text, test.file, written), written) : written;
        const spec = await spelledOut({ ...targeted, language: test.language });
        const key = JSON.stringify(spec);
        if (!trials.get(key)?.tests.push(test)) trials.set(key, { spec, tests: [test] });
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
        notes.skip(`${test.file}: ${error.message}`);
      }
    }
  }
  return [...trials.values()];
}
