// What stands between the words that users type and yargs.
import { InputError } from '../support/errors.ts';
import { didYouMean } from '../support/spelling.ts';

/** yargs drops a positional `-`, so standard input goes by this name, which no path can have. */
const STANDARD_INPUT = '\0stdin';

/** Positional arguments as they were typed. */
export function pathsOf(words: readonly string[]): string[] {
  return words.map((word) => (word === STANDARD_INPUT ? '-' : word));
}

/** LLVM's tools and Alive2 take long options after one dash. */
export function respell(words: readonly string[]): string[] {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  return words.map((word, index) => {
    if (index >= end) return word;
    if (word === '-') return STANDARD_INPUT;
    if (/^-j\d+$/.test(word)) return `--jobs=${word.slice(2)}`;
    return /^-[a-zA-Z][\w-]+(=|$)/.test(word) ? `-${word}` : word;
  });
}

/** While a command fails, yargs holds that command's options. Its types leave the method out. */
function optionNames(parser: unknown): string[] {
  return Object.keys((parser as { getOptions(): { key: object } }).getOptions().key);
}

export function usageError(message: string, words: readonly string[], parser: unknown): InputError {
  const unknown = /^Unknown arguments?: ([^,]+)/.exec(message)?.[1];
  const meant = /^Did you mean (.*)\?/.exec(message)?.[1];
  if (meant !== undefined) return new InputError(`unknown command \`${words[0]}\`. Did you mean ${meant}?`);
  const typed = unknown && words.map((word) => word.split('=')[0]).find((word) => /^--?(?:no-)?(.*)/.exec(word)?.[1] === unknown);
  if (typed && /^--(?:src|tgt)-unroll$/.test(typed)) return new InputError(`there is no ${typed}, because loops run in full`);
  if (unknown !== undefined && words[0] === 'cc' && !words.includes('--'))
    return new InputError(`put -- before clang's arguments, as in \`refute cc -- -O2 -c a.c\``);
  if (typed) {
    const names = optionNames(parser)
      .filter((name) => name.length > 1)
      .map((name) => (typed.startsWith('--no-') ? `--no-${name}` : `--${name}`));
    return new InputError(`unknown option ${typed}.${didYouMean(typed, names) || ' --help lists the options.'}`);
  }
  if (unknown !== undefined && unknown === words[0])
    return new InputError(`unknown command \`${unknown}\`. --help lists the commands.`);
  const problem = message.startsWith('Not enough non-option') ? 'name the input' : message[0].toLowerCase() + message.slice(1);
  return new InputError(`${problem}. --help has examples.`);
}
