// The end of `--time`. It holds for the whole process, and only a command or one of its workers sets it.
//
// Work ends in two steps. From the deadline on, `isTimeUp` tells loops to wind down with what they have. A moment later,
// whatever still runs is cut off: a tool, the solver or a long computation throws `OutOfTime`.
import type { Context, Script } from 'node:vm';

/** How long work may go on after the deadline. A command has two seconds in all, and must still report. */
export const WINDING_DOWN_MS = 1000;
/** Node's timers take no longer delay. */
export const LONGEST_DELAY_MS = 2 ** 31 - 1;
export const TIME_RAN_OUT = '--time ran out';

export class OutOfTime extends Error {
  override readonly name = 'OutOfTime';

  constructor() {
    super(TIME_RAN_OUT);
  }
}

/** In milliseconds since 1970, so that it means the same to a worker. */
let deadline = Infinity;
let timer: NodeJS.Timeout | undefined;
const deadlineListeners = new Set<() => void>();
const cutOffListeners = new Set<() => void>();

export const currentDeadline = (): number => deadline;
export const isTimeUp = (): boolean => Date.now() >= deadline;
const untilCutOff = (): number => deadline + WINDING_DOWN_MS - Date.now();

/** A deadline can only come nearer. */
export function setDeadline(time: number): void {
  if (time >= deadline) return;
  deadline = time;
  deadlineListeners.forEach((listener) => listener());
  clearTimeout(timer);
  if (untilCutOff() > LONGEST_DELAY_MS) return;
  timer = setTimeout(() => cutOffListeners.forEach((listener) => listener()), Math.max(0, untilCutOff())).unref();
}

/** Call the result to stop listening. */
export function onNewDeadline(listener: () => void): () => void {
  deadlineListeners.add(listener);
  return () => void deadlineListeners.delete(listener);
}

export function throwIfCutOff(): void {
  if (untilCutOff() <= 0) throw new OutOfTime();
}

/** Waits for `work`, but not past the cut-off. `cancel` then ends what it has started. */
export function awaitInTime<T>(work: Promise<T>, cancel?: () => void): Promise<T> {
  return new Promise((resolve, reject) => {
    const cutOff = (): void => {
      cutOffListeners.delete(cutOff);
      cancel?.();
      reject(new OutOfTime());
    };
    cutOffListeners.add(cutOff);
    work.then(resolve, reject).finally(() => cutOffListeners.delete(cutOff));
    if (untilCutOff() <= 0) cutOff();
  });
}

let interruptible: { readonly script: Script; readonly context: Context } | undefined;
let isComputing = false;

/**
 * Runs a computation that may take long. No timer fires while it does, but V8 can end a script that is given a time limit,
 * wherever it is. That may leave caches half filled, which does no harm: nothing is computed after the cut-off.
 */
export function computeInTime<T>(work: () => T): T {
  if (isComputing || untilCutOff() > LONGEST_DELAY_MS) return work();
  throwIfCutOff();
  const vm = process.getBuiltinModule('node:vm');
  interruptible ??= { script: new vm.Script('work()'), context: vm.createContext() };
  const { script, context } = interruptible;
  context.work = work;
  isComputing = true;
  try {
    return script.runInContext(context, { timeout: Math.max(1, Math.ceil(untilCutOff())), displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    // V8's clock may be a little ahead.
    setDeadline(Date.now() - WINDING_DOWN_MS);
    throw new OutOfTime();
  } finally {
    context.work = undefined;
    isComputing = false;
  }
}

/** For `catch`: being cut off gives undefined, and any other error goes on. */
export function unlessOutOfTime(error: unknown): undefined {
  if (error instanceof OutOfTime) return undefined;
  throw error;
}
