import test from 'ava';
import fc from 'fast-check';
import { Builder, globalVariable } from '../src/core/builder.ts';
import { constant } from '../src/core/constant.ts';
import { Block } from '../src/core/program.ts';
import { Witness } from '../src/core/witness.ts';
import { interpret } from '../src/engines/bigint/interpret.ts';
import { execute } from '../src/engines/smt/execute.ts';
import { subterms } from '../src/engines/smt/rewrite.ts';
import { valuesUnder } from '../src/engines/smt/satisfy.ts';
import { Terms } from '../src/engines/smt/terms.ts';
import { follow, step } from './core-expressions.ts';

const SCALE = Number(process.env.REFUTE_PROPERTY_SCALE ?? 1);
const WIDTH = 3;
const PORTS = ['x', 'y', 'keyed'].map((name) => ({ name, width: WIDTH }));
const TABLE = { name: 'table', fields: 2 };
const SHARED = globalVariable(WIDTH);
const FUEL = globalVariable(8);

const statement = fc.record({
  kind: fc.constantFrom('compute', 'compute', 'get', 'set', 'set', 'read', 'write', 'write', 'input', 'trap', 'call', 'loop'),
  step,
  number: fc.nat(7),
});
const block = fc.record({
  statements: fc.array(statement, { maxLength: 6 }),
  exit: fc.constantFrom('branch', 'branch', 'branch', 'branch', 'jump', 'return', 'trap'),
  targets: fc.tuple(fc.nat(11), fc.nat(11)),
});
const body = fc.array(block, { minLength: 1, maxLength: 6 });

/** Any flow graph, with cycles of several entries and with recursion. Fuel makes it end. */
function fill(b, blocks, callee) {
  const variables = [SHARED, ...PORTS.slice(0, 2).map((port) => b.variable(WIDTH, b.input(port)))];
  const starts = [...blocks.map(() => new Block()), new Block()];
  const burn = () => b.when(b.ugt(b.increment(FUEL), 5), () => b.return(b.get(variables[1])));
  b.jump(starts[0]);
  blocks.forEach(({ statements, exit, targets }, index) => {
    b.enter(starts[index]);
    const values = variables.map((variable) => b.get(variable));
    const last = (width) => b.zext(values.at(-1), width);
    for (const { kind, step: next, number } of statements) {
      const key = number < 3 ? constant(64, number) : b.add(b.zext(values[number % 3], 64), number >> 1 & 1);
      if (kind === 'compute') follow(b, values, next);
      else if (kind === 'get') values.push(b.get(variables[number % 3]));
      else if (kind === 'set') b.set(variables[number % 3], last(WIDTH));
      else if (kind === 'read') values.push(b.zext(b.read(TABLE, key, next.size & 1), WIDTH));
      else if (kind === 'write') b.write(TABLE, key, next.size & 1, last(64));
      else if (kind === 'input') values.push(b.input(PORTS[2], key));
      else if (kind === 'trap') b.trapIf(b.eq(last(WIDTH), number), { kind: 'discard', reason: `${index} ${number}` });
      else if (kind === 'call') {
        burn();
        values.push(...b.call(callee));
      } else {
        // What the last trip made is used after the loop.
        b.loop((done) => {
          values.push(b.increment(variables[number % 3]));
          b.jumpIf(b.eq(b.zext(values.at(-1), 2), number & 3), done);
        });
      }
    }
    const [first, second] = targets.map((target) =>
      (target < 4 ? target % (index + 1) : index + 1 + (target % (blocks.length - index))));
    if (Math.min(first, second) <= index) burn();
    if (exit === 'branch') b.branch(last(1), starts[first], starts[second]);
    else if (exit === 'jump') b.jump(starts[first]);
    else if (exit === 'return') b.return(last(WIDTH));
    else b.trap({ kind: 'fault', reason: `${index}` });
  });
  b.enter(starts.at(-1));
  return b.finish(b.xor(b.get(variables[1]), b.get(variables[2])));
}

/** Every bit of the final state decides a trap. */
function programOf(outer, inner, observed) {
  const [callee, caller] = ['callee', 'caller'].map((name) => new Builder({ name, results: [WIDTH] }));
  fill(callee, inner, callee.function);
  fill(caller, outer, callee.function);
  const b = new Builder({ name: 'main' });
  const [result] = b.call(caller.function);
  const stored = [0, 1].map((field) => b.zext(b.read(TABLE, observed, field), WIDTH));
  const digest = b.add(b.xor(result, b.get(SHARED)), b.sub(stored[0], stored[1]));
  for (let value = 1; value < 2 ** WIDTH; value++) b.trapIf(b.eq(digest, value), { kind: 'fault', reason: `digest ${value}` });
  return b.finish();
}

test('symbolic execution ends as the interpreter does, on every input', (t) => {
  let [runs, cut] = [0, 0];
  fc.assert(fc.property(body, body, fc.nat(4), (outer, inner, observed) => {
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
  }), { seed: 1, numRuns: 300 * SCALE });
  t.true(cut < runs / 2, `${cut} of ${runs} runs were cut short`);
});
