// Opcodes in the packed encoding that are not one operation on each half.
import { BFLOAT, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import { products } from '../../core/integer/gpu.ts';
import type { Value } from '../../core/language/program.ts';
import type { MirInstruction } from '../mir.ts';
import { applyRow } from './apply.ts';
import { resultOf } from './control.ts';
import { arithmetic, convert, unfusedMultiplyAdd } from '../../model/gpu/float-unit.ts';
import { narrowDotOfPairs } from '../../model/gpu/packed-floats.ts';
import { dotOfFloats, LOOSELY_SPECIFIED } from './float.ts';
import { type Alu, DWORD, operation } from './operation.ts';
import type { Semantics } from './semantics.ts';
import { malformed, Modifier, OperandReader, type VectorInput } from './vector-encoding.ts';
import { accumulating } from './vector-integer.ts';
import { computeVector, readPair, selectedHalves, withFloatModifiers } from './vector.ts';

function packedOperands(
  instruction: MirInstruction,
  count: number,
): { reader: OperandReader; sources: VectorInput[]; clamp: boolean } {
  const reader = new OperandReader(instruction);
  const sources = Array.from({ length: count }, () => reader.source(true));
  return { reader, sources, clamp: reader.number() !== 0 };
}

/** Each source is a 32-bit float, or with op_sel_hi the 16-bit float that op_sel picks. */
function mixing(name: string, compute: (alu: Alu, x: Value, y: Value, z: Value) => Value, half?: 'low' | 'high'): Semantics {
  const row = half
    ? operation('f16 f32 f32 f32', (alu, x, y, z) => convert(alu, compute(alu, x, y, z), HALF), { grows: 'by products' })
    : operation('f32 f32 f32 f32', compute, { grows: 'by products' });
  return {
    lower(wave, instruction) {
      const { b } = wave;
      const { reader, sources, clamp } = packedOperands(instruction, 3);
      const def = resultOf(instruction);
      const old = half && wave.place(def).width === 32 ? reader.operand() : undefined;
      for (const lane of wave.lanes.all) {
        const alu = { b, wave, lane, clamp };
        const inputs = sources.map(({ operand, modifiers }) => {
          const halves = readPair(wave, operand, 16, lane);
          const value =
            modifiers & Modifier.secondSelect
              ? convert(alu, halves[modifiers & Modifier.selectHigh ? 1 : 0], FLOAT)
              : b.join(halves);
          return withFloatModifiers(b, value, modifiers);
        });
        const { result } = applyRow(alu, instruction, { name, row }, inputs);
        const kept = old && readPair(wave, old, 16, lane);
        wave.write(def, lane, !kept ? result : b.join(half === 'low' ? [result, kept[1]] : [kept[0], result]));
      }
    },
  };
}

/** `IU` fields are signed in the sources that have the neg modifier. */
function dotProductOf(fields: string, size: number): Semantics {
  return {
    lower(wave, instruction) {
      const name = instruction.opcode;
      const { sources, clamp } = packedOperands(instruction, 3);
      const signed = sources.map(({ modifiers }) => (fields === 'IU' ? (modifiers & Modifier.negate) !== 0 : fields === 'I'));
      const row = accumulating(fields === 'U' ? 'u' : 'i', products(size, signed[0], signed[1]));
      const ignored = (fields === 'IU' ? Modifier.negate : 0) | (size < 16 ? Modifier.secondSelect : 0);
      if (sources.some(({ modifiers }) => (modifiers | ignored) !== (Modifier.secondSelect | ignored))) {
        throw malformed(instruction);
      }
      for (const lane of wave.lanes.all) {
        const inputs = sources.map(({ operand }) => wave.read(operand, DWORD, lane));
        const { result } = applyRow({ b: wave.b, wave, lane, clamp }, instruction, { name, row }, inputs);
        wave.write(resultOf(instruction), lane, result);
      }
    },
  };
}

/** The first two sources are pairs, with the selects and negations of any packed opcode. */
function floatDotProduct(name: string, format: FloatFormat): Semantics {
  const row = dotOfFloats(format);
  return {
    approximation: row.approximation,
    lower(wave, instruction) {
      const { b } = wave;
      const { sources, clamp } = packedOperands(instruction, 3);
      const addend = sources[2];
      if (addend.modifiers & (Modifier.absolute | Modifier.selectHigh)) throw malformed(instruction);
      for (const lane of wave.lanes.all) {
        const pairs = sources.slice(0, 2).map((source) => b.join(selectedHalves(wave, source, 16, lane)));
        const inputs = [...pairs, withFloatModifiers(b, wave.read(addend.operand, row.result, lane), addend.modifiers)];
        wave.write(resultOf(instruction), lane, applyRow({ b, wave, lane, clamp }, instruction, { name, row }, inputs).result);
      }
    },
  };
}

/** It is not in the packed encoding, so neg and abs apply to both halves of a pair. Its last operand is op_sel. */
function narrowDotProduct(name: string, format: FloatFormat): Semantics {
  return {
    approximation: LOOSELY_SPECIFIED.approximation,
    lower(wave, instruction) {
      const reader = new OperandReader(instruction);
      const sources = [0, 1, 2].map(() => reader.source(true));
      if (reader.remaining !== 1) throw malformed(instruction);
      const compute = (alu: Alu, ...inputs: Value[]): Value => {
        const [x, y, addend] = inputs.map((input, at) =>
          alu.b.join(alu.b.split(input, 16).map((half) => withFloatModifiers(alu.b, half, sources[at].modifiers))),
        );
        return narrowDotOfPairs(alu, format, x, y, addend);
      };
      const row = operation('b16 b32 b32 b16', compute, LOOSELY_SPECIFIED);
      computeVector(wave, instruction, { name, row }, { sources, clamp: false, outputModifier: 0, hasOpSel: true })();
    },
  };
}

const fused = (alu: Alu, x: Value, y: Value, z: Value): Value => arithmetic(alu, 'fma', x, y, z);

export const mixedOpcodes = (): Record<string, Semantics> => ({
  ...Object.fromEntries(
    (
      [
        ['FMA', fused],
        ['MAD', unfusedMultiplyAdd],
      ] as const
    ).flatMap(([kind, compute]) =>
      ([['MIX_F32'], ['MIXLO_F16', 'low'], ['MIXHI_F16', 'high'], ['MIX_F16_t16', 'low']] as const).map(([form, half]) => [
        `V_${kind}_${form}`,
        mixing(`V_${kind}_${form}`, compute, half),
      ]),
    ),
  ),
  ...Object.fromEntries(
    ['U', 'I', 'IU'].flatMap((fields) =>
      [16, 8, 4].map((size) => [`V_DOT${32 / size}_${fields[0]}32_${fields}${size}`, dotProductOf(fields, size)]),
    ),
  ),
  V_DOT2_F32_F16: floatDotProduct('V_DOT2_F32_F16', HALF),
  V_DOT2_F32_BF16: floatDotProduct('V_DOT2_F32_BF16', BFLOAT),
  ...Object.fromEntries(
    Object.entries({ V_DOT2_F16_F16: HALF, V_DOT2_BF16_BF16: BFLOAT }).flatMap(([name, format]) =>
      ['', '_t16', '_fake16'].map((form) => [`${name}${form}_e64`, narrowDotProduct(name, format)]),
    ),
  ),
  V_PK_MOV_B32: {
    lower(wave, instruction) {
      const { sources } = packedOperands(instruction, 2);
      for (const lane of wave.lanes.all) {
        const halves = sources.map(
          ({ operand, modifiers }) => readPair(wave, operand, 32, lane)[modifiers & Modifier.selectHigh ? 1 : 0],
        );
        wave.write(resultOf(instruction), lane, wave.b.join(halves));
      }
    },
  },
});
