// Finds terms that are equal on sample inputs, proves them equal from the inputs upwards, and merges them. Two versions of
// a program then share all but their last differences, which is far easier on a solver than both of them whole.
import { allOnes } from '../../core/integer/bits.ts';
import type { Value } from '../../core/language/program.ts';
import { isFree, Rewriting, subterms, type Valuation, valuate } from './rewrite.ts';
import { type Context, solve, valuesUnder } from './satisfy.ts';
import type { Budget } from './solver.ts';
import { operatorOf } from './terms.ts';

const SAMPLES = 24;
const MAX_TERMS = 20_000;
const SECONDS_PER_EVALUATION = 3e-7;
/** No one pair may use up the time. */
const SHARE_PER_PAIR = 1 / 6;

function sample(order: readonly Value[], seed: number): Valuation {
  let state = BigInt(seed);
  const next = (): bigint => {
    state = (state * 0x5851f42d4c957f2dn + 0x14057b7ef767814fn) & allOnes(64);
    return state >> 32n;
  };
  const draw = (width: number): bigint => {
    let bits = 0n;
    for (let filled = 0; filled < width; filled += 32) bits = (bits << 32n) | next();
    // Flags such as poison are mostly clear, and numbers are often small.
    if (width === 1) return bits % 8n === 0n ? 1n : 0n;
    return (bits & allOnes(width)) >> (next() % 2n === 0n ? 0n : next() % BigInt(width));
  };
  const drawn = new Map<string, bigint>();
  return valuate(order, (term, of) => {
    if (!isFree(term)) return undefined;
    const place = term.a ? `${operatorOf(term)} ${of(term.a)} ${of(term.b!)}` : operatorOf(term);
    if (!drawn.has(place)) drawn.set(place, draw(term.width));
    return drawn.get(place);
  });
}

/** A condition that is equivalent to `goal`. */
export async function sweep(context: Context, goal: Value, budget: Budget): Promise<Value> {
  const { t } = context;
  const order = subterms([goal]);
  if (order.length > MAX_TERMS) return goal;
  const samples = Array.from({ length: SAMPLES }, (_, seed) => sample(order, seed));
  budget.spend(order.length * SAMPLES * SECONDS_PER_EVALUATION);
  const counterexamples: Valuation[] = [];
  const classes = new Map<string, Value[]>();
  const rewriting = new Rewriting(t);

  for (const term of order) {
    const rebuilt = rewriting.rebuild(term);
    rewriting.set(term, rebuilt);
    const values = samples.map((of) => of(term));
    // What hardly varies looks like much else.
    if (budget.seconds <= 0 || term.width === 1 || values.every((value) => value === values[0])) continue;
    const signature = `${term.width} ${values}`;
    if (!classes.has(signature)) classes.set(signature, []);
    const alike = classes.get(signature)!;
    const twin = alike.find((other) => counterexamples.every((of) => of(other) === of(term)));
    const differ = twin && t.ne(rebuilt, rewriting.resultOf(twin));
    const answer = differ && (await solve(context, differ, budget.share(SHARE_PER_PAIR), { abstract: true }));
    if (answer?.status === 'unknown') budget.spend(order.length * SECONDS_PER_EVALUATION);
    if (answer?.status === 'unsat') rewriting.set(term, rewriting.resultOf(twin!));
    else alike.push(term);
    if (answer?.status === 'sat') counterexamples.push(valuesUnder(order, answer.model));
  }
  return rewriting.resultOf(goal);
}
