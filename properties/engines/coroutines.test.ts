import test from 'ava';
import fc from 'fast-check';
import { Builder } from '../../src/core/builder/builder.ts';
import { coroutineOf, END, START } from '../../src/core/coroutine/coroutine.ts';
import { Witness } from '../../src/core/language/witness.ts';
import { interpret } from '../../src/engines/bigint/interpret.ts';
import { WasmEngine } from '../../src/engines/wasm/engine.ts';
import { body, PORTS, programOf } from '../support/core-programs.ts';

const SCALE = Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);

const withPauses = (blocks, keeps = () => true) =>
  blocks.map((block) => ({
    ...block,
    statements: block.statements.filter(keeps).flatMap((each) => (each.number % 2 ? [each, { ...each, kind: 'pause' }] : each)),
  }));

function resumedToItsEnd(program, largestPart) {
  const coroutine = coroutineOf(program, largestPart);
  const b = new Builder({ name: 'main', parameters: [64] });
  const site = b.variable(32, START);
  b.loop((end) => {
    b.set(site, b.call(coroutine, 3, b.get(site))[0]);
    b.jumpIf(b.eq(b.get(site), END), end);
  });
  return b.finish();
}

test('a coroutine that is resumed to its end ends as its function does, whatever the flow graph and its parts', (t) => {
  const engine = new WasmEngine();
  fc.assert(
    fc.property(body, body, fc.nat(4), fc.constantFrom(1, 10, Infinity), (outer, inner, observed, largestPart) => {
      const withoutRecursion = withPauses(inner, ({ kind }) => kind !== 'call');
      const program = programOf(withPauses(outer), withoutRecursion, observed);
      const resumed = resumedToItsEnd(program, largestPart);
      engine.load([resumed]);
      for (let input = 0n; input < 64n; input += 11n) {
        const witness = new Witness();
        witness.set(PORTS[0], 0n, 0n, input % 8n);
        witness.set(PORTS[1], 0n, 0n, input / 8n);
        engine.host = { input: (port, first, second) => witness.get(port, first, second) };
        const { reason } = interpret(program, witness);
        t.is(interpret(resumed, witness, [0n]).reason, reason);
        t.is(engine.run(0, 0n, 1).last?.reason, reason);
      }
    }),
    { seed: 1, numRuns: 300 * SCALE },
  );
});
