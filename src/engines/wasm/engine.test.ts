import test from 'ava';
import { Builder } from '../../core/builder/builder.ts';
import { HUGE_PROGRAM, WasmEngine } from './engine.ts';

/** Adds one to the seed `length` times, discards odd seeds, and faults on seed 10. */
function counting(length) {
  const b = new Builder({ name: 'counting', parameters: [64] });
  const [seed] = b.function.parameters;
  const one = b.zext(b.ult(seed, 100), 64);
  let sum = seed;
  for (let step = 0; step < length; step++) sum = b.add(sum, one);
  b.trapIf(b.bit(seed, 0), { kind: 'discard', reason: 'odd' });
  b.trapIf(b.eq(sum, length + 10), { kind: 'fault', reason: 'ten' });
  return b.finish();
}

test('a huge program returns, discards and faults as a small one does', (t) => {
  const programs = [counting(HUGE_PROGRAM), counting(3), counting(HUGE_PROGRAM + 1)];
  t.true(programs[0].valueCount >= HUGE_PROGRAM);
  const engine = new WasmEngine();
  t.deepEqual(engine.load(programs), [undefined, undefined, undefined]);
  for (const slot of programs.keys()) t.like(engine.run(slot, 0n, 20), { returned: 5, discarded: 5, fault: { reason: 'ten' } });
});
