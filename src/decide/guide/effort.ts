// How long a guided search goes on. Work is counted in instructions of the two programs.
import type { Judge } from '../confirm/judge.ts';

export interface Effort {
  /** The work in all. */
  readonly most: number;
  /** The search ends sooner when it has done this much since it last reached something. */
  readonly patience: { readonly perInstruction: number; readonly whenAllIsReached: number; readonly otherwise: number };
  /** Not all is reached until each comparison in changed code has seen its operands both equal and unequal. */
  readonly wantsBothWays?: boolean;
  readonly stepsOfSeed: number;
  /** In each table of the engine, if fewer than it has room for. */
  readonly records?: number;
  /** It may go on up to this much, for as long as too little is reached for `tested`. */
  readonly reserve?: number;
  /** It takes so many times as long once a difference has shown that could not be confirmed. */
  readonly withSuspects?: number;
}

export const MOST_STEPS = 1 << 22;

/** In instructions of both sides. Random inputs do for a smaller function once they reach all of it, and a proof is often quick. */
export const SMALL = 60;

const PLAIN: Effort = {
  most: 40_000_000,
  patience: { perInstruction: 100_000, whenAllIsReached: 6_000_000, otherwise: 20_000_000 },
  records: 1 << 18,
  stepsOfSeed: MOST_STEPS,
};
/** Where the solver will be of little help. */
const THOROUGH: Effort = { ...PLAIN, wantsBothWays: true, reserve: 100_000_000, withSuspects: 3 };
const BRIEF: Effort = {
  most: 10_000_000,
  patience: { perInstruction: 20_000, whenAllIsReached: 2_000_000, otherwise: 5_000_000 },
  records: 1 << 18,
  stepsOfSeed: MOST_STEPS,
  reserve: 20_000_000,
};
/** That work buys a workgroup only some hundred trials, which are too few to find a rare argument. */
const WORKGROUP: Effort = { ...PLAIN, reserve: 600_000_000 };

export function usualEffort({ comparison, options }: Judge, instructions: number): Effort {
  if (comparison.runsWorkgroup?.(options)) return WORKGROUP;
  if (options.isOneOfMany) return BRIEF;
  return Math.max(instructions, 2 * (comparison.size ?? 0)) > SMALL ? THOROUGH : PLAIN;
}

// The steps of one function through a pipeline, which hand their inputs on.
const LIMITS = { stepsOfSeed: 1 << 15, records: 1 << 16 };
export const FIRST_STEP: Effort = {
  most: 3_000_000,
  patience: { perInstruction: 4000, whenAllIsReached: 300_000, otherwise: 1_000_000 },
  ...LIMITS,
};
export const LATER_STEP: Effort = {
  most: 500_000,
  patience: { perInstruction: 1000, whenAllIsReached: 100_000, otherwise: 200_000 },
  ...LIMITS,
};
export const SUSPECTED_STEP: Effort = { ...BRIEF, ...LIMITS };
