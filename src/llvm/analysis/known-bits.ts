// The bits of an integer that are the same in every run and every lane, whenever it is not poison.
import { allOnes, signBit, wrap } from '../../core/integer/bits.ts';
import * as rules from '../../core/integer/known-bits.ts';
import { between, either, exactly, type KnownBits, largest, lowZeros, UNKNOWN } from '../../core/integer/known-bits.ts';
import { intrinsicNamed } from '../catalogue/index.ts';
import {
  findAttribute,
  Flag,
  type Attribute,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  type Operand,
} from '../ir.ts';
import { widthOf } from '../types.ts';

/** As in LLVM. */
const MAX_DEPTH = 6;

function shifted(opcode: 'shl' | 'lshr' | 'ashr', width: number, value: KnownBits, amount: KnownBits): KnownBits {
  const by = amount.one;
  if (by >= width) return UNKNOWN;
  if (by !== largest(width, amount)) {
    if (opcode === 'shl') return { zero: wrap(width, allOnes(lowZeros(width, value) + Number(by))), one: 0n };
    return opcode === 'lshr' || value.zero & signBit(width) ? between(width, 0n, largest(width, value) >> by) : UNKNOWN;
  }
  return rules[opcode](width, value, by);
}

export function constantKnownBits(constant: Operand): KnownBits {
  switch (constant.kind) {
    case 'int':
    case 'zero':
      return exactly(widthOf(constant.type), constant.kind === 'int' ? constant.bits : 0n);
    case 'splat':
      return constantKnownBits(constant.element);
    case 'aggregate':
      return constant.elements.map(constantKnownBits).reduce(either);
    default:
      return UNKNOWN;
  }
}

