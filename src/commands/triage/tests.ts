// The tests that triage starts from, out of lit tests, reproducers, patches and commits.
import { existsSync } from 'node:fs';
import { definedFunctions, type Language, type Program } from '../../compare/program.ts';
import { InputError } from '../../support/errors.ts';
import type { PassSpec } from '../../passes/spec.ts';
import type { RunLine } from '../../passes/guard/run-lines.ts';
import {
  displayName,
  filesBelow,
  isFolder,
  programOf,
  readRunLines,
  readText,
  STANDARD_INPUT,
} from '../../passes/input-files.ts';
import { completed, functionsIn, topLevelOf } from './fragments.ts';
import { isPatch, type Patch, type PatchedTest, type PatchLine, readCommit, readPatch } from './patch.ts';

export interface Test {
  readonly file: string;
  readonly text: string;
  readonly language: Language;
  readonly runs: readonly RunLine[];
  /** Those that a patch touched. By default all count. */
  readonly functions?: readonly string[];
  /** For a test from a patch: the patch's other files, which tell the pass if no RUN line does. */
  readonly sources?: readonly string[];
}

export class TestReader {
  readonly tests: Test[] = [];
  /** What could not be used, and why. */
  readonly notes: string[] = [];
  readonly #spec: PassSpec;
  readonly #repository: string | undefined;

  constructor(spec: PassSpec, repository: string | undefined) {
    this.#spec = spec;
    this.#repository = repository;
  }

  async read(argument: string): Promise<void> {
    if (this.#repository !== undefined && argument !== STANDARD_INPUT && !existsSync(argument)) {
      return this.#addPatch(await readCommit(argument, this.#repository));
    }
    for (const path of isFolder(argument) ? filesBelow(argument) : [argument]) {
      const [file, text] = [displayName(path), await readText(path, this.#spec.llvm)];
      if (isPatch(text, file)) await this.#addPatch(await readPatch(text, file, this.#repository));
      else
        this.tests.push({
          file,
          text,
          language: (await programOf(text, file, this.#spec)).language,
          runs: await readRunLines(text, this.#spec.llvm),
        });
    }
  }

  async #addPatch({ tests, sources }: Patch): Promise<void> {
    for (const test of tests) await this.#addPatched(test, sources);
  }

  async #parse(make: () => string, file: string): Promise<{ text: string; program: Program } | undefined> {
    try {
      const text = make();
      return { text, program: await programOf(text, file, this.#spec) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.notes.push(error.message);
      return undefined;
    }
  }

  async #addPatched({ path: file, whole, hunks }: PatchedTest, sources: readonly string[]): Promise<void> {
    const language = file.endsWith('.mir') ? 'mir' : 'llvm';
    const touched = new Set(
      hunks
        .flat()
        .filter((line) => line.touched)
        .map(({ number }) => number),
    );
    const parts =
      whole === undefined
        ? hunks
        : [
            whole
              .trimEnd()
              .split('\n')
              .map((text, index): PatchLine => ({ text, number: index + 1, touched: touched.has(index + 1) })),
          ];
    const runs = await readRunLines(
      parts
        .flat()
        .map(({ text }) => text)
        .join('\n'),
      this.#spec.llvm,
    );
    const fragments = parts.flatMap((lines) => functionsIn(lines, language)).filter((fragment) => fragment.touched);

    const parsed = whole === undefined ? undefined : await this.#parse(() => whole, file);
    if (parsed) {
      const defined = new Set(definedFunctions(parsed.program));
      const functions = fragments.map(({ name }) => name).filter((name) => defined.has(name));
      this.tests.push({
        file,
        text: parsed.text,
        language,
        runs,
        sources,
        functions: functions.length > 0 ? functions : undefined,
      });
      return;
    }
    if (fragments.length === 0)
      this.notes.push(`${file}: the patch shows no whole function of it. With --repo, the rest comes from a checkout`);
    const topLevel = topLevelOf(parts.flat());
    for (const fragment of fragments) {
      const piece = await this.#parse(
        () => (language === 'mir' ? `---\n${fragment.text}...\n` : completed(fragment, topLevel, file)),
        file,
      );
      if (piece) this.tests.push({ file, text: piece.text, language, runs, sources });
    }
  }
}
