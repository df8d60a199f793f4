// The integer intrinsics of SSE, AVX2, AVX-512 and BMI. A row serves every register size and lane width.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE } from '../../../core/language/constant.ts';
import { absoluteDifference, saturate, saturating } from '../../../core/integer/functions.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum, selectDatum, use } from '../../../model/values/datum.ts';
import { combine, type Lanes, type Operation, type Rule, undefFrom } from '../instructions/operation.ts';
import { eachLane } from './integer.ts';
import { indices, oddCall, resultWidth } from './operands.ts';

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

const moveBits = (direction: 'deposit' | 'extract'): Rule =>
  eachLane((b, x, mask) => {
    let [result, packed] = [constant(x.width, 0), constant(x.width, 0)];
    for (let bit = 0; bit < x.width; bit++) {
      const selected = b.zext(b.bit(mask, bit), x.width);
      const [from, to] = direction === 'deposit' ? [packed, bit] : [bit, packed];
      result = b.or(result, b.shl(b.and(b.lshr(x, from), selected), to));
      packed = b.add(packed, selected);
    }
    return result;
  });

const extractField = eachLane((b, x, control) => lowBits(b, b.lshr(x, b.and(control, 255)), b.lshr(control, 8)));
const blend = eachLane((b, x, y, mask) => b.select(b.isNegative(mask), y, x));

/**
 * By the name without the instruction set and the suffixes for sizes. The letters give the operands: `v` is sized like
 * the result, `h` has lanes of half the width, `d` of double the width and `b` of a byte; `c` has 128 bits, `i` is an
 * i32, and `*` is any vector.
 */
const ROWS: Readonly<Record<string, readonly [operands: string, rule: Rule]>> = {
  psll: ['vc', shiftAll('shl')],
  psrl: ['vc', shiftAll('lshr')],
  psra: ['vc', shiftAll('ashr')],
  pslli: ['vi', shiftEach('shl')],
  psrli: ['vi', shiftEach('lshr')],
  psrai: ['vi', shiftEach('ashr')],
  psllv: ['vv', shiftEach('shl')],
  psrlv: ['vv', shiftEach('lshr')],
  psrav: ['vv', shiftEach('ashr')],

  pavg: ['vv', eachLane((b, x, y) => b.sub(b.or(x, y), b.lshr(b.xor(x, y), 1)))],
  psign: ['vv', eachLane((b, x, sign) => b.select(b.isNegative(sign), b.negate(x), b.select(b.ne(sign, 0), x, 0)))],
  pmulh: ['vv', eachLane((b, x, y) => b.smulh(x, y))],
  pmulhu: ['vv', eachLane((b, x, y) => b.umulh(x, y))],
  'pmul.hr.sw': ['vv', eachLane((b, x, y) => b.extract(b.add(b.mul(b.sext(x, 32), b.sext(y, 32)), 0x4000), 15, 16))],
  pternlog: ['vvvi', eachLane(ternaryLogic)],
  pblendvb: ['vvv', blend],
  blendv: ['vvv', blend],
  blendvps: ['vvv', blend],
  blendvpd: ['vvv', blend],

  phadd: ['vv', sideBySide(2, (b, x, y) => b.add(x, y))],
  phsub: ['vv', sideBySide(2, (b, x, y) => b.sub(x, y))],
  'phadd.sw': ['vv', sideBySide(2, (b, x, y) => saturating(b, 'add', true, x, y))],
  'phsub.sw': ['vv', sideBySide(2, (b, x, y) => saturating(b, 'sub', true, x, y))],
  packsswb: ['dd', pack(true)],
  packssdw: ['dd', pack(true)],
  packuswb: ['dd', pack(false)],
  packusdw: ['dd', pack(false)],

  'pmadd.wd': ['hh', multiplyWords],
  pmaddw: ['hh', multiplyWords],
  'pmadd.ub.sw': ['hh', multiplyBytes],
  pmaddubs: ['hh', multiplyBytes],
  'psad.bw': ['bb', sumOver((b, x, y, width) => b.zext(absoluteDifference(b, x, y), width))],

  pshuf: ['bb', withinBlocks(0, true)],
  'vpermilvar.ps': ['vv', withinBlocks(0, false)],
  'vpermilvar.pd': ['vv', withinBlocks(1, false)],
  permd: ['vv', permute],
  permps: ['vv', permute],
  permvar: ['vv', permute],
  vpermi2var: ['vvv', permute],
  pmovmskb: ['*', signMask],
  movmsk: ['*', signMask],

  bextr: ['vv', extractField],
  bextri: ['vv', extractField],
  bzhi: ['vv', eachLane(lowBits)],
  pdep: ['vv', moveBits('deposit')],
  pext: ['vv', moveBits('extract')],
};

function hasShapes(operation: Operation, letters: string): boolean {
  const {
    instruction: { type },
    context,
    operands,
  } = operation;
  if (operands.length !== letters.length || operands.some((lanes) => lanes.length === 0)) return false;
  if (type.kind === 'int' ? ![32, 64].includes(type.width) : type.kind !== 'vector') return false;
  const [size, width] = [context.layout.sizeInBits(type), resultWidth(operation)];
  if (type.kind === 'vector' && (![128, 256, 512].includes(size) || width < 8 || width > 64)) return false;
  const shapes: Record<string, number[]> = {
    v: [size, width],
    h: [size, width / 2],
    d: [size, width * 2],
    b: [size, 8],
    c: [128, width],
    i: [32, 32],
  };
  return operands.every((lanes, at) => {
    const own = lanes[0].bits.width;
    return letters[at] === '*'
      ? lanes.length <= 32
      : shapes[letters[at]][0] === lanes.length * own && shapes[letters[at]][1] === own;
  });
}

/** `name` is what follows `llvm.x86.`. */
export function x86Intrinsic(name: string): Rule | undefined {
  const operation = /^(?:sse2?|ssse3|sse41|avx2?|avx512|bmi|tbm)\.(.+?)(?:\.(?:128|256|512))?$/.exec(name)?.[1] ?? '';
  const key = [operation, operation.replace(/\.([bwdq]|[qhsd]i|[sd]f|p[sd]|u?32|u?64)$/, '')].find((each) =>
    Object.hasOwn(ROWS, each),
  );
  if (!key) return undefined;
  const [letters, rule] = ROWS[key];
  return (call) => {
    if (!hasShapes(call, letters)) throw oddCall(call);
    return rule(call);
  };
}
