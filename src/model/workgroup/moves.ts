// The patterns in which AMDGPU moves values between the lanes of a wave. An opcode and its intrinsic use the same one.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { Unsupported } from '../../support/errors.ts';
import { share, sharedBy } from './exchange.ts';

export interface PlaceInWave {
  /** Of the lane, in 32 bits. */
  readonly position: Value;
  /** 32 or 64. */
  readonly size: number;
  /** Of the GPU, as 9 for gfx942. */
  readonly generation: number;
}

/** Where one lane takes its value from. */
export interface Route {
  readonly from: Value;
  /** Whether there is such a lane. By default there is. */
  readonly exists?: Value;
  /** Whether the lane takes part at all. By default it does. */
  readonly enabled?: Value;
  /** A lane that is switched off gives what its register holds. */
  readonly readsInactive?: boolean;
  /** With no lane to take from, the destination stays as it is. Otherwise the value is zero. */
  readonly keepsOld?: boolean;
}

export interface Moved {
  readonly values: Value[];
  readonly writes: Value;
  /** The lane that it reads is not running this code, so the values are not known. Never in machine code. */
  readonly isUnknown: Value;
}

const hasLane = (b: Builder, mask: Value, position: Value): Value => b.bit(b.lshr(mask, b.zext(position, 64)), 0);

/** Each of the values has at most 64 bits. */
export function move(b: Builder, route: Route, isActive: Value, values: readonly Value[]): Moved {
  const { from, exists = TRUE, enabled = TRUE, readsInactive, keepsOld } = route;
  const isHere = hasLane(b, share(b, [isActive, ...values]), from);
  const isValid = b.and(exists, readsInactive ? TRUE : b.and(isHere, b.bit(sharedBy(b, from, 0), 0)));
  return {
    values: values.map(({ width }, index) => b.select(b.and(isValid, isHere), b.zext(sharedBy(b, from, index + 1), width), 0)),
    writes: b.and(enabled, keepsOld ? isValid : TRUE),
    isUnknown: readsInactive ? b.andNot(exists, isHere) : FALSE,
  };
}

const NO_LANE = 64;

/** A route that is fixed for each position. */
function tabulated(b: Builder, { position, size }: PlaceInWave, sourceOf: (position: number) => number | undefined): Route {
  const sources = Array.from({ length: size }, (_, lane) => constant(8, sourceOf(lane) ?? NO_LANE));
  const eighth = b.lshr(position, 3);
  const word = b.split(b.join(sources), 64).reduce((otherwise, part, index) => b.select(b.eq(eighth, index), part, otherwise));
  const from = b.and(b.zext(b.lshr(word, b.zext(b.shl(b.and(position, 7), 3), 64)), 32), 0xff);
  return { from, exists: b.ne(from, NO_LANE) };
}

const withinQuad = (position: number, selectors: number): number => (position & ~3) | ((selectors >> (2 * (position & 3))) & 3);

/** The lane that `dpp_ctrl` makes the given one read, if there is one. */
function dppSource(control: number, position: number, waveSize: number): number | undefined {
  const [row, column, amount] = [position & ~15, position & 15, control & 15];
  if (control <= 0xff) return withinQuad(position, control);
  switch (control & ~15) {
    case 0x100:
      return column + amount < 16 ? position + amount : undefined;
    case 0x110:
      return column >= amount ? position - amount : undefined;
    case 0x120:
      return row | ((column - amount) & 15);
    case 0x150:
      return row | amount;
    case 0x160:
      return position ^ amount;
  }
  switch (control) {
    case 0x130:
      return position + 1 < waveSize ? position + 1 : undefined;
    case 0x134:
      return (position + 1) % waveSize;
    case 0x138:
      return position > 0 ? position - 1 : undefined;
    case 0x13c:
      return (position + waveSize - 1) % waveSize;
    case 0x140:
      return position ^ 15;
    case 0x141:
      return position ^ 7;
    case 0x142:
      return row > 0 ? row - 1 : undefined;
    case 0x143:
      return position >= 32 ? 31 : undefined;
  }
  throw new Unsupported(`DPP control 0x${control.toString(16)}`);
}

/** `controls` are `dpp_ctrl`, `row_mask`, `bank_mask` and `bound_ctrl`. */
export function dppRoute(b: Builder, wave: PlaceInWave, [control, rowMask, bankMask, readsZero]: readonly number[]): Route {
  const allows = (mask: number, shift: number): Value =>
    (mask & 15) === 15 ? TRUE : b.bit(b.lshr(constant(32, mask), b.and(b.lshr(wave.position, shift), 3)), 0);
  const enabled = b.and(allows(rowMask, 4), allows(bankMask, 2));
  return { ...tabulated(b, wave, (lane) => dppSource(control, lane, wave.size)), enabled, keepsOld: readsZero === 0 };
}

