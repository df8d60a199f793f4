// A target that comes back to a state it was in never ends, and the source did. Running out of steps shows nothing.
import type { Builder } from '../../../core/builder/builder.ts';
import type { Value, Variable } from '../../../core/language/program.ts';
import { mismatch, Reason } from '../../../model/outcomes.ts';
import type { BasicBlock } from '../../ir.ts';
import { hasEffects } from '../../instructions.ts';

const ENDLESS = mismatch(Reason.returnDomain, 'loops for ever');
const NO_LOOP = 0;

/** While only one loop's back edges are taken and nothing has effects, its phis are the whole state. */
export class EndlessLoops {
  readonly #b: Builder;
  /** How many of the blocks before each position have effects. */
  readonly #effectsBefore = [0];
  readonly #loop: Variable;
  readonly #trips: Variable;
  readonly #saved = new Map<number, Variable[]>();

  constructor(b: Builder, blocks: readonly BasicBlock[]) {
    this.#b = b;
    this.#loop = b.variable(32, NO_LOOP);
    this.#trips = b.variable(32);
    for (const { instructions } of blocks) {
      const acts = instructions.some(
        (instruction) => instruction.opcode === 'alloca' || instruction.call || (!instruction.labels && hasEffects(instruction)),
      );
      this.#effectsBefore.push(this.#effectsBefore.at(-1)! + Number(acts));
    }
  }

  /** The state is saved after each power of two of trips, so that any cycle is seen in the end. */
  goBack(from: number, header: number, phis: readonly Value[]): void {
    const b = this.#b;
    if (this.#effectsBefore[from + 1] > this.#effectsBefore[header]) return b.set(this.#loop, NO_LOOP);
    if (!this.#saved.has(header))
      this.#saved.set(
        header,
        phis.map(({ width }) => b.variable(width)),
      );
    const saved = this.#saved.get(header)!;
    const continues = b.eq(b.get(this.#loop), header + 1);
    b.trapIf(b.all(continues, ...phis.map((value, index) => b.eq(value, b.get(saved[index])))), ENDLESS);
    const trips = b.select(continues, b.add(b.get(this.#trips), 1), 1);
    b.when(b.eq(b.and(trips, b.sub(trips, 1)), 0), () => phis.forEach((value, index) => b.set(saved[index], value)));
    b.set(this.#trips, trips);
    b.set(this.#loop, header + 1);
  }
}
