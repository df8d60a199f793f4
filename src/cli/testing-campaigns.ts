// For tests of campaigns, which stop and kill the built command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test, { type ExecutionContext } from 'ava';
import { inProject } from './testing.ts';
import { overviewOf } from '../findings/store/overview.ts';
import { readStore } from '../findings/store/store.ts';
import { runProcess } from '../support/processes/process.ts';

export const FORMAT_1 = inProject('src/findings/store/fixtures/format-1');

const SEEDS = ['draft-recursive', 'merged-const-base'].map((name) => inProject(`corpus/rewrites/xor-bits-${name}.srctgt.ll`));

/** Eight small units, of which several find something. */
export const SMALL_CAMPAIGN = `
seed: 1
programs: 128
unit-programs: 32
corpus: []
targets:
  - name: drafts
    pass: [xor-bits-draft, xor-bits-merged]
    seeds: ${JSON.stringify(SEEDS)}
`;

/** An `opt` that answers `--version`, and otherwise runs a line of shell. */
export function fakeOpt(line: string, release = '22.0.0git'): string {
  return `#!/bin/sh\nif [ "$1" = --version ]; then echo 'LLVM version ${release}'; exit; fi\n${line}\n`;
}

/** Starts a program that ends with the test at the latest. */
export function launch(t: ExecutionContext, program: string, words: readonly string[], cwd: string) {
  const child = spawn(program, words, { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const output: string[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(String(chunk)));
  const ended = once(child, 'close').then(([code]) => code as number | null);
  const stop = (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), ended);
  t.teardown(async () => void (await stop()));
  return { ended, stop, output: () => output.join('') };
}

export async function until(condition: () => unknown): Promise<void> {
  while (!(await condition())) await sleep(50);
}

export async function isRunning(pidFile: string): Promise<boolean> {
  const { stdout } = await runProcess('ps', ['-o', 'stat=', '-p', readFileSync(pidFile, 'utf8').trim()], { seconds: 60 });
  return /^\s*[^Z\s]/.test(stdout);
}

export function unitsDone(folder: string): number {
  const overview = existsSync(join(folder, 'store.json')) ? overviewOf(readStore(folder)) : undefined;
  return overview?.targets.reduce((sum, { units }) => sum + units, 0) ?? 0;
}

/** All of a folder that does not depend on the clock. */
export function essenceOf(folder: string) {
  const store = readStore(folder);
  const { coverage, gaps, problems, findings } = overviewOf(store)!;
  const records = [...store.findings.values()].map((finding) => ({ ...finding, firstSeen: '', lastSeen: '' }));
  return {
    records,
    coverage,
    gaps: gaps.map(({ message }) => message),
    problems,
    fresh: findings.new.map(({ finding }) => finding.id),
  };
}

/** A test that needs a program on the PATH. Without it, the test skips and says so, or fails in CI. */
export function testWithProgram(name: string, title: string, body: (t: ExecutionContext, path: string) => Promise<void>): void {
  const path = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (path !== undefined) test.serial(title, (t) => body(t, path));
  else if (process.env.CI) test.serial(title, (t) => t.fail(`CI needs ${name}`));
  else test.skip(`${title} (needs ${name})`, () => {});
}
