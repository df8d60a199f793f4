// Mends a wrong target with the fewest edits: promises to drop, or values to freeze.
import { type Fold, functionOf } from '../fold.ts';
import { type Bench, withEdits } from './bench.ts';
import { dropsIn, type Edit, editsInWords, freezesIn } from './edits.ts';
import type { CheckedSuggestion } from './suggestion.ts';

/** With more edits than this, their pairs are not all tried. */
const MOST_FOR_PAIRS = 16;
/** So many sets that passed a quick test may fail the full check, before the search goes on to larger ones. */
const MOST_CONFIRMED = 12;

const isFreeze = ({ what }: Edit): boolean => what === 'freeze';

function inWords(edits: readonly Edit[]): string {
  const [drops, freezes] = [edits.filter((edit) => !isFreeze(edit)), edits.filter(isFreeze)];
  const parts = [
    ...(drops.length > 0 ? [`drop ${editsInWords(drops, 'from')}`] : []),
    ...(freezes.length > 0 ? [`freeze ${freezes.map(({ where }) => where).join(' and ')}`] : []),
  ];
  return `${parts.join(', and ')} in the target`;
}

/** Each edit only makes the target more defined. So if all of them together do not mend it, no part of them does. */
async function fewestOf(edits: readonly Edit[], bench: Bench): Promise<CheckedSuggestion | undefined> {
  const foldWith = (some: readonly Edit[]): Fold => ({ ...bench.given, target: withEdits(bench.given.target, some) });
  const confirm = (some: readonly Edit[]) =>
    bench.confirm(some.some(isFreeze) ? 'freeze' : 'drop', inWords(some), foldWith(some));
  if (edits.length === 0 || !bench.passes(foldWith(edits))) return undefined;

  const singles = edits.map((edit) => [edit]);
  const pairs =
    edits.length > MOST_FOR_PAIRS ? [] : edits.flatMap((first, at) => edits.slice(at + 1).map((second) => [first, second]));
  for (const sets of [singles, pairs]) {
    for (const some of bench.passing(sets, foldWith).slice(0, MOST_CONFIRMED)) {
      const suggestion = await confirm(some);
      if (suggestion) return suggestion;
    }
  }
  let needed = edits;
  for (const edit of edits.toReversed()) {
    const others = needed.filter((other) => other !== edit);
    if (others.length > 0 && bench.passes(foldWith(others))) needed = others;
  }
  return (await confirm(needed)) ?? (needed === edits ? undefined : confirm(edits));
}

export async function mendsOfTarget(bench: Bench): Promise<CheckedSuggestion[]> {
  const target = functionOf(bench.given.target);
  const [drops, freezes] = [dropsIn(target), freezesIn(target)];
  const found = [await fewestOf(drops, bench), await fewestOf(freezes, bench)].filter((mend) => mend !== undefined);
  if (found.length > 0 || drops.length === 0) return found;
  const both = await fewestOf([...drops, ...freezes], bench);
  return both ? [both] : [];
}
