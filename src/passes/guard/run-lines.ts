// The `RUN:` lines of a lit test, as passes. They come from strangers, so they are read and never executed.
import { InputError, Unsupported } from '../../support/errors.ts';
import { ToolUsageError } from '../toolchain/tool.ts';
import { splitWords, type Word } from '../toolchain/words.ts';
import { type Invocation, readInvocation } from './invocation.ts';
import { scriptOf } from './lit-script.ts';

interface Refusal {
  /** Why this run of `opt` or `llc` cannot be checked. */
  readonly refused: string;
  /** The tool itself would not take the command. */
  readonly isBadUsage?: boolean;
}

export type RunLine = {
  readonly line: number;
  /** After `not`. */
  readonly expectsFailure?: boolean;
} & (Invocation | Refusal);

/** These hand the file on as it is. */
const CONDUITS = new Set(['cat', 'llvm-as', 'llvm-dis']);
/** The ways in which lit spells the test's own path. */
const TEST_FILE = /^%(?:\/?s|\{\/?s:real\})$/;

function splitAt(words: readonly Word[], operators: readonly string[]): Word[][] {
  const parts: Word[][] = [[]];
  for (const word of words) {
    if (word.kind === 'operator' && operators.includes(word.text)) parts.push([]);
    else parts.at(-1)!.push(word);
  }
  return parts;
}

interface Command {
  readonly program: string;
  readonly words: readonly string[];
  readonly readsTest: boolean;
  readonly negated: boolean;
}

function commandOf(words: readonly Word[]): Command {
  const redirected = (index: number): string | undefined =>
    words[index - 1]?.kind === 'operator' && !/&\d$/.test(words[index - 1].text) ? words[index - 1].text : undefined;
  const plain = words.filter((word, index) => word.kind === 'word' && !redirected(index)).map((word) => word.text);
  const start = Math.max(
    0,
    plain.findIndex((word) => !/^(?:not|--crash|env|\w+=.*)$/.test(word)),
  );
  return {
    program: (plain[start] ?? '').replace(/^%|^.*\//, '').replace(/-\d+$/, ''),
    words: plain.slice(start + 1).filter((word) => !TEST_FILE.test(word)),
    readsTest: words.some((word, index) => TEST_FILE.test(word.text) && (redirected(index) ?? '<') === '<'),
    negated: plain.slice(0, start).includes('not'),
  };
}

function refusalFor(error: unknown): Refusal {
  if (!(error instanceof Unsupported || error instanceof InputError)) throw error;
  return { refused: error.message, isBadUsage: error instanceof ToolUsageError };
}

/** The first `opt` or `llc` of a shell pipeline, if there is one. */
async function readPipeline(words: readonly Word[], line: number, llvm?: string): Promise<RunLine[]> {
  const commands = splitAt(words, ['|']).map(commandOf);
  const position = commands.findIndex(({ program }) => program === 'opt' || program === 'llc');
  if (position < 0) return [];
  const { program, words: options, negated } = commands[position];
  if (!commands[0].readsTest || !commands.slice(0, position).every((command) => CONDUITS.has(command.program))) {
    return [{ line, refused: `${program} does not read the test file itself` }];
  }
  if (options.some((word) => /\$[({]|`/.test(word))) return [{ line, refused: 'it needs a shell to expand it' }];
  const invocation = await readInvocation(program as 'opt' | 'llc', options, llvm).catch(refusalFor);
  return [{ line, expectsFailure: negated, ...invocation }];
}

async function readCommand(command: string, line: number, llvm?: string): Promise<RunLine[]> {
  try {
    const pipelines = splitAt(splitWords(command), [';', '&&', '||', '&']);
    return (await Promise.all(pipelines.map((words) => readPipeline(words, line, llvm)))).flat();
  } catch (error) {
    return [{ line, ...refusalFor(error) }];
  }
}

/** One run for two lines that ask for the same. */
function merged(first: RunLine, second: RunLine): RunLine {
  const expectsFailure = first.expectsFailure && second.expectsFailure;
  if ('refused' in first || 'refused' in second) return { ...first, expectsFailure };
  return { ...first, expectsFailure, leftOut: [...new Set([...first.leftOut, ...second.leftOut])] };
}

/** Each distinct run of `opt` or `llc`, with the options that this LLVM lists as harmless. Other commands are ignored. */
export async function runLinesOf(text: string, llvm?: string): Promise<RunLine[]> {
  const distinct = new Map<string, RunLine>();
  for (const entry of scriptOf(text)) {
    const { line } = entry;
    const runs = 'problem' in entry ? [{ line, refused: entry.problem }] : await readCommand(entry.command, line, llvm);
    for (const run of runs) {
      const key = JSON.stringify('refused' in run ? run.refused : run.spec);
      const earlier = distinct.get(key);
      distinct.set(key, earlier ? merged(earlier, run) : run);
    }
  }
  return [...distinct.values()];
}
