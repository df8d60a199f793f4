// Shrinks many programs in step, because starting a tool costs as much as running it on hundreds of functions.
import { hash } from 'node:crypto';
import { printProgram, type Program } from '../../compare/program.ts';
import { computeInTime, unlessOutOfTime } from '../../support/deadline.ts';
import type { ProgramSpace } from '../space.ts';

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
  /** How many candidates it takes to make a call of the judge worth its fixed cost. */
  readonly leastBatch?: number;
  /** Asked between rounds. The smallest programs so far are returned. */
  readonly shouldStop?: () => boolean | Promise<boolean>;
  /** Gets the size of the first program after each round. */
  readonly onSmaller?: (instructions: number) => void;
}

/** A round is short after a success, when the next one is likely to be near, and grows with each failure. */
const ROUND = { shortest: 8, longest: 64, instructions: 4000 };

class Descent<F extends Failing> {
  best: F;
  finished = false;
  readonly #space: ProgramSpace;
  readonly #respell: boolean;
  /** Digests of the candidates so far, since many edits lead to the same program. */
  readonly #tried = new Set<string>();
  #candidates: Iterator<Program | undefined>;
  #length = ROUND.shortest;
  /** In the list of candidates: of the latest one, and of the first in the latest round. */
  #position = 0;
  #roundStart = 0;

  constructor(start: F, space: ProgramSpace, respell: boolean) {
    this.best = start;
    this.#space = space;
    this.#respell = respell;
    this.#candidates = this.#list(0);
  }

  /** It goes on from where the last success was, since what failed before that will mostly fail again. Undefined ends a round. */
  *#list(start: number): Iterator<Program | undefined> {
    const { before } = this.best;
    for (const [from, to] of start > 0
      ? [
          [start, Infinity],
          [0, start],
        ]
      : [[0, Infinity]]) {
      this.#position = 0;
      for (const candidate of this.#space.shrink(before)) {
        if (this.#position >= to) break;
        if (this.#position++ >= from) yield candidate;
      }
    }
    yield undefined;
    this.#position = 0;
    if (this.#respell) yield* this.#space.respell?.(before) ?? [];
  }

  next(least: number): Attempt<F>[] {
    const attempts: Attempt<F>[] = [];
    this.#roundStart = this.#position;
    for (let instructions = 0; attempts.length < Math.max(this.#length, least) && instructions < ROUND.instructions;) {
      const { done, value: candidate } = this.#candidates.next();
      this.finished = done === true;
      if (done || (!candidate && attempts.length > 0)) break;
      const digest = candidate && hash('sha1', printProgram(candidate), 'base64');
      if (!candidate || this.#tried.has(digest!)) continue;
      this.#tried.add(digest!);
      attempts.push({ candidate, parent: this.best });
      instructions += this.#space.instructions(candidate);
    }
    return attempts;
  }

  accept(failures: readonly (F | undefined)[]): void {
    let lightest = Infinity;
    for (const failure of failures) {
      const weight = failure ? this.#space.weight(failure.before) : Infinity;
      if (weight < lightest) [lightest, this.best] = [weight, failure!];
    }
    this.#length = lightest === Infinity ? Math.min(this.#length * 2, ROUND.longest) : ROUND.shortest;
    if (lightest === Infinity) return;
    this.finished = false;
    this.#position = this.#roundStart;
    this.#candidates = this.#list(this.#roundStart);
  }
}

/** A locally minimal failure for each start, in order. */
export async function shrinkAll<F extends Failing>(
  space: ProgramSpace,
  starts: readonly F[],
  judge: Judge<F>,
  { respell = false, leastBatch = 0, shouldStop, onSmaller }: ShrinkOptions = {},
): Promise<F[]> {
  const descents = starts.map((start) => new Descent(start, space, respell));
  async function descend(): Promise<void> {
    for (let active = descents; active.length > 0; active = active.filter(({ finished }) => !finished)) {
      if (await shouldStop?.()) return;
      const rounds = computeInTime(() => active.map((descent) => descent.next(leastBatch / active.length)));
      const attempts = rounds.flat();
      const failures = attempts.length > 0 ? [...(await judge(attempts))] : [];
      active.forEach((descent, index) => descent.accept(failures.splice(0, rounds[index].length)));
      onSmaller?.(space.instructions(descents[0].best.before));
    }
  }
  await descend().catch(unlessOutOfTime);
  return descents.map((descent) => descent.best);
}
