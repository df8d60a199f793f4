import test from 'ava';
import { verified } from '../testing.ts';
import { mayBeReached } from './live-blocks.ts';

function unreachedIn(text) {
  const module = verified(text);
  const fn = module.functions.get('f');
  return fn.blocks.filter((block) => !mayBeReached(fn, block, module)).map(({ name }) => name);
}

/** A state machine that starts in `first`, and goes from state 0 to `afterZero`, and from state 1 to state 0. */
function unreached(first, afterZero) {
  return unreachedIn(`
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
}`);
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

test('a float that is made of an integer and constants is bounded, unless it may overflow', (t) => {
  const comparing = (type, mask, operation) =>
    unreachedIn(`
define void @f(i32 %i, ${type} %any) {
  %index = and i32 %i, ${mask}
  %x = sitofp i32 %index to ${type}
  %angle = ${operation.replace(' ', ` ${type} `)}
  %isSmall = fcmp olt ${type} %angle, 1024.0
  br i1 %isSmall, label %small, label %large
small:
  ret void
large:
  ret void
}`);
  t.deepEqual(comparing('float', 255, 'fmul %x, 2.0'), ['large']);
  t.deepEqual(comparing('float', -1, 'fdiv %x, 16777216.0'), ['large']);
  for (const operation of ['fmul %x, 4.5', 'fdiv %x, 0.0', 'fdiv 1.0, %x', 'fmul %any, 0.0'])
    t.deepEqual(comparing('float', 255, operation), [], operation);
  t.deepEqual(comparing('half', -1, 'fmul %x, 0.0'), []);
});
