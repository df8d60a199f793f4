// The vector unit's integer opcodes, for one lane. A row that returns a flag writes it to that lane's bit of a mask.
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { extend, findBit, reverseBits, saturate } from '../../core/integer/functions.ts';
import {
  alignBits,
  alignBytes,
  averageBytes,
  countLanesBelow,
  differences,
  type Exact,
  exactly,
  extractField,
  type FieldTerms,
  findSignChange,
  highProduct24,
  lookUpBits,
  MASKED_DIFFERENCES,
  permuteBytes,
  product24,
  products,
  shift,
  type Shift,
  sumOverFields,
} from '../../core/integer/gpu.ts';
import type { Value } from '../../core/language/program.ts';
import { fieldMask, integerTests, LOGIC, type Test, withCarry } from './arithmetic.ts';
import {
  type Alu,
  type Flagged,
  type Operation,
  operation,
  type Operations,
  reversed,
  type Traits,
  uniform,
  variants,
} from './operation.ts';
import { binary, binary16, e32, e64, type FormRow, from, fuzzed, packed, SDWA, ternary, unary } from './fuzzed.ts';

function saturating(signature: string, compute: Exact, traits?: Traits): Operation {
  const row: Operation = operation(
    signature,
    ({ b, clamp }, ...sources) =>
      exactly(b, { signed: row.result.kind === 'i', width: row.result.width, clamp }, sources, compute),
    { saturates: true, ...traits },
  );
  return row;
}

const sum: Exact = (b, x, y) => b.add(x, y);
const multiplyAdd: Exact = (b, x, y, z) => b.add(b.mul(x, y), z);

const adding = (type: string): Operation => saturating(`${type} ${type} ${type}`, sum, { promises: 'add' });
const subtracting = (type: string): Operation =>
  saturating(`${type} ${type} ${type}`, (b, x, y) => b.sub(x, y), { promises: 'sub' });

const SUM = binary('vector arithmetic', from(9), 'clamp');
const CARRY_OUT = [e32('carry', 'v32 = I32 v32 >vcc', from(6, 9)), e64('carry', 'v32 mask = I32 I32 clamp')];
const CARRY_THROUGH = [e32('carry', 'v32 = I32 v32 >vcc <vcc'), e64('carry', 'v32 mask = I32 I32 mask zero')];
const PRODUCT = e64('vector arithmetic', 'v32 = I32 I32');
const HALF = [...binary16(), packed()];

