// What to fuzz, as plain data that can go to another thread or machine.
import type { CheckOptions } from '../../compare/comparison.ts';
import { computeInTime } from '../../support/deadline.ts';
import { loadSpace } from '../../generate/spaces.ts';
import type { CostSpec } from '../../passes/cost.ts';
import type { PassSpec } from '../../passes/spec.ts';
import type { Subject } from '../../findings/subjects/soundness.ts';
import { programOf } from '../../passes/input-files.ts';
import { runUnit, type Unit, type UnitControl, type UnitResult } from './unit.ts';
import { type Build, triageSubject } from '../../findings/subjects/regression.ts';

export interface SeedFile {
  readonly file: string;
  readonly text: string;
}

export interface FuzzTarget {
  readonly spec: PassSpec;
  readonly seeds?: readonly SeedFile[];
  readonly check?: CheckOptions;
  /** Count only the faults that this build does not have. */
  readonly good?: Build;
  readonly nearSeeds?: UnitControl['nearSeeds'];
  readonly kernels?: UnitControl['kernels'];
  /** Look for dearer programs, not for wrong ones. */
  readonly cost?: CostSpec;
}

export type UnitRunner = (unit: Unit, control?: Omit<UnitControl, 'check'>) => Promise<UnitResult>;

/** The pass, with the property that it should have. */
export async function subjectOf({ spec, cost, good }: FuzzTarget): Promise<Subject> {
  return cost ? (await import('../../findings/subjects/cost.ts')).costOf(spec, cost) : triageSubject(spec, good);
}

/** Finds the pass and parses the seeds, once for any number of units. Seeds in another language than the pass's are left out. */
export async function prepareTarget(target: FuzzTarget): Promise<UnitRunner> {
  const { spec, seeds = [], check, good, nearSeeds, kernels } = target;
  const subject = await subjectOf(target);
  const { pass } = subject;
  const space = await loadSpace(pass.accepts);
  const programs = await Promise.all(seeds.map(({ text, file }) => programOf(text, file, spec)));
  const functions = programs
    .filter(({ language }) => language === pass.accepts)
    .flatMap((program) => computeInTime(() => space.split(program)));
  // What the solver finds is not held against the good build.
  const options = good ? { ...check, prove: false } : check;
  return (unit, control) => runUnit(subject, functions, unit, { ...control, check: options, nearSeeds, kernels });
}
