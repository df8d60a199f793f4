import test from 'ava';
import fc from 'fast-check';
import { Witness } from '../../src/core/language/witness.ts';
import { interpret } from '../../src/engines/bigint/interpret.ts';
import { execute } from '../../src/engines/smt/execute.ts';
import { subterms } from '../../src/engines/smt/rewrite.ts';
import { valuesUnder } from '../../src/engines/smt/satisfy.ts';
import { Terms } from '../../src/engines/smt/terms.ts';
import { body, PORTS, programOf } from '../support/core-programs.ts';

const SCALE = Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);

test('symbolic execution ends as the interpreter does, on every input', (t) => {
  let [runs, cut] = [0, 0];
  fc.assert(
    fc.property(body, body, fc.nat(4), (outer, inner, observed) => {
      const program = programOf(outer, inner, observed);
      const { events } = execute(new Terms(), program, { trips: 8, work: 30_000 });
      const order = subterms(events.map(({ condition }) => condition));
      for (let input = 0n; input < 64n; input += 5n) {
        const witness = new Witness();
        for (const key of [0n, 1n, 2n, 5n]) witness.set(PORTS[2], key, 0n, (key + input) % 8n);
        witness.set(PORTS[0], 0n, 0n, input % 8n);
        witness.set(PORTS[1], 0n, 0n, input / 8n);
        const of = valuesUnder(order, { witness, choices: new Map() });
        const trap = events.find(({ condition }) => of(condition) === 1n)?.trap;
        runs++;
        if (trap?.kind === 'limit') cut++;
        else if (trap?.reason !== interpret(program, witness).reason) return false;
      }
      return true;
    }),
    { seed: 1, numRuns: 300 * SCALE },
  );
  t.true(cut < runs / 2, `${cut} of ${runs} runs were cut short`);
});
