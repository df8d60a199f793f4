// V8 optimises a function once so many bytes of it have run, which is too soon for programs that are over in a moment. Where
// no flag may say otherwise, a program moves on to another copy of its module, since each copy counts for itself.
import type { Callable } from './module.ts';

/** V8's `--wasm-tiering-budget`, in bytes of WebAssembly: its baseline compiler makes about three bytes of each. */
const BYTES_BEFORE_OPTIMISING = 1_800_000 / 3;
/** A program that outlasts them all is worth optimising. */
const MOST_COPIES = 10;

export class Copies {
  readonly #instantiate: () => readonly Callable[];
  readonly #instances: (readonly Callable[])[] = [];
  readonly #runsPerCopy: readonly number[];
  readonly #runs: number[];

  /** `instantiate` gives the programs of a new copy, and `sizes` has the bytes of each. */
  constructor(instantiate: () => readonly Callable[], sizes: readonly number[]) {
    this.#instantiate = instantiate;
    this.#runsPerCopy = sizes.map((size) => Math.ceil(BYTES_BEFORE_OPTIMISING / Math.max(size, 1)));
    this.#runs = sizes.map(() => 0);
  }

  /** The copy of the program that is to run next, and how many of the wanted runs it may make. */
  take(program: number, wanted: number): { readonly callable: Callable; readonly runs: number } {
    const perCopy = this.#runsPerCopy[program];
    const copy = Math.min(Math.floor(this.#runs[program] / perCopy), MOST_COPIES - 1);
    const runs = copy === MOST_COPIES - 1 ? wanted : Math.min(wanted, perCopy - (this.#runs[program] % perCopy));
    this.#runs[program] += runs;
    this.#instances[copy] ??= this.#instantiate();
    return { callable: this.#instances[copy][program], runs };
  }
}
