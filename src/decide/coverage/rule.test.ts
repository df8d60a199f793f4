import test from 'ava';
import { CodeMap } from './code-map.ts';
import { shortfallOf } from './rule.ts';

/** Each block is on both sides, unless it has a `role`. A changed one has other instructions on each. */
function shortfall(blocks, { undecided = 0, distinctInputs = 2 } = {}) {
  const map = Object.assign(new CodeMap(), { distinctInputs });
  blocks.forEach(({ size, changed, reached = true, role, visits = 0, isDeadEnd = false }, index) => {
    for (const side of role ? [role] : ['source', 'target']) {
      const fingerprints = () => [changed ? `${side} ${index}` : `${index}`];
      const block = map.add(side, { identity: {}, label: `%${index}`, instructions: size, isDeadEnd, fingerprints });
      Object.assign(block, { isReached: reached, undefinedVisits: visits });
    }
  });
  return shortfallOf(map, { undecided });
}

test('nine tenths of what has changed must be reached', (t) => {
  const missing = (size) =>
    shortfall([{ size: 500 }, { size: 100 - size, changed: true }, { size, changed: true, reached: false }]);
  t.is(missing(9), undefined);
  t.regex(missing(11), /%2 of the source, or %2 of the target, where the two differ/);
});

test('half of all code must be reached', (t) => {
  const missing = (size) =>
    shortfall([
      { size: 100 - size, changed: true },
      { size, reached: false },
    ]);
  t.is(missing(49), undefined);
  t.regex(missing(51), /reached %1 of the source/);
});

test('a block that only one side has counts as changed', (t) => {
  for (const role of ['source', 'target']) t.regex(shortfall([{ size: 20 }, { size: 1, role, reached: false }]), /differ/);
});

test('a dead block counts neither for nor against', (t) => {
  const dead = { size: 90, changed: true, reached: false, isDeadEnd: true };
  t.is(shortfall([{ size: 5 }, dead]), undefined);
  t.regex(shortfall([{ size: 5 }, dead, { size: 1, changed: true, reached: false }]), /differ/);
});

test("a small function's block that was undefined on many trials has been looked at, if all of the target was reached", (t) => {
  const deleted = { size: 2, role: 'source', reached: false, visits: 100 };
  t.is(shortfall([{ size: 5 }, deleted]), undefined);
  t.truthy(shortfall([{ size: 5 }, { ...deleted, visits: 99 }]));
  t.truthy(shortfall([{ size: 50 }, deleted]));
  t.truthy(shortfall([{ size: 5 }, { ...deleted, role: 'target' }]));
});

test('one decided input is too few if others were not', (t) => {
  t.regex(shortfall([{ size: 5 }], { undecided: 1, distinctInputs: 1 }), /only one input/);
  t.is(shortfall([{ size: 5 }], { undecided: 1, distinctInputs: 2 }), undefined);
  t.is(shortfall([{ size: 5 }], { undecided: 0, distinctInputs: 1 }), undefined);
});
