// Decides slices for `CheckPool`. Programs come as text, since parsing is cheaper than cloning.
import { parentPort } from 'node:worker_threads';
import { parseProgram } from '../check/program.ts';
import { decideSlices, type Sides } from './check-decide.ts';
import type { Assignment, ProgramText } from './check-pool.ts';

/** The last pairing, which the next assignment often continues. */
let latest: Sides | undefined;

const parse = ({ text, file, target }: ProgramText) => parseProgram(text, file, target);

parentPort!.on('message', async ({ slices, options }: Assignment) => {
  const parsed = [];
  for (const { texts, positions } of slices) {
    if (texts) {
      const before = await parse(texts.before);
      latest = { ...texts, before, after: texts.after ? await parse(texts.after) : before };
    }
    parsed.push({ pairing: latest!, positions });
  }
  parentPort!.postMessage(await decideSlices(parsed, options));
});
