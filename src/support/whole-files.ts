// Writes a file so that it is whole, old or new, wherever the process or the machine stops.
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from './errors.ts';

/** The name of a file that a killed process was writing. */
export const UNFINISHED = /^\..*\.\d+\.unfinished$/;

const WRITE_PROBLEMS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the limit on file size is reached',
  EACCES: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOENT: 'no folder can be made there',
  ENOTDIR: 'a file is in the way',
  EEXIST: 'a file is in the way',
};

export function writeError(error: unknown, file: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  return code ? new InputError(`cannot write: ${WRITE_PROBLEMS[code] ?? message}. What was stored is intact`, { file }) : error;
}

/** With its parents. Node's own `recursive` tries for ever where a folder cannot be made in one that exists, as in /proc. */
export function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (!existsSync(folder)) throw writeError(error, folder);
  }
}

export function writeAtomically(path: string, text: string): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.unfinished`);
  makeFolder(dirname(path));
  try {
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw writeError(error, path);
  }
}

/** One call writes the text, so the lines of processes that share a log do not mix. */
export function appendToLog(path: string, text: string): void {
  makeFolder(dirname(path));
  try {
    appendFileSync(path, text);
  } catch (error) {
    throw writeError(error, path);
  }
}
