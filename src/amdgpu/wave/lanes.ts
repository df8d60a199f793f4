// The lanes of a wave that are followed. The others are switched off on entry, so they have no effect.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, isAllOnes, isZero, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { input, INTEGER, UNIFORM } from '../../model/values/inputs.ts';
import type { Setting } from '../../model/setting.ts';

export interface Lane {
  /** Numbers the lanes that are followed, from 0. */
  readonly index: number;
  /** Tells it from every other lane that runs, in 64 bits. */
  readonly key: Value;
  /** Its place in the wave, in 32 bits. */
  readonly position: Value;
  /** The mask with this lane alone. */
  readonly bit: Value;
  /** Whether it is switched on at entry. */
  readonly live: Value;
}

/** How far `bitOf` looks into the making of a mask. */
const MASK_DEPTH = 5;

export class Lanes {
  readonly #b: Builder;
  readonly waveSize: number;
  readonly all: readonly Lane[];
  /** Every lane of the wave is followed, and its index is its position. */
  readonly whole: boolean;
  readonly entryExec: Value;

  constructor(b: Builder, waveSize: number, all: readonly Lane[]) {
    this.#b = b;
    this.waveSize = waveSize;
    this.all = all;
    this.whole = all.length === waveSize;
    this.entryExec = this.mask((lane) => lane.live);
  }

  /** Has the bits of the lanes for which `holds` does, and no others. */
  mask(holds: (lane: Lane) => Value): Value {
    const b = this.#b;
    if (this.whole) return b.join(this.all.map(holds));
    return this.all.map((lane) => b.select(holds(lane), lane.bit, 0)).reduce((mask, bit) => b.or(mask, bit));
  }

  /** A mask that was just put together is taken apart for free, so that most code never depends on positions. */
  bitOf(mask: Value, lane: Lane, depth = MASK_DEPTH): Value {
    const b = this.#b;
    if (lane.position.bits !== undefined) return b.bit(mask, Number(lane.position.bits));
    if (isZero(mask)) return FALSE;
    if (isAllOnes(mask) || mask === lane.bit) return TRUE;
    if (this.all.some((other) => other.bit === mask)) return FALSE;
    if (depth > 0) {
      const of = (operand: Value): Value => this.bitOf(operand, lane, depth - 1);
      if (mask.op === 'and' || mask.op === 'or' || mask.op === 'xor') return b[mask.op](of(mask.a!), of(mask.b!));
      if (mask.op === 'select') return b.select(mask.a!, of(mask.b!), of(mask.c!));
    }
    return b.ne(b.and(mask, lane.bit), 0);
  }

  /** Whether the mask has a lane that is not followed. */
  exceeds(mask: Value): Value {
    if (this.whole || mask === this.entryExec) return FALSE;
    return this.#b.ne(
      this.#b.andNot(
        mask,
        this.mask(() => TRUE),
      ),
      0,
    );
  }
}

export function laneAt(b: Builder, waveSize: number, index: number, position: Value, live: Value): Lane {
  return { index, key: constant(64, index), position, bit: b.shl(constant(waveSize, 1), b.zext(position, waveSize)), live };
}

/** One lane anywhere, that lane and perhaps a second, or any lanes of the whole wave. */
export type LaneCount = 1 | 2 | 'all';

export function drawLanes(b: Builder, setting: Setting, waveSize: number, count: LaneCount): Lanes {
  if (count === 'all') {
    const drawn = b.not(input(b, setting, 'lanes switched off', waveSize, INTEGER));
    const exec = b.select(b.eq(drawn, 0), constant(waveSize, 1), drawn);
    const lanes = b.split(exec, 1).map((live, index) => laneAt(b, waveSize, index, constant(32, index), live));
    return new Lanes(b, waveSize, lanes);
  }
  const draw = (name: string): Value => b.zext(input(b, setting, name, Math.log2(waveSize), UNIFORM), 32);
  const first = laneAt(b, waveSize, 0, draw('first lane'), TRUE);
  if (count === 1) return new Lanes(b, waveSize, [first]);
  const position = b.xor(first.position, b.umax(draw('second lane'), 1));
  const live = b.ne(input(b, setting, 'second lane is live', 2, UNIFORM), 0);
  return new Lanes(b, waveSize, [first, laneAt(b, waveSize, 1, position, live)]);
}
