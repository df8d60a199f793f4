// The bundled Z3. It is loaded at the first query and kept, and does not keep the process alive.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { awaitInTime } from '../../support/deadline.ts';
import { type Query, valuesCommand } from './smtlib.ts';
import { MEMORY_MEGABYTES, OUT_OF_MEMORY, OUT_OF_TIME, readAnswer, type Solver, unknown } from './solver.ts';
import type { Z3Reply, Z3Request } from './z3.worker.ts';

/** Z3 counts its own work. A limit on that gives the same verdict on a busy machine as on an idle one. */
const WORK_PER_SECOND = 6e6;
/** Not all work is counted, so the clock stops a query too, after this many times its budget. */
const CLOCK_FACTOR = 3;
const CLOCK_SLACK_SECONDS = 0.3;
const MOST_SLOWDOWN = 20;
const STUCK_SLACK_SECONDS = 2;
const LARGEST_OPTION = 2 ** 31 - 1;

const BIT_BLAST = 'simplify propagate-values solve-eqs simplify bit-blast sat';
const CHECK_COMMANDS: Record<Query['logic'], string> = {
  QF_BV: `(check-sat-using (then ${BIT_BLAST}))`,
  QF_BVFP: `(check-sat-using (then simplify fpa2bv simplify ackermannize_bv ${BIT_BLAST}))`,
  BV: '(check-sat)',
  ALL: '(check-sat)',
};

let running: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();
/** How much slower than the clock this process has lately run, because of others. */
let slowdown = 1;

/** Returns a reader of the seconds that one thread can have worked since. */
function stopwatch(): () => number {
  const [started, usage] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(usage);
    const elapsed = (performance.now() - started) / 1e3;
    const worked = Math.min(elapsed, (user + system) / 1e6);
    if (elapsed > CLOCK_SLACK_SECONDS) slowdown = Math.min(elapsed / worked, MOST_SLOWDOWN);
    return worked;
  };
}

async function start(): Promise<Worker> {
  const worked = stopwatch();
  const worker = new Worker(new URL(import.meta.resolve('#workers/z3')), { execArgv: [], resourceLimits: { stackSizeMb: 64 } });
  await once(worker, 'message');
  worked();
  // A failure after its query was given up is of no interest.
  return worker.on('error', () => {});
}

async function ask(query: Query, seconds: number): ReturnType<Solver> {
  running ??= await start();
  const worker = running;
  const clockSeconds = (seconds * CLOCK_FACTOR + CLOCK_SLACK_SECONDS) * slowdown;
  const whole = (amount: number): number => Math.min(Math.ceil(amount), LARGEST_OPTION);
  const limits = { memory_max_size: MEMORY_MEGABYTES, rlimit: seconds * WORK_PER_SECOND, timeout: clockSeconds * 1000 };
  const options = Object.entries(limits)
    .map(([name, value]) => `(set-option :${name} ${whole(value)})\n`)
    .join('');
  const script = `${options}(set-logic ${query.logic})\n${query.text}${CHECK_COMMANDS[query.logic]}`;
  const stuck = AbortSignal.timeout(whole((clockSeconds + STUCK_SLACK_SECONDS * slowdown) * 1000));
  const stop = (): void => {
    running = undefined;
    void worker.terminate();
  };
  const worked = stopwatch();
  worker.ref();
  worker.postMessage({ script, valuesCommand: valuesCommand(query) } satisfies Z3Request);
  try {
    const [reply] = (await once(worker, 'message', { signal: stuck })) as [Z3Reply];
    const answer = readAnswer(reply.output);
    if (answer.status === 'unknown' && answer.reason === OUT_OF_MEMORY) stop();
    return { ...answer, seconds: Math.max(reply.work / WORK_PER_SECOND, worked() / CLOCK_FACTOR) };
  } catch (error) {
    stop();
    return { ...(stuck.aborted ? unknown(OUT_OF_TIME) : readAnswer(String(error).replace('OOM', 'memory'))), seconds };
  } finally {
    worker.unref();
  }
}

export const bundledZ3: Solver = (query, seconds) => {
  const answer = queue.then(() => ask(query, seconds));
  queue = answer.catch(() => {});
  return awaitInTime(answer, () => void running?.terminate());
};
