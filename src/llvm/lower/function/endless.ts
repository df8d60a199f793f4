// A run that comes back to a state it was in never ends. Running out of steps shows nothing.
import type { Builder } from '../../../core/builder/builder.ts';
import { FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value, Variable } from '../../../core/language/program.ts';
import { Deed, isRuledOut } from '../../../model/calls/deeds.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { mismatch, Reason, undefinedIf } from '../../../model/outcomes.ts';
import { type BasicBlock, findAttribute, type LlvmModule } from '../../ir.ts';
import { hasEffects } from '../../instructions.ts';
import { elementsOf } from '../../metadata.ts';
import type { Context } from '../instructions/operation.ts';

const ENDLESS = mismatch(Reason.returnDomain, 'loops for ever');
const NO_LOOP = 0;

function promisesProgress(module: LlvmModule, latch: BasicBlock): boolean {
  return elementsOf(module, latch.instructions.at(-1)!.metadata?.get('llvm.loop')).some((property) => {
    const [name] = elementsOf(module, property);
    return name?.kind === 'string' && name.value === 'llvm.loop.mustprogress';
  });
}

/** While only one loop's back edges are taken and nothing has effects, its phis are the whole state. */
export class EndlessLoops {
  readonly #context: Context;
  readonly #b: Builder;
  readonly #blocks: readonly BasicBlock[];
  /** How many of the blocks before each position have effects. */
  readonly #effectsBefore = [0];
  readonly #loop: Variable;
  readonly #trips: Variable;
  readonly #saved = new Map<number, Variable[]>();

  /** The blocks are in reverse postorder. */
  constructor(context: Context, blocks: readonly BasicBlock[]) {
    const { b } = context;
    this.#context = context;
    this.#b = b;
    this.#blocks = blocks;
    this.#loop = b.variable(32, NO_LOOP);
    this.#trips = b.variable(32);
    for (const { instructions } of blocks) {
      const acts = instructions.some(
        (instruction) => instruction.opcode === 'alloca' || instruction.call || (!instruction.labels && hasEffects(instruction)),
      );
      this.#effectsBefore.push(this.#effectsBefore.at(-1)! + Number(acts));
    }
  }

  /** LLVM lets the promise of any loop or function around the loop count, and LangRef only the nearest. */
  #mustProgress(from: number, header: number): Value {
    const { b, side, module, fn } = this.#context;
    if (findAttribute(fn.attributes.function, 'mustprogress') || promisesProgress(module, this.#blocks[from])) return TRUE;
    if (!side.policy.mayDoMore) return FALSE;
    const headers = new Set(this.#blocks.slice(0, header + 1).map(({ name }) => name));
    const isEnclosed = this.#blocks
      .slice(header)
      .some((latch) => promisesProgress(module, latch) && latch.instructions.at(-1)!.labels?.some((to) => headers.has(to)));
    return isEnclosed ? TRUE : isRuledOut(b, side, Deed.stalls);
  }

  #neverEnd(from: number, header: number): void {
    const { b, side } = this.#context;
    undefinedIf(b, side, isRuledOut(b, side, Deed.neverReturns), 'loops for ever although it is willreturn');
    undefinedIf(b, side, this.#mustProgress(from, header), 'loops for ever although it must make progress');
    if (side.role === 'target') b.trapIf(b.ne(b.get(ending.source), Ending.exited), ENDLESS);
    if (explains(side.setting)) explain(b, side.role, 'the loop', [], () => 'never ends');
    b.set(ending[side.role], Ending.exited);
  }

  /** The state is saved after each power of two of trips, so that any cycle is seen in the end. Then `leave` is called. */
  goBack(from: number, header: number, phis: readonly Value[], leave: () => void): void {
    const b = this.#b;
    if (this.#effectsBefore[from + 1] > this.#effectsBefore[header]) return b.set(this.#loop, NO_LOOP);
    if (!this.#saved.has(header))
      this.#saved.set(
        header,
        phis.map(({ width }) => b.variable(width)),
      );
    const saved = this.#saved.get(header)!;
    const continues = b.eq(b.get(this.#loop), header + 1);
    b.when(b.all(continues, ...phis.map((value, index) => b.eq(value, b.get(saved[index])))), () => {
      this.#neverEnd(from, header);
      leave();
    });
    const trips = b.select(continues, b.add(b.get(this.#trips), 1), 1);
    b.when(b.eq(b.and(trips, b.sub(trips, 1)), 0), () => phis.forEach((value, index) => b.set(saved[index], value)));
    b.set(this.#trips, trips);
    b.set(this.#loop, header + 1);
  }
}
