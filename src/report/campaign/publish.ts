// What a campaign leaves in its folder, and what it prints.
import { join } from 'node:path';
import { locatedIn } from '../../findings/finding-files.ts';
import type { Session } from '../../findings/store/format.ts';
import { findingOf } from '../../findings/store/history.ts';
import { exitCodeOf, type Overview, overviewOf } from '../../findings/store/overview.ts';
import type { Contents } from '../../findings/store/store.ts';
import { InputError } from '../../support/errors.ts';
import { writeAtomically } from '../../support/whole-files.ts';
import { findingLine, summaryLine } from '../json.ts';
import { coloursFor, printable, renderFinding } from '../terminal.ts';
import { renderHtml } from './html.ts';
import { renderJunit } from './junit.ts';
import { renderSummary } from './summary.ts';
import { describeRun, headline, titleOf, warningsOf } from './words.ts';

const PAGE = 'report.html';
const REPORTS = { [PAGE]: renderHtml, 'summary.md': renderSummary, 'junit.xml': renderJunit };

function renderTerminal(folder: string, overview: Overview): string {
  const { findings } = overview;
  const colours = coloursFor();
  const lines = [
    ...findings.fixed.map(
      ({ finding }) => `${colours.green('Fixed')}: ${printable(`${titleOf(finding)}, target ${finding.target} (${finding.id})`)}`,
    ),
    ...warningsOf(overview).map((warning) => colours.yellow(printable(warning))),
    describeRun(overview),
    `${colours.bold(headline(overview))}. See ${printable(join(folder, PAGE))}`,
  ];
  return `${findings.new.map(({ finding }) => renderFinding(locatedIn(folder, findingOf(finding)), colours)).join('')}${lines.join('\n')}\n`;
}

function renderLines(folder: string, overview: Overview): string {
  const { findings, coverage, seconds, sessions, corpus, problems, gaps } = overview;
  const entries = Object.values(findings)
    .flat()
    .map(({ finding, status, tolerance }) => ({
      ...locatedIn(folder, findingOf(finding)),
      status,
      tolerated: tolerance !== undefined,
    }));
  const counts = {
    findings: entries.length,
    new: findings.new.length,
    known: findings.known.length,
    fixed: findings.fixed.length,
  };
  const rest = { seconds, seed: sessions[0].seed, complete: gaps.length === 0, gaps, corpus, problems };
  return entries.map(findingLine).join('') + summaryLine({ ...coverage, ...counts, ...rest });
}

/** Writes the reports on the store's latest run. */
export function writeReports(folder: string, store: Contents): { overview: Overview; page: string } {
  const overview = overviewOf(store);
  if (!overview) throw new InputError('there is no run to report on', { file: folder });
  for (const [name, render] of Object.entries(REPORTS)) writeAtomically(join(folder, name), render(overview));
  return { overview, page: join(folder, PAGE) };
}

/** Also prints what is new, and returns the exit code. `own` is the shard that this process ran, if it ran one. */
export function publish(folder: string, store: Contents, json = false, own?: Session['shard']): number {
  const { overview } = writeReports(folder, store);
  process.stdout.write((json ? renderLines : renderTerminal)(folder, overview));
  return exitCodeOf(overview, own);
}
