// Has the harness perform the trials of many functions, in as few processes as possible.
import { Block, Ending } from '../../compare/native/script.ts';
import { Entries, Half, Word } from './entries.ts';
import { blockOfRanges } from './pages.ts';

/** A linked program, and the processor or emulator that runs it. */
export interface Executor {
  /** `host`, or the emulator's name. */
  readonly name: string;
  readonly isEmulator: boolean;
  /** The script as the harness left it. Undefined if the time ran out while it was being handed back. */
  run(script: Uint32Array, seconds: number): Promise<Uint32Array | undefined>;
}

/** The trials of one function. */
export interface Act {
  /** Its position in the harness's table. */
  readonly function: number;
  readonly trials: Entries;
  readonly pages: ReadonlySet<number>;
  /** Sweep after each trial, and not only after the last. */
  readonly isCareful?: boolean;
  /** In instructions of the IR. An emulator takes time to translate them. */
  readonly size: number;
}

/** A trial that has a process to itself and does not end in this time hangs. Its source ended within a few million steps. */
const SECONDS = { least: 0.25, perInstruction: 2e-5, perEntry: 2e-7 };

function blocksOf({ function: position, trials, pages, isCareful }: Act): Entries[] {
  for (let header = 0; header < trials.length; header = trials.after(header)) trials.setHalf(header, Half.function, position);
  if (pages.size === 0) return [trials];
  const sweep = blockOfRanges(Block.sweep, pages);
  if (!isCareful) return [trials, sweep];
  const blocks = [];
  for (let header = 0; header < trials.length; header = trials.after(header))
    blocks.push(trials.part(header, trials.after(header)), sweep);
  return blocks;
}

/** For each act its blocks, with what the harness saw. After a trial that hangs, the rest of its act is not run. */
export async function perform(executor: Executor, acts: readonly Act[]): Promise<Entries[]> {
  const blocks = acts.map(blocksOf);
  const ends: number[] = [];
  for (const own of blocks) ends.push(own.reduce((end, { length }) => end + length, ends.at(-1) ?? 0));
  const all = Entries.joined(blocks.flat());
  const setup = blockOfRanges(Block.setup, new Set(acts.flatMap(({ pages }) => [...pages])));
  setup.setHalf(0, Half.function, Number(executor.isEmulator));
  const size = acts.reduce((sum, act) => sum + act.size, 0);
  let seconds = SECONDS.least + size * SECONDS.perInstruction + all.length * SECONDS.perEntry;

  for (let start = 0; start < all.length;) {
    setup.setNumber(0, Word.detail, Math.ceil(seconds * 1e6));
    const sent = Entries.joined([setup, all.part(start), Entries.withRoomFor(1)]);
    const answer = await executor.run(sent.halves, seconds);
    if (!answer) {
      seconds *= 2;
      continue;
    }
    const seen = new Entries(answer).part(setup.length, sent.length - 1);
    const hasEnded = (header: number): boolean =>
      seen.half(header, Half.ending) !== Ending.outOfTime && seen.half(header, Half.ending) !== Ending.notRun;
    let done = 0;
    while (done < seen.length && hasEnded(done)) done = seen.after(done);
    if (done === 0 && seen.half(0, Half.ending) === Ending.notRun) {
      seconds *= 2;
      continue;
    }
    all.put(start, seen.part(0, done || seen.after(0)));
    const from = start;
    start = done > 0 ? start + done : ends.find((end) => end > from)!;
  }
  return ends.map((end, index) => all.part(ends[index - 1] ?? 0, end));
}
