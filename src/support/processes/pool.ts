// The one pool of workers. They are processes, so that one can be ended at any moment and gives all of its memory back.
import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Tinypool, type TinypoolChannel } from 'tinypool';
import { awaitInTime, currentDeadline, LONGEST_DELAY_MS, onNewDeadline, OutOfTime, throwIfCutOff } from '../deadline.ts';
import { InputError, Unsupported } from '../errors.ts';
import { kill, trackChild } from './leftovers.ts';
import type { FromWorker, Request, Tasks, ToWorker } from './pool-protocol.ts';
import { workerFlags } from '../v8-flags.ts';

/** V8 keeps a little of each WebAssembly module until its process ends, so a worker is replaced once it is this large. */
const REPLACE_AT_MEGABYTES = 380;
/** A worker is cut off at the same moment as this process, and then has this long to answer. */
const LAST_ANSWER_MS = 400;

export interface PoolOptions {
  /** Of the `*.worker.ts` file. */
  readonly name: string;
  readonly size: number;
  /** A worker whose heap would grow past this dies. */
  readonly heapMegabytes?: number;
  /** By default `REPLACE_AT_MEGABYTES`. */
  readonly replaceAtMegabytes?: number;
  /** Answers `TaskContext.fetchShared`, at once or with a promise. If that is rejected, so is the task. */
  readonly shared?: (key: unknown) => unknown;
}

export interface TaskOptions<Progress> {
  readonly onProgress?: (progress: Progress) => void;
  /** Asks the task for what it has so far. */
  readonly finish?: AbortSignal;
  /** Ends the task and its worker. */
  readonly cancel?: AbortSignal;
}

/** Running out of memory is the usual cause. */
export class WorkerDied extends Error {
  override readonly name = 'WorkerDied';
}

/** An error loses its class on the way from a worker. */
function revived(thrown: Error): Error {
  const hasDied = thrown.message === 'Worker exited unexpectedly' || thrown.name === 'CancelError';
  if (hasDied) return new WorkerDied('a worker died, most likely for lack of memory');
  if (thrown instanceof Error) return thrown;
  const { name, message, problem, position } = thrown as Error & Partial<InputError>;
  if (name === 'InputError') return new InputError(problem!, position);
  if (name === 'Unsupported') return new Unsupported(message);
  return name === 'OutOfTime' ? new OutOfTime() : Object.assign(new Error(), thrown);
}

export class WorkerPool<Offered extends Tasks> {
  readonly #pool: Tinypool;
  readonly #replaceAtBytes: number;
  readonly #shared: PoolOptions['shared'];
  /** The processes that are in the middle of a task, and so would not notice that this one has ended. */
  readonly #busy = new Set<number>();
  /** Tasks wait here, since tinypool starts no worker for those in its own queue when one has been ended. */
  readonly #waiting: (() => void)[] = [];
  #room: number;

  constructor({ name, size, heapMegabytes, replaceAtMegabytes = REPLACE_AT_MEGABYTES, shared }: PoolOptions) {
    this.#replaceAtBytes = replaceAtMegabytes * 2 ** 20;
    this.#room = size;
    this.#shared = shared;
    this.#pool = new Tinypool({
      filename: import.meta.resolve(`#workers/${name}`),
      runtime: 'child_process',
      serialization: 'advanced',
      env: process.env as Record<string, string>,
      execArgv: workerFlags(heapMegabytes),
      minThreads: 0,
      maxThreads: size,
      idleTimeout: 60_000,
    });
    // A worker has died without a task. If it was the only one and could not even start, the tasks would wait for ever.
    this.#pool.on('error', () => this.#pool.threads.length === 0 && this.#pool.cancelPendingTasks());
  }

  /** V8 prints a native stack trace when a heap is full. `WorkerDied` says it in a line. */
  #muteWorkers(): void {
    if (process.env.REFUTE_DEBUG) return;
    for (const worker of this.#pool.threads) (worker as { process?: ChildProcess }).process?.stderr?.unpipe().resume();
  }

  /** The conversation with the worker of one task. Call `end` when the task is over. */
  #converse<Progress>(
    { onProgress, finish }: TaskOptions<Progress>,
    onEnd: (ending: Promise<unknown>) => void,
  ): { channel: TinypoolChannel; end(): void } {
    const cleanUps: (() => void)[] = [];
    let send: (message: ToWorker) => void;
    const sendDeadline = (): void => send({ kind: 'deadline', deadline: currentDeadline() });
    const sendFinish = (): void => send({ kind: 'finish' });
    const sendShared = (answer: Promise<unknown>): void =>
      void answer.then(
        (value) => send({ kind: 'shared', value }),
        () => onEnd(answer),
      );
    const onStart = (id: number): void => {
      this.#muteWorkers();
      this.#busy.add(id);
      finish?.addEventListener('abort', sendFinish);
      cleanUps.push(trackChild(id), onNewDeadline(sendDeadline), () => {
        this.#busy.delete(id);
        finish?.removeEventListener('abort', sendFinish);
      });
      sendDeadline();
      if (finish?.aborted) sendFinish();
    };
    const channel: TinypoolChannel = {
      onMessage(sender) {
        send = sender;
      },
      postMessage: (message: FromWorker) => {
        if (message.kind === 'started') onStart(message.process);
        else if (message.kind === 'progress') onProgress?.(message.progress as Progress);
        else if (message.kind === 'last result') onEnd(Promise.resolve(message.result));
        else sendShared(Promise.resolve(this.#shared!(message.key)));
      },
    };
    return { channel, end: () => cleanUps.forEach((cleanUp) => cleanUp()) };
  }

  async #runOnWorker<Progress>(task: string, input: unknown, options: TaskOptions<Progress>): Promise<unknown> {
    // Aborting a task is how tinypool ends one worker.
    const ending = new AbortController();
    const endWorker = (): void => ending.abort();
    let outcome: Promise<unknown> | undefined;
    const { channel, end } = this.#converse(options, (early) => {
      outcome = early;
      endWorker();
    });
    // A worker that is still starting does not keep this process alive.
    const keepAlive = setTimeout(() => {}, LONGEST_DELAY_MS);
    options.cancel?.addEventListener('abort', endWorker);
    try {
      const request: Request = { task, input, deadline: currentDeadline(), replaceAtBytes: this.#replaceAtBytes };
      const running = this.#pool.run(request, { channel, signal: ending.signal });
      this.#muteWorkers();
      return await running;
    } catch (error) {
      if (outcome) return outcome;
      throw revived(error as Error);
    } finally {
      options.cancel?.removeEventListener('abort', endWorker);
      clearTimeout(keepAlive);
      end();
    }
  }

  async #inTurn<T>(action: () => Promise<T>): Promise<T> {
    if (this.#room > 0) this.#room--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await action();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#room++;
    }
  }

  /** Throws what the task throws, `WorkerDied`, or `OutOfTime` if the task does not answer when `--time` ends. */
  async run<Name extends keyof Offered & string, Progress = never>(
    task: Name,
    input: Parameters<Offered[Name]>[0],
    options: TaskOptions<Progress> = {},
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    throwIfCutOff();
    const running = this.#inTurn(() => this.#runOnWorker(task, input, options));
    const result = await awaitInTime(running).catch((error) =>
      Promise.race([running, sleep(LAST_ANSWER_MS).then(() => Promise.reject(error))]),
    );
    return result as Awaited<ReturnType<Offered[Name]>>;
  }

  /** Tasks that still run are lost. */
  async close(): Promise<void> {
    this.#waiting.length = 0;
    const closed = this.#pool.destroy();
    this.#busy.forEach(kill);
    await closed;
  }
}
