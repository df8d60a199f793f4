// Whether machine code should have its waits yet. llc inserts them near the end, and MIR does not say that it has.
import type { Machine } from '../machine.ts';
import { isSoftWait, limitsOf } from './counters.ts';

const LEGALIZER = 'si-memory-legalizer';
const INSERTER = 'si-insert-waitcnts';

/** These follow the inserter, or change nothing. */
const LATER_PASSES = new Set([
  'si-mode-register',
  'si-insert-hard-clauses',
  'si-late-branch-lowering',
  'amdgpu-set-wave-priority',
  'si-pre-emit-peephole',
  'post-RA-hazard-rec',
  'amdgpu-wait-sgpr-hazards',
  'amdgpu-lower-vgpr-encoding',
  'amdgpu-release-vgprs',
  'amdgpu-insert-single-use-vdst',
  'amdgpu-insert-delay-alu',
  'branch-relaxation',
  'remove-loads-into-fake-uses',
  'livedebugvalues',
  'amdgpu-preload-kern-arg-prolog',
  'none',
]);

/** Stands for all that precede the legalizer. */
const EARLIER = 'earlier passes';
const PIPELINE = [EARLIER, LEGALIZER, INSERTER, ...LATER_PASSES];

/** Where llc starts or stops, and whether that pass itself runs. */
export interface Boundary {
  readonly pass: string;
  readonly runs: boolean;
}

export function passesBetween(start: Boundary | undefined, stop: Boundary): string[] {
  const [first, last] = [PIPELINE.indexOf(start?.pass ?? EARLIER), PIPELINE.indexOf(stop.pass)];
  if (last < 0) return [EARLIER];
  return PIPELINE.slice(first < 0 ? 0 : first + Number(start?.runs === false), last + Number(stop.runs));
}

/**
 * - `early`: values arrive at once, and memory operands say what is atomic.
 * - `legalized`: it has the cache bits, the waits and the invalidations that its atomics and fences need.
 * - `final`: it also waits for its loads.
 * - `unclear`: it may be early, or final and lack its only wait.
 */
export type WaitStage = 'early' | 'legalized' | 'final' | 'unclear';

/** The last pass that ran, leaving out those that keep what the inserter did. */
const lastTellingPass = ({ module }: Machine): string | undefined => module.passes?.findLast((pass) => !LATER_PASSES.has(pass));

/** llc prints this of every function, and no one else troubles to. */
export const isWrittenByLlc = ({ fn }: Machine): boolean => fn.info.occupancy !== undefined;

export function countWaits({ gpu, survey }: Machine): number {
  return survey.all.filter((instruction) => !isSoftWait(instruction) && limitsOf(gpu, instruction)).length;
}

const EARLY_PSEUDOS = /^(COPY|SI_RETURN|SI_SPILL_.*|ATOMIC_FENCE)$/;

/** The passes that pad and group instructions follow the inserter. Tests keep values alive with an `S_NOP` that names them. */
function showsLaterPasses({ survey, module }: Machine): boolean {
  const asksForNops = module.ir?.functions.has('llvm.amdgcn.s.nop');
  return survey.all.some(
    ({ opcode, implicit }) =>
      /^S_(DELAY_ALU|CLAUSE)$/.test(opcode) || (opcode === 'S_NOP' && implicit.length === 0 && !asksForNops),
  );
}

function stageByLooks(machine: Machine): WaitStage {
  const { all } = machine.survey;
  if (machine.stage === 'virtual') return 'early';
  if (all.some(isSoftWait)) return 'legalized';
  const hasPseudos = all.some(({ opcode }) => EARLY_PSEUDOS.test(opcode));
  if (hasPseudos && isWrittenByLlc(machine)) return 'early';
  if (countWaits(machine) > 0) return 'final';
  if (hasPseudos) return 'early';
  return isWrittenByLlc(machine) && !showsLaterPasses(machine) ? 'unclear' : 'final';
}

function stageAfter(pass: string): WaitStage {
  if (pass === INSERTER) return 'final';
  return pass === LEGALIZER ? 'legalized' : 'early';
}

/** Of code that was made from IR. */
export function compiledStage(machine: Machine): WaitStage {
  if (!machine.module.passes) return stageByLooks(machine);
  return stageAfter(lastTellingPass(machine) ?? INSERTER);
}

/** Of code that was made from other machine code, which `sourceIsFinal` if it waits wherever it has to. */
export function transformedStage(source: Machine, target: Machine, sourceIsFinal: boolean): WaitStage {
  const pass = lastTellingPass(target);
  if (pass !== undefined) return target.stage === 'virtual' ? 'early' : stageAfter(pass);
  const byLooks = stageByLooks(target);
  const isHandWritten = !target.module.passes && !isWrittenByLlc(source);
  if (sourceIsFinal) return isHandWritten || stageByLooks(source) === 'final' ? 'final' : byLooks;
  if (target.module.passes || byLooks !== 'final') return 'early';
  if (countWaits(target) > countWaits(source)) return 'final';
  return countWaits(source) > 0 ? 'unclear' : 'early';
}

/** Whether the passes that made the code include the one that gives atomics and fences their instructions. */
export function wasLegalized({ module }: Machine): boolean {
  return module.passes?.includes(LEGALIZER) ?? false;
}
