import test from 'ava';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { runTool } from '../passes/toolchain/tool.ts';
import {
  extractFunction,
  intConstant,
  mergeModules,
  removeDeadCode,
  replaceUses,
  sameFunction,
  sameFunctionAndReferences,
  sameModule,
} from './edit.ts';
import { printFunction, printModule } from './syntax/print.ts';
import { sample, verified } from './testing.ts';
import { intType } from './types.ts';

const testWithOpt = await testWithLlvm();

const reading = (initial, end, used) =>
  verified(`
  %T = type { i8, i8 }
  @g = constant %T { i8 ${initial}, i8 0 }
  declare void @use(${used})
  define i8 @f(ptr %p) {
    call void @use(${used} 0)
    %a = load i8, ptr @g
    %b = load i8, ptr %p, !range !0
    %c = call i8 @llvm.umax.i8(i8 %a, i8 %b)
    ret i8 %c
  }
  !0 = !{i8 0, i8 ${end}}`);

test('replacing a use leaves dead code, which goes while effects stay', (t) => {
  const fn = verified(`define i8 @f(ptr %p) {
    %a = load i8, ptr %p
    %b = load volatile i8, ptr %p
    %c = add i8 %a, %b
    ret i8 %c
  }`).functions.get('f');
  const before = printFunction(fn);
  const edited = removeDeadCode(replaceUses(fn, new Map([['c', intConstant(intType(8), -2)]])));
  t.is(printFunction(edited), 'define i8 @f(ptr %p) {\n  %b = load volatile i8, ptr %p\n  ret i8 -2\n}');
  t.is(printFunction(fn), before);
});

test('an extracted function brings what it refers to and nothing else', (t) => {
  const module = verified(sample('constructs'));
  const part = verified(printModule(extractFunction(module, 'f')));
  t.deepEqual([...part.globals.keys(), ...part.structs.keys()], ['0', 'pair', 'odd name']);
  t.deepEqual(
    ['printf', 'jumps'].map((name) => part.functions.has(name)),
    [true, false],
  );
  t.true(sameFunctionAndReferences(module.functions.get('f'), part.functions.get('f'), [module, part]));
});

test('equality ignores names and spelling, and nothing else', (t) => {
  const text = `define <2 x i8> @f(<2 x i8> %x, <2 x i8> noundef %y) {
    %s = sub nsw <2 x i8> %x, %y
    %t = xor <2 x i8> %s, <i8 1, i8 1>
    ret <2 x i8> %t
  }`;
  const same = (from, to) =>
    sameFunction(verified(text).functions.get('f'), verified(text.replaceAll(from, to)).functions.get('f'));
  t.true(same('%s', '%7') && same('<i8 1, i8 1>', 'splat (i8 1)'));
  for (const change of [
    ['nsw', 'nuw'],
    ['%x, %y', '%y, %x'],
    ['i8 1>', 'i8 poison>'],
    ['noundef', ''],
    ['xor', 'or'],
  ]) {
    t.false(same(...change), change.join());
  }
});

test('modules differ if an initialiser, a node or the fields of a type do', (t) => {
  t.true(sameModule(reading(1, 5, 'i8'), reading(1, 5, 'i8')));
  t.false(sameModule(reading(1, 5, 'i8'), reading(2, 5, 'i8')));
  t.false(sameModule(reading(1, 5, 'i8'), reading(1, 6, 'i8')));
  const stepping = (field) =>
    verified(`%T = type { ${field} }\ndefine ptr @f(ptr %p) {\n %q = getelementptr %T, ptr %p, i8 1\n ret ptr %q\n}`);
  t.false(sameModule(stepping('i8'), stepping('i16')));
});

test('modules with other targets or clashing types are not merged', (t) => {
  const modules = ['%T = type { i8 }', 'target triple = "nvptx64"', '%T = type { i16 }', '%T = type { i8 }'].map(verified);
  t.deepEqual(
    mergeModules(modules).map(({ members }) => members),
    [[0, 3], [2], [1]],
  );
});

testWithOpt('one run of opt on merged modules gives each what its own run does', async (t, llvm) => {
  const optimised = async (module) =>
    verified((await runTool(llvm, 'opt', ['-S', '-passes=instcombine'], printModule(module))).stdout);
  const modules = [reading(1, 5, 'i8'), reading(2, 9, 'i16'), reading(3, 7, 'i8')];
  const [merged, ...others] = mergeModules(modules);
  t.is(others.length, 0);
  const parts = merged.split(await optimised(merged.module));
  for (const [index, module] of modules.entries()) {
    t.false(sameModule(parts[index], module));
    t.true(sameModule(parts[index], await optimised(module)));
  }
});
