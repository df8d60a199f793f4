// V8's defaults suit a long-lived server. A check is over in seconds, and all of its CPU time counts.

/** Together they save about a fifth of the CPU time for thousands of small pairs. */
const FLAGS = [
  '--no-allocation-site-pretenuring',
  '--no-turbo-inlining',
  '--semi-space-growth-factor=16',
  '--no-parallel-scavenge',
];

/** Call it after the imports, since Node compiles its own modules afresh once a flag has changed. */
export function tuneForShortRun(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  for (const flag of FLAGS) setFlagsFromString(flag);
}
