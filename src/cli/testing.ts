// For tests of the built command.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ExecutionContext } from 'ava';
import { runProcess } from '../support/processes/process.ts';

export const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const COMMAND = inProject('dist/refute.js');

/** A folder with the given files, in which `refute` runs. A file that begins with `#!` is a program. */
export function workspace(t: ExecutionContext, files: Readonly<Record<string, string>> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'refute-test-'));
  t.teardown(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  const run = (program: string, words: readonly string[], input?: string) =>
    runProcess(program, words, { folder, input, seconds: 170 });
  const refute = (words: readonly string[], input?: string) => run(process.execPath, [COMMAND, ...words], input);
  async function json([command, ...words]: readonly string[], input?: string) {
    const { code, stdout, stderr } = await refute([command, '--json', ...words], input);
    const records = stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    t.is(records.at(-1)?.type, 'summary', stderr);
    return { code, summary: records.pop(), records };
  }
  return { folder, run, refute, json };
}
