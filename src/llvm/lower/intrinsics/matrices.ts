// AMDGPU's matrix products. They have a value only where the whole wave runs.
import { constant, FALSE, isZero } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type MatrixOperands, multiplyMatrices } from '../../../model/gpu/matrix.ts';
import { type MatrixShape, matrixShape } from '../../../model/gpu/matrix-shapes.ts';
import { undecidedIf } from '../../../model/outcomes.ts';
import { datum, isUndefOrPoison, use } from '../../../model/values/datum.ts';
import { ballot, meet } from '../../../model/workgroup/exchange.ts';
import type { Family, Intrinsic } from '../../catalogue/row.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { floatUnitOf } from '../values/float/gpu-unit.ts';
import { oddCall } from './operands.ts';
import { notComputed } from './uncomputed.ts';

/** Where A, B and C stand among the arguments. For WMMA on integers, each factor follows a flag that says if it is signed. */
const positionsIn = ({ unit, result }: MatrixShape): number[] => (unit === 'wmma' && result === 'i32' ? [1, 3, 4] : [0, 1, 2]);

function matrixOperands(operation: Operation, shape: MatrixShape): MatrixOperands {
  const { b, side, operands } = operation;
  const bitsAt = (position: number): Value => {
    if (!operands[position]) throw oddCall(operation);
    return b.join(operands[position].map((lane) => use(b, side, lane)));
  };
  const numberAt = (position: number): number => {
    const { bits } = bitsAt(position);
    if (bits === undefined) throw oddCall(operation);
    return Number(bits);
  };
  const [first, second, addend] = positionsIn(shape).map(bitsAt);
  const matrices = { factors: [first, second], addend } as const;
  if (shape.isScaled) {
    const scales = [5, 7].map((position) => b.extract(bitsAt(position + 1), 8 * (numberAt(position) & 3), 8));
    // llc takes two zeros for no scaling.
    return {
      ...matrices,
      controls: [numberAt(3), 0, numberAt(4)],
      scales: [6, 8].map(bitsAt).every(isZero) ? undefined : scales,
    };
  }
  if (shape.unit === 'mfma') return { ...matrices, controls: [3, 4, 5].map(numberAt) };
  if (shape.result === 'i32') return { ...matrices, signed: [0, 2].map((at) => numberAt(at) !== 0), clamp: numberAt(5) !== 0 };
  return { ...matrices, high: shape.result !== 'f32' && numberAt(3) !== 0 };
}

const product =
  (shape: MatrixShape): NonNullable<Intrinsic['inWave']> =>
  (operation, wave): Lanes => {
    const { b, side, context, operands } = operation;
    const [first, second, addend] = positionsIn(shape).map((position) => operands[position] ?? []);
    undecidedIf(b, b.ne(b.zext(meet(b), wave.size), -1), 'a matrix product with lanes switched off');
    const { bits, unwritten } = multiplyMatrices(floatUnitOf(context), wave, shape, matrixOperands(operation, shape));
    // Only a row or a column would be spoilt, so this errs on the side of doing more.
    const isOpen = side.policy.mayDoMore ? b.any(...[...first, ...second].map((lane) => isUndefOrPoison(b, lane))) : FALSE;
    const isOpenAnywhere = isZero(isOpen) ? FALSE : b.ne(ballot(b, isOpen), 0);
    return addend.map((own, index) => {
      const { width } = own.bits;
      const [result, undef] = [bits, unwritten].map((plane) => b.extract(plane, index * width, width));
      const inherited = side.policy.mayDoMore ? b.sext(b.ne(own.undef, 0), width) : constant(width, 0);
      return datum(result, b.or(own.poison, isOpenAnywhere), b.or(undef, inherited));
    });
  };

export const matrixFamily: Family = (name) => {
  const shape = name.startsWith('amdgcn.') ? matrixShape(name.slice('amdgcn.'.length)) : undefined;
  // The optimiser narrows the factors of a scaled product, and leaves the others alone.
  return shape && { inWave: product(shape), ...(shape.isScaled ? { rule: notComputed } : { effect: 'opaque without memory' }) };
};
