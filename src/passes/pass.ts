import type { CheckOptions, Result } from '../compare/comparison.ts';
import type { Language, Program } from '../compare/program.ts';
import type { Attribute, LlvmModule } from '../llvm/ir.ts';

export type PassOutcome =
  | { readonly kind: 'unchanged' }
  | { readonly kind: 'changed'; readonly after: Program }
  /** A fault of the pass, and so a finding. */
  | { readonly kind: 'crashed' | 'hung' | 'invalid'; readonly message: string; readonly output?: string }
  /** The tool would not read the input, which says nothing about the pass. */
  | { readonly kind: 'rejected'; readonly message: string };

/** One step of a pipeline that changed the program. */
export interface Stage {
  readonly pass: string;
  readonly before: Program;
  readonly after: Program;
  /** As in `CheckOptions`. */
  readonly perFunction?: boolean;
}

/** One run of a pass that changed something. */
export interface PassRun {
  readonly pass: string;
  readonly perFunction: boolean;
  /** The last number that `-opt-bisect-limit` had given out. A pass that cannot be skipped has none of its own. */
  readonly number: number;
}

/** One function on each side of a step, as the text of a small module. It is plain data, which a worker can be sent. */
export interface PrintedStep {
  readonly runs: readonly PassRun[];
  readonly before: string;
  readonly after: string;
  /** Nothing that the step knew has been left out. */
  readonly isExact: boolean;
}

/** What one run of a pipeline did to each function. */
export interface History {
  readonly functions: readonly string[];
  /** About what it costs to check all steps: the characters of the functions that they made. */
  readonly size: number;
  stepsOf(name: string): Iterable<PrintedStep>;
  /** The whole module that the run with this number gets. It costs a run of the tool, and is undefined if that fails. */
  readonly textBefore: (number: number) => Promise<string | undefined>;
}

/** The rewrites that one pass makes in one program. */
export interface Rewrites {
  readonly count: number;
  /** The program if the pass stops after the first so many. Undefined if it then fails. */
  after(first: number): Promise<Program | undefined>;
}

export interface FunctionIn {
  readonly module: LlvmModule;
  readonly name: string;
}

/** What became of one function: a result if llc compiled it, and otherwise a failure. */
export interface Execution {
  readonly result?: Result;
  readonly failure?: Extract<PassOutcome, { message: string }>;
}

export type WrongStage = Stage & { readonly result: Result };

export interface Blame {
  readonly pass: string;
  /** What shows that, in a sentence or two. */
  readonly evidence: string;
}

/** A compiler whose code is no program that refute can read, so that it is tested by running it. */
export interface Backend {
  /** Its architecture, and the selector if that is not the usual one. */
  readonly name: string;
  /** Otherwise `test` finds every function unsupported. */
  readonly runsCode: boolean;
  /** One execution for each function, in order. Many at a time is much cheaper. */
  test(functions: readonly FunctionIn[], options: CheckOptions): Promise<Execution[]>;
  /** The first of its passes on IR that is wrong for the function. No code is run. */
  wrongPassOnIr(fn: FunctionIn, options: CheckOptions): Promise<WrongStage | undefined>;
  /** For a function that `test` found incorrect. */
  blame(fn: FunctionIn, options: CheckOptions): Promise<Blame>;
  /** Empty if the function cannot be run or compiled. */
  assemblyOf(fn: FunctionIn): Promise<string>;
}

/** These operations on vectors of floats, under these features. */
export interface Unrunnable {
  readonly features: RegExp;
  readonly operations: RegExp;
}

export interface Pass {
  readonly name: string;
  readonly accepts: Language;
  /** The target that generated programs should name. */
  readonly triple?: string;
  readonly gpu?: string;
  /** With a `backend`: the attributes that a generated function may have, to choose a processor where the user has not. */
  readonly featureSets?: readonly (readonly Attribute[])[];
  /** With a `backend`: what a generated function had better not have, since its emulator would abort. */
  readonly unrunnable?: Unrunnable;
  /** The major version of the LLVM that reads the programs, if one does. */
  readonly llvmVersion?: number;
  /** The options of `refute` that name this pass, for replay commands. */
  readonly options: readonly string[];
  /** One outcome for each program, in order. Programs are left as they are. Many at a time is much cheaper. */
  run(programs: readonly Program[]): Promise<PassOutcome[]>;
  /** With this, `run` only tells whether the programs compile. */
  readonly backend?: Backend;
  /** Whether it looks at one function at a time. By default it may not. */
  isPerFunction?(): Promise<boolean>;
  /** For a pass that makes machine code: one function of it as assembly, unless it stops too early for that. */
  assemblyOf?(program: Program, name: string): Promise<string | undefined>;
  /** For a pipeline: every step that changed the program. */
  stages?(program: Program): Promise<Stage[]>;
  /** For a single pass, if the tool can stop it half way. */
  rewrites?(program: Program): Promise<Rewrites | undefined>;
  /** Like `stages`, for a module too large to be printed at every step, if the tool can tell. */
  history?(program: Program): Promise<History | undefined>;
}

/** Whether it may have several steps, which `stages` can tell apart. */
export function isPipeline({ name, stages }: Pass): boolean {
  return stages !== undefined && (name === 'llc' || !/^[\w-]+$/.test(name));
}

/** For `CheckOptions.perFunction`. Asking may start a tool, so that is done only where the answer matters. */
export async function sawOneFunctionAtATime(pass: Pass, programs: readonly Program[]): Promise<boolean> {
  const hasInternal = (program: Program): boolean =>
    program.language === 'llvm' && [...program.functions.values()].some(({ linkage }) => /^(?:internal|private)$/.test(linkage));
  return programs.some(hasInternal) && ((await pass.isPerFunction?.()) ?? false);
}
