// `refute reduce`: the faults of one file, under the pass that is named or those of its RUN lines.
import type { CheckOptions } from '../check/comparison.ts';
import { definedFunctions } from '../check/program.ts';
import { InputError } from '../core/errors.ts';
import { resolvePass, spelledOut } from '../passes/resolve.ts';
import { overriding, type PassSpec } from '../passes/spec.ts';
import { requireFunction } from './check-pairings.ts';
import { appliesPass } from './check-plan.ts';
import { soundnessOf, type Subject } from './examine.ts';
import { displayName, programOf, readRunLines, readText } from './files.ts';
import type { Finding } from './finding.ts';
import { distinctReduced, type Reduced, reduceFailures } from './reduce.ts';
import { survey, withSolver } from './reduce-survey.ts';

export interface ReduceRequest {
  readonly spec: PassSpec;
  readonly check: CheckOptions;
  readonly functions?: readonly string[];
  /** The smallest program by then is the result. */
  readonly seconds?: number;
}

export interface ReduceReport {
  readonly findings: readonly Finding[];
  /** Functions in the file, and how many of them a pass changed. */
  readonly programs: number;
  readonly changed: number;
  /** Why some of those could not be judged. */
  readonly obstacles: readonly string[];
}

async function specsOfRunLines(text: string, file: string, given: PassSpec): Promise<PassSpec[]> {
  const runs = await readRunLines(text, given.llvm);
  const specs = runs.flatMap((run) => ('spec' in run ? overriding(run.spec, given) : []));
  if (specs.length > 0) return specs;
  const [first] = runs;
  if (first && 'refused' in first)
    throw new InputError(`this RUN line cannot be used: ${first.refused}`, { file, line: first.line });
  throw new InputError('name the pass that goes wrong, with --passes, --pass, --mcpu or a RUN line', { file });
}

export async function reduceFile(
  path: string,
  { spec: given, check, functions, seconds = Infinity }: ReduceRequest,
): Promise<ReduceReport> {
  const deadline = performance.now() + seconds * 1000;
  const shouldStop = (): boolean => performance.now() > deadline;
  const [file, text] = [displayName(path), await readText(path, given.llvm)];
  const first = await programOf(text, file, given);
  for (const name of functions ?? []) requireFunction(first, name);
  const specs = appliesPass(given, first.language === 'mir') ? [given] : await specsOfRunLines(text, file, given);

  const reduced: Reduced[] = [];
  let [changed, obstacles] = [0, [] as readonly string[]];
  // The solver is asked only if testing finds nothing, since it must then judge every candidate.
  for (const prove of check.prove === false ? [false] : [false, true]) {
    const subjectFor = async (spec: PassSpec): Promise<Subject> => {
      const subject = soundnessOf(await resolvePass(spec));
      return prove ? withSolver(subject) : subject;
    };
    [changed, obstacles] = [0, []];
    for (const written of specs) {
      const spec = await spelledOut({ ...written, language: first.language });
      const program = await programOf(text, file, spec);
      const found = await survey(await subjectFor(spec), program, { ...check, prove }, functions);
      if (found.outcome.kind === 'rejected' && specs.length === 1)
        throw new InputError(found.outcome.message.replaceAll('<stdin>', file));
      [changed, obstacles] = [Math.max(changed, found.changed), [...obstacles, ...found.obstacles]];
      reduced.push(...(await reduceFailures(spec, found.failures, { subjectFor, check, shouldStop })));
    }
    if (reduced.length > 0 || shouldStop()) break;
  }
  return {
    findings: distinctReduced(reduced).map(({ finding }) => finding),
    programs: definedFunctions(first).length,
    changed,
    obstacles,
  };
}
