// The operand lists of vector arithmetic. Their layout changes between releases of LLVM, so it is told from their length.
import { Unsupported } from '../../support/errors.ts';
import type { MirInstruction, MirOperand } from '../mir.ts';
import type { Operation } from './operation.ts';

export type Encoding = 'e32' | 'e64' | 'sdwa' | 'dpp' | 'e64_dpp';

export const Modifier = {
  negate: 1,
  /** In a packed opcode, negates the input of the high result. */
  absolute: 2,
  selectHigh: 4,
  /** In a packed opcode, op_sel_hi. Otherwise, on the first source, it selects the high half of the destination. */
  secondSelect: 8,
  /** SDWA: bit 0 up to LLVM 20, and bit 4 from 21. */
  signExtend: 1 | 16,
} as const;

export interface VectorInput {
  readonly operand: MirOperand;
  readonly modifiers: number;
  /** SDWA: 0 to 3 are bytes, 4 and 5 words, 6 the dword. */
  readonly select?: number;
}

export interface VectorOperands {
  readonly sources: readonly VectorInput[];
  /** Of the carries or conditions; VCC if there is none. */
  readonly mask?: MirOperand;
  readonly clamp: boolean;
  readonly outputModifier: number;
  readonly hasOpSel: boolean;
  readonly sdwa?: { readonly select: number; readonly unused: number };
  readonly dpp?: { readonly old?: MirOperand; readonly controls: readonly number[] };
}

export function malformed({ opcode }: Pick<MirInstruction, 'opcode'>): Unsupported {
  return new Unsupported(`${opcode} with these operands`);
}

/** Takes an instruction's explicit operands in order. */
export class OperandReader {
  readonly #instruction: MirInstruction;
  #next = 0;

  constructor(instruction: MirInstruction) {
    this.#instruction = instruction;
  }

  get remaining(): number {
    return this.#instruction.operands.length - this.#next;
  }

  operand(): MirOperand {
    if (this.remaining <= 0) throw malformed(this.#instruction);
    return this.#instruction.operands[this.#next++];
  }

  number(): number {
    const operand = this.operand();
    if (operand.kind !== 'immediate') throw malformed(this.#instruction);
    return Number(operand.value);
  }

  numbers(count = this.remaining): number[] {
    const numbers: number[] = [];
    while (numbers.length < count) numbers.push(this.number());
    return numbers;
  }

  source(modified: boolean): VectorInput {
    const modifiers = modified ? this.number() : 0;
    return { modifiers, operand: this.operand() };
  }
}

export function plainOperands(reader: OperandReader, row: Operation): VectorOperands {
  return { sources: row.sources.map(() => reader.source(false)), clamp: false, outputModifier: 0, hasOpSel: false };
}

/** `[modifiers] source ... [mask] [clamp] [omod] [op_sel]`, and then `reserved` operands that are not ours. */
function longOperands(reader: OperandReader, row: Operation, reserved: number): VectorOperands {
  const count = row.sources.length - (row.table ? 1 : 0);
  const available = reader.remaining - reserved - (row.readsFlag ? 1 : 0) - (row.table ? 1 : 0);
  const fromInteger = row.result.kind === 'f' && row.sources[0].kind !== 'f' && available === 3;
  const modified = available >= 2 * count && !fromInteger;
  const sources = row.sources.map(({ kind }, index) => reader.source(index < count && (modified || kind === 'f')));
  const mask = row.readsFlag ? reader.operand() : undefined;
  const tail = reader.numbers(reader.remaining - reserved);
  const float = row.result.kind === 'f';
  const hasOpSel = float ? tail.length > 2 : modified && row.sources[0].kind !== 'f';
  return { sources, mask, clamp: (tail[0] ?? 0) !== 0, outputModifier: float ? (tail[1] ?? 0) : 0, hasOpSel };
}

/** `modifiers source ... [clamp] [omod] [dst_sel dst_unused] select ...` */
function sdwaOperands(reader: OperandReader, row: Operation): VectorOperands {
  const plain = row.sources.map((_, index) => reader.source(index < 2));
  const tail = reader.numbers();
  const selects = tail.splice(-Math.min(plain.length, 2));
  const [select, unused] = row.result.width === 1 ? [6, 0] : tail.splice(-2);
  const sources = plain.map((source, index) => ({ ...source, select: selects[index] }));
  return { sources, clamp: (tail[0] ?? 0) !== 0, outputModifier: tail[1] ?? 0, hasOpSel: false, sdwa: { select, unused } };
}

/** `old`, the operands of the plain form, and then `dpp_ctrl row_mask bank_mask bound_ctrl`. */
function dppOperands(reader: OperandReader, row: Operation, long: boolean): VectorOperands {
  const old = row.result.width === 1 || (row.accumulates && !long) ? undefined : reader.operand();
  const short = (): VectorOperands => {
    const modified = reader.remaining - 4 > row.sources.length;
    const sources = row.sources.map((_, index) => reader.source(modified && index < 2));
    return { sources, clamp: false, outputModifier: 0, hasOpSel: false };
  };
  return { ...(long ? longOperands(reader, row, 4) : short()), dpp: { old, controls: reader.numbers(4) } };
}

const LAYOUTS: Readonly<Record<Encoding, (reader: OperandReader, row: Operation) => VectorOperands>> = {
  e32: plainOperands,
  e64: (reader, row) => longOperands(reader, row, 0),
  sdwa: sdwaOperands,
  dpp: (reader, row) => dppOperands(reader, row, false),
  e64_dpp: (reader, row) => dppOperands(reader, row, true),
};

export function vectorOperands(instruction: MirInstruction, row: Operation, encoding: Encoding): VectorOperands {
  const reader = new OperandReader(instruction);
  const operands = LAYOUTS[encoding](reader, row);
  if (reader.remaining > 0) throw malformed(instruction);
  return operands;
}
