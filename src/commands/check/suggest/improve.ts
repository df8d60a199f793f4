// For a right pair: the flags that the target could have, and what the source need not promise.
import { type Fold, functionOf } from '../fold.ts';
import { type Bench, withEdits } from './bench.ts';
import { additionsIn, dropsIn, type Edit, editsInWords } from './edits.ts';
import type { CheckedSuggestion } from './suggestion.ts';

type Confirm = (edits: readonly Edit[]) => Promise<CheckedSuggestion | undefined>;

/** Edits that keep the pair right when all are made at once. */
async function mostOf(edits: readonly Edit[], foldWith: (edits: readonly Edit[]) => Fold, confirm: Confirm, bench: Bench) {
  const together: Edit[] = [];
  for (const edit of bench.passing(edits, (one) => foldWith([one]))) {
    const isImplied = edit.what === 'nusw' && together.some(({ at, what }) => at === edit.at && what === 'inbounds');
    if (!isImplied && bench.passes(foldWith([...together, edit]))) together.push(edit);
  }
  let best = together.length > 0 ? await confirm(together) : undefined;
  if (best || together.length <= 1) return best;
  // One of them fails on an input that the quick test missed.
  const confirmed: Edit[] = [];
  for (const edit of together) {
    const suggestion = await confirm([...confirmed, edit]);
    // Testing has just been seen to be too weak here.
    if (suggestion?.verdict !== 'proved') continue;
    confirmed.push(edit);
    best = suggestion;
  }
  return best;
}

function flagsToKeep(bench: Bench): Promise<CheckedSuggestion | undefined> {
  const { source, target } = bench.given;
  const foldWith = (edits: readonly Edit[]): Fold => ({ source, target: withEdits(target, edits) });
  const confirm: Confirm = (edits) => bench.confirm('keep', `the target can keep ${editsInWords(edits, 'on')}`, foldWith(edits));
  return mostOf(additionsIn(functionOf(target), functionOf(source)), foldWith, confirm, bench);
}

function unneededPromises(bench: Bench): Promise<CheckedSuggestion | undefined> {
  const { source, target } = bench.given;
  // The target has the source's signature and assumptions only because the fold left them alone, so they go from both.
  const inherited = dropsIn(functionOf(target)).filter(({ at, what }) => at === undefined || what === 'llvm.assume');
  function foldWith(edits: readonly Edit[]): Fold {
    const twins = inherited.filter((twin) => edits.some(({ what, where }) => what === twin.what && where === twin.where));
    return { source: withEdits(source, edits), target: withEdits(target, twins) };
  }
  const confirm: Confirm = (edits) =>
    bench.confirm('unneeded', `the source does not need ${editsInWords(edits, 'on')}`, foldWith(edits));
  // An alignment describes the access, and is nothing that a fold asks for.
  const promises = dropsIn(functionOf(source)).filter(({ at, what }) => at === undefined || !what.startsWith('align'));
  return mostOf(promises, foldWith, confirm, bench);
}

export async function improvementsOf(bench: Bench): Promise<CheckedSuggestion[]> {
  return [await flagsToKeep(bench), await unneededPromises(bench)].filter((suggestion) => suggestion !== undefined);
}
