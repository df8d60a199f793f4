import test from 'ava';
import { policyFor } from './policy.ts';

const PURPOSES = ['search', 'confirm', 'prove', 'run', 'audit'];

/** The sides of which the policy says so. */
const those = (property) =>
  PURPOSES.flatMap((purpose) =>
    ['source', 'target'].flatMap((role) => (policyFor(purpose, role)[property] ? `${purpose} ${role}` : [])),
  );

test('a refutation reads the source loosely, and a proof the target', (t) => {
  t.deepEqual(those('mayDoMore'), ['search source', 'confirm source', 'prove target']);
});

test('a proof takes none of the liberties of a refutation', (t) => {
  t.deepEqual(those('isForgiven'), ['search source', 'confirm source']);
  t.deepEqual(
    those('isAccused').filter((side) => /search|confirm|prove/.test(side)),
    ['search target', 'confirm target'],
  );
});

test('only a search may sample, and only a proof stops at what is approximated', (t) => {
  t.deepEqual(those('samples'), ['search source', 'search target']);
  t.deepEqual(those('scrutinises'), ['confirm source', 'confirm target']);
  t.deepEqual(those('coversAll'), ['prove source', 'prove target']);
});
