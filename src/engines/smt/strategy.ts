// Shares the solver's time among the ways to decide a condition, the cheapest first.
import type { Value } from '../../core/language/program.ts';
import { propagate, subterms } from './rewrite.ts';
import { type Context, isHard, type Satisfaction, solve } from './satisfy.ts';
import type { Budget } from './solver.ts';
import { sweep } from './sweep.ts';

const SECONDS_PER_PROPAGATED_TERM = 8e-6;

async function solveRoughlyFirst(context: Context, goal: Value, budget: Budget): Promise<Satisfaction> {
  const rough = subterms([goal]).some(isHard) ? await solve(context, goal, budget.share(1 / 2), { abstract: true }) : undefined;
  return rough && rough.status !== 'unknown' ? rough : solve(context, goal, budget);
}

export async function satisfy(context: Context, condition: Value, budget: Budget): Promise<Satisfaction> {
  budget.spend(subterms([condition]).length * SECONDS_PER_PROPAGATED_TERM);
  const goal = propagate(context.t, condition);
  const quick = await solveRoughlyFirst(context, goal, budget.share(1 / 12));
  if (quick.status !== 'unknown' || budget.seconds <= 0) return quick;
  return solveRoughlyFirst(context, propagate(context.t, await sweep(context, goal, budget.share(1 / 3))), budget);
}
