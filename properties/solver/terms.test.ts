import test from 'ava';
import fc from 'fast-check';
import { constant } from '../../src/core/language/constant.ts';
import { Witness } from '../../src/core/language/witness.ts';
import { propagate, subterms } from '../../src/engines/smt/rewrite.ts';
import { valuesUnder } from '../../src/engines/smt/satisfy.ts';
import { Terms } from '../../src/engines/smt/terms.ts';
import { follow, step } from '../support/core-expressions.ts';

const SCALE = Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);

const expressions = fc.record({
  width: fc.constantFrom(1, 2, 3, 4, 8),
  steps: fc.array(step, { minLength: 1, maxLength: 30, size: 'max' }),
  inputs: fc.array(fc.tuple(fc.bigInt(0n, 255n), fc.bigInt(0n, 255n), fc.bigInt(0n, 255n)), { minLength: 6, maxLength: 6 }),
});

function build(steps, leaves, terms = new Terms()) {
  const values = [...leaves];
  for (const next of steps) follow(terms, values, next);
  return values;
}

test('normalised terms, their bounds and propagated conditions agree with evaluation', (t) => {
  fc.assert(
    fc.property(expressions, ({ width, steps, inputs }) => {
      const terms = new Terms();
      const ports = ['x', 'y', 'z'].map((name) => ({ name, width }));
      const symbolic = build(
        steps,
        ports.map((port) => terms.input(port)),
        terms,
      );
      const goal = terms.all(...symbolic.filter((term) => term.width === 1).slice(-3));
      const propagated = propagate(terms, goal);
      const order = subterms([...symbolic, goal, propagated]);
      return inputs.every((input) => {
        const leaves = input.map((bits) => constant(width, bits));
        const witness = new Witness(ports.map((port, index) => ({ port, keys: [0n, 0n], value: leaves[index].bits })));
        const of = valuesUnder(order, { witness, choices: new Map() });
        const isWithinBounds = (term) => {
          const { zero, one, least, most } = terms.bounds(term);
          return (of(term) & zero) === 0n && (of(term) & one) === one && least <= of(term) && of(term) <= most;
        };
        return (
          build(steps, leaves).every(({ bits }, index) => bits === of(symbolic[index])) &&
          order.every(isWithinBounds) &&
          of(goal) === of(propagated)
        );
      });
    }),
    { seed: 1, numRuns: 2000 * SCALE },
  );
  t.pass();
});
