// Runs commands and measures them by CPU time, their children included, so that a busy machine changes little.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The shell only reports the time: the words reach the command as they are. */
export function measure(...words) {
  // With a socket as its input, bash would read ~/.bashrc, and that time would count.
  const run = spawnSync('bash', ['--norc', '-c', '"$@"; status=$?; times >&2; exit $status', 'bench', ...words], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const times = [
    ...run.stderr
      .trimEnd()
      .split('\n')
      .at(-1)
      .matchAll(/(\d+)m([\d.]+)s/g),
  ];
  const seconds = times.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
  return { seconds, output: run.stdout, errors: run.stderr, status: run.status };
}

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>process._rawDebug("peak",process.resourceUsage().maxRSS))';

function answerOf(run, words) {
  const records = run.output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  if (run.status === 2 || records.length === 0)
    throw new Error(`refute ${words.join(' ')} failed:\n${run.errors}${run.output.slice(0, 500)}`);
  return { ...run, records, summary: records.at(-1) };
}

export function refute(...words) {
  return answerOf(measure(process.execPath, fromRoot('dist/refute.js'), ...words, '--json'), words);
}

export function refuteWithMemory(...words) {
  const run = answerOf(
    measure(process.execPath, '--import', REPORT_MEMORY, fromRoot('dist/refute.js'), ...words, '--json'),
    words,
  );
  return { ...run, megabytes: Number(/peak (\d+)/.exec(run.errors)[1]) / 1024 };
}

/** For what is too short to time once. */
export function fastestOf(count, run) {
  return Math.min(...Array.from({ length: count }, () => run().seconds));
}

/** The first of the names that starts. */
export function findCommand(...names) {
  return names.find((name) => name && spawnSync(name, ['--version']).error === undefined);
}
