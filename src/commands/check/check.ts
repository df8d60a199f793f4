// `refute check`: from paths to a record for each function.
import { unlessOutOfTime } from '../../support/deadline.ts';
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { type Batch, batchesOf, type Selection, TASKS_AHEAD } from './batches.ts';
import { decideSlices, type Slice } from './decide.ts';
import { OptionUse } from './option-use.ts';
import { Pace } from './pace.ts';
import { type Pairing, type PairingRequest, type Preparation, type Prepared, prepareOrRecord } from './pairings.ts';
import { planJobs } from './plan.ts';
import type { CheckRecord } from './record.ts';
import { foldStages } from './stages.ts';
import { recordOf, type Reporting } from './to-record.ts';
import { Workers } from './workers.ts';

export interface CheckRequest extends PairingRequest, Selection, Reporting {
  readonly allTypes?: boolean;
  readonly suggest?: boolean;
  readonly options: CheckOptions;
  /** Gets the share of the run that is done. */
  readonly onProgress?: (share: number) => void;
}

/** Proofs are slow, and smaller batches spread them over the workers. */
const BATCH_SIZE = { testing: 128, proving: 16 };

async function withGuiltyPass(record: CheckRecord, pairing: Pairing, { options }: CheckRequest): Promise<CheckRecord> {
  const { guiltyPassOf } = await import('./guilty-pass.ts');
  return { ...record, guiltyPass: await guiltyPassOf(pairing, record, options) };
}

function withAssembly(record: CheckRecord, { pass, before }: Pairing): CheckRecord | Promise<CheckRecord> {
  if (record.verdict !== 'incorrect' || record.isStage || before.language !== 'llvm' || !pass?.assemblyOf) return record;
  return pass.assemblyOf(before, record.function).then(
    (assembly) => ({ ...record, assembly }),
    (error) => unlessOutOfTime(error) ?? record,
  );
}

function slicesOf({ items }: Batch): Slice[] {
  return items.filter((item) => 'pairing' in item);
}

/** The records of a batch, each as soon as it and those before it are known. */
async function* recordsOf(batch: Batch, parts: AsyncIterable<Result[]>, request: CheckRequest): AsyncGenerator<CheckRecord[]> {
  const coming = parts[Symbol.asyncIterator]();
  const records: CheckRecord[] = [];
  let results: Result[] = [];
  for (const item of batch.items) {
    if (!('pairing' in item)) {
      records.push(item);
      continue;
    }
    for (const position of item.positions) {
      if (results.length === 0) {
        if (records.length > 0) yield records.splice(0);
        results = (await coming.next()).value ?? [];
      }
      const record = await withAssembly(recordOf(item.pairing, position, results.shift(), request), item.pairing);
      const isUnblamed = record.verdict === 'incorrect' && !record.tolerated && !record.reversed && !request.eachPass;
      records.push(isUnblamed && item.pairing.pass?.stages ? await withGuiltyPass(record, item.pairing, request) : record);
    }
  }
  request.onProgress?.(batch.progress);
  yield records;
}

async function* checkAll(preparations: readonly Preparation[], request: CheckRequest): AsyncGenerator<CheckRecord[]> {
  const size = request.options.prove === false ? BATCH_SIZE.testing : BATCH_SIZE.proving;
  const pending: AsyncGenerator<CheckRecord[]>[] = [];
  const pace = new Pace(request.options.solver !== undefined);
  const { workers = new Workers(request.jobs) } = request;
  const options: CheckOptions = { undefInputs: 'last', ...request.options, isOneOfMany: request.eachPass };
  try {
    for await (const batch of batchesOf(preparations, request, size)) {
      const slices = slicesOf(batch);
      const { pool } = workers;
      pending.push(recordsOf(batch, pool?.decide(slices, options) ?? decideSlices(slices, options), request));
      // Running ahead gains nothing where tools are the slow part. A batch that is not full shows that, unless it waited for steps.
      const ahead = batch.isFull || request.eachPass ? TASKS_AHEAD * request.jobs : request.jobs - 1;
      while (pending.length > (pool ? ahead : 0)) yield* pending.shift()!;

      if (!pool && pace.paysForWorkers(batch.progress)) await workers.start();
    }
    for (const records of pending) yield* records;
  } finally {
    await workers.close();
  }
}

/** Records in the order of the input, some at a time. */
export async function* runCheck(paths: readonly string[], given: CheckRequest): AsyncGenerator<CheckRecord[]> {
  const request = { ...given, workers: new Workers(given.jobs) };
  const jobs = planJobs(paths, request.spec);
  const use = new OptionUse(request, jobs.length);
  const preparations = jobs.map((job) => () => prepareOrRecord(job, request, use, jobs.length === 1));
  const check = (some: readonly Preparation[]): AsyncGenerator<CheckRecord[]> =>
    request.eachPass ? foldStages(checkAll(some, request)) : checkAll(some, request);
  const followUp = request.allTypes || request.suggest ? await import('./follow-up.ts') : undefined;
  yield* followUp ? followUp.withFollowUps(preparations, check, request) : check(preparations);
  use.requireAllUsed();
}

/** For pairings that are made already. Undef arguments are tried only if the options say so. */
export async function checkPrepared(
  prepared: readonly Prepared[],
  { options, strict }: Pick<CheckRequest, 'options' | 'strict'>,
): Promise<CheckRecord[]> {
  const request = { spec: {}, options: { undefInputs: false, ...options }, strict, jobs: 1 };
  const records = [];
  for await (const some of checkAll([async () => prepared], request)) records.push(...some);
  return records;
}