function carrying(op: 'add' | 'sub', readsFlag: boolean): Operation {
  return uniform(
    'u32',
    2,
    ({ b, clamp }, x, y, carryIn) => {
      const [result, carry] = withCarry(b, op, x, y, carryIn);
      return [clamp ? b.select(carry, constant(32, op === 'add' ? -1 : 0), result) : result, carry];
    },
    { readsFlag, saturates: true, promises: readsFlag ? undefined : op },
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
  V_ADD_U32: fuzzed(adding('u32'), SUM, SDWA),
  V_SUB_U32: fuzzed(subtracting('u32'), SUM, SDWA),
  V_SUBREV_U32: fuzzed(reversed(subtracting('u32')), SUM),
  V_ADD_I32: adding('i32'),
  V_SUB_I32: subtracting('i32'),
  V_ADD_U16: fuzzed(adding('u16'), binary16('clamp'), packed('clamp')),
  V_SUB_U16: fuzzed(subtracting('u16'), binary16('clamp')),
  V_SUBREV_U16: reversed(subtracting('u16')),
  V_ADD_I16: adding('i16'),
  V_SUB_I16: fuzzed(subtracting('i16'), packed('clamp')),
  V_ADD_NC_U16: adding('u16'),
  V_SUB_NC_U16: subtracting('u16'),
  V_ADD_CO_U32: fuzzed(carrying('add', false), CARRY_OUT),
  V_SUB_CO_U32: fuzzed(carrying('sub', false), CARRY_OUT),
  V_SUBREV_CO_U32: fuzzed(reversed(carrying('sub', false)), CARRY_OUT),
  V_ADDC_U32: fuzzed(carrying('add', true), CARRY_THROUGH),
  V_SUBB_U32: fuzzed(carrying('sub', true), CARRY_THROUGH),
  V_SUBBREV_U32: fuzzed(reversed(carrying('sub', true)), CARRY_THROUGH),
  V_ADD3_U32: fuzzed(
    uniform('u32', 3, ({ b }, x, y, z) => b.add(b.add(x, y), z)),
    ternary('vector arithmetic', from(9)),
  ),
  V_XAD_U32: fuzzed(
    uniform('u32', 3, ({ b }, x, y, z) => b.add(b.xor(x, y), z)),
    ternary('vector arithmetic', from(9)),
  ),
  V_ADD_LSHL_U32: fuzzed(
    uniform('u32', 3, ({ b }, x, y, amount) => shift(b, 'shl', b.add(x, y), amount)),
    ternary('vector arithmetic', from(9)),
  ),
  V_LSHL_ADD_U32: fuzzed(
    uniform('u32', 3, ({ b }, x, amount, z) => b.add(shift(b, 'shl', x, amount), z)),
    ternary('vector arithmetic', from(9)),
  ),
  // Of the amounts that its three bits can hold, those above 4 act as 0.
  V_LSHL_ADD_U64: operation('u64 u64 u32 u64', ({ b }, x, amount, z) =>
    b.add(b.select(b.ule(b.and(amount, 7), 4), shift(b, 'shl', x, b.and(amount, 7)), x), z),
  ),
  V_MUL_LO_U16: fuzzed(
    uniform('u16', 2, ({ b }, x, y) => b.mul(x, y), { promises: 'mul' }),
    HALF,
  ),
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
        [`V_MUL_LO_${letter}32`]: fuzzed(
          uniform(long, 2, ({ b }, x, y) => b.mul(x, y), { promises: 'mul' }),
          !signed && PRODUCT,
        ),
        [`V_MUL_HI_${letter}32`]: fuzzed(
          uniform(long, 2, ({ b }, x, y) => b[high](x, y)),
          PRODUCT,
        ),
        [`V_MUL_${letter}32_${letter}24`]: fuzzed(
          saturating(`${long} ${long} ${long}`, product),
          binary('vector arithmetic', from(6), 'zero'),
        ),
        [`V_MUL_HI_${letter}32_${letter}24`]: uniform(long, 2, ({ b }, x, y) => highProduct24(b, signed, x, y)),
        [`V_MAD_${letter}32_${letter}24`]: fuzzed(
          saturating(`${long} ${long} ${long} ${long}`, (b, x, y, z) => b.add(product(b, x, y), z)),
          ternary('vector arithmetic', from(6), 'zero'),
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
        [`V_ASHR_PK_${letter}8_I32`]: operation(
          'b16 i32 i32 u32',
          ({ b }, x, y, amount) => b.join([x, y].map((source) => saturate(b, signed, shift(b, 'ashr', source, amount), 8))),
          { keepsOtherHalf: true },
        ),
      };
    },
  ),
  V_SAT_PK_U8_I16: operation('b16 b32', ({ b }, x) => b.join(b.split(x, 16).map((half) => saturate(b, false, half, 8))), {
    keepsOtherHalf: true,
  }),
  ...variants([16, 8, 4], (size) => ({
    [`V_DOT${32 / size}C_I32_I${size}`]: { ...accumulating('i', products(size, true)), accumulates: true },
  })),
  V_SAD_U8: accumulating('u', differences(8)),
  V_SAD_U16: accumulating('u', differences(16)),
  V_SAD_U32: accumulating('u', differences(32)),
  V_SAD_HI_U8: accumulating('u', differences(8, 16)),
  V_MSAD_U8: accumulating('u', MASKED_DIFFERENCES),
  V_LERP_U8: uniform('u32', 3, ({ b }, x, y, rounding) => averageBytes(b, x, y, rounding)),
});

