// What the properties of the five rewrites share.
import { instructionsOf, isVirtual } from '../../src/amdgpu/mir.ts';
import { LLVM_SPACE } from '../../src/generate/llvm/space.ts';
import { MIR_SPACE } from '../../src/generate/mir/space.ts';
import { REFERENCE_PASSES } from '../../src/library/index.ts';

export const revision = (name) => REFERENCE_PASSES.find((pass) => pass.name === name);

/** `soundness` skips a program that the pass leaves alone, so each of these runs is one in which the rewrite fired. */
export const HUNDRED_REWRITES = { seed: 1, numRuns: 100, maxSkipsPerRun: 1000 };
export const ALL_PASSED = { failed: false, numRuns: 100 };

/** fast-check stops at the first failure, long before this many runs. */
export const UNTIL_IT_FAILS = { seed: 1, numRuns: 10_000, maxSkipsPerRun: 1000 };

const copiesArgument = ({ opcode, operands: [source] }) => opcode === 'COPY' && !isVirtual(source.name);

/** The instructions of a run's shrunk counterexample, without terminators and, in MIR, without copies of arguments. */
export function shrunkSize({ counterexample: [program] }) {
  if (program.language === 'llvm') return LLVM_SPACE.instructions(program);
  return MIR_SPACE.instructions(program) - [...program.functions.values()].flatMap(instructionsOf).filter(copiesArgument).length;
}
