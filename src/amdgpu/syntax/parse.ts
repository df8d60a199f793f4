// Reads a .mir file, or the dumps that llc prints between passes.
import { InputError } from '../../support/errors.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import type { MirFunction, MirModule, MirTarget } from '../mir.ts';
import { readFunction } from './document.ts';
import { findDumps, holdsDumps } from './dump.ts';
import { InstructionReader } from './instruction.ts';
import { definedOnly, targetOfComments, targetOfIr } from './target.ts';
import { verifyMir } from './verify.ts';
import { documentsOf, indentOf, type MirText, mirTextOf, type Span } from './yaml.ts';

export interface MirDocuments {
  readonly functions: Map<string, MirFunction>;
  /** Where the embedded IR stands. */
  readonly embedded?: Span;
}

/** The functions of a YAML file. It neither reads the embedded IR nor verifies, so it suits what llc has just written. */
export function readDocuments(source: MirText): MirDocuments {
  const { file, lines } = source;
  const reader = new InstructionReader(file);
  const functions = new Map<string, MirFunction>();
  let embedded: Span | undefined;
  for (const { start, end } of documentsOf(source)) {
    if (start >= end) continue;
    const opening = /^---(?:\s+(.*))?$/.exec(lines[start]);
    const content = { start: opening ? start + 1 : start, end };
    const place = { file, line: start + 1 };
    if (opening?.[1]?.startsWith('|')) {
      if (embedded || functions.size > 0) throw new InputError('only the first document of a MIR file can hold LLVM IR', place);
      embedded = content;
      continue;
    }
    if (indentOf(opening?.[1] ?? '') >= 0) throw new InputError('expected nothing after `---`, or `|` before LLVM IR', place);
    const fn = readFunction(source, content, reader);
    if (fn && functions.has(fn.name)) {
      throw new InputError(`the machine function ${fn.name} is defined twice`, { file, line: fn.line });
    }
    if (fn) functions.set(fn.name, fn);
  }
  return { functions, embedded };
}

/** Without its indentation, which `printMir` puts back. */
function embeddedText({ lines }: MirText, { start, end }: Span): string {
  return lines
    .slice(start, end)
    .map((line) => (line[0] === '#' ? '' : line.replace(/^ {1,2}/, '')))
    .join('\n')
    .trimEnd();
}

function readEmbedded(source: MirText, span: Span): Pick<MirModule, 'ir' | 'irText'> {
  // The blank lines make an error in the IR name its line in the file.
  const inPlace =
    '\n'.repeat(span.start) +
    source.lines
      .slice(span.start, span.end)
      .map((line) => (line[0] === '#' ? '' : line))
      .join('\n');
  return { ir: parseModule(inPlace, source.file), irText: embeddedText(source, span) };
}

function readLastDumps(source: MirText): MirDocuments {
  const last = new Map(findDumps(source).map((dump) => [dump.name, dump]));
  return { functions: new Map([...last].map(([name, dump]) => [name, dump.read()])) };
}

function refusePastedMarkup({ file, lines }: MirText): void {
  for (const [index, line] of lines.entries()) {
    const place = { file, line: index + 1, column: 1 };
    if (line.startsWith('```')) throw new InputError('this is a Markdown code fence; keep only what stands inside it', place);
    if (line.includes('\u001b[')) {
      throw new InputError('this line has the colour codes of a terminal; save the text without them', place);
    }
  }
}

/**
 * The target is `given`, or else that of the `RUN:` line, or else that of the embedded IR. Of several dumps of one
 * function, the last counts.
 */
export function parseMir(text: string, file: string, given: MirTarget = {}): MirModule {
  const source = mirTextOf(text, file);
  refusePastedMarkup(source);
  const { functions, embedded } = holdsDumps(source) ? readLastDumps(source) : readDocuments(source);
  const ir = embedded && readEmbedded(source, embedded);
  const target = { ...targetOfIr(ir?.ir), ...targetOfComments(source.lines), ...definedOnly(given) };
  const module: MirModule = { language: 'mir', file, ...target, ...ir, functions };
  verifyMir(module);
  return module;
}
