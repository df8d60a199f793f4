import { join } from 'node:path';
import { workspace } from '../../cli/testing.ts';
import type { PassSpec } from '../spec.ts';
import { testWithLlvm } from '../toolchain/testing.ts';
import { readInvocation } from './invocation.ts';
import { requireHarmlessSpec } from './whole-spec.ts';

const test = await testWithLlvm();
const testOnOldReleases = await testWithLlvm({ versions: [14, 16, 19] });

const FUTURE_OPT = `#!/bin/sh
case "$1" in
--version) echo 'LLVM version 40.0.0';;
--print-passes) printf 'Module passes:\\n  gvn\\n  novelty\\n';;
--help-list-hidden) cat <<END
  --fold-harder        - Fold more selects
  --fold-limit=<uint>  - How many selects to fold
  --fold-notes         - Record each fold for later
  --fold-quietly       -
  --fold-with=<string> - How to fold
END
esac
`;

test('of a release that nobody has tried, only what is plainly harmless runs', async (t) => {
  const llvm = join(workspace(t, { 'bin/opt': FUTURE_OPT }).folder, 'bin');
  const options = ['-fold-harder', '-fold-limit=3', '-fold-notes', '-fold-quietly', '-fold-with=x'];
  const { spec, leftOut } = await readInvocation('opt', ['-passes=gvn', ...options], llvm);
  t.deepEqual([spec.toolOptions, leftOut], [options.slice(0, 2), options.slice(2)]);
  for (const word of ['-passes=novelty', '-novelty'])
    await t.throwsAsync(readInvocation('opt', [word], llvm), { message: /not known to be harmless/ });
});

testOnOldReleases('older releases list their options too', async (t, ...llvms) => {
  for (const { name } of llvms) {
    const opt = await readInvocation('opt', ['-gvn', '-inline-threshold', '5', '-view-cfg', '-print-changed=diff'], name);
    t.deepEqual(
      [opt.spec.toolOptions, opt.leftOut],
      [
        ['-gvn', '-inline-threshold=5'],
        ['view-cfg', '-print-changed=diff'],
      ],
    );
    const llc = await readInvocation('llc', ['-O=1', '-regalloc=fast', '-start-after', 'greedy,1', '-view-edge-bundles'], name);
    t.deepEqual(
      [llc.spec.toolOptions, llc.leftOut],
      [['-O1', '-regalloc=fast', '-start-after=greedy,1'], ['-view-edge-bundles']],
    );
  }
});

test('a job runs whole or not at all', async (t, { name: llvm }) => {
  const check = (spec: PassSpec): Promise<void> => requireHarmlessSpec({ passes: 'gvn', ...spec, llvm }, 'the plan');
  await check({
    passes: 'loop-mssa(licm),default<O2>',
    gpu: 'gfx900',
    toolOptions: ['-mattr=+wavefrontsize64', '--enable-pre=0'],
  });
  await check({ passes: 'si-fold-operands', gpu: 'gfx900', toolOptions: ['-O0', '-verify-machineinstrs'] });
  const words = ['-load-pass-plugin=a.so', '--load=a.so', '-o=a', '@words', 'a.ll', '-mattr', '-Sp=view-cfg', '-passes=view-cfg'];
  const pipelines = ['memprof-use<profile-filename=/a>', 'gvn,view-cfg', 'insert-gcov-profiling'];
  for (const spec of [
    ...words.map((word) => ({ toolOptions: [word] })),
    ...pipelines.map((passes) => ({ passes })),
    { gpu: '/a' },
  ])
    await t.throwsAsync(check(spec), { message: /cannot go through a queue/ }, JSON.stringify(spec));
});
