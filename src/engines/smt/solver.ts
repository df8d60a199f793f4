// What the engine needs of an SMT solver.
import type { Query } from './smtlib.ts';

export const MEMORY_MEGABYTES = 1536;
export const OUT_OF_TIME = 'the solver ran out of time';
export const OUT_OF_MEMORY = 'the solver ran out of memory';

export interface Unknown {
  readonly status: 'unknown';
  readonly reason: string;
}

export const unknown = (reason: string): Unknown => ({ status: 'unknown', reason });

/** `values` is the solver's answer to `valuesCommand`. */
export type Answer = { readonly status: 'sat'; readonly values: string } | { readonly status: 'unsat' } | Unknown;

export type Solver = (query: Query, seconds: number) => Promise<Answer & { readonly seconds: number }>;

/** Time for the solver. What a share spends, the whole has spent too. */
export class Budget {
  #seconds: number;
  readonly #whole: Budget | undefined;

  constructor(seconds: number, whole?: Budget) {
    this.#seconds = seconds;
    this.#whole = whole;
  }

  get seconds(): number {
    return this.#seconds;
  }

  share(fraction: number): Budget {
    return new Budget(this.#seconds * fraction, this);
  }

  spend(seconds: number): void {
    this.#seconds -= seconds;
    this.#whole?.spend(seconds);
  }
}

/** Reads what a solver printed for one `check-sat` and what followed it. An error before the verdict voids it. */
export function readAnswer(output: string): Answer {
  const [, before, status, values] = /^([^]*?)^(sat|unsat|unknown|timeout)\s*$([^]*)/m.exec(output) ?? [undefined, output];
  if (status === 'unsat' && !before!.includes('(error')) return { status };
  if (status === 'sat' && !before!.includes('(error')) return { status, values: values! };
  if (/memory|memout|bad_alloc/.test(output)) return unknown(OUT_OF_MEMORY);
  if (/timeout|canceled|resource limit/.test(output)) return unknown(OUT_OF_TIME);
  return unknown(
    status === 'unknown'
      ? 'the solver gave up'
      : `the solver failed: ${output.trim().split('\n')[0].slice(0, 200) || 'no answer'}`,
  );
}
