import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { TestReader } from '../../src/commands/triage/tests.ts';
import { inProject, workspace } from '../../src/cli/testing.ts';
import { InputError } from '../../src/support/errors.ts';
import { damaged } from './damage.ts';

const added = ['xor-offset', 'reg-sequence'].map((name) => readFileSync(inProject(`docs/examples/${name}.patch`), 'utf8'));
/** The same hunks in a file that exists already, so that they are read as fragments. */
const changed = added.map((patch) => patch.replace(/^new file.*\n/m, '').replace('/dev/null', 'a/old'));

test('a damaged patch is read, or refused with a message', async (t) => {
  const path = join(workspace(t).folder, 'a.patch');
  let read = 0;
  const property = fc.asyncProperty(damaged([...added, ...changed]), async (text) => {
    writeFileSync(path, text);
    const reader = new TestReader({}, undefined);
    await reader.read(path).catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)));
    read += Number(reader.tests.length > 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  t.true(read > 50);
});
