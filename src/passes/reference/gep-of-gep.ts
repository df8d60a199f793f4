// Rewrites of a GEP whose base is another GEP.
import { allOnes, toSigned } from '../../core/integer/bits.ts';
import { isWithin } from '../../llvm/analysis/loops.ts';
import { constantBits, indexedType, intConstant, makeInstruction, valueOf } from '../../llvm/edit.ts';
import { Flag, type Instruction, type Opcode, type Operand } from '../../llvm/ir.ts';
import { intType, sameType, scalarOf, shapedLike, widthOf, type PointerType } from '../../llvm/types.ts';
import type { Editor } from '../editor.ts';

const isZero = (index: Operand): boolean => constantBits(index) === 0n;
const hasZeroIndices = (gep: Instruction): boolean => gep.operands.slice(1).every(isZero);
const inboundsOf = (gep: Instruction): number => gep.flags & Flag.inbounds;

/** The GEP that is the base of this one, unless a rewrite would only copy its work. */
function innerGep(editor: Editor, outer: Instruction): Instruction | undefined {
  const inner = outer.opcode === 'getelementptr' ? editor.definitionOf(outer.operands[0]) : undefined;
  if (inner?.opcode !== 'getelementptr') return undefined;
  return hasZeroIndices(outer) && !hasZeroIndices(inner) && editor.usersOf(inner).length > 1 ? undefined : inner;
}

export function mergeGeps(editor: Editor): void {
  editor.visit((outer) => {
    const inner = innerGep(editor, outer);
    if (!inner || innerGep(editor, inner)?.operands.length === 2) return;
    const operands = mergedOperands(editor, inner, outer);
    if (!operands) return;
    const isInbounds = [inner, outer].some(inboundsOf) && [inner, outer].every((gep) => inboundsOf(gep) || hasZeroIndices(gep));
    const details = { elementType: inner.elementType, flags: isInbounds ? Flag.inbounds : 0 };
    // The zero that is left out may be the only vector among the operands.
    const keepsType = sameType(makeInstruction('getelementptr', outer.name, operands, details).type, outer.type);
    if (keepsType) editor.redefine(outer, 'getelementptr', operands, details);
  });
}

function mergedOperands(editor: Editor, inner: Instruction, outer: Instruction): Operand[] | undefined {
  const [, first, ...others] = outer.operands;
  const leading = inner.operands.slice(0, -1);
  if (!first || leading.length === 0) return undefined;
  if (!sameType(indexedType(inner.elementType!, inner.operands)!, outer.elementType!)) return undefined;
  const container = leading.length === 1 ? 'pointer' : indexedType(inner.elementType!, leading)!.kind;
  if (container === 'struct') return isZero(first) ? [...inner.operands, ...others] : undefined;
  const last = inner.operands.at(-1)!;
  if (container === 'vector' || !sameType(last.type, first.type)) return undefined;
  const sum = simplifiedSum(editor, last, first, editor.layout.indexWidth((scalarOf(outer.type) as PointerType).space));
  return sum && [...leading, sum, ...others];
}

function lanesOf(operand: Operand): bigint[] | undefined {
  const lanes = operand.kind === 'aggregate' ? operand.elements.map(constantBits) : [constantBits(operand)];
  return lanes.every((lane) => lane !== undefined) ? lanes : undefined;
}

/** InstCombine has brought indices to the index width by now. A narrower sum could wrap where the offsets do not. */
function simplifiedSum(editor: Editor, a: Operand, b: Operand, indexWidth: number): Operand | undefined {
  if (isZero(a) || isZero(b)) return isZero(a) ? b : a;
  const width = widthOf(a.type);
  const [left, right] = [lanesOf(a), lanesOf(b)];
  if (left && right) {
    const element = intType(indexWidth);
    const laneSum = (lane: number): bigint => toSigned(width, left[lane] ?? left[0]) + toSigned(width, right[lane] ?? right[0]);
    const count = Math.max(left.length, right.length);
    const type = shapedLike(a.type, element);
    if (count === 1) return intConstant(type, laneSum(0));
    return { kind: 'aggregate', type, elements: Array.from({ length: count }, (_, lane) => intConstant(element, laneSum(lane))) };
  }
  return width === indexWidth ? (cancelled(editor, a, b) ?? cancelled(editor, b, a)) : undefined;
}

/** `x + (y - x)` is `y`, and `x + ~x` is -1. */
function cancelled(editor: Editor, x: Operand, other: Operand): Operand | undefined {
  const definition = editor.definitionOf(other);
  const usesX = (opcode: Opcode, side: number): boolean => {
    const operand = definition?.opcode === opcode ? definition.operands[side] : undefined;
    return operand?.kind === 'local' && x.kind === 'local' && operand.name === x.name;
  };
  if (usesX('sub', 1)) return definition!.operands[0];
  return usesX('xor', 0) && constantBits(definition!.operands[1]) === allOnes(widthOf(x.type))
    ? intConstant(x.type, -1)
    : undefined;
}

export type SwapFlags = 'kept in place' | 'kept if non-negative';

/** Applies the loop-invariant index first, so that its GEP can leave the loop. */
export function swapGeps(editor: Editor, rule: SwapFlags): void {
  editor.visit((outer) => {
    const inner = innerGep(editor, outer);
    if (inner?.operands.length !== 2 || outer.operands.length !== 2) return;
    if (editor.usersOf(inner).length > 1 || editor.isRedefined(inner)) return;
    const [[base, varying], [, invariant]] = [inner.operands, outer.operands];
    const loop = editor.loopOf(valueOf(outer));
    if (!loop || isWithin(editor.loopOf(invariant), loop) || !isWithin(editor.loopOf(varying), loop)) return;

    const staysBetween = (): boolean => editor.knownBits.isNonNegative(varying) && editor.knownBits.isNonNegative(invariant);
    const shared = rule === 'kept if non-negative' && (staysBetween() ? inboundsOf(inner) & inboundsOf(outer) : 0);
    const [innerFlags, outerFlags] = shared === false ? [inboundsOf(inner), inboundsOf(outer)] : [shared, shared];
    // The inner GEP may change between scalar and vector, which its one user follows.
    const hoistable = editor.redefine(inner, 'getelementptr', [base, invariant], {
      elementType: outer.elementType,
      flags: innerFlags,
    });
    editor.redefine(outer, 'getelementptr', [hoistable, varying], { elementType: inner.elementType, flags: outerFlags });
  });
}
