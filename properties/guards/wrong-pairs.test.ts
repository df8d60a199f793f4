// A check tests before it proves, so a fault that tests find would hide a false proof of the same pair.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { readCorpus } from '../../src/commands/fuzz/corpus.ts';
import { compareFunctions, comparePrograms } from '../../src/compare/pairs.ts';
import { readProgram } from '../../src/passes/input-files.ts';
import { Unsupported } from '../../src/support/errors.ts';
import { obstacleToProof } from '../support/prover.ts';

const FOLDERS = ['effects', 'floats', 'modules', 'promises', 'semantics'];
const SECONDS = 0.2;

const corpus = fileURLToPath(new URL('../../corpus', import.meta.url));

async function comparisonsOf({ path, against }) {
  const program = await readProgram(path);
  if (against) return comparePrograms(program, await readProgram(against));
  return [compareFunctions({ program, name: 'src' }, { program, name: 'tgt' })];
}

function refusal(error) {
  if (error instanceof Unsupported) return error.message;
  throw error;
}

const isGivenPair = ({ path, against }) => against !== undefined || readFileSync(path, 'utf8').includes('@tgt(');
const wrongPairs = FOLDERS.flatMap((folder) => readCorpus(`${corpus}/${folder}`)).filter(
  (entry) => entry.expected === 'incorrect' && isGivenPair(entry),
);

for (const entry of wrongPairs) {
  test.serial(`the solver alone does not prove ${relative(corpus, entry.path)}`, async (t) => {
    for (const comparison of await comparisonsOf(entry))
      if (await obstacleToProof(comparison, SECONDS).catch(refusal)) return t.pass();
    t.fail('every function is proved');
  });
}
