// A lock for all threads of the process. A worker inherits it from the thread that called `sharedLock` before starting it.
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const NAME = 'refute lock';
/** A thread may be terminated while it holds the lock. */
const PATIENCE_MS = 5000;

export function sharedLock(): Int32Array {
  if (!getEnvironmentData(NAME)) setEnvironmentData(NAME, new Int32Array(new SharedArrayBuffer(4)));
  return getEnvironmentData(NAME) as Int32Array;
}

export function exclusively<T>(action: () => T): T {
  const lock = sharedLock();
  while (Atomics.exchange(lock, 0, 1) === 1 && Atomics.wait(lock, 0, 1, PATIENCE_MS) !== 'timed-out');
  try {
    return action();
  } finally {
    Atomics.store(lock, 0, 0);
    Atomics.notify(lock, 0);
  }
}
