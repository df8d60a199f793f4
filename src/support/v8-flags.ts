// Every V8 flag that refute sets. Flags hold for the whole process, so they are set only in a process that is refute's own:
// the command and its workers. In a program that imports the library, nothing here has any effect.

const FOR_ALL_WORK = [
  // Threads that share a collection spend twice the CPU time on it, and take that from the other jobs.
  '--no-parallel-scavenge',
  // The same code makes routines that last and programs that do not, and V8 would take the second for the first.
  '--no-allocation-site-pretenuring',
  // The young generation is wanted at its full size anyway, and each step on the way there copies all that is alive.
  '--semi-space-growth-factor=16',
  // On a large machine the heap would grow to four times what is alive, and the programs of a real function are large.
  '--heap-growing-percent=50',
];

/**
 * Checking runs through much JavaScript, none of it very hot, and optimising that early costs more than running it. The budget
 * is how much of a function runs first. Later releases count calls instead, and complain of the flag.
 */
function optimisingAfter(budget: number): string[] {
  return parseFloat(process.versions.v8) <= 11.3 ? [`--interrupt-budget=${budget}`] : [];
}

/** V8's defaults suit a long-lived server with idle cores. Here all CPU time counts. */
const FOR_WORK = {
  /** Together they save about a fifth of the CPU time for thousands of small pairs. */
  checking: [...FOR_ALL_WORK, '--no-turbo-inlining', ...optimisingAfter(700_000)],
  fuzzing: [
    ...FOR_ALL_WORK,
    '--max-inlined-bytecode-size-cumulative=150',
    '--max-inlined-bytecode-size=100',
    ...optimisingAfter(1_000_000),
  ],
};

/**
 * V8 optimises WebAssembly too soon for programs that are over in a moment. The budget is about how many bytes of a function
 * run before that. A program must run many times its own size to repay the optimiser, and a routine that all share always does.
 */
const TIERING_BUDGET = { least: 20_000_000, perByte: 30_000 };
const tieringAfter = (bytes: number): string => `--wasm-tiering-budget=${Math.max(bytes, TIERING_BUDGET.least)}`;
/** The second flag matters only where dynamic tiering is off. */
const FOR_WEBASSEMBLY = [tieringAfter(0), '--no-wasm-tier-up'];
/** In bytes. The optimiser takes time and memory that grow with the square of a function's size, so larger ones are kept from it. */
const LARGEST_OPTIMISED = 16_000;

/** A round's programs and their lowered forms then die in the young generation, where collecting them is cheap. */
const SEMI_SPACE_MB = 32;

let isOwnProcess = false;
const applied = new Set<readonly string[]>();

function setFlag(flag: string): void {
  if (isOwnProcess) process.getBuiltinModule('node:v8').setFlagsFromString(flag);
}

function setOnce(flags: readonly string[]): void {
  if (applied.has(flags)) return;
  applied.add(flags);
  flags.forEach(setFlag);
}

function withFlag<T>(changed: string, usual: string, action: () => T): T {
  setFlag(changed);
  try {
    return action();
  } finally {
    setFlag(usual);
  }
}

/** The command and its workers call this first. */
export function allowV8Flags(): void {
  isOwnProcess = true;
}

export const maySetV8Flags = (): boolean => isOwnProcess;

/** Call it after the imports, since Node compiles its own modules afresh once a flag has changed. */
export function tuneFor(work: keyof typeof FOR_WORK): void {
  setOnce(FOR_WORK[work]);
}

/** The sizes of the heap, which can be given only when a process starts. */
export function workerFlags(heapMegabytes: number | undefined): string[] {
  const limit = heapMegabytes === undefined ? [] : [`--max-old-space-size=${heapMegabytes}`];
  return [`--max-semi-space-size=${SEMI_SPACE_MB}`, ...limit];
}

export function compileWebAssembly(bytes: Uint8Array<ArrayBuffer>, largestFunction: number, lasts: boolean): WebAssembly.Module {
  setOnce(FOR_WEBASSEMBLY);
  const compile = (): WebAssembly.Module => new WebAssembly.Module(bytes);
  if (largestFunction > LARGEST_OPTIMISED) return withFlag('--no-wasm-dynamic-tiering', '--wasm-dynamic-tiering', compile);
  const budget = lasts ? 0 : TIERING_BUDGET.perByte * largestFunction;
  return budget > TIERING_BUDGET.least ? withFlag(tieringAfter(budget), tieringAfter(0), compile) : compile();
}

/** For one long run, since V8 never switches to better code in the middle of a call. */
export function optimiseAtOnce<T>(compileAndRun: () => T): T {
  return withFlag('--no-liftoff', '--liftoff', compileAndRun);
}
