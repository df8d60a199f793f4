// The vector unit's integer opcodes, for one lane. A row that returns a flag writes it to that lane's bit of a mask.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { extend, findBit, reverseBits, saturate } from '../../core/integer/functions.ts';
import {
  alignBits,
  alignBytes,
  countLanesBelow,
  differences,
  distance,
  type Exact,
  exactly,
  extractField,
  type FieldTerms,
  findSignChange,
  highProduct24,
  permuteBytes,
  product24,
  products,
  shift,
  sumOverFields,
} from '../../core/integer/gpu.ts';
import type { Value } from '../../core/language/program.ts';
import { fieldMask, integerTests, LOGIC, type Test, withCarry } from './arithmetic.ts';
import { type Alu, type Flagged, type Operation, operation, type Operations, reversed, uniform, variants } from './operation.ts';

function saturating(signature: string, compute: Exact): Operation {
  const row: Operation = operation(
    signature,
    ({ b, clamp }, ...sources) =>
      exactly(b, { signed: row.result.kind === 'i', width: row.result.width, clamp }, sources, compute),
    { saturates: true },
  );
  return row;
}

const sum: Exact = (b, x, y) => b.add(x, y);
const difference: Exact = (b, x, y) => b.sub(x, y);
const multiplyAdd: Exact = (b, x, y, z) => b.add(b.mul(x, y), z);

function carrying(op: 'add' | 'sub', readsFlag: boolean): Operation {
  return uniform(
    'u32',
    2,
    ({ b, clamp }, x, y, carryIn) => {
      const [result, carry] = withCarry(b, op, x, y, carryIn);
      return [clamp ? b.select(carry, constant(32, op === 'add' ? -1 : 0), result) : result, carry];
    },
    { readsFlag, saturates: true },
  );
}

/** The flag is bit 64 of the exact result. */
function wideMultiplyAdd({ b, clamp }: Alu, signed: boolean, x: Value, y: Value, z: Value): Flagged {
  const wide = b.mul(extend(b, signed, x, 64), extend(b, signed, y, 64));
  const overflow = b.overflows('add', signed, wide, z);
  return [
    exactly(b, { signed, width: 64, clamp }, [wide, z], sum),
    signed ? b.xor(overflow, b.isNegative(b.add(wide, z))) : overflow,
  ];
}

/** Adds the third source to a term for each pair of fields of the first two. */
export function accumulating(kind: 'u' | 'i', terms: FieldTerms): Operation {
  const signed = kind === 'i';
  return uniform(`${kind}32`, 3, ({ b, clamp }, ...sources) => sumOverFields(b, { signed, width: 32, clamp }, terms, sources), {
    saturates: true,
  });
}

