// Other opcodes in an instruction's place.
import { immediate, instruction, replaceInstruction } from '../../../amdgpu/assembly/edit.ts';
import { canEncode } from '../../../amdgpu/assembly/encoding.ts';
import { allForms, type Field, findForm, type Form, isField, type Slot } from '../../../amdgpu/assembly/forms.ts';
import type { Gpu } from '../../../amdgpu/gpus.ts';
import { instructionsOf, type MirFunction, type MirInstruction, type MirOperand } from '../../../amdgpu/mir.ts';
import { rankOf } from './weight.ts';

const NEUTRAL_FIELDS: Partial<Record<Field, number>> = { opsel: 8, select: 6 };
const PLAINEST_OPCODES = 12;

export const withoutEncoding = (opcode: string): string => opcode.replace(/_e(?:32|64)$/, '');

const MODIFIERS = new Set<Slot>(['negabs', 'opsel', 'sext']);

/** A source keeps its modifier where the new form has one of that kind. The first `skipped` sources are left out. */
function operandsUnder({ operands }: MirInstruction, from: Form, to: Form, skipped: number): readonly MirOperand[] {
  if (`${from.slots}` === `${to.slots}` && skipped === 0) return operands;
  const sources = [...from.slots.keys()].filter((index) => !isField(from.slots[index])).slice(skipped);
  return to.slots.flatMap((slot) => {
    if (!isField(slot)) return operands[sources.shift() ?? -1] ?? [];
    return MODIFIERS.has(slot) && from.slots[sources[0] - 1] === slot
      ? operands[sources[0] - 1]
      : immediate(NEUTRAL_FIELDS[slot] ?? 0);
  });
}

/** The instruction's results and sources under another opcode, if that can encode them. */
export function underForm(fn: MirFunction, old: MirInstruction, to: Form, gpu: Gpu, skipped = 0): MirInstruction | undefined {
  const from = findForm(old.opcode);
  if (from?.slots.length !== old.operands.length || from === to || `${from.defs}` !== `${to.defs}`) return undefined;
  if (from.family === 'memory' || to.family === 'memory' || to.family === 'lanes' || to.tied) return undefined;
  const operands = operandsUnder(old, from, to, skipped);
  const fits = operands.length === to.slots.length && canEncode(to, operands, fn.registers, gpu);
  return fits ? instruction(to.opcode, old.defs, operands) : undefined;
}

/** Each instruction under the plainest opcodes of all, the plainest of each family and encoding, and its own shorter encoding. */
export function* respellings(fn: MirFunction, gpu: Gpu): Iterable<MirFunction> {
  const forms = [...allForms().values()].filter((form) => form.isOn(gpu));
  for (const old of instructionsOf(fn)) {
    const groups = new Set<string>();
    let count = 0;
    // Reading a float at another width is a fault of its own for some folds, and one that no compiler would ask for.
    const isFloat = findForm(old.opcode)?.family === 'float';
    for (const form of forms.filter(
      ({ opcode, family }) => rankOf(opcode) < rankOf(old.opcode) && (family === 'float' || !isFloat),
    )) {
      const changes = [0, 1].flatMap((skipped) => underForm(fn, old, form, gpu, skipped) ?? []);
      if (changes.length === 0) continue;
      const group = `${form.family} ${form.slots}`;
      const isShorter = withoutEncoding(form.opcode) === withoutEncoding(old.opcode);
      const isWanted = count++ < PLAINEST_OPCODES || !groups.has(group) || isShorter;
      groups.add(group);
      for (const changed of isWanted ? changes : []) yield replaceInstruction(fn, old, changed);
    }
  }
}
