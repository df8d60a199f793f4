// The `RUN:` lines of a lit test, as passes. They come from strangers, so they are read and never executed.
import { InputError, Unsupported } from '../../core/errors.ts';
import { type Invocation, readInvocation } from './invocation.ts';
import { splitWords, type Word } from './words.ts';

export type RunLine = { readonly line: number } & (
  | (Invocation & { /** After `not`. */ readonly expectsFailure: boolean })
  | { /** Why this run of `opt` or `llc` cannot be checked. */ readonly refused: string }
);

const MAX_LINE_LENGTH = 1 << 16;
/** These hand the file on as it is. */
const CONDUITS = new Set(['cat', 'llvm-as', 'llvm-dis']);

/** Joins continuations and applies `DEFINE:` and `%if`, as lit does. */
function scriptOf(text: string): { line: number; command: string }[] {
  const script = [];
  const definitions = new Map<string, string>();
  let pending: { line: number; command: string } | undefined;
  for (const [index, row] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*[;#]+\s*END\.\s*$/.test(row)) break;
    const match = /^\s*(?:[;#]+|\/\/)\s*(RUN|(?:RE)?DEFINE):(.*)/.exec(row);
    if (!match) continue;
    const { line, command } = { line: pending?.line ?? index + 1, command: `${pending?.command ?? ''} ${match[2].trim()}` };
    pending = command.endsWith('\\') ? { line, command: command.slice(0, -1) } : undefined;
    if (pending || command.length > MAX_LINE_LENGTH) continue;
    const definition = match[1] === 'RUN' ? null : /^\s*(%\{[\w:-]+\})\s*=(.*)/.exec(command);
    if (definition) definitions.set(definition[1], definition[2].trim());
    else script.push({ line, command: substitute(command, definitions) });
  }
  return script;
}

function substitute(command: string, definitions: ReadonlyMap<string, string>): string {
  let result = command;
  for (const [name, value] of [...definitions].reverse()) {
    const parts = result.split(name);
    if (parts.length * value.length <= MAX_LINE_LENGTH) result = parts.join(value);
  }
  return result.replace(/%if\s[^%]*%\{(.*?)%\}(?:\s*%else\s*%\{.*?%\})?/g, '$1');
}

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
    words: plain.slice(start + 1).filter((word) => word !== '%s'),
    readsTest: words.some((word, index) => word.text === '%s' && (redirected(index) ?? '<') === '<'),
    negated: plain.slice(0, start).includes('not'),
  };
}

/** The first `opt` or `llc` of a shell pipeline, if there is one. */
function readPipeline(words: readonly Word[], line: number): RunLine[] {
  const commands = splitAt(words, ['|']).map(commandOf);
  const position = commands.findIndex(({ program }) => program === 'opt' || program === 'llc');
  if (position < 0) return [];
  const { program, words: options, negated } = commands[position];
  if (!commands[0].readsTest || !commands.slice(0, position).every((command) => CONDUITS.has(command.program))) {
    throw new Unsupported(`${program} does not read the test file itself`);
  }
  if (options.some((word) => /\$[({]|`/.test(word))) throw new Unsupported('it needs a shell to expand it');
  return [{ line, expectsFailure: negated, ...readInvocation(program as 'opt' | 'llc', options) }];
}

/** Each distinct run of `opt` or `llc`. Other commands are ignored. */
export function runLinesOf(text: string): RunLine[] {
  if (!text.includes('RUN:')) return [];
  const distinct = new Map<string, RunLine>();
  for (const { line, command } of scriptOf(text)) {
    const refusing = (read: () => RunLine[]): RunLine[] => {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof Unsupported || error instanceof InputError)) throw error;
        return [{ line, refused: error.message }];
      }
    };
    const runs = refusing(() =>
      splitAt(splitWords(command), [';', '&&', '||', '&']).flatMap((part) => refusing(() => readPipeline(part, line))),
    );
    for (const run of runs) {
      const key = JSON.stringify('refused' in run ? run.refused : run.spec);
      if (!distinct.has(key)) distinct.set(key, run);
    }
  }
  return [...distinct.values()];
}
