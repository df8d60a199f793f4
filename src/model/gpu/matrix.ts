// One lane's part in a matrix product, for the intrinsic and the opcode alike. The manuals leave open how the sums are rounded.
// Here they are made in doubles and rounded once, which is the hardware's result wherever every order is exact.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import { fromInteger, toInteger } from '../../core/float/operations.ts';
import { signBit } from '../../core/integer/bits.ts';
import { extend, saturate } from '../../core/integer/functions.ts';
import { constant } from '../../core/language/constant.ts';
import type { CoreFunction, Table, Value } from '../../core/language/program.ts';
import { Unsupported } from '../../support/errors.ts';
import { meet } from '../workgroup/exchange.ts';
import { fromDouble, plus, times, toDouble } from './doubles.ts';
import type { FloatUnit } from './float-unit.ts';
import { gfx12Layout, type Layout, type MatrixShape, mfmaLayout, patternedLane, replicatedLayout } from './matrix-shapes.ts';
import { isMinifloatName, minifloatOn, scaleFactor } from './minifloats.ts';

/** All of one lane's registers for each matrix, and the instruction's controls. */
export interface MatrixOperands {
  readonly factors: readonly [Value, Value];
  readonly addend: Value;
  /** MFMA: `cbsz`, `abid` and `blgp`. For some types they choose formats or negate, and move nothing. */
  readonly controls?: readonly number[];
  /** For integers that may be either. */
  readonly signed?: readonly boolean[];
  readonly clamp?: boolean;
  /** On gfx11, 16-bit results and addends are in the high halves of their registers. */
  readonly high?: boolean;
  /** Eight bits each. */
  readonly scales?: readonly Value[];
}

const FORMATS: Readonly<Record<string, FloatFormat>> = { f16: HALF, bf16: BFLOAT, f32: FLOAT, f64: DOUBLE };
const SMALL_FORMATS = ['fp8', 'bf8', 'fp6', 'bf6', 'fp4'];
/** An `xf32` has the exponent of a float and the digits of a half. */
const XF32_BITS = ~0x1fff;

const MOST_ELEMENTS = 32;
/** Each lane's elements of one factor as doubles, and then their scale. */
const FACTORS: readonly Table[] = ['A', 'B'].map((name) => ({ name: `matrix ${name}`, fields: MOST_ELEMENTS + 1, capacity: 64 }));

interface Element {
  readonly width: number;
  readonly toDouble: (b: Builder, bits: Value) => Value;
}

function elementOf({ wave }: FloatUnit, type: string, signed: boolean): Element {
  if (isMinifloatName(type)) return minifloatOn(wave.mode, type);
  if (type === 'xf32') return { width: 32, toDouble: (b, bits) => toDouble(b, FLOAT, b.and(bits, XF32_BITS)) };
  if (type[0] !== 'i') return { width: FORMATS[type].width, toDouble: (b, bits) => toDouble(b, FORMATS[type], bits) };
  return { width: Number(type.at(-1)), toDouble: (b, bits) => b.float(fromInteger(true, DOUBLE), extend(b, signed, bits, 32)) };
}

/** What the sum over a row and a column depends on. */
interface Walk {
  readonly groups: number;
  readonly stride: number;
  readonly perLane: number;
  readonly blgp: number;
  /** Where a lane has 32 bytes of a factor, they are two runs of 16 that lie half the depth apart. */
  readonly isSplit: readonly boolean[];
  readonly isScaled: boolean;
}

function buildSum(b: Builder, { groups, stride, perLane, blgp, isSplit, isScaled }: Walk, firstLanes: Value[]): Value {
  const read = (factor: number, group: number, field: number): Value => {
    const lane = b.add(firstLanes[factor], group * stride);
    return b.read(FACTORS[factor], b.zext(b.and(factor === 1 ? patternedLane(b, blgp, lane) : lane, 63), 64), field);
  };
  const element = (factor: number, index: number): Value => {
    if (!isSplit[factor]) return read(factor, Math.floor(index / perLane), index % perLane);
    const run = index >> 4;
    return read(factor, run % groups, 16 * Math.floor(run / groups) + (index & 15));
  };
  const groupSum = (group: number): Value => {
    const indices = Array.from({ length: perLane }, (_, at) => group * perLane + at);
    const sum = indices.map((index) => times(b, element(0, index), element(1, index))).reduce((x, y) => plus(b, x, y));
    return isScaled ? times(b, sum, times(b, read(0, group, MOST_ELEMENTS), read(1, group, MOST_ELEMENTS))) : sum;
  };
  return Array.from({ length: groups }, (_, group) => groupSum(group)).reduce((x, y) => plus(b, x, y));
}

