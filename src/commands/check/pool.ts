// Workers for a long `refute check`.
import { on, EventEmitter } from 'node:events';
import type { MirTarget } from '../../amdgpu/mir.ts';
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { type Program, textOf } from '../../compare/program.ts';
import type { History, PrintedStep } from '../../passes/pass.ts';
import { isTimeUp, OutOfTime, unlessOutOfTime } from '../../support/deadline.ts';
import { WorkerDied, WorkerPool } from '../../support/processes/pool.ts';
import type { Sides, Slice } from './decide.ts';
import type { CheckTasks } from './check.worker.ts';
import type { HistoryRequest } from './history.ts';
import { type CheckRecord, withoutInputs } from './record.ts';

/** Programs travel as text, since parsing is cheaper than cloning. */
export interface ProgramText {
  readonly text: string;
  readonly file: string;
  readonly target?: MirTarget;
}

/** A large program is in many assignments, so they hold only its key, and a worker fetches it once. */
export interface SentProgram {
  readonly key: number;
  readonly small?: ProgramText;
}

export interface Assignment {
  readonly slices: readonly (Omit<Sides, 'before' | 'after'> & {
    readonly before: SentProgram;
    readonly after: SentProgram;
    readonly positions: number[];
  })[];
  readonly options: CheckOptions;
}

export interface StepsAssignment {
  readonly request: HistoryRequest;
  readonly steps: readonly PrintedStep[];
  /** The key of the history that they are from. */
  readonly history: number;
}

/** What a worker may fetch: a program, or with `before` the text that a run of a pass gets in a history. */
export interface Wish {
  readonly key: number;
  readonly before?: number;
}

const LONGEST_SMALL_TEXT = 20_000;

function asText(program: Program): ProgramText {
  const text = { text: textOf(program), file: program.file };
  if (program.language !== 'mir') return text;
  const { gpu, triple, features, llvmVersion } = program;
  return { ...text, target: { gpu, triple, features, llvmVersion } };
}

export class CheckPool {
  readonly #pool: WorkerPool<CheckTasks>;
  readonly #texts = new WeakMap<Program, ProgramText & { readonly key: number }>();
  /** The slices of the assignments that are under way. */
  readonly #running = new Set<readonly Slice[]>();
  readonly #historyKeys = new WeakMap<History, number>();
  /** Of the steps that are under way, once for each function. */
  readonly #histories: History[] = [];
  #keys = 0;

  constructor(size: number) {
    this.#pool = new WorkerPool({ name: 'check', size, shared: (wish) => this.#grant(wish as Wish) });
  }

  #grant({ key, before }: Wish): unknown {
    if (before === undefined) return this.#textWithKey(key);
    return this.#histories.find((history) => this.#historyKeys.get(history) === key)?.textBefore(before);
  }

  #textWithKey(key: number): ProgramText | undefined {
    const programs = [...this.#running].flat().flatMap(({ pairing }) => [pairing.before, pairing.after]);
    return programs.map((program) => this.#texts.get(program)).find((text) => text?.key === key);
  }

  #send(program: Program): SentProgram {
    const text = this.#texts.get(program) ?? { ...asText(program), key: this.#keys++ };
    this.#texts.set(program, text);
    return { key: text.key, small: text.text.length <= LONGEST_SMALL_TEXT ? text : undefined };
  }

  /** The work starts at once. Results come in order, some at a time, and end early if `--time` does. A worker's death costs only its own. */
  decide(slices: readonly Slice[], options: CheckOptions): AsyncIterable<Result[]> {
    const assignment: Assignment = {
      options,
      slices: slices.map(({ pairing: { before, after, names, only, perFunction }, positions }) => {
        return { before: this.#send(before), after: this.#send(after), names, only, perFunction, positions };
      }),
    };
    const events = new EventEmitter();
    const results = on(events, 'results', { close: ['end'] }) as AsyncIterable<Result[]>;
    let missing = slices.flatMap(({ positions }) => positions).length;
    function report(some: readonly Result[]): void {
      missing -= some.length;
      events.emit('results', ...some);
    }
    function giveUp(error: unknown): void {
      if (!(error instanceof WorkerDied)) return unlessOutOfTime(error);
      report(
        new Array(missing).fill({ function: '', verdict: 'error', reason: error.message, inputs: 0, defined: 0, undecided: 0 }),
      );
    }
    this.#running.add(slices);
    this.#pool
      .run('decide', assignment, { onProgress: report })
      .catch(giveUp)
      .then(
        () => events.emit('end'),
        (error) => events.listenerCount('error') > 0 && events.emit('error', error),
      )
      .finally(() => this.#running.delete(slices));
    return results;
  }

  /** As `FunctionHistory.check`. */
  async checkSteps(request: HistoryRequest, history: History): Promise<CheckRecord[]> {
    if (isTimeUp()) throw new OutOfTime();
    const key = this.#historyKeys.get(history) ?? this.#keys++;
    this.#historyKeys.set(history, key);
    this.#histories.push(history);
    try {
      return await this.#pool.run('checkSteps', { request, steps: [...history.stepsOf(request.name)], history: key });
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      const { labels } = request.origin;
      return [{ ...withoutInputs(labels.file, request.name, 'error', error.message), ...labels, isStage: true }];
    } finally {
      this.#histories.splice(this.#histories.indexOf(history), 1);
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
