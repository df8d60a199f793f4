// The fixtures are what Triton 3.6 makes of a kernel that multiplies matrices of halves, a tile of 64 by 64 in each workgroup.
import { readFileSync } from 'node:fs';
import { KernelArguments } from '../../amdgpu/convention/kernel-arguments.ts';
import { HALF } from '../../core/float/formats.ts';
import { constant } from '../../core/language/constant.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { double, fromDouble, plus, times, toDouble } from '../../model/gpu/doubles.ts';
import { loadBytes } from '../../model/memory/access.ts';
import { impossibleIf, mismatch } from '../../model/outcomes.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { comparePrograms } from '../pairs.ts';

const testWithLlc = await testWithLlvm({ versions: [22] });
const [TILE, COLUMNS, DEPTH] = [64, 80, 128];

/** Holds what the machine code left in C against the sums of products of A and B. */
function requireProduct(b, setting, fn) {
  const scalars = fn.parameters.slice(0, 3).map(({ type }) => [{ type, width: 64 }]);
  const [A, B, C] = new KernelArguments(b, setting, fn, scalars, 0).values.flat();
  const element = ({ object, bits }, row, stride, column) =>
    loadBytes(b, setting.target, { object, address: b.add(bits, b.mul(b.add(b.mul(row, stride), column), 2)) }, 2).bits;
  const factor = (...place) => {
    const bits = element(...place);
    const isModest = b.and(b.eq(b.and(bits, 0xff), 0), b.ult(b.sub(b.extract(bits, 10, 5), 14), 4));
    impossibleIf(b, b.not(isModest), 'The order of the sums matters');
    return toDouble(b, HALF, bits);
  };
  const upTo = (end, body) => b.forRange(0, constant(64, end), body);
  upTo(TILE, (row) =>
    upTo(TILE, (column) => {
      const sum = b.variable(64, double(0));
      upTo(DEPTH, (k) => b.set(sum, plus(b, b.get(sum), times(b, factor(A, row, DEPTH, k), factor(B, k, COLUMNS, column)))));
      b.trapIf(b.ne(element(C, row, COLUMNS, column), fromDouble(b, HALF, b.get(sum))), mismatch('Not the product'));
    }),
  );
}

for (const [gpu, workItems] of Object.entries({ gfx942: 256, gfx950: 256, gfx1100: 128, gfx1200: 128 })) {
  testWithLlc(`Triton's matrix product for ${gpu} gives what plain arithmetic does`, async (t, llvm) => {
    const module = parseModule(readFileSync(new URL(`fixtures/matmul.${gpu}.ll`, import.meta.url), 'utf8'), 'matmul.ll');
    const [{ after }] = await (await llcPass(llvm, { gpu, triple: 'amdgcn-amd-amdhsa', toolOptions: [] })).run([module]);
    const [compiled] = comparePrograms(module, after, ['matmul']);
    const build = (b, setting) => {
      const remarks = compiled.build(b, setting);
      requireProduct(b, setting.forWorkgroup(), module.functions.get('matmul'));
      return remarks;
    };
    const launch = { groupSize: [workItems, 1, 1], groupId: [0, 0, 0], arguments: { 3: `${COLUMNS}`, 4: `${DEPTH}` } };
    const [result] = testComparisons([{ ...compiled, build }], {
      inputs: 8,
      prove: false,
      guided: false,
      explain: false,
      launch,
    });
    t.is(result.verdict, 'tested', result.reason);
    t.true(result.defined > 0);
  });
}
