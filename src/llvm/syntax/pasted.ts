// Text that is not quite IR, because of where it was copied from. It is looked at only after it has failed to parse.
import { InputError } from '../../support/errors.ts';

const FENCE = /^\s*(```|~~~)/;

/** Patterns for the line that failed, and what they show. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^BC\ufffd|^\ufffd{2}\x17\x0b/, 'this is bitcode, not text; give the file the extension .bc'], // eslint-disable-line no-control-regex
  [/\0/, 'this file has zero bytes, so it is binary or UTF-16; save it as UTF-8'],
  [/\p{Cc}\[[\d;]*m|\p{Cc}\[\d+$/u, 'this line has the colour codes of a terminal; save the text without colour'],
  [FENCE, 'this is Markdown with several code blocks, or an unclosed one; keep only the IR of one'],
  [
    /^\s*(Name:|Pre:|=>\s*$|-{20,}\s*$|Transformation (seems|doesn't))/,
    "this is Alive2's own syntax or output; give the LLVM IR, with @src and @tgt",
  ],
  [
    /^(diff |index \w+\.\.|--- \S|\+\+\+ |@@ |[-+](\s|define|declare|;|}|$))/,
    "this line has a diff marker; give the IR of each side without '+' and '-', or give the patch to 'refute triage'",
  ],
  [/^\s*\d+(\s*[:|.]?\s+\S|\s*$|define|declare)/, 'this line starts with a line number; copy the text without the numbers'],
  [/^\s*>/, "this line is quoted with '>'; copy the text without the quote marks"],
  [/^\s*(\.\.\.|\u2026|\[\.\.\.\]|<snip>)\s*$/, 'part of the IR was left out here; the whole function is needed'],
  [/^\s*(#\s)?\*\*\* IR Dump/, 'this is a log of -print-after or -print-before; keep one dump, made with -print-module-scope'],
  [/^(---(\s+\|)?\s*$|name:\s)/, 'this is machine IR; give the file the extension .mir'],
  [/[\u2018\u2019\u201c\u201d\u2013\u2212]/, 'this line has typographic quotes or dashes; replace them with plain ones'],
  [/@[\w:]+(::|<|\([^()]*\)( const)?\()/, 'this name has been demangled; in Compiler Explorer, turn off "Demangle symbols"'],
  [/&(lt|gt|quot|amp);/, 'this line has HTML escapes; copy the text from the rendered page'],
  [/\[\[\w+(:.*)?\]\]/, 'this line has FileCheck variables; give the IR that the test checks for'],
  [/^\s*(\/\/|#\s|#include)/, "this is not LLVM IR, where a comment starts with ';'"],
];
const LONGEST_LINE = 2000;

/** The only code block of a Markdown text, with every other line blank so that line numbers stay. */
export function onlyCodeBlock(text: string): string | undefined {
  if (!text.includes('```') && !text.includes('~~~')) return undefined;
  const lines = text.split('\n');
  const fences = lines.flatMap((line, index) => (FENCE.test(line) ? [index] : []));
  const blocks = fences
    .map((open, index) => ({ open, body: lines.slice(open + 1, fences[index + 1]) }))
    .filter((_, index) => index % 2 === 0);
  const withFunctions = blocks.filter(({ body }) => body.some((line) => /^\s*define\s/.test(line)));
  if (withFunctions.length !== 1 || fences.length % 2 === 1) return undefined;
  return '\n'.repeat(withFunctions[0].open + 1) + withFunctions[0].body.join('\n');
}

/** The error with its likely cause in place of the parser's complaint, if there is one. */
export function explainFailure(error: InputError, text: string): InputError {
  const line = (text.split('\n', error.position?.line ?? 1).at(-1) ?? '').slice(0, LONGEST_LINE);
  const code = line.replace(/^\ufeff/, '').replace(/"[^"]*"|(?<!&\w+);.*/g, (match) => (match[0] === '"' ? '""' : ''));
  // The line that fails first may be prose, or may look like IR; these two show elsewhere in the text.
  const telling = /^(```|~~~|=>[ \t]*$)/m.exec(text)?.[0];
  const cause = [code, telling].map((sample) => CAUSES.find(([pattern]) => sample && pattern.test(sample))).find(Boolean);
  return cause ? new InputError(cause[1], error.position) : error;
}
