import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';
import type { Job, Report, WorkerSetup } from './fuzz-pool.ts';
import { prepareTarget, type UnitRunner } from './fuzz-target.ts';

const { targets, stopFlag } = workerData as WorkerSetup;
const runners: Promise<UnitRunner>[] = [];
const report = (message: Report): void => parentPort!.postMessage(message);

const MS_BETWEEN_COLLECTIONS = 2000;
let collected = performance.now();

/** Only a full collection frees WebAssembly code, and V8 sees too little of its size to start one in time. */
function freeCompiledCode(): void {
  if (performance.now() - collected < MS_BETWEEN_COLLECTIONS) return;
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  collected = performance.now();
}

parentPort!.on('message', async ({ target, unit }: Job) => {
  const run = await (runners[target] ??= prepareTarget(targets[target]));
  const result = await run(unit, {
    shouldStop: () => Atomics.load(stopFlag, 0) !== 0,
    shouldStopShrinking: () => Atomics.load(stopFlag, 0) > 1,
    onRound: (progress) => report({ progress }),
  });
  report({ result });
  freeCompiledCode();
});
