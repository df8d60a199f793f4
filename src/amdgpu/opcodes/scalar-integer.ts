// The scalar unit's integer opcodes. A row that returns a flag writes it to SCC; the others leave SCC alone.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { extend, findBit, reverseBits } from '../../core/integer/functions.ts';
import { extractField, findSignChange, shift, shiftAmount } from '../../core/integer/gpu.ts';
import type { Value } from '../../core/language/program.ts';
import { fieldMask, integerTests, LOGIC, withCarry } from './arithmetic.ts';
import { type Flagged, operation, type Operations, uniform, variants } from './operation.ts';
import { type FormRow, from, fuzzed, plain } from './fuzzed.ts';

const nonZero = (b: Builder, result: Value): Flagged => [result, b.ne(result, 0)];
const absolute = (b: Builder, x: Value): Value => b.select(b.isNegative(x), b.negate(x), x);
const chosenIf = (b: Builder, first: Value, x: Value, y: Value): Flagged => [b.select(first, x, y), first];
const half = (b: Builder, x: Value, which: string): Value => b.extract(x, which === 'H' ? 16 : 0, 16);
const singleBit = (b: Builder, width: number, position: Value): Value => shift(b, 'shl', constant(width, 1), position);
const quads = (b: Builder, x: Value): Value[] => b.split(x, 4).map((quad) => b.ne(quad, 0));

const ARITHMETIC = plain('scalar arithmetic', 's32 = S32 S32 >scc');
const HIGH_PRODUCT = plain('scalar arithmetic', 's32 = S32 S32', from(9));
const LOGICAL = plain('scalar logic', 's32 = S32 S32 >scc');
const REARRANGING = plain('scalar logic', 's32 = S32');
const WIDE_COMPARE = plain('scalar condition', '= S64 S64 >scc', from(8));

/** `sources` are slots, such as `S64 S32`. */
const logicOf = (width: number, sources: string): FormRow =>
  plain(width === 32 ? 'scalar logic' : 'wide', `s${width} = ${sources} >scc`);

const field = (signed: boolean, width: number) =>
  operation(`${signed ? 'i' : 'u'}${width} ${signed ? 'i' : 'u'}${width} u32`, ({ b }, x, place) =>
    nonZero(b, extractField(b, signed, x, place, b.zext(b.extract(place, 16, 7), width))),
  );

const arithmeticRows = (): Operations => ({
  ...variants(
    [
      ['ADD', 'ADDC', 'add'],
      ['SUB', 'SUBB', 'sub'],
    ] as const,
    ([name, carrying, op]) => ({
      [`S_${name}_U32`]: fuzzed(
        uniform('u32', 2, ({ b }, x, y) => withCarry(b, op, x, y), { promises: op }),
        ARITHMETIC,
      ),
      [`S_${carrying}_U32`]: fuzzed(
        uniform('u32', 2, ({ b }, x, y, carry) => withCarry(b, op, x, y, carry), { readsFlag: true }),
        plain('scalar condition', 's32 = S32 S32 >scc <scc'),
      ),
      [`S_${name}_I32`]: fuzzed(
        uniform('i32', 2, ({ b }, x, y) => [b[op](x, y), b.overflows(op, true, x, y)], { promises: op }),
        ARITHMETIC,
      ),
      [`S_${name}_U64`]: uniform('u64', 2, ({ b }, x, y) => b[op](x, y), { promises: op }),
    }),
  ),
  S_ADDK_I32: operation('i32 i32 i16', ({ b }, x, k) => [b.add(x, b.sext(k, 32)), b.overflows('add', true, x, b.sext(k, 32))]),
  ...variants([1, 2, 3, 4], (amount) => ({
    [`S_LSHL${amount}_ADD_U32`]: uniform('u32', 2, ({ b }, x, y) => {
      const sum = b.add(b.shl(b.zext(x, 64), amount), b.zext(y, 64));
      return [b.zext(sum, 32), b.ugt(sum, 0xffffffff)];
    }),
  })),
  S_MUL_I32: fuzzed(
    uniform('i32', 2, ({ b }, x, y) => b.mul(x, y), { promises: 'mul' }),
    plain('scalar arithmetic', 's32 = S32 S32'),
  ),
  S_MULK_I32: operation('i32 i32 i16', ({ b }, x, k) => b.mul(x, b.sext(k, 32))),
  S_MUL_HI_U32: fuzzed(
    uniform('u32', 2, ({ b }, x, y) => b.umulh(x, y)),
    HIGH_PRODUCT,
  ),
  S_MUL_HI_I32: fuzzed(
    uniform('i32', 2, ({ b }, x, y) => b.smulh(x, y)),
    HIGH_PRODUCT,
  ),
  S_MUL_U64: uniform('u64', 2, ({ b }, x, y) => b.mul(x, y), { promises: 'mul' }),
  S_ABS_I32: fuzzed(
    uniform('i32', 1, ({ b }, x) => nonZero(b, absolute(b, x))),
    plain('scalar arithmetic', 's32 = S32 >scc'),
  ),
  S_ABSDIFF_I32: uniform('i32', 2, ({ b }, x, y) => nonZero(b, absolute(b, b.sub(x, y)))),
  S_MIN_I32: fuzzed(
    uniform('i32', 2, ({ b }, x, y) => chosenIf(b, b.slt(x, y), x, y)),
    ARITHMETIC,
  ),
  S_MIN_U32: fuzzed(
    uniform('u32', 2, ({ b }, x, y) => chosenIf(b, b.ult(x, y), x, y)),
    ARITHMETIC,
  ),
  S_MAX_I32: fuzzed(
    uniform('i32', 2, ({ b }, x, y) => chosenIf(b, b.sge(x, y), x, y)),
    ARITHMETIC,
  ),
  S_MAX_U32: fuzzed(
    uniform('u32', 2, ({ b }, x, y) => chosenIf(b, b.uge(x, y), x, y)),
    ARITHMETIC,
  ),
});

