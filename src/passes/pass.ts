import type { Language, Program } from '../check/program.ts';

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
  /** For a pipeline: every step that changed the program. */
  stages?(program: Program): Promise<Stage[]>;
}
