import { parentPort, workerData } from 'node:worker_threads';
import type { Job, Report, WorkerSetup } from './fuzz-pool.ts';
import { prepareTarget, type UnitRunner } from './fuzz-target.ts';

const { targets, stopFlag } = workerData as WorkerSetup;
const runners: Promise<UnitRunner>[] = [];
const report = (message: Report): void => parentPort!.postMessage(message);

parentPort!.on('message', async ({ target, unit }: Job) => {
  const run = await (runners[target] ??= prepareTarget(targets[target]));
  const result = await run(unit, {
    shouldStop: () => Atomics.load(stopFlag, 0) !== 0,
    shouldStopShrinking: () => Atomics.load(stopFlag, 0) > 1,
    onRound: (progress) => report({ progress }),
  });
  report({ result });
});
