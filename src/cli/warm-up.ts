// The build runs this once in place of launch.ts, to make the code cache.
import { runBundle } from './code-cache.ts';

// V8 takes a cache only under the flags that it was saved with, and a command starts with none changed.
process.getBuiltinModule('node:v8').setFlagsFromString = () => {};
process.on('exit', runBundle(import.meta));
