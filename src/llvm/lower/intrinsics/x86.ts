// The integer intrinsics of SSE, AVX2, AVX-512 and BMI. A row serves every register size and lane width.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE } from '../../../core/language/constant.ts';
import { absoluteDifference, saturate, saturating } from '../../../core/integer/functions.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum, selectDatum, use } from '../../../model/values/datum.ts';
import type { Family } from '../../catalogue/row.ts';
import { combine, type Lanes, type Operation, type Rule, undefFrom } from '../instructions/operation.ts';
import { eachLane, moveBits } from './integer.ts';
import { indices, resultWidth } from './operands.ts';

type Shift = 'shl' | 'lshr' | 'ashr';

const chunks = (lanes: Lanes, size: number): Lanes[] =>
  indices(lanes.length / size).map((at) => lanes.slice(at * size, (at + 1) * size));

/** Wider registers repeat most operations on each 128 bits. */
const blocks = (lanes: Lanes): Lanes[] => chunks(lanes, 128 / lanes[0].bits.width);

const shift = (b: Builder, op: Shift, x: Value, count: Value): Value => b[op](x, b.zext(b.umin(count, x.width), x.width));

const shiftEach = (op: Shift): Rule => eachLane((b, x, count) => shift(b, op, x, count));

/** The count is the low 64 bits of the second operand. */
const shiftAll =
  (op: Shift): Rule =>
  (operation) => {
    const {
      b,
      side,
      operands: [lanes, counts],
    } = operation;
    const count = combine(b, side, counts.slice(0, 64 / counts[0].bits.width), (bits) => b.join(bits));
    return shiftEach(op)({ ...operation, operands: [lanes, [count]] });
  };

/** In each block, the results for the first operand come before those for the second. */
const sideBySide =
  (size: number, compute: (b: Builder, ...bits: Value[]) => Value): Rule =>
  ({ b, side, operands }) => {
    const [first, second] = operands.map(blocks);
    return first
      .flatMap((block, at) => chunks([...block, ...second[at]], size))
      .map((group) => combine(b, side, group, (bits) => compute(b, ...bits)));
  };

const pack = (signed: boolean): Rule => sideBySide(1, (b, x) => saturate(b, signed, x, x.width / 2));

/** Each result sums over the narrower lanes that lie beside it in both operands. */
const sumOver =
  (term: (b: Builder, x: Value, y: Value, width: number) => Value, saturates = false): Rule =>
  (operation) => {
    const {
      b,
      side,
      operands: [first, second],
    } = operation;
    const width = resultWidth(operation);
    const size = width / first[0].bits.width;
    const others = chunks(second, size);
    return chunks(first, size).map((group, at) =>
      combine(b, side, [...group, ...others[at]], (bits) =>
        indices(size)
          .map((lane) => term(b, bits[lane], bits[size + lane], width))
          .reduce((x, y) => (saturates ? saturating(b, 'add', true, x, y) : b.add(x, y))),
      ),
    );
  };

const multiplyWords = sumOver((b, x, y, width) => b.mul(b.sext(x, width), b.sext(y, width)));
const multiplyBytes = sumOver((b, x, y, width) => b.mul(b.zext(x, width), b.sext(y, width)), true);

/** The lane of `table` that the bits of `selector` from `low` up name. */
function lookUp({ b, side }: Operation, table: Lanes, selector: Datum, low = 0, clears = false): Datum {
  const bits = use(b, side, selector);
  const pick = (lanes: Lanes): Datum => {
    if (lanes.length === 1) return lanes[0];
    const half = lanes.length / 2;
    const upper = b.bit(bits, low + Math.log2(half));
    if (upper.bits !== undefined) return pick(upper.bits ? lanes.slice(half) : lanes.slice(0, half));
    return selectDatum(b, upper, pick(lanes.slice(half)), pick(lanes.slice(0, half)));
  };
  const found = pick(table);
  const kept = (value: Value): Value => b.select(clears ? b.isNegative(bits) : FALSE, constant(value.width, 0), value);
  const undef = b.or(kept(found.undef), undefFrom(b, side, [selector], found.bits.width));
  return datum(kept(found.bits), b.or(found.poison, selector.poison), undef);
}

