// Each arithmetic instruction and intrinsic, on constants, against what LLVM folds it to.
import fc from 'fast-check';
import { Builder } from '../../src/core/builder/builder.ts';
import { constant } from '../../src/core/language/constant.ts';
import { isFloatFinite, isNan } from '../../src/core/float/bits.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../../src/llvm/instructions.ts';
import { formatOf, toCore } from '../../src/llvm/lower/values/float/formats.ts';
import { printOperand } from '../../src/llvm/syntax/print.ts';
import { testWithLlvm } from '../../src/passes/toolchain/testing.ts';
import { casesOf, definitions, disagreements, each, optimised } from './templates.ts';

const test = await testWithLlvm();
const b = new Builder({ name: 'constants' });

const INTEGER_TEMPLATES = [
  ...each('add sub mul udiv sdiv urem srem and or xor', 'I: # I $i, $i'),
  ...each('shl lshr ashr', 'I: # I $i, $s'),
  ...each(INTEGER_PREDICATES.join(' '), 'i1: icmp # I $i, $i'),
  ...each('zext sext', 'J: # I $i to J'),
  'I: trunc J $j to I',
  ...each('smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat', 'I: call I @llvm.#(I $i, I $i)'),
  ...each('abs ctlz cttz', 'I: call I @llvm.#(I $i, i1 $b)'),
  ...each('ctpop bitreverse', 'I: call I @llvm.#(I $i)'),
  ...each('fshl fshr', 'I: call I @llvm.#(I $i, I $i, I $i)'),
  ...each('scmp ucmp', 'J: call J @llvm.#(I $i, I $i)'),
  ...each('sadd uadd ssub usub smul umul', '{ I, i1 }: call { I, i1 } @llvm.#.with.overflow(I $i, I $i)'),
  'I: call I @llvm.smul.fix(I $i, I $i, i32 $k)?',
  'I: call I @llvm.smul.fix.sat(I $i, I $i, i32 $k)',
  ...each('add mul and or xor smax smin umax umin', 'I: call I @llvm.vector.reduce.#(<3 x I> <I $i, I $i, I $i>)'),
];

const FLOAT_TEMPLATES = [
  'F: fneg F $f',
  ...each('fadd fsub fmul fdiv frem', 'F: # F $f, $f'),
  ...each(FLOAT_PREDICATES.join(' '), 'i1: fcmp # F $f, $f'),
  ...each('fptosi fptoui', 'I: # F $f to I'),
  ...each('sitofp uitofp', 'F: # I $i to F'),
  ...each('fptosi fptoui', 'I: call I @llvm.#.sat(F $f)'),
  ...each('copysign minnum maxnum minimum maximum minimumnum maximumnum', 'F: call F @llvm.#(F $f, F $f)'),
  'F: call F @llvm.fma(F $f, F $f, F $f)',
  'F: call F @llvm.fmuladd(F $f, F $f, F $f)?',
  'F: call F @llvm.ldexp(F $f, i32 $n)',
  '{ F, i32 }: call { F, i32 } @llvm.frexp(F $f)',
  'i1: call i1 @llvm.is.fpclass(F $f, i32 $m)',
  'F: call F @llvm.fabs(F $f)',
];

/** LLVM folds these only for the types that its host has. */
const HOST_TEMPLATES = each('canonicalize sqrt floor ceil trunc round roundeven rint nearbyint', 'F: call F @llvm.#(F $f)');

const constrained = (rounding) =>
  each(
    'fadd fsub fmul fdiv',
    `F: call F @llvm.experimental.constrained.#(F $f, F $f, metadata !"round.${rounding}", metadata !"fpexcept.ignore") strictfp`,
  );

const AMDGPU_TEMPLATES = [
  ...each('ubfe sbfe perm', 'I: call I @llvm.amdgcn.#(I $i, I $i, I $i)'),
  'I: call I @llvm.amdgcn.perm(I $i, I $i, I $m)',
];

function leavesOf(operand) {
  return operand.kind === 'aggregate' ? operand.elements.flatMap(leavesOf) : [operand];
}

/** The folder picks one of several results for these, so the instruction need not refine it. */
function isOneOfSeveral(result) {
  return leavesOf(result).some(({ kind, type, bits }) => {
    if (kind !== 'float') return kind === 'poison';
    const [format, x] = [formatOf(type), toCore(b, constant(type.width, bits))];
    return (result.kind === 'aggregate' ? b.not(isFloatFinite(b, format, x)) : isNan(b, format, x)).bits === 1n;
  });
}

/** Also names the templates that LLVM never folded. */
async function differencesFromFolder(llvm, cases, triple = 'x86_64-unknown-linux-gnu') {
  const text = `target triple = "${triple}"\n${definitions(cases)}`;
  const [before, after] = await Promise.all(
    ['verify', 'instcombine,instsimplify'].map((passes) => optimised(llvm, text, passes)),
  );
  const unfolded = new Set(cases.map(({ template }) => template));
  const answers = cases.flatMap(({ template, name, instruction, several }) => {
    const [result] = after.functions.get(name).blocks[0].instructions.at(-1).operands;
    if (result.kind === 'local') return [];
    unfolded.delete(template);
    // The one signed quotient of i1 overflows, and the folder answers all the same.
    const open = several || isOneOfSeveral(result) || /^s(div|rem) i1 /.test(instruction);
    return [{ name, label: `${instruction} = ${printOperand(result)}`, several: open }];
  });
  return [...disagreements(before, after, answers), ...[...unfolded].map((template) => `never folded: ${template}`)];
}

test('integer arithmetic agrees with the constant folder at widths from 1 to 300', async (t, llvm) => {
  const swaps = casesOf(['I: call I @llvm.bswap(I $i)'], { widths: fc.nat(17).map((pairs) => 16 * pairs + 16) });
  t.deepEqual(await differencesFromFolder(llvm, [...casesOf(INTEGER_TEMPLATES), ...swaps]), []);
});

/** Which types each converts to without loss. */
const WIDER = {
  half: 'float double x86_fp80 fp128',
  bfloat: 'float double fp128',
  float: 'double x86_fp80 fp128',
  double: 'x86_fp80 fp128',
  x86_fp80: 'fp128',
  fp128: '',
};

for (const type of Object.keys(WIDER)) {
  test(`arithmetic on ${type} agrees with the constant folder`, async (t, llvm) => {
    const narrower = Object.keys(WIDER).filter((other) => WIDER[other].split(' ').includes(type));
    const templates = [
      ...FLOAT_TEMPLATES,
      ...['downward', 'upward', 'towardzero'].flatMap(constrained),
      ...(WIDER[type] ? WIDER[type].split(' ') : []).map((wider) => `${wider}: fpext F $f to ${wider}`),
      ...narrower.map((other) => `${other}: fptrunc F $f to ${other}`),
      ...(['half', 'float', 'double'].includes(type) ? HOST_TEMPLATES : []),
    ];
    t.deepEqual(await differencesFromFolder(llvm, casesOf(templates, { floatType: type })), []);
  });
}

test("AMDGPU's bit fields and permutations agree with the constant folder", async (t, llvm) => {
  const cases = casesOf(AMDGPU_TEMPLATES, { widths: fc.constant(32) });
  t.deepEqual(await differencesFromFolder(llvm, cases, 'amdgcn-amd-amdhsa'), []);
});
