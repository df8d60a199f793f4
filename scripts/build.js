// Bundles the command, the library and every `*.worker.ts`, because loading hundreds of modules would dominate a short run.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const BUNDLED = ['yargs', 'picocolors'];
const { dependencies, optionalDependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

mkdirSync('dist', { recursive: true });
for (const file of readdirSync('dist')) if (file !== 'types') rmSync(join('dist', file), { recursive: true });

const workers = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.worker.ts'));
await build({
  entryPoints: [
    { in: 'src/cli/main.ts', out: 'refute' },
    { in: 'src/index.ts', out: 'index' },
    ...workers.map((file) => ({ in: join('src', file), out: basename(file, '.ts') })),
  ].filter((entry) => existsSync(entry.in)),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  // Unbundled, yargs alone takes as long to load as Node takes to start.
  external: Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name)),
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
});
