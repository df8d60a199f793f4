// How the command ends when something goes wrong.
import { OutOfTime } from '../support/deadline.ts';
import { InputError, Unsupported } from '../support/errors.ts';
import { stoppingSignal } from './stopping.ts';

/** What a shell reports for a program that SIGPIPE ended. */
const CLOSED_PIPE = 141;

export function exitQuietlyOnClosedPipe(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    error.code === 'EPIPE' ? process.exit(CLOSED_PIPE) : exitOnError(error),
  );
}

function describe(error: unknown): string {
  if (error instanceof Unsupported) return `unsupported: ${error.message}`;
  if (error instanceof OutOfTime) {
    const signal = stoppingSignal();
    return `${signal === undefined ? error.message : `${signal} came`} before anything was checked`;
  }
  // An error of the operating system names its cause and its path.
  if (error instanceof InputError || (error instanceof Error && 'syscall' in error)) return error.message;
  const hint = process.env.REFUTE_DEBUG && error instanceof Error ? error.stack : 'Set REFUTE_DEBUG=1 to see where.';
  return `internal error: ${error instanceof Error ? error.message : String(error)}\n${hint}`;
}

export async function exitOnError(error: unknown): Promise<never> {
  const { printable } = await import('../report/terminal.ts');
  await new Promise((resolve) => process.stderr.write(`refute: ${printable(describe(error))}\n`, resolve));
  process.exit(error instanceof Unsupported || error instanceof OutOfTime ? 3 : 2);
}
