import test from 'ava';
import { verified } from '../../llvm/testing.ts';
import { costMeter } from '../../passes/cost.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { costOf } from './cost.ts';
import { runUnit } from '../../campaign/units/unit.ts';

const testWith22 = await testWithLlvm();
const testWith16And22 = await testWithLlvm({ versions: [16, 22] });

const sum = (type) =>
  verified(`define ${type} @f(${type} %x, ${type} %y) {
  %high = shl ${type} %x, ${type === 'i256' ? 64 : 4}
  %odd = or ${type} %high, 1
  %sum = add ${type} %odd, %y
  ret ${type} %sum
}`);
const AARCH64 = { triple: 'aarch64-linux-gnu', gpu: 'neoverse-n1' };
const additionsIn = ({ assembly }) => assembly.match(/^ (adds?|adcs?|cinc) /gm).length;

async function counts(spec, program) {
  const [{ price, baseline }] = await (await costMeter(spec, {})).measure([program]);
  return [price.count, baseline.count];
}

test('reassociation takes a 256-bit sum from four additions to seven, unless it keeps out of carry chains', async (t) => {
  t.deepEqual(await counts({ pass: 'addlike-always' }, sum('i256')), [7, 4]);
  t.deepEqual(await counts({ pass: 'addlike-no-carry' }, sum('i256')), [4, 4]);
});

test('whether a sum gets dearer depends on the target', async (t) => {
  t.deepEqual(await counts({ pass: 'addlike-always' }, sum('i64')), [1, 1]);
  t.deepEqual(await counts({ pass: 'addlike-always', triple: 'riscv32' }, sum('i64')), [4, 2]);
});

test('fuzzing finds and shrinks a wide sum that addlike-always makes dearer, and clears addlike-no-carry', async (t) => {
  const fuzz = async (pass, number) => runUnit(await costOf({ pass }, {}), [], { seed: 1, number, programs: 1024 });
  let smallest;
  for (let number = 0; !smallest && number < 20; number++) [smallest] = (await fuzz('addlike-always', number)).findings;
  t.like(smallest, { kind: 'cost', instructions: 2 });
  t.true(Number(/add i(\d+)/.exec(smallest.before)[1]) > 64);
  const { findings, statistics } = await fuzz('addlike-no-carry', 0);
  t.deepEqual(findings, []);
  t.true(statistics.checked > 0);
});

testWith16And22('llc 16 and 22 have the same seven and four additions on AArch64', async (t) => {
  const [{ price, baseline }] = await (await costMeter({ llvm: '16', ...AARCH64 }, { good: '22' })).measure([sum('i256')]);
  t.deepEqual([price, baseline].map(additionsIn), [7, 4]);
  t.deepEqual([price.count, baseline.count], [8, 5], 'the return counts, and copies do not');
});

testWith22('each program of a batch gets its own count, even beside one that llc refuses', async (t) => {
  const meter = await costMeter({ llvm: '22', ...AARCH64 }, { good: '22' });
  const refused = verified('define void @f() {\n call void asm "", "{nowhere}"(i32 0)\n ret void\n}');
  const [wide, failed, narrow] = await meter.measure([sum('i256'), refused, sum('i32')]);
  t.is(additionsIn(wide.price), 4);
  t.is(failed.outcome.kind, 'rejected');
  t.deepEqual(narrow, (await meter.measure([sum('i32')]))[0]);
});
