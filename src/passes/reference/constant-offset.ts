// Finds one literal in a GEP index, and builds the index without it.
import { signBit, toSigned, wrap } from '../../core/integer/bits.ts';
import { intConstant, makeInstruction } from '../../llvm/edit.ts';
import { Flag, type Instruction, type Operand } from '../../llvm/ir.ts';
import { widthOf, type IntType } from '../../llvm/types.ts';
import type { Editor } from '../editor.ts';

/** How a revision treats `X ^ C`. */
export interface XorRules {
  /** Looks for a literal inside `X` first, as if addition commuted with xor. */
  readonly searchesOperand?: boolean;
  /** Takes the left operand for the one to replace if it equals the bits that stay in the xor. */
  readonly comparesOperands?: boolean;
  readonly refusesSignBit?: boolean;
  readonly dropsXorWithZero?: boolean;
  readonly keepsNneg?: boolean;
}

/** The way from an index down to its literal. */
export interface Path {
  /** The literal at this step's width, before any negation. */
  readonly bits: bigint;
  readonly negated: boolean;
  readonly keepsNuw: boolean;
  /** Absent at the literal itself. */
  readonly step?: Instruction;
  /** The operand that leads on, and the rest of the way. An xor that gives up some of its own bits has no rest. */
  readonly side?: number;
  readonly rest?: Path;
}

const BELOW_SEXT = Flag.nsw;
const BELOW_ZEXT = Flag.nuw;
const MAX_DEPTH = 100;

function castBits({ opcode, operands, type }: Instruction, bits: bigint): bigint {
  return wrap(widthOf(type), opcode === 'sext' ? toSigned(widthOf(operands[0].type), bits) : bits);
}

/** The cast that brings an index to the pointer's index type, if it needs one. */
export function indexCast(index: Operand, type: IntType): Instruction | undefined {
  const width = widthOf(index.type);
  return width === type.width ? undefined : makeInstruction(width < type.width ? 'sext' : 'trunc', undefined, [index], { type });
}

export class OffsetExtractor {
  private readonly editor: Editor;
  private readonly xorRules: XorRules | undefined;
  /** For each instruction, the demands under which it has no literal to give. */
  private readonly barren = new Map<Instruction, number[]>();

  constructor(editor: Editor, xorRules: XorRules | undefined) {
    this.editor = editor;
    this.xorRules = xorRules;
  }

  find(index: Operand, type: IntType): Path | undefined {
    const cast = indexCast(index, type);
    return cast ? this.through(cast, 0, 0) : this.search(index, 0, 0);
  }

  /** `demanded` holds the flags that the extensions above need on an `add` or a `sub`. */
  private search(operand: Operand, demanded: number, depth: number): Path | undefined {
    if (operand.kind === 'int') return operand.bits === 0n ? undefined : { bits: operand.bits, negated: false, keepsNuw: true };
    const step = this.editor.definitionOf(operand);
    if (!step || depth > MAX_DEPTH || this.barren.get(step)?.includes(demanded)) return undefined;
    const path = this.through(step, demanded, depth + 1);
    if (!path) this.barren.set(step, [...(this.barren.get(step) ?? []), demanded]);
    return path;
  }

  private through(step: Instruction, demanded: number, depth: number): Path | undefined {
    const { opcode, flags, operands } = step;
    const follow = (side: number, below: number, keepsNuw: boolean): Path | undefined => {
      const rest = this.search(operands[side], below, depth);
      const bits = rest && (operands.length === 1 ? castBits(step, rest.bits) : rest.bits);
      if (!bits) return undefined;
      const negated = rest.negated !== (opcode === 'sub' && side === 1);
      return { bits, negated, keepsNuw: keepsNuw && rest.keepsNuw, step, side, rest };
    };
    const followEither = (keepsNuw: boolean): Path | undefined => follow(0, demanded, keepsNuw) ?? follow(1, demanded, keepsNuw);
    switch (opcode) {
      case 'sext':
        return follow(0, demanded | BELOW_SEXT, true);
      case 'zext':
        return follow(0, BELOW_ZEXT, true);
      case 'trunc':
        return demanded === 0 ? follow(0, 0, (flags & Flag.nuw) !== 0) : undefined;
      case 'or':
        return flags & Flag.disjoint ? followEither(true) : undefined;
      case 'add':
        return (flags & demanded) === demanded ? followEither((flags & Flag.nuw) !== 0) : undefined;
      case 'sub':
        return (flags & demanded) === demanded && !(demanded & BELOW_ZEXT) ? followEither(false) : undefined;
      case 'xor': {
        const [value, literal] = operands;
        if (!this.xorRules || literal.kind !== 'int') return undefined;
        const searches = this.xorRules.searchesOperand && this.editor.definitionOf(value)?.operands.length === 2;
        return (searches ? follow(0, 0, false) : undefined) ?? this.disjointBits(step, literal.bits);
      }
      default:
        return undefined;
    }
  }

  /** Where `X` is known to be zero, flipping a bit adds it. */
  private disjointBits(xor: Instruction, literal: bigint): Path | undefined {
    const bits = literal & this.editor.knownBits.of(xor.operands[0]).zero;
    if (bits === 0n || (this.xorRules!.refusesSignBit && bits & signBit(widthOf(xor.type)))) return undefined;
    return { bits, negated: false, keepsNuw: false, step: xor };
  }

  /** Emits the index without its literal, with the casts moved down to the leaves. Undefined stands for zero. */
  rebuild({ step, side, rest, bits }: Path, casts: readonly Instruction[] = []): Operand | undefined {
    if (!step) return undefined;
    if (step.operands.length === 1) return this.rebuild(rest!, [step, ...casts]);
    if (!rest) return this.rebuildXor(step, bits, casts);
    const remainder = this.rebuild(rest, casts);
    const other = this.applyCasts(step.operands[1 - side!], casts);
    if (!remainder && !(step.opcode === 'sub' && side === 0)) return other;
    const own = remainder ?? intConstant(other.type, 0);
    return this.editor.emit(step.opcode === 'or' ? 'add' : step.opcode, side === 0 ? [own, other] : [other, own], {
      name: step.name,
    });
  }

  private rebuildXor(xor: Instruction, extracted: bigint, casts: readonly Instruction[]): Operand {
    const [value, literal] = xor.operands;
    const staying = (literal as Operand & { kind: 'int' }).bits & ~extracted;
    if (staying === 0n && this.xorRules!.dropsXorWithZero) return this.applyCasts(value, casts);
    const replacesLeft = this.xorRules!.comparesOperands && value.kind === 'int' && value.bits === staying;
    const operands = replacesLeft ? [intConstant(xor.type, staying), literal] : [value, intConstant(xor.type, staying)];
    return this.editor.emit(
      'xor',
      operands.map((operand) => this.applyCasts(operand, casts)),
      { name: xor.name },
    );
  }

  /** `casts` has the innermost first. */
  applyCasts(operand: Operand, casts: readonly Instruction[]): Operand {
    return casts.reduce((value, cast) => {
      if (value.kind === 'int') return intConstant(cast.type, castBits(cast, value.bits));
      const flags = this.xorRules?.keepsNneg ? cast.flags & Flag.nneg : 0;
      return this.editor.emit(cast.opcode, [value], { type: cast.type, flags, name: cast.name ?? cast.opcode });
    }, operand);
  }
}
