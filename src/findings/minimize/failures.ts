// Finds the failures in a whole module, each with no more of the module than it needs.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { decide } from '../../decide/decide.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import { definedFunctions, printFunctionOf, printProgram, type Program } from '../../compare/program.ts';
import { computeInTime } from '../../support/deadline.ts';
import { loadSpace } from '../../generate/spaces.ts';
import { extractFunction } from '../../llvm/edit.ts';
import { type PassOutcome, sawOneFunctionAtATime } from '../../passes/pass.ts';
import { executedSoundness } from '../subjects/executed.ts';
import { type Failure, failureOf, type Subject } from '../subjects/soundness.ts';

export interface ModuleFailures {
  readonly outcome: PassOutcome;
  /** Of the functions that the pass changed: how many there are, and why some could not be judged. */
  readonly changed: number;
  readonly obstacles: readonly string[];
  readonly failures: readonly Failure[];
}

const SECONDS_FOR_A_CANDIDATE = 1;

export async function piecesOf(program: Program, names: readonly string[]): Promise<Program[]> {
  if (program.language === 'llvm') return computeInTime(() => names.map((name) => extractFunction(program, name)));
  const wanted = new Set(names);
  return (await loadSpace('mir'))
    .split(program)
    .filter(({ functions }) => [...functions.keys()].some((name) => wanted.has(name)));
}

/** A caller of a wrong function is wrong too, so those whose own code changed come first, and of them the smallest. */
function mostTelling(names: readonly string[], before: Program, after: Program): string[] {
  const texts = names
    .filter((name) => before.functions.has(name))
    .map((name) => ({ name, text: printFunctionOf(before, name)! }));
  const changed = texts.filter(({ name, text }) => text !== printFunctionOf(after, name));
  return (changed.length > 0 ? changed : texts).sort((a, b) => a.text.length - b.text.length).map(({ name }) => name);
}

/** Also asks the solver, for a fault that testing does not find. */
export function withSolver(subject: Subject): Subject {
  const { pass } = subject;
  if (pass.backend) {
    const withIr = executedSoundness(pass, pass.backend, true);
    const proving = (options: CheckOptions): CheckOptions => ({ proofSeconds: SECONDS_FOR_A_CANDIDATE, ...options, prove: true });
    return { ...subject, examine: (programs, options) => withIr.examine(programs, proving(options)) };
  }
  return {
    ...subject,
    async examine(programs, options) {
      const examinations = await subject.examine(programs, options);
      for (const [index, { outcome, result }] of examinations.entries()) {
        if (outcome.kind !== 'changed' || result?.verdict !== 'tested') continue;
        const proving = { proofSeconds: SECONDS_FOR_A_CANDIDATE, ...options, prove: true };
        const wrong = (await decide(comparePrograms(programs[index], outcome.after), proving)).find(
          ({ verdict }) => verdict === 'incorrect',
        );
        if (wrong) examinations[index] = { outcome, result: wrong, failure: failureOf(programs[index], outcome, wrong) };
      }
      return examinations;
    },
  };
}

function obstaclesIn(results: readonly Result[]): string[] {
  return results
    .filter(({ verdict }) => !['incorrect', 'tested', 'proved'].includes(verdict))
    .map(({ verdict, reason }) => `${verdict}: ${reason}`);
}

/** Code that is run is compiled one function at a time anyway. A caller of a wrong function is wrong too, so the smallest come first. */
async function failuresOfPieces(
  subject: Subject,
  program: Program,
  options: CheckOptions,
  names: readonly string[],
): Promise<ModuleFailures> {
  const examinations = await subject.examine(await piecesOf(program, names), options);
  const failures = examinations.flatMap(({ failure }) => failure ?? []);
  const rejections = examinations.flatMap(({ outcome }) => (outcome.kind === 'rejected' ? outcome.message : []));
  const sizes = new Map(failures.map((failure) => [failure, printProgram(failure.before).length]));
  return {
    outcome: { kind: 'changed', after: program },
    changed: names.length,
    obstacles: [...rejections, ...obstaclesIn(examinations.flatMap(({ result }) => result ?? []))],
    failures: failures.sort((a, b) => sizes.get(a)! - sizes.get(b)!),
  };
}

/** With `options.prove`, the subject must be one that asks the solver. */
export async function findFailures(
  subject: Subject,
  program: Program,
  check: CheckOptions,
  functions?: readonly string[],
): Promise<ModuleFailures> {
  const options = { ...check, explain: false, perFunction: await sawOneFunctionAtATime(subject.pass, [program]) };
  if (subject.pass.backend) return failuresOfPieces(subject, program, options, functions ?? definedFunctions(program));
  const failuresOf = async (programs: readonly Program[]): Promise<Failure[]> =>
    (await subject.examine(programs, options)).flatMap(({ failure }) => failure ?? []);
  const [outcome] = await subject.pass.run([program]);
  if (outcome.kind !== 'changed') {
    const failed = outcome.kind !== 'unchanged' && outcome.kind !== 'rejected';
    const failures = failed ? await failuresOf(functions ? await piecesOf(program, functions) : [program]) : [];
    return { outcome, changed: 0, obstacles: outcome.kind === 'rejected' ? [outcome.message] : [], failures };
  }
  const comparisons = comparePrograms(program, outcome.after).filter(
    ({ name, identical }) => !identical && (functions?.includes(name) ?? true),
  );
  const results = await decide(comparisons, options);
  const wrong = results.filter(({ verdict }) => verdict === 'incorrect').map((result) => result.function);
  const alone = await failuresOf(await piecesOf(program, mostTelling(wrong, program, outcome.after)));
  const failures = alone.length === 0 && wrong.length > 0 ? await failuresOf([program]) : alone;
  return { outcome, changed: comparisons.length, obstacles: obstaclesIn(results), failures };
}
