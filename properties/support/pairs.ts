// Small pairs of LLVM functions, written on one line each.
import type { Comparison } from '../../src/compare/comparison.ts';
import { compareFunctions } from '../../src/compare/pairs.ts';
import { verified } from '../../src/llvm/testing.ts';

/** `@SELF` is the function, `; ` ends a line, and `ret void` is added to a body that lacks an end. */
function definition(name: string, signature: string, body: string): string {
  const [result, rest] = signature.split(/(?<!dereferenceable)(?=\()(.*)/);
  const lines = body.replaceAll('@SELF', `@${name}`).split('; ');
  if (!/^(ret|resume|unreachable|br)\b/.test(lines[lines.length - 1])) lines.push('ret void');
  return `define ${result} @${name}${rest} {\n${lines.join('\n')}\n}\n`;
}

/** Makes pairs in a module that begins with this text. A signature is like `i8(i8 %x) nounwind`. */
export const pairsAmong =
  (declarations: string) =>
  (signature: string, source: string, target = source, targetSignature = signature): Comparison => {
    const program = verified(declarations + definition('src', signature, source) + definition('tgt', targetSignature, target));
    return compareFunctions({ program, name: 'src' }, { program, name: 'tgt' });
  };
