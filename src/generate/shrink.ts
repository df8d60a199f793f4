// Shrinks many programs in step, because starting a tool costs as much as running it on hundreds of functions.
import type { Program } from '../check/program.ts';
import type { ProgramSpace } from './space.ts';

export interface Failing {
  readonly before: Program;
}

export interface Attempt<F extends Failing> {
  readonly candidate: Program;
  /** What the candidate was shrunk from. */
  readonly parent: F;
}

/** For each attempt, its failure if that is still the parent's. */
export type Judge<F extends Failing> = (attempts: readonly Attempt<F>[]) => Promise<readonly (F | undefined)[]>;

export interface ShrinkOptions {
  /** Also try other operations in place of the present ones, which helps to group faults. */
  readonly respell?: boolean;
  /** Asked between rounds. The smallest programs so far are returned. */
  readonly shouldStop?: () => boolean;
}

const CANDIDATES_PER_ROUND = 32;
const INSTRUCTIONS_PER_ROUND = 4000;

class Descent<F extends Failing> {
  best: F;
  finished = false;
  readonly #space: ProgramSpace;
  readonly #respell: boolean;
  #candidates: Iterator<Program>;

  constructor(start: F, space: ProgramSpace, respell: boolean) {
    this.best = start;
    this.#space = space;
    this.#respell = respell;
    this.#candidates = this.#list();
  }

  *#list(): Iterator<Program> {
    yield* this.#space.shrink(this.best.before);
  }

  next(): Attempt<F>[] {
    const attempts: Attempt<F>[] = [];
    for (let instructions = 0; attempts.length < CANDIDATES_PER_ROUND && instructions < INSTRUCTIONS_PER_ROUND; ) {
      const { done, value: candidate } = this.#candidates.next();
      if (done) break;
      attempts.push({ candidate, parent: this.best });
      instructions += this.#space.instructions(candidate);
    }
    if (attempts.length === 0 && this.#respell && !this.finished) {
      for (const candidate of this.#space.respell?.(this.best.before) ?? []) attempts.push({ candidate, parent: this.best });
      this.finished = true;
    } else this.finished = attempts.length === 0;
    return attempts;
  }

  accept(failures: readonly (F | undefined)[]): void {
    let lightest = Infinity;
    for (const failure of failures) {
      const weight = failure ? this.#space.weight(failure.before) : Infinity;
      if (weight < lightest) [lightest, this.best] = [weight, failure!];
    }
    if (lightest === Infinity) return;
    this.finished = false;
    this.#candidates = this.#list();
  }
}

/** A locally minimal failure for each start, in order. */
export async function shrinkAll<F extends Failing>(
  space: ProgramSpace,
  starts: readonly F[],
  judge: Judge<F>,
  { respell = false, shouldStop }: ShrinkOptions = {},
): Promise<F[]> {
  const descents = starts.map((start) => new Descent(start, space, respell));
  for (let active = descents; active.length > 0 && !shouldStop?.(); active = active.filter(({ finished }) => !finished)) {
    const rounds = active.map((descent) => descent.next());
    const attempts = rounds.flat();
    const failures = attempts.length > 0 ? await judge(attempts) : [];
    let position = 0;
    active.forEach((descent, index) => descent.accept(failures.slice(position, (position += rounds[index].length))));
  }
  return descents.map((descent) => descent.best);
}
