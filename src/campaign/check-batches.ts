// Cuts the work of `refute check` into batches, since many comparisons share one WebAssembly module.
import { InputError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import { comparisonsOf, type Slice } from './check-decide.ts';
import type { Pairing, Prepared } from './check-pairings.ts';
import { type CheckRecord, withoutInputs } from './check-record.ts';

export type Source = () => Promise<readonly Prepared[]>;

export interface Selection {
  /** Check only these. */
  readonly functions?: readonly string[];
  readonly bidirectional?: boolean;
  /** How many threads or tools may work at once. */
  readonly jobs: number;
}

export interface Batch {
  readonly items: readonly (Slice | CheckRecord)[];
  /** The share of the whole run that is done after this batch. */
  readonly progress: number;
}

function reversed(pairing: Pairing): Pairing {
  const { before, after, names, labels } = pairing;
  const swapped = names?.map(([source, target]) => [target, source] as const);
  return { ...pairing, before: after, after: before, names: swapped, labels: { ...labels, reversed: true } };
}

/** The source's name and the target's, as they stand in the files. */
export function namesAt(pairing: Pairing, position: number): readonly [string, string] {
  const { name } = comparisonsOf(pairing)[position];
  const [first, second] = pairing.names?.[position] ?? [name, name];
  return pairing.labels.reversed ? [second, first] : [first, second];
}

/** A position for each comparison to decide. What a pass left alone needs no inputs, and has its record at once. */
function workIn(pairing: Pairing, isWanted: (name: string) => boolean): (number | CheckRecord)[] {
  const { labels, before, after, only, changedOnly } = pairing;
  return comparisonsOf(pairing).flatMap<number | CheckRecord>((comparison, position) => {
    const [name] = namesAt(pairing, position);
    if (!isWanted(name) || (only ?? name) !== name) return [];
    if (labels.pass === undefined || (before !== after && !comparison.identical)) return position;
    return changedOnly ? [] : { ...withoutInputs(labels.file, name, 'proved', 'unchanged'), ...labels, unchanged: true };
  });
}

/** `sources` prepare the pairings of one file each. A few run ahead, so that their tools work side by side. */
export async function* batchesOf(sources: readonly Source[], request: Selection, size: number): AsyncGenerator<Batch> {
  const wanted = request.functions && new Set(request.functions);
  const seen = new Set<string>();
  const isWanted = (name: string): boolean => !wanted || (seen.add(name), wanted.has(name));
  let items: (Slice | CheckRecord)[] = [];
  let room = size;
  let unread = false;

  const ahead: ReturnType<Source>[] = [];
  for (const index of sources.keys()) {
    for (const source of sources.slice(index + ahead.length, index + request.jobs)) {
      ahead.push(source());
      // A failure is raised when its turn comes.
      ahead.at(-1)!.catch(() => {});
    }
    const prepared = (await ahead.shift()!).flatMap((item) =>
      request.bidirectional && !('verdict' in item) ? [item, reversed(item)] : [item],
    );
    for (const [place, item] of prepared.entries()) {
      if ('verdict' in item) {
        unread ||= item.function === '';
        if (item.function === '' || isWanted(item.function)) items.push(item);
        continue;
      }
      const work = workIn(item, isWanted);
      for (const [done, next] of work.entries()) {
        if (typeof next !== 'number') {
          items.push(next);
          continue;
        }
        if (room-- === 0) {
          yield { items, progress: (index + (place + done / work.length) / prepared.length) / sources.length };
          [items, room] = [[], size - 1];
        }
        const last = items.at(-1);
        if (last && 'pairing' in last && last.pairing === item) last.positions.push(next);
        else items.push({ pairing: item, positions: [next] });
      }
    }
  }
  const missing = request.functions?.find((name) => !seen.has(name));
  if (missing !== undefined && !unread)
    throw new InputError(`there is no function @${missing} to check.${didYouMean(missing, seen)}`);
  yield { items, progress: 1 };
}
