import test from 'ava';
import { verified } from '../testing.ts';
import { mayBeReached } from './live-blocks.ts';

/** A state machine that starts in `first`, and goes from state 0 to `afterZero`, and from state 1 to state 0. */
function unreached(first, afterZero) {
  const fn = verified(`
define void @f(i8 %x) {
entry:
  br label %head
head:
  %state = phi i8 [ ${first}, %entry ], [ ${afterZero}, %zero ], [ 0, %one ]
  switch i8 %state, label %other [ i8 0, label %zero  i8 1, label %one  i8 2, label %again ]
zero:
  br label %head
one:
  br label %head
again:
  %same = phi i8 [ %state, %head ]
  switch i8 %same, label %never [ i8 2, label %other ]
never:
  ret void
other:
  ret void
}`).functions.get('f');
  return fn.blocks.filter((block) => !mayBeReached(fn, block)).map(({ name }) => name);
}

test('a state that is never entered is not reached', (t) => {
  t.deepEqual(unreached(0, 0), ['one', 'again', 'never', 'other']);
  t.deepEqual(unreached(0, 1), ['again', 'never', 'other']);
  t.deepEqual(unreached(1, 7), ['again', 'never']);
});

test('a value that is not a constant may be any that its edge allows', (t) => {
  t.deepEqual(unreached(0, '%x'), ['never']);
  t.deepEqual(unreached('undef', 0), ['never']);
});
