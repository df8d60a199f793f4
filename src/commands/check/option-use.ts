// An option that nothing used would let a user believe in a check that was not made, so it is refused.
import type { Language } from '../../compare/program.ts';
import { InputError } from '../../support/errors.ts';
import type { PassSpec } from '../../passes/spec.ts';

const TARGET_OPTIONS = ['--mcpu', '--mtriple'] as const;
const TOOL_OPTIONS = 'the options after --';
const IR_OPTIONS = ['--all-types', '--suggest'] as const;
type Option =
  (typeof TARGET_OPTIONS)[number] | (typeof IR_OPTIONS)[number] | typeof TOOL_OPTIONS | '--each-pass' | '--src-fn or --tgt-fn';

/** How the two sides of a comparison came about. */
export type Origin = 'given' | 'log' | 'tool' | 'command' | 'reference pass';

interface Request {
  readonly spec: PassSpec;
  readonly eachPass?: boolean;
  readonly allTypes?: boolean;
  readonly suggest?: boolean;
  readonly sourceName?: string;
  readonly targetName?: string;
}

const NEEDS: Record<Option, string> = {
  '--mcpu': 'It is for MIR, opt and llc. To check IR against what llc makes of it, name one file at a time',
  '--mtriple': 'It is for MIR, opt and llc',
  [TOOL_OPTIONS]: 'They are for opt, llc or --command',
  '--all-types': 'It is for LLVM IR, not MIR',
  '--suggest': 'It needs LLVM IR on both sides',
  '--each-pass': 'It needs a pass, from --passes, --mcpu or a RUN line',
  '--src-fn or --tgt-fn': 'They name a given pair. With a pass, use --func',
};

function givenIn({ spec, eachPass, allTypes, suggest, sourceName, targetName }: Request): Option[] {
  const isGiven: Record<Option, boolean> = {
    '--mcpu': spec.gpu !== undefined,
    '--mtriple': spec.triple !== undefined,
    [TOOL_OPTIONS]: (spec.toolOptions ?? []).length > 0,
    '--all-types': allTypes === true,
    '--suggest': suggest === true,
    '--each-pass': eachPass === true,
    '--src-fn or --tgt-fn': (sourceName ?? targetName) !== undefined,
  };
  return (Object.keys(isGiven) as Option[]).filter((option) => isGiven[option]);
}

function usedBy(origin: Origin, language: Language): Option[] {
  // MIR is read for the target that these name, `-mattr` among them.
  const forReading: Option[] = language === 'mir' ? [...TARGET_OPTIONS, TOOL_OPTIONS] : [];
  if (origin === 'given') return [...forReading, '--src-fn or --tgt-fn'];
  if (origin === 'tool') return [...TARGET_OPTIONS, TOOL_OPTIONS, '--each-pass'];
  return [...forReading, '--each-pass', ...(origin === 'command' ? ([TOOL_OPTIONS] as const) : [])];
}

export function originOf({ pass, command }: PassSpec): Origin {
  if (pass !== undefined) return 'reference pass';
  return command === undefined ? 'tool' : 'command';
}

/** Among many files, it is enough that one uses an option. */
export class OptionUse {
  readonly #unused: Set<Option>;
  readonly #isOneFile: boolean;
  #unread: number;

  constructor(request: Request, files: number) {
    this.#unused = new Set(givenIn(request));
    this.#isOneFile = files === 1;
    this.#unread = files;
  }

  /** Call it for each file, before the work on it. `language` is `mir` if either side is. */
  note(origin: Origin, language: Language): void {
    for (const option of usedBy(origin, language)) this.#unused.delete(option);
    if (language === 'llvm') for (const option of IR_OPTIONS) this.#unused.delete(option);
    this.#unread--;
    if (this.#isOneFile) this.requireAllUsed();
  }

  /** A file that could not be read might have used an option, and fails the run by itself. */
  requireAllUsed(): void {
    const [option] = this.#unused;
    if (option !== undefined && this.#unread === 0) throw new InputError(`${option} would have no effect here. ${NEEDS[option]}`);
  }
}
