// Prints a run of `refute check` as it goes.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type CheckRecord, Tally } from '../campaign/check-record.ts';
import { resultLine, summaryLine } from './json.ts';
import { coloursFor, renderResult, renderTally } from './terminal.ts';

export interface Style {
  readonly json?: boolean;
  /** Leave out what is tested or proved. JSON is always whole. */
  readonly quiet?: boolean;
  /** A folder for a copy as JSON. */
  readonly out?: string;
}

export async function printCheck(
  batches: AsyncIterable<readonly CheckRecord[]>,
  { json, quiet, out }: Style,
  stream: NodeJS.WriteStream = process.stdout,
): Promise<Tally> {
  const tally = new Tally();
  const colours = coloursFor(stream);
  const render = (record: CheckRecord): string =>
    json
      ? resultLine(record)
      : quiet && (record.verdict === 'tested' || record.verdict === 'proved')
        ? ''
        : renderResult(record, colours);
  const copy = out === undefined ? undefined : join(out, 'results.jsonl');
  if (copy) {
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, '');
  }
  for await (const records of batches) {
    if (copy) appendFileSync(copy, records.map(resultLine).join(''));
    for (const record of records) tally.add(record);
    // Waiting for the write also lets a closed pipe end the run.
    await new Promise((resolve) => stream.write(records.map(render).join(''), (error) => error ?? resolve(undefined)));
  }
  const { programs, changed, findings, verdicts } = tally;
  const seconds = process.uptime();
  const summary = summaryLine({ programs, changed, findings, seconds, ...verdicts });
  if (copy) appendFileSync(copy, summary);
  stream.write(json ? summary : renderTally(tally, seconds, colours));
  return tally;
}

/** Tests read standard error too, so only a miscompile is printed. Returns whether there was one. */
export function reportStandIn(records: readonly CheckRecord[], log?: string): boolean {
  if (log !== undefined) appendFileSync(log, records.map(resultLine).join(''));
  const wrong = records.filter(({ verdict }) => verdict === 'incorrect');
  for (const record of wrong) process.stderr.write(renderResult(record, coloursFor(process.stderr)));
  return wrong.length > 0;
}
