// The one seam between the rules and the use that is made of them. A rule never asks what its program is for. It asks the
// policy of its side one of the questions below, so that all which differs between the uses stands in this file.
//
// Where the model cannot be exact, a side is read in one of two ways. A loose side may do more than the real program, and a
// strict one less. To refute, the source is loose and the target strict, so that a fault is a real one. To prove, it is the
// other way round, so that a proof is a real one.

/**
 * - `search`: finds suspects among random inputs.
 * - `confirm`: judges one fixed input, for all choices of the source, and explains it.
 * - `prove`: no fault or limit on any input means that the target refines the source.
 * - `run`: executes one program from its initial state.
 * - `audit`: a run that also holds the program to `noalias` and its alias metadata. It cannot go on for as long.
 */
export type Purpose = 'search' | 'confirm' | 'prove' | 'run' | 'audit';

/** What holds for both sides of a program. */
export interface ProgramPolicy {
  /**
   * Where the objects in memory come from. They `grow` around the source's accesses, are `given` by the input, are `any`
   * that a solver can think of, or are the program's `own`.
   */
  readonly objects: 'grow' | 'given' | 'any' | 'own';
  /** There is no other side and no caller: nothing is logged for comparing, and each choice is the plainest one. */
  readonly runsAlone: boolean;
  /** The stack is used again, and a provenance has a generation in the bits that would name its loan. */
  readonly hasGenerations: boolean;
  /** Each write gives memory a new type, as C allows for allocated memory and C++ for any. LLVM's own rule is stricter. */
  readonly writesRetype: boolean;
  /** Its faults are only hints. So it may take one of the source's choices for all, and one value for an unknown one. */
  readonly samples: boolean;
  /** It has one input and time to spare, so it follows what is too dear for a search and too hard for a solver. */
  readonly scrutinises: boolean;
  /** It must cover every behaviour, so whatever is approximated ends the run as undecided. */
  readonly coversAll: boolean;
  /** It notes each value, for a counterexample. */
  readonly explains: boolean;
  /** It is mostly run by the interpreter, so a callee need not be built until it is called. */
  readonly isInterpreted: boolean;
  /** The work-items of a workgroup take turns, so nothing is followed that takes calls to nest, and races are looked for. */
  readonly interleaves: boolean;
}

export interface Policy extends ProgramPolicy {
  /** The loose reading: in doubt, the side has the behaviour. Without it, in doubt the side lacks it. */
  readonly mayDoMore: boolean;
  /** The source of a refutation. What might be undefined in it is, so that no fault rests on the doubt. */
  readonly isForgiven: boolean;
  /** The target of a refutation. What it does here, it certainly can do. */
  readonly isAccused: boolean;
}

const NOTHING_SPECIAL = {
  runsAlone: false,
  hasGenerations: false,
  writesRetype: false,
  samples: false,
  scrutinises: false,
  coversAll: false,
  explains: false,
  isInterpreted: false,
  interleaves: false,
};

const PROGRAM_POLICIES: Record<Purpose, ProgramPolicy> = {
  search: { ...NOTHING_SPECIAL, objects: 'grow', samples: true },
  confirm: { ...NOTHING_SPECIAL, objects: 'given', scrutinises: true, explains: true, isInterpreted: true },
  prove: { ...NOTHING_SPECIAL, objects: 'any', coversAll: true },
  run: { ...NOTHING_SPECIAL, objects: 'own', runsAlone: true, hasGenerations: true },
  audit: { ...NOTHING_SPECIAL, objects: 'own', runsAlone: true, writesRetype: true },
};

const LOOSE_SIDE = { search: 'source', confirm: 'source', prove: 'target', run: undefined, audit: undefined } as const;

export function policyFor(purpose: Purpose, role: 'source' | 'target', interleaves = false): Policy {
  const mayDoMore = LOOSE_SIDE[purpose] === role;
  const isSource = role === 'source';
  return {
    ...PROGRAM_POLICIES[purpose],
    interleaves,
    mayDoMore,
    isForgiven: isSource && mayDoMore,
    isAccused: !isSource && !mayDoMore,
  };
}
