// What the scheduler of a workgroup tells the work-item that is running, and what that tells it.
import { globalVariable } from '../../core/builder/builder.ts';

/** Why a work-item pauses. From `barrier` on, its wave stops and another runs. */
export const Meeting = { lanes: 0, waveBarrier: 1, barrier: 2, everyone: 3 } as const;

export const running = {
  /** Its number in the workgroup. */
  item: globalVariable(32),
  wave: globalVariable(32),
  lane: globalVariable(32),
  /** The lanes of the wave that paused at the same place, and those among them that had set `vote`. */
  present: globalVariable(64),
  votes: globalVariable(64),
  vote: globalVariable(1),
};

export const barrierState = {
  /** Some wave has lanes that wait at a barrier while others have gone on to later code. */
  isDivergent: globalVariable(1),
  /** Some work-items ended without reaching it. */
  isPartial: globalVariable(1),
};

/** How many waves run. */
export const waveCount = globalVariable(32);

/** Accesses are ordered if the epoch has changed between them. */
export const epochs = { betweenWaves: globalVariable(64), betweenLanes: globalVariable(64) };

/** Whether the last wave and the last lane run first. */
export const runsBackwards = globalVariable(1);

/** What all choices of a side are, where they are not left open. Lanes then agree on the wave's scalar registers. */
export const fixedChoice = { source: globalVariable(64), target: globalVariable(64) };
