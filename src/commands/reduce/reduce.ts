// `refute reduce`: the faults of one file, under the pass that is named or those of its RUN lines.
import { Notes } from '../../passes/guard/notes.ts';
import { definedFunctions } from '../../compare/program.ts';
import { isTimeUp, TIME_RAN_OUT, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError } from '../../support/errors.ts';
import { resolvePass, spelledOut } from '../../passes/resolve.ts';
import { overriding, type PassSpec, withTripleOf } from '../../passes/spec.ts';
import { OptionUse, originOf } from '../check/option-use.ts';
import { requireFunction } from '../check/pairings.ts';
import { appliesPass } from '../check/plan.ts';
import { soundnessOf, type Subject } from '../../findings/subjects/soundness.ts';
import { displayName, programOf, readRunLines, readText } from '../../passes/input-files.ts';
import type { Finding } from '../../findings/finding.ts';
import { distinctReduced, type Reduced, reduceFailures, type ReduceOptions } from '../../findings/minimize/reduce.ts';
import { findFailures, withSolver } from '../../findings/minimize/failures.ts';

export interface ReduceRequest extends Pick<ReduceOptions, 'check' | 'jobs' | 'onSmaller'> {
  readonly spec: PassSpec;
  readonly functions?: readonly string[];
}

export interface ReduceReport {
  readonly findings: readonly Finding[];
  /** Functions in the file, and how many of them a pass changed. */
  readonly programs: number;
  readonly changed: number;
  /** Why some of those could not be judged. */
  readonly obstacles: readonly string[];
  readonly notes: Notes;
}

async function specsOfRunLines(text: string, file: string, given: PassSpec, notes: Notes): Promise<PassSpec[]> {
  const runs = await readRunLines(text, given.llvm);
  notes.addRunLines(
    runs.filter((run) => 'refused' in run || !run.expectsFailure),
    file,
  );
  const specs = runs.flatMap((run) => ('spec' in run ? overriding(run.spec, given) : []));
  if (specs.length > 0) return specs;
  const [first] = runs;
  if (first && 'refused' in first)
    throw new InputError(`this RUN line cannot be used: ${first.refused}`, { file, line: first.line });
  throw new InputError('name the pass that goes wrong, with --passes, --pass, --mcpu or a RUN line', { file });
}

/** When `--time` ends, the smallest program by then is the result. */
export async function reduceFile(path: string, request: ReduceRequest): Promise<ReduceReport> {
  const { spec: given, check, functions } = request;
  const [file, text] = [displayName(path), await readText(path, given.llvm)];
  const first = await programOf(text, file, given);
  for (const name of functions ?? []) requireFunction(first, name);
  new OptionUse(request, 1).note(originOf(given), first.language);
  const notes = new Notes();
  const specs = appliesPass(given, first.language === 'mir') ? [given] : await specsOfRunLines(text, file, given, notes);

  const reduced: Reduced[] = [];
  let changed = 0;
  let obstacles: string[] = [];

  async function tryEachSpec(prove: boolean): Promise<void> {
    const subjectFor = async (spec: PassSpec): Promise<Subject> => {
      const subject = soundnessOf(await resolvePass(spec));
      return prove ? withSolver(subject) : subject;
    };
    obstacles = [];
    for (const written of specs) {
      const spec = await spelledOut({ ...withTripleOf(first, written), language: first.language });
      const program = await programOf(text, file, spec);
      const found = await findFailures(await subjectFor(spec), program, { ...check, prove }, functions);
      if (found.outcome.kind === 'rejected' && specs.length === 1)
        throw new InputError(found.outcome.message.replaceAll('<stdin>', file));
      changed = Math.max(changed, found.changed);
      obstacles.push(...found.obstacles);
      reduced.push(...(await reduceFailures(spec, found.failures, { ...request, subjectFor, shouldStop: isTimeUp })));
    }
  }

  await tryEachSpec(false).catch(unlessOutOfTime);
  // The solver is asked only if testing finds nothing, since it must then judge every candidate.
  if (reduced.length === 0 && check.prove !== false && !isTimeUp()) await tryEachSpec(true).catch(unlessOutOfTime);
  return {
    findings: distinctReduced(reduced).map(({ finding }) => finding),
    programs: definedFunctions(first).length,
    changed,
    notes,
    obstacles: isTimeUp() ? [...obstacles, TIME_RAN_OUT] : obstacles,
  };
}
