import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { findLlvm, toolPath } from './llvm.ts';

const root = mkdtempSync(join(tmpdir(), 'refute-test-'));
test.after.always(() => rmSync(root, { recursive: true }));

function install(folder, names, release) {
  mkdirSync(join(root, folder), { recursive: true });
  for (const name of names)
    writeFileSync(join(root, folder, name), `#!/bin/sh\necho "LLVM version ${release}"\n`, { mode: 0o755 });
}

install('build/bin', ['opt'], '97.0.0git');
install('path', ['opt', 'llc'], '95.1.0');
install('path', ['opt-96', 'llc-96'], '96.1.2');
process.env.PATH = join(root, 'path');

test('a folder may be a build or its bin', async (t) => {
  for (const folder of ['build', 'build/bin']) t.like(await findLlvm(join(root, folder)), { version: 97, release: '97.0.0git' });
});

test('a version finds its own tools, with or without a suffix', async (t) => {
  t.is(toolPath(await findLlvm('96'), 'llc'), join(root, 'path/llc-96'));
  t.is(toolPath(await findLlvm('95'), 'llc'), join(root, 'path/llc'));
});

test('the default is the newest', async (t) => {
  t.is((await findLlvm()).version, 96);
});

test('what is missing comes with a way to get it', async (t) => {
  await t.throwsAsync(findLlvm('94'), { message: /The PATH has 96\. Install one with `apt install llvm-94`/ });
  await t.throwsAsync(findLlvm(root + '/path/none'), { message: /neither an LLVM version/ });
  const build = await findLlvm(join(root, 'build'));
  t.throws(() => toolPath(build, 'llc'), { message: /ninja llc/ });
});
