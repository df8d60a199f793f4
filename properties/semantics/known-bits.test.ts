// Known bits and the expansion of wide additions, judged by the checker.
import test from 'ava';
import fc from 'fast-check';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { intConstant } from '../../src/llvm/edit.ts';
import { printModule } from '../../src/llvm/syntax/print.ts';
import { verified } from '../../src/llvm/testing.ts';
import { peepholePass } from '../../src/passes/function-pass.ts';
import { REFERENCE_PASSES } from '../../src/passes/reference/index.ts';

const BINARY = [
  'and',
  'or',
  'xor',
  'add',
  'add nsw',
  'sub',
  'sub nsw',
  'mul',
  'mul nsw',
  'udiv',
  'urem',
  'shl',
  'shl nsw',
  'lshr',
  'ashr',
];

/** Each makes `name` from two operands, for a type and a narrower one. */
const KNOWN_BITS_STEPS = [
  ...BINARY.map(
    (opcode) =>
      ({ name, a, b, type }) =>
        `${name} = ${opcode} ${type} ${a}, ${b}`,
  ),
  ...['zext', 'zext nneg', 'sext'].map(
    (opcode) =>
      ({ name, a, type }) =>
        `${name}.n = trunc ${type} ${a} to i2\n${name} = ${opcode} i2 ${name}.n to ${type}`,
  ),
  ...['smin', 'umax'].map(
    (callee) =>
      ({ name, a, b, type }) =>
        `${name} = call ${type} @llvm.${callee}.${type}(${type} ${a}, ${type} ${b})`,
  ),
  ({ name, a, type }) => `${name} = call ${type} @llvm.ctpop.${type}(${type} ${a})`,
  ({ name, a, b, type }) => `${name} = select i1 %c, ${type} ${a}, ${type} ${b}`,
  ({ name, a, b, type }) =>
    `${name}.v = insertelement <2 x ${type}> <${type} 2, ${type} poison>, ${type} ${a}, i1 %c\n` +
    `${name}.s = shufflevector <2 x ${type}> ${name}.v, <2 x ${type}> poison, <2 x i32> <i32 1, i32 0>\n` +
    `${name} = extractelement <2 x ${type}> ${name}.s, ${type} ${b}`,
];

/** `%x` has a range, and `%i` counts in a loop. */
function functions(widths, steps) {
  return fc.constantFrom(...widths).chain((width) => {
    const literal = fc.oneof(fc.nat(width - 1), fc.bigInt(0n, 2n ** BigInt(width) - 1n), fc.constant(-(2n ** 64n))).map(String);
    const operand = fc.oneof(fc.nat(3), fc.nat(8), literal);
    const chain = fc.array(fc.tuple(fc.constantFrom(...steps), operand, operand), { minLength: 1, maxLength: 4 });
    return fc.tuple(chain, literal, literal, fc.constantFrom('add', 'add nsw')).map(([list, start, stride, advance]) => {
      const type = `i${width}`;
      const values = ['%i', '%x', '%y'];
      const pick = (choice) => (typeof choice === 'string' ? choice : values.at(-1 - (choice % values.length)));
      const body = list.map(([step, a, b], index) => {
        const line = step({ name: `%v${index}`, a: pick(a), b: pick(b), type });
        values.push(`%v${index}`);
        return line;
      });
      return verified(`define ${type} @f(${type} range(${type} 4, 7) %r, ${type} %y, ${type} %z, i1 %c, i2 %rounds) {
        entry:
          br label %loop
        loop:
          %i = phi ${type} [ ${start}, %entry ], [ %next, %loop ]
          %left = phi i2 [ %rounds, %entry ], [ %fewer, %loop ]
          %next = ${advance} ${type} %i, ${stride}
          %fewer = sub i2 %left, 1
          %done = icmp eq i2 %left, 0
          br i1 %done, label %exit, label %loop
        exit:
          %x = select i1 %c, ${type} ${steps === KNOWN_BITS_STEPS ? '%r' : '%z'}, ${type} 4
          ${body.join('\n')}
          ret ${type} ${values.at(-1)}
        }`);
    });
  });
}

/** The programs that the pass changed, and those of them that it got wrong. */
async function judged(pass, programs) {
  const outcomes = await pass.run(programs);
  const pairs = outcomes.flatMap(({ kind, after }, index) => (kind === 'unchanged' ? [] : [[programs[index], after]]));
  const results = testComparisons(
    pairs.flatMap(([before, after]) => comparePrograms(before, after)),
    { seed: 1, inputs: 300 },
  );
  const wrong = pairs.filter((_, index) => !['tested', 'proved', 'inconclusive'].includes(results[index].verdict));
  return {
    checked: results.filter(({ defined }) => defined > 0).length,
    wrong: wrong.map((pair) => pair.map(printModule).join('=>\n')),
  };
}

test('forcing the known bits of a value to what they are known to be changes nothing', async (t) => {
  const force = peepholePass('force', (instruction, editor) => {
    const [value] = instruction.operands;
    const { zero, one } = instruction.opcode === 'ret' ? editor.knownBits.of(value) : { zero: 0n, one: 0n };
    if ((zero | one) === 0n) return undefined;
    const cleared = editor.emit('and', [value, intConstant(value.type, ~zero)]);
    editor.redefine(instruction, 'ret', [editor.emit('or', [cleared, intConstant(value.type, one)])]);
    return undefined;
  });
  const programs = fc.sample(functions([4, 5, 8, 33], KNOWN_BITS_STEPS), { seed: 1, numRuns: 1500 });
  const { checked, wrong } = await judged(force, programs);
  t.deepEqual(wrong.slice(0, 1), []);
  t.true(checked > 500);
});

test('a carry chain gives the sum that it stands for', async (t) => {
  const steps = ['add', 'add', 'add', 'and', 'or', 'xor', 'shl', 'lshr'].map(
    (opcode) => KNOWN_BITS_STEPS[BINARY.indexOf(opcode)],
  );
  const expand = REFERENCE_PASSES.find(({ name }) => name === 'expand-wide-add');
  const { checked, wrong } = await judged(expand, fc.sample(functions([65, 128, 200, 256], steps), { seed: 1, numRuns: 120 }));
  t.deepEqual(wrong.slice(0, 1), []);
  t.true(checked > 80);
});
