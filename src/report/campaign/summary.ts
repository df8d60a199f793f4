// The run in Markdown, short enough for a job summary or a chat.
import type { Entry, Overview } from '../../findings/store/overview.ts';
import { quoteWords } from '../../passes/toolchain/words.ts';
import { codeBlock, codeSpan } from '../markdown.ts';
import { codeOf, printable, renderCounterexample, withDetail } from '../terminal.ts';
import {
  COVERAGE_HEADINGS,
  coverageCells,
  describeRun,
  grouped,
  headline,
  llvmOf,
  obstaclesOf,
  remarkOn,
  warningsOf,
} from './words.ts';

const MOST_IN_FULL = 10;
const MOST_LISTED = 100;
const OBSTACLES_SHOWN = 3;

const span = (text: string): string => codeSpan(printable(text));
const block = (text: string, language?: string): string => codeBlock(printable(text), language);
/** A bar ends a table's cell even within code, unless one backslash is before it. */
const cell = (text: string): string => span(text.replace(/\\(?=\|)/g, '\\ ')).replaceAll('|', '\\|');

function title(entry: Entry): string {
  const { id, kind, pass, target } = entry.finding;
  const remark = remarkOn(entry);
  return `${span(kind)} in ${span(pass)}, target ${span(target)} (${id}${remark ? `, ${remark}` : ''})`;
}

function inFull(entry: Entry): string[] {
  const { reason, detail, before, after, language, afterLanguage, witness, replay } = entry.finding;
  const evidence = witness && renderCounterexample({ ...witness, source: [], target: [] });
  return [
    `### ${title(entry)}`,
    block([withDetail(reason, detail), evidence].filter(Boolean).join('\n\n')),
    'Before:',
    block(codeOf(before), language),
    ...(after === '' ? [] : ['After:', block(codeOf(after), afterLanguage)]),
    block(quoteWords(replay), 'sh'),
  ];
}

function list(items: readonly string[]): string[] {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more in report.html`] : [];
  return items.length === 0 ? [] : [[...items.slice(0, MOST_LISTED), ...more].map((item) => `- ${item}`).join('\n')];
}

const section = (heading: string, body: readonly string[]): string[] => (body.length === 0 ? [] : [`## ${heading}`, ...body]);

export function renderSummary(overview: Overview): string {
  const { findings, targets } = overview;
  const headings = ['Target', 'LLVM', ...COVERAGE_HEADINGS];
  const rows = [headings, headings.map((_, column) => (column < 2 ? '---' : '---:'))];
  rows.push(...targets.map((target) => [cell(target.name), cell(llvmOf(target)), ...coverageCells(target)]));
  const obstacles = targets.flatMap((target) =>
    obstaclesOf(target)
      .slice(0, OBSTACLES_SHOWN)
      .map(([cause, count]) => `${span(target.name)}: ${grouped(count)} × ${span(cause)}`),
  );
  return `${[
    `# refute: ${headline(overview)}`,
    describeRun(overview),
    ...section('Warnings', list(warningsOf(overview).map(span))),
    ...section('New', findings.new.slice(0, MOST_IN_FULL).flatMap(inFull)),
    ...section('More new findings', list(findings.new.slice(MOST_IN_FULL).map(title))),
    ...section('Fixed', list(findings.fixed.map(title))),
    ...section('Known', list(findings.known.map(title))),
    ...section('Coverage', [rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n')]),
    ...section('Not checked', list(obstacles)),
  ].join('\n\n')}\n`;
}
