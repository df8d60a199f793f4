import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { parseProgram } from '../../compare/program.ts';
import { testComparisons } from '../../decide/search/examine.ts';

test('the code of earlier programs is freed', async (t) => {
  const program = (operation) => parseProgram(`define i32 @f(i32 %x) {\n  %y = ${operation}\n  ret i32 %y\n}`, 'f.ll');
  const [before, after] = [await program('udiv i32 %x, 8'), await program('lshr i32 %x, 3')];
  const check = () => testComparisons(comparePrograms(before, after), { inputs: 5000 });
  check();

  const instances = [];
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct: (Instance, parts) => instances[instances.push(new WeakRef(new Instance(...parts))) - 1].deref(),
  });
  for (let round = 0; round < 10; round++) check();
  await setImmediate();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  t.true(instances.length >= 10);
  t.true(instances.filter((instance) => instance.deref()).length <= 2);
});
