// What an instruction of an existing function may read instead of what it reads now.
import { uniqueDefinitions, use } from '../../amdgpu/assembly/edit.ts';
import { canEncode, kindOf } from '../../amdgpu/assembly/encoding.ts';
import { findForm } from '../../amdgpu/assembly/forms.ts';
import type { Gpu } from '../../amdgpu/gpus.ts';
import { instructionsOf, isVirtual, type MirFunction, type MirInstruction, type MirOperand } from '../../amdgpu/mir.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { flowOf, isPhi } from '../../amdgpu/syntax/flow.ts';
import { Dominators } from '../../llvm/analysis/dominators.ts';
import type { Value } from './draft.ts';

export interface Point {
  /** Positions in the layout and in the block. */
  readonly block: number;
  readonly index: number;
}

export const isObserver = ({ opcode }: MirInstruction): boolean =>
  rowOf(opcode).ends === 'program' || rowOf(opcode).pauses === true;
export const isControlPseudo = ({ opcode }: MirInstruction): boolean => rowOf(opcode).structured !== undefined;
export const passesValueOn = (present: MirInstruction): boolean => present.opcode === 'COPY' || isPhi(present);

/** The registers that hold a bit for each lane, or that are used as if they did. */
function laneMasksOf(fn: MirFunction): Set<string> {
  const masks = new Set<string>();
  const isMask = (operand: MirOperand): boolean =>
    operand.kind === 'register' && (masks.has(operand.name) || operand.name.startsWith('$exec'));
  const mark = (operand: MirOperand): unknown => operand.kind === 'register' && masks.add(operand.name);
  const all = instructionsOf(fn);
  for (const present of all) {
    const { opcode, defs, operands } = present;
    const row = rowOf(opcode);
    const keepsMasks = row.unit === 'scalar' || passesValueOn(present);
    const makesMask = row.makesMask || (keepsMasks && operands.some(isMask));
    // A second result is a carry.
    defs.slice(makesMask ? 0 : 1).forEach(mark);
    operands.filter((_, index) => isControlPseudo(present) || findForm(opcode)?.slots[index] === 'mask').forEach(mark);
  }
  for (const phi of all) if (isPhi(phi) && phi.defs.some(isMask)) phi.operands.forEach(mark);
  return masks;
}

export class Scopes {
  readonly masks: ReadonlySet<string>;
  readonly definitions: ReadonlyMap<string, MirInstruction>;
  readonly #fn: MirFunction;
  readonly #dominators: readonly number[];

  constructor(fn: MirFunction) {
    this.#fn = fn;
    this.#dominators = new Dominators(flowOf(fn)).immediate;
    this.masks = laneMasksOf(fn);
    this.definitions = uniqueDefinitions(fn);
  }

  /** The data, not masks, that is written on every path to the point, oldest first. */
  valuesAt({ block, index }: Point): Value[] {
    const { blocks, registers } = this.#fn;
    const runs: (readonly MirInstruction[])[] = [blocks[block].instructions.slice(0, index)];
    for (let above = this.#dominators[block]; above >= 0; above = this.#dominators[above]) runs.push(blocks[above].instructions);
    return runs
      .reverse()
      .flat()
      .flatMap(({ defs }) => defs)
      .flatMap(({ name }) => {
        const kind = this.definitions.has(name) && !this.masks.has(name) ? kindOf(use(name), registers) : undefined;
        return kind ? { name, kind } : [];
      });
  }
}

/** The instruction with another operand, if llc's verifier would accept that. The operand must be in scope. */
export function withOperand(
  fn: MirFunction,
  old: MirInstruction,
  index: number,
  operand: MirOperand,
  gpu: Gpu,
): MirInstruction | undefined {
  const operands = old.operands.with(index, operand);
  const [form, present] = [findForm(old.opcode), old.operands[index]];
  if (form?.slots.length === operands.length) {
    const isTied = form.tied && form.slots[index] === 'v32' && !isVirtual(old.defs[0].name);
    return !isTied && canEncode(form, operands, fn.registers, gpu) ? { ...old, operands } : undefined;
  }
  if (present.kind !== 'register' || operand.kind !== 'register' || !isVirtual(present.name) || !isVirtual(operand.name)) {
    return undefined;
  }
  const [oldKind, newKind] = [present, operand].map((register) => kindOf(register, fn.registers));
  const isGeneric = old.opcode === 'COPY' || old.opcode === 'REG_SEQUENCE';
  const widensBank = old.opcode === 'COPY' && oldKind === `v${newKind?.slice(1)}`;
  if (isGeneric && newKind !== undefined && (newKind === oldKind || widensBank)) return { ...old, operands };
  // Without its form, an opcode is only known to take the class that it has. Another scalar could overload the constant bus.
  const isAlike =
    fn.registers.get(present.name)?.class === fn.registers.get(operand.name)?.class &&
    present.subregister === operand.subregister;
  return isAlike && (newKind?.[0] === 'v' || isPhi(old) || rowOf(old.opcode).unit !== 'vector')
    ? { ...old, operands }
    : undefined;
}
