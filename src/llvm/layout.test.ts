import test from 'ava';
import fc from 'fast-check';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { runTool } from '../passes/toolchain/tool.ts';
import { constantBits } from './edit.ts';
import { dataLayoutOf } from './layout.ts';
import { verified } from './testing.ts';
import { arrayType, FLOAT_TYPES, intType, pointerType, structType, vectorType } from './types.ts';

const testWithOpt = await testWithLlvm();

const scalar = fc.oneof(
  fc.integer({ min: 1, max: 300 }).map(intType),
  fc.constantFrom(...Object.values(FLOAT_TYPES), intType(8), intType(64), pointerType(), pointerType(3), pointerType(7)),
);
const { anyType } = fc.letrec((tie) => ({
  anyType: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.tuple(fc.integer({ min: 1, max: 9 }), scalar).map(([length, element]) => vectorType(length, element)),
    fc.tuple(fc.nat(3), tie('anyType')).map(([length, element]) => arrayType(length, element)),
    fc.tuple(fc.array(tie('anyType'), { maxLength: 3 }), fc.boolean()).map(([fields, packed]) => structType(fields, packed)),
  ),
}));

const TARGETS = [
  '',
  'target triple = "amdgcn-amd-amdhsa"',
  'target triple = "nvptx64-nvidia-cuda"',
  'target triple = "nvptx-nvidia-cuda"',
  'target datalayout = "E-p:32:32-p3:16:16-i16:32-i128:128-f64:32:64-f80:32-v128:64:128-a:32:64"',
];

testWithOpt('sizes and offsets are those that LLVM folds a getelementptr to', async (t, llvm) => {
  const structs = fc.sample(anyType, { seed: 1, numRuns: 150 }).map((type) => structType([intType(8), type, intType(8)]));
  const offsets = (type, indices, name) =>
    `define i64 @${name}() {\n %p = getelementptr ${type.text}, ptr null, ${indices}\n %n = ptrtoint ptr %p to i64\n ret i64 %n\n}`;
  const functions = structs.flatMap((type, index) =>
    ['i32 1', 'i32 0, i32 1', 'i32 0, i32 2'].map((at, kind) => offsets(type, at, `f${index}.${kind}`)),
  );
  for (const target of TARGETS) {
    const { stdout } = await runTool(
      llvm,
      'opt',
      ['-S', '-passes=instcombine<no-verify-fixpoint>'],
      [target, ...functions].join('\n'),
    );
    const folded = [...verified(stdout).functions.values()].map(({ blocks }) =>
      Number(constantBits(blocks[0].instructions[0].operands[0])),
    );
    const layout = dataLayoutOf(verified(target));
    t.deepEqual(
      structs.flatMap((type) => [layout.allocSize(type), ...layout.fieldOffsets(type).slice(1)]),
      folded,
      target,
    );
  }
});

test('an address space has its own widths, or those of space 0', (t) => {
  const layout = dataLayoutOf({ triple: 'amdgcn-amd-amdhsa' });
  t.deepEqual(
    [3, 7, 99].map((space) => [layout.pointerWidth(space), layout.indexWidth(space)]),
    [
      [32, 32],
      [160, 32],
      [64, 64],
    ],
  );
  t.deepEqual([layout.allocaSpace, layout.legalWidths], [5, [32, 64]]);
  t.deepEqual([layout.isNonIntegral(7), layout.isNonIntegral(3)], [true, false]);
});

test('a scalable vector is padded before it is scaled', (t) => {
  const type = vectorType(3, intType(32), true);
  t.deepEqual([dataLayoutOf({}).storeSize(type, 3), dataLayoutOf({}).allocSize(type, 3)], [36, 48]);
});
