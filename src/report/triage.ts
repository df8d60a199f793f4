// What `refute triage` prints.
import { addStatistics, noStatistics } from '../findings/statistics.ts';
import type { TriageReport, TrialReport } from '../commands/triage/triage.ts';
import { evidenceFor } from '../commands/triage/evidence.ts';
import { optionsOf } from '../passes/spec.ts';
import { quoteWords } from '../passes/toolchain/words.ts';
import { withDemangled } from './demangled.ts';
import { findingLine, summaryLine } from './json.ts';
import { coloursFor, counted, printable, renderFinding } from './terminal.ts';
import { saveTriage, type TriageFinding } from './triage-files.ts';

const FILE_TITLES = { input: 'Minimal input', report: 'Text for an issue', pair: 'Pair for Alive2', test: 'Regression test' };
const OBSTACLES_SHOWN = 3;

export function renderFiles({ files }: TriageFinding): string {
  const rows = Object.entries(FILE_TITLES).map(([key, title]) => [title, files[key as keyof typeof files]] as const);
  return rows.map(([title, path]) => (path === undefined ? '' : `  ${title.padEnd(17)}  ${printable(path)}\n`)).join('');
}

function renderTrial({ spec, seeds, differing, statistics }: TrialReport, compares: boolean): string {
  const fires = compares ? 'the builds differ on' : 'the pass changes';
  const { programs, changed, checked, obstacles } = statistics;
  const causes = Object.entries(obstacles)
    .sort((a, b) => b[1] - a[1])
    .slice(0, OBSTACLES_SHOWN);
  return printable(
    [
      `  ${quoteWords(optionsOf({ ...spec, llvm: undefined }))}`,
      `    ${counted(seeds, 'function')} from the tests; ${fires} ${differing}`,
      ...(programs > 0 ? [`    ${counted(programs, 'mutant')}; ${fires} ${changed}, and ${checked} of those were checked`] : []),
      ...causes.map(([cause, count]) => `    ${count} not checked: ${cause}`),
    ]
      .map((line) => `${line}\n`)
      .join(''),
  );
}

function renderReview(trials: readonly TrialReport[], title: string): string[] {
  const lines = new Set(trials.flatMap(({ review }) => review).map((note) => printable(`  @${note.function}: ${note.text}\n`)));
  return lines.size > 0 ? [`${title}\n`, ...lines] : [];
}

/** Why finding nothing says nothing, if that is so. */
function shortfallOf({ trials, good, unfinished }: TriageReport): string | undefined {
  if (unfinished !== undefined) return `The run is unfinished: ${unfinished}`;
  if (trials.some(({ checked, statistics }) => checked + statistics.checked > 0)) return undefined;
  if (trials.some(({ differing, statistics }) => differing + statistics.changed > 0)) return 'No change could be checked';
  return good
    ? 'No change was checked, since the builds never differed. Does --bad have the patch, and --good lack it?'
    : 'No change was checked, since the pass never changed a program. Are the build and the pass the right ones?';
}

function renderTriage(report: TriageReport, findings: readonly TriageFinding[], seed: number): string {
  const { bad, good, trials, notes } = report;
  const shortfall = findings.length === 0 ? shortfallOf(report) : undefined;
  const colours = coloursFor();
  return [
    ...findings.map((finding) => `${renderFinding(finding, colours)}${renderFiles(finding)}\n`),
    `${colours.bold('Tried')} ${printable(bad.title)}${good ? ` against ${printable(good.title)}` : ''}\n`,
    ...trials.map((trial) => renderTrial(trial, good !== undefined)),
    ...renderReview(trials, colours.bold('For the review')),
    ...(notes.length > 0
      ? [`${colours.bold('Notes')}\n`, ...notes.map((note) => `  ${printable(note).replaceAll('\n', '\n    ')}\n`)]
      : []),
    shortfall === undefined ? '' : `\n${colours.yellow(shortfall)}`,
    `\n${findings.length > 0 ? counted(findings.length, 'finding') : 'Nothing found'} in ${process.uptime().toFixed(1)} s with --seed ${seed}\n`,
  ].join('');
}

/** Saves the findings, prints the report, and returns the exit code. */
export async function printTriage(
  report: TriageReport,
  options: { folder: string; seed: number; json?: boolean },
): Promise<number> {
  const { bad, good, trials, reduced, notes } = report;
  const saved: TriageFinding[] = [];
  for (const one of reduced)
    saved.push(saveTriage(options.folder, await evidenceFor(one, good?.build, report.usualCommand), report));
  const findings = await withDemangled(saved, bad.build.llvm);
  const total = noStatistics();
  for (const { statistics, seeds, differing, checked } of trials) {
    addStatistics(total, statistics);
    addStatistics(total, { ...noStatistics(), programs: seeds, changed: differing, checked });
  }
  const summary = {
    ...total,
    findings: findings.length,
    seconds: process.uptime(),
    seed: options.seed,
    bad: bad.title,
    good: good?.title,
    trials,
    notes,
    shortfall: findings.length === 0 ? shortfallOf(report) : undefined,
  };
  process.stdout.write(
    options.json ? findings.map(findingLine).join('') + summaryLine(summary) : renderTriage(report, findings, options.seed),
  );
  if (findings.length > 0) return 1;
  return summary.shortfall === undefined ? 0 : 3;
}
