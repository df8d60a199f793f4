// The stack objects that a function uses as plain variables. Before optimisation, most accesses go to those.
import { memoByObject } from '../../support/memo.ts';
import { intrinsicCalledBy } from '../catalogue/index.ts';
import { allOperands } from '../instructions.ts';
import { Flag, type Instruction, type LlvmFunction, type Operand } from '../ir.ts';
import { isScalar } from '../types.ts';

/** These say nothing of other accesses. Nor does `!tbaa`, if all accesses of an object have the same. */
const HARMLESS_METADATA = new Set(['tbaa', 'noundef', 'nonnull', 'range', 'align', 'dbg', 'DIAssignID']);

export function isLifetimeMarker(instruction: Instruction): boolean {
  const effect = instruction.opcode === 'call' ? intrinsicCalledBy(instruction)?.effect : undefined;
  return effect === 'starts lifetime' || effect === 'ends lifetime';
}

/** Of a load, a store or a lifetime marker. */
export function addressUsedBy(instruction: Instruction): Operand | undefined {
  const { opcode, operands } = instruction;
  return opcode === 'load' || opcode === 'store' || isLifetimeMarker(instruction) ? operands.at(-1) : undefined;
}

function isWholeAccess({ opcode, type, operands, flags, ordering, align, metadata }: Instruction, alloca: Instruction): boolean {
  return (
    (opcode === 'load' ? type : operands[0].type).text === alloca.elementType!.text &&
    !(flags & Flag.volatile) &&
    ordering === undefined &&
    (align ?? Infinity) <= (alloca.align ?? 0) &&
    [...(metadata?.keys() ?? [])].every((kind) => HARMLESS_METADATA.has(kind))
  );
}

export interface PlainLocal {
  readonly alloca: Instruction;
  /** It has a lifetime marker. */
  isMarked: boolean;
  /** The name of the `!tbaa` node of its accesses. */
  tag?: string;
}

function keepsTag(local: PlainLocal, { metadata }: Instruction): boolean {
  const tag = metadata?.get('tbaa');
  if (tag?.kind !== 'reference') return tag === undefined;
  local.tag ??= tag.name;
  return local.tag === tag.name;
}

function findPlainLocals({ blocks }: LlvmFunction): Map<string, PlainLocal> {
  const locals = new Map<string, PlainLocal>();
  for (const instruction of blocks[0].instructions) {
    const { opcode, name, operands, elementType } = instruction;
    if (opcode === 'alloca' && operands.length === 0 && isScalar(elementType!))
      locals.set(name!, { alloca: instruction, isMarked: false });
  }
  if (locals.size === 0) return locals;
  for (const { instructions } of blocks) {
    for (const instruction of instructions) {
      const addressAt = addressUsedBy(instruction) ? instruction.operands.length - 1 : -1;
      allOperands(instruction).forEach((operand, position) => {
        const local = operand.kind === 'local' ? locals.get(operand.name) : undefined;
        if (!local) return;
        if (position === addressAt && instruction.call) local.isMarked = true;
        else if (position !== addressAt || !isWholeAccess(instruction, local.alloca) || !keepsTag(local, instruction))
          locals.delete(local.alloca.name!);
      });
    }
  }
  return locals;
}

/** The `alloca`s, by name, of one scalar that is only loaded and stored whole, and whose address goes nowhere else. */
export const plainLocalsOf: (fn: LlvmFunction) => ReadonlyMap<string, PlainLocal> = memoByObject(findPlainLocals);
