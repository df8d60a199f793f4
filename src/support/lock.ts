// One writer for a folder. Each contender leaves a file and then looks for others, so no stale lock has to be taken over.
import { readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from './errors.ts';
import { nameOfThisProcess, ownerNamed } from './owners.ts';
import { makeFolder } from './whole-files.ts';

/** A process on another machine shows that it lives by touching its file. */
const HEARTBEAT_MS = 10_000;
const SILENCE_MS = 60_000;
const ATTEMPTS = 3;

/** Call the result to unlock. */
export async function lockFolder(folder: string): Promise<() => void> {
  const locks = join(folder, '.locks');
  const own = nameOfThisProcess();
  const touch = (): void => writeFileSync(join(locks, own), '');
  const remove = (name: string): void => rmSync(join(locks, name), { force: true });

  function holderOf(name: string): string | undefined {
    const { id, state } = ownerNamed(name);
    if (state !== 'elsewhere') return state === 'running' ? `process ${id}` : undefined;
    const silence = Date.now() - (statSync(join(locks, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    return silence < SILENCE_MS ? `process ${id} of another machine, unless it has ended within the last minute` : undefined;
  }

  makeFolder(locks);
  for (let attempt = 1; ; attempt++) {
    touch();
    const others = readdirSync(locks).filter((name) => name !== own);
    const holder = others.map(holderOf).find(Boolean);
    if (holder === undefined) {
      others.forEach(remove);
      const heartbeat = setInterval(() => utimes(join(locks, own), new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
      return () => {
        clearInterval(heartbeat);
        remove(own);
      };
    }
    remove(own);
    if (attempt === ATTEMPTS)
      throw new InputError(`another run is using this folder (${holder}). Wait for it, or name another with --out`, {
        file: folder,
      });
    // Two that start at once see each other, and both step back.
    await sleep(Math.random() * 200);
  }
}
