// Command lines as words, with the quoting of a POSIX shell and none of its expansions.
import { InputError } from '../../support/errors.ts';

export interface Word {
  readonly kind: 'word' | 'operator';
  readonly text: string;
}

const TOKEN = /\s+|(\|\||&&|\d?>>|\d?>&\d?|&>|\d?>|[|&;<])|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s|&;<>'"\\]+)|(.)/gs;

export function splitWords(line: string): Word[] {
  const words: Word[] = [];
  let open = false;
  for (const [, operator, single, double, escaped, plain, stray] of line.matchAll(TOKEN)) {
    if (stray !== undefined) throw new InputError(`there is an unmatched ${stray} in the command`);
    const part = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? plain;
    if (part !== undefined) words.push({ kind: 'word', text: (open ? words.pop()!.text : '') + part });
    else if (operator !== undefined) words.push({ kind: 'operator', text: operator });
    open = part !== undefined;
  }
  return words;
}

/** A line that a shell reads as exactly these words. */
export function quoteWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}
