// Terms as standard SMT-LIB. A term of one bit is a Bool.
import type { Value } from '../../core/language/program.ts';
import { operandsOf, subterms } from './rewrite.ts';
import { floatConstraint } from './smtlib-float.ts';

export interface Query {
  readonly logic: 'QF_BV' | 'QF_BVFP' | 'BV' | 'ALL';
  /** Declarations and assertions. */
  readonly text: string;
  /** The terms that the solver gives a value. */
  readonly variables: readonly Value[];
}

export const nameOf = (term: Value): string => `t${term.id}`;
const literal = (width: number, bits: bigint | number): string => `(_ bv${bits} ${width})`;
const sortOf = ({ width }: Value): string => (width === 1 ? 'Bool' : `(_ BitVec ${width})`);
const slice = (vector: string, low: number, width: number): string => `((_ extract ${low + width - 1} ${low}) ${vector})`;

function plain(term: Value): string {
  if (term.bits === undefined) return nameOf(term);
  return term.width === 1 ? String(term.bits === 1n) : literal(term.width, term.bits);
}

function vector(term: Value): string {
  if (term.bits !== undefined) return literal(term.width, term.bits);
  return term.width === 1 ? `(ite ${nameOf(term)} #b1 #b0)` : nameOf(term);
}

/** Each half is counted alone, in no more bits than the count needs. */
function count(op: 'clz' | 'ctz' | 'popcount', whole: string, width: number): string {
  const digits = 32 - Math.clz32(width);
  const within = (low: number, length: number): string => {
    if (length === 1)
      return `((_ zero_extend ${digits - 1}) ${op === 'popcount' ? slice(whole, low, 1) : `(bvnot ${slice(whole, low, 1)})`})`;
    const half = length >> 1;
    const halves = [
      [low, half],
      [low + half, length - half],
    ] as const;
    const [first, second] = op === 'clz' ? halves.toReversed() : halves;
    if (op === 'popcount') return `(bvadd ${within(...first)} ${within(...second)})`;
    const isClear = `(= ${slice(whole, ...first)} ${literal(first[1], 0)})`;
    return `(ite ${isClear} (bvadd ${literal(digits, first[1])} ${within(...second)}) ${within(...first)})`;
  };
  return `((_ zero_extend ${width - digits}) ${within(0, width)})`;
}

function vectorExpression(term: Value): string {
  const { op, width } = term;
  const [a, b] = operandsOf(term).map(vector);
  switch (op) {
    case 'zext':
    case 'sext':
      return `((_ ${op === 'zext' ? 'zero' : 'sign'}_extend ${width - term.a!.width}) ${a})`;
    case 'extract':
      return slice(a, term.index, width);
    case 'concat':
      return `(concat ${a} ${b})`;
    case 'clz':
    case 'ctz':
    case 'popcount':
      return count(op, a, width);
    case 'umulh':
    case 'smulh': {
      const extend = `(_ ${op === 'umulh' ? 'zero' : 'sign'}_extend ${width})`;
      return slice(`(bvmul (${extend} ${a}) (${extend} ${b}))`, width, width);
    }
    default:
      return `(bv${op} ${a} ${b})`;
  }
}

function expression(term: Value): string {
  const { op, width } = term;
  const operands = operandsOf(term);
  if (op === 'select' || op === 'eq') return `(${op === 'eq' ? '=' : 'ite'} ${operands.map(plain).join(' ')})`;
  if (width > 1 || op === 'ult' || op === 'slt') return vectorExpression(term);
  if (op === 'xor' && term.b!.bits === 1n) return `(not ${plain(term.a!)})`;
  return op === 'and' || op === 'or' || op === 'xor'
    ? `(${op} ${operands.map(plain).join(' ')})`
    : `(= ${vectorExpression(term)} #b1)`;
}

const withBindings = (terms: readonly Value[], body: string): string =>
  `${terms.map((term) => `(let ((${nameOf(term)} ${expression(term)}))\n`).join('')}${body}${')'.repeat(terms.length)}`;

/**
 * Asks whether `goal` can hold. A term that `isOpen` may have any value. `universal` must hold as well, for all values of
 * its choices, on which no open term and no float may depend.
 */
export function queryOf(goal: Value, isOpen: (term: Value) => boolean, universal?: Value): Query {
  const terms = subterms(universal ? [goal, universal] : [goal], isOpen);
  const bound = new Set(universal ? terms.filter(({ op }) => op === 'choose') : []);
  const [variables, outer, inner]: Value[][] = [[], [], []];
  const choices = [...bound];
  const conditions = [plain(goal)];
  let hasFloats = false;
  for (const term of terms) {
    if (bound.has(term)) continue;
    if (isOpen(term)) variables.push(term);
    else if (term.op === 'float') {
      // SMT-LIB has no way from a float to its bits, so the bits are a variable that is tied to the float.
      variables.push(term);
      conditions.push(floatConstraint(term, vector));
      hasFloats = true;
    } else if (operandsOf(term).some((operand) => bound.has(operand))) {
      bound.add(term);
      inner.push(term);
    } else outer.push(term);
  }
  if (universal) {
    const sorts = choices.map((choice) => `(${nameOf(choice)} ${sortOf(choice)})`).join(' ');
    conditions.push(`(forall (${sorts}) ${withBindings(inner, plain(universal))})`);
  }
  const declarations = variables.map((variable) => `(declare-fun ${nameOf(variable)} () ${sortOf(variable)})\n`).join('');
  const text = `${declarations}(assert ${withBindings(outer, `(and true ${conditions.join('\n')})`)})\n`;
  if (universal) return { logic: hasFloats ? 'ALL' : 'BV', text, variables };
  return { logic: hasFloats ? 'QF_BVFP' : 'QF_BV', text, variables };
}

export function valuesCommand({ variables }: Query): string {
  return variables.length === 0 ? '' : `(get-value (${variables.map(nameOf).join(' ')}))\n`;
}

/** Reads the answer to `valuesCommand`. */
export function readValues({ variables }: Query, answer: string): Map<Value, bigint> {
  const values = new Map<string, bigint>();
  for (const [, name, digits, decimal, truth] of answer.matchAll(/\(\s*(t\d+)\s+(?:#([xb]\w+)|\(_\s+bv(\d+)|(true|false))/g)) {
    values.set(name, BigInt(digits ? `0${digits}` : (decimal ?? truth === 'true')));
  }
  return new Map(variables.map((variable) => [variable, values.get(nameOf(variable)) ?? 0n]));
}
