// `refute check`: from paths to a record for each function.
import type { CheckOptions, Result } from '../check/comparison.ts';
import { printFunctionOf } from '../check/program.ts';
import { type Batch, batchesOf, namesAt, type Selection, type Source } from './check-batches.ts';
import { comparisonsOf, decideSlices, type Slice } from './check-decide.ts';
import { type Pairing, type PairingRequest, type Prepared, prepareOrRecord } from './check-pairings.ts';
import { Pace } from './check-pace.ts';
import { planJobs } from './check-plan.ts';
import type { CheckPool } from './check-pool.ts';
import { type CheckRecord, foldStages } from './check-record.ts';
import { checkOptionWords } from './check-words.ts';

export interface CheckRequest extends PairingRequest, Selection {
  readonly options: CheckOptions;
  /** What has not begun by then is `inconclusive`. */
  readonly seconds?: number;
}

/** Proofs are slow, and smaller batches let their results come as they are known. */
const BATCH_SIZE = { testing: 128, proving: 16 };
const OUT_OF_TIME: Result = {
  function: '',
  verdict: 'inconclusive',
  reason: '--time ran out',
  inputs: 0,
  defined: 0,
  undecided: 0,
};

function recordOf(pairing: Pairing, position: number, result: Result, request: CheckRequest): CheckRecord {
  const [source, target] = namesAt(pairing, position);
  const { labels, before, after, replay } = pairing;
  const record = { ...labels, ...result, function: source, target: target === source ? undefined : target };
  if (result.verdict !== 'incorrect') return record;
  const options = result.knownClass === 'undef input' ? { ...request.options, undefInputs: true } : request.options;
  const selection =
    request.sourceName === undefined && request.targetName === undefined
      ? comparisonsOf(pairing).length > 1 || pairing.only !== undefined
        ? [`--func=${source}`]
        : []
      : [`--src-fn=${source}`, `--tgt-fn=${target}`];
  return {
    ...record,
    ...(labels.pass === undefined ? {} : { before: printFunctionOf(before, source), after: printFunctionOf(after, source) }),
    replay: [
      'refute',
      'check',
      ...selection,
      ...(labels.reversed ? ['--bidirectional'] : []),
      ...checkOptionWords(options),
      ...replay,
    ],
  };
}

function slicesOf({ items }: Batch): Slice[] {
  return items.filter((item) => 'pairing' in item);
}

function recordsOf({ items }: Batch, results: readonly Result[], request: CheckRequest): CheckRecord[] {
  let next = 0;
  return items.flatMap((item) =>
    'pairing' in item
      ? item.positions.map((position) => recordOf(item.pairing, position, results[next++] ?? OUT_OF_TIME, request))
      : item,
  );
}

function isSinglePair(slices: readonly Slice[]): boolean {
  return slices.flatMap(({ pairing, positions }) => (pairing.labels.reversed ? [] : positions)).length === 1;
}

async function* checkSources(sources: readonly Source[], request: CheckRequest): AsyncGenerator<CheckRecord[]> {
  const deadline = performance.now() + (request.seconds ?? Infinity) * 1000;
  const size = request.options.prove === false ? BATCH_SIZE.testing : BATCH_SIZE.proving;
  const pending: Promise<CheckRecord[]>[] = [];
  let pool: CheckPool | undefined;
  const pace = new Pace(request.options.solver !== undefined);
  let batches = 0;
  try {
    for await (const batch of batchesOf(sources, request, size)) {
      const slices = slicesOf(batch);
      const alone = sources.length === 1 && batches++ === 0 && batch.progress === 1 && isSinglePair(slices);
      const options: CheckOptions = alone ? { undefInputs: 'last', ...request.options } : request.options;
      const late = performance.now() > deadline;
      const results = late ? Promise.resolve([]) : (pool?.decide(slices, options) ?? decideSlices(slices, options));
      const records = results.then((found) => recordsOf(batch, found, request));
      // A failure is raised when its turn comes.
      records.catch(() => {});
      pending.push(records);
      while (pending.length > (pool ? 4 * request.jobs : 0)) yield await pending.shift()!;

      if (!pool && request.jobs > 1 && pace.paysForWorkers(batch.progress)) {
        pool = new (await import('./check-pool.ts')).CheckPool(request.jobs);
      }
    }
    for (const records of pending) yield await records;
  } finally {
    await pool?.close();
  }
}

/** Records in the order of the input, some at a time. */
export async function* runCheck(paths: readonly string[], request: CheckRequest): AsyncGenerator<CheckRecord[]> {
  const jobs = planJobs(paths, request.spec);
  const sources = jobs.map((job) => () => prepareOrRecord(job, request, jobs.length === 1));
  if (!request.eachPass) return yield* checkSources(sources, request);
  let stages: CheckRecord[] = [];
  for await (const records of checkSources(sources, request)) {
    for (const record of records) {
      if (stages.length > 0 && stages[0].file !== record.file) {
        yield foldStages(stages);
        stages = [];
      }
      stages.push(record);
    }
  }
  yield foldStages(stages);
}

/** For pairings that are made already. Undef arguments are tried only if the options say so. */
export async function checkPrepared(prepared: readonly Prepared[], options: CheckOptions): Promise<CheckRecord[]> {
  const request = { spec: {}, options: { undefInputs: false, ...options }, jobs: 1 };
  const records = [];
  for await (const some of checkSources([async () => prepared], request)) records.push(...some);
  return records;
}
