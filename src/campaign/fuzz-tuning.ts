// Checking runs through a great deal of JavaScript, none of it very hot. With V8's defaults, optimising that
// takes more CPU time in the first minute than running it, and each worker thread pays again.
import { setFlagsFromString } from 'node:v8';

/** Later releases count calls instead, and complain of the old flag. */
const LAST_V8_WITH_A_BUDGET = 11.3;

/** Like the next one, it acts on the whole process, so only a command may call it. */
export function optimiseLate(): void {
  if (parseFloat(process.versions.v8) <= LAST_V8_WITH_A_BUDGET) setFlagsFromString('--interrupt-budget=4000000');
}

/** For machine code, which has the most code to run. */
export function optimiseSparingly(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}
