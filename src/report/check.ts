// Prints a run of `refute check` as it goes.
import { appendFileSync } from 'node:fs';
import { type CheckRecord, Tally } from '../campaign/check-record.ts';
import { resultLine, summaryLine } from './json.ts';
import { coloursFor, renderResult, renderTally } from './terminal.ts';

export interface Style {
  readonly json?: boolean;
  /** Leave out what is tested or proved. JSON is always whole. */
  readonly quiet?: boolean;
}

export async function printCheck(
  batches: AsyncIterable<readonly CheckRecord[]>, { json, quiet }: Style, stream: NodeJS.WriteStream = process.stdout,
): Promise<Tally> {
  const tally = new Tally();
  const colours = coloursFor(stream);
  const render = (record: CheckRecord): string =>
    (json ? resultLine(record) : quiet && (record.verdict === 'tested' || record.verdict === 'proved') ? '' : renderResult(record, colours));
  for await (const records of batches) {
    for (const record of records) tally.add(record);
    // Waiting for the write also lets a closed pipe end the run.
    await new Promise((resolve) => stream.write(records.map(render).join(''), (error) => error ?? resolve(undefined)));
  }
  const { programs, changed, findings, verdicts } = tally;
  const seconds = process.uptime();
  stream.write(json ? summaryLine({ programs, changed, findings, seconds, ...verdicts }) : renderTally(tally, seconds, colours));
  return tally;
}

/** Tests read standard error too, so only a miscompile is printed. Returns whether there was one. */
export function reportStandIn(records: readonly CheckRecord[], log?: string): boolean {
  if (log !== undefined) appendFileSync(log, records.map(resultLine).join(''));
  const wrong = records.filter(({ verdict }) => verdict === 'incorrect');
  for (const record of wrong) process.stderr.write(renderResult(record, coloursFor(process.stderr)));
  return wrong.length > 0;
}
