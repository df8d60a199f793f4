import test from 'ava';
import { Tally, withoutInputs } from './record.ts';
import { foldStages } from './stages.ts';

const record = (pass, verdict, more) => ({
  ...withoutInputs('f.ll', 'f', verdict, ''),
  pass,
  isStage: pass !== 'whole',
  ...more,
});
const KNOWN = { knownClass: 'provenance' };
const TOLERATED = { ...KNOWN, tolerated: true };

async function outcome(...records) {
  const folded = [];
  for await (const some of foldStages([records])) folded.push(...some);
  const tally = new Tally();
  for (const one of folded) tally.add(one);
  return [...folded.map(({ pass }) => pass), tally.exitCode];
}

test('a known fault in one pass hides no fault in a later one', async (t) => {
  for (const first of [KNOWN, TOLERATED]) {
    const stages = [record('first', 'incorrect', first), record('second', 'incorrect')];
    t.deepEqual(await outcome(...stages, record('whole', 'incorrect', first)), ['second', 1]);
  }
});

test('a known fault fails the run unless it is tolerated', async (t) => {
  t.deepEqual(await outcome(record('first', 'incorrect', KNOWN), record('whole', 'tested')), ['first', 1]);
  t.deepEqual(await outcome(record('first', 'incorrect', TOLERATED), record('whole', 'tested')), ['first', 0]);
  t.deepEqual(await outcome(record('first', 'incorrect', TOLERATED), record('whole', 'inconclusive')), ['whole', 3]);
});
