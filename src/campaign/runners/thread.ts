// Units on the caller's own thread, one at a time. What a unit throws ends the run.
import type { Unit, UnitResult } from '../units/unit.ts';
import type { Job, Outcome, Runner } from './runner.ts';

export class ThreadRunner implements Runner {
  readonly #runUnit: (unit: Unit) => Promise<UnitResult>;
  #isBusy = false;

  constructor(runUnit: (unit: Unit) => Promise<UnitResult>) {
    this.#runUnit = runUnit;
  }

  hasRoom(): boolean {
    return !this.#isBusy;
  }

  async run({ unit }: Job): Promise<Outcome> {
    const start = performance.now();
    this.#isBusy = true;
    const result = await this.#runUnit(unit);
    this.#isBusy = false;
    return { ...result, seconds: (performance.now() - start) / 1000 };
  }
}