/** Three bits for each lane of a group of eight. */
export function dpp8Route(b: Builder, wave: PlaceInWave, selectors: number): Route {
  return tabulated(b, wave, (lane) => (lane & ~7) | ((selectors >> (3 * (lane & 7))) & 7));
}

export function swizzleRoute(b: Builder, wave: PlaceInWave, pattern: number): Route {
  if (pattern >= 0xc000) throw new Unsupported('a swizzle with a rotation or an FFT pattern');
  const [and, or, xor] = [pattern & 31, (pattern >> 5) & 31, (pattern >> 10) & 31];
  return tabulated(b, wave, (lane) => (pattern & 0x8000 ? withinQuad(lane, pattern) : (lane & 32) | (((lane & and) | or) ^ xor)));
}

/** The lane that the byte address of a permutation names. On gfx10 and gfx11 each half of a wave of 64 is on its own. */
function addressedLane(b: Builder, { position, size, generation }: PlaceInWave, address: Value): Value {
  const span = generation === 10 || generation === 11 ? 32 : size;
  return b.or(b.and(position, -span), b.and(b.lshr(address, 2), span - 1));
}

export const backwardRoute = (b: Builder, wave: PlaceInWave, address: Value): Route => ({
  from: addressedLane(b, wave, address),
});

/** Each active lane names the one that it sends to. Of several senders, the highest wins. */
export function forwardRoute(b: Builder, wave: PlaceInWave, address: Value, isActive: Value): Route {
  const present = share(b, [b.select(isActive, addressedLane(b, wave, address), NO_LANE)]);
  const sender = b.variable(32, NO_LANE);
  b.forRange(0, constant(32, wave.size), (other) => {
    const sendsHere = b.and(hasLane(b, present, other), b.eq(b.zext(sharedBy(b, other, 0), 32), wave.position));
    b.set(sender, b.select(sendsHere, other, b.get(sender)));
  });
  return { from: b.get(sender), exists: b.ne(b.get(sender), NO_LANE) };
}

/** What `fi` and `bound_ctrl` say of a lane that is switched off. */
export interface Bounds {
  readonly readsInactive: boolean;
  readonly keepsOld: boolean;
}

/** `column` is a lane of the same row of sixteen, or of the neighbouring row if the route `crosses`. */
export function rowRoute(b: Builder, { position }: PlaceInWave, crosses: boolean, column: Value, bounds: Bounds): Route {
  return { ...bounds, from: b.or(b.xor(b.and(position, ~15), crosses ? 16 : 0), b.and(column, 15)) };
}

/** Two dwords have four bits for each lane of a row. */
export function selectedColumn(b: Builder, { position }: PlaceInWave, low: Value, high: Value): Value {
  return b.zext(b.lshr(b.concat(high, low), b.zext(b.shl(b.and(position, 15), 2), 64)), 32);
}

export function otherHalfRoute(b: Builder, { position, size }: PlaceInWave): Route {
  return { from: b.xor(position, size === 64 ? 32 : 0), readsInactive: true };
}

/**
 * The lanes of the first register that have the bit `distance` trade places with those of the second that lack it. So a lane
 * sends and receives only one of the two, which is the first if it `tradesFirst`.
 */
export function swapRoute(
  b: Builder,
  { position }: PlaceInWave,
  distance: number,
  bounds: Bounds,
): Route & { tradesFirst: Value } {
  return { ...bounds, from: b.xor(position, distance), tradesFirst: b.ne(b.and(position, distance), 0) };
}

/** The lowest lane of the mask, or lane 0. */
export const firstLane = (b: Builder, mask: Value): Value => b.and(b.zext(b.count('ctz', mask), 32), mask.width - 1);

/** Combines the values of the lanes that are here, from the lowest up. */
export function reduceOverLanes(b: Builder, value: Value, combine: (sum: Value, next: Value) => Value): Value {
  const left = b.variable(64, share(b, [value]));
  const next = (): Value => {
    const mask = b.get(left);
    b.set(left, b.and(mask, b.sub(mask, 1)));
    return b.zext(sharedBy(b, firstLane(b, mask), 0), value.width);
  };
  const sum = b.variable(value.width, next());
  b.loop((end) => {
    b.jumpIf(b.eq(b.get(left), 0), end);
    b.set(sum, combine(b.get(sum), next()));
  });
  return b.get(sum);
}
