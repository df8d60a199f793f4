// What `refute fuzz` prints, unless it has a campaign's file.
import type { CampaignOutcome } from '../commands/fuzz/campaign.ts';
import { locatedIn } from '../findings/finding-files.ts';
import { distinctFindings, type Finding } from '../findings/finding.ts';
import { addStatistics, noStatistics, type Statistics } from '../findings/statistics.ts';
import type { Plan } from '../campaign/plan/plan.ts';
import type { ReferencePass } from '../passes/reference/index.ts';
import { findingLine, summaryLine } from './json.ts';
import { type Colours, coloursFor, counted, percent, printable, renderFinding } from './terminal.ts';

export interface FuzzSummary extends CampaignOutcome {
  readonly plan: Plan;
  readonly folder?: string;
  /** The path of the folder's report. */
  readonly page?: string;
}

/** What became of one pass. */
interface Row {
  readonly name: string;
  readonly statistics: Statistics;
  readonly findings: readonly Finding[];
  /** Set when no pass was named. */
  readonly reference?: ReferencePass;
  readonly hasTriedAll: boolean;
}

const OBSTACLES_SHOWN = 4;

function rowsOf({ plan, ledger, folder }: FuzzSummary): Row[] {
  return plan.pipelines.map(({ name, programs }, task) => ({
    name,
    statistics: ledger.records[task].coverage,
    findings: ledger.findingsOf(task).map((finding) => (folder === undefined ? finding : locatedIn(folder, finding))),
    reference: plan.references?.[task],
    hasTriedAll: ledger.records[task].coverage.programs >= programs,
  }));
}

function totalOf(rows: readonly Row[]): Statistics {
  const total = noStatistics();
  for (const { statistics } of rows) addStatistics(total, statistics);
  return total;
}

function findingsOf(rows: readonly Row[]): Finding[] {
  const all = rows.flatMap(({ findings }) => findings);
  const distinct = new Set(distinctFindings(all));
  return all
    .filter((finding) => distinct.has(finding))
    .sort((a, b) => Number(a.knownClass !== undefined) - Number(b.knownClass !== undefined));
}

/** The first two words of a reference pass's name say which rewrite it is a revision of. */
function smallestOfEachRewrite(rows: readonly Row[]): Finding[] {
  const smallest = new Map<string, Finding>();
  for (const row of rows) {
    // A surprise is always shown.
    const rewrite = isAsRecorded(row) ? row.name.split('-', 2).join('-') : row.name;
    for (const finding of row.findings)
      if (finding.instructions < (smallest.get(rewrite)?.instructions ?? Infinity)) smallest.set(rewrite, finding);
  }
  return [...smallest.values()];
}

/** Whether a reference pass did what is recorded of it. A sound pass that never fired has not been cleared. */
function isAsRecorded({ reference, findings, statistics }: Row): boolean {
  return reference!.sound ? findings.length === 0 && statistics.checked > 0 : findings.length > 0;
}

function verdictOn(row: Row, colours: Colours): string {
  const { findings, statistics, reference } = row;
  const smallest = Math.min(...findings.map(({ instructions }) => instructions));
  const found =
    findings.length > 0 ? `${counted(findings.length, 'finding')}, from ${counted(smallest, 'instruction')}` : 'no finding';
  const text = statistics.checked + findings.length === 0 ? 'nothing checked' : found;
  if (!reference) return findings.length > 0 ? colours.red(text) : text;
  const recorded = reference.sound ? 'sound' : 'unsound';
  return isAsRecorded(row) ? `${colours.green(recorded)}: ${text}` : colours.red(`${text}, but recorded as ${recorded}`);
}

function renderTable(rows: readonly Row[], colours: Colours): string {
  const cells = rows.map((row) => {
    const { programs, changed, inputs, defined } = row.statistics;
    const name = printable(row.name).replace(/^(.{39}).{2,}/s, '$1…');
    const figures = [programs, `${changed} (${percent(changed, programs)})`, inputs === 0 ? '' : percent(defined, inputs)];
    return [name, ...figures.map(String), verdictOn(row, colours)];
  });
  const table = [['Pass', 'Programs', 'Fired on', 'Defined inputs', 'Result'], ...cells];
  const widths = table[0].map((_, column) => Math.max(...table.map((line) => line[column].length)));
  function align(cell: string, column: number): string {
    if (column === 0) return cell.padEnd(widths[0]);
    return column < widths.length - 1 ? cell.padStart(widths[column]) : cell;
  }
  return table.map((line, index) => `${(index === 0 ? colours.bold : String)(line.map(align).join('  '))}\n`).join('');
}

function renderFuzz({ plan, ledger: { seed, seconds }, signal, page }: FuzzSummary, rows: readonly Row[]): string {
  const colours = coloursFor();
  const findings = findingsOf(rows);
  const shown = plan.references ? smallestOfEachRewrite(rows) : findings;
  const { programs, checked, obstacles } = totalOf(rows);
  const causes = Object.entries(obstacles)
    .sort((a, b) => b[1] - a[1])
    .slice(0, OBSTACLES_SHOWN);
  return [
    ...shown.map((finding) => renderFinding(finding, colours)),
    ...causes.map(([cause, count], line) =>
      colours.dim(`${line === 0 ? 'Not checked:\n' : ''}${String(count).padStart(8)}  ${printable(cause)}\n`),
    ),
    causes.length > 0 ? '\n' : '',
    renderTable(rows, colours),
    '\n',
    shown.length < findings.length
      ? 'One counterexample of each rewrite is above. `--pass NAME` shows those of a revision.\n'
      : '',
    signal === undefined ? '' : colours.yellow(`The run is unfinished: the signal ${signal} interrupted it.\n`),
    `${counted(programs, 'program')} in ${seconds.toFixed(1)} s with --seed ${seed}: `,
    `${counted(checked, 'change')} checked, ${counted(findings.length, 'finding')}`,
    page === undefined ? '\n' : `. See ${printable(page)}\n`,
  ].join('');
}

function fuzzLines({ plan: { notes }, ledger: { seed, seconds }, signal, problems }: FuzzSummary, rows: readonly Row[]): string {
  const findings = findingsOf(rows);
  const passes = rows.map((row) => {
    const record = row.reference && { sound: row.reference.sound, asRecorded: isAsRecorded(row) };
    return { pass: row.name, ...row.statistics, findings: row.findings.length, ...record };
  });
  const rest = { seconds, seed, passes, notes, problems, complete: signal === undefined, signal };
  return findings.map(findingLine).join('') + summaryLine({ ...totalOf(rows), findings: findings.length, ...rest });
}

function exitCodeOf({ plan, signal, problems }: FuzzSummary, rows: readonly Row[]): number {
  const surprises = plan.references
    ? rows.filter((row) => !isAsRecorded(row))
    : rows.filter(({ findings }) => findings.length > 0);
  // An unsound reference pass that was not given its programs has not been missed.
  if (surprises.some(({ findings, hasTriedAll }) => findings.length > 0 || hasTriedAll)) return 1;
  if (problems.length > 0) return 2;
  return surprises.length > 0 || plan.hasSkippedWork || signal !== undefined || totalOf(rows).checked === 0 ? 3 : 0;
}

/** Returns the exit code. */
export function printFuzz(summary: FuzzSummary, json = false): number {
  const rows = rowsOf(summary);
  process.stdout.write(json ? fuzzLines(summary, rows) : renderFuzz(summary, rows));
  return exitCodeOf(summary, rows);
}
