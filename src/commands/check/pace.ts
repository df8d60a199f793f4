/** A worker must load and warm up, which pays only in a run that has this many seconds to go. */
const SECONDS_WORTH_WORKERS = 4;
/** It must also parse the input again. */
const TIMES_THE_START = 3;

/** Estimates how much work a run has left. It counts processor time, since more threads do not help a busy machine. */
export class Pace {
  readonly #waitsForSolver: boolean;
  /** After the first batch, which includes reading and warming up. */
  #start: { readonly seconds: number; readonly progress: number } | undefined;

  /** The time of a native solver shows only on the clock. */
  constructor(waitsForSolver: boolean) {
    this.#waitsForSolver = waitsForSolver;
  }

  /** Call it after each batch. */
  paysForWorkers(progress: number): boolean {
    const seconds = this.#waitsForSolver ? process.uptime() : process.cpuUsage().user / 1e6;
    this.#start ??= { seconds, progress };
    const start = this.#start;
    const spent = seconds - start.seconds;
    const remaining = (spent * (1 - progress)) / (progress - start.progress);
    return spent > SECONDS_WORTH_WORKERS / 2 && remaining > Math.max(SECONDS_WORTH_WORKERS, TIMES_THE_START * start.seconds);
  }
}
