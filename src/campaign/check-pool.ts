// Worker threads for a long `refute check`.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { MirTarget } from '../amdgpu/mir.ts';
import type { CheckOptions, Result } from '../check/comparison.ts';
import { type Program, textOf } from '../check/program.ts';
import type { Sides, Slice } from './check-decide.ts';

export interface ProgramText {
  readonly text: string;
  readonly file: string;
  readonly target?: MirTarget;
}

export interface Assignment {
  readonly slices: readonly {
    /** Left out if the worker has the pairing from the slice before. */
    readonly texts?: { readonly before: ProgramText; readonly after?: ProgramText } & Omit<Sides, 'before' | 'after'>;
    readonly positions: number[];
  }[];
  readonly options: CheckOptions;
}

interface Hand {
  readonly worker: Worker;
  latest?: Sides;
}

function asText(program: Program): ProgramText {
  const text = { text: textOf(program), file: program.file };
  if (program.language !== 'mir') return text;
  const { gpu, triple, features, llvmVersion } = program;
  return { ...text, target: { gpu, triple, features, llvmVersion } };
}

export class CheckPool {
  readonly #size: number;
  readonly #hands: Hand[] = [];
  readonly #idle: Hand[] = [];
  readonly #waiting: ((hand: Hand) => void)[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  async #acquire(): Promise<Hand> {
    if (this.#idle.length > 0) return this.#idle.pop()!;
    if (this.#hands.length === this.#size) return new Promise((resolve) => this.#waiting.push(resolve));
    this.#hands.push({ worker: new Worker(new URL(import.meta.resolve('#workers/check'))) });
    return this.#hands.at(-1)!;
  }

  async decide(slices: readonly Slice[], options: CheckOptions): Promise<Result[]> {
    const hand = await this.#acquire();
    const assignment: Assignment = {
      options,
      slices: slices.map(({ pairing, positions }) => {
        if (hand.latest === pairing) return { positions };
        const { before, after, names, perFunction } = (hand.latest = pairing);
        const sides = { before: asText(before), after: after === before ? undefined : asText(after) };
        return { positions, texts: { ...sides, names, perFunction } };
      }),
    };
    hand.worker.postMessage(assignment);
    const [results] = await once(hand.worker, 'message');
    const next = this.#waiting.shift();
    if (next) next(hand);
    else this.#idle.push(hand);
    return results;
  }

  async close(): Promise<void> {
    await Promise.all(this.#hands.map(({ worker }) => worker.terminate()));
  }
}
