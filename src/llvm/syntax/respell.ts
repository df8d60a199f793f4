// The same text for another release of LLVM. Lines keep their numbers, and all that needs no change stays as it was written.
import { InputError } from '../../support/errors.ts';
import { readEntities } from './read-module.ts';
import { Reader } from './reader.ts';

const EMPTY_GROUP = /^[ \t]*attributes #\d+ = \{[ \t]*\}/gm;

/**
 * Float literals and `denormal_fpenv` are translated. Hints and flags that the release lacks are left out, which only makes
 * the code more defined. What cannot be said to it, such as a byte type, stays for the release to refuse.
 */
export function respell(text: string, release: number): string {
  const r = new Reader(text, '');
  r.audience = release;
  try {
    readEntities(r);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  let result = '';
  let done = 0;
  for (const { start, end, replacement } of r.respellings) {
    result += r.written(done, start) + replacement + r.written(start, end).replace(/[^\n]/g, '');
    done = end;
  }
  // LLVM refuses a group that has become empty, but not one that is missing.
  return done === 0 ? text : (result + r.written(done, r.source.length)).replace(EMPTY_GROUP, '');
}