const sums = new Map<string, () => CoreFunction>();

function sumOfProducts(walk: Walk): CoreFunction {
  const name = `sum of products ${JSON.stringify(walk)}`;
  const signature = { name, parameters: [32, 32], results: [64] };
  const built = sums.get(name) ?? routine(signature, (b, ...firstLanes) => [buildSum(b, walk, firstLanes)]);
  sums.set(name, built);
  return built();
}

function layoutOf(
  shape: MatrixShape,
  waveSize: number,
  bitsOfLane: number,
  width: number,
  [cbsz, abid]: readonly number[],
): Layout {
  if (shape.unit === 'mfma') return mfmaLayout(shape, cbsz, abid);
  return bitsOfLane === shape.depth * width ? replicatedLayout(waveSize) : gfx12Layout(shape, waveSize);
}

function accumulate(b: Builder, { result }: MatrixShape, clamp: boolean, addend: Value, sum: Value): Value {
  if (result !== 'i32') return fromDouble(b, FORMATS[result], plus(b, toDouble(b, FORMATS[result], addend), sum));
  const total = b.add(b.sext(addend, 64), b.float(toInteger(true, DOUBLE, 64), sum));
  return clamp ? saturate(b, true, total, 32) : b.zext(total, 32);
}

/** For doubles, the three bits of `blgp` negate A, B and C. */
function withNegations(b: Builder, operands: MatrixOperands, [, , blgp]: readonly number[]): MatrixOperands {
  const [first, second, addend] = [...operands.factors, operands.addend].map((matrix, bit) =>
    (blgp >> bit) & 1 ? b.join(b.split(matrix, 64).map((x) => b.xor(x, signBit(64)))) : matrix,
  );
  return { factors: [first, second], addend };
}

export interface MatrixResult {
  readonly bits: Value;
  /** The halves of registers that the instruction does not write. They have the addend's bits. */
  readonly unwritten: Value;
}

/** Every lane of the wave has to call this together. */
export function multiplyMatrices(
  alu: FloatUnit,
  { position, size }: { readonly position: Value; readonly size: number },
  shape: MatrixShape,
  given: MatrixOperands,
): MatrixResult {
  const { b } = alu;
  const operands = shape.result === 'f64' ? withNegations(b, given, given.controls ?? [0, 0, 0]) : given;
  const { factors, addend, controls = [0, 0, 0], signed = [true, true], clamp = false, high, scales } = operands;
  const choosesFormats = shape.factors[0] === 'f8f6f4';
  const types = choosesFormats ? [controls[0], controls[2]].map((code) => SMALL_FORMATS[Math.min(code, 4)]) : shape.factors;
  const elements = types.map((type, factor) => elementOf(alu, type, signed[factor]));
  const { groups, stride, outputs, lanesFor } = layoutOf(shape, size, factors[0].width, elements[0].width, controls);
  const [perLane, width] = [shape.depth / groups, shape.result === 'i32' ? 32 : FORMATS[shape.result].width];
  const spacing = addend.width / (outputs * width);
  if (factors.some((factor, at) => factor.width < perLane * elements[at].width) || (spacing !== 1 && spacing !== 32 / width)) {
    throw new Unsupported(`a matrix product with these operands in a wave of ${size}`);
  }

  // The others may still be reading the last product's factors.
  meet(b);
  const own = b.zext(position, 64);
  elements.forEach((element, factor) => {
    const parts = b.split(b.zext(factors[factor], perLane * element.width), element.width);
    parts.forEach((bits, field) => b.write(FACTORS[factor], own, field, element.toDouble(b, bits)));
    if (scales) b.write(FACTORS[factor], own, MOST_ELEMENTS, scaleFactor(b, scales[factor]));
  });
  meet(b);

  const isSplit = elements.map((element) => choosesFormats && element.width === 8);
  const sum = sumOfProducts({ groups, stride, perLane, blgp: choosesFormats ? 0 : controls[2], isSplit, isScaled: !!scales });
  const isWritten = (slot: number): boolean => spacing === 1 || slot % 2 === (high ? 1 : 0);
  const slots = b.split(addend, width);
  const results = slots.map((old, slot) =>
    isWritten(slot)
      ? accumulate(b, shape, clamp, old, b.call(sum, ...lanesFor(b, position, Math.floor(slot / spacing)))[0])
      : old,
  );
  return {
    bits: b.join(results),
    unwritten: b.join(slots.map((_, slot) => constant(width, isWritten(slot) || shape.isTied ? 0 : -1))),
  };
}