const arithmeticRows = (): Operations => ({
  ...variants(['u16', 'i16', 'u32', 'i32'], (type) => ({
    [`V_ADD_${type.toUpperCase()}`]: saturating(`${type} ${type} ${type}`, sum),
    [`V_SUB_${type.toUpperCase()}`]: saturating(`${type} ${type} ${type}`, difference),
  })),
  V_SUBREV_U16: reversed(saturating('u16 u16 u16', difference)),
  V_SUBREV_U32: reversed(saturating('u32 u32 u32', difference)),
  V_ADD_NC_U16: saturating('u16 u16 u16', sum),
  V_SUB_NC_U16: saturating('u16 u16 u16', difference),
  V_ADD_CO_U32: carrying('add', false),
  V_SUB_CO_U32: carrying('sub', false),
  V_SUBREV_CO_U32: reversed(carrying('sub', false)),
  V_ADDC_U32: carrying('add', true),
  V_SUBB_U32: carrying('sub', true),
  V_SUBBREV_U32: reversed(carrying('sub', true)),
  V_ADD3_U32: uniform('u32', 3, ({ b }, x, y, z) => b.add(b.add(x, y), z)),
  V_XAD_U32: uniform('u32', 3, ({ b }, x, y, z) => b.add(b.xor(x, y), z)),
  V_ADD_LSHL_U32: uniform('u32', 3, ({ b }, x, y, amount) => shift(b, 'shl', b.add(x, y), amount)),
  V_LSHL_ADD_U32: uniform('u32', 3, ({ b }, x, amount, z) => b.add(shift(b, 'shl', x, amount), z)),
  V_LSHL_ADD_U64: operation('u64 u64 u32 u64', ({ b }, x, amount, z) => b.add(shift(b, 'shl', x, b.and(amount, 7)), z)),
  V_MUL_LO_U16: uniform('u16', 2, ({ b }, x, y) => b.mul(x, y)),
  ...variants(
    [
      ['u', 'U', false],
      ['i', 'I', true],
    ] as const,
    ([kind, letter, signed]) => {
      const [short, long] = [`${kind}16`, `${kind}32`];
      const product: Exact = (b, x, y) => product24(b, signed, x, y, x.width);
      const high = signed ? 'smulh' : 'umulh';
      return {
        [`V_MUL_LO_${letter}32`]: uniform(long, 2, ({ b }, x, y) => b.mul(x, y)),
        [`V_MUL_HI_${letter}32`]: uniform(long, 2, ({ b }, x, y) => b[high](x, y)),
        [`V_MUL_${letter}32_${letter}24`]: saturating(`${long} ${long} ${long}`, product),
        [`V_MUL_HI_${letter}32_${letter}24`]: uniform(long, 2, ({ b }, x, y) => highProduct24(b, signed, x, y)),
        [`V_MAD_${letter}32_${letter}24`]: saturating(`${long} ${long} ${long} ${long}`, (b, x, y, z) =>
          b.add(product(b, x, y), z),
        ),
        [`V_MAD_${letter}16`]: saturating(`${short} ${short} ${short} ${short}`, multiplyAdd),
        [`V_MAD_${letter}32_${letter}16`]: saturating(`${long} ${short} ${short} ${long}`, multiplyAdd),
        [`V_MAD_${letter}64_${letter}32`]: operation(
          `${kind}64 ${long} ${long} ${kind}64`,
          (alu, x, y, z) => wideMultiplyAdd(alu, signed, x, y, z),
          { saturates: true },
        ),
        [`V_CVT_${letter}32_${letter}16`]: operation(`${long} ${short}`, ({ b }, x) => extend(b, signed, x, 32)),
        [`V_CVT_PK_${letter}16_${letter}32`]: uniform(long, 2, ({ b }, x, y) =>
          b.join([x, y].map((source) => saturate(b, signed, extend(b, signed, source, 64), 16))),
        ),
        [`V_ASHR_PK_${letter}8_I32`]: operation('b16 i32 i32 u32', ({ b }, x, y, amount) =>
          b.join([x, y].map((source) => saturate(b, signed, shift(b, 'ashr', source, amount), 8))),
        ),
      };
    },
  ),
  V_SAT_PK_U8_I16: operation('b16 b32', ({ b }, x) => b.join(b.split(x, 16).map((half) => saturate(b, false, half, 8)))),
  ...variants([16, 8, 4], (size) => ({
    [`V_DOT${32 / size}C_I32_I${size}`]: { ...accumulating('i', products(size, true)), accumulates: true },
  })),
  V_SAD_U8: accumulating('u', differences(8)),
  V_SAD_U16: accumulating('u', differences(16)),
  V_SAD_U32: accumulating('u', differences(32)),
  V_SAD_HI_U8: accumulating('u', differences(8, 16)),
  V_MSAD_U8: accumulating('u', { size: 8, term: (b, x, y) => b.select(b.ne(y, 0), distance(b, x, y), 0) }),
  V_LERP_U8: uniform('u32', 3, ({ b }, x, y, rounding) =>
    b.join(
      [0, 8, 16, 24].map((low) => {
        const total = b.add(b.zext(b.extract(x, low, 8), 16), b.zext(b.extract(y, low, 8), 16));
        return b.extract(b.add(total, b.zext(b.bit(rounding, low), 16)), 1, 8);
      }),
    ),
  ),
});

