// A search holds a plain local in a variable, and the judge holds it in memory. The two must end every run alike.
import test from 'ava';
import fc from 'fast-check';
import { plainLocalsOf } from '../../src/llvm/analysis/plain-locals.ts';
import { endOfTrial } from '../support/trials.ts';
import { pairOf } from '../support/world.ts';

const START = 'call void @llvm.lifetime.start.p0(i64 1, ptr %a)';
const END = 'call void @llvm.lifetime.end.p0(i64 1, ptr %a)';
const store = (value) => `store i8 ${value}, ptr %a, align 1`;
const actions = fc.array(fc.constantFrom(START, END, store(1), store(2), store('poison')), { maxLength: 3 });
const bodyOf = (lines) => ['%a = alloca i8, align 1', ...lines, '%v = load i8, ptr %a, align 1', 'ret i8 %v'].join('; ');

test('stores, loads and lifetime markers mean the same to both', (t) => {
  const kinds = new Set();
  const property = fc.property(actions, actions, (source, target) => {
    const pair = pairOf('i8()', bodyOf(source), bodyOf(target));
    const [searched, judged] = ['search', 'confirm'].map((purpose) => endOfTrial(pair, purpose, {}));
    kinds.add(judged.split(/\W/)[0]);
    return plainLocalsOf(pair.origin.fn).has('a') && searched === judged;
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  t.deepEqual([...kinds].sort(), ['discard', 'fault', 'return']);
});

test('a local is not plain if its address, its alignment or a part of it can matter', (t) => {
  const uses = [
    'call void @unknown(ptr %a)',
    'store ptr %a, ptr %a, align 8',
    '%v = load i8, ptr %a, align 1',
    '%v = load ptr, ptr %a, align 16',
    '%v = load volatile ptr, ptr %a, align 8',
    '%v = load atomic ptr, ptr %a unordered, align 8',
    '%v = load ptr, ptr %a, align 8, !invariant.load !{}',
    '%v = load ptr, ptr %a, align 8',
  ];
  const isPlain = (use) => plainLocalsOf(pairOf('void()', `%a = alloca ptr, align 8; ${use}`).origin.fn).has('a');
  t.deepEqual(uses.filter(isPlain), uses.slice(-1));
});
