// Conversions to and from floats of 8 and 4 bits. Each generation has its own way to say which part of a register is meant.
import { BFLOAT, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { type Conversion, type MinifloatName, packMinifloats, unpackMinifloats } from '../../model/gpu/minifloats.ts';
import type { MirInstruction } from '../mir.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import { DWORD } from './operation.ts';
import type { Lower, Semantics } from './semantics.ts';
import { malformed, Modifier, OperandReader, type VectorInput } from './vector-encoding.ts';
import { withFloatModifiers } from './vector.ts';

const LARGE: Readonly<Record<string, FloatFormat>> = { F32: FLOAT, F16: HALF, BF16: BFLOAT };
const WIDENING = /^V_CVT_(SCALEF32_)?(PK_)?(F32|F16|BF16)_(FP8|BF8|FP4)_(e32|sdwa|e64|(?:OP_SEL|fake16)_e(?:32|64))$/;
const NARROWING = /^V_CVT_(SCALEF32_)?PK_(FP8|BF8)_(F32|F16|BF16)_(?:fake16_)?e64$/;
const FIRST_WORD_SELECT = 4;

const readFloat = (wave: Wave, { operand, modifiers }: VectorInput, lane: Lane): Value =>
  withFloatModifiers(wave.b, wave.read(operand, DWORD, lane), modifiers);

const selectsHigh = ({ modifiers }: VectorInput): number => (modifiers & Modifier.selectHigh ? 1 : 0);

/** The field of the source that is converted. The operands after it and the scale are still to be read. */
function fieldOf(
  instruction: MirInstruction,
  reader: OperandReader,
  encoding: string,
  inputs: VectorInput[],
  count: number,
): number {
  const rest = reader.numbers();
  if (inputs[0].modifiers & ~Modifier.selectHigh) throw malformed(instruction);
  if (encoding === 'OP_SEL_e64' && rest.length === 1) return rest[0];
  if (encoding !== 'sdwa') {
    if (rest.some((operand) => operand !== 0)) throw malformed(instruction);
    return inputs.reduceRight((higher, input) => 2 * higher + selectsHigh(input), 0);
  }
  const [clamp, outputModifier, select] = rest;
  if (clamp !== 0 || outputModifier !== 0) throw malformed(instruction);
  if (count === 2) return select === FIRST_WORD_SELECT + 1 ? 1 : 0;
  return select < FIRST_WORD_SELECT ? select : 0;
}

const widening =
  (how: Conversion, isScaled: boolean, encoding: string): Lower =>
  (wave, instruction) => {
    const reader = new OperandReader(instruction);
    const hasModifiers = isScaled || encoding === 'sdwa' || encoding === 'fake16_e64';
    const inputs = Array.from({ length: isScaled ? 2 : 1 }, () => reader.source(hasModifiers));
    const field = fieldOf(instruction, reader, encoding, inputs, how.count);
    for (const lane of wave.lanes.all) {
      const [word, scale] = inputs.map(({ operand }) => wave.read(operand, DWORD, lane));
      wave.write(resultOf(instruction), lane, unpackMinifloats({ b: wave.b, wave }, how, word, field, scale));
    }
  };

/** The two results replace one half of the last source. */
const narrowing =
  (how: Conversion, isScaled: boolean): Lower =>
  (wave, instruction) => {
    const { b } = wave;
    const reader = new OperandReader(instruction);
    const sources = Array.from({ length: how.large.width / 16 }, () => reader.source(true));
    const [scale, old] = [isScaled ? reader.source(true) : undefined, reader.operand()];
    if (how.large !== FLOAT && sources[0].modifiers & ~Modifier.secondSelect) throw malformed(instruction);
    for (const lane of wave.lanes.all) {
      const floats = b.join(sources.map((source) => readFloat(wave, source, lane)));
      const halves = b.split(wave.read(old, DWORD, lane), 16);
      const packed = packMinifloats({ b, wave }, how, floats, scale && readFloat(wave, scale, lane));
      wave.write(resultOf(instruction), lane, b.join(halves.with(sources[0].modifiers & Modifier.secondSelect ? 1 : 0, packed)));
    }
  };

const conversion = (small: string, large: string, count: number): Conversion => ({
  small: small.toLowerCase() as MinifloatName,
  large: LARGE[large],
  count,
});

export function minifloatSemantics(opcode: string): Semantics | undefined {
  const [, scaled, packed, large, small, encoding] = WIDENING.exec(opcode) ?? [];
  if (large === 'F32' || packed) return { lower: widening(conversion(small, large, packed ? 2 : 1), Boolean(scaled), encoding) };
  const [, divides, to, from] = NARROWING.exec(opcode) ?? [];
  return to ? { lower: narrowing(conversion(to, from, 2), Boolean(divides)) } : undefined;
}
