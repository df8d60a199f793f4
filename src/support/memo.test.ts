import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import test from 'ava';
import { comparePrograms } from '../compare/pairs.ts';
import { parseProgram } from '../compare/program.ts';
import { testComparisons } from '../decide/search/examine.ts';
import { memoOfRecent } from './memo.ts';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

test('the key that was asked for least recently is forgotten first', (t) => {
  const computed = [];
  const recent = memoOfRecent(2, (key) => computed.push(key));
  t.deepEqual([...'abacab'].map(recent), [1, 2, 1, 3, 1, 4]);
  t.deepEqual(computed, [...'abcb']);
});

test('a new name does not keep alive the text that it came from', async (t) => {
  const padding = 1 << 21;
  async function check(width) {
    const text = `target datalayout = "e-p:64:64-n8:16:${width}"
      define i${width} @f(i${width} %x) {
        %y = call i${width} @llvm.bitreverse.i${width}(i${width} %x)
        ret i${width} %y
      } ; ${'x'.repeat(padding)}`;
    const [before, after] = [await parseProgram(text, 'f.ll'), await parseProgram(text.replace('%x)\n', '0)\n'), 'f.ll')];
    t.is(testComparisons(comparePrograms(before, after), { inputs: 100 })[0].verdict, 'incorrect');
  }
  await check(19);
  collect();
  const used = process.memoryUsage().heapUsed;
  for (let width = 20; width < 40; width++) await check(width);
  collect();
  t.true(process.memoryUsage().heapUsed - used < 8 * padding);
});
