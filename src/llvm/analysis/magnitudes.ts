// Comparisons of floats that come out the same in every run, because a value is made of integers and constants and so is bounded.
// A library's `sin` has much code for large angles, which no input reaches if the angle is a fraction of a turn.
import { DOUBLE } from '../../core/float/formats.ts';
import { conversion } from '../../core/float/operations.ts';
import { evaluateFloat } from '../../core/float/softfloat.ts';
import { largest } from '../../core/integer/known-bits.ts';
import { intrinsicOf } from '../catalogue/index.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../ir.ts';
import { FORMATS } from '../syntax/float-value.ts';
import { scalarOf, widthOf } from '../types.ts';
import { KnownBitsAnalysis } from './known-bits.ts';

const MOST_DEPTH = 10;
/** For the rounding of one operation, even an approximate one on `bfloat`. */
const SLACK = 1.02;
/** Past these, a result may have overflowed. */
const LARGEST: Readonly<Record<string, number | undefined>> = { half: 6e4, bfloat: 1e38, float: 1e38, double: 1e300 };

function numberIn(operand: Operand): number {
  const { type } = operand;
  if (operand.kind !== 'float' || type.kind !== 'float' || !LARGEST[type.name]) return NaN;
  const format = FORMATS[type.name];
  const bits = format === DOUBLE ? operand.bits : evaluateFloat(conversion(format, DOUBLE), format.width, operand.bits, 0n, 0n);
  return new Float64Array(BigUint64Array.of(bits).buffer)[0];
}

export class Magnitudes {
  readonly #definitions = new Map<string | undefined, Instruction>();
  readonly #knownBits: KnownBitsAnalysis;

  constructor(fn: LlvmFunction, module: LlvmModule) {
    for (const { instructions } of fn.blocks) for (const each of instructions) this.#definitions.set(each.name, each);
    this.#knownBits = new KnownBitsAnalysis(fn, module, (operand) => this.#definitionOf(operand));
  }

  #definitionOf(operand: Operand): Instruction | undefined {
    return operand.kind === 'local' ? this.#definitions.get(operand.name) : undefined;
  }

  #ofInstruction(instruction: Instruction, of: (operand: Operand) => number): number {
    const { opcode, operands } = instruction;
    const [x, y, z] = operands;
    switch (intrinsicOf(instruction) ?? opcode) {
      case 'uitofp':
      case 'sitofp':
        return Number(largest(widthOf(x.type), this.#knownBits.of(x)));
      case 'fneg':
      case 'fabs':
      case 'fpext':
      case 'fptrunc':
      case 'extractelement':
        return of(x);
      case 'insertelement':
        return Math.max(of(x), of(y));
      case 'select':
        return Math.max(of(y), of(z));
      case 'fadd':
      case 'fsub':
        return of(x) + of(y);
      case 'fmul':
        return of(x) * of(y);
      case 'fdiv':
        return of(x) / Math.abs(numberIn(y));
      case 'fma':
      case 'fmuladd':
        return of(x) * of(y) + of(z);
      default:
        return NaN;
    }
  }

  /** No lane is further from zero, unless it is poison. NaN if nothing is known. */
  #boundOf(operand: Operand, depth: number): number {
    const of = (inner: Operand): number => this.#boundOf(inner, depth + 1);
    if (operand.kind === 'zero' || operand.kind === 'poison') return 0;
    if (operand.kind === 'splat') return of(operand.element);
    if (operand.kind === 'aggregate') return Math.max(...operand.elements.map(of));
    const instruction = depth < MOST_DEPTH ? this.#definitionOf(operand) : undefined;
    const bound = instruction ? SLACK * this.#ofInstruction(instruction, of) : Math.abs(numberIn(operand));
    // Adding the least number makes up for products that underflow here.
    return bound < (LARGEST[scalarOf(operand.type).text] ?? 0) ? bound + Number.MIN_VALUE : NaN;
  }

  /** The value of a condition, if it is always the same. */
  decide(condition: Operand): boolean | undefined {
    const instruction = this.#definitionOf(condition);
    if (!instruction) return undefined;
    const { opcode, operands, predicate = '' } = instruction;
    if (opcode === 'extractvalue') {
      // This is how llc writes a divergent branch. Its only `i1` says whether any lane takes it.
      const branch = this.#definitionOf(operands[0]);
      const isNever = branch && intrinsicOf(branch) === 'amdgcn.if' && this.decide(branch.operands[0]) === false;
      return isNever && condition.type.text === 'i1' ? false : undefined;
    }
    if (opcode !== 'fcmp' || !/^[ou][lg][te]$/.test(predicate)) return undefined;
    return this.#boundOf(operands[0], 0) < numberIn(operands[1]) ? predicate[1] === 'l' : undefined;
  }
}
