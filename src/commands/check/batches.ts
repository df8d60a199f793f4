// Cuts the work of `refute check` into batches, since many comparisons share one WebAssembly module.
import { computeInTime, isTimeUp, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError } from '../../support/errors.ts';
import { didYouMean } from '../../support/spelling.ts';
import { comparisonsOf, type Slice } from './decide.ts';
import type { Pairing, Preparation, Prepared } from './pairings.ts';
import { type CheckRecord, outOfTime, withoutInputs } from './record.ts';
import { weightOf } from './weight.ts';
import { unreadReason } from '../../compare/program.ts';

export interface Selection {
  /** Check only these. */
  readonly functions?: readonly string[];
  readonly bidirectional?: boolean;
  /** How many workers or tools may run at once. */
  readonly jobs: number;
}

export interface Batch {
  readonly items: readonly (Slice | CheckRecord)[];
  /** The share of the whole run that is done after this batch. */
  readonly progress: number;
  /** It was closed because it had no room for more. */
  readonly isFull: boolean;
}

/** A few real functions take as long as many small ones, and must not keep results waiting. */
const MOST_WEIGHT = 1000;
/** A batch that is not full waits this long for more, so that results appear soon after they could. */
const PATIENCE_MS = 200;

/** So many tasks wait for each worker, so that one slow task does not leave the others idle. */
export const TASKS_AHEAD = 4;

/** A part of the whole run, as shares from 0 to 1. */
type Span = readonly [from: number, to: number];

function partOf([from, to]: Span, index: number, count: number): Span {
  const length = (to - from) / count;
  return [from + index * length, from + (index + 1) * length];
}

interface Step {
  readonly item: Pairing | CheckRecord;
  readonly span: Span;
}

/** A few preparations run ahead, so that their tools work side by side. */
async function* stepsOf(preparations: readonly Preparation[], jobs: number, span: Span): AsyncGenerator<Step> {
  const ahead: Promise<readonly Prepared[]>[] = [];
  for (const index of preparations.keys()) {
    for (const prepare of preparations.slice(index + ahead.length, index + jobs)) {
      const prepared = prepare();
      // A failure is raised when its turn comes.
      prepared.catch(() => {});
      ahead.push(prepared);
    }
    const items = await ahead.shift()!;
    for (const [place, item] of items.entries()) {
      const own = partOf(partOf(span, index, preparations.length), place, items.length);
      if ('later' in item) yield* stepsOf(item.later, item.waitsForWorkers ? TASKS_AHEAD * jobs : jobs, own);
      else yield { item, span: own };
    }
  }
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
  const { labels, before, after, changedOnly } = pairing;
  return comparisonsOf(pairing).flatMap<number | CheckRecord>((comparison, position) => {
    const [name] = namesAt(pairing, position);
    if (!isWanted(name)) return [];
    if (isTimeUp()) return { ...outOfTime(labels.file, name), ...labels };
    if (labels.pass === undefined || (before !== after && !comparison.identical)) {
      // A worker gets printed text, which has lost the place of what was not understood.
      const reason =
        unreadReason(before, pairing.names?.[position][0] ?? name) ?? unreadReason(after, pairing.names?.[position][1] ?? name);
      return reason === undefined ? position : { ...withoutInputs(labels.file, name, 'unsupported', reason), ...labels };
    }
    return changedOnly ? [] : { ...withoutInputs(labels.file, name, 'proved', 'unchanged'), ...labels, unchanged: true };
  });
}

/** The functions that `--func` names. */
class Wanted {
  readonly #names: ReadonlySet<string> | undefined;
  readonly #seen = new Set<string>();
  #hasUnreadFile = false;

  constructor(names: readonly string[] | undefined) {
    this.#names = names && new Set(names);
  }

  hasFunction(name: string): boolean {
    if (!this.#names) return true;
    this.#seen.add(name);
    return this.#names.has(name);
  }

  hasRecord(record: CheckRecord): boolean {
    this.#hasUnreadFile ||= record.function === '';
    return record.function === '' || this.hasFunction(record.function);
  }

  requireAllSeen(): void {
    const missing = [...(this.#names ?? [])].find((name) => !this.#seen.has(name));
    if (missing === undefined || this.#hasUnreadFile) return;
    throw new InputError(`there is no function @${missing} to check.${didYouMean(missing, this.#seen)}`);
  }
}

class OpenBatch {
  readonly items: (Slice | CheckRecord)[] = [];
  readonly #opened = performance.now();
  #room: number;
  #weight = 0;

  constructor(size: number) {
    this.#room = size;
  }

  get isFull(): boolean {
    return this.#room === 0 || this.#weight >= MOST_WEIGHT;
  }

  addComparison(pairing: Pairing, position: number): void {
    const last = this.items.at(-1);
    if (last && 'pairing' in last && last.pairing === pairing) last.positions.push(position);
    else this.items.push({ pairing, positions: [position] });
    this.#room--;
    this.#weight += weightOf(comparisonsOf(pairing)[position]);
  }

  /** Whether the batch should go as it is, because `next` takes too long. */
  async isTiredOfWaitingFor(next: Promise<unknown>): Promise<boolean> {
    if (this.items.length === 0) return false;
    let timer: NodeJS.Timeout | undefined;
    const tired = new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, Math.max(0, this.#opened + PATIENCE_MS - performance.now()), true);
    });
    // What is known comes out before the error of what follows it.
    const arrived = next.then(
      () => false,
      () => true,
    );
    return Promise.race([arrived, tired]).finally(() => clearTimeout(timer));
  }
}

/** Each of `preparations` gives the pairings of one file. `size` is the most comparisons in a batch. */
export async function* batchesOf(preparations: readonly Preparation[], request: Selection, size: number): AsyncGenerator<Batch> {
  const wanted = new Wanted(request.functions);
  const steps = stepsOf(preparations, request.jobs, [0, 1]);
  let open = new OpenBatch(size);
  let progress = 0;

  function close(): Batch {
    const { items, isFull } = open;
    open = new OpenBatch(size);
    return { items, progress, isFull };
  }

  function wantedWorkIn(pairing: Pairing): (number | CheckRecord)[] {
    try {
      return computeInTime(() => workIn(pairing, (name) => wanted.hasFunction(name)));
    } catch (error) {
      unlessOutOfTime(error);
      return [outOfTime(pairing.labels.file, pairing.only ?? '')].filter((record) => wanted.hasRecord(record));
    }
  }

  function* add(pairing: Pairing, span: Span): Generator<Batch> {
    const work = wantedWorkIn(pairing);
    for (const [index, next] of work.entries()) {
      if (typeof next !== 'number') open.items.push(next);
      else {
        if (open.isFull) yield close();
        open.addComparison(pairing, next);
      }
      progress = partOf(span, index, work.length)[1];
    }
  }

  for (;;) {
    const next = steps.next();
    if (await open.isTiredOfWaitingFor(next)) yield close();
    const { done, value } = await next;
    if (done) break;
    const { item, span } = value as Step;
    if ('verdict' in item) {
      if (wanted.hasRecord(item)) open.items.push(item);
      continue;
    }
    const pairings = request.bidirectional ? [item, reversed(item)] : [item];
    for (const [index, pairing] of pairings.entries()) yield* add(pairing, partOf(span, index, pairings.length));
  }
  wanted.requireAllSeen();
  progress = 1;
  yield close();
}
