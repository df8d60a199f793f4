// V8 optimises a function once so many bytes of it have run, which is too soon for programs that are over in a moment. Where
// no flag may say otherwise, a program moves on to another copy of its module, since each copy counts for itself.
import type { Callable } from './module.ts';

/** V8's `--wasm-tiering-budget`, in bytes of WebAssembly: its baseline compiler makes about three bytes of each. */
const BYTES_BEFORE_OPTIMISING = 1_800_000 / 3;
/** A program that outlasts them all is worth optimising. */
const MOST_COPIES = 10;

type Instantiate = (programs: readonly number[]) => readonly Callable[];

export class Copies {
  readonly #instantiate: Instantiate;
  /** By the number of the copy, and then of the program. */
  readonly #callables = Array.from({ length: MOST_COPIES }, () => new Map<number, Callable>());
  readonly #runsPerCopy: readonly number[];
  readonly #runs: number[];

  /** `instantiate` gives a new copy of some programs, and `sizes` has the bytes of each. */
  constructor(instantiate: Instantiate, sizes: readonly number[]) {
    this.#instantiate = instantiate;
    this.#runsPerCopy = sizes.map((size) => Math.ceil(BYTES_BEFORE_OPTIMISING / Math.max(size, 1)));
    this.#runs = sizes.map(() => 0);
  }

  /** Programs run in order and about equally often, so the later ones that will need this copy share its module. */
  #makeCopy(copy: number, program: number, expectedRuns: number): void {
    const known = this.#callables[copy];
    const willNeedIt = (other: number): boolean =>
      other > program && !known.has(other) && copy * this.#runsPerCopy[other] < expectedRuns;
    const programs = [program, ...[...this.#runs.keys()].filter(willNeedIt)];
    this.#instantiate(programs).forEach((callable, place) => known.set(programs[place], callable));
  }

  /** The copy of the program that is to run next, and how many of the wanted runs it may make. */
  take(program: number, wanted: number): { readonly callable: Callable; readonly runs: number } {
    const [perCopy, done] = [this.#runsPerCopy[program], this.#runs[program]];
    const copy = Math.min(Math.floor(done / perCopy), MOST_COPIES - 1);
    const runs = copy === MOST_COPIES - 1 ? wanted : Math.min(wanted, perCopy - (done % perCopy));
    this.#runs[program] += runs;
    if (!this.#callables[copy].has(program)) this.#makeCopy(copy, program, done + wanted);
    return { callable: this.#callables[copy].get(program)!, runs };
  }
}
