// Runs `opt` or `llc` on a text, and tells a fault of the tool from bad input and bad usage.
import { InputError } from '../../support/errors.ts';
import { withTemporaryFolder } from '../../support/processes/leftovers.ts';
import type { PassOutcome } from '../pass.ts';
import { type Llvm, toolPath } from './llvm.ts';
import { type ProcessOptions, type ProcessResult, runProcess } from '../../support/processes/process.ts';
import { NEW_SYNTAX_SINCE } from '../../llvm/releases.ts';
import { spelledForRelease, withKnownTriples } from './spelling.ts';

/** `log` is all of standard error. */
export type ToolFailure = Extract<PassOutcome, { message: string }> & { readonly log?: string };
export type ToolOutcome = ({ readonly kind: 'done' } & Pick<ProcessResult, 'stdout' | 'stderr' | 'bytes'>) | ToolFailure;

export interface ToolOptions extends Pick<ProcessOptions, 'writesBytes' | 'tellsWhereItHung'> {
  /** By default it grows with the input. */
  readonly seconds?: number;
  /** The options come from a file, so the tool runs in an empty folder that is then removed. */
  readonly confined?: boolean;
}

/** The tool would not take its options, whatever the input. */
export class ToolUsageError extends InputError {}

const BAD_USAGE =
  /Unknown command line argument|for the --?\S+ option:|unknown (?:\w+ )?pass(?: name)? '|invalid (?:use of|pipeline|argument)|invalid \S+(?: pass)? parameter|pass is not registered|is not registered\.|unable to get target|unrecognized architecture|syntax for the new pass manager|Cannot specify|Failed to load passes|Could not load library/;
const BROKEN_OUTPUT = /Broken (?:module|function) found|Bad machine code|machine code errors/;
const UNREADABLE_INPUT = /(?:<stdin>|-)(?::\d+:\d+)?: (?:error: )?|input module (?:is broken|cannot be verified)/;

export function timeLimit(input: string): number {
  return 10 + input.length / 20_000;
}

/** What the tool said, without the stack trace and the request for a bug report. */
function complaint(stderr: string): string {
  const lines = stderr
    .split(/^(?:PLEASE submit|Stack dump)/m)[0]
    .split('\n')
    .filter((line) => !/^\s*$|warning:/i.test(line));
  const running = stderr.match(/Running pass ["'][^"']+["']/g)?.at(-1);
  return [...lines.slice(-12), ...(running ? [running] : [])].join('\n').replace(/^\S*\b(?:opt|llc)(?:-\d+)?(?:\.exe)?: /gm, '');
}

/** For any process that reads a program and writes one. */
export function classify(tool: string, { status, signal, code, stdout, stderr, bytes }: ProcessResult): ToolOutcome {
  if (status === 'succeeded') return { kind: 'done', stdout, stderr, ...(bytes && { bytes }) };
  if (status === 'timed out') return { kind: 'hung', message: `${tool} did not finish in time`, log: stderr };
  const message = complaint(stderr);
  if (BROKEN_OUTPUT.test(stderr)) return { kind: 'invalid', message, log: stderr };
  if (status === 'failed' && BAD_USAGE.test(message)) throw new ToolUsageError(`${tool}: ${message}`);
  if (status === 'failed' && (UNREADABLE_INPUT.test(message) || /\berror: /.test(message)))
    return { kind: 'rejected', message, log: stderr };
  return { kind: 'crashed', message: message || `${tool} ended with ${signal ?? `exit code ${code}`}`, log: stderr };
}

/** Releases that read `ptr` only when asked. */
export function pointerOptions(llvm: Llvm, input: string): string[] {
  if (llvm.version > 14 || !/^[^;"\n]*(?<![\w%@.$-])ptr(?![\w.:-])/m.test(input)) return [];
  return [llvm.version === 14 ? '-opaque-pointers' : '-force-opaque-pointers'];
}

/** The input goes to standard input. For MIR, give `-x mir`. Bad options throw `ToolUsageError`. */
export async function runTool(
  llvm: Llvm,
  tool: 'opt' | 'llc',
  toolArguments: readonly string[],
  input: string,
  options: ToolOptions = {},
): Promise<ToolOutcome> {
  const given = withKnownTriples(llvm.version, { options: [...pointerOptions(llvm, input), ...toolArguments], text: input });
  const { seconds = timeLimit(input), writesBytes, tellsWhereItHung } = options;
  async function runOn(text: string): Promise<ToolOutcome> {
    const runIn = (folder?: string): Promise<ProcessResult> =>
      runProcess(toolPath(llvm, tool), given.options, { input: text, seconds, folder, writesBytes, tellsWhereItHung });
    return classify(tool, await (options.confined ? withTemporaryFolder(runIn) : runIn()));
  }

  // Most text suits an old release as it is. A build of main from before the new syntax has the new version all the same.
  const isNew = llvm.version >= NEW_SYNTAX_SINCE;
  const first = isNew ? spelledForRelease(llvm.version, given.text) : given.text;
  const outcome = await runOn(first);
  if (outcome.kind !== 'rejected') return outcome;
  const second = spelledForRelease(Math.min(llvm.version, NEW_SYNTAX_SINCE - 1), given.text);
  if (second === first) return outcome;
  const retried = await runOn(second);
  return isNew && retried.kind === 'rejected' ? outcome : retried;
}
