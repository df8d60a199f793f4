// A regression test for lit, whose CHECK lines are the output of a build that is right.
import type { Language } from '../compare/program.ts';
import { quoteWords } from '../passes/toolchain/words.ts';

/** FileCheck reads `[[` and `{{` as patterns. */
const literal = (text: string): string => text.replace(/\[\[|\{\{/g, (pair) => `{{\\${pair[0]}\\${pair[0]}}}`);

/** Where a comment follows the code, anything may. */
function pattern(line: string, comment: RegExp): string {
  const code = line.replace(comment, '');
  return literal(code.trimEnd()) + (code === line ? '' : '{{.*}}');
}

function checksOfBody(lines: readonly string[], comment: RegExp): string[] {
  return lines.map((line, index) =>
    line === '' ? 'CHECK-EMPTY:' : `${index === 0 ? 'CHECK:     ' : 'CHECK-NEXT:'} ${pattern(line, comment)}`,
  );
}

/** Variables and functions, and then the attribute groups and metadata that those mention. */
function checksOfIr(output: string): string[] {
  const entities = Array.from(output.matchAll(/^define .*\n(?:[^}\n].*\n|\n)*\}$|^@.*/gm), ([text]) => text);
  const mentioned = new Set(entities.join('\n').match(/[#!]\d+\b/g));
  const trailers = Array.from(output.matchAll(/^(?:attributes )?([#!]\d+) = .*/gm)).filter(([, name]) => mentioned.has(name));
  return [...entities, ...trailers.map(([text]) => text)].flatMap((text) => checksOfBody(text.split('\n'), / {2,}; preds = .*/));
}

function checksOfMir(output: string): string[] {
  return Array.from(output.matchAll(/^(name:.*)\n[^]*?^body:.*\n([^]*?)^\.\.\.$/gm)).flatMap(([, name, body]) => {
    // A line of blanks matches neither CHECK-EMPTY nor a pattern, so each run of lines is checked on its own.
    const runs = body.trim().split(/\n\s*\n/);
    return [`CHECK:      ${literal(name)}`, ...runs.flatMap((run) => checksOfBody(run.split('\n'), /$^/))];
  });
}

/** Instructions and labels, from each function's label to its end. */
function checksOfAssembly(output: string): string[] {
  return Array.from(output.matchAll(/^\S+:\s+(?:;|#|\/\/) @.*\n[^]*?(?=^\.Lfunc_end|^\s*\.section)/gm)).flatMap(([code]) =>
    checksOfBody(code.trimEnd().split('\n'), /(?<=\S)\s+(?:;|# |\/\/ ).*/),
  );
}

export interface LitTest {
  /** The tool and its options, without the input. */
  readonly command: readonly string[];
  readonly input: string;
  readonly language: Language;
  /** What the command prints on the good build. */
  readonly output: string;
}

function checksOf(output: string): string[] {
  if (/^body:/m.test(output)) return checksOfMir(output);
  return /^define /m.test(output) ? checksOfIr(output) : checksOfAssembly(output);
}

export function renderLitTest({ command, input, language, output }: LitTest): string {
  const checks = checksOf(output);
  const comments = (lines: readonly string[]): string =>
    lines.map((line) => `${language === 'mir' ? '#' : ';'} ${line}\n`).join('');
  return `${comments([`RUN: ${quoteWords(command)} < %s | FileCheck --match-full-lines %s`])}\n${comments(checks)}\n${input}`;
}
