// What `refute check --cost` prints.
import type { CostRecord } from '../commands/check/cost.ts';
import { jsonLine, summaryLine } from './json.ts';
import { coloursFor, printable } from './terminal.ts';

const COLOURS = { dearer: 'red', 'not dearer': 'green', unsupported: 'yellow' } as const;

/** Returns the exit code. */
export function printCosts(records: readonly CostRecord[], { json, quiet }: { json?: boolean; quiet?: boolean }): number {
  const colours = coloursFor();
  const count = (wanted: CostRecord['verdict']): number => records.filter(({ verdict }) => verdict === wanted).length;
  const render = ({ verdict, file, function: name, reason }: CostRecord): string =>
    `${colours[COLOURS[verdict]](verdict.padEnd('unsupported'.length))}  ${printable(`${file} @${name}  ${reason}`)}\n`;
  const lines = json
    ? records.map((record) => jsonLine({ type: 'cost', ...record }))
    : records.filter(({ verdict }) => !quiet || verdict !== 'not dearer').map(render);
  const changed = records.filter((record) => record.changed).length;
  if (json) lines.push(summaryLine({ programs: records.length, changed, findings: count('dearer'), seconds: process.uptime() }));
  process.stdout.write(lines.join(''));
  if (count('dearer') > 0) return 1;
  return count('unsupported') > 0 ? 3 : 0;
}
