// Prints a run of `refute check` as it goes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDemangled } from './demangled.ts';
import { type CheckRecord, Tally } from '../commands/check/record.ts';
import { appendToLog, makeFolder } from '../support/whole-files.ts';
import { renderFollowUps } from './follow-ups.ts';
import { resultLine, summaryLine } from './json.ts';
import { ProgressLine } from './progress.ts';
import { coloursFor, counted, renderResult, renderTally } from './terminal.ts';

export interface Style {
  readonly json?: boolean;
  /** Leave out what is tested, proved or tolerated. JSON is always whole. */
  readonly quiet?: boolean;
  /** A folder for a copy as JSON. */
  readonly out?: string;
  /** The LLVM that demangles names. */
  readonly llvm?: string;
}

/** `check` starts the work, and tells `onProgress` the share of it that is done. */
export async function printCheck(
  check: (onProgress: (share: number) => void) => AsyncIterable<readonly CheckRecord[]>,
  { json, quiet, out, llvm }: Style,
): Promise<Tally> {
  const stream = process.stdout;
  const tally = new Tally();
  const colours = coloursFor(stream);
  const isShown = ({ verdict, tolerated }: CheckRecord): boolean =>
    !quiet || !(tolerated || verdict === 'tested' || verdict === 'proved');
  const render = (records: readonly CheckRecord[]): string[] =>
    json
      ? records.map(resultLine)
      : records.filter(isShown).map((record) => renderResult(record, colours) + renderFollowUps(record, colours));
  const copy = out === undefined ? undefined : join(out, 'results.jsonl');
  if (copy) {
    makeFolder(out!);
    writeFileSync(copy, '');
  }
  const progress = new ProgressLine();
  let done = 0;
  const onProgress = (share: number): void => {
    done = share;
  };
  progress.show('checking');
  try {
    for await (const found of check(onProgress)) {
      const records = await withDemangled(found, llvm);
      if (copy) appendToLog(copy, records.map(resultLine).join(''));
      for (const record of records) tally.add(record);
      progress.erase();
      // Waiting for the write also lets a closed pipe end the run.
      await new Promise((resolve) => stream.write(render(records).join(''), (error) => error ?? resolve(undefined)));
      progress.show(`${Math.floor(100 * done)}% done, ${counted(tally.programs, 'check')}, ${counted(tally.findings, 'fault')}`);
      progress.draw();
    }
  } finally {
    progress.close();
  }
  const { programs, changed, findings, verdicts } = tally;
  const seconds = process.uptime();
  const summary = summaryLine({ programs, changed, findings, seconds, ...verdicts, tolerated: tally.toleratedCount });
  if (copy) appendToLog(copy, summary);
  stream.write(json ? summary : renderTally(tally, seconds, colours));
  return tally;
}

/** Tests read standard error too, so only a miscompile that fails the test is printed. Returns whether there was one. */
export function reportStandIn(records: readonly CheckRecord[], log?: string): boolean {
  if (log !== undefined) appendToLog(log, records.map(resultLine).join(''));
  const wrong = records.filter(({ verdict, tolerated }) => verdict === 'incorrect' && !tolerated);
  for (const record of wrong) process.stderr.write(renderResult(record, coloursFor(process.stderr)));
  return wrong.length > 0;
}
