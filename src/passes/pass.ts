import type { Language, Program } from '../compare/program.ts';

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

export interface Pass {
  readonly name: string;
  readonly accepts: Language;
  /** The target that generated programs should name. */
  readonly triple?: string;
  readonly gpu?: string;
  /** The major version of the LLVM that reads the programs, if one does. */
  readonly llvmVersion?: number;
  /** The options of `refute` that name this pass, for replay commands. */
  readonly options: readonly string[];
  /** One outcome for each program, in order. Programs are left as they are. Many at a time is much cheaper. */
  run(programs: readonly Program[]): Promise<PassOutcome[]>;
  /** Whether it looks at one function at a time. By default it may not. */
  isPerFunction?(): Promise<boolean>;
  /** For a pipeline: every step that changed the program. */
  stages?(program: Program): Promise<Stage[]>;
}

/** For `CheckOptions.perFunction`. Asking may start a tool, so that is done only where the answer matters. */
export async function sawOneFunctionAtATime(pass: Pass, programs: readonly Program[]): Promise<boolean> {
  const hasInternal = (program: Program): boolean =>
    program.language === 'llvm' && [...program.functions.values()].some(({ linkage }) => /^(?:internal|private)$/.test(linkage));
  return programs.some(hasInternal) && ((await pass.isPerFunction?.()) ?? false);
}