/** Of an instruction with an integer result, from those of the operands that it asks for. */
export function transferKnownBits(instruction: Instruction, of: (operand: Operand) => KnownBits): KnownBits {
  const { opcode, operands, flags } = instruction;
  const width = widthOf(instruction.type);
  switch (opcode) {
    case 'and':
    case 'or':
    case 'xor':
    case 'add':
    case 'sub':
    case 'mul':
    case 'udiv':
    case 'urem':
    case 'shl':
    case 'lshr':
    case 'ashr':
      return binary(instruction, width, of(operands[0]), of(operands[1]));
    case 'trunc':
      return rules.trunc(width, of(operands[0]));
    case 'zext':
      return rules.zext(widthOf(operands[0].type) - (flags & Flag.nneg ? 1 : 0), width, of(operands[0]));
    case 'sext':
      return rules.sext(widthOf(operands[0].type), width, of(operands[0]));
    case 'select':
      return either(of(operands[1]), of(operands[2]));
    case 'extractelement':
      return of(operands[0]);
    case 'insertelement':
    case 'shufflevector': {
      // A lane of `undef` in the mask gave `undef` until LLVM 16.
      const mask = operands[2];
      if (mask.kind === 'undef' || (mask.kind === 'aggregate' && mask.elements.some(({ kind }) => kind === 'undef')))
        return UNKNOWN;
      const sources = operands.slice(0, 2).filter(({ kind }) => kind !== 'poison');
      return sources.length > 0 ? sources.map(of).reduce(either) : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function binary({ opcode, flags }: Instruction, width: number, a: KnownBits, b: KnownBits): KnownBits {
  const withSign = (known: KnownBits, nonNegative: bigint): KnownBits =>
    flags & Flag.nsw ? { zero: known.zero | (nonNegative & signBit(width)), one: known.one } : known;
  switch (opcode) {
    case 'and':
    case 'or':
    case 'xor':
      return rules[opcode](a, b);
    case 'add':
    case 'mul':
      return withSign(rules[opcode](width, a, b), a.zero & b.zero);
    case 'sub':
      return withSign(rules.sub(width, a, b), a.zero & b.one);
    case 'udiv':
      return between(width, 0n, largest(width, a) / (b.one || 1n));
    case 'urem':
      return between(width, 0n, largest(width, a) < largest(width, b) ? largest(width, a) : largest(width, b) - 1n);
    case 'shl':
      return withSign(shifted(opcode, width, a, b), a.zero);
    case 'lshr':
    case 'ashr':
      return shifted(opcode, width, a, b);
    default:
      return UNKNOWN;
  }
}

function fromRange(attributes: readonly Attribute[] | undefined, width: number): KnownBits | undefined {
  const ends = findAttribute(attributes, 'range')?.argument?.split(/,? /).slice(1).map(BigInt);
  return ends && between(width, wrap(width, ends[0]), wrap(width, ends[1] - 1n));
}

export class KnownBitsAnalysis {
  private readonly fn: LlvmFunction;
  private readonly module: LlvmModule;
  private readonly definitionOf: (operand: Operand) => Instruction | undefined;

  constructor(fn: LlvmFunction, module: LlvmModule, definitionOf: (operand: Operand) => Instruction | undefined) {
    this.fn = fn;
    this.module = module;
    this.definitionOf = definitionOf;
  }

  /** Of an integer or a vector of integers. A bit can be both zero and one if the value is always poison. */
  of(operand: Operand, depth = 0): KnownBits {
    if (operand.kind !== 'local') return constantKnownBits(operand);
    const instruction = this.definitionOf(operand);
    if (!instruction) {
      const position = this.fn.parameters.findIndex(({ name }) => name === operand.name);
      return fromRange(this.fn.attributes.parameters[position], widthOf(operand.type)) ?? UNKNOWN;
    }
    if (depth >= MAX_DEPTH) return UNKNOWN;
    if (instruction.opcode === 'phi') return this.ofPhi(instruction);
    if (instruction.opcode === 'call') return this.ofCall(instruction, depth);
    return transferKnownBits(instruction, (each) => this.of(each, depth + 1));
  }

  isNonNegative(operand: Operand): boolean {
    return (this.of(operand).zero & signBit(widthOf(operand.type))) !== 0n;
  }

  /** Looks only one step behind each edge, which also keeps it from going round a loop. */
  private ofPhi(phi: Instruction): KnownBits {
    const width = widthOf(phi.type);
    const isPhi = (operand: Operand): boolean => operand.kind === 'local' && operand.name === phi.name;
    const shallow = (operand: Operand): KnownBits =>
      this.definitionOf(operand)?.opcode === 'phi' ? UNKNOWN : this.of(operand, MAX_DEPTH - 1);
    const contributions = phi.operands.map((incoming): KnownBits => {
      const step = this.definitionOf(incoming);
      if (step?.opcode !== 'add' || !step.operands.some(isPhi)) return shallow(incoming);
      // Adding a step keeps the low zeros that the step has, and with `nsw` a sign that it shares.
      const increment = shallow(step.operands[isPhi(step.operands[0]) ? 1 : 0]);
      const sign = step.flags & Flag.nsw ? increment.zero & signBit(width) : 0n;
      return { zero: allOnes(lowZeros(width, increment)) | sign, one: 0n };
    });
    return contributions.length > 0 ? contributions.reduce(either) : UNKNOWN;
  }

  private ofCall({ call, operands, type }: Instruction, depth: number): KnownBits {
    const width = widthOf(type);
    const name = call!.callee.kind === 'global' ? call!.callee.name : '';
    const gives = intrinsicNamed(name)?.gives;
    if (gives === 'a bit count') return between(width, 0n, BigInt(width));
    if (gives === 'an operand') return either(this.of(operands[0], depth + 1), this.of(operands[1], depth + 1));
    const declared = this.module.functions.get(name);
    const promised = declared?.result.text === type.text ? declared.attributes.result : undefined;
    return fromRange(call!.attributes.result, width) ?? fromRange(promised, width) ?? UNKNOWN;
  }
}
