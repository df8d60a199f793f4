// The benchmark's rows for a module as clang writes it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand, fromRoot, measure, refuteWithMemory } from './measure.js';

const PIPELINE = 'default<O2>';
const UNOPTIMISED = ['-O2', '-Xclang', '-disable-llvm-passes', '-S', '-emit-llvm', '-o', '-'];

/** The files go into `folder`. */
export function realModuleRows(folder, opt, seed) {
  const clang = findCommand('clang-22', 'clang');
  const [before, after] = ['before', 'after'].map((name) => join(folder, `real.${name}.ll`));
  const compile = () => writeFileSync(before, measure(clang, ...UNOPTIMISED, fromRoot('scripts/bench/real-program.cpp')).output);
  const check = (...words) => refuteWithMemory('check', before, ...words, '--no-prove', '--jobs', '1', '--seed', String(seed));
  const cost = ({ seconds, megabytes }) => `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
  const common = { needs: opt && clang, scales: [1], unit: 'functions' };
  return [
    {
      ...common,
      name: 'check, a real module',
      run() {
        compile();
        measure(opt, '-S', '-passes=sroa,instcombine<no-verify-fixpoint>,simplifycfg', before, '-o', after);
        const run = check(after);
        return { rate: run.summary.programs / run.seconds, note: cost(run) };
      },
    },
    {
      ...common,
      name: 'check, each pass on a real module',
      run() {
        compile();
        const run = check('--passes', PIPELINE, '--each-pass');
        const printing = measure(opt, '-disable-output', `-passes=${PIPELINE}`, '-print-changed=quiet', before).seconds;
        return {
          rate: run.summary.programs / run.seconds,
          note: `${cost(run)}, ${(run.seconds / printing).toFixed(1)} times opt -print-changed`,
        };
      },
    },
  ];
}
