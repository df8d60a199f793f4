// When V8 optimises WebAssembly. It never does so in the middle of a call, and by default too soon for short-lived programs.
import { setFlagsFromString } from 'node:v8';

/** About how many bytes of a function run before it is optimised. */
const BUDGETS = { shared: 1_800_000, program: 60_000_000 };
let current = BUDGETS.shared;

/** Applies to the modules that are instantiated next. */
export function tierFor(kind: keyof typeof BUDGETS): void {
  if (BUDGETS[kind] !== current) setFlagsFromString(`--wasm-tiering-budget=${(current = BUDGETS[kind])}`);
}

export function optimiseAtOnce<T>(compileAndRun: () => T): T {
  setFlagsFromString('--no-liftoff');
  try {
    return compileAndRun();
  } finally {
    setFlagsFromString('--liftoff');
  }
}
