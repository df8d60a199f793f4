// Tells a search's probes of the blocks of a machine function.
import { mayBeReached } from '../../llvm/analysis/live-blocks.ts';
import { probesOf } from '../../model/probes.ts';
import type { Machine } from '../machine.ts';
import type { MirBlock, MirInstruction } from '../mir.ts';
import type { Wave } from '../wave/wave.ts';

/** Registers are left out, since passes rename them. */
function fingerprint({ opcode, operands }: MirInstruction): string {
  return `${opcode}(${operands.map((operand) => (operand.kind === 'immediate' ? operand.value : operand.kind))})`;
}

/** llc labels a block with the one of its own IR that it comes from. */
function isMadeOfDeadBlock({ ir, module }: Machine, { suffix }: MirBlock): boolean {
  const [, name, number] = /^\.([^ ]+)|%ir-block\.(\d+)/.exec(suffix) ?? [];
  const origin = ir?.blocks.find((block) => block.name === (name ?? number));
  return origin !== undefined && !mayBeReached(ir!, origin, module.ir!);
}

export function probeBlock({ b, side, machine }: Wave, index: number): void {
  const instructions = machine.survey.instructions[index];
  probesOf(side)?.block(b, side, {
    identity: machine.fn.blocks[index],
    label: `bb.${machine.fn.blocks[index].number}`,
    instructions: instructions.length,
    isOwn: true,
    isFirst: index === 0,
    isDeadEnd: isMadeOfDeadBlock(machine, machine.fn.blocks[index]),
    fingerprints: () => instructions.map(fingerprint),
  });
}
