// The worker's side of `WorkerPool`.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setDeadline } from '../deadline.ts';
import { ENDING_SIGNALS } from './leftovers.ts';
import type { FromWorker, Request, TaskContext, Tasks, ToWorker } from './pool-protocol.ts';
import { allowV8Flags } from '../v8-flags.ts';

function send(message: FromWorker): void {
  // A pool that is gone is no error, since this process is about to end too.
  process.send!(message, () => {});
}

/** Make the result the default export of a `*.worker.ts` file. It gets one task at a time. */
export function serve(tasks: Tasks): (request: Request) => Promise<unknown> {
  let isBusy = false;
  let isAskedToFinish = false;
  let receiveShared: ((value: unknown) => void) | undefined;

  allowV8Flags();
  process.on('disconnect', () => process.exit());
  // A terminal signals every process of the command. The pool then asks for what is known, so a task must live until then.
  for (const signal of ENDING_SIGNALS) process.on(signal, () => isBusy || process.exit());
  process.on('message', (message: ToWorker) => {
    if (message.kind === 'deadline') setDeadline(message.deadline);
    else if (message.kind === 'finish') isAskedToFinish = true;
    else if (message.kind === 'shared') receiveShared?.(message.value);
  });

  const context: TaskContext = {
    report: (progress) => send({ kind: 'progress', progress }),
    fetchShared(key) {
      send({ kind: 'fetch', key });
      return new Promise((resolve) => {
        receiveShared = resolve;
      });
    },
    async isAskedToFinish() {
      await nextTurn();
      return isAskedToFinish;
    },
  };

  return async ({ task, input, deadline, replaceAtBytes }) => {
    isBusy = true;
    isAskedToFinish = false;
    setDeadline(deadline);
    send({ kind: 'started', process: process.pid });
    try {
      const result = await tasks[task](input as never, context);
      if (process.memoryUsage.rss() < replaceAtBytes) return result;
      send({ kind: 'last result', result });
      return new Promise(() => {});
    } finally {
      isBusy = false;
    }
  };
}
