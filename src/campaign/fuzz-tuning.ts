// V8's defaults take idle cores for granted, and a fuzzer has none.
import { setFlagsFromString } from 'node:v8';

/** Later releases count calls instead, and complain of the old flag. */
const LAST_V8_WITH_A_BUDGET = 11.3;

/** Like the next one, it acts on the whole process, so only a command may call it. */
export function tuneForFuzzing(): void {
  // Threads that share a collection spend twice the CPU time on it, and take that from the other jobs.
  setFlagsFromString('--no-parallel-scavenge');
  // The same code makes routines that last and programs that do not, and V8 would take the second for the first.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Checking runs through much JavaScript, none of it very hot. Optimising that early costs more than running it.
  if (parseFloat(process.versions.v8) <= LAST_V8_WITH_A_BUDGET) setFlagsFromString('--interrupt-budget=4000000');
}

/** For machine code, which has the most code to run. */
export function optimiseSparingly(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}
