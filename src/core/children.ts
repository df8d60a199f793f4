// Keeps child processes from outliving this one, whichever thread started them.
import { getEnvironmentData, isMainThread, setEnvironmentData, threadId } from 'node:worker_threads';
import { sharedLock } from './threads.ts';

const TABLE_NAME = 'refute child processes';
const TABLE_SLOTS = 1024;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Each child leads a process group, so that a wrapper script ends together with what it started. */
export const USES_GROUPS = process.platform !== 'win32';

let table: Int32Array | undefined;
let watchers = 0;

/** The ids of running children and then those of their threads, in memory that worker threads inherit. */
function childTable(): Int32Array {
  if (table) return table;
  const inherited = getEnvironmentData(TABLE_NAME) as Int32Array | undefined;
  table = inherited ?? new Int32Array(new SharedArrayBuffer(2 * TABLE_SLOTS * Int32Array.BYTES_PER_ELEMENT));
  if (!inherited) {
    setEnvironmentData(TABLE_NAME, table);
    process.on('exit', endAllChildren);
  }
  return table;
}

export function endChild(id: number): void {
  try {
    process.kill(USES_GROUPS ? -id : id, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

function endAllChildren(): void {
  for (const id of childTable().subarray(0, TABLE_SLOTS)) if (id !== 0) endChild(id);
}

/** A thread that is terminated takes its timers with it, so nothing else would end a child that hangs. */
function endChildrenOf(thread: number): void {
  const ids = childTable();
  for (let slot = 0; slot < TABLE_SLOTS; slot++) {
    const id = Atomics.compareExchange(ids, TABLE_SLOTS + slot, thread, 0) === thread ? Atomics.exchange(ids, slot, 0) : 0;
    if (id !== 0) endChild(id);
  }
}

function onSignal(signal: NodeJS.Signals): void {
  // Another listener wants to finish in good order. The children then end on exit.
  if (process.listenerCount(signal) > 1) return;
  endAllChildren();
  process.off(signal, onSignal);
  process.kill(process.pid, signal);
}

/** A listener makes Ctrl-C wait for the event loop, so there is one only while there may be children. */
function watchSignals(): () => void {
  if (!isMainThread) return () => {};
  if (watchers++ === 0) for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  return () => {
    if (--watchers === 0) for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}

/** Call the result when the child has ended. */
export function trackChild(id: number): () => void {
  const ids = childTable();
  const slot = ids.subarray(0, TABLE_SLOTS).findIndex((_, index) => Atomics.compareExchange(ids, index, 0, id) === 0);
  if (slot >= 0) Atomics.store(ids, TABLE_SLOTS + slot, threadId);
  const stopWatching = watchSignals();
  return () => {
    if (slot >= 0) for (const index of [TABLE_SLOTS + slot, slot]) Atomics.store(ids, index, 0);
    stopWatching();
  };
}

/** Call this once on the main thread, before starting workers that run tools. */
export function superviseWorkers(): void {
  childTable();
  sharedLock();
  process.on('worker', (worker) => {
    const thread = worker.threadId;
    worker.once('exit', () => endChildrenOf(thread)).once('exit', watchSignals());
  });
}
