// Coverage for random trials, which never leave WebAssembly: a bit for each block, gathered when a trial ends defined.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import type { Table, Value, Variable } from '../../core/language/program.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import type { CodeBlock, Probes } from '../../model/probes.ts';
import type { Side } from '../../model/setting.ts';
import { CodeMap, type MappedBlock } from './code-map.ts';
import { countDistinctInput, type Defined, distinctInputs, forgetDistinctInputs } from './distinct.ts';

const BITS = 64;
/** Later blocks have no mark, and so are reached only by guided trials. */
const MOST_WORDS = 256;
const GATHERED: Table = { name: 'blocks that defined trials reached', fields: 1, capacity: MOST_WORDS };
const trialMarks: readonly Variable[] = Array.from({ length: MOST_WORDS }, () => globalVariable(BITS));

export class Marks implements Probes {
  readonly map = new CodeMap();
  /** A value from each place where the block was lowered, which the builder drops if no branch leads there. */
  readonly #witnesses = new Map<MappedBlock, Value[]>();
  #words = 0;

  block(b: Builder, { role }: Side, code: CodeBlock): void {
    if (!code.isOwn) return;
    const block = this.map.add(role, code);
    const word = Math.floor(block.number / BITS);
    if (code.isFirst || word >= MOST_WORDS) return;
    this.#words = Math.max(this.#words, word + 1);
    const before = b.get(trialMarks[word]);
    b.set(trialMarks[word], b.or(before, 1n << BigInt(block.number % BITS)));
    this.#witnesses.set(block, [...(this.#witnesses.get(block) ?? []), before]);
  }

  /** Call it where the comparison has ended without a trap. */
  endTrial(b: Builder): void {
    for (let word = 0; word < this.#words; word++)
      b.write(GATHERED, word, 0, b.or(b.read(GATHERED, word), b.get(trialMarks[word])));
    countDistinctInput(b);
  }

  /** Before the first trial. */
  clear(storage: Storage): void {
    for (let word = 0; word < this.#words; word++) {
      storage.write(GATHERED, word, 0, 0n);
      storage.clear(trialMarks[word]);
    }
    forgetDistinctInputs(storage);
  }

  /** For a trial that ended with a fault, and on which the source was defined all the same. */
  gatherLastTrial(storage: Storage): void {
    for (let word = 0; word < this.#words; word++)
      storage.write(GATHERED, word, 0, storage.read(GATHERED, word) | storage.get(trialMarks[word]));
  }

  /** The blocks that the last trial ran, less the first ones. */
  ofLastTrial(storage: Storage): MappedBlock[] {
    const words = trialMarks.slice(0, this.#words).map((marks) => storage.get(marks));
    return [...this.#witnesses.keys()].filter(({ number }) => (words[Math.floor(number / BITS)] >> BigInt(number % BITS)) & 1n);
  }

  /** Brings the map up to date, after these trials. */
  record(storage: Storage, trials: Defined): void {
    for (const block of this.map.blocks) {
      const witnesses = this.#witnesses.get(block);
      if (block.code.isFirst) block.isReached = trials.defined > 0;
      if (!witnesses) continue;
      block.isReached = ((storage.read(GATHERED, Math.floor(block.number / BITS)) >> BigInt(block.number % BITS)) & 1n) === 1n;
      block.isDead ||= witnesses.every(({ id }) => id < 0);
    }
    this.map.distinctInputs = distinctInputs(storage, trials);
  }
}
