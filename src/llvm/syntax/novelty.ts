// Tells what a later LLVM may have added from a mistake. LLVM grows by new words, so only a new word is given the benefit of
// the doubt, and only if it is not a slip for one that exists.
import { distance } from 'fastest-levenshtein';
import { KEYWORDS, wordFor } from './words.ts';

const LEXEME_CHARACTER = /[-+!#\w.]/;
const NEW_WORD = /^(?:[-+#]?[a-z][a-zA-Z\d_.]*|![A-Z]\w*|0x[GIJN-QS-Z][\dA-Fa-f]+)$/;
/** Words of other languages, widths that no type has, and literals without their sign. */
const MISTAKE =
  /^(?:u?int\d*(?:_t)?|bool|char|short|long|unsigned|signed|const|struct|return|goto|if|else|jmp|mov|div|mod|rem|not|neg|shr|cmp|nullptr|[ibus]\d+|f(?:16|32|64)|[fus]0x.*|[-+]?(?:inf(?:inity)?|[qs]?nan))$/;
const LONGEST_WORD = 100;

/** The word or literal that has the character at `at`, and where it starts. */
export function lexemeAt(source: string, at: number): { text: string; start: number } {
  let [start, end] = [at, at];
  while (LEXEME_CHARACTER.test(source[end] ?? '')) end++;
  while (end > at && LEXEME_CHARACTER.test(source[start - 1] ?? '')) start--;
  return { text: source.slice(start, Math.min(Math.max(end, at + 1), start + LONGEST_WORD)), start };
}

function isSlipFor(word: string, known: string): boolean {
  const edits = distance(word, known);
  const sorted = (text: string): string => [...text].sort().join('');
  return edits <= 1 || (edits === 2 && sorted(word) === sorted(known));
}

/** `names` are those of the entity in which the word stands, since it may be one that has lost its sigil. */
export function mayBeNew(word: string, names: readonly string[]): boolean {
  if (!NEW_WORD.test(word) || MISTAKE.test(word) || wordFor(word).role !== undefined) return false;
  if (names.includes(`%${word}`) || names.includes(`@${word}`)) return false;
  return !KEYWORDS.some((known) => isSlipFor(word, known));
}
