// Has the harness perform the trials of many functions, in as few processes as possible.
import { Block, Ending } from '../../compare/native/script.ts';
import { Entries, Half, Word } from './entries.ts';
import { blockOfRanges } from './pages.ts';

/** A linked program, and the processor or emulator that runs it. */
export interface Executor {
  /** `host`, or the emulator's name. */
  readonly name: string;
  readonly isEmulator: boolean;
  /** The script as the harness left it. Undefined if the time ran out while it was being handed back. Throws `Unsupported` if the process dies. */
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

/** A trial that starts a process and does not end in the sum of these hangs. Its source ended within a few million steps. */
const SECONDS = { least: 0.25, forHang: 0.75, perInstruction: 2e-5, perEntry: 2e-7 };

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

/** How many entries from the start belong to blocks that have ended. */
function lengthEnded(script: Entries): number {
  let header = 0;
  const isOpen = (ending: number): boolean => ending === Ending.outOfTime || ending === Ending.notRun;
  while (header < script.length && !isOpen(script.half(header, Half.ending))) header = script.after(header);
  return header;
}

/** Runs the blocks in one process, which gets at least to the end of the first, or finds that it hangs. */
async function runFrom(executor: Executor, setup: Entries, blocks: readonly Entries[], leastSeconds: number): Promise<Entries> {
  const sent = Entries.joined([setup, ...blocks, Entries.withRoomFor(1)]);
  sent.setHalf(0, Half.function, Number(executor.isEmulator));
  for (let seconds = leastSeconds; ; seconds *= 2) {
    sent.setNumber(0, Word.detail, Math.ceil(seconds * 1e6));
    const answer = await executor.run(sent.halves, seconds);
    const seen = answer && new Entries(answer).part(setup.length, sent.length - 1);
    if (seen && seen.half(0, Half.ending) !== Ending.notRun) return seen;
  }
}

/** For each act its blocks, with what the harness saw. After a trial that hangs, the rest of its act is not run. */
export async function perform(executor: Executor, acts: readonly Act[]): Promise<Entries[]> {
  const blocks = acts.map(blocksOf);
  const ends: number[] = [];
  for (const own of blocks) ends.push(own.reduce((end, { length }) => end + length, ends.at(-1) ?? 0));
  const entries = ends.at(-1) ?? 0;
  if (entries === 0) return acts.map(({ trials }) => trials);
  const setup = blockOfRanges(Block.setup, new Set(acts.flatMap(({ pages }) => [...pages])));
  const size = acts.reduce((sum, act) => sum + act.size, 0);
  const seconds = SECONDS.least + size * SECONDS.perInstruction + entries * SECONDS.perEntry;

  const all = await runFrom(executor, setup, blocks.flat(), seconds);
  // Where the time ran out, a new process starts with that block as it was. If it runs out there again, the block hangs.
  let unrun: Entries | undefined;
  for (let start = lengthEnded(all); start < entries;) {
    unrun ??= Entries.joined(blocks.flat());
    const seen = await runFrom(executor, setup, [unrun.part(start)], seconds + SECONDS.forHang);
    all.put(start, seen);
    const [from, ended] = [start, lengthEnded(seen)];
    start = ended > 0 ? start + ended : ends.find((end) => end > from)!;
  }
  return ends.map((end, index) => all.part(ends[index - 1] ?? 0, end));
}
