// One writer for a folder. Each contender leaves a file and then looks for others, so no stale lock has to be taken over.
import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors.ts';
import { hashOf } from './format.ts';

/** A process on another machine shows that it lives by touching its file. */
const HEARTBEAT_MS = 10_000;
const SILENCE_MS = 60_000;
const ATTEMPTS = 3;

function orElse<T>(fallback: T, action: () => T): T {
  try {
    return action();
  } catch {
    return fallback;
  }
}

/** What tells a living process from a later one with its id: on Linux, its start time. */
function birthOf(id: number): string | undefined {
  if (process.platform !== 'linux') return orElse(undefined, () => (process.kill(id, 0), '0'));
  const fields = orElse('', () => readFileSync(`/proc/${id}/stat`, 'utf8'))
    .replace(/^.*\) /s, '')
    .split(' ');
  return fields[0] === 'Z' ? undefined : fields[19];
}

/** Call the result to unlock. */
export async function lockFolder(folder: string): Promise<() => void> {
  const locks = join(folder, '.locks');
  const machine = hashOf(hostname() + orElse('', () => readlinkSync('/proc/self/ns/pid')), 8);
  const own = `${machine}-${process.pid}-${birthOf(process.pid)}`;
  const touch = (): void => writeFileSync(join(locks, own), '');
  const remove = (name: string): void => rmSync(join(locks, name), { force: true });

  function holderOf(name: string): string | undefined {
    const [where, id, birth] = name.split('-');
    if (where === machine) return birthOf(Number(id)) === birth ? `process ${id}` : undefined;
    const silence = Date.now() - (statSync(join(locks, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    return silence < SILENCE_MS ? `process ${id} of another machine, unless it has ended within the last minute` : undefined;
  }

  mkdirSync(locks, { recursive: true });
  for (let attempt = 1; ; attempt++) {
    touch();
    const others = readdirSync(locks).filter((name) => name !== own);
    const holder = others.map(holderOf).find(Boolean);
    if (holder === undefined) {
      others.forEach(remove);
      const heartbeat = setInterval(() => orElse(undefined, touch), HEARTBEAT_MS).unref();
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
