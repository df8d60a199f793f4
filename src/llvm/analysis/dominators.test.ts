import test from 'ava';
import fc from 'fast-check';
import { Dominators } from './dominators.ts';
import { innermostLoops, isWithin } from './loops.ts';

const graphs = fc
  .integer({ min: 2, max: 12 })
  .chain((size) =>
    fc.array(fc.array(fc.integer({ min: 1, max: size - 1 }), { maxLength: 3 }), { minLength: size, maxLength: size }),
  )
  .map((successors) => ({
    blockNumbers: new Map(),
    successors,
    predecessors: successors.map((_, to) => successors.flatMap((targets, from) => (targets.includes(to) ? [from] : []))),
  }));

function reachedWithout({ successors }, start, avoided) {
  const reached = new Set(start === avoided ? [] : [start]);
  for (const block of reached) for (const next of successors[block]) if (next !== avoided) reached.add(next);
  return reached;
}

const holdsForAllPairs = (check) => () =>
  fc.assert(
    fc.property(graphs, (flow) => {
      const blocks = [...flow.successors.keys()];
      const dominators = new Dominators(flow);
      return blocks.every((a) => blocks.every((b) => check(flow, dominators, a, b)));
    }),
    { seed: 1, numRuns: 500 },
  );

test('a block dominates those that cannot be reached without it', (t) => {
  t.notThrows(holdsForAllPairs((flow, dominators, a, b) => dominators.dominates(a, b) === !reachedWithout(flow, 0, a).has(b)));
});

test('a loop holds the blocks that reach one of its back edges without passing its header', (t) => {
  t.notThrows(
    holdsForAllPairs((flow, dominators, header, block) => {
      const latches = flow.predecessors[header].filter(
        (from) => dominators.isReachable(from) && dominators.dominates(header, from),
      );
      const reached = reachedWithout(flow, block, header);
      const expected = dominators.isReachable(block) && latches.some((latch) => block === header || reached.has(latch));
      const loops = innermostLoops(flow, dominators);
      return expected === (loops[header]?.header === header && isWithin(loops[block], loops[header]));
    }),
  );
});
