// Functions of one instruction on random constants, made from templates, and their comparison with known answers.
import fc from 'fast-check';
import { compareFunctions } from '../../src/compare/pairs.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { Builder } from '../../src/core/builder/builder.ts';
import { constant } from '../../src/core/language/constant.ts';
import { formatOf, fromCore } from '../../src/llvm/lower/values/float/formats.ts';
import { parseModule } from '../../src/llvm/syntax/parse.ts';
import { printOperand } from '../../src/llvm/syntax/print.ts';
import { FLOAT_TYPES } from '../../src/llvm/types.ts';
import { runTool } from '../../src/passes/toolchain/tool.ts';
import { bitsOf } from '../support/core-expressions.ts';
import { floatBitsOf } from '../support/float-values.ts';

const SAMPLES = Number(process.env.REFUTE_SAMPLES ?? 8);
const ANY_WIDTH = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.constantFrom(1, 2, 8, 16, 32, 64, 65, 128, 300));

const integer = (width) => fc.oneof(bitsOf(width), fc.bigInt(-2n, 40n)).map((bits) => BigInt.asIntN(width, bits));

function float(type) {
  const [b, format] = [new Builder({ name: 'folding' }), formatOf(type)];
  return floatBitsOf(format).map((core) =>
    printOperand({ kind: 'float', type, bits: fromCore(b, constant(format.width, core)).bits })
      .split(' ')
      .at(-1),
  );
}

/** `$4x32` is a `<4 x i32>`, type and all. Now and then it is a small number above zeros, as a shift count is. */
function vector(hole) {
  const [length, width] = hole.slice(1).split('x').map(Number);
  const count = fc.nat(70).map((low) => Array.from({ length }, (_, lane) => BigInt.asIntN(width, lane === 0 ? BigInt(low) : 0n)));
  const any = fc.array(integer(width), { minLength: length, maxLength: length });
  return fc
    .oneof(any, any, count)
    .map((lanes) => `<${length} x i${width}> <${lanes.map((lane) => `i${width} ${lane}`).join(', ')}>`);
}

/**
 * `I` and `J` are integer types, with `J` the wider; `F` is the float type. `$i`, `$j` and `$f` are constants of them.
 * `$d` is a divisor, `$s` about a shift amount, `$k` a scale, `$b` a truth value, `$n` an exponent and `$m` has 10 bits.
 */
function instances(template, { floatType, widths = ANY_WIDTH }) {
  return fc
    .tuple(widths, fc.integer({ min: 1, max: 70 }))
    .chain(([width, more]) => {
      const holes = {
        I: () => fc.constant(`i${width}`),
        J: () => fc.constant(`i${width + more}`),
        F: () => fc.constant(floatType),
        $i: () => integer(width),
        $j: () => integer(width + more),
        $f: () => float(FLOAT_TYPES[floatType]),
        $d: () => integer(width).filter((value) => value !== 0n),
        $s: () => fc.nat(width).map((amount) => BigInt.asIntN(width, BigInt(amount))),
        $k: () => fc.nat(width - 1),
        $b: () => fc.boolean(),
        $n: () => fc.oneof(fc.integer({ min: -40, max: 40 }), fc.integer({ min: -1100, max: 1023 })),
        $m: () => fc.nat(1023),
      };
      const fill = (part, index) => (index % 2 === 0 ? fc.constant(part) : (holes[part]?.() ?? vector(part)));
      return fc.tuple(...template.split(/(\$\w+|\b[IJF]\b)/).map(fill));
    })
    .map((parts) => parts.join(''));
}

/** A template for each name, which takes the place of `#`. */
export const each = (names, template) => names.split(' ').map((name) => template.replace('#', name));

let made = 0;

/** A template is the result's type, a colon, and code whose last line gives the result. A last `?` allows several results. */
export function casesOf(templates, options = {}) {
  return templates.flatMap((template, seed) =>
    fc.sample(instances(template, options), { seed, numRuns: SAMPLES }).map((text) => {
      const [type, instruction] = text.replace(/\?$/, '').split(': ');
      return { template, name: `f${made++}`, type, instruction, several: text.endsWith('?') };
    }),
  );
}

export function definitions(cases) {
  return cases
    .map(({ name, type, instruction }) => {
      const attributes = instruction.endsWith('strictfp') ? 'strictfp' : '';
      return `define ${type} @${name}() ${attributes} {\n${instruction.replace(/.*$/, '%r = $&')}\nret ${type} %r\n}\n`;
    })
    .join('');
}

/** `opt` also declares the intrinsics and gives them their full names. */
export async function optimised(llvm, text, passes) {
  const outcome = await runTool(llvm, 'opt', ['-S', `-passes=${passes}`], text);
  if (outcome.kind !== 'done') throw new Error(outcome.message);
  return parseModule(outcome.stdout, passes);
}

/** Each answer must refine its question and, unless several are right, the question its answer. */
export function disagreements(questions, answers, cases) {
  const checks = cases.flatMap(({ name, label, several }) => {
    const sides = [questions, answers].map((program) => ({ program, name }));
    return (several ? [sides] : [sides, sides.toReversed()]).map((pair) => ({
      label,
      several,
      comparison: compareFunctions(...pair),
    }));
  });
  const results = testComparisons(
    checks.map(({ comparison }) => comparison),
    { explain: false, prove: false, inputs: 32 },
  );
  return results.flatMap(({ verdict, reason }, index) => {
    const { label, several } = checks[index];
    return verdict === 'tested' || (several && verdict === 'inconclusive') ? [] : [`${label}: ${verdict}, ${reason}`];
  });
}
