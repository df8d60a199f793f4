// The operands of MFMA and WMMA.
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { type MatrixOperands, multiplyMatrices } from '../../model/gpu/matrix.ts';
import { type MatrixShape, matrixShape } from '../../model/gpu/matrix-shapes.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import type { MirInstruction, MirOperand } from '../mir.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import { DWORD } from './operation.ts';
import type { Semantics } from './semantics.ts';
import { malformed, Modifier, OperandReader, type VectorInput } from './vector-encoding.ts';
import { withFloatModifiers } from './vector.ts';

function readFactor(wave: Wave, instruction: MirInstruction, operand: MirOperand): Value {
  if (operand.kind !== 'register') throw malformed(instruction);
  return wave.readRegister(operand, wave.lanes.all[0]);
}

const elementWidth = (type: string): number => Number(type.slice(-2));

/** A constant stands for every element. */
function readAddend(wave: Wave, instruction: MirInstruction, { result }: MatrixShape, operand: MirOperand): Value {
  const { width } = wave.place(resultOf(instruction));
  if (operand.kind !== 'immediate') return wave.read(operand, { kind: 'b', width }, wave.lanes.all[0]);
  const element = constant(elementWidth(result), operand.value);
  return wave.b.join(new Array<Value>(width / element.width).fill(element));
}

/** `a b c cbsz abid blgp`. Where those choose formats there is no `abid`, and scales may follow with a byte's number each. */
function mfmaOperands(wave: Wave, instruction: MirInstruction, shape: MatrixShape, reader: OperandReader): MatrixOperands {
  const [first, second] = [reader.operand(), reader.operand()].map((operand) => readFactor(wave, instruction, operand));
  const addend = readAddend(wave, instruction, shape, reader.operand());
  const controls = shape.factors[0] === 'f8f6f4' ? [reader.number(), 0, reader.number()] : reader.numbers(3);
  const scales = shape.isScaled
    ? [reader.operand(), reader.operand()].map((operand) => {
        return wave.b.extract(wave.read(operand, DWORD, wave.lanes.all[0]), 8 * ((reader.number() >> 2) & 3), 8);
      })
    : undefined;
  if (reader.remaining > 0) throw malformed(instruction);
  return { factors: [first, second], addend, controls, scales };
}

/** `[modifiers] a [modifiers] b [modifiers] c [clamp]`, and then operands that repeat the modifiers. */
function wmmaOperands(wave: Wave, instruction: MirInstruction, shape: MatrixShape, reader: OperandReader): MatrixOperands {
  const { b } = wave;
  const isInteger = shape.result === 'i32';
  const isHalf = shape.factors[0].endsWith('f16');
  const sources = [reader.source(isInteger || isHalf), reader.source(isInteger || isHalf)];
  const third = reader.source(!isInteger || wave.machine.gpu.generation < 12);
  const modified = (matrix: Value, width: number, modifiersAt: (index: number) => number): Value =>
    b.join(b.split(matrix, width).map((element, index) => withFloatModifiers(b, element, modifiersAt(index))));
  // On a factor the two bits negate the low and the high halves. On the addend they are neg and abs.
  const factor = ({ operand, modifiers }: VectorInput): Value => {
    const matrix = readFactor(wave, instruction, operand);
    return isHalf ? modified(matrix, 16, (index) => (modifiers >> (index % 2)) & Modifier.negate) : matrix;
  };
  const addend = readAddend(wave, instruction, shape, third.operand);
  return {
    factors: [factor(sources[0]), factor(sources[1])],
    addend: isInteger ? addend : modified(addend, elementWidth(shape.result), () => third.modifiers),
    signed: sources.map(({ modifiers }) => (modifiers & Modifier.negate) !== 0),
    clamp: isInteger && reader.number() !== 0,
    high: (third.modifiers & Modifier.selectHigh) !== 0,
  };
}

export function matrixSemantics(opcode: string): Semantics | undefined {
  const shape = opcode.startsWith('V_') ? matrixShape(opcode.slice(2)) : undefined;
  if (!shape) return undefined;
  return {
    lanes: 'all',
    approximation: 'a matrix product, whose rounding the manuals leave open',
    lower(wave, instruction) {
      const { b, lanes } = wave;
      const [lane] = lanes.all;
      const operands = (shape.unit === 'mfma' ? mfmaOperands : wmmaOperands)(
        wave,
        instruction,
        shape,
        new OperandReader(instruction),
      );
      undecidedIf(b, b.and(b.ne(wave.exec, 0), b.ne(wave.exec, -1)), 'a matrix product with lanes switched off');
      const { bits, unwritten } = multiplyMatrices(
        { b, wave },
        { position: lane.position, size: lanes.waveSize },
        shape,
        operands,
      );
      wave.write(
        resultOf(instruction),
        lane,
        unwritten.bits === 0n ? bits : b.blend(unwritten, wave.undefinedBits(bits.width), bits),
      );
    },
  };
}
