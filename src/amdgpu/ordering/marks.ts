// What an access or a fence promises to other threads. IR and memory operands say it in the same words.
import { type Guarantee, strengthOf } from '../../model/memory/orderings.ts';
import type { MirInstruction } from '../mir.ts';

export const Scope = { thread: 0, wave: 1, workgroup: 2, agent: 3, system: 4 } as const;

export interface Marks {
  readonly isVolatile: boolean;
  /** Monotonic, or stronger. */
  readonly isAtomic: boolean;
  readonly acquires: boolean;
  readonly releases: boolean;
  readonly isTotal: boolean;
  readonly scope: number;
  /** It orders only accesses to its own address space, which for a fence is the global one. */
  readonly isOneSpace: boolean;
  /** A tag has narrowed a fence to this memory. */
  readonly only?: 'global' | 'lds';
}

const SCOPES: Readonly<Record<string, number | undefined>> = {
  singlethread: Scope.thread,
  wavefront: Scope.wave,
  workgroup: Scope.workgroup,
  cluster: Scope.workgroup,
  agent: Scope.agent,
  system: Scope.system,
  '': Scope.system,
};

/** `words` are such as `syncscope("agent") acq_rel monotonic`. The second ordering is that of a compare-and-swap that `fails`. */
export function readMarks(words: string, isVolatile: boolean, fails = false): Marks {
  const [, scope = '', oneSpace] = /syncscope\("(.*?)-?(one-as)?"\)/.exec(words) ?? [];
  const orderings = words.match(/\b(monotonic|acquire|release|acq_rel|seq_cst)\b/g) ?? [];
  const ordering = (fails ? orderings.at(-1) : orderings.at(0)) ?? '';
  return {
    isVolatile,
    isAtomic: ordering !== '',
    acquires: /^(acq|seq)/.test(ordering),
    releases: /rel|seq/.test(ordering),
    isTotal: ordering === 'seq_cst',
    scope: SCOPES[scope] ?? Scope.thread,
    isOneSpace: oneSpace !== undefined,
  };
}

/** Undefined if it has no memory operand, which llc takes for the strongest marks. */
export function marksOf({ memory: [operand] }: MirInstruction, fails = false): Marks | undefined {
  return operand && readMarks(operand.text.split(/ (?:from|into|on) /, 1)[0], operand.volatile, fails);
}

/** By the numbers of LLVM's `AtomicOrdering`. */
const FENCE_ORDERINGS: Readonly<Record<number, string | undefined>> = { 4: 'acquire', 5: 'release', 6: 'acq_rel', 7: 'seq_cst' };

/** Of `ATOMIC_FENCE`. Only two scopes have fixed numbers, and any other is taken as `otherScope`. */
export function marksOfFence({ operands, trailers = [] }: MirInstruction, otherScope: number): Marks {
  const [ordering, number] = operands.map((operand) => (operand.kind === 'immediate' ? Number(operand.value) : -1));
  const isRelaxed = trailers.some((trailer) => trailer.startsWith('mmra'));
  const scope = isRelaxed ? otherScope : ([Scope.thread, Scope.system][number] ?? otherScope);
  return { ...readMarks(FENCE_ORDERINGS[ordering] ?? '', false), scope };
}

const VOLATILE = 1n << 62n;

/** Stronger marks have all the bits of weaker ones. */
export function strengthOfMarks({ isVolatile, isAtomic, acquires, releases, isTotal, scope }: Marks): bigint {
  const holds: [Guarantee, boolean][] = [
    ['update', isAtomic],
    ['acquire', acquires],
    ['release', releases],
    ['total', isTotal],
  ];
  const guarantees = holds.filter(([, isHeld]) => isHeld).map(([name]) => name);
  return strengthOf(guarantees, scope) | (isVolatile ? VOLATILE : 0n);
}
