import test from 'ava';
import { Random } from '../../core/random.ts';
import { Dialect } from './dialect.ts';
import { drawMix } from './mix.ts';
import { I8, Sketch } from './sketch.ts';

test('a production that always asks for another computation comes to an end', (t) => {
  const random = new Random(1);
  const again = [[1, (sketch, type) => sketch.apply('add', [sketch.compute(type), sketch.leaf(type)])]];
  const mix = { ...drawMix('algebra', new Dialect({}), random), productions: { int: again }, statements: [] };
  const sketch = new Sketch(random, mix);
  sketch.compute(I8);
  const { length } = sketch.block.instructions;
  t.true(length > 1 && length < 20);
});
