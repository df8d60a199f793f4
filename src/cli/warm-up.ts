// The build runs this once in place of launch.ts, to make the code cache.
import { setFlagsFromString } from 'node:v8';
import { runBundle } from './code-cache.ts';

const save = runBundle(import.meta);
process.on('exit', () => {
  // V8 takes a cache only under the flags that it was saved with, and engines/wasm/tiering.ts leaves this one changed.
  setFlagsFromString('--wasm-tier-up');
  save();
});
