// Where units run: on workers of this machine, behind a queue, or on the caller's own thread.
import type { Statistics } from '../../findings/statistics.ts';
import type { Unit, UnitResult } from '../units/unit.ts';

export interface Job {
  /** A position among the campaign's tasks. */
  readonly task: number;
  readonly unit: Unit;
}

export interface JobControl {
  /** Asks the unit to stop searching, and to shrink what it has. */
  readonly finish?: AbortSignal;
  /** Gets the statistics of the unit so far. */
  readonly onRound?: (statistics: Statistics) => void;
}

export type Outcome =
  | (UnitResult & { readonly seconds: number })
  /** With `isToolBroken`, no other unit of the task can run either. */
  | { readonly problem: string; readonly isToolBroken?: boolean };

export interface Runner {
  /** Whether it wants another unit of this task now. */
  hasRoom(task: number): boolean;
  /** It may never settle once the runner is closed. */
  run(job: Job, control: JobControl): Promise<Outcome>;
}
