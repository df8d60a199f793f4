import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { verified } from '../../llvm/testing.ts';
import { examine } from './examine.ts';

function examined(signature, ...bodies) {
  const [before, after] = bodies.map((body) => verified(`define ${signature} {\n${body}\n}`));
  return examine(comparePrograms(before, after), { inputs: 2000, prove: false })[0];
}

const TIMES_ONE = '%a = fmul float %x, 1.0\n%b = fmul float %a, 1.0';

test('a NaN that the source could have handed on is cleared without the judge', (t) => {
  const { result, judge } = examined('float @f(float %x)', `${TIMES_ONE}\nret float %b`, 'ret float %x');
  t.like(result, { verdict: 'tested', undecided: 0, defined: 2000 });
  t.is(judge.work, 0);
});

test('a NaN that the source cannot make is still a fault', (t) => {
  const target = `%nan = fcmp uno float %x, %x
    %r = select i1 %nan, float 0x7FF8000020000000, float %x
    ret float %r`;
  t.is(examined('float @f(float %x)', `${TIMES_ONE}\nret float %b`, target).result.verdict, 'incorrect');
});

test('a rare fault shows among inputs on which the sides only choose differently', (t) => {
  const source = '%u = freeze i8 poison\n%v = freeze i8 poison\n%w = and i8 %v, 3\nret i8 %w';
  const target = (rare) => `%hit = icmp eq i32 %x, 987654\n%r = select i1 %hit, i8 ${rare}, i8 2\nret i8 %r`;
  t.like(examined('i8 @f(i32 noundef %x)', source, target(1)).result, { verdict: 'tested', undecided: 0 });
  t.is(examined('i8 @f(i32 noundef %x)', source, target(4)).result.verdict, 'incorrect');
});
