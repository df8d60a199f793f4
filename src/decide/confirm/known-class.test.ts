import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { parseProgram } from '../../compare/program.ts';
import { testComparisons } from '../search/examine.ts';

async function check(before, after) {
  const program = (lines) => parseProgram(`define { float, float } @f(float %x) {\n${lines.join('\n')}\n${RETURN}}`, 'f.ll');
  return testComparisons(comparePrograms(await program(before), await program(after)))[0];
}

const RETURN = `%one = insertvalue { float, float } poison, float %a, 0
  %both = insertvalue { float, float } %one, float %b, 1
  ret { float, float } %both
`;
const root = (name) => `%${name} = call float @llvm.sqrt.f32(float %x)`;
const copy = (name, from) => `%${name} = bitcast float %${from} to float`;

test('an operation that is done twice differs only in its NaN bits', async (t) => {
  t.like(await check([root('a'), copy('b', 'a')], [root('a'), root('b')]), { verdict: 'incorrect', knownClass: 'NaN bits' });
});

test('a NaN that the source only copies must keep its bits', async (t) => {
  const result = await check([copy('a', 'x'), copy('b', 'x')], [copy('a', 'x'), '%b = fmul float %x, 1.0']);
  t.like(result, { verdict: 'incorrect', knownClass: undefined });
});

test('a number in place of a NaN is of no known class', async (t) => {
  const result = await check([root('a'), copy('b', 'a')], [root('a'), '%b = call float @llvm.maxnum.f32(float %a, float -1.0)']);
  t.like(result, { verdict: 'incorrect', knownClass: undefined });
});
