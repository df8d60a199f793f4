// The solver engine's interface: what a core program does on all inputs, or on one input with all choices.
import { computeInTime } from '../../support/deadline.ts';
import type { CoreFunction, Port, Trap } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { satisfyForAllChoices } from './choices.ts';
import { endsWith, type Event, execute, LOOP_CUT, TOO_LARGE } from './execute.ts';
import { subterms } from './rewrite.ts';
import { type Model, type Satisfaction, valuesUnder } from './satisfy.ts';
import type { Budget, Solver } from './solver.ts';
import { Terms } from './terms.ts';

export interface SearchOptions {
  readonly solver: Solver;
  readonly budget: Budget;
  /** The port from which the target takes its choices. The source's are often best made alike. */
  readonly targetChoices: Port;
  /** Fixes the input. */
  readonly witness?: Witness;
  /** Why nothing can be proved, if that is known, so that only a fault is looked for. */
  readonly hasLimit?: string;
}

export type Finding =
  /** On every input, some choices lead to neither a fault nor a limit. */
  | { readonly kind: 'clean' }
  /** On this input, all choices lead to a fault. */
  | { readonly kind: 'fault'; readonly witness: Witness }
  /** `isApproximate`: what stands in the way is a limit of the program's own. */
  | { readonly kind: 'open'; readonly reason: string; readonly isApproximate: boolean };

/** The pace of symbolic execution, in the units of its `work`. */
const WORK_PER_SECOND = 2e6;
const FIRST_TRY_WORK = 150_000;
const TRIPS = [1, 4, 16, 64, 512];
const MAX_WORK = 8e6;

const isCut = ({ trap }: Event): boolean => trap === LOOP_CUT || trap === TOO_LARGE;

class Unrolling {
  readonly t = new Terms();
  readonly events: readonly Event[];
  readonly #options: SearchOptions;

  constructor(program: CoreFunction, options: SearchOptions, trips: number, mostWork: number) {
    const { budget, witness } = options;
    const affordable = Math.min(mostWork, (budget.seconds / 2) * WORK_PER_SECOND);
    const { events, work } = computeInTime(() => execute(this.t, program, { trips, work: affordable, witness }));
    budget.spend(work / WORK_PER_SECOND);
    this.events = events;
    this.#options = options;
  }

  /** An input on which every run ends with a trap that is `wanted`, or returns if `orReturns`. */
  reach(wanted: (trap: Trap) => boolean, orReturns = false): Promise<Satisfaction> {
    const { solver, budget, targetChoices } = this.#options;
    const goal = endsWith(this.t, this.events, ({ trap }) => wanted(trap), orReturns);
    return satisfyForAllChoices({ t: this.t, solver }, goal, budget, targetChoices);
  }

  trapUnder(model: Model): Trap | undefined {
    const of = valuesUnder(subterms(this.events.map(({ condition }) => condition)), model);
    return this.events.find(({ condition }) => of(condition) === 1n)?.trap;
  }
}

/** Most programs unroll completely at little cost. The others are unrolled further and further. */
function* unrollings(program: CoreFunction, options: SearchOptions): Generator<Unrolling> {
  const whole = new Unrolling(program, options, TRIPS.at(-1)!, FIRST_TRY_WORK);
  if (!whole.events.some(isCut)) return yield whole;
  // Few of these can be proved, so they do not get all the time.
  const budget = options.budget.share(1 / 2);
  for (const trips of TRIPS) {
    const unrolling = new Unrolling(program, { ...options, budget }, trips, MAX_WORK);
    yield unrolling;
    if (budget.seconds <= 0 || unrolling.events.at(-1)?.trap === TOO_LARGE) return;
  }
}

export async function findFault(program: CoreFunction, options: SearchOptions): Promise<Finding> {
  let limit = options.hasLimit;
  let cut: string | undefined;
  const open = (reason: string): Finding => ({
    kind: 'open',
    reason: limit ?? cut ?? reason,
    isApproximate: limit !== undefined,
  });
  for (const unrolling of unrollings(program, options)) {
    const isWhole = !unrolling.events.some(isCut);
    if (isWhole) cut = undefined;
    let answer: Satisfaction | undefined;
    if (limit === undefined) {
      answer = await unrolling.reach(({ kind }) => kind !== 'discard');
      if (answer.status === 'unsat') return { kind: 'clean' };
      if (answer.status === 'unknown') return open(answer.reason);
      const trap = unrolling.trapUnder(answer.model)!;
      if (trap === LOOP_CUT || trap === TOO_LARGE) cut ??= trap.reason;
      else if (trap.kind === 'limit') limit = trap.reason;
      // With other choices, an input that faults may reach a limit instead.
      const mayMix = unrolling.t.hasChoices && unrolling.events.some((event) => event.trap.kind === 'limit');
      if (trap.kind === 'limit' || mayMix) answer = undefined;
    }
    answer ??= await unrolling.reach(({ kind }) => kind === 'fault');
    if (answer.status === 'sat') return { kind: 'fault', witness: answer.model.witness };
    if (answer.status === 'unknown') return open(answer.reason);
    if (isWhole) break;
  }
  return open("some of the source's choices cannot be followed");
}

/** Whether on some input no choices lead to a `discard`. Undefined if that is not known. */
export async function isEverDefined(program: CoreFunction, options: SearchOptions): Promise<boolean | undefined> {
  for (const unrolling of unrollings(program, options)) {
    const answer = await unrolling.reach(({ kind }) => kind !== 'discard', true);
    if (answer.status !== 'sat') return answer.status === 'unsat' ? false : undefined;
    if (unrolling.trapUnder(answer.model)?.kind !== 'limit') return true;
  }
  return undefined;
}
