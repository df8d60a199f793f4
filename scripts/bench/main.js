// `npm run bench [-- WORDS...]` prints one table, of the rows whose names hold one of the words. docs/performance.md has the method.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fastestOf, findCommand, fromRoot, measure, refute, refuteWithMemory } from './measure.js';
import { hashLoop, INSTRUCTIONS_PER_TRIP, moduleOf, reducible } from './programs.js';
import { realModuleRows } from './real-modules.js';

const seed = Number(process.env.SEED ?? Date.now() % 1e6);
const folder = mkdtempSync(join(tmpdir(), 'refute-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const [opt, llvmReduce] = ['opt', 'llvm-reduce'].map((tool) => findCommand(`${tool}-22`, tool));
const [alive, llubi] = [process.env.ALIVE_TV, process.env.LLUBI];

const TESTING = ['--no-prove', '--disable-undef-input', '--inputs', '1000', '--jobs', '1', '--seed', String(seed)];
const ALIVE_OPTIONS = ['--disable-undef-input', '--smt-to=100'];
/** The peer gets the first pairs only, since it is the rate that counts. */
const PEER_SAMPLE = 150;

let files = 0;
function saved(text, extension = '.ll') {
  const file = join(folder, `${files++}${extension}`);
  writeFileSync(file, text, { mode: 0o755 });
  return file;
}

function pairOf(text, passes = 'instcombine<no-verify-fixpoint>') {
  const before = saved(text);
  return [before, saved(measure(opt, '-S', `-passes=${passes}`, before).output)];
}

function aliveRate(kind, ...options) {
  return (
    alive && PEER_SAMPLE / measure(alive, ...ALIVE_OPTIONS, ...options, ...pairOf(moduleOf(kind, PEER_SAMPLE, seed))).seconds
  );
}

const once = (compute) => {
  let value;
  return () => {
    value ??= compute();
    return value;
  };
};

function checkRow(name, kind, count, ...aliveOptions) {
  const peer = once(() => aliveRate(kind, ...aliveOptions));
  return {
    name: `check, ${name}`,
    unit: 'pairs',
    needs: opt,
    run(scale) {
      const { seconds } = refute('check', ...pairOf(moduleOf(kind, count * scale, seed)), ...TESTING);
      return { rate: (count * scale) / seconds, peer: peer() };
    },
  };
}

function corpusRow(name, set, copies) {
  return {
    name: `check, ${name}`,
    unit: 'pairs',
    run(scale) {
      const root = join(folder, `${set}${scale}`);
      for (let copy = 0; copy < copies * scale; copy++)
        cpSync(fromRoot(`corpus/${set}`), join(root, String(copy)), { recursive: true });
      const { seconds, records } = refute('check', root, ...TESTING);
      return { rate: (records.length - 1) / seconds };
    },
  };
}

/** Triton's matrix product against llc's code for each GPU, with the default options. */
function kernelRow() {
  const gpus = ['gfx942', 'gfx950', 'gfx1100', 'gfx1200'];
  return {
    name: 'check, kernels against MIR',
    unit: 'kernels',
    needs: opt,
    scales: [1],
    run() {
      const runs = gpus.map((gpu) => {
        const file = fromRoot(`src/compare/workgroup/fixtures/matmul.${gpu}.ll`);
        return refuteWithMemory('check', file, '--mcpu', gpu, '--jobs', '1', '--seed', String(seed));
      });
      const [seconds, megabytes] = ['seconds', 'megabytes'].map((field) => runs.map((run) => run[field]));
      return {
        rate: gpus.length / seconds.reduce((sum, each) => sum + each),
        note: `at most ${Math.max(...seconds).toFixed(1)} s, ${Math.max(...megabytes).toFixed(0)} MB`,
      };
    },
  };
}

function executedRow(triple) {
  return {
    name: `check, IR against a run on ${triple}`,
    unit: 'functions',
    needs: opt && findCommand(`qemu-${triple}`),
    run(scale) {
      const file = saved(moduleOf('integers', 500 * scale, seed));
      const options = ['--mtriple', triple, '--mcpu', 'generic', '--inputs', '256', '--jobs', '1', '--seed', String(seed)];
      return { rate: (500 * scale) / refute('check', file, ...options).seconds };
    },
  };
}

function fuzzRow(name, programs, needs, ...options) {
  return {
    name: `fuzz, ${name}`,
    unit: 'changed programs',
    needs,
    run(scale) {
      const { seconds, summary } = refute(
        'fuzz',
        ...options,
        '--programs',
        String(programs * scale),
        '--jobs',
        '1',
        '--seed',
        String(seed),
      );
      return { rate: summary.changed / seconds };
    },
  };
}

function growthRow(kind, size) {
  return {
    name: `growth, ${kind}`,
    unit: kind,
    needs: opt,
    run(scale) {
      const text = kind === 'functions' ? moduleOf('integers', size * scale, seed) : moduleOf(kind, 1, seed, size * scale);
      const { seconds, megabytes } = refuteWithMemory('check', ...pairOf(text, 'instsimplify'), ...TESTING);
      return { rate: (size * scale) / seconds, note: `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB` };
    },
  };
}

const SPLIT_GEP = 'separate-const-offset-from-gep';

function llvmReduceSeconds(file) {
  const test = saved(
    `#!/bin/sh\n"$OPT" -S -passes=${SPLIT_GEP} "$1" -o "$1.after" && "$ALIVE_TV" --disable-undef-input "$1" "$1.after" | grep -q "doesn't verify"\n`,
    '.sh',
  );
  return measure('env', `OPT=${opt}`, llvmReduce, `--test=${test}`, file, '-o', `${file}.small`).seconds;
}

const libraryRate = (...words) => {
  const { output, seconds } = measure(process.execPath, fromRoot('scripts/bench/library.js'), ...words);
  return Number(output) / seconds;
};

const ROWS = [
  {
    name: 'check, one pair',
    unit: 'runs',
    scales: [1],
    run() {
      const file = fromRoot('corpus/rewrites/xor-or-draft-overlap.srctgt.ll');
      const [seconds, idle] = [
        fastestOf(9, () => refute('check', file, '--disable-undef-input')),
        fastestOf(9, () => measure(process.execPath, '-e', '0')),
      ];
      return {
        rate: 1 / seconds,
        peer: alive && 1 / fastestOf(9, () => measure(alive, ...ALIVE_OPTIONS, file)),
        note: `${(seconds / idle).toFixed(1)} times node -e 0`,
      };
    },
  },
  checkRow('integers', 'integers', 5000),
  checkRow('i128 and i256', 'wide', 500),
  checkRow('floats', 'floats', 500),
  checkRow('vectors', 'vectors', 500),
  checkRow('memory', 'memory', 500),
  checkRow('loops', 'loops', 500, '--src-unroll=16', '--tgt-unroll=16'),
  corpusRow('Triton kernels', 'triton', 1),
  corpusRow('MIR', 'mir', 2),
  {
    name: 'check, IR against MIR',
    unit: 'functions',
    needs: opt,
    run(scale) {
      return {
        rate:
          (100 * scale) / refute('check', saved(moduleOf('integers', 100 * scale, seed)), '--mcpu', 'gfx942', ...TESTING).seconds,
      };
    },
  },
  ...realModuleRows(folder, opt, seed),
  kernelRow(),
  ...['x86_64', 'aarch64', 'riscv64'].map(executedRow),
  fuzzRow('a reference pass', 4096, true, '--pass', 'xor-bits-safe'),
  fuzzRow('opt', 4096, opt, '--passes', 'instcombine'),
  fuzzRow('llc', 256, opt, '--mcpu', 'gfx942'),
  fuzzRow('kernels', 64, true, '--kernels', '--pass', 'xor-bits-safe'),
  {
    name: 'reduce',
    unit: 'runs',
    needs: opt,
    run(scale) {
      const file = saved(reducible(seed, 100 * scale));
      const peer = alive && llvmReduce && scale === 1 ? 1 / llvmReduceSeconds(file) : undefined;
      return { rate: 1 / refute('reduce', file, '--passes', SPLIT_GEP).seconds, peer };
    },
  },
  {
    name: 'run',
    unit: 'million instructions',
    run(scale) {
      const rateOf = (trips, run) => (trips * INSTRUCTIONS_PER_TRIP) / 1e6 / run(saved(hashLoop(trips))).seconds;
      return {
        rate: rateOf(6e7 * scale, (file) => refute('run', file)),
        peer: llubi && rateOf(3e6, (file) => measure(llubi, file)),
      };
    },
  },
  {
    name: 'library, check',
    unit: 'pairs',
    needs: opt,
    run(scale) {
      return { rate: libraryRate('check', ...pairOf(moduleOf('integers', 1000 * scale, seed))), peer: aliveRate('integers') };
    },
  },
  {
    name: 'library, fuzz',
    unit: 'changed programs',
    run: (scale) => ({ rate: libraryRate('fuzz', String(2048 * scale), String(seed)) }),
  },
  growthRow('functions', 1000),
  growthRow('instructions', 5000),
  growthRow('blocks', 500),
  growthRow('stores', 500),
];

const figure = (value) => (value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toPrecision(3));
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

console.log(`Seed ${seed}, Node ${process.version}, ${cpus()[0].model}. Rates are per CPU second.\n`);
printRow('Work', 'Size', 'Unit', 'refute', 'Peer', 'Ratio', 'Note');
printRow(...Array(7).fill('---'));
const words = process.argv.slice(2);
for (const row of ROWS.filter(({ name }) => words.length === 0 || words.some((word) => name.includes(word)))) {
  if ('needs' in row && !row.needs) printRow(row.name, '', '', '', '', '', 'needs LLVM');
  else {
    for (const scale of row.scales ?? [1, 10]) {
      const { rate, peer, note = '' } = row.run(scale);
      printRow(row.name, `${scale}x`, row.unit, figure(rate), peer ? figure(peer) : '', peer ? figure(rate / peer) : '', note);
    }
  }
}
