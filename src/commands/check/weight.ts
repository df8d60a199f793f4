// A quick guess of what a comparison costs, by which work is cut into batches.
import type { Comparison } from '../../compare/comparison.ts';
import { directCallee } from '../../llvm/module.ts';

/** To follow all callees of each function would take time that grows with the square of a module. */
const MOST_FUNCTIONS = 64;

/** The instructions of the source and of its nearest callees. Zero for machine code. */
export function weightOf({ origin }: Comparison): number {
  if (!origin) return 0;
  const functions = new Set([origin.fn]);
  let weight = 0;
  for (const { blocks } of functions) {
    for (const { instructions } of blocks) {
      weight += instructions.length;
      for (const { call } of instructions) {
        const callee = call && functions.size < MOST_FUNCTIONS && directCallee(origin.module, call);
        if (callee && callee.blocks.length > 0) functions.add(callee);
      }
    }
  }
  return weight;
}
