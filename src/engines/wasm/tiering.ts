// When V8 optimises WebAssembly. By default it does so too soon for programs that are over in a moment, and its optimiser
// takes time and memory that grow with the square of a function's size.
import { setFlagsFromString } from 'node:v8';
import { exclusively } from '../../core/threads.ts';

/** Bytes of code in one function, past which it is never optimised. */
const LARGEST_OPTIMISED = 16_000;

let tuned = false;

/** Flags belong to the whole process, so threads take turns. */
function withFlag<T>(changed: string, usual: string, action: () => T): T {
  return exclusively(() => {
    setFlagsFromString(changed);
    try {
      return action();
    } finally {
      setFlagsFromString(usual);
    }
  });
}

export function compile(bytes: Uint8Array<ArrayBuffer>, largestFunction: number): WebAssembly.Module {
  if (!tuned) {
    // About how many bytes of a function run first. The second flag matters only where dynamic tiering is off.
    setFlagsFromString('--wasm-tiering-budget=20000000');
    setFlagsFromString('--no-wasm-tier-up');
    tuned = true;
  }
  const build = (): WebAssembly.Module => new WebAssembly.Module(bytes);
  return largestFunction > LARGEST_OPTIMISED ? withFlag('--no-wasm-dynamic-tiering', '--wasm-dynamic-tiering', build) : build();
}

/** For one long run, since V8 never switches to better code in the middle of a call. */
export function optimiseAtOnce<T>(compileAndRun: () => T): T {
  setFlagsFromString('--no-liftoff');
  try {
    return compileAndRun();
  } finally {
    setFlagsFromString('--liftoff');
  }
}
