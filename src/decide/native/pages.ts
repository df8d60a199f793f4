// The pages that trials need. All are mapped before any code runs, since that code may make no system call.
import { HOMES, isMappable, PAGE, VARIABLES } from '../../compare/native/memory-map.ts';
import { type Block, Step } from '../../compare/native/script.ts';
import { Entries, Half, Word } from './entries.ts';

/** An object up to this size is mapped whole, because code may read any part of it. */
const LARGEST_WHOLE = 16 * PAGE;
/** Within this distance of a home, many functions share the pages. */
const NEAR = 2 ** 21;
/** For one function. A page costs as much as a hundred trials. */
const MOST_FAR_PAGES = 24;

const isFar = (page: number): boolean => page * PAGE >= HOMES.first && (page * PAGE) % 2 ** HOMES.shift >= NEAR;

function addPages(script: Entries, step: number, known: ReadonlySet<number>, fresh: Set<number>): void {
  const kind = script.half(step, Half.kind);
  if (kind !== Step.poke && kind !== Step.range) return;
  const start = script.number(step, Word.place);
  if (start < VARIABLES.start) return;
  const size = kind === Step.range ? script.number(step, Word.value) - start : 1;
  if (size > LARGEST_WHOLE) return;
  for (let page = Math.floor(start / PAGE); page * PAGE < start + size; page++)
    if (isMappable(page * PAGE) && !known.has(page)) fresh.add(page);
}

/** Leaves out the trials that would take too many pages. The others are copied, in order, and `script` is used up. */
export function withFewPages(script: Entries): { readonly trials: Entries; readonly pages: ReadonlySet<number> } {
  const [pages, fresh] = [new Set<number>(), new Set<number>()];
  let [kept, far] = [0, 0];
  for (let header = 0; header < script.length;) {
    const [start, end] = [header, script.after(header)];
    header = end;
    for (let step = start + 1; step < end; step++) addPages(script, step, pages, fresh);
    if (fresh.size > 0) {
      const added = [...fresh];
      fresh.clear();
      const addedFar = added.filter(isFar).length;
      if (addedFar > 0 && far >= MOST_FAR_PAGES) continue;
      far += addedFar;
      for (const page of added) pages.add(page);
    }
    script.move(kept, start, end);
    kept += end - start;
  }
  return { trials: Entries.joined([script.part(0, kept)]), pages };
}

/** A block with a step for each run of neighbouring pages. */
export function blockOfRanges(kind: typeof Block.setup | typeof Block.sweep, pages: Iterable<number>): Entries {
  const runs: { start: number; end: number }[] = [];
  for (const page of [...pages].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.end === page) last.end++;
    else runs.push({ start: page, end: page + 1 });
  }
  const block = Entries.withRoomFor(1 + runs.length);
  block.setHalf(0, Half.kind, kind);
  block.setHalf(0, Half.length, runs.length);
  runs.forEach(({ start, end }, index) => {
    block.setHalf(index + 1, Half.kind, Step.range);
    block.setNumber(index + 1, Word.place, start * PAGE);
    block.setNumber(index + 1, Word.value, end * PAGE);
  });
  return block;
}