const withinBlocks =
  (low: number, clears: boolean): Rule =>
  (operation) => {
    const [tables, selectors] = operation.operands.map(blocks);
    return tables.flatMap((table, at) => selectors[at].map((selector) => lookUp(operation, table, selector, low, clears)));
  };

const permute: Rule = (operation) => {
  const [first, selectors, second = []] = operation.operands;
  return selectors.map((selector) => lookUp(operation, [...first, ...second], selector));
};

const signMask: Rule = ({ b, side, operands: [lanes] }) => [
  combine(b, side, lanes, (bits) => b.zext(b.join(bits.map((x) => b.isNegative(x))), 32)),
];

function ternaryLogic(b: Builder, x: Value, y: Value, z: Value, table: Value): Value {
  const row = (index: number): Value => b.sext(b.bit(table, index), x.width);
  const half = (at: number): Value => b.blend(y, b.blend(z, row(at + 3), row(at + 2)), b.blend(z, row(at + 1), row(at)));
  return b.blend(x, half(4), half(0));
}

const lowBits = (b: Builder, x: Value, count: Value): Value => b.andNot(x, b.shl(constant(x.width, -1), b.and(count, 255)));

const extractField = eachLane((b, x, control) => lowBits(b, b.lshr(x, b.and(control, 255)), b.lshr(control, 8)));
const blend = eachLane((b, x, y, mask) => b.select(b.isNegative(mask), y, x));

/**
 * By the name without the instruction set and the suffixes for sizes. In the signature, `v` is the whole register; `h` has
 * lanes of half the width, `d` of double the width and `b` of a byte; `x` has integers for lanes, and `c` only 128 bits.
 * The type of a lane comes last, unless the name ends in it.
 */
const ROWS: Readonly<Record<string, readonly [signature: string, rule: Rule, lane?: string]>> = {
  psll: ['v v c', shiftAll('shl')],
  psrl: ['v v c', shiftAll('lshr')],
  psra: ['v v c', shiftAll('ashr')],
  pslli: ['v v i32', shiftEach('shl')],
  psrli: ['v v i32', shiftEach('lshr')],
  psrai: ['v v i32', shiftEach('ashr')],
  psllv: ['v v v', shiftEach('shl')],
  psrlv: ['v v v', shiftEach('lshr')],
  psrav: ['v v v', shiftEach('ashr')],

  pavg: ['v v v', eachLane((b, x, y) => b.sub(b.or(x, y), b.lshr(b.xor(x, y), 1)))],
  psign: ['v v v', eachLane((b, x, sign) => b.select(b.isNegative(sign), b.negate(x), b.select(b.ne(sign, 0), x, 0)))],
  pmulh: ['v v v', eachLane((b, x, y) => b.smulh(x, y))],
  pmulhu: ['v v v', eachLane((b, x, y) => b.umulh(x, y))],
  'pmul.hr.sw': ['v v v', eachLane((b, x, y) => b.extract(b.add(b.mul(b.sext(x, 32), b.sext(y, 32)), 0x4000), 15, 16)), 'i16'],
  pternlog: ['v v v v i32!', eachLane(ternaryLogic)],
  pblendvb: ['v v v v', blend, 'i8'],
  blendv: ['v v v v', blend],
  blendvps: ['v v v v', blend, 'f32'],
  blendvpd: ['v v v v', blend, 'f64'],

  phadd: ['v v v', sideBySide(2, (b, x, y) => b.add(x, y))],
  phsub: ['v v v', sideBySide(2, (b, x, y) => b.sub(x, y))],
  'phadd.sw': ['v v v', sideBySide(2, (b, x, y) => saturating(b, 'add', true, x, y)), 'i16'],
  'phsub.sw': ['v v v', sideBySide(2, (b, x, y) => saturating(b, 'sub', true, x, y)), 'i16'],
  packsswb: ['v d d', pack(true), 'i8'],
  packssdw: ['v d d', pack(true), 'i16'],
  packuswb: ['v d d', pack(false), 'i8'],
  packusdw: ['v d d', pack(false), 'i16'],

  'pmadd.wd': ['v h h', multiplyWords, 'i32'],
  pmaddw: ['v h h', multiplyWords],
  'pmadd.ub.sw': ['v h h', multiplyBytes, 'i16'],
  pmaddubs: ['v h h', multiplyBytes],
  'psad.bw': ['v b b', sumOver((b, x, y, width) => b.zext(absoluteDifference(b, x, y), width)), 'i64'],

  pshuf: ['v v v', withinBlocks(0, true)],
  'vpermilvar.ps': ['v v x', withinBlocks(0, false), 'f32'],
  'vpermilvar.pd': ['v v x', withinBlocks(1, false), 'f64'],
  permd: ['v v v', permute, 'i32'],
  permps: ['v v x', permute, 'f32'],
  permvar: ['v v x', permute],
  vpermi2var: ['v v x v', permute],
  pmovmskb: ['i32 v', signMask, 'i8'],
  movmsk: ['i32 v', signMask],

  bextr: ['v v v', extractField],
  bextri: ['v v v!', extractField],
  bzhi: ['v v v', eachLane(lowBits)],
  pdep: ['v v v', moveBits('deposit')],
  pext: ['v v v', moveBits('extract')],
};

