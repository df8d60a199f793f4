import test from 'ava';
import { verified } from '../../llvm/testing.ts';
import { mindsUndef, reusedArgument } from './undef-arguments.ts';

const fn = (body, header = 'i8 @f(i8 %x)') =>
  verified(`define ${header} {\n${body.replaceAll('; ', '\n')}\n}`).functions.get('f');

const ONCE = '%r = shl i8 %x, 1; ret i8 %r';
const TWICE = '%y = xor i8 %x, 0; %r = add i8 %y, %y; ret i8 %r';
const FROZEN = '%y = freeze i8 %x; %r = add i8 %y, %y; ret i8 %r';

test('undef is left out only where both sides just compute, and the target uses it once', (t) => {
  t.false(mindsUndef(fn(TWICE), fn(ONCE)));
  t.true(mindsUndef(fn(ONCE), fn(TWICE)));
  t.true(mindsUndef(...[ONCE, TWICE].map((body) => fn(body, 'i8 @f(i8 noundef %w, i8 %x)'))));
  t.true(mindsUndef(fn(FROZEN), fn(ONCE)));
  t.true(mindsUndef(fn(ONCE), fn(`br label %next; next:; ${ONCE}`)));
});

test("the target's noundef makes undef matter, and the source's rules it out", (t) => {
  t.true(mindsUndef(fn(ONCE), fn(ONCE, 'noundef i8 @f(i8 %x)')));
  t.true(mindsUndef(fn(ONCE), fn(ONCE, 'i8 @f(i8 noundef %x)')));
  t.false(mindsUndef(fn(ONCE, 'i8 @f(i8 noundef %x)'), fn(TWICE)));
  t.false(mindsUndef(fn(FROZEN, 'i8 @f(i8 noundef %x)'), fn(TWICE)));
});

test('an argument is reused if more chains of uses lead from it', (t) => {
  t.is(reusedArgument(fn(ONCE), fn(TWICE)), '%x');
  t.is(reusedArgument(fn(ONCE), fn(FROZEN)), undefined);
  t.is(reusedArgument(fn(TWICE), fn(TWICE)), undefined);
  const loading = (last) => fn(`%v = load i8, ptr %p; %r = add i8 %v, ${last}; ret i8 %r`, 'i8 @f(ptr %p)');
  t.is(reusedArgument(loading('1'), loading('%v')), undefined);
});
