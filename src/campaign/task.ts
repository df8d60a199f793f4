// What a campaign is made of.
import type { FuzzTarget } from './units/target.ts';

/** How a pass is fuzzed: its programs are cut into units, which are numbered from zero. */
export interface Workload {
  readonly unitPrograms: number;
  /** The most programs to try. */
  readonly programs: number;
  /** Its weight in the division of the time. */
  readonly share: number;
  /** Stop at the first unit that finds something. */
  readonly untilFound?: boolean;
  /** Stop at the first unit by which this many changed programs have been checked. */
  readonly untilChecked?: number;
}

export interface FuzzTask extends Workload {
  /** Of the pass. */
  readonly name: string;
  readonly target: FuzzTarget;
}