const bitRows = (): Operations => ({
  ...variants([32, 64], (width) => {
    const bits = `b${width}`;
    const slot = `S${width}`;
    const shifting = (type: string, op: 'shl' | 'lshr' | 'ashr') =>
      fuzzed(
        operation(`${type} ${type} u32`, ({ b }, x, amount) => nonZero(b, shift(b, op, x, amount)), {
          promises: op === 'shl' ? 'shl' : 'shr',
        }),
        logicOf(width, `${slot} S32`),
      );
    return {
      ...variants(['AND', 'OR', 'XOR', 'ANDN2', 'ORN2', 'NAND', 'NOR', 'XNOR'], (name) => ({
        [`S_${name}_B${width}`]: fuzzed(
          uniform(bits, 2, ({ b }, x, y) => nonZero(b, LOGIC[name](b, x, y)), { promises: name === 'OR' ? 'or' : undefined }),
          logicOf(width, `${slot} ${slot}`),
        ),
      })),
      [`S_MOV_B${width}`]: fuzzed(
        uniform(bits, 1, (_, x) => x, { isMove: true }),
        plain('move', `s${width} = ${slot}`),
      ),
      [`S_CSELECT_B${width}`]: fuzzed(
        uniform(bits, 2, ({ b }, x, y, scc) => b.select(scc, x, y), { readsFlag: true }),
        plain('scalar condition', `s${width} = ${slot} ${slot} <scc`),
      ),
      [`S_NOT_B${width}`]: fuzzed(
        uniform(bits, 1, ({ b }, x) => nonZero(b, b.not(x))),
        logicOf(width, slot),
      ),
      [`S_LSHL_B${width}`]: shifting(bits, 'shl'),
      [`S_LSHR_B${width}`]: shifting(bits, 'lshr'),
      [`S_ASHR_I${width}`]: shifting(`i${width}`, 'ashr'),
      [`S_BFE_U${width}`]: fuzzed(field(false, width), width === 32 && LOGICAL),
      [`S_BFE_I${width}`]: fuzzed(field(true, width), width === 32 && LOGICAL),
      [`S_BFM_B${width}`]: fuzzed(
        operation(`${bits} u32 u32`, ({ b }, size, offset) => fieldMask(b, width, size, offset)),
        width === 32 && plain('scalar logic', 's32 = S32 S32'),
      ),
      [`S_BREV_B${width}`]: fuzzed(
        uniform(bits, 1, ({ b }, x) => reverseBits(b, x)),
        width === 32 && REARRANGING,
      ),
      [`S_BITSET0_B${width}`]: operation(`${bits} u32 ${bits}`, ({ b }, position, x) =>
        b.andNot(x, singleBit(b, width, position)),
      ),
      [`S_BITSET1_B${width}`]: operation(`${bits} u32 ${bits}`, ({ b }, position, x) => b.or(x, singleBit(b, width, position))),
      [`S_BCNT0_I32_B${width}`]: operation(`i32 ${bits}`, ({ b }, x) => nonZero(b, b.zext(b.count('popcount', b.not(x)), 32))),
      [`S_BCNT1_I32_B${width}`]: fuzzed(
        operation(`i32 ${bits}`, ({ b }, x) => nonZero(b, b.zext(b.count('popcount', x), 32))),
        width === 32 && logicOf(width, slot),
      ),
      [`S_FF0_I32_B${width}`]: operation(`i32 ${bits}`, ({ b }, x) => findBit(b, 'ctz', b.not(x))),
      [`S_FF1_I32_B${width}`]: operation(`i32 ${bits}`, ({ b }, x) => findBit(b, 'ctz', x)),
      [`S_FLBIT_I32_B${width}`]: operation(`i32 ${bits}`, ({ b }, x) => findBit(b, 'clz', x)),
      [`S_QUADMASK_B${width}`]: uniform(bits, 1, ({ b }, x) => nonZero(b, b.zext(b.join(quads(b, x)), width))),
      [`S_WQM_B${width}`]: uniform(bits, 1, ({ b }, x) => nonZero(b, b.join(quads(b, x).map((any) => b.sext(any, 4))))),
    };
  }),
  S_MOVK_I32: operation('i32 i16', ({ b }, k) => b.sext(k, 32)),
  S_FLBIT_I32: operation('i32 i32', ({ b }, x) => findSignChange(b, x)),
  S_FLBIT_I32_I64: operation('i32 i64', ({ b }, x) => findSignChange(b, x)),
  S_SEXT_I32_I8: fuzzed(
    uniform('i32', 1, ({ b }, x) => b.sext(b.zext(x, 8), 32)),
    REARRANGING,
  ),
  S_SEXT_I32_I16: fuzzed(
    uniform('i32', 1, ({ b }, x) => b.sext(b.zext(x, 16), 32)),
    REARRANGING,
  ),
  S_BITREPLICATE_B64_B32: operation('b64 b32', ({ b }, x) => b.join(b.split(x, 1).map((bit) => b.sext(bit, 2)))),
  ...variants(['LL', 'LH', 'HL', 'HH'], (halves) => ({
    [`S_PACK_${halves}_B32_B16`]: fuzzed(
      uniform('b32', 2, ({ b }, x, y) => b.concat(half(b, y, halves[1]), half(b, x, halves[0]))),
      halves !== 'HL' && plain('scalar logic', 's32 = S32 S32', from(9)),
    ),
  })),
});

