// The lanes of a wave that are followed. Either they are few, and the others are switched off on entry and have no effect.
// Or the code is lowered for one lane that stands for each in turn, and meets the others where it needs them.
import { ballot } from '../../model/workgroup/exchange.ts';
import { once, type WorkItem } from '../../model/workgroup/schedule.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, isAllOnes, isZero, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import type { Setting } from '../../model/setting.ts';

export interface Lane {
  /** Numbers the lanes that are followed, from 0. */
  readonly index: number;
  /** Tells it from every other lane that runs, in 64 bits. */
  readonly key: Value;
  /** Lanes that share this get the same inputs. Without it, `key` is used. */
  readonly inputKey?: Value;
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
  /** Every lane runs, as a coroutine. `all` then has only the one that is running. */
  readonly whole: boolean;
  readonly item: WorkItem | undefined;
  /** They are a kernel's whole workgroup, and not just some of its waves. */
  readonly areLaunched: boolean;
  readonly entryExec: Value;

  constructor(b: Builder, waveSize: number, all: readonly Lane[], item?: WorkItem, areLaunched = false) {
    this.#b = b;
    this.waveSize = waveSize;
    this.all = all;
    this.whole = item !== undefined;
    this.item = item;
    this.areLaunched = areLaunched;
    this.entryExec = item ? b.zext(item.liveLanes, waveSize) : this.mask((lane) => lane.live);
  }

  /** For what concerns all lanes together, such as comparing memory. Its results are only for a later call of this. */
  once(action: () => readonly Value[] | void): readonly Value[] {
    return this.item ? once(this.#b, this.item, action) : (action() ?? []);
  }

  /** The keys of an input that differs by lane, or with no lane by wave. Few lanes have ports of their own. */
  keysOf(lane?: Lane): Value[] {
    return this.item ? [lane?.inputKey ?? lane?.key ?? this.#b.zext(this.item.wave, 64)] : [];
  }

  /** Has the bits of the lanes for which `holds` does, and no others. */
  mask(holds: (lane: Lane) => Value): Value {
    const b = this.#b;
    if (this.whole) return b.zext(ballot(b, holds(this.all[0])), this.waveSize);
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

export function lanesOfItem(b: Builder, waveSize: number, item: WorkItem, areLaunched: boolean, areAlike = FALSE): Lanes {
  const lane = {
    ...laneAt(b, waveSize, 0, item.position, item.live),
    key: item.key,
    inputKey: b.select(areAlike, constant(64, 0), item.key),
  };
  return new Lanes(b, waveSize, [lane], item, areLaunched);
}

/** One lane anywhere, that lane and perhaps a second, or all lanes of one or more waves. */
export type LaneCount = 1 | 2 | 'all';

export function drawFewLanes(b: Builder, setting: Setting, waveSize: number, count: 1 | 2): Lanes {
  const draw = (name: string): Value => b.zext(input(b, setting, name, Math.log2(waveSize), UNIFORM), 32);
  const first = laneAt(b, waveSize, 0, draw('first lane'), TRUE);
  if (count === 1) return new Lanes(b, waveSize, [first]);
  const position = b.xor(first.position, b.umax(draw('second lane'), 1));
  const live = b.ne(input(b, setting, 'second lane is live', 2, UNIFORM), 0);
  return new Lanes(b, waveSize, [first, laneAt(b, waveSize, 1, position, live)]);
}
