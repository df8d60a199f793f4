// When V8 optimises WebAssembly. Shared routines are optimised as they get hot. A program is not: it is over before that
// would pay, and the optimiser takes time and memory that grow with the square of a function's size.
import { setFlagsFromString } from 'node:v8';

function withFlag<T>(changed: string, usual: string, action: () => T): T {
  setFlagsFromString(changed);
  try {
    return action();
  } finally {
    setFlagsFromString(usual);
  }
}

export function compileUnoptimised(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  // This one is read again as each function is first called, and means nothing to modules that tier dynamically.
  setFlagsFromString('--no-wasm-tier-up');
  return withFlag('--no-wasm-dynamic-tiering', '--wasm-dynamic-tiering', () => new WebAssembly.Module(bytes));
}

/** For one long run, since V8 never switches to better code in the middle of a call. */
export function optimiseAtOnce<T>(compileAndRun: () => T): T {
  return withFlag('--no-liftoff', '--liftoff', compileAndRun);
}
