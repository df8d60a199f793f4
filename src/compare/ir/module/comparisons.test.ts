import test from 'ava';
import { check, reduce } from '../../../library/commands.ts';
import { mergeModules } from '../../../llvm/edit.ts';
import { verified } from '../../../llvm/testing.ts';
import { testPairs } from '../../../findings/subjects/soundness.ts';
import { printProgram } from '../../program.ts';

const MODULE = `
@limit = global i32 7
@count = internal global i32 0
define i32 @next() {
  %old = load i32, ptr @count
  %new = add i32 %old, 1
  store i32 %new, ptr @count
  ret i32 %old
}
define i32 @twice(i32 %x) {
  %r = call i32 @scale(i32 %x, i32 2)
  ret i32 %r
}
define internal i32 @scale(i32 %x, i32 %by) {
  %r = mul i32 %x, %by
  ret i32 %r
}`;

async function verdicts(from, to) {
  const results = await check(verified(MODULE), verified(MODULE.replace(from, to)), { prove: false });
  return results.filter(({ verdict }) => verdict !== 'tested');
}

test('a fault of a variable is reported under its name', async (t) => {
  t.like(await verdicts('global i32 7', 'global i32 8'), [{ function: 'limit', verdict: 'incorrect' }]);
});

test('a fault that needs an earlier call shows that call, and none of the steering', async (t) => {
  const [{ function: name, counterexample }] = await verdicts('%old, 1', '%old, 2');
  t.is(name, 'next');
  t.true(counterexample.source.filter(({ label, text }) => label.includes('call i32 @next') && text !== '').length >= 2);
  t.false(counterexample.source.some(({ label }) => label.startsWith('switch')));
});

test('an internal function that relies on its callers is not blamed, but the input is shown', async (t) => {
  const [result, ...others] = await verdicts('mul i32 %x, %by', 'shl i32 %x, 1');
  t.deepEqual(others, []);
  t.like(result, { function: 'scale', verdict: 'inconclusive' });
  t.true(result.counterexample.input.some(({ label }) => label === 'i32 %by'));
});

test('an internal function may rely on a caller that the linker may replace', async (t) => {
  const before = MODULE.replace('i32 @twice', 'weak i32 @twice');
  const results = await check(verified(before), verified(before.replace('mul i32 %x, %by', 'shl i32 %x, 1')), { prove: false });
  t.like(results.at(-1), { function: 'scale', verdict: 'inconclusive' });
});

test('an internal function is blamed for a fault that shows through an unchanged caller', async (t) => {
  const [caller, callee] = await verdicts('mul i32 %x, %by', 'add i32 %x, %by');
  t.like(caller, { function: 'twice', verdict: 'incorrect' });
  t.like(callee, { function: 'scale', verdict: 'incorrect' });
  t.deepEqual(callee.counterexample.input[0], { label: 'a call of', text: '@twice' });
});

test('an internal function is not blamed for what its caller has changed', async (t) => {
  const after = MODULE.replace('mul i32 %x, %by', 'mul i32 %x, 2').replace('%x, i32 2)', '0, i32 2)');
  const results = await check(verified(MODULE), verified(after), { prove: false });
  t.deepEqual(
    results.map(({ verdict }) => verdict),
    ['tested', 'incorrect', 'inconclusive'],
  );
});

test('a fault of the module is reduced to the symbol that has it', async (t) => {
  const run = async (programs) =>
    programs.map((program) => ({
      kind: 'changed',
      after: verified(printProgram(program).replace('@limit = global', '@limit = constant')),
    }));
  const finding = await reduce({ name: 'freeze-limit', accepts: 'llvm', options: [], run }, verified(MODULE));
  t.is(finding.reason, 'Module not refined');
  t.notRegex(finding.before, /@count|@scale/);
});

test('modules that were merged and split again have no fault', (t) => {
  const modules = [verified(MODULE), verified(MODULE.replace('i32 7', 'i32 9'))];
  const [merged] = mergeModules(modules);
  const pairs = merged.split(merged.module).map((after, index) => ({ before: modules[index], after }));
  t.deepEqual(
    testPairs(pairs, { prove: false }).map(({ verdict }) => verdict),
    ['tested', 'tested'],
  );
});

test('a wrong write of private state is blamed on the writer, although only a call after many writes shows it', async (t) => {
  const module = (most) =>
    verified(`
@state = internal global i8 0
define void @set() {
  %old = load i8, ptr @state
  %more = add i8 %old, 1
  %new = call i8 @llvm.umin.i8(i8 %more, i8 ${most})
  store i8 %new, ptr @state
  ret void
}
define i8 @get() {
  %value = load i8, ptr @state
  ret i8 %value
}`);
  const [result] = await check(module(20), module(21), { prove: false });
  t.like(result, { function: 'set', verdict: 'incorrect' });
});
