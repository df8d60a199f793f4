// Where units run: on threads of this process, or behind a queue.
import { z } from 'zod';
import type { Job } from '../fuzz-pool.ts';
import { COVERAGE, FAULT } from './format.ts';

export const OUTCOME = z.union([
  z.object({ faults: z.array(FAULT), coverage: COVERAGE, seconds: z.number().nonnegative() }),
  /** With `isToolBroken`, no other unit of the target can run either. */
  z.object({ problem: z.string(), isToolBroken: z.boolean().optional() }),
]);

export type Outcome = z.infer<typeof OUTCOME>;

export interface Runner {
  /** Whether it wants another unit of this pipeline now. */
  hasRoom(pipeline: number): boolean;
  /** It may never settle once the runner is closed. */
  run(job: Job): Promise<Outcome>;
  close(): Promise<void>;
}
