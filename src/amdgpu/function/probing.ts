// Tells a search's probes of the blocks of a machine function.
import { probesOf } from '../../model/probes.ts';
import type { MirInstruction } from '../mir.ts';
import type { Wave } from '../wave/wave.ts';

/** Registers are left out, since passes rename them. */
function fingerprint({ opcode, operands }: MirInstruction): string {
  return `${opcode}(${operands.map((operand) => (operand.kind === 'immediate' ? operand.value : operand.kind))})`;
}

export function probeBlock({ b, side, machine }: Wave, index: number): void {
  const instructions = machine.survey.instructions[index];
  probesOf(side)?.block(b, side, {
    identity: machine.fn.blocks[index],
    label: `bb.${machine.fn.blocks[index].number}`,
    instructions: instructions.length,
    isOwn: true,
    isFirst: index === 0,
    isDeadEnd: false,
    fingerprints: () => instructions.map(fingerprint),
  });
}
