// Names a process in a way that lets a later one tell whether it still runs. Locks and temporary folders carry such a name.
import { readFileSync, readlinkSync } from 'node:fs';

export interface Owner {
  readonly id: number;
  /** Nothing can be told of a process on another machine, or in another container. */
  readonly state: 'running' | 'ended' | 'elsewhere';
}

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
  const status = orElse('', () => readFileSync(`/proc/${id}/stat`, 'utf8'));
  const fields = status.replace(/^.*\) /s, '').split(' ');
  return fields[0] === 'Z' ? undefined : fields[19];
}

function thisMachine(): string {
  const identity = process.getBuiltinModule('node:os').hostname() + orElse('', () => readlinkSync('/proc/self/ns/pid'));
  return process.getBuiltinModule('node:crypto').hash('sha256', identity).slice(0, 8);
}

export function nameOfThisProcess(): string {
  return `${thisMachine()}-${process.pid}-${birthOf(process.pid)}`;
}

/** More may follow the name, after a dash. */
export function ownerNamed(name: string): Owner {
  const [machine, digits, birth] = name.split('-');
  const id = Number(digits);
  if (machine !== thisMachine()) return { id, state: 'elsewhere' };
  return { id, state: birthOf(id) === birth ? 'running' : 'ended' };
}
