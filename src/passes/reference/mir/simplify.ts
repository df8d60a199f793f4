// Simplifies a 32-bit logic or shift instruction whose sources are constant, as `tryConstantFoldOp` does.
import { toSigned, wrap } from '../../../core/integer/bits.ts';
import { immediate, instruction } from '../../../amdgpu/assembly/edit.ts';
import { type MirInstruction, type MirOperand, RegisterFlag } from '../../../amdgpu/mir.ts';

export interface SimplifyRules {
  /** Leave alone an instruction whose SCC is read. */
  readonly keepsLiveScc: boolean;
  /** `x | -1` becomes -1. Without this it becomes x. */
  readonly orKeepsAllOnes: boolean;
}

type Fold = (a: bigint, b: bigint) => bigint;

const ALL_ONES = 0xffffffffn;
const shiftLeft: Fold = (a, b) => a << (b & 31n);
const shiftRight: Fold = (a, b) => a >> (b & 31n);
const shiftRightSigned: Fold = (a, b) => toSigned(32, a) >> (b & 31n);

const FOLDS: Readonly<Record<string, Fold | undefined>> = {
  AND_B32: (a, b) => a & b,
  OR_B32: (a, b) => a | b,
  XOR_B32: (a, b) => a ^ b,
  LSHL_B32: shiftLeft,
  LSHR_B32: shiftRight,
  ASHR_I32: shiftRightSigned,
  V_LSHLREV_B32: (a, b) => shiftLeft(b, a),
  V_LSHRREV_B32: (a, b) => shiftRight(b, a),
  V_ASHRREV_I32: (a, b) => shiftRightSigned(b, a),
  S_XNOR_B32: (a, b) => ~(a ^ b),
  S_NAND_B32: (a, b) => ~(a & b),
  S_NOR_B32: (a, b) => ~(a | b),
  S_ANDN2_B32: (a, b) => a & ~b,
  S_ORN2_B32: (a, b) => a | ~b,
};

/** `constantOf` gives a source's value if that is known. Undefined if nothing applies. */
export function simplify(
  old: MirInstruction,
  constantOf: (operand: MirOperand) => bigint | undefined,
  rules: SimplifyRules,
): MirInstruction | undefined {
  const [, bank, operation] = /^([SV])_(\w+_[BI]32)(?:_e32|_e64)?$/.exec(old.opcode) ?? [];
  if (operation === undefined) return undefined;
  const writesLive = old.implicit.some(({ flags }) => flags & RegisterFlag.def && !(flags & RegisterFlag.dead));
  if (rules.keepsLiveScc && writesLive) return undefined;

  const move = (source: MirOperand): MirInstruction =>
    instruction(bank === 'S' ? 'S_MOV_B32' : 'V_MOV_B32_e32', old.defs, [source]);
  const moveOf = (value: bigint): MirInstruction => move(immediate(toSigned(32, value)));
  const [a, b] = old.operands.map(constantOf).map((value) => value && wrap(32, value));
  if (operation === 'NOT_B32') return a === undefined ? undefined : moveOf(~a);
  const fold = FOLDS[`${bank}_${operation}`] ?? FOLDS[operation];
  if (!fold || old.operands.length !== 2) return undefined;
  if (a !== undefined && b !== undefined) return moveOf(fold(a, b));

  const constant = a ?? b;
  const other = old.operands[a === undefined ? 0 : 1];
  if (other.kind !== 'register') return undefined;
  const copy = instruction('COPY', old.defs, [other]);
  if (constant === 0n) {
    if (operation === 'AND_B32') return moveOf(0n);
    return operation === 'OR_B32' || operation === 'XOR_B32' ? copy : undefined;
  }
  if (constant !== ALL_ONES) return undefined;
  if (operation === 'OR_B32') return rules.orKeepsAllOnes ? moveOf(ALL_ONES) : move(other);
  return operation === 'AND_B32' ? copy : undefined;
}
