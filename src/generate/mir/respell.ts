// Other opcodes in an instruction's place.
import { immediate, instruction, replaceInstruction } from '../../amdgpu/assembly/edit.ts';
import { canEncode } from '../../amdgpu/assembly/encoding.ts';
import { allForms, type Field, findForm, type Form, isField } from '../../amdgpu/assembly/forms.ts';
import type { Gpu } from '../../amdgpu/gpus.ts';
import { instructionsOf, type MirFunction, type MirInstruction, type MirOperand } from '../../amdgpu/mir.ts';
import { rankOf } from './weight.ts';

const NEUTRAL_FIELDS: Partial<Record<Field, number>> = { opsel: 8, select: 6 };
const PLAINEST_OPCODES = 12;

export const withoutEncoding = (opcode: string): string => opcode.replace(/_e(?:32|64)$/, '');

function operandsUnder({ operands }: MirInstruction, from: Form, to: Form): readonly MirOperand[] {
  if (`${from.slots}` === `${to.slots}`) return operands;
  const sources = operands.filter((_, index) => !isField(from.slots[index]));
  return to.slots.flatMap((slot) => (isField(slot) ? immediate(NEUTRAL_FIELDS[slot] ?? 0) : (sources.shift() ?? [])));
}

/** The instruction's results and sources under another opcode, if that can encode them. */
export function underForm(fn: MirFunction, old: MirInstruction, to: Form, gpu: Gpu): MirInstruction | undefined {
  const from = findForm(old.opcode);
  if (from?.slots.length !== old.operands.length || from === to || `${from.defs}` !== `${to.defs}`) return undefined;
  if (from.family === 'memory' || to.family === 'memory' || to.family === 'lanes' || to.tied) return undefined;
  const operands = operandsUnder(old, from, to);
  const fits = operands.length === to.slots.length && canEncode(to, operands, fn.registers, gpu);
  return fits ? instruction(to.opcode, old.defs, operands) : undefined;
}

/** Each instruction under the plainest opcodes of all, the plainest of each family, and its own shorter encoding. */
export function* respellings(fn: MirFunction, gpu: Gpu): Iterable<MirFunction> {
  const forms = [...allForms().values()].filter((form) => form.isOn(gpu));
  for (const old of instructionsOf(fn)) {
    const families = new Set<string>();
    let count = 0;
    for (const form of forms) {
      const changed = rankOf(form.opcode) < rankOf(old.opcode) ? underForm(fn, old, form, gpu) : undefined;
      if (!changed) continue;
      const isShorter = withoutEncoding(form.opcode) === withoutEncoding(old.opcode);
      if (count++ < PLAINEST_OPCODES || !families.has(form.family) || isShorter) yield replaceInstruction(fn, old, changed);
      families.add(form.family);
    }
  }
}
