// Inputs that only a solver would give. A search fits objects tightly and never makes one constant without cause, so the judge
// seldom meets such inputs, and a rule that reads the two sides differently on them would go unnoticed.
import { Builder } from '../../src/core/builder/builder.ts';
import { Witness } from '../../src/core/language/witness.ts';
import { inputsRead } from '../../src/decide/explain/shrink-input.ts';
import { fillPool, profileOf } from '../../src/decide/inputs/constants.ts';
import { startTrial } from '../../src/decide/inputs/dice.ts';
import { loggedWitness } from '../../src/decide/inputs/input-log.ts';
import { buildWithProbes, cachedRig } from '../../src/decide/search/rig.ts';
import { OBJECT_SIZE } from '../../src/model/memory/objects.ts';

function definedInputs(judge, count) {
  const { engine, ports, randomInputs } = cachedRig();
  const b = new Builder({ name: 'trial', parameters: [64] });
  startTrial(b, b.function.parameters[0]);
  buildWithProbes(b, judge, randomInputs, undefined);
  const program = b.finish();
  engine.load([program]);
  engine.useFewRecords(1 << 16);
  fillPool(engine.storage, profileOf(program).constants);
  const inputs = [];
  for (let seed = 0n; seed < 4 * count && inputs.length < count; seed++)
    if (engine.run(0, seed, 1).returned === 1) inputs.push(loggedWitness(engine.storage, ports));
  return inputs;
}

/** Inputs of a search, each with one kind of change: larger objects, or a one wherever some port had zero. */
export function oddInputs(judge, count) {
  return definedInputs(judge, count).flatMap((usual) => {
    const read = inputsRead(judge.program, usual).filter(({ port, value }) => value === 0n || port === OBJECT_SIZE);
    return [...new Set(read.map(({ port }) => port))].map((changed) => {
      const odd = new Witness(usual.entries());
      for (const { port, keys, value } of read)
        if (port === changed) odd.set(port, ...keys, value + (port === OBJECT_SIZE ? 16n : 1n));
      return odd;
    });
  });
}
