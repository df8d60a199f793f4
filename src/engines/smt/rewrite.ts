// Passes over terms. None recurses, because unrolled loops make deep terms.
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import type { Port, Value } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { literalsOf } from './literals.ts';
import type { Terms } from './terms.ts';

export const isFree = ({ op }: Value): boolean => op === 'input' || op === 'choose';

export function operandsOf({ a, b, c }: Value): Value[] {
  if (!a) return [];
  if (!b) return [a];
  return c ? [a, b, c] : [a, b];
}

/** All that the roots are made of, other than constants, with operands first. */
export function subterms(roots: readonly Value[], isLeaf?: (term: Value) => boolean): Value[] {
  const found = new Set(roots.filter((root) => root.bits === undefined));
  for (const term of found) {
    if (!isLeaf?.(term)) for (const operand of operandsOf(term)) if (operand.bits === undefined) found.add(operand);
  }
  return [...found].sort((a, b) => a.id - b.id);
}

/** The terms of `order`, which has operands first, that are or contain a source. */
export function dependents(order: readonly Value[], isSource: (term: Value) => boolean): Set<Value> {
  const found = new Set<Value>();
  for (const term of order) if (isSource(term) || operandsOf(term).some((operand) => found.has(operand))) found.add(term);
  return found;
}

/** What a fixed input has at keys that may depend on choices. */
export function inputUnder(t: Terms, witness: Witness, port: Port, first: Value, second: Value): Value {
  if (first.bits !== undefined && second.bits !== undefined) {
    return constant(port.width, witness.get(port, first.bits, second.bits));
  }
  return witness
    .entries()
    .filter((entry) => entry.port.name === port.name)
    .reduce(
      (rest, { keys, value }) => t.select(t.and(t.eq(first, keys[0]), t.eq(second, keys[1])), constant(port.width, value), rest),
      constant(port.width, 0),
    );
}

/** Builds terms again, one at a time and operands first, so that any of them can be replaced on the way. */
export class Rewriting {
  readonly #t: Terms;
  readonly #results = new Map<Value, Value>();

  constructor(t: Terms) {
    this.#t = t;
  }

  resultOf(term: Value): Value {
    return this.#results.get(term) ?? term;
  }

  rebuild(term: Value): Value {
    const [a, b, c] = operandsOf(term).map((operand) => this.resultOf(operand));
    return a === term.a && b === term.b && c === term.c ? term : this.#t.apply(term, a, b, c);
  }

  set(term: Value, result: Value): void {
    if (result !== term) this.#results.set(term, result);
  }
}

export function substitute(t: Terms, root: Value, replacement: (term: Value) => Value | undefined): Value {
  const rewriting = new Rewriting(t);
  for (const term of subterms([root])) rewriting.set(term, replacement(term) ?? rewriting.rebuild(term));
  return rewriting.resultOf(root);
}

function propagateOnce(t: Terms, goal: Value): Value {
  const forced = literalsOf(goal);
  if (!forced) return FALSE;
  const rewriting = new Rewriting(t);
  let result = TRUE;
  for (const term of subterms([...forced.keys()])) {
    const rebuilt = rewriting.rebuild(term);
    const value = forced.get(term);
    if (value) result = t.and(result, t.eq(rebuilt, value));
    rewriting.set(term, value ?? rebuilt);
  }
  return result;
}

const PROPAGATION_ROUNDS = 4;

/** An equivalent condition, in which each thing that `goal` forces has simplified the others. */
export function propagate(t: Terms, goal: Value): Value {
  for (let round = 0; round < PROPAGATION_ROUNDS && goal.bits === undefined; round++) {
    const earlier = goal;
    goal = propagateOnce(t, goal);
    if (goal === earlier) break;
  }
  return goal;
}

export type Valuation = (term: Value) => bigint;

/** Evaluates `order`, which has operands first. `given` answers for the free terms, and may for others. */
export function valuate(order: readonly Value[], given: (term: Value, of: Valuation) => bigint | undefined): Valuation {
  const values = new Map<Value, bigint>();
  const of = (term: Value | undefined): bigint => (term && (term.bits ?? values.get(term))) ?? 0n;
  for (const term of order) {
    values.set(term, given(term, of) ?? (isFree(term) ? 0n : evaluate(term, of(term.a), of(term.b), of(term.c))));
  }
  return of;
}
