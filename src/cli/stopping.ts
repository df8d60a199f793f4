// The two things that end a command before its work does: `--time` and a signal.
import { LONGEST_DELAY_MS, setDeadline } from '../support/deadline.ts';

/** The promise of `--time` is two seconds. */
const LATEST_EXIT_MS = 1800;

/** Once a command has its exit code, nothing that it started may keep the process alive. */
function endBy(deadline: number): void {
  setDeadline(deadline);
  const delay = deadline + LATEST_EXIT_MS - Date.now();
  if (delay < LONGEST_DELAY_MS) setTimeout(() => process.exitCode !== undefined && process.exit(), delay).unref();
}

/** `seconds` count from the start of the process. */
export function limitTime(seconds: number | undefined): void {
  if (seconds !== undefined) endBy(performance.timeOrigin + seconds * 1000);
}

const interruption = new AbortController();

/** The name of the signal that has asked the command to stop, if one has. */
export const stoppingSignal = (): string | undefined => interruption.signal.reason;

/** From now on a signal acts as the end of `--time` does. The listeners stay, since npm and a terminal may each send one. */
export function stopOnSignals(): AbortSignal {
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      interruption.abort(name);
      endBy(Date.now());
    });
  }
  return interruption.signal;
}
