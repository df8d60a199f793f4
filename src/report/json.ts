// JSON Lines: one record a line, each with its `type`.
import type { CheckRecord } from '../commands/check/record.ts';
import type { Finding } from '../findings/finding.ts';

export function jsonLine(record: object): string {
  return `${JSON.stringify(record)}\n`;
}

export function resultLine(record: CheckRecord): string {
  return jsonLine({ type: 'result', ...record, reason: record.reason ?? '' });
}

export function findingLine(finding: Finding): string {
  return jsonLine({ type: 'finding', ...finding });
}

/** The fields that every summary has. A command adds its own. */
export interface Summary {
  readonly programs: number;
  readonly changed: number;
  readonly findings: number;
  readonly seconds: number;
}

export function summaryLine<S extends Summary>(summary: S): string {
  return jsonLine({ type: 'summary', ...summary, seconds: Number(summary.seconds.toFixed(3)) });
}
