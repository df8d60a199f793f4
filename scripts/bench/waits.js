// `node scripts/bench/waits.js [GPU...]` deletes one wait from what llc makes of each generated function, and counts how
// often `refute check` notices. docs/performance.md has the method.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { llvmPrograms, printProgram } from '../../dist/index.js';
import { findCommand, refute } from './measure.js';

const seed = Number(process.env.SEED ?? Date.now() % 1e6);
const count = Number(process.env.FUNCTIONS ?? 200);
/** Some functions are undefined on every input, and do not count. */
const SPARE = 1.1;
const llc = findCommand('llc-22', 'llc');
const TRIPLE = 'amdgcn-amd-amdhsa';
const THEMES = ['gpu memory', 'gpu waits', 'gpu spills', 'gpu calls', 'gpu divergence', 'gpu frames'];

const ANY_WAIT = /^ +S_WAIT/;
const WAIT_FOR_LOAD = /^ +S_WAIT(CNT|_(LOADCNT|DSCNT|KMCNT|LOADCNT_DSCNT)) /;
const INSTRUCTION = /^ {4}(?!liveins|successors)\S/;
const LEAVES = /S_SETPC|SI_RETURN|SI_TCRETURN|S_ENDPGM/;

/** The lines of the waits that stand before a use: not those with which a function begins and ends. */
function waitsBeforeUses(lines) {
  const isWork = (line) => INSTRUCTION.test(line) && !ANY_WAIT.test(line);
  const body = lines.findIndex((line) => line.startsWith('body:'));
  const start = lines.findIndex((line, index) => index > body && isWork(line));
  return [...lines.keys()].filter(
    (index) => index > start && WAIT_FOR_LOAD.test(lines[index]) && !LEAVES.test(lines.slice(index).find(isWork)),
  );
}

function writePairs(folder, gpu) {
  const target = [`-mtriple=${TRIPLE}`, `-mcpu=${gpu}`];
  const programs = llvmPrograms({ name: 'llc', triple: TRIPLE, gpu, llvmVersion: 22, themes: THEMES });
  let written = 0;
  for (const [program, choice] of fc.sample(fc.tuple(programs, fc.noBias(fc.nat())), { seed, numRuns: 2 * count })) {
    const input = printProgram(program);
    const options = [...target, '-stop-after=branch-relaxation', '-o', '-'];
    const lines = execFileSync(llc, options, { input, encoding: 'utf8', maxBuffer: 2 ** 28 }).split('\n');
    const waits = waitsBeforeUses(lines);
    if (waits.length === 0) continue;
    const deleted = waits[choice % waits.length];
    writeFileSync(join(folder, `${written}.src.ll`), input);
    writeFileSync(
      join(folder, `${written}.tgt.mir`),
      [`# Target: ${target.join(' ')}`, ...lines.with(deleted, `    ; ${lines[deleted]}`)].join('\n'),
    );
    if (++written >= SPARE * count) break;
  }
}

console.log(`Seed ${seed}.`);
for (const gpu of process.argv.length > 2 ? process.argv.slice(2) : ['gfx900', 'gfx1100', 'gfx1200']) {
  const folder = mkdtempSync(join(tmpdir(), 'refute-waits-'));
  writePairs(folder, gpu);
  const { records, seconds } = refute('check', folder, '--no-prove', '--inputs', '1000', '--jobs', '1', '--seed', String(seed));
  const results = records.filter(({ type, defined }) => type === 'result' && defined !== 0).slice(0, count);
  const missed = results.filter(({ verdict, detail }) => verdict !== 'incorrect' || !/no wait/.test(detail));
  console.log(`${gpu}: ${results.length - missed.length} of ${results.length} caught, in ${seconds.toFixed(0)} s`);
  for (const { file, verdict, reason = '' } of missed) console.log(`  ${basename(file)} ${verdict} ${reason}`);
  if (missed.length > 0) console.log(`  The pairs are in ${folder}`);
  else rmSync(folder, { recursive: true });
}
