// What the checker decides, and what it answers.
import type { FixedLaunch } from '../model/workgroup/fixed-launch.ts';
import type { Builder } from '../core/builder/builder.ts';
import type { Witness } from '../core/language/witness.ts';
import type { Pardon } from '../model/known-classes.ts';
import type { LlvmFunction, LlvmModule } from '../llvm/ir.ts';
import type { Setting } from '../model/setting.ts';

/** Two functions, in any language, as one core program. */
export interface Comparison {
  readonly name: string;
  /**
   * Makes the inputs, runs the source, runs the target and faults if they differ. It is called once for each purpose,
   * and asks for the same ports each time. It throws `Unsupported` for what is not modelled.
   */
  build(b: Builder, setting: Setting): Remarks | void;
  /** The source, if it is IR, so that a run of its module can supply inputs. */
  readonly origin?: { readonly module: LlvmModule; readonly fn: LlvmFunction };
  /** The instructions of the source and of all that it calls, where that is known without building anything. */
  readonly size?: number;
  /** The two sides are the same program, so that no input needs to run for a proof. */
  readonly identical?: boolean;
  /** An argument that the target uses more often than the source does, which is often wrong if it is undef. */
  readonly reusedArgument?: string;
  /** It has something that no proof covers. */
  readonly isUnprovable?: boolean;
  /** Whether it could be wrong for an undef argument although it is right for all others. */
  readonly mindsUndef?: boolean;
  /** The source states assumptions. If it is then never defined, they contradict each other, which is no proof. */
  readonly hasAssumptions?: boolean;
  /** One in more circumstances, tried if this one shows no fault. It counts if it finds one, or alone has defined inputs. */
  sequel?(options: CheckOptions, first?: Result): Comparison | undefined;
  /** A cheaper one, in which far callees are unknown. It counts only if it is `tested`. */
  sketch?(options: CheckOptions): Comparison | undefined;
  /** For an internal function: its callers, where a fault in them can only be its own. */
  callers?(): Comparison[];
  isKernel?(): boolean;
  /** Whether each trial runs whole waves, and so costs as much as hundreds of others. It may throw as `build` does. */
  runsWorkgroup?(options: CheckOptions): boolean;
  /** Leaves out of a counterexample what would tell its reader nothing. */
  tidy?(trace: Trace): Trace;
  /** Why a difference would not be a miscompile. With one, the verdict is `inconclusive` in place of `incorrect`. */
  excuse?(options: CheckOptions): string | undefined;
  /** The known classes that a fault here could be of. */
  readonly pardons?: readonly Pardon[];
}

export interface Remarks {
  /** Why no run could show a difference. The verdict is then `inconclusive`. */
  readonly nothingToObserve?: string;
  /** What a proof takes for granted, such as `2 live lanes`. */
  readonly assumptions?: readonly string[];
  /** Why the program does not cover every behaviour, so that nothing can be proved. */
  readonly incomplete?: string;
}

export type Verdict = 'incorrect' | 'proved' | 'tested' | 'inconclusive' | 'unsupported' | 'error';

export interface Line {
  readonly label: string;
  readonly text: string;
  /** `file:line` in the user's program, for an instruction that has debug information. */
  readonly at?: string;
}

export interface Counterexample {
  /** Arguments, objects and their contents. */
  readonly input: readonly Line[];
  /** Each side's values along the path that it took. */
  readonly source: readonly Line[];
  readonly target: readonly Line[];
  /** The results or bytes that differ. */
  readonly difference: readonly Line[];
  /** How many lines of a long `source` and `target` were left out, since they do not lead to the difference. */
  readonly omitted?: number;
}

export type Trace = Pick<Counterexample, 'input' | 'source' | 'target'>;

/** What defined inputs reached of one function, without its callees. */
export interface SideCoverage {
  readonly instructions: { readonly reached: number; readonly unreached: number };
  /** Their labels. */
  readonly blocks: { readonly reached: readonly string[]; readonly unreached: readonly string[] };
}

/** Distinct inputs are counted up to this many. */
export const MOST_DISTINCT = 32;

export interface Coverage {
  readonly source: SideCoverage;
  readonly target: SideCoverage;
  /** Defined inputs that differ from each other, up to `MOST_DISTINCT`. */
  readonly distinctInputs: number;
}

export interface Result {
  readonly function: string;
  readonly verdict: Verdict;
  /** For `incorrect`, one of `Reason`; for `tested`, why there is no proof; otherwise what stood in the way. */
  readonly reason?: string;
  /** More about a fault, such as the kind of undefined behaviour. */
  readonly detail?: string;
  readonly inputs: number;
  /** Inputs on which the source was defined and the comparison was decided. */
  readonly defined: number;
  /** Inputs that ran out of steps, or on which the source's choices could not all be ruled out. */
  readonly undecided: number;
  /** Left out where no input ran, and in a fuzzer's inner loop. */
  readonly coverage?: Coverage;
  readonly counterexample?: Counterexample;
  /** The failing input, with `keepsWitness`. */
  readonly witness?: Witness;
  /** Set for a fault of a kind that LLVM knowingly lives with. */
  readonly knownClass?: 'undef input' | Pardon;
  readonly assumptions?: readonly string[];
  /** Where real code was run: `host`, or the name of an emulator. */
  readonly ranOn?: string;
}

export interface CheckOptions {
  readonly seed?: number;
  /** How many inputs to try. By default more are tried while that is cheap. */
  readonly inputs?: number;
  /** Default true. */
  readonly poisonInputs?: boolean;
  /**
   * With true, arguments, memory and the answers of callees may be undef. `last`, the default of `check`, tries undef
   * `arguments` when nothing else fails.
   */
  readonly undefInputs?: boolean | 'arguments' | 'last';
  /** Known classes whose cause is taken away, in order to find the faults behind them. */
  readonly pardoned?: readonly Pardon[];
  /** The pass saw one function at a time, so it knew nothing of an internal function's callers. Default false. */
  readonly perFunction?: boolean;
  /** Runs each AMDGPU kernel as a whole workgroup, with these sizes and arguments. */
  readonly launch?: FixedLaunch;
  /** Shrink and trace a failing input. Default true; a fuzzer's inner loop turns it off. */
  readonly explain?: boolean;
  /** Without `explain`: hand back the failing input, to try it on other pairs. Default false. */
  readonly keepsWitness?: boolean;
  /** The function whose run supplies inputs for those that it calls. Default `main`, if there is one. */
  readonly entry?: string;
  /** Measure coverage, and guide the search by it. Default true, except in `testComparisons` with a number of `inputs`. */
  readonly guided?: boolean;
  /** The same function is checked at many steps of a pipeline, so a shorter search will do for each. */
  readonly isOneOfMany?: boolean;
  /** Keep every line of a long trace. Default false. */
  readonly allValues?: boolean;
  /** Default true. Only `decide` proves with the solver. */
  readonly prove?: boolean;
  /** The solver's budget for one comparison. */
  readonly proofSeconds?: number;
  /** A native SMT-LIB solver to run in place of the bundled Z3. */
  readonly solver?: string;
}
