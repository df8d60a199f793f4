// Expands each addition that is wider than a register into a chain of additions with carry, and counts additions.
import { allOnes, wrap } from '../../core/integer/bits.ts';
import { type KnownBits, UNKNOWN } from '../../core/integer/known-bits.ts';
import { constantKnownBits, transferKnownBits } from '../../llvm/analysis/known-bits.ts';
import { intConstant, removeDeadCode } from '../../llvm/edit.ts';
import type { Instruction, LlvmModule, Operand } from '../../llvm/ir.ts';
import { intType, widthOf, type IntType, type Type } from '../../llvm/types.ts';
import { Editor } from '../editor.ts';
import { isLiteral } from './add-like.ts';
import { targetOf, typeAction, type Target } from './legality.ts';

/** What a code generator splits into one operation for each limb, and so folds where a limb is constant. */
const LIMBWISE = ['and', 'or', 'xor', 'shl', 'lshr', 'zext', 'trunc'];

const isZero = (limb: Operand): boolean => limb.kind === 'int' && limb.bits === 0n;

class Expansion {
  additions = 0;
  private readonly editor: Editor;
  private readonly target: Target;
  private readonly limb: IntType;
  /** Of wide values. Only whole limbs are known. */
  private readonly constantLimbs = new Map<string, KnownBits>();
  private readonly expanded = new Map<string, readonly Operand[]>();

  constructor(editor: Editor) {
    this.editor = editor;
    this.target = targetOf(editor.module);
    this.limb = intType(this.target.integers.at(-1)!);
    editor.visit((instruction) => {
      const isWide = instruction.type.kind === 'int' && typeAction(instruction.type, this.target) === 'expanded';
      if (isWide && instruction.opcode === 'add') this.expand(instruction);
      else if (isWide && LIMBWISE.includes(instruction.opcode)) this.foldLimbs(instruction);
      else if (instruction.opcode === 'add' && !instruction.operands.some(isLiteral))
        this.additions += this.registersFor(instruction.type);
    });
  }

  private registersFor(type: Type): number {
    if (type.kind !== 'vector') return 1;
    const register = this.target.vectors.at(-1);
    const limbs = Math.ceil(widthOf(type) / this.limb.width);
    return register && limbs === 1 ? Math.ceil((type.length * widthOf(type)) / register) : type.length * limbs;
  }

  private shifts(type: Type): bigint[] {
    return Array.from({ length: Math.ceil(widthOf(type) / this.limb.width) }, (_, index) => BigInt(index * this.limb.width));
  }

  private maskAt(type: Type, shift: bigint): bigint {
    return wrap(widthOf(type), allOnes(this.limb.width) << shift);
  }

  private known(operand: Operand): KnownBits {
    return operand.kind === 'local' ? (this.constantLimbs.get(operand.name) ?? UNKNOWN) : constantKnownBits(operand);
  }

  private foldLimbs(instruction: Instruction): void {
    const { zero, one } = transferKnownBits(instruction, (operand) => this.known(operand));
    const masks = this.shifts(instruction.type).map((shift) => this.maskAt(instruction.type, shift));
    const whole = masks.reduce((all, mask) => (((zero | one) & mask) === mask ? all | mask : all), 0n);
    this.constantLimbs.set(instruction.name!, { zero: zero & whole, one: one & whole });
  }

  /** The top limb may have any bits above the value's width. */
  private limbsOf(value: Operand): readonly Operand[] {
    if (value.kind === 'local' && this.expanded.has(value.name)) return this.expanded.get(value.name)!;
    const { editor, limb } = this;
    const { zero, one } = this.known(value);
    // Each limb is used more than once, and all uses must see one value.
    let frozen: Operand | undefined;
    return this.shifts(value.type).map((shift) => {
      const mask = this.maskAt(value.type, shift);
      if (((zero | one) & mask) === mask) return intConstant(limb, one >> shift);
      frozen ??= editor.emit('freeze', [value], { name: 'whole' });
      const lowered = shift === 0n ? frozen : editor.emit('lshr', [frozen, intConstant(value.type, shift)], { name: 'high' });
      return editor.emit('trunc', [lowered], { type: limb, name: 'limb' });
    });
  }

  private expand(add: Instruction): void {
    const { editor } = this;
    const { type } = add;
    const [left, right] = add.operands.map((operand) => this.limbsOf(operand));
    let carry = intConstant(this.limb, 0);
    const limbs = left.map((limb, index) => {
      const result = this.addLimbs(limb, right[index], carry, index === left.length - 1);
      carry = result.carry;
      return result.sum;
    });
    this.expanded.set(add.name!, limbs);

    let [zero, one] = [0n, 0n];
    let whole: Operand | undefined;
    this.shifts(type).forEach((shift, index) => {
      const limb = limbs[index];
      if (limb.kind === 'int') {
        one |= (limb.bits << shift) & this.maskAt(type, shift);
        zero |= ~one & this.maskAt(type, shift);
        return;
      }
      const wide = editor.emit('zext', [limb], { type, name: 'wide' });
      const placed = shift === 0n ? wide : editor.emit('shl', [wide, intConstant(type, shift)], { name: 'placed' });
      whole = whole ? editor.emit('or', [whole, placed], { name: 'joined' }) : placed;
    });
    this.constantLimbs.set(add.name!, { zero, one });
    editor.redefine(add, 'or', [whole ?? intConstant(type, 0), intConstant(type, one)]);
  }

  private addLimbs(a: Operand, b: Operand, carry: Operand, isTop: boolean): { sum: Operand; carry: Operand } {
    const { editor, limb } = this;
    if (a.kind === 'int' && b.kind === 'int' && carry.kind === 'int') {
      const total = a.bits + b.bits + carry.bits;
      return { sum: intConstant(limb, total), carry: intConstant(limb, total >> BigInt(limb.width)) };
    }
    if (isZero(carry) && (isZero(a) || isZero(b))) return { sum: isZero(a) ? b : a, carry };
    if (!isTop || !isZero(carry) || (a.kind !== 'int' && b.kind !== 'int')) this.additions++;
    const overflows: Operand[] = [];
    const sum = [a, b, carry]
      .filter((addend) => !isZero(addend))
      .reduce((total, addend) => {
        const next = editor.emit('add', [total, addend], { name: 'sum' });
        overflows.push(editor.emit('icmp', [next, addend], { predicate: 'ult', name: 'overflow' }));
        return next;
      });
    const overflow = overflows.length > 1 ? editor.emit('or', overflows, { name: 'overflow' }) : overflows[0];
    return { sum, carry: overflow ? editor.emit('zext', [overflow], { type: limb, name: 'carry' }) : intConstant(limb, 0) };
  }
}

export function expandWideAdditions(editor: Editor): void {
  new Expansion(editor);
}

/**
 * The live additions after expansion, where one with carry counts once. Adding a constant outside a carry chain is free,
 * as the `or` or `xor` that it may stand for is.
 */
export function countAdditions(module: LlvmModule): number {
  const bodies = [...module.functions.values()].filter(({ blocks }) => blocks.length > 0);
  return bodies.reduce((count, fn) => count + new Expansion(new Editor(removeDeadCode(fn), module)).additions, 0);
}
