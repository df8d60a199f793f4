// Each arithmetic instruction and intrinsic, on constants, against what LLVM folds it to.
import fc from 'fast-check';
import { compareFunctions } from '../src/check/pairs.ts';
import { testComparisons } from '../src/check/test.ts';
import { Builder } from '../src/core/builder.ts';
import { constant } from '../src/core/constant.ts';
import { isFloatFinite, isNan } from '../src/core/float-bits.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../src/llvm/instructions.ts';
import { formatOf, fromCore, toCore } from '../src/llvm/lower/float/formats.ts';
import { parseModule } from '../src/llvm/syntax/parse.ts';
import { printOperand } from '../src/llvm/syntax/print.ts';
import { FLOAT_TYPES } from '../src/llvm/types.ts';
import { testWithLlvm } from '../src/passes/toolchain/testing.ts';
import { runTool } from '../src/passes/toolchain/tool.ts';
import { bitsOf } from './core-expressions.ts';
import { floatBitsOf } from './float-values.ts';

const test = await testWithLlvm();
const SAMPLES = Number(process.env.REFUTE_SAMPLES ?? 12);
const b = new Builder({ name: 'constants' });

const widths = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.constantFrom(1, 2, 8, 16, 32, 64, 65, 128, 300));
const integer = (width) => bitsOf(width).map((bits) => `${BigInt.asIntN(width, bits)}`);
const float = (name) => floatBitsOf(formatOf(FLOAT_TYPES[name])).map((core) => {
  const type = FLOAT_TYPES[name];
  return printOperand({ kind: 'float', type, bits: fromCore(b, constant(formatOf(type).width, core)).bits }).split(' ').at(-1);
});

/**
 * Fills a template. `I` and `J` are integer types, with `J` the wider; `F` is the float type. `$i`, `$j` and `$f` are
 * constants of them, `$s` is about a shift amount, `$k` a scale, `$b` a truth value and `$n` a small i32.
 */
function instances(template, floatType, narrow = widths) {
  return fc.tuple(narrow, fc.integer({ min: 1, max: 70 })).chain(([width, more]) => {
    const holes = {
      $i: integer(width), $j: integer(width + more), $f: floatType && float(floatType), $b: fc.boolean(),
      $s: fc.nat(width).map((amount) => BigInt.asIntN(width, BigInt(amount))), $k: fc.nat(width - 1),
      $n: fc.oneof(fc.integer({ min: -40, max: 40 }), fc.integer({ min: -1100, max: 1023 })), $m: fc.nat(1023),
      I: fc.constant(`i${width}`), J: fc.constant(`i${width + more}`), F: fc.constant(floatType),
    };
    return fc.tuple(...template.split(/(\$\w|\b[IJF]\b)/).map((part) => holes[part] ?? fc.constant(part)));
  }).map((parts) => parts.join(''));
}

/** A template is the result's type, a colon and the instruction. One that ends in `?` allows several results. */
const each = (names, template) => names.split(' ').map((name) => template.replace('#', name));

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
  'F: call F @llvm.canonicalize(F $f)',
  'F: call F @llvm.fabs(F $f)',
];

/** LLVM folds these only for the types that its host has. */
const HOST_TEMPLATES = each('sqrt floor ceil trunc round roundeven rint nearbyint', 'F: call F @llvm.#(F $f)');

const constrained = (rounding) => each('fadd fsub fmul fdiv',
  `F: call F @llvm.experimental.constrained.#(F $f, F $f, metadata !"round.${rounding}", metadata !"fpexcept.ignore") strictfp`);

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

/** `groups` pairs a template with its instances. Returns the disagreements, and the templates that LLVM never folded. */
async function disagreements(llvm, groups, triple = 'x86_64-unknown-linux-gnu') {
  const cases = groups.flatMap(([template, arbitrary], seed) =>
    fc.sample(arbitrary, { seed, numRuns: SAMPLES }).map((text) => ({ template, text })));
  const text = `target triple = "${triple}"\n${cases.map(({ text }, index) => {
    const [type, instruction] = text.replace(/\?$/, '').split(': ');
    return `define ${type} @f${index}() ${text.endsWith('strictfp') ? 'strictfp ' : ''}{\n %r = ${instruction}\n ret ${type} %r\n}\n`;
  }).join('')}`;
  // The first run declares the intrinsics and gives them their full names.
  const [before, after] = await Promise.all(['verify', 'instcombine,instsimplify'].map(async (passes) => {
    const outcome = await runTool(llvm, 'opt', ['-S', `-passes=${passes}`], text);
    if (outcome.kind !== 'done') throw new Error(outcome.message);
    return parseModule(outcome.stdout, passes);
  }));

  const unfolded = new Set(groups.map(([template]) => template));
  const checks = cases.flatMap(({ template, text }, index) => {
    const [source, folded] = [before, after].map((program) => ({ program, name: `f${index}` }));
    const [result] = after.functions.get(source.name).blocks[0].instructions.at(-1).operands;
    if (result.kind === 'local') return [];
    unfolded.delete(template);
    const label = `${text} = ${printOperand(result)}`;
    const directions = text.endsWith('?') || isOneOfSeveral(result) ? [[source, folded]] : [[source, folded], [folded, source]];
    return directions.map((sides) => ({ label, comparison: compareFunctions(...sides) }));
  });
  const results = testComparisons(checks.map(({ comparison }) => comparison), { explain: false, prove: false, inputs: 64 });
  const wrong = results.flatMap(({ verdict, reason }, index) =>
    (['incorrect', 'unsupported', 'error'].includes(verdict) ? [`${checks[index].label}: ${verdict}, ${reason}`] : []));
  return [...wrong, ...[...unfolded].map((template) => `never folded: ${template}`)];
}

const withInstances = (templates, ...options) => templates.map((template) => [template, instances(template, ...options)]);

test('integer arithmetic agrees with the constant folder at widths from 1 to 300', async (t, llvm) => {
  const swaps = withInstances(['I: call I @llvm.bswap(I $i)'], undefined, fc.integer({ min: 1, max: 18 }).map((pairs) => 16 * pairs));
  t.deepEqual(await disagreements(llvm, [...withInstances(INTEGER_TEMPLATES), ...swaps]), []);
});

/** Which types each converts to without loss. */
const WIDER = {
  half: 'float double x86_fp80 fp128', bfloat: 'float double fp128', float: 'double x86_fp80 fp128', double: 'x86_fp80 fp128',
  x86_fp80: 'fp128', fp128: '',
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
    t.deepEqual(await disagreements(llvm, withInstances(templates, type)), []);
  });
}

test("AMDGPU's bit fields and permutations agree with the constant folder", async (t, llvm) => {
  t.deepEqual(await disagreements(llvm, withInstances(AMDGPU_TEMPLATES, undefined, fc.constant(32)), 'amdgcn-amd-amdhsa'), []);
});
