// Turns `A ^ C1` into `or disjoint (A ^ C0), C2`, so that the addresses of a swizzle share a base.
import { toSigned, wrap } from '../../core/integer/bits.ts';
import { intConstant, isTerminator, valueOf } from '../../llvm/edit.ts';
import { Flag, type Instruction, type Operand } from '../../llvm/ir.ts';
import { widthOf } from '../../llvm/types.ts';
import type { Editor } from '../editor.ts';

interface XorWithLiteral {
  readonly xor: Instruction;
  readonly value: Operand & { readonly name: string };
  readonly literal: bigint;
}

function matchXor(xor: Instruction, literalSides: readonly number[]): XorWithLiteral | undefined {
  if (xor.opcode !== 'xor') return undefined;
  for (const side of literalSides) {
    const [literal, value] = [xor.operands[side], xor.operands[1 - side]];
    if (literal.kind === 'int' && value.kind === 'local') return { xor, value, literal: literal.bits };
  }
  return undefined;
}

function xorsInAddresses(editor: Editor, literalSides: readonly number[]): XorWithLiteral[] {
  const found: XorWithLiteral[] = [];
  editor.visit((instruction) => {
    const match = matchXor(instruction, literalSides);
    if (match && editor.usersOf(instruction).some(({ opcode }) => opcode === 'getelementptr')) found.push(match);
  });
  return found;
}

function makeDisjointOr(editor: Editor, xor: Instruction, base: Operand, bits: bigint): void {
  editor.redefine(xor, 'or', [base, intConstant(xor.type, bits)], { flags: Flag.disjoint });
}

/** Never asks whether the earlier xor has set any of the bits that the `or` adds. */
export function reuseEarliestXor(editor: Editor): void {
  for (const { xor, value, literal } of xorsInAddresses(editor, [1, 0])) {
    const earliest = editor.uses.usersOf(value.name).find((user) => user.opcode === 'xor' && user !== xor);
    const base = earliest && matchXor(earliest, [1, 0]);
    if (!base || !editor.dominates(base.xor, xor)) continue;
    const difference = base.literal ^ literal;
    if ((difference & ~editor.knownBits.of(value).zero) === 0n) makeDisjointOr(editor, xor, valueOf(base.xor), difference);
  }
}

/** Where a copy of the base goes when the base does not dominate its group. */
export type CopyPlacement = 'after the operand' | 'after the phis';

export function reuseSmallestXor(editor: Editor, placement: CopyPlacement): void {
  const groups = new Map<Instruction, XorWithLiteral[]>();
  for (const member of xorsInAddresses(editor, [1])) {
    const operand = editor.definitionOf(member.value);
    if (!operand || isTerminator(operand)) continue;
    if (!groups.has(operand)) groups.set(operand, []);
    groups.get(operand)!.push(member);
  }
  for (const [operand, members] of groups) if (members.length > 1) rewriteGroup(editor, operand, members, placement);
}

function rewriteGroup(editor: Editor, operand: Instruction, members: readonly XorWithLiteral[], placement: CopyPlacement): void {
  const width = widthOf(operand.type);
  const smallest = members.reduce((best, next) => (toSigned(width, next.literal) < toSigned(width, best.literal) ? next : best));
  const needsCopy = members.some(({ xor }) => xor !== smallest.xor && !editor.dominates(smallest.xor, xor));
  let base = valueOf(smallest.xor);
  if (needsCopy) {
    const { block, position } = editor.uses.placeOf(operand.name!)!;
    const { instructions } = editor.function.blocks[block];
    let next = position + 1;
    while (placement === 'after the phis' && ['phi', 'landingpad'].includes(instructions[next].opcode)) next++;
    editor.cursor = instructions[next];
    base = editor.emit('xor', smallest.xor.operands, { name: 'base' });
  }
  const { zero } = editor.knownBits.of(base);
  for (const { xor, literal } of members) {
    const added = wrap(width, literal - smallest.literal);
    const isDisjoint = (added & smallest.literal) === 0n && (added & ~zero) === 0n;
    if (isDisjoint && (needsCopy || xor !== smallest.xor)) makeDisjointOr(editor, xor, base, added);
  }
}
