// Splits a GEP into one on the variable parts of its indices and one that adds a constant number of bytes.
import { signBit, toSigned, wrap } from '../../core/integer/bits.ts';
import { largest } from '../../core/integer/known-bits.ts';
import { constantBits, intConstant, stepInto } from '../../llvm/edit.ts';
import { Flag, type Instruction, type Operand } from '../../llvm/ir.ts';
import type { DataLayout } from '../../llvm/layout.ts';
import { intType, type IntType, type Type } from '../../llvm/types.ts';
import type { Editor } from '../editor.ts';
import { indexCast, OffsetExtractor, type XorRules } from './constant-offset.ts';

/** An array index has a stride, and a struct index an offset. */
interface Step {
  readonly index: Operand;
  readonly stride?: bigint;
  readonly fieldOffset?: bigint;
}

export function splitGeps(editor: Editor, xorRules?: XorRules): void {
  const extractor = new OffsetExtractor(editor, xorRules);
  editor.visit((instruction) => {
    if (instruction.opcode === 'getelementptr') splitGep(editor, extractor, instruction);
  });
}

/** Undefined if a stride is not a fixed number of bytes. */
function stepsOf({ operands, elementType }: Instruction, layout: DataLayout): Step[] | undefined {
  const steps: Step[] = [];
  let outer: Type | undefined;
  for (const index of operands.slice(1)) {
    const inner: Type = outer ? stepInto(outer, index)! : elementType!;
    if (outer?.kind === 'vector' || layout.allocSize(inner, 2) !== layout.allocSize(inner)) return undefined;
    if (outer?.kind === 'struct')
      steps.push({ index, fieldOffset: BigInt(layout.fieldOffsets(outer)[Number(constantBits(index))]) });
    else steps.push({ index, stride: BigInt(layout.allocSize(inner)) });
    outer = inner;
  }
  return steps;
}

function splitGep(editor: Editor, extractor: OffsetExtractor, gep: Instruction): void {
  if (gep.type.kind !== 'pointer' || gep.operands.slice(1).every(({ kind }) => kind === 'int')) return;
  const type = intType(editor.layout.indexWidth(gep.type.space));
  const steps = stepsOf(gep, editor.layout) ?? [];
  const paths = steps.map(({ index, stride }) => (stride ? extractor.find(index, type) : undefined));
  if (!paths.some(Boolean)) return;

  let offset = 0n;
  const remaining = steps.map((step, position): Step => {
    if (step.stride === undefined) return step;
    const path = paths[position];
    if (path) offset = wrap(type.width, offset + (path.negated ? -path.bits : path.bits) * step.stride);
    const cast = indexCast(step.index, type);
    const index = path ? extractor.rebuild(path) : extractor.applyCasts(step.index, cast ? [cast] : []);
    return { ...step, index: index ?? intConstant(type, 0) };
  });

  const keepsNuw = gep.flags & Flag.nuw && paths.every((path) => path?.keepsNuw ?? true);
  let flags = gep.flags;
  if (!keepsNuw) flags = onlyMovesUp(editor, remaining, offset, type) ? flags & ~Flag.nuw : 0;
  const operands = [gep.operands[0], ...remaining.map(({ index }) => index)];
  const details = { elementType: gep.elementType, flags };
  if (offset === 0n) editor.redefine(gep, 'getelementptr', operands, details);
  else {
    const base = editor.emit('getelementptr', operands, details);
    editor.redefine(gep, 'getelementptr', [base, intConstant(type, offset)], { elementType: intType(8), flags });
  }
}

/** Then every pointer on the way lies between the base and the result. */
function onlyMovesUp(editor: Editor, steps: readonly Step[], offset: bigint, { width }: IntType): boolean {
  if (toSigned(width, offset) < 0n) return false;
  let furthest = offset;
  for (const { index, stride, fieldOffset } of steps) {
    if (stride !== undefined && !editor.knownBits.isNonNegative(index)) return false;
    furthest += fieldOffset ?? largest(width, editor.knownBits.of(index)) * stride!;
  }
  return furthest < signBit(width);
}
