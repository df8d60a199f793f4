// The files that `reduce` and `triage` leave for one finding.
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { writeAtomically } from '../support/whole-files.ts';
import type { Finding } from './finding.ts';

function replayingFrom(path: string, { replay, file }: Finding): string[] {
  return replay.map((word) => (word === file ? path : word));
}

/** The finding, with a replay command that names its file in the folder. */
export function locatedIn(folder: string, finding: Finding): Finding {
  return { ...finding, replay: replayingFrom(join(folder, finding.file), finding) };
}

/** Another example with the same signature gets a number, so that the earlier one stays. */
function freeName(folder: string, { file, before }: Finding): string {
  const isTaken = (path: string): boolean => existsSync(path) && readFileSync(path, 'utf8') !== before;
  let name = file;
  for (let number = 2; isTaken(join(folder, name)); number++) name = file.replace(extname(file), `-${number}$&`);
  return name;
}

/** Writes the minimal input, and beside it the whole finding as JSON. Returns the finding under the name that it got. */
export function saveFinding(folder: string, finding: Finding): Finding {
  const file = freeName(folder, finding);
  const saved = { ...finding, file, replay: replayingFrom(file, finding) };
  writeAtomically(join(folder, file), saved.before);
  writeAtomically(join(folder, `${file}.json`), `${JSON.stringify(saved, undefined, 2)}\n`);
  return saved;
}
