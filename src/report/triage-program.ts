// What `refute triage` prints for a C or C++ program.
import { type CheckRecord, isFault } from '../commands/check/record.ts';
import type { Execution } from '../commands/run/execute.ts';
import { evidenceFor } from '../commands/triage/evidence.ts';
import type { ProgramReport } from '../commands/triage/program.ts';
import { demangle } from '../passes/toolchain/demangle.ts';
import { withDemangled } from './demangled.ts';
import { findingLine, jsonLine, resultLine, summaryLine } from './json.ts';
import { coloursFor, counted, printable, renderFinding, renderResult } from './terminal.ts';
import { saveTriage, type TriageFinding } from './triage-files.ts';
import { renderFiles } from './triage.ts';

const isCleared = ({ verdict, tolerated }: CheckRecord): boolean => tolerated || verdict === 'tested' || verdict === 'proved';
const isDecided = (record: CheckRecord): boolean => isCleared(record) || isFault(record);

async function renderExecution(execution: Execution | undefined, llvm: string | undefined): Promise<string> {
  if (!execution) return 'There is no main, so the program was not run to look for undefined behaviour of its own';
  if (execution.kind === 'returned' || execution.kind === 'exited')
    return 'The program ran to its end, and no undefined behaviour was seen';
  const { kind, reason, place } = execution;
  const name = place && (await demangle([place.function], llvm)).get(place.function);
  const where = place ? `${place.at ? `${place.at}: ` : ''}in @${place.function}${name ? ` (${name})` : ''}: ` : '';
  return kind === 'undefined'
    ? `${coloursFor().red('The program itself has undefined behaviour')}, so the optimiser is not to blame\n  ${printable(`${where}it ${reason}`)}`
    : `The program could be run only in part, and no undefined behaviour was seen that far\n  ${printable(where + reason)}`;
}

/** Why finding nothing says nothing, if that is so. */
function shortfallOf({ execution, unfinished, records }: ProgramReport): string | undefined {
  if (execution?.kind === 'undefined') return 'Nothing was checked. Mend the program first';
  if (unfinished !== undefined) return `The run is unfinished: ${unfinished}`;
  if (records.length === 0) return 'No change was checked, since the optimiser changed no function';
  return records.some(isDecided) ? undefined : 'No change could be checked';
}

/** Saves the findings, prints the report, and returns the exit code. */
export async function printProgramTriage(
  report: ProgramReport,
  { file, folder, seed, json }: { file: string; folder: string; seed: number; json?: boolean },
): Promise<number> {
  const { bad, good, execution, notes } = report;
  const { llvm } = bad.build;
  const saved: TriageFinding[] = [];
  for (const one of report.reduced) saved.push(saveTriage(folder, await evidenceFor(one, good?.build), report));
  const [findings, records] = [await withDemangled(saved, llvm), await withDemangled(report.records, llvm)];
  // With a good build, a fault counts only once it is shown to be the bad build's alone.
  const faults = good ? findings.length : Math.max(findings.length, Number(records.some(isFault)));
  const shortfall = faults === 0 ? shortfallOf(report) : undefined;
  const seconds = process.uptime();
  const checked = records.filter(isDecided).length;
  const colours = coloursFor();

  const counts = { programs: records.length, changed: records.length, checked, findings: faults };
  const tried = `${colours.bold('Tried')} clang of ${printable(bad.title)}${good ? ` against ${printable(good.title)}` : ''}`;
  const parts = json
    ? [
        ...(execution ? [jsonLine({ type: 'run', file, ...execution })] : []),
        ...records.map(resultLine),
        ...findings.map(findingLine),
        summaryLine({ ...counts, seconds, seed, bad: bad.title, good: good?.title, notes, shortfall }),
      ]
    : [
        execution || !report.unfinished || records.length > 0 ? `${await renderExecution(execution, llvm)}\n\n` : '',
        ...records.filter((record) => !isCleared(record) || record.tolerated).map((record) => renderResult(record, colours)),
        ...findings.map(
          (finding) => `${colours.bold('Reduced to a')} ${renderFinding(finding, colours)}${renderFiles(finding)}\n`,
        ),
        records.length > 0 ? `${tried}: ${counted(checked, 'function')} checked\n` : '',
        ...notes.map((note) => `  ${printable(note)}\n`),
        shortfall === undefined ? '' : colours.yellow(shortfall),
        `\n${faults > 0 ? counted(faults, 'finding') : 'Nothing found'} in ${seconds.toFixed(1)} s with --seed ${seed}\n`,
      ];
  process.stdout.write(parts.join(''));
  if (faults > 0) return 1;
  return shortfall === undefined ? 0 : 3;
}
