// The commands as functions. They run on the calling thread, so that a pass may be any object.
import type { CheckOptions, Result } from '../compare/comparison.ts';
import { decide } from '../decide/decide.ts';
import { comparePrograms } from '../compare/pairs.ts';
import type { Program } from '../compare/program.ts';
import { InputError } from '../support/errors.ts';
import { loadSpace } from '../generate/spaces.ts';
import type { Pass } from '../passes/pass.ts';
import { soundnessOf } from '../findings/subjects/soundness.ts';
import type { Finding } from '../findings/finding.ts';
import { UNIT_PROGRAMS } from '../campaign/plan/tasks.ts';
import type { Statistics } from '../findings/statistics.ts';
import { runUnit } from '../campaign/units/unit.ts';
import { MemoryLedger } from '../campaign/ledger.ts';
import { minimize } from '../findings/minimize/minimize.ts';
import { runUnits } from '../campaign/scheduler.ts';
import { ThreadRunner } from '../campaign/runners/thread.ts';

/** A result for each function that both programs define. */
export function check(before: Program, after: Program, options: CheckOptions = {}): Promise<Result[]> {
  return decide(comparePrograms(before, after), { ...options, undefInputs: options.undefInputs ?? 'last' });
}

export interface FuzzSettings extends Pick<CheckOptions, 'seed' | 'inputs' | 'poisonInputs' | 'undefInputs'> {
  /** How many to try. By default 4,096. */
  readonly programs?: number;
  /** Programs to mutate. */
  readonly seeds?: readonly Program[];
}

export interface FuzzReport {
  readonly findings: readonly Finding[];
  readonly statistics: Statistics;
}

/** Unlike a property, it sends programs to the pass in batches, learns what makes it fire, and goes on after a fault. */
export async function fuzz(
  pass: Pass,
  { programs = UNIT_PROGRAMS, seeds = [], seed = 1, ...check }: FuzzSettings = {},
): Promise<FuzzReport> {
  if (seeds.some(({ language }) => language !== pass.accepts))
    throw new InputError(`the seeds are not in the language of ${pass.name}`);
  const space = await loadSpace(pass.accepts);
  const functions = seeds.flatMap((program) => space.split(program));
  const ledger = new MemoryLedger(1, seed);
  const runner = new ThreadRunner((unit) => runUnit(soundnessOf(pass), functions, unit, { check }));
  await runUnits([{ name: pass.name, programs, unitPrograms: UNIT_PROGRAMS, share: 1 }], ledger, runner);
  return { findings: ledger.findingsOf(0), statistics: ledger.records[0].coverage };
}

/** The smallest form of the program's fault, or undefined if the pass is right on it. */
export async function reduce(pass: Pass, program: Program, options: CheckOptions = {}): Promise<Finding | undefined> {
  const subject = soundnessOf(pass);
  const [{ failure }] = await subject.examine([program], { ...options, explain: false });
  return failure && (await minimize(subject, [failure], { check: options }))[0];
}
