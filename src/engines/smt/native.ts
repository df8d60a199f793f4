// Any program that runs an SMT-LIB script from a file. Each query is one process.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../support/errors.ts';
import { withTemporaryFolder } from '../../support/processes/leftovers.ts';
import { type ProcessResult, runProcess } from '../../support/processes/process.ts';
import { type Query, valuesCommand } from './smtlib.ts';
import { MEMORY_MEGABYTES, OUT_OF_TIME, readAnswer, type Solver, unknown } from './solver.ts';

const START_SECONDS = 0.1;
const PROBE_SECONDS = 30;
const PROBE: Query = { logic: 'QF_BV', text: '(assert false)\n', variables: [] };

/** On Linux, util-linux's `prlimit` bounds the memory of any program. */
async function memoryLimiter(): Promise<string[]> {
  const words = ['prlimit', `--data=${MEMORY_MEGABYTES * 2 ** 20}`, '--'];
  const found = await runProcess(words[0], [...words.slice(1), 'true'], { seconds: PROBE_SECONDS }).catch(() => undefined);
  return found?.status === 'succeeded' ? words : [];
}

function runScript([program, ...words]: readonly string[], query: Query, seconds: number): Promise<ProcessResult> {
  return withTemporaryFolder(async (folder) => {
    const file = join(folder, 'query.smt2');
    await writeFile(
      file,
      `(set-option :produce-models true)\n(set-logic ${query.logic})\n${query.text}(check-sat)\n${valuesCommand(query)}`,
    );
    return runProcess(program, [...words, file], { seconds });
  });
}

async function open(program: string): Promise<Solver> {
  const { stdout } = await runScript([program], PROBE, PROBE_SECONDS);
  if (readAnswer(stdout).status !== 'unsat')
    throw new InputError(`${program} is not an SMT-LIB solver: it did not answer a trivial query`);
  const command = [...(await memoryLimiter()), program];
  return async (query, seconds) => {
    const started = performance.now();
    const { status, stdout, stderr } = await runScript(command, query, seconds + START_SECONDS);
    const answer = status === 'timed out' ? unknown(OUT_OF_TIME) : readAnswer(stdout + stderr);
    return { ...answer, seconds: (performance.now() - started) / 1000 };
  };
}

const opened = new Map<string, Promise<Solver>>();

/** Throws an InputError if the program cannot be started or is no solver. */
export function nativeSolver(program: string): Promise<Solver> {
  if (!opened.has(program)) opened.set(program, open(program));
  return opened.get(program)!;
}
