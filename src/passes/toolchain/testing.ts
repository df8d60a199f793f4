// For tests that need LLVM.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import test, { type ExecutionContext } from 'ava';
import { findLlvm, findTool, type Llvm } from './llvm.ts';

/** The release that CI installs. A test that needs only this one may not be skipped there. */
const CI_VERSION = 22;

type Body = (t: ExecutionContext, ...llvms: Llvm[]) => unknown;
type Declare = (title: string, body: Body) => void;

export interface Needs {
  /** Default `[22]`. The body gets one LLVM for each. */
  readonly versions?: readonly number[];
  /** Besides `opt` and `llc`, such as `FileCheck` or `lli`. */
  readonly tools?: readonly string[];
  /** Others, on the PATH, such as `strace`. */
  readonly programs?: readonly string[];
}

/** `const test = await testWithLlvm(); test('title', (t, llvm) => ...)`. Without that LLVM, the tests skip and say so. */
export async function testWithLlvm({ versions = [CI_VERSION], tools = [], programs = [] }: Needs = {}): Promise<Declare> {
  const found = await Promise.all(versions.map((version) => findLlvm(String(version)).catch(() => undefined)));
  const llvms = found.filter((llvm): llvm is Llvm => llvm !== undefined && tools.every((tool) => findTool(llvm, tool)));
  const needed = [`LLVM ${versions.join(' and ')}`, ...tools, ...programs].join(', ');
  const folders = (process.env.PATH ?? '').split(delimiter);
  const hasPrograms = programs.every((program) => folders.some((folder) => existsSync(join(folder, program))));
  return (title, body) => {
    if (hasPrograms && llvms.length === versions.length) test(title, async (t) => void (await body(t, ...llvms)));
    else if (process.env.CI && versions.every((version) => version === CI_VERSION))
      test(title, (t) => t.fail(`CI needs ${needed}`));
    else test.skip(`${title} (needs ${needed})`, () => {});
  };
}