/** Their one-bit result is SCC. */
const compareRows = (): Operations => ({
  ...variants(
    [
      ['i', true],
      ['u', false],
    ] as const,
    ([kind, signed]) => {
      const tests = integerTests(signed);
      return variants(['EQ', 'LG', 'LT', 'LE', 'GT', 'GE'], (name) => ({
        [`S_CMP_${name}_${kind.toUpperCase()}32`]: fuzzed(
          operation(`b1 ${kind}32 ${kind}32`, ({ b }, x, y) => tests[name](b, x, y), { promises: 'compare' }),
          plain('scalar condition', '= S32 S32 >scc'),
        ),
        [`S_CMPK_${name}_${kind.toUpperCase()}32`]: operation(`b1 ${kind}32 ${kind}16`, ({ b }, x, k) =>
          tests[name](b, x, extend(b, signed, k, 32)),
        ),
      }));
    },
  ),
  S_CMP_EQ_U64: fuzzed(
    operation('b1 u64 u64', ({ b }, x, y) => b.eq(x, y)),
    WIDE_COMPARE,
  ),
  S_CMP_LG_U64: fuzzed(
    operation('b1 u64 u64', ({ b }, x, y) => b.ne(x, y)),
    WIDE_COMPARE,
  ),
  ...variants(
    [
      [0, 32],
      [1, 32],
      [0, 64],
      [1, 64],
    ],
    ([wanted, width]) => ({
      [`S_BITCMP${wanted}_B${width}`]: operation(`b1 b${width} u32`, ({ b }, x, position) =>
        b.eq(b.bit(b.lshr(x, shiftAmount(b, position, width)), 0), wanted),
      ),
    }),
  ),
});

export const scalarIntegerRows = (): Operations => ({ ...arithmeticRows(), ...bitRows(), ...compareRows() });
