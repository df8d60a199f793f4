// The tests that a patch adds or changes. They stay in memory: a path in a patch never names a file to write.
import { existsSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from 'diff';
import { InputError } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { readText } from '../../passes/input-files.ts';

export interface PatchedTest {
  readonly path: string;
  /** The file after the patch, if all of it is known. */
  readonly whole?: string;
  /** What the patch shows of it. */
  readonly hunks: readonly (readonly PatchLine[])[];
}

export interface PatchLine {
  readonly text: string;
  /** In the file after the patch, from 1. */
  readonly number: number;
  /** Added, or next to a line that was removed. */
  readonly touched: boolean;
}

export interface Patch {
  readonly tests: readonly PatchedTest[];
  /** The other files that it changes. */
  readonly sources: readonly string[];
}

export function isPatch(text: string, file: string): boolean {
  return /\.(?:patch|diff)$/.test(file) || /^--- \S.*\r?\n\+\+\+ \S.*\r?\n@@ /m.test(text);
}

function linesOf({ lines, newStart }: StructuredPatch['hunks'][number]): PatchLine[] {
  let number = newStart;
  return lines.flatMap((line, index) =>
    /^[-\\]/.test(line)
      ? []
      : { text: line.slice(1), number: number++, touched: line[0] === '+' || lines[index - 1]?.[0] === '-' },
  );
}

/** Undefined if the path, or a link on the way, leads out of the checkout. */
async function readInside(repository: string, path: string): Promise<string | undefined> {
  const found = [join(repository, path), join(repository, 'llvm', path)].find(existsSync);
  if (found === undefined || relative(realpathSync(repository), realpathSync(found)).split(sep)[0] === '..') return undefined;
  return (await readText(found)).replace(/\r\n?/g, '\n');
}

/** The checkout may be from before the patch or from after it. */
function patched(base: string, change: StructuredPatch): string | undefined {
  return applyPatch(base, reversePatch(change)) === false ? applyPatch(base, change) || undefined : base;
}

export async function readPatch(text: string, file: string, repository?: string): Promise<Patch> {
  let changes;
  try {
    changes = parsePatch(text.replace(/\r\n?/g, '\n'));
  } catch (error) {
    throw new InputError(`this patch is damaged: ${(error as Error).message}`, { file });
  }
  const tests: PatchedTest[] = [];
  const sources: string[] = [];
  const known = new Map<string, string | undefined>();
  for (const change of changes) {
    const path = change.newFileName?.replace(/^b\//, '') ?? '';
    if (!/\.(?:ll|mir)$/.test(path) || change.hunks.length === 0) {
      sources.push(path);
      continue;
    }
    const created = change.oldFileName === '/dev/null' || change.hunks.every(({ oldLines }) => oldLines === 0 && change.isCreate);
    // In a series, an earlier commit may have made the file.
    const base = known.get(path) ?? (repository === undefined ? undefined : await readInside(repository, path));
    const hunks = change.hunks.map(linesOf);
    const whole = created
      ? hunks
          .flat()
          .map((line) => `${line.text}\n`)
          .join('')
      : base && patched(base, change);
    known.set(path, whole);
    tests.push({ path, whole, hunks });
  }
  return { tests, sources };
}

/** A commit of a checkout, as a patch with the whole text of its tests. */
export async function readCommit(commit: string, repository: string): Promise<Patch> {
  const git = async (...words: string[]): Promise<string> => {
    const { status, stdout, stderr } = await runProcess('git', ['-C', repository, ...words], { seconds: 120 });
    if (status === 'succeeded') return stdout;
    throw new InputError(
      `\`${commit}\` is neither a file nor a commit of ${repository}: ${stderr.trim().split('\n')[0] || status}`,
    );
  };
  const id = (await git('rev-parse', '--verify', '--end-of-options', `${commit}^{commit}`)).trim();
  const { tests, sources } = await readPatch(
    await git('diff-tree', '-p', '--root', '--no-commit-id', '-m', '--first-parent', id),
    commit,
  );
  const completed = [];
  for (const test of tests)
    completed.push({ ...test, whole: test.whole ?? (await git('cat-file', 'blob', `${id}:${test.path}`)) });
  return { tests: completed, sources };
}
