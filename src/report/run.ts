// What `refute run` prints. The program has standard output to itself, unless the answer is wanted as JSON.
import { writeSync } from 'node:fs';
import type { Program } from '../compare/program.ts';
import { execute, type Execution, type RunOptions } from '../commands/run/execute.ts';
import { Unsupported } from '../support/errors.ts';
import { coloursFor, printable } from './terminal.ts';

const EXIT_CODES = { returned: 0, exited: 0, undefined: 1, stopped: 3 };

function describe(execution: Execution, file: string): string {
  if (execution.kind === 'returned') return execution.value === undefined ? 'returned' : `returned ${printable(execution.value)}`;
  if (execution.kind === 'exited') return `exited with status ${execution.status}`;
  const { kind, reason, place } = execution;
  const colours = coloursFor(process.stderr);
  const problem =
    kind === 'undefined' ? colours.red(`undefined behaviour: it ${reason}`) : colours.yellow(`stopped: ${printable(reason)}`);
  const position = printable([file, place?.line, place?.column].filter((part) => part !== undefined).join(':'));
  return `${position}: ${problem}${place ? printable(`\n  in @${place.function}${place.at ? ` at ${place.at}` : ''}: ${place.instruction}`) : ''}`;
}

/** The run never yields, so a stream would keep all that it prints in memory. */
function writeNow(descriptor: number, bytes: Buffer): void {
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
  }
}

/** Returns the exit code. */
export function runAndPrint(program: Program, options: RunOptions, { json, trace }: { json?: boolean; trace?: boolean }): number {
  if (program.language !== 'llvm') throw new Unsupported('running MIR by itself');
  const output: Buffer[] = [];
  const started = performance.now();
  let execution: Execution;
  try {
    execution = execute(program, {
      ...options,
      write: (bytes) => (json ? output.push(bytes) : writeNow(1, bytes)),
      trace: trace
        ? ({ label, text }) => writeNow(2, Buffer.from(`${printable(text === '' ? label : `${label}  ; ${text}`)}\n`))
        : undefined,
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    process.stdout.emit('error', error);
    return 0;
  }
  const records = [
    { type: 'run', file: program.file, ...execution, output: Buffer.concat(output).toString() },
    {
      type: 'summary',
      programs: 1,
      changed: 0,
      findings: Number(execution.kind === 'undefined'),
      seconds: Math.round(performance.now() - started) / 1000,
    },
  ];
  if (json) process.stdout.write(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  else process.stderr.write(`${describe(execution, program.file)}\n`);
  return EXIT_CODES[execution.kind];
}
