// One unit of fuzzing. Its findings follow from the subject, the seeds and the unit alone, so that units can run in any
// order, on any thread or machine. For that reason a unit learns nothing from other units.
import type { CheckOptions } from '../check/comparison.ts';
import type { Program } from '../check/program.ts';
import { Random } from '../generate/random.ts';
import { loadSpace } from '../generate/spaces.ts';
import type { Failure, Subject } from './examine.ts';
import { distinctFindings, type Finding } from './finding.ts';
import { UNIT_PROGRAMS } from './fuzz-plan.ts';
import { countExamination, noStatistics, type Statistics } from './fuzz-statistics.ts';
import { type Lineage, Supply } from './fuzz-supply.ts';
import { minimize } from './minimize.ts';
import { operationsIn, phrasesOf, rewriteOf } from './signature.ts';

export interface Unit {
  readonly seed: number;
  /** From zero. */
  readonly number: number;
  /** By default UNIT_PROGRAMS of fuzz-plan.ts. */
  readonly programs?: number;
}

export interface UnitControl {
  readonly check?: CheckOptions;
  /** Try only mutants of the seeds, and keep their names and operations in a finding. */
  readonly nearSeeds?: boolean;
  /** Asked between rounds. What has failed by then is still shrunk. */
  readonly shouldStop?: () => boolean;
  /** Gets the statistics of the unit so far. */
  readonly onRound?: (statistics: Statistics) => void;
}

export interface UnitResult {
  readonly findings: readonly Finding[];
  readonly statistics: Statistics;
  /** False if it was stopped early, so that another run of it may find more. */
  readonly complete: boolean;
}

/** Early rounds are short, so that the supply learns soon. */
const ROUND_ENDS = [1 / 8, 1 / 4, 1 / 2, 3 / 4, 1];
const SEARCH_INPUTS = 400;
const SHRINK_WAVES = 2;
const SUSPECTS_PER_WAVE = 5;

interface Suspect {
  readonly failure: Failure;
  readonly lineage: Lineage;
  readonly operations: readonly string[];
}

/** Suspects that are likely to be different faults. A frequent fault thus takes no more of the unit than a rare one. */
function choose(suspects: readonly Suspect[]): Suspect[] {
  const chosen: Suspect[] = [];
  const resemble = (a: Suspect, b: Suspect): boolean =>
    a.failure.kind === b.failure.kind && a.failure.knownClass === b.failure.knownClass
    && (a.failure.kind === 'hang' || a.failure.knownClass !== undefined || a.lineage === b.lineage || includesAll(a.operations, b.operations));
  for (const suspect of suspects) {
    if (chosen.length < SUSPECTS_PER_WAVE && !chosen.some((other) => resemble(suspect, other))) chosen.push(suspect);
  }
  return chosen;
}

const includesAll = (all: readonly string[], some: readonly string[]): boolean => some.every((item) => all.includes(item));

async function shrinkSuspects(subject: Subject, all: readonly Suspect[], check: CheckOptions, respell: boolean): Promise<Finding[]> {
  const findings: Finding[] = [];
  let suspects = all.toSorted((a, b) => a.operations.length - b.operations.length);
  for (let wave = 0; wave < SHRINK_WAVES && suspects.length > 0; wave++) {
    const chosen = choose(suspects);
    const found = await minimize(subject, chosen.map(({ failure }) => failure), { check, respell });
    findings.push(...found);
    const isExplained = ({ failure, lineage, operations }: Suspect): boolean => found.some(({ kind, knownClass, operations: needed }, index) =>
      kind === failure.kind && (kind !== 'miscompile' || lineage === chosen[index].lineage || (!knownClass && includesAll(operations, needed))));
    suspects = suspects.filter((suspect) => suspect.failure.knownClass === undefined && !isExplained(suspect));
  }
  return distinctFindings(findings);
}

/** `seeds` have one function each. Unit by unit, they are first tried as they are. */
export async function runUnit(subject: Subject, seeds: readonly Program[], unit: Unit, control: UnitControl = {}): Promise<UnitResult> {
  const { seed, number, programs = UNIT_PROGRAMS } = unit;
  const space = await loadSpace(subject.pass.accepts);
  const supply = new Supply(space, subject.pass, seeds, new Random(seed, number));
  const check = { ...control.check, inputs: control.check?.inputs ?? SEARCH_INPUTS, seed, prove: false };
  const statistics = noStatistics();
  const rewrites = new Set<string>();
  const suspects: Suspect[] = [];
  let rounds = 0;
  for (; rounds < ROUND_ENDS.length && !control.shouldStop?.(); rounds++) {
    const count = Math.ceil(programs * ROUND_ENDS[rounds]) - statistics.programs;
    const plain = rounds === 0 ? supply.seeds(number * count, (number + 1) * count) : [];
    const batch = [...plain, ...supply[control.nearSeeds ? 'mutants' : 'draw'](count - plain.length)];
    const examinations = await subject.examine(batch.map(({ program }) => program), { ...check, explain: false });
    for (const [index, examination] of examinations.entries()) {
      const { outcome, failure } = examination;
      const { program, lineage } = batch[index];
      const known = rewrites.size;
      const isChecked = countExamination(statistics, examination);
      if (failure) suspects.push({ failure, lineage, operations: operationsIn(space.describe(program)) });
      else if (isChecked && outcome.kind === 'changed') rewrites.add(rewriteOf(space.describe(program), await phrasesOf(outcome.after)));
      supply.report(batch[index], rewrites.size > known);
    }
    control.onRound?.(statistics);
  }
  return { findings: await shrinkSuspects(subject, suspects, check, !control.nearSeeds), statistics, complete: rounds === ROUND_ENDS.length };
}
