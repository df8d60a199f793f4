// What `fuzz`, `reduce` and `triage` have to say about the tests that they start from.
import type { RunLine } from './run-lines.ts';

export class Notes {
  readonly #all = new Set<string>();
  #hasSkippedWork = false;

  get all(): string[] {
    return [...this.#all];
  }

  /** Finding nothing is then no success. */
  get hasSkippedWork(): boolean {
    return this.#hasSkippedWork;
  }

  add(note: string): void {
    this.#all.add(note);
  }

  /** For something that a test asks for, and that is not done. */
  skip(note: string): void {
    this.add(note);
    this.#hasSkippedWork = true;
  }

  addRunLines(runs: readonly RunLine[], file: string): void {
    for (const run of runs) {
      if (run.expectsFailure) this.add(`${file}: a RUN line was not used: it expects a failure`);
      else if ('refused' in run) this.skip(`${file}: a RUN line was not used: ${run.refused}`);
      else if (run.leftOut.length > 0) this.add(`${file}: left out of a RUN line: ${run.leftOut.join(' ')}`);
    }
  }
}
