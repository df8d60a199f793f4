// One unit of fuzzing. Its findings follow from the subject, the seeds and the unit alone, so that units can run in any
// order, on any thread or machine. For that reason a unit learns nothing from other units.
import type { CheckOptions } from '../../compare/comparison.ts';
import type { Program } from '../../compare/program.ts';
import { computeInTime, TIME_RAN_OUT, unlessOutOfTime } from '../../support/deadline.ts';
import { Random } from '../../core/random.ts';
import { loadSpace } from '../../generate/spaces.ts';
import { withUndefClass } from '../../findings/causes/known-classes.ts';
import type { Failure, Subject } from '../../findings/subjects/soundness.ts';
import { distinctFindings, type Finding } from '../../findings/finding.ts';
import type { Survivor } from './solver.ts';
import { countExamination, noStatistics, type Statistics } from '../../findings/statistics.ts';
import { thoseThatFailAlone } from './alone.ts';
import { type Lineage, Supply } from './supply.ts';
import { shrinkSuspects, suspectOf } from './suspects.ts';
import { operationsIn, phrasesOf, rewriteOf, surplus } from '../../findings/causes/signature.ts';

export interface Unit {
  readonly seed: number;
  /** From zero. */
  readonly number: number;
  readonly programs: number;
}

export interface UnitControl {
  readonly check?: CheckOptions;
  /** Try only mutants of the seeds, and keep their names and operations in a finding. */
  readonly nearSeeds?: boolean;
  /** Generate AMDGPU kernels. */
  readonly kernels?: boolean;
  /** Asked between rounds. What has failed by then is still shrunk. */
  readonly shouldStop?: () => Promise<boolean>;
  readonly shouldStopShrinking?: () => Promise<boolean>;
  /** Gets the statistics of the unit so far. */
  readonly onRound?: (statistics: Statistics) => void;
}

export interface UnitResult {
  readonly findings: readonly Finding[];
  readonly statistics: Statistics;
  /** False if it was stopped early, so that another run of it may find more. */
  readonly isComplete: boolean;
  /** False if shrinking was stopped too. */
  readonly areShrunk: boolean;
}

/** Early rounds are short, so that the supply learns soon. */
const ROUND_ENDS = [1 / 8, 1 / 4, 1 / 2, 3 / 4, 1];
export const SEARCH_INPUTS = 256;
/** An input of a kernel has other values in each of its work-items. */
const KERNEL_INPUTS = 12;
/** Known classes are hit in nearly every unit, and one unit in this many shrinks them. */
const KNOWN_CLASS_PERIOD = 6;
/** Every so many units end with a turn for the solver, which is too dear to load in a short run. */
const SOLVER_UNITS = { first: 24, every: 8 };

/** Nothing for a rewrite that is among those `seen`. The more instructions one matches and makes, the more can go wrong. */
function rewardFor(before: readonly string[], after: readonly string[], seen: Set<string>): number {
  const rewrite = rewriteOf(before, after);
  if (seen.has(rewrite)) return 0;
  seen.add(rewrite);
  const [old, present] = [before, after].map(operationsIn);
  return (1 + Math.min(surplus(old, present).length, 2) + 2 * Math.min(surplus(present, old).length, 1)) / 5;
}

/** `seeds` have one function each. Unit by unit, they are first tried as they are. */
export async function runUnit(
  subject: Subject,
  seeds: readonly Program[],
  unit: Unit,
  control: UnitControl = {},
): Promise<UnitResult> {
  const { seed, number, programs } = unit;
  const space = await loadSpace(subject.pass.accepts);
  const supply = new Supply(
    space,
    control.kernels ? { ...subject.pass, kernels: true } : subject.pass,
    seeds,
    new Random(seed, number),
  );
  const inputs = control.check?.inputs ?? (control.kernels ? KERNEL_INPUTS : SEARCH_INPUTS);
  const check = { ...control.check, inputs, seed, prove: false };
  const statistics = noStatistics();
  const rewrites = new Set<string>();
  const failed: { failure: Failure; lineage: Lineage }[] = [];
  const survivors: Survivor[] = [];
  const asksSolver =
    control.check?.prove !== false &&
    !control.kernels &&
    !subject.command &&
    !subject.pass.backend &&
    number >= SOLVER_UNITS.first &&
    number % SOLVER_UNITS.every === 0;

  async function runRound(round: number): Promise<void> {
    const count = Math.ceil(programs * ROUND_ENDS[round]) - statistics.programs;
    const plain = round === 0 ? supply.seeds(number * count, (number + 1) * count) : [];
    const batch = [...plain, ...computeInTime(() => supply[control.nearSeeds ? 'mutants' : 'draw'](count - plain.length))];
    const examinations = await subject.examine(
      batch.map(({ program }) => program),
      { ...check, explain: false },
    );
    for (const [index, examination] of examinations.entries()) {
      const { outcome, failure } = examination;
      const { program, lineage } = batch[index];
      if (examination.result?.reason === TIME_RAN_OUT) continue;
      const isChecked = countExamination(statistics, examination);
      if (failure) failed.push({ failure, lineage });
      if (asksSolver && outcome.kind === 'changed' && examination.result?.verdict === 'tested') {
        survivors.push({ before: program, outcome });
      }
      const isSound = isChecked && !failure && outcome.kind === 'changed';
      supply.report(batch[index], isSound ? rewardFor(space.describe(program), await phrasesOf(outcome.after), rewrites) : 0);
    }
    control.onRound?.(statistics);
  }

  async function runRounds(): Promise<boolean> {
    for (const round of ROUND_ENDS.keys()) {
      if (await control.shouldStop?.()) return false;
      await runRound(round);
    }
    return true;
  }

  const hasSearchedAll = (await runRounds().catch(unlessOutOfTime)) ?? false;
  const withKnownClasses = seeds.length > 0 || number % KNOWN_CLASS_PERIOD === 0;
  const failures = failed.map(({ failure }) => failure);
  const classed = (await withUndefClass(subject, failures, { ...check, explain: false }).catch(unlessOutOfTime)) ?? failures;
  const wanted = classed
    .map((failure, index) => suspectOf(space, failure, failed[index].lineage))
    .filter(({ failure }) => withKnownClasses || failure.knownClass === undefined);
  const shrunk = await shrinkSuspects(subject, wanted, {
    check,
    respell: !control.nearSeeds,
    shouldStop: control.shouldStopShrinking,
  });
  const findings = await thoseThatFailAlone(subject, shrunk, check);
  if (hasSearchedAll && survivors.length > 0) {
    const { solveSurvivors } = await import('./solver.ts');
    findings.push(...((await solveSurvivors(subject, survivors, check).catch(unlessOutOfTime)) ?? []));
  }
  const areShrunk = !(await control.shouldStopShrinking?.());
  return { findings: distinctFindings(findings), statistics, isComplete: hasSearchedAll && areShrunk, areShrunk };
}
