// What a pool and its workers say to each other.

/** A worker's file has one function for each kind of task. */
export type Tasks = Record<string, (input: never, context: TaskContext) => unknown>;

export interface TaskContext {
  /** Tells the caller how far the task has come. */
  report(progress: unknown): void;
  /** Something large that many tasks need. A worker asks for it once, and keeps what it makes of it. */
  fetchShared(key: unknown): Promise<unknown>;
  /** Whether the caller has asked for what is known so far. It lets the caller's messages in first. */
  isAskedToFinish(): Promise<boolean>;
}

export interface Request {
  readonly task: string;
  readonly input: unknown;
  readonly deadline: number;
  /** Of all its memory. What V8 keeps of each WebAssembly module lies outside the heap, which is all that tinypool counts. */
  readonly replaceAtBytes: number;
}

export type ToWorker =
  | { readonly kind: 'deadline'; readonly deadline: number }
  | { readonly kind: 'finish' }
  | { readonly kind: 'shared'; readonly value: unknown };

export type FromWorker =
  | { readonly kind: 'started'; readonly process: number }
  | { readonly kind: 'progress'; readonly progress: unknown }
  | { readonly kind: 'fetch'; readonly key: unknown }
  /** The worker has grown too large, and now waits to be ended. */
  | { readonly kind: 'last result'; readonly result: unknown };
