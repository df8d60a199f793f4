// Guesses at what the source should choose in order to match the target. A wrong guess costs only time.
import { allOnes } from '../../core/integer/bits.ts';
import { constant } from '../../core/language/constant.ts';
import type { Port, Value } from '../../core/language/program.ts';
import { isNegation } from './literals.ts';
import { dependents, operandsOf, type Valuation } from './rewrite.ts';
import { commutes } from './simplify.ts';
import { operatorOf, type Terms } from './terms.ts';

/** For each choice, a term without choices. A choice that is left out is zero. */
export type Instance = ReadonlyMap<Value, Value>;

export const isChoice = ({ op }: Value): boolean => op === 'choose';

/** The source's choices, in order, are those that the target made. */
export function inOrder(t: Terms, order: readonly Value[], targetChoices: Port): Instance {
  const dependent = dependents(order, isChoice);
  const drawn = order.filter((term) => term.detail === targetChoices && !dependent.has(term));
  const instance = new Map<Value, Value>();
  let next = 0;
  for (const choice of order.filter(isChoice)) {
    const count = Math.ceil(choice.width / targetChoices.width);
    const parts = drawn.slice(next, next + count);
    next += count;
    if (parts.length > 0) instance.set(choice, t.zext(t.join(parts), choice.width));
  }
  return instance;
}

/** What the operands of `term` should be for it to equal `wanted`, as far as that is plain to see. */
function wishesFor(t: Terms, term: Value, wanted: Value, dependent: ReadonlySet<Value>): [Value, Value][] {
  const [a, b, c] = operandsOf(term);
  if (wanted.bits === undefined && operatorOf(term) === operatorOf(wanted)) {
    const others = operandsOf(wanted);
    if (commutes(term) && (a === others[1] || b === others[0])) others.unshift(...others.splice(1, 1));
    const fits = (operand: Value, index: number): boolean =>
      operand.width === others[index].width &&
      (dependent.has(operand) || operand === others[index] || operand.bits !== undefined);
    if (operandsOf(term).every(fits)) return operandsOf(term).map((operand, index) => [operand, others[index]]);
  }
  const [open, other] = dependent.has(a) ? [a, b] : [b, a];
  const known = other && !dependent.has(other) ? other : constant(term.width, 0);
  switch (term.op) {
    case 'select':
      return [
        [b, wanted],
        [c, wanted],
      ];
    case 'and':
    case 'or':
      return [
        [a, wanted],
        [b, wanted],
      ];
    case 'xor':
      return [[open, t.xor(wanted, known)]];
    case 'add':
      return [[open, t.sub(wanted, known)]];
    case 'sub':
      return [[open, open === a ? t.add(wanted, known) : t.sub(known, wanted)]];
    case 'zext':
    case 'sext':
      return [[a, t.extract(wanted, 0, a.width)]];
    case 'concat':
      return [
        [a, t.extract(wanted, b.width, a.width)],
        [b, t.extract(wanted, 0, b.width)],
      ];
    case 'extract':
      return [[a, t.shl(t.zext(wanted, a.width), term.index)]];
    default:
      return [];
  }
}

/** Wherever something that the source chose is compared with something that it did not, they should be equal. */
export function byMatching(t: Terms, order: readonly Value[]): Instance {
  const dependent = dependents(order, isChoice);
  const instance = new Map<Value, Value>();
  const settledBits = new Map<Value, bigint>();
  const settle = (choice: Value, low: number, wanted: Value): void => {
    const [bits, settled] = [allOnes(wanted.width) << BigInt(low), settledBits.get(choice) ?? 0n];
    if ((bits & settled) !== 0n) return;
    settledBits.set(choice, bits | settled);
    instance.set(choice, t.or(t.shl(t.zext(wanted, choice.width), low), instance.get(choice) ?? 0));
  };
  const compares = (term: Value): boolean =>
    (term.op === 'eq' || (term.op === 'xor' && term.width === 1 && !isNegation(term))) &&
    dependent.has(term.a!) !== dependent.has(term.b!);
  // The two sides' results are compared last, and seldom is one of them a constant.
  const withConstant = ({ b }: Value): number => Number(b!.bits !== undefined);
  const comparisons = order.filter(compares).sort((x, y) => withConstant(y) - withConstant(x) || x.id - y.id);
  const wishes = comparisons.map(({ a, b }): [Value, Value] => (dependent.has(a!) ? [a!, b!] : [b!, a!]));
  const visited = new Set<Value>();
  for (let wish = wishes.pop(); wish; wish = wishes.pop()) {
    const [term, wanted] = wish;
    if (!dependent.has(term) || visited.has(term)) continue;
    visited.add(term);
    if (isChoice(term)) settle(term, 0, wanted);
    else if (term.op === 'extract' && isChoice(term.a!)) settle(term.a!, term.index, wanted);
    else wishes.push(...wishesFor(t, term, wanted, dependent));
  }
  return instance;
}

/** Turns the choices that served on one input into the last terms that had those values there. */
export function byValue(order: readonly Value[], choices: ReadonlyMap<Value, bigint>, of: Valuation): Instance {
  const dependent = dependents(order, isChoice);
  const terms = new Map<string, Value>();
  for (const term of order) if (!dependent.has(term) && term.width > 1) terms.set(`${term.width} ${of(term)}`, term);
  return new Map(
    [...choices].map(([choice, bits]) => [choice, terms.get(`${choice.width} ${bits}`) ?? constant(choice.width, bits)]),
  );
}
