// Looks for an input on which a condition holds whatever the source chooses.
//
// It must hold for any particular way of choosing too, so each instance narrows the search and none needs a quantifier.
import { constant, TRUE } from '../../core/language/constant.ts';
import type { Port, Value } from '../../core/language/program.ts';
import { byMatching, byValue, inOrder, type Instance, isChoice } from './instances.ts';
import { dependents, inputUnder, propagate, Rewriting, substitute, subterms } from './rewrite.ts';
import { type Context, type Model, type Satisfaction, solve, valuesUnder } from './satisfy.ts';
import { type Budget, unknown } from './solver.ts';
import { satisfy } from './strategy.ts';
import type { Terms } from './terms.ts';

/** After this many instances that did not settle it, the solver gets the quantifier. */
const ROUNDS_BEFORE_QUANTIFIER = 3;
const MAX_ROUNDS = 64;

function withInputFixed(t: Terms, order: readonly Value[], goal: Value, { witness }: Model): Value {
  const rewriting = new Rewriting(t);
  for (const term of order) {
    const keys = term.op === 'input' ? [term.a!, term.b!].map((key) => rewriting.resultOf(key)) : undefined;
    rewriting.set(term, keys ? inputUnder(t, witness, term.detail as Port, keys[0], keys[1]) : rewriting.rebuild(term));
  }
  return rewriting.resultOf(goal);
}

export async function satisfyForAllChoices(
  context: Context,
  condition: Value,
  budget: Budget,
  targetChoices: Port,
): Promise<Satisfaction> {
  const { t } = context;
  const order = subterms([condition]);
  if (!order.some(isChoice)) return satisfy(context, condition, budget);
  const instantiate = (instance: Instance): Value => {
    const chosen = (term: Value): Value | undefined =>
      isChoice(term) ? (instance.get(term) ?? constant(term.width, 0)) : undefined;
    return propagate(t, substitute(t, condition, chosen));
  };
  const guesses: Value[] = [];
  for (const instance of [byMatching(t, order), inOrder(t, order, targetChoices), new Map()]) {
    guesses.push(instantiate(instance));
    if (guesses.at(-1)!.bits === 0n) return { status: 'unsat' };
  }
  const quantifiable = ![...dependents(order, isChoice)].some(({ op }) => op === 'input' || op === 'float');

  let narrowed = TRUE;
  let next = guesses[0];
  for (let round = 0, learnt = 0; round < MAX_ROUNDS; round++) {
    narrowed = t.and(narrowed, next);
    const exact =
      quantifiable && learnt === ROUNDS_BEFORE_QUANTIFIER
        ? await solve(context, narrowed, budget.share(1 / 2), { universal: condition })
        : undefined;
    const found = exact && exact.status !== 'unknown' ? exact : await satisfy(context, narrowed, budget);
    if (found.status !== 'sat') return found;
    const excludesModel = (instance: Value): boolean => valuesUnder(subterms([instance]), found.model)(instance) === 0n;
    const guess = guesses.find(excludesModel);
    if (guess) {
      next = guess;
      continue;
    }
    const escape = await satisfy(context, t.not(withInputFixed(t, order, condition, found.model)), budget);
    if (escape.status !== 'sat') return escape.status === 'unsat' ? found : escape;
    next = instantiate(byValue(order, escape.model.choices, valuesUnder(order, found.model)));
    learnt++;
  }
  return unknown("the source's choices could not all be ruled out");
}
