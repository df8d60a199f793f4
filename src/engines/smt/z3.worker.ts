// Z3 on a thread of its own, so that it can be stopped. One request is one query.
import { createRequire } from 'node:module';
import { parentPort } from 'node:worker_threads';

export interface Z3Request {
  readonly script: string;
  /** Runs only after `sat`. */
  readonly valuesCommand: string;
}

export interface Z3Reply {
  readonly output: string;
  /** In the units of Z3's `rlimit`. */
  readonly work: number;
}

interface Z3Module {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _Z3_mk_config(): number;
  _Z3_mk_context(configuration: number): number;
  _Z3_del_context(context: number): void;
  _set_noop_error_handler(context: number): void;
  ccall(name: string, result: 'string', types: string[], values: unknown[]): string;
}

// The package's own wrapper would start yet another thread for each query, and copy the script to a small stack.
const load = createRequire(import.meta.url)('z3-solver/build/z3-built.js') as (options: object) => Promise<Z3Module>;
const z3 = await load({ print: () => {}, printErr: () => {} });
const configuration = z3._Z3_mk_config();

function run(context: number, script: string): string {
  const bytes = Buffer.from(`${script}\0`);
  const address = z3._malloc(bytes.length);
  z3.HEAPU8.set(bytes, address);
  const output = z3.ccall('Z3_eval_smtlib2_string', 'string', ['number', 'number'], [context, address]);
  z3._free(address);
  return output;
}

parentPort!.on('message', ({ script, valuesCommand }: Z3Request) => {
  // In a new context, the answer does not depend on earlier queries.
  const context = z3._Z3_mk_context(configuration);
  z3._set_noop_error_handler(context);
  let output = run(context, script);
  const work = Number(/\d+/.exec(run(context, '(get-info :rlimit)'))?.[0] ?? 0);
  if (output.startsWith('sat')) output += run(context, valuesCommand);
  else if (output.startsWith('unknown')) output += run(context, '(get-info :reason-unknown)');
  z3._Z3_del_context(context);
  parentPort!.postMessage({ output, work } satisfies Z3Reply);
});
parentPort!.postMessage('ready');
