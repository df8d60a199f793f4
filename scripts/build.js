// Bundles the command, the library and every `*.worker.ts`, because loading hundreds of modules would dominate a short run.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

/** These are needed on every start. Unbundled, yargs alone takes as long to load as Node takes to start. */
const BUNDLED = ['yargs', 'picocolors', 'fastest-levenshtein', 'bigint-crypto-utils'];
/** The code that these need goes into the command's code cache. */
const USUAL_PAIRS = [
  'corpus/mutants/m000.srctgt.ll',
  'corpus/semantics/stores-swapped.srctgt.ll',
  'corpus/semantics/store-sunk-past-call.srctgt.ll',
  'corpus/rewrites/fold-imm-or-ones.srctgt.ll',
  'corpus/rewrites/xor-bits-merged-const-base.srctgt.ll',
];

const { dependencies, optionalDependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const common = {
  bundle: true,
  external: Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
  // Its build for Node loads `crypto` and listens to a worker's messages, for primes that refute never asks for. The build
  // for browsers has the same arithmetic, and only looks at `self`.
  alias: { 'bigint-crypto-utils': 'bigint-crypto-utils/esm-browser-bundle-nomin' },
  define: { self: 'globalThis' },
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
};

mkdirSync('dist', { recursive: true });
for (const file of readdirSync('dist')) if (file !== 'types') rmSync(join('dist', file), { recursive: true });

const workers = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.worker.ts'));
await Promise.all([
  build({
    ...common,
    entryPoints: [
      { in: 'src/library/index.ts', out: 'index' },
      ...workers.map((file) => ({ in: join('src', file), out: basename(file, '.ts') })),
    ],
    outdir: 'dist',
    splitting: true,
  }),
  // Only a script can have a code cache, so this is one function, for src/cli/code-cache.ts to call. What is imported on
  // demand is still evaluated on demand.
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/command.js',
    format: 'cjs',
    minifyWhitespace: true,
    lineLimit: 200,
    banner: { js: '(function (require, importMeta) {' },
    footer: { js: '})' },
    alias: { ...common.alias, 'string-width': './scripts/ascii-width.js' },
    define: { ...common.define, 'import.meta': 'importMeta' },
    supported: { 'dynamic-import': false },
  }),
  build({ ...common, entryPoints: { refute: 'src/cli/launch.ts', 'warm-up': 'src/cli/warm-up.ts' }, outdir: 'dist' }),
]);

const { status, stderr } = spawnSync(process.execPath, ['dist/warm-up.js', 'check', '--no-prove', ...USUAL_PAIRS], {
  encoding: 'utf8',
});
rmSync('dist/warm-up.js');
if (status !== 1) throw new Error(`the built command does not refute ${USUAL_PAIRS.join(', ')}:\n${stderr}`);
