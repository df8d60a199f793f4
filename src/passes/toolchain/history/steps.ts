// Reads the steps of a history, which are text until a process has a use for them.
import type { LlvmModule } from '../../../llvm/ir.ts';
import { InputError } from '../../../support/errors.ts';
import { memoOfRecent } from '../../../support/memo.ts';
import type { History, PassRun, PrintedStep, Stage } from '../../pass.ts';
import { readOutput } from '../opt-batch.ts';

/** Each function meets the same few steps on the whole module. */
const KEPT_MODULES = 4;

/** One function on each side of a step, with less than the step knew. A difference here need be no fault. */
export interface Sketch extends Pick<Stage, 'before' | 'after'> {
  /** Nothing has been left out. */
  readonly isExact: boolean;
}

export interface HistoryStep {
  readonly pass: string;
  readonly sketch: Sketch | undefined;
  /** With whole modules, which cost a run of the tool each. Undefined if that fails. */
  exactly(): Promise<Stage | undefined>;
  /** The same for each run of a pass, if it has several. */
  readonly parts: readonly HistoryStep['exactly'][];
}

const nameOf = (runs: readonly PassRun[]): string => [...new Set(runs.map(({ pass }) => pass))].join(' and ');

export class StepReader {
  readonly #before: (number: number) => Promise<LlvmModule | undefined>;

  constructor(textBefore: History['textBefore']) {
    this.#before = memoOfRecent(KEPT_MODULES, async (number: number) => {
      const text = await textBefore(number);
      return text === undefined ? undefined : readOutput(text);
    });
  }

  async #stageOf(runs: readonly PassRun[]): Promise<Stage | undefined> {
    const [before, after] = [await this.#before(runs[0].number), await this.#before(runs.at(-1)!.number + 1)];
    return before && after && { pass: nameOf(runs), perFunction: runs.every(({ perFunction }) => perFunction), before, after };
  }

  *read(steps: Iterable<PrintedStep>): Generator<HistoryStep> {
    // What one step made is mostly what the next one gets.
    const read = memoOfRecent(1, readOutput);
    const sketchOf = ({ before, after, isExact }: PrintedStep): Sketch | undefined => {
      try {
        return { before: read(before), after: read(after), isExact };
      } catch (error) {
        // It names something that came and went between two dumps of the whole module.
        if (error instanceof InputError) return undefined;
        throw error;
      }
    };
    for (const step of steps) {
      const { runs } = step;
      const parts = runs.length > 1 ? runs.map((run) => () => this.#stageOf([run])) : [];
      yield { pass: nameOf(runs), sketch: sketchOf(step), exactly: () => this.#stageOf(runs), parts };
    }
  }
}