const extremeRows = (): Operations =>
  variants(['u16', 'i16', 'u32', 'i32'], (type) => {
    const [min, max] = type[0] === 'i' ? (['smin', 'smax'] as const) : (['umin', 'umax'] as const);
    const suffix = type.toUpperCase();
    return {
      [`V_MIN_${suffix}`]: uniform(type, 2, ({ b }, x, y) => b[min](x, y)),
      [`V_MAX_${suffix}`]: uniform(type, 2, ({ b }, x, y) => b[max](x, y)),
      [`V_MIN3_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[min](b[min](x, y), z)),
      [`V_MAX3_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[max](b[max](x, y), z)),
      [`V_MED3_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[max](b[min](x, y), b[min](b[max](x, y), z))),
      ...(type.endsWith('32') && {
        [`V_MINMAX_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[max](b[min](x, y), z)),
        [`V_MAXMIN_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[min](b[max](x, y), z)),
      }),
    };
  });

/** Bit `4x + 2y + z` of the table is the result for the bits x, y and z. */
function lookUp(b: Builder, table: Value, [first, ...others]: readonly Value[], width: number): Value {
  if (!first) return b.sext(table, width);
  const [whenClear, whenSet] = b.split(table, table.width / 2).map((half) => lookUp(b, half, others, width));
  return whenClear === whenSet ? whenSet : b.blend(first, whenSet, whenClear);
}

const lanesBelow = (first: number): Operation =>
  uniform('u32', 2, ({ b, lane }, mask, base) => b.add(countLanesBelow(b, lane.position, mask, first), base));

const bitRows = (): Operations => ({
  ...variants([16, 32], (width) => ({
    ...variants(['AND', 'OR', 'XOR'], (name) => ({
      [`V_${name}_B${width}`]: uniform(`b${width}`, 2, ({ b }, x, y) => LOGIC[name](b, x, y)),
    })),
    [`V_NOT_B${width}`]: uniform(`b${width}`, 1, ({ b }, x) => b.not(x)),
    // Its sources take the modifiers of floats.
    [`V_CNDMASK_B${width}`]: operation(`b${width} f${width} f${width}`, ({ b }, x, y, set) => b.select(set, y, x), {
      readsFlag: true,
    }),
    [`V_BITOP3_B${width}`]: operation(
      `b${width} b${width} b${width} b${width} b8`,
      ({ b }, x, y, z, table) => lookUp(b, table, [x, y, z], width),
      { table: true },
    ),
  })),
  ...variants([16, 32, 64], (width) => ({
    [`V_MOV_B${width}`]: uniform(`b${width}`, 1, (_, x) => x),
    ...variants(
      [
        ['LSHL', 'shl', 'b'],
        ['LSHR', 'lshr', 'b'],
        ['ASHR', 'ashr', 'i'],
      ] as const,
      ([name, op, kind]) => {
        const row = operation(`${kind}${width} ${kind}${width} u${Math.min(width, 32)}`, ({ b }, x, amount) =>
          shift(b, op, x, amount),
        );
        const suffix = `${kind.toUpperCase()}${width}`;
        return { [`V_${name}REV_${suffix}`]: reversed(row), ...(width > 16 && { [`V_${name}_${suffix}`]: row }) };
      },
    ),
  })),
  V_XNOR_B32: uniform('b32', 2, ({ b }, x, y) => LOGIC.XNOR(b, x, y)),
  V_OR3_B32: uniform('b32', 3, ({ b }, x, y, z) => b.or(b.or(x, y), z)),
  V_XOR3_B32: uniform('b32', 3, ({ b }, x, y, z) => b.xor(b.xor(x, y), z)),
  V_AND_OR_B32: uniform('b32', 3, ({ b }, x, y, z) => b.or(b.and(x, y), z)),
  V_LSHL_OR_B32: uniform('b32', 3, ({ b }, x, amount, z) => b.or(shift(b, 'shl', x, amount), z)),
  V_BFI_B32: uniform('b32', 3, ({ b }, mask, x, y) => b.blend(mask, x, y)),
  V_BFM_B32: uniform('b32', 2, ({ b }, size, offset) => fieldMask(b, 32, size, offset)),
  V_BFE_U32: uniform('u32', 3, ({ b }, x, offset, size) => extractField(b, false, x, offset, b.and(size, 31))),
  V_BFE_I32: uniform('i32', 3, ({ b }, x, offset, size) => extractField(b, true, x, offset, b.and(size, 31))),
  V_BFREV_B32: uniform('b32', 1, ({ b }, x) => reverseBits(b, x)),
  V_ALIGNBIT_B32: operation('b32 b32 b32 u16', ({ b }, high, low, amount) => alignBits(b, high, low, b.and(amount, 31))),
  V_ALIGNBYTE_B32: operation('b32 b32 b32 u16', ({ b }, high, low, amount) => alignBytes(b, high, low, amount)),
  V_PERM_B32: uniform('b32', 3, ({ b }, high, low, selectors) => permuteBytes(b, high, low, selectors)),
  V_BCNT_U32_B32: uniform('u32', 2, ({ b }, x, base) => b.add(b.count('popcount', x), base)),
  V_MBCNT_LO_U32_B32: lanesBelow(0),
  V_MBCNT_HI_U32_B32: lanesBelow(32),
  V_FFBH_U32: uniform('u32', 1, ({ b }, x) => findBit(b, 'clz', x)),
  V_FFBL_B32: uniform('b32', 1, ({ b }, x) => findBit(b, 'ctz', x)),
  V_FFBH_I32: uniform('i32', 1, ({ b }, x) => findSignChange(b, x)),
});

/** Their one-bit result is the lane's bit of a mask. */
const compareRows = (): Operations =>
  variants(['u16', 'i16', 'u32', 'i32', 'u64', 'i64'], (type) => {
    const tests: Record<string, Test> = { ...integerTests(type[0] === 'i'), F: () => FALSE, T: () => TRUE };
    return variants(['F', 'LT', 'EQ', 'LE', 'GT', 'NE', 'GE', 'T'], (name) => ({
      [`V_CMP_${name}_${type.toUpperCase()}`]: operation(`b1 ${type} ${type}`, ({ b }, x, y) => tests[name](b, x, y)),
    }));
  });

export const vectorIntegerRows = (): Operations => ({ ...arithmeticRows(), ...extremeRows(), ...bitRows(), ...compareRows() });
