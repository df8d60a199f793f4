// What a run covered, as plain data that adds up.
import type { Examination } from './subjects/soundness.ts';

export interface Statistics {
  programs: number;
  /** Programs on which the pass fired. */
  changed: number;
  /** Changed programs for which the property could be judged. */
  checked: number;
  /** Programs that showed a fault, before grouping. */
  failures: number;
  inputs: number;
  /** Inputs on which the source was defined. */
  defined: number;
  /** How many programs were not checked, by the cause. */
  readonly obstacles: Record<string, number>;
}

const COUNTS = ['programs', 'changed', 'checked', 'failures', 'inputs', 'defined'] as const;
const MOST_OBSTACLES = 64;

export function noStatistics(): Statistics {
  return { programs: 0, changed: 0, checked: 0, failures: 0, inputs: 0, defined: 0, obstacles: {} };
}

function addObstacle({ obstacles }: Statistics, cause: string, count: number): void {
  const key = cause in obstacles || Object.keys(obstacles).length < MOST_OBSTACLES ? cause : 'other causes';
  obstacles[key] = (obstacles[key] ?? 0) + count;
}

export function addStatistics(total: Statistics, more: Statistics): void {
  for (const name of COUNTS) total[name] += more[name];
  for (const [cause, count] of Object.entries(more.obstacles)) addObstacle(total, cause, count);
}

function obstacleIn({ outcome, result }: Examination): string | undefined {
  if (outcome.kind === 'rejected') return `rejected: ${outcome.message.split('\n', 1)[0].replace(/^.*error: /, '')}`;
  if (!result || !['inconclusive', 'unsupported', 'error'].includes(result.verdict)) return undefined;
  return `${result.verdict}: ${result.reason?.replace(/ \(it .*/, '')}`;
}

/** Returns whether the pass fired and the outcome could be judged. */
export function countExamination(statistics: Statistics, examination: Examination): boolean {
  const { outcome, result, failure } = examination;
  const obstacle = obstacleIn(examination);
  const changed = outcome.kind === 'changed' || outcome.kind === 'invalid';
  statistics.programs++;
  statistics.changed += Number(changed);
  statistics.checked += Number(changed && obstacle === undefined);
  statistics.failures += Number(failure !== undefined);
  statistics.inputs += result?.inputs ?? 0;
  statistics.defined += result?.defined ?? 0;
  if (obstacle !== undefined) addObstacle(statistics, obstacle.slice(0, 160), 1);
  return changed && obstacle === undefined;
}
