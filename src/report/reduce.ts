// What `refute reduce` prints.
import { locatedIn, saveFinding } from '../findings/finding-files.ts';
import type { ReduceReport } from '../commands/reduce/reduce.ts';
import type { Style } from './check.ts';
import { withDemangled } from './demangled.ts';
import { findingLine, summaryLine } from './json.ts';
import { warn } from './progress.ts';
import { counted, printable, renderFinding } from './terminal.ts';

function renderEnd({ findings, programs, changed, obstacles }: ReduceReport, folder: string | undefined): string {
  if (findings.length > 0) {
    const where = folder === undefined ? '--out FOLDER saves the files' : `saved in ${printable(folder)}`;
    return `${counted(findings.length, 'finding')} in ${process.uptime().toFixed(1)} s; ${where}\n`;
  }
  return (
    [
      `Nothing to reduce: the pass changed ${changed} of ${counted(programs, 'function')}, and no fault was found`,
      ...new Set(obstacles),
    ]
      .map(printable)
      .join('\n  ') + '\n'
  );
}

/** Saves the findings if there is a folder, prints them, and returns the exit code. */
export async function printReduce(report: ReduceReport, { out: folder, json, llvm }: Style): Promise<number> {
  const { programs, changed, obstacles, notes } = report;
  if (!json) for (const note of notes.all) warn(note);
  const saved = report.findings.map((finding) =>
    folder === undefined ? finding : locatedIn(folder, saveFinding(folder, finding)),
  );
  const findings = await withDemangled(saved, llvm);
  process.stdout.write(
    json
      ? findings.map(findingLine).join('') +
          summaryLine({
            programs,
            changed,
            findings: findings.length,
            seconds: process.uptime(),
            obstacles: [...new Set(obstacles)],
            notes: notes.all,
          })
      : findings.map((finding) => renderFinding(finding)).join('') + renderEnd(report, folder),
  );
  if (findings.length > 0) return 1;
  return obstacles.length > 0 || notes.hasSkippedWork ? 3 : 0;
}
