// The reference interpreter's word on one input. Nothing is `incorrect` without it.
import type { CoreFunction, Outcome, Trap } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { Interpreter, type Open } from '../../engines/bigint/interpret.ts';
import { anyValue, type Partial } from '../../engines/bigint/partial.ts';
import type { CheckOptions, Comparison } from '../../compare/comparison.ts';
import { buildProgram } from '../settings.ts';

export type Judgement =
  /** It faults whatever the source chooses. */
  | { readonly kind: 'confirmed'; readonly fault: Trap }
  /** Some choice of the source matches the target, or is undefined, or the input is impossible. */
  | { readonly kind: 'cleared'; readonly defined: boolean }
  /** With `fault`, it faults for the choices tried, and a solver may rule out the rest. */
  | { readonly kind: 'undecided'; readonly fault?: Trap; readonly limit?: Trap };

/** How the run of an input ends when every choice is zero. */
export interface Replay {
  readonly outcome: Outcome | Open;
  readonly steps: number;
}

/** Interpreter steps for splitting the choices of one input. */
const SPLITTING_STEPS = 200_000;

const TOO_MANY_CHOICES: Trap = { kind: 'limit', reason: "the source's choices could not all be ruled out" };

export class Judge {
  readonly comparison: Comparison;
  readonly options: CheckOptions;
  /** Interpreter steps so far, by which callers pace themselves. */
  work = 0;
  #program: CoreFunction | undefined;
  #last: (Replay & { readonly witness: Witness }) | undefined;

  constructor(comparison: Comparison, options: CheckOptions) {
    this.comparison = comparison;
    this.options = options;
  }

  /** The comparison as built for the purpose `confirm`. */
  get program(): CoreFunction {
    this.#program ??= buildProgram(this.comparison, 'confirm', this.options).program;
    return this.#program;
  }

  /** It costs nothing for the input that was confirmed last. */
  replay(witness: Witness): Replay {
    if (this.#last?.witness === witness) return this.#last;
    const interpreter = new Interpreter(witness);
    return { outcome: interpreter.run(this.program), steps: interpreter.steps };
  }

  /** For a workgroup, whose runs are long: one run does, if no choice matters on its way, or if too many do. */
  #judgeAtOnce(witness: Witness, mostSteps: number | undefined): Judgement | undefined {
    const interpreter = new Interpreter(witness, { choose: (_, width) => anyValue(width), mostSteps });
    const outcome = interpreter.run(this.program);
    const { steps } = interpreter;
    this.work += steps;
    if (outcome.kind === 'open') return steps > SPLITTING_STEPS ? { kind: 'undecided', limit: TOO_MANY_CHOICES } : undefined;
    if (outcome.kind === 'limit') return { kind: 'undecided', limit: outcome };
    if (outcome.kind !== 'fault') return { kind: 'cleared', defined: outcome.kind === 'return' };
    // With every choice zero, it may end at a fault that this run went past.
    const plain = interpreter.passedDoubt ? this.replay(witness) : { outcome, steps };
    if (plain.outcome.kind !== 'fault') return undefined;
    this.#last = { ...plain, witness };
    return { kind: 'confirmed', fault: plain.outcome };
  }

  /** Rules out the source's choices in sets: all unknown at first, and split on a bit wherever that leaves doubt. */
  judge(witness: Witness, budget = SPLITTING_STEPS, mostSteps?: number): Judgement {
    const atOnce = this.comparison.runsWorkgroup?.(this.options) && this.#judgeAtOnce(witness, mostSteps);
    if (atOnce) return atOnce;
    const first = new Interpreter(witness, { mostSteps });
    const plain = first.run(this.program);
    this.work += first.steps;
    if (plain.kind === 'limit') return { kind: 'undecided', limit: plain };
    if (plain.kind !== 'fault') return { kind: 'cleared', defined: plain.kind === 'return' };
    if (first.choices.length === 0) return { kind: 'confirmed', fault: plain };

    const end = this.work + Math.max(budget, first.steps + 1);
    const pending = [new Map<number, Partial>()];
    for (let fixed = pending.pop(); fixed; fixed = pending.pop()) {
      if (this.work >= end) return { kind: 'undecided', fault: plain };
      const choices = fixed;
      const choose = (choice: number, width: number): Partial => choices.get(choice) ?? anyValue(width);
      const interpreter = new Interpreter(witness, { choose, mostSteps });
      const outcome = interpreter.run(this.program);
      this.work += interpreter.steps + 50;
      if (outcome.kind === 'fault') continue;
      if (outcome.kind === 'limit') return { kind: 'undecided', limit: outcome };
      if (outcome.kind !== 'open') return { kind: 'cleared', defined: outcome.kind === 'return' };
      const { bits, unknown } = choose(outcome.choice, interpreter.choices[outcome.choice]);
      const bit = unknown & -unknown;
      for (const value of [bits | bit, bits])
        pending.push(new Map(choices).set(outcome.choice, { bits: value, unknown: unknown ^ bit }));
    }
    return { kind: 'confirmed', fault: plain };
  }
}
