import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from './finding.ts';

/** The finding, with a replay command that names its file in the folder. */
export function locatedIn(folder: string, finding: Finding): Finding {
  return { ...finding, replay: finding.replay.map((word) => (word === finding.file ? join(folder, word) : word)) };
}

/** Writes the minimal input, and beside it the whole finding as JSON. */
export function saveFinding(folder: string, finding: Finding): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, finding.file), finding.before);
  writeFileSync(join(folder, `${finding.file}.json`), `${JSON.stringify(finding, undefined, 2)}\n`);
}
