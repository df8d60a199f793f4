// The folder that holds findings and runs. A file in it is always whole, wherever the process or the machine stops.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { InputError } from '../../support/errors.ts';
import { UNFINISHED, writeAtomically, writeError } from '../../support/whole-files.ts';
import { decodeUtf8, isFolder } from '../../passes/input-files.ts';
import { FINDING, FORMAT, SESSION, type Session, STORE, type StoredFinding } from './format.ts';
import { inputPathOf } from './ids.ts';
import { lockFolder } from '../../support/lock.ts';
import { parseJson } from '../../support/validate.ts';

export interface Contents {
  readonly findings: ReadonlyMap<string, StoredFinding>;
  readonly sessions: ReadonlyMap<string, Session>;
}

const MARKER = 'store.json';

/** Git and archives drop an empty folder. */
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);
const readJson = <T>(schema: z.ZodType<T>, file: string): T => parseJson(schema, decodeUtf8(readFileSync(file), file), file);
const jsonOf = (value: unknown, indent?: number): string => `${JSON.stringify(value, undefined, indent)}\n`;

function readRecords<T extends { id: string }>(schema: z.ZodType<T>, folder: string): Map<string, T> {
  return new Map(
    namesIn(folder)
      .filter((name) => /^[^.].*\.json$/.test(name))
      .map((name) => {
        const record = readJson(schema, join(folder, name));
        if (name !== `${record.id}.json`)
          throw new InputError(`this file should be named ${record.id}.json`, { file: join(folder, name) });
        return [record.id, record];
      }),
  );
}

export function readStore(folder: string): Contents {
  const file = join(folder, MARKER);
  if (!isFolder(folder) || !existsSync(file))
    throw new InputError(`this is not the folder of a campaign: it has no ${MARKER}`, { file: folder });
  const { format } = readJson(STORE, file);
  if (format > FORMAT)
    throw new InputError(`the folder has format ${format}, and this refute reads up to format ${FORMAT}. Use a newer refute`, {
      file,
    });
  return { findings: readRecords(FINDING, join(folder, 'findings')), sessions: readRecords(SESSION, join(folder, 'runs')) };
}

/** A store that this process alone may write. */
export class Store implements Contents {
  readonly folder: string;
  readonly findings: Map<string, StoredFinding>;
  readonly sessions: Map<string, Session>;

  /** Makes the folder if there is none, and holds it while `action` runs. */
  static async use<T>(folder: string, action: (store: Store) => T | Promise<T>): Promise<T> {
    const unlock = await lockFolder(folder).catch((error) => Promise.reject(writeError(error, folder)));
    try {
      return await action(new Store(folder));
    } finally {
      unlock();
    }
  }

  private constructor(folder: string) {
    this.folder = folder;
    if (!existsSync(join(folder, MARKER))) writeAtomically(join(folder, MARKER), jsonOf({ format: FORMAT }));
    const { findings, sessions } = readStore(folder);
    this.findings = new Map(findings);
    this.sessions = new Map(sessions);
    for (const part of ['.', 'findings', 'runs']) {
      for (const name of namesIn(join(folder, part)))
        if (UNFINISHED.test(name)) rmSync(join(folder, part, name), { force: true });
    }
    for (const finding of findings.values()) this.#writeInput(finding);
  }

  /** The input file is a copy of what the record holds, so it is made again if a run stopped between the two. */
  #writeInput(finding: StoredFinding): void {
    const path = join(this.folder, inputPathOf(finding));
    if (!existsSync(path) || readFileSync(path, 'utf8') !== finding.before) writeAtomically(path, finding.before);
  }

  saveFinding(finding: StoredFinding): void {
    writeAtomically(join(this.folder, 'findings', `${finding.id}.json`), jsonOf(FINDING.parse(finding), 2));
    this.findings.set(finding.id, finding);
    this.#writeInput(finding);
  }

  saveSession(session: Session): void {
    writeAtomically(join(this.folder, 'runs', `${session.id}.json`), jsonOf(SESSION.parse(session)));
    this.sessions.set(session.id, session);
  }
}
