// Random programs of the core, with any flow graph, tables and calls.
import fc from 'fast-check';
import { pause } from '../../src/core/coroutine/pause.ts';
import { Builder, globalVariable } from '../../src/core/builder/builder.ts';
import { constant } from '../../src/core/language/constant.ts';
import { Block } from '../../src/core/language/program.ts';
import { follow, step } from './core-expressions.ts';

const WIDTH = 3;
export const PORTS = ['x', 'y', 'keyed'].map((name) => ({ name, width: WIDTH }));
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
export const body = fc.array(block, { minLength: 1, maxLength: 6 });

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
      const key = number < 3 ? constant(64, number) : b.add(b.zext(values[number % 3], 64), (number >> 1) & 1);
      if (kind === 'compute') follow(b, values, next);
      else if (kind === 'get') values.push(b.get(variables[number % 3]));
      else if (kind === 'set') b.set(variables[number % 3], last(WIDTH));
      else if (kind === 'read') values.push(b.zext(b.read(TABLE, key, next.size & 1), WIDTH));
      else if (kind === 'write') b.write(TABLE, key, next.size & 1, last(64));
      else if (kind === 'input') values.push(b.input(PORTS[2], key));
      else if (kind === 'trap') b.trapIf(b.eq(last(WIDTH), number), { kind: 'discard', reason: `${index} ${number}` });
      else if (kind === 'pause') pause(b, number);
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
      target < 4 ? target % (index + 1) : index + 1 + (target % (blocks.length - index)),
    );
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
export function programOf(outer, inner, observed, parameters = []) {
  const [callee, caller] = ['callee', 'caller'].map((name) => new Builder({ name, results: [WIDTH] }));
  fill(callee, inner, callee.function);
  fill(caller, outer, callee.function);
  const b = new Builder({ name: 'main', parameters });
  const [result] = b.call(caller.function);
  const stored = [0, 1].map((field) => b.zext(b.read(TABLE, observed, field), WIDTH));
  const digest = b.add(b.xor(result, b.get(SHARED)), b.sub(stored[0], stored[1]));
  for (let value = 1; value < 2 ** WIDTH; value++) b.trapIf(b.eq(digest, value), { kind: 'fault', reason: `digest ${value}` });
  return b.finish();
}
