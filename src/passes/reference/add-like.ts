// Moves the constant of an `or` or `xor` that acts as an addition to the outside of a sum.
import { signBit } from '../../core/integer/bits.ts';
import { largest } from '../../core/integer/known-bits.ts';
import { constantKnownBits } from '../../llvm/analysis/known-bits.ts';
import { constantBits } from '../../llvm/edit.ts';
import { Flag, type Instruction, type Operand } from '../../llvm/ir.ts';
import { widthOf } from '../../llvm/types.ts';
import type { Editor } from '../editor.ts';
import { targetOf, typeAction } from './legality.ts';

export function isLiteral(operand: Operand): boolean {
  return constantBits(operand) !== undefined || (operand.kind === 'aggregate' && operand.elements.every(isLiteral));
}

const isSignBit = (constant: Operand): boolean => constantBits(constant) === signBit(widthOf(constant.type));

/** The variable and the constant that an `or` or `xor` in effect adds. */
function addends(editor: Editor, { opcode, operands, flags }: Instruction): readonly Operand[] | undefined {
  if (opcode !== 'or' && opcode !== 'xor') return undefined;
  const [value, constant] = isLiteral(operands[1]) ? operands : operands.toReversed();
  if (!isLiteral(constant)) return undefined;
  if (opcode === 'xor') return isSignBit(constant) ? [value, constant] : undefined;
  const possibleBits = largest(widthOf(constant.type), constantKnownBits(constant));
  return flags & Flag.disjoint || (possibleBits & ~editor.knownBits.of(value).zero) === 0n ? [value, constant] : undefined;
}

export function reassociateAddLike(editor: Editor, when: 'always' | 'if no carry chain grows'): void {
  const target = targetOf(editor.module);
  editor.visit((add) => {
    if (add.opcode !== 'add') return;
    for (const side of [0, 1]) {
      const addLike = editor.definitionOf(add.operands[side]);
      const [value, constant] = (addLike && editor.usersOf(addLike).length === 1 && addends(editor, addLike)) || [];
      if (!constant) continue;
      if (when !== 'always' && !isSignBit(constant) && !['legal', 'promoted'].includes(typeAction(add.type, target))) continue;
      editor.redefine(add, 'add', [editor.emit('add', [add.operands[1 - side], value]), constant]);
      return;
    }
  });
}
