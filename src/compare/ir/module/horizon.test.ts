import test from 'ava';
import { decide } from '../../../decide/decide.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import { comparePrograms } from '../../pairs.ts';

const LENGTH = 30;

/** @f0 does `first` to the result of a chain of calls, at whose end the constant `last` is returned. */
function chain({ first = 'add i8 %r, %r', last = 3, linkage = '' }) {
  const links = Array.from(
    { length: LENGTH - 1 },
    (_, index) => `define ${linkage} i8 @f${index + 1}() {\n%r = call i8 @f${index + 2}()\nret i8 %r\n}`,
  );
  const top = `define i8 @f0() {\n%r = call i8 @f1()\n%s = ${first}\nret i8 %s\n}`;
  return parseModule([top, ...links, `define ${linkage} i8 @f${LENGTH}() {\nret i8 ${last}\n}`].join('\n'), 'f.ll');
}

const resultOf = async (before, after) => (await decide(comparePrograms(chain(before), chain(after), ['f0'])))[0];

test('a function with far callees is tested without them, and not proved', async (t) => {
  const { verdict, reason } = await resultOf({}, { first: 'shl i8 %r, 1' });
  t.is(verdict, 'tested');
  t.regex(reason, /calls away/);
});

test('a difference counts only if the real callees show it', async (t) => {
  t.is((await resultOf({}, { first: 'add i8 %r, 3' })).verdict, 'proved');
  t.is((await resultOf({}, { first: 'add i8 %r, 4' })).verdict, 'incorrect');
});

test('a far internal function is still seen through its callers', async (t) => {
  t.is((await resultOf({ linkage: 'internal' }, { linkage: 'internal', first: 'shl i8 %r, 1', last: 4 })).verdict, 'incorrect');
});
