// How the command ends when something goes wrong.
import { InputError, Unsupported } from '../core/errors.ts';

/** What a shell reports for a program that SIGPIPE ended. */
const CLOSED_PIPE = 141;

export function exitQuietlyOnClosedPipe(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    error.code === 'EPIPE' ? process.exit(CLOSED_PIPE) : exitOnError(error),
  );
}

function describe(error: unknown): string {
  if (error instanceof Unsupported) return `unsupported: ${error.message}`;
  // An error of the operating system names its cause and its path. One from a worker thread has lost its class.
  if (error instanceof Error && (error instanceof InputError || error.name === 'InputError' || 'syscall' in error))
    return error.message;
  const hint = process.env.REFUTE_DEBUG && error instanceof Error ? error.stack : 'Set REFUTE_DEBUG=1 to see where.';
  return `internal error: ${error instanceof Error ? error.message : String(error)}\n${hint}`;
}

export async function exitOnError(error: unknown): Promise<never> {
  const { printable } = await import('../report/terminal.ts');
  await new Promise((resolve) => process.stderr.write(`refute: ${printable(describe(error))}\n`, resolve));
  process.exit(error instanceof Unsupported ? 3 : 2);
}
