// What each atomic leaves in memory.
import type { Builder } from '../../../core/builder/builder.ts';
import { isNan } from '../../../core/float/bits.ts';
import { BFLOAT } from '../../../core/float/formats.ts';
import type { Value } from '../../../core/language/program.ts';
import { arithmetic, extreme, type FloatUnit, flush, formatOf, rounded } from '../../../model/gpu/float-unit.ts';
import { undecidedIf } from '../../../model/outcomes.ts';
import type { Wave } from '../../wave/wave.ts';

export interface Updating {
  readonly b: Builder;
  readonly wave: Wave;
  readonly inLds: boolean;
}

/** The new contents, from the old ones and the data. Two atomics have a second operand. */
export type Update = (on: Updating, old: Value, data: Value, second: Value) => Value;

const KEPT = { input: true, output: true };

/** LDS follows the wave's mode. The caches have their own adders, of which those before gfx940 flush 32-bit denormals. */
const addFloats: Update = ({ b, wave, inLds }, old, data) => {
  if (inLds) return arithmetic({ b, wave }, 'add', old, data);
  const sum = rounded({ b, wave }, 'add', formatOf(old), old, data);
  if (old.width === 32 && /^gfx90[8a]$/.test(wave.machine.gpu.name)) {
    const isDenormal = [old, data, sum].map((value) => b.ne(value, flush({ b, wave }, value)));
    undecidedIf(b, b.any(...isDenormal), 'a float atomic meets a denormal');
  }
  return sum;
};

const extremeFloat =
  (which: 'min' | 'max'): Update =>
  ({ b, wave }, old, data) => {
    const isOdd = [old, data].map((x) => b.or(isNan(b, formatOf(x), x), b.ne(x, flush({ b, wave }, x))));
    undecidedIf(b, b.any(...isOdd), 'an atomic minimum or maximum meets a NaN or a denormal');
    const unit: FloatUnit = { b, wave: { side: wave.side, mode: { ...wave.mode, single: KEPT, others: KEPT } } };
    return extreme(unit, which, old, data);
  };

const packed =
  (update: Update): Update =>
  (on, old, data) => {
    const halves = on.b.split(data, 16);
    return on.b.join(on.b.split(old, 16).map((half, index) => update(on, half, halves[index], half)));
  };

/** By the names of the vector memory unit. */
export const UPDATES: Readonly<Record<string, Update | undefined>> = {
  SWAP: (_, __, data) => data,
  CMPSWAP: ({ b }, old, data, compared) => b.select(b.eq(old, compared), data, old),
  MSKOR: ({ b }, old, mask, data) => b.or(b.andNot(old, mask), data),
  ADD: ({ b }, old, data) => b.add(old, data),
  SUB: ({ b }, old, data) => b.sub(old, data),
  RSUB: ({ b }, old, data) => b.sub(data, old),
  CSUB: ({ b }, old, data) => b.sub(b.umax(old, data), data),
  COND_SUB: ({ b }, old, data) => b.select(b.ult(old, data), old, b.sub(old, data)),
  SMIN: ({ b }, old, data) => b.smin(old, data),
  UMIN: ({ b }, old, data) => b.umin(old, data),
  SMAX: ({ b }, old, data) => b.smax(old, data),
  UMAX: ({ b }, old, data) => b.umax(old, data),
  AND: ({ b }, old, data) => b.and(old, data),
  OR: ({ b }, old, data) => b.or(old, data),
  XOR: ({ b }, old, data) => b.xor(old, data),
  INC: ({ b }, old, data) => b.select(b.ult(old, data), b.add(old, 1), 0),
  DEC: ({ b }, old, data) => b.select(b.or(b.eq(old, 0), b.ugt(old, data)), data, b.sub(old, 1)),
  FADD: addFloats,
  FMIN: extremeFloat('min'),
  FMAX: extremeFloat('max'),
  PK_ADD_F16: packed(addFloats),
  PK_ADD_BF16: packed((on, old, data) => rounded(on, 'add', BFLOAT, old, data)),
};

const SYNONYMS: Readonly<Record<string, string | undefined>> = {
  WRXCHG: 'SWAP',
  CMPST: 'CMPSWAP',
  CMPSTORE: 'CMPSWAP',
  SUB_CLAMP: 'CSUB',
};

/** From what follows `ATOMIC_` or `DS_`, such as `SMIN_X2`, `MIN_I64` or `ADD_F32`, to a key of `UPDATES` and a width. */
export function parseUpdate(spelling: string): { name: string; width: number } {
  const [, stem, kind, bits] = /^(.+?)(?:_NUM)?(?:_([BUIF])(32|64)|_X2)?$/.exec(spelling) ?? [];
  const width = spelling.endsWith('_X2') ? 64 : Number(bits ?? 32);
  if (kind === 'F') return { name: `F${stem}`, width };
  if (stem === 'MIN' || stem === 'MAX') return { name: (kind === 'I' ? 'S' : 'U') + stem, width };
  return { name: SYNONYMS[stem] ?? stem, width };
}
