// Decides whether a condition can hold. The solver is told little at first, and more when its answer turns out wrong.
import { populationCount } from '../../core/integer/bits.ts';
import { FALSE, TRUE } from '../../core/language/constant.ts';
import { type FloatOperation, HALF } from '../../core/float/formats.ts';
import type { Port, Value } from '../../core/language/program.ts';
import { Witness } from '../../core/language/witness.ts';
import { isFree, operandsOf, subterms, type Valuation, valuate } from './rewrite.ts';
import { commutes } from './simplify.ts';
import { queryOf, readValues } from './smtlib.ts';
import { type Budget, OUT_OF_TIME, type Solver, type Unknown, unknown } from './solver.ts';
import { operatorOf, type Terms } from './terms.ts';

export interface Context {
  readonly t: Terms;
  readonly solver: Solver;
}

export interface Model {
  readonly witness: Witness;
  readonly choices: ReadonlyMap<Value, bigint>;
}

export type Satisfaction = { readonly status: 'sat'; readonly model: Model } | { readonly status: 'unsat' } | Unknown;

/** What a query costs before the solver starts to search, which the solver's own count of work leaves out. */
const SECONDS_PER = { query: 0.003, gate: 1e-6 };
/** Up to this many applications of one operator are related to each other from the start. */
const EAGER_APPLICATIONS = 12;

/** Operations whose circuits a solver cannot compare. Often it is enough to know that they are functions. */
export function isHard({ op, width, b }: Value): boolean {
  if (op === 'float') return true;
  if (width <= 8) return false;
  if (op === 'mul') return b!.bits === undefined || populationCount(b!.bits ^ (b!.bits << 1n)) > 4;
  return op === 'umulh' || op === 'smulh' || op === 'udiv' || op === 'urem' || op === 'sdiv' || op === 'srem';
}

/** Its circuit grows with the range of the exponent, so that it is only ever an unknown function. */
function isWideRemainder({ op, detail }: Value): boolean {
  return op === 'float' && (detail as FloatOperation).kind === 'remainder' && (detail as FloatOperation).format !== HALF;
}

function gatesIn(term: Value): number {
  const width = term.a?.width ?? 0;
  if (term.op === 'extract' || term.op === 'concat' || term.op === 'zext' || term.op === 'sext') return 1;
  return isHard(term) ? width * width : Math.max(width, term.width);
}

export function valuesUnder(order: readonly Value[], { witness, choices }: Model): Valuation {
  return valuate(order, (term, of) =>
    term.op === 'input' ? witness.get(term.detail as Port, of(term.a!), of(term.b!)) : choices.get(term),
  );
}

/** Where the solver gave one port two values at the same keys, the first counts. */
function modelOf(order: readonly Value[], values: ReadonlyMap<Value, bigint>): Model {
  const witness = new Witness();
  const settled = new Set<string>();
  valuate(order, (term, of) => {
    if (term.op !== 'input') return term.op === 'choose' ? values.get(term) : undefined;
    const [port, first, second] = [term.detail as Port, of(term.a!), of(term.b!)];
    const place = `${port.name} ${first} ${second}`;
    if (values.has(term) && !settled.has(place)) witness.set(port, first, second, values.get(term)!);
    if (values.has(term)) settled.add(place);
    return witness.get(port, first, second);
  });
  return { witness, choices: new Map([...values].filter(([term]) => term.op === 'choose')) };
}

/** Equal operands give equal results. */
function congruence(t: Terms, x: Value, y: Value): Value {
  const agree = (operands: Value[]): Value => t.all(...operandsOf(x).map((operand, index) => t.eq(operand, operands[index])));
  const [a, b, ...rest] = operandsOf(y);
  const same = t.or(agree(operandsOf(y)), commutes(x) ? agree([b, a, ...rest]) : FALSE);
  return same.bits === 0n ? TRUE : t.or(t.not(same), t.eq(x, y));
}

function groupBy(terms: readonly Value[], keyOf: (term: Value) => string): Value[][] {
  const groups = new Map<string, Value[]>();
  for (const term of terms) {
    const key = keyOf(term);
    if (!groups.get(key)?.push(term)) groups.set(key, [term]);
  }
  return [...groups.values()];
}

function eagerLemmas(t: Terms, applications: readonly Value[]): Value[] {
  return groupBy(applications, operatorOf)
    .filter((group) => group.length <= EAGER_APPLICATIONS)
    .flatMap((group) => group.flatMap((x, index) => group.slice(0, index).map((y) => congruence(t, x, y))));
}

function brokenLemmas(t: Terms, applications: readonly Value[], of: Valuation): Value[] {
  const placeOf = (term: Value): string => {
    const [a, b, c] = operandsOf(term).map(of);
    return `${operatorOf(term)} ${commutes(term) && a > b ? [b, a] : [a, b]} ${c}`;
  };
  return groupBy(applications, placeOf).flatMap(([first, ...others]) =>
    others.filter((other) => of(other) !== of(first)).map((other) => congruence(t, first, other)),
  );
}

export interface Approach {
  /** Treats the hard operations as unknown functions. */
  readonly abstract?: boolean;
  /** A condition that must hold too, for all of its choices. The model is then not checked against it. */
  readonly universal?: Value;
}

/** Every model that this returns has been checked by evaluation. */
export async function solve({ t, solver }: Context, goal: Value, budget: Budget, approach: Approach = {}): Promise<Satisfaction> {
  const { abstract = false, universal } = approach;
  if (goal.bits === 0n) return { status: 'unsat' };
  if (goal.bits === 1n && !universal) return { status: 'sat', model: { witness: new Witness(), choices: new Map() } };
  const isOpen = (term: Value): boolean => isFree(term) || isWideRemainder(term) || (abstract && isHard(term));
  const order = subterms(universal ? [goal, universal] : [goal]);
  const applications = order.filter((term) => term.op !== 'choose' && isOpen(term));
  const gates = order.reduce((count, term) => count + (isOpen(term) ? 0 : gatesIn(term)), 0);
  const cost = SECONDS_PER.query + gates * SECONDS_PER.gate;
  let lemmas = cost < budget.seconds ? eagerLemmas(t, applications) : [];
  for (let told = goal; cost < budget.seconds;) {
    budget.spend(cost);
    told = lemmas.reduce((all, lemma) => t.and(all, lemma), told);
    const query = queryOf(told, isOpen, universal);
    const answer = await solver(query, budget.seconds);
    budget.spend(answer.seconds);
    if (answer.status !== 'sat') return answer;
    const values = readValues(query, answer.values);
    const model = modelOf(order, values);
    const holds = valuesUnder(order, model)(goal) === 1n;
    if (holds && !universal) return { status: 'sat', model };
    lemmas = brokenLemmas(
      t,
      applications,
      valuate(order, (term) => values.get(term)),
    );
    if (lemmas.length > 0) continue;
    if (holds) return { status: 'sat', model };
    return unknown(order.some(isWideRemainder) ? 'a remainder of floats is approximated' : "the solver's model does not hold");
  }
  return unknown(OUT_OF_TIME);
}
