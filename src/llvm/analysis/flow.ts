// The control-flow graph of a function. A block is known by its position in `fn.blocks`.
import { NONE, type LlvmFunction } from '../ir.ts';

export interface ControlFlow {
  readonly blockNumbers: ReadonlyMap<string, number>;
  /** One entry for each edge, so a block can be listed twice. */
  readonly successors: readonly (readonly number[])[];
  readonly predecessors: readonly (readonly number[])[];
}

/** Every label of a terminator must name a block. */
export function controlFlowOf({ blocks }: LlvmFunction): ControlFlow {
  const blockNumbers = new Map<string, number>();
  blocks.forEach((block, index) => blockNumbers.set(block.name, index));
  const successors = blocks.map((block) => (block.instructions.at(-1)!.labels ?? NONE).map((label) => blockNumbers.get(label)!));
  const predecessors = blocks.map((): number[] => []);
  successors.forEach((targets, from) => {
    for (const to of targets) predecessors[to].push(from);
  });
  return { blockNumbers, successors, predecessors };
}