const extremeRows = (): Operations =>
  variants(['i16', 'u16', 'i32', 'u32'], (type) => {
    const [min, max] = type[0] === 'i' ? (['smin', 'smax'] as const) : (['umin', 'umax'] as const);
    const suffix = type.toUpperCase();
    const isWord = type.endsWith('32');
    const ofTwo = isWord ? [...binary('vector arithmetic'), SDWA] : HALF;
    const ofThree = isWord && ternary('vector arithmetic');
    return {
      [`V_MIN_${suffix}`]: fuzzed(
        uniform(type, 2, ({ b }, x, y) => b[min](x, y)),
        ofTwo,
      ),
      [`V_MAX_${suffix}`]: fuzzed(
        uniform(type, 2, ({ b }, x, y) => b[max](x, y)),
        ofTwo,
      ),
      [`V_MIN3_${suffix}`]: fuzzed(
        uniform(type, 3, ({ b }, x, y, z) => b[min](b[min](x, y), z)),
        ofThree,
      ),
      [`V_MAX3_${suffix}`]: fuzzed(
        uniform(type, 3, ({ b }, x, y, z) => b[max](b[max](x, y), z)),
        ofThree,
      ),
      [`V_MED3_${suffix}`]: fuzzed(
        uniform(type, 3, ({ b }, x, y, z) => b[max](b[min](x, y), b[min](b[max](x, y), z))),
        ofThree,
      ),
      ...(isWord && {
        [`V_MINMAX_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[max](b[min](x, y), z)),
        [`V_MAXMIN_${suffix}`]: uniform(type, 3, ({ b }, x, y, z) => b[min](b[max](x, y), z)),
      }),
    };
  });

const lanesBelow = (first: number): Operation =>
  uniform('u32', 2, ({ b, lane }, mask, base) => b.add(countLanesBelow(b, lane.position, mask, first), base));

function reversedShiftForms(width: number, op: Shift): FormRow[] {
  if (width === 16) return HALF;
  if (width === 32) return [...binary('vector logic'), SDWA];
  // From gfx12, the left shift has another spelling.
  return [{ ...e64('wide', 'v64 = I32 I64', op === 'shl' ? from(8, 11) : from(8)), narrowBus: true }];
}

const oldShiftForms = (width: number): FormRow[] =>
  width === 32 ? binary('vector logic', from(6, 7)) : [e64('wide', 'v64 = I64 I32', from(6, 7))];

const bitRows = (): Operations => ({
  ...variants([16, 32], (width) => ({
    ...variants(['AND', 'OR', 'XOR'], (name) => ({
      [`V_${name}_B${width}`]: fuzzed(
        uniform(`b${width}`, 2, ({ b }, x, y) => LOGIC[name](b, x, y), { promises: name === 'OR' ? 'or' : undefined }),
        width === 32 && [...binary('vector logic'), SDWA],
      ),
    })),
    [`V_NOT_B${width}`]: fuzzed(
      uniform(`b${width}`, 1, ({ b }, x) => b.not(x)),
      width === 32 && unary('vector logic'),
    ),
    // Its sources take the modifiers of floats.
    [`V_CNDMASK_B${width}`]: fuzzed(
      operation(`b${width} f${width} f${width}`, ({ b }, x, y, set) => b.select(set, y, x), {
        readsFlag: true,
      }),
      width === 32 && [e32('select', 'v32 = I32 v32 <vcc'), e64('select', 'v32 = negabs I32 negabs I32 mask')],
    ),
    [`V_BITOP3_B${width}`]: operation(
      `b${width} b${width} b${width} b${width} b8`,
      ({ b }, x, y, z, table) => lookUpBits(b, table, [x, y, z], width),
      { table: true },
    ),
  })),
  ...variants([16, 32, 64], (width) => ({
    [`V_MOV_B${width}`]: fuzzed(
      uniform(`b${width}`, 1, (_, x) => x, { isMove: width > 16 }),
      width === 32 && e32('move', 'v32 = I32'),
    ),
    ...variants(
      [
        ['LSHL', 'shl', 'b'],
        ['LSHR', 'lshr', 'b'],
        ['ASHR', 'ashr', 'i'],
      ] as const,
      ([name, op, kind]) => {
        const row = operation(
          `${kind}${width} ${kind}${width} u${Math.min(width, 32)}`,
          ({ b }, x, amount) => shift(b, op, x, amount),
          { promises: op === 'shl' ? 'shl' : 'shr' },
        );
        const suffix = `${kind.toUpperCase()}${width}`;
        return {
          [`V_${name}REV_${suffix}`]: fuzzed(reversed(row), reversedShiftForms(width, op)),
          ...(width > 16 && { [`V_${name}_${suffix}`]: fuzzed(row, oldShiftForms(width)) }),
        };
      },
    ),
  })),
  V_XNOR_B32: uniform('b32', 2, ({ b }, x, y) => LOGIC.XNOR(b, x, y)),
  V_OR3_B32: fuzzed(
    uniform('b32', 3, ({ b }, x, y, z) => b.or(b.or(x, y), z)),
    ternary('vector logic', from(9)),
  ),
  V_XOR3_B32: uniform('b32', 3, ({ b }, x, y, z) => b.xor(b.xor(x, y), z)),
  V_AND_OR_B32: fuzzed(
    uniform('b32', 3, ({ b }, x, y, z) => b.or(b.and(x, y), z)),
    ternary('vector logic', from(9)),
  ),
  V_LSHL_OR_B32: fuzzed(
    uniform('b32', 3, ({ b }, x, amount, z) => b.or(shift(b, 'shl', x, amount), z)),
    ternary('vector logic', from(9)),
  ),
  V_BFI_B32: fuzzed(
    uniform('b32', 3, ({ b }, mask, x, y) => b.blend(mask, x, y)),
    ternary('vector logic'),
  ),
  V_BFM_B32: uniform('b32', 2, ({ b }, size, offset) => fieldMask(b, 32, size, offset)),
  V_BFE_U32: fuzzed(
    uniform('u32', 3, ({ b }, x, offset, size) => extractField(b, false, x, offset, b.and(size, 31))),
    ternary('vector logic'),
  ),
  V_BFE_I32: fuzzed(
    uniform('i32', 3, ({ b }, x, offset, size) => extractField(b, true, x, offset, b.and(size, 31))),
    ternary('vector logic'),
  ),
  V_BFREV_B32: fuzzed(
    uniform('b32', 1, ({ b }, x) => reverseBits(b, x)),
    unary('vector logic'),
  ),
  V_ALIGNBIT_B32: fuzzed(
    operation('b32 b32 b32 u16', ({ b }, high, low, amount) => alignBits(b, high, low, b.and(amount, 31))),
    ternary('vector logic', from(6, 8)),
  ),
  V_ALIGNBYTE_B32: operation('b32 b32 b32 u16', ({ b }, high, low, amount) => alignBytes(b, high, low, amount)),
  V_PERM_B32: fuzzed(
    uniform('b32', 3, ({ b }, high, low, selectors) => permuteBytes(b, high, low, selectors)),
    ternary('vector logic', from(9)),
  ),
  V_BCNT_U32_B32: fuzzed(
    uniform('u32', 2, ({ b }, x, base) => b.add(b.count('popcount', x), base)),
    e64('vector logic', 'v32 = I32 I32'),
  ),
  V_MBCNT_LO_U32_B32: lanesBelow(0),
  V_MBCNT_HI_U32_B32: lanesBelow(32),
  V_FFBH_U32: fuzzed(
    uniform('u32', 1, ({ b }, x) => findBit(b, 'clz', x)),
    unary('vector logic'),
  ),
  V_FFBL_B32: fuzzed(
    uniform('b32', 1, ({ b }, x) => findBit(b, 'ctz', x)),
    unary('vector logic'),
  ),
  V_FFBH_I32: uniform('i32', 1, ({ b }, x) => findSignChange(b, x)),
});

const COMPARE_FORMS: Readonly<Record<string, FormRow[]>> = {
  16: [],
  32: [e32('compare', '= I32 v32 >vcc'), e64('compare', 'mask = I32 I32')],
  64: [e64('wide', 'mask = I64 I64')],
};

/** Their one-bit result is the lane's bit of a mask. */
const compareRows = (): Operations =>
  variants(['i16', 'u16', 'i32', 'u32', 'i64', 'u64'], (type) => {
    const tests: Record<string, Test> = { ...integerTests(type[0] === 'i'), F: () => FALSE, T: () => TRUE };
    return variants(['EQ', 'NE', 'LT', 'LE', 'GT', 'GE', 'F', 'T'], (name) => ({
      [`V_CMP_${name}_${type.toUpperCase()}`]: fuzzed(
        operation(`b1 ${type} ${type}`, ({ b }, x, y) => tests[name](b, x, y), { promises: 'compare' }),
        name !== 'F' && name !== 'T' && COMPARE_FORMS[type.slice(1)],
      ),
    }));
  });

export const vectorIntegerRows = (): Operations => ({ ...extremeRows(), ...arithmeticRows(), ...bitRows(), ...compareRows() });
