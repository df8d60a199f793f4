// Repairs the control flow of a function after terminators have changed.
import { Dominators } from '../../../llvm/analysis/dominators.ts';
import { controlFlowOf } from '../../../llvm/analysis/flow.ts';
import { changeInstruction, mapInstructions, replaceUses } from '../../../llvm/edit.ts';
import type { BasicBlock, Instruction, LlvmFunction, Operand } from '../../../llvm/ir.ts';

export function relabelPhis(fn: LlvmFunction, rename: (label: string) => string): LlvmFunction {
  return mapInstructions(fn, (instruction) =>
    instruction.opcode === 'phi' ? changeInstruction(instruction, { labels: instruction.labels!.map(rename) }) : instruction,
  );
}

/** Drops unreachable blocks, the entries of phis for edges that are gone, and phis with one entry. */
function prune(fn: LlvmFunction): LlvmFunction {
  const flow = controlFlowOf(fn);
  const dominators = new Dominators(flow);
  const forwarded = new Map<string, Operand>();
  const blocks = fn.blocks.flatMap(({ name, instructions }, block): BasicBlock | [] => {
    if (!dominators.isReachable(block)) return [];
    const labels = flow.predecessors[block].filter((from) => dominators.isReachable(from)).map((from) => fn.blocks[from].name);
    const repair = (instruction: Instruction): Instruction | [] => {
      if (instruction.opcode !== 'phi') return instruction;
      const operands = labels.map((label) => instruction.operands.at(instruction.labels!.indexOf(label))!);
      if (operands.length > 1) return changeInstruction(instruction, { operands, labels });
      forwarded.set(instruction.name!, operands[0]);
      return [];
    };
    return { name, instructions: instructions.flatMap(repair) };
  });
  const resolve = (value: Operand): Operand =>
    value.kind === 'local' && forwarded.has(value.name) ? resolve(forwarded.get(value.name)!) : value;
  return replaceUses({ ...fn, blocks }, new Map([...forwarded].map(([name, value]) => [name, resolve(value)])));
}

/** Appends each block to its only predecessor, where that jumps nowhere else. */
function joinBlocks(fn: LlvmFunction): LlvmFunction {
  const { successors, predecessors } = controlFlowOf(fn);
  const continues = (block: number): boolean => {
    const [next] = successors[block];
    return (
      fn.blocks[block].instructions.at(-1)!.opcode === 'br' && successors[block].length === 1 && predecessors[next].length === 1
    );
  };
  const heads = new Map<string, string>();
  const blocks = fn.blocks.flatMap(({ name, instructions: own }, block): BasicBlock | [] => {
    if (predecessors[block].length === 1 && continues(predecessors[block][0])) return [];
    const instructions = [...own];
    for (let last = block; continues(last);) {
      [last] = successors[last];
      instructions.pop();
      for (const instruction of fn.blocks[last].instructions) instructions.push(instruction);
      heads.set(fn.blocks[last].name, name);
    }
    return { name, instructions };
  });
  return heads.size === 0 ? fn : relabelPhis({ ...fn, blocks }, (label) => heads.get(label) ?? label);
}

export function straighten(fn: LlvmFunction): LlvmFunction {
  return fn.blocks.length === 1 ? fn : joinBlocks(prune(fn));
}