const LANE_SUFFIXES: Readonly<Record<string, string | undefined>> = {
  ...{ b: 'i8', w: 'i16', d: 'i32', q: 'i64', ps: 'f32', pd: 'f64' },
  ...{ qi: 'i8', hi: 'i16', si: 'i32', di: 'i64', sf: 'f32', df: 'f64' },
  ...{ 32: 'i32', 64: 'i64', u32: 'i32', u64: 'i64' },
};

/** The width of a register where the name has none. The forms of SSSE3 without one are MMX's, which are not modelled. */
function impliedSize(set: string, operation: string): number | undefined {
  if (set === 'ssse3') return undefined;
  if (set === 'avx2') return /^ps..v$/.test(operation) ? 128 : 256;
  return set === 'avx512' ? 512 : 128;
}

/** Spells the letters of a signature as types. Without a size, `v` is a scalar. */
function spell(signature: string, lane: string, size: number | undefined): string {
  const width = Number(lane.slice(1));
  const vector = (kind: string, bits: number, whole = size): string => (whole ? `v${whole / bits}${kind}${bits}` : lane);
  const types: Record<string, string> = {
    v: vector(lane[0], width),
    h: vector('i', width / 2),
    d: vector('i', width * 2),
    b: vector('i', 8),
    x: vector('i', width),
    c: vector('i', width, 128),
  };
  return signature.replace(/\b[a-z]\b/g, (letter) => types[letter]);
}

export const x86Family: Family = (name) => {
  const [, set, whole, written] = /^x86\.(sse2?|ssse3|sse41|avx2?|avx512|bmi|tbm)\.(.+?)(?:\.(128|256|512))?$/.exec(name) ?? [];
  if (!set) return undefined;
  const [operation, suffix] = Object.hasOwn(ROWS, whole) ? [whole, ''] : whole.split(/\.(?=\w+$)/);
  // SSE has these integer operations only on MMX registers.
  if (!Object.hasOwn(ROWS, operation) || (set === 'sse' && operation !== 'movmsk')) return undefined;
  const [signature, rule, lane = LANE_SUFFIXES[suffix]] = ROWS[operation];
  if (!lane) return undefined;
  if (set === 'bmi' || set === 'tbm') return { signature: spell(signature, lane, undefined), rule };
  const size = written ? Number(written) : impliedSize(set, operation);
  return size ? { signature: spell(signature, lane, size), rule } : undefined;
};
