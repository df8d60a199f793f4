// What `refute fuzz` prints.
import { distinctFindings, type Finding } from '../campaign/finding.ts';
import type { TaskReport } from '../campaign/fuzz.ts';
import { type FuzzPlan, isAsRecorded } from '../campaign/fuzz-plan.ts';
import { addStatistics, noStatistics, type Statistics } from '../campaign/fuzz-statistics.ts';
import type { ReferencePass } from '../passes/reference/index.ts';
import { findingLine, summaryLine } from './json.ts';
import { type Colours, coloursFor, counted, printable, renderFinding } from './terminal.ts';

export interface FuzzSummary {
  readonly plan: FuzzPlan;
  readonly reports: readonly TaskReport[];
  readonly seed: number;
  readonly seconds: number;
}

const OBSTACLES_SHOWN = 4;

export const percent = (part: number, whole: number): string => `${whole === 0 ? 0 : Math.round((100 * part) / whole)}%`;

function totalOf(reports: readonly TaskReport[]): Statistics {
  const total = noStatistics();
  for (const { statistics } of reports) addStatistics(total, statistics);
  return total;
}

const findingsOf = (reports: readonly TaskReport[]): Finding[] => {
  const all = reports.flatMap(({ findings }) => findings);
  const distinct = new Set(distinctFindings(all));
  return all
    .filter((finding) => distinct.has(finding))
    .sort((a, b) => Number(a.knownClass !== undefined) - Number(b.knownClass !== undefined));
};

/** One line that is rewritten in place, on a terminal only. */
export class ProgressLine {
  readonly #start = performance.now();

  show({ programs, changed }: Statistics, findings: number): void {
    const seconds = (performance.now() - this.#start) / 1000;
    const parts = [counted(programs, 'program'), `${percent(changed, programs)} changed`, counted(findings, 'finding')];
    this.#write(`${seconds.toFixed(0)} s: ${parts.join(', ')}, ${Math.round(programs / seconds)} a second`);
  }

  announce({ kind, pass, instructions }: Finding): void {
    this.#write(`Found: ${kind} in ${printable(pass)}, ${counted(instructions, 'instruction')}`, '\n');
  }

  clear(): void {
    this.#write('');
  }

  #write(text: string, end = ''): void {
    const { isTTY, columns } = process.stderr;
    if (isTTY && process.env.TERM !== 'dumb') process.stderr.write(`\r\x1b[K${text.slice(0, (columns || 80) - 1)}${end}`);
  }
}

function verdictOn(reference: ReferencePass | undefined, report: TaskReport, colours: Colours): string {
  const { findings, statistics } = report;
  const smallest = Math.min(...findings.map(({ instructions }) => instructions));
  const found =
    findings.length > 0 ? `${counted(findings.length, 'finding')}, from ${counted(smallest, 'instruction')}` : 'no finding';
  const text = statistics.checked + findings.length === 0 ? 'nothing checked' : found;
  if (!reference) return findings.length > 0 ? colours.red(text) : text;
  const recorded = reference.sound ? 'sound' : 'unsound';
  return isAsRecorded(reference, report)
    ? `${colours.green(recorded)}: ${text}`
    : colours.red(`${text}, but recorded as ${recorded}`);
}

function renderTable({ plan, reports }: FuzzSummary, colours: Colours): string {
  const rows = reports.map((report, index) => {
    const { programs, changed, inputs, defined } = report.statistics;
    const name = printable(report.task.name).replace(/^(.{39}).{2,}/s, '$1…');
    const figures = [programs, `${changed} (${percent(changed, programs)})`, inputs === 0 ? '' : percent(defined, inputs)];
    return [name, ...figures.map(String), verdictOn(plan.references?.[index], report, colours)];
  });
  const table = [['Pass', 'Programs', 'Fired on', 'Defined inputs', 'Result'], ...rows];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : column < 4 ? cell.padStart(widths[column]) : cell;
  return table.map((row, line) => `${(line === 0 ? colours.bold : String)(row.map(align).join('  '))}\n`).join('');
}

function renderFuzz(summary: FuzzSummary): string {
  const { reports, seed, seconds } = summary;
  const colours = coloursFor();
  const findings = findingsOf(reports);
  const { programs, checked, obstacles } = totalOf(reports);
  const causes = Object.entries(obstacles)
    .sort((a, b) => b[1] - a[1])
    .slice(0, OBSTACLES_SHOWN);
  return [
    ...findings.map((finding) => renderFinding(finding, colours)),
    renderTable(summary, colours),
    ...causes.map(([cause, count], line) =>
      colours.dim(`${line === 0 ? '\nNot checked:\n' : ''}${String(count).padStart(8)}  ${printable(cause)}\n`),
    ),
    `\n${counted(programs, 'program')} in ${seconds.toFixed(1)} s with --seed ${seed}: `,
    `${counted(checked, 'change')} checked, ${counted(findings.length, 'finding')}\n`,
  ].join('');
}

function fuzzLines({ plan, reports, seed, seconds }: FuzzSummary): string {
  const findings = findingsOf(reports);
  const passes = reports.map((report, index) => {
    const reference = plan.references?.[index];
    const record = reference && { sound: reference.sound, asRecorded: isAsRecorded(reference, report) };
    return { pass: report.task.name, ...report.statistics, findings: report.findings.length, ...record };
  });
  return (
    findings.map(findingLine).join('') +
    summaryLine({ ...totalOf(reports), findings: findings.length, seconds, seed, passes, notes: plan.notes })
  );
}

function exitCodeOf({ plan: { references }, reports }: FuzzSummary): number {
  if (references) return reports.every((report, index) => isAsRecorded(references[index], report)) ? 0 : 1;
  if (reports.some(({ findings }) => findings.length > 0)) return 1;
  return totalOf(reports).checked > 0 ? 0 : 3;
}

/** Returns the exit code. */
export function printFuzz(summary: FuzzSummary, json = false): number {
  const notes = (summary.plan.notes ?? []).map((note) => `${printable(note)}\n`).join('');
  process.stdout.write(json ? fuzzLines(summary) : notes + renderFuzz(summary));
  return exitCodeOf(summary);
}
