import test from 'ava';
import { parseProgram } from '../../compare/program.ts';
import { decideSlices } from './decide.ts';
import { CheckPool } from './pool.ts';

const moduleOf = (flags) =>
  flags.map((flag, index) => `define i8 @f${index}(i8 %x) {\n  %r = add ${flag} i8 %x, 1\n  ret i8 %r\n}\n`).join('');

async function collected(parts) {
  const results = [];
  for await (const part of parts) results.push(...part);
  return results;
}

test('workers give the results that the main thread gives', async (t) => {
  const [before, after] = await Promise.all(
    [
      ['', 'nsw', ''],
      // It is so long that a worker must fetch it.
      ['nuw', '', 'nsw', ...Array(500).fill('')],
    ].map((flags) => parseProgram(moduleOf(flags), 'a.ll')),
  );
  const [pairing, within] = [
    { before, after },
    { before, after: before, names: [['f0', 'f1']] },
  ];
  const batches = [
    [{ pairing, positions: [0] }],
    [
      { pairing, positions: [1, 2] },
      { pairing: within, positions: [0] },
    ],
  ];
  const options = { prove: false, inputs: 500 };
  const pool = new CheckPool(1);
  t.teardown(() => pool.close());
  const results = (await Promise.all(batches.map((slices) => collected(pool.decide(slices, options))))).flat();
  t.deepEqual(
    results.map(({ verdict }) => verdict),
    ['incorrect', 'tested', 'incorrect', 'incorrect'],
  );
  t.deepEqual(results, await collected(decideSlices(batches.flat(), options)));
});
