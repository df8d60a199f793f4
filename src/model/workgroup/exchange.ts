// How the lanes of a wave see each other. It is the same for an opcode and for an intrinsic.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { pause } from '../../core/coroutine/pause.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { undefinedIf } from '../outcomes.ts';
import type { Side } from '../setting.ts';
import { barrierState, Meeting, running } from './state.ts';

const MOST_LANES = 64;
const MOST_SHARED = 64;
const OFFERED: Table = { name: 'what lanes offer', fields: 1, capacity: MOST_SHARED * MOST_LANES };

/** Waits for all lanes that will come here together, and gives their mask. In machine code that is the whole wave. */
export function meet(b: Builder): Value {
  pause(b, Meeting.lanes);
  return b.get(running.present);
}

/** The lanes that are here together and have the flag set, in 64 bits. */
export function ballot(b: Builder, flag: Value): Value {
  b.set(running.vote, flag);
  pause(b, Meeting.lanes);
  return b.get(running.votes);
}

function placeOf(b: Builder, position: Value, slot: Value | number): Value {
  const row = typeof slot === 'number' ? constant(32, slot) : b.and(slot, MOST_SHARED - 1);
  return b.zext(b.or(b.mul(row, MOST_LANES), b.and(position, MOST_LANES - 1)), 64);
}

/** Offers values of up to 64 bits to the other lanes, and gives the mask of the lanes that do so. */
export function share(b: Builder, values: readonly Value[]): Value {
  if (values.length > MOST_SHARED) throw new Error(`a lane cannot offer ${values.length} values`);
  // The others may still be reading what was offered before.
  meet(b);
  const position = b.get(running.lane);
  values.forEach((value, slot) => b.write(OFFERED, placeOf(b, position, slot), 0, b.zext(value, 64)));
  return meet(b);
}

/** What the lane at that position offered in the last `share`, in 64 bits. It means nothing if that lane took no part. */
export function sharedBy(b: Builder, position: Value, slot: Value | number): Value {
  return b.read(OFFERED, placeOf(b, position, slot));
}

/** Orders the accesses of the lanes of one wave. */
export function waveBarrier(b: Builder): void {
  pause(b, Meeting.waveBarrier);
}

const sourceHadPartialBarrier = globalVariable(1);

/** The hardware does not wait for work-items that have ended, and programs count on that. A pass may not make them. */
export function barrier(b: Builder, side: Side): void {
  pause(b, Meeting.barrier);
  const [isPartial, isExcused] = [b.get(barrierState.isPartial), b.get(sourceHadPartialBarrier)];
  if (side.role === 'source') b.set(sourceHadPartialBarrier, b.or(isPartial, isExcused));
  const isNew = b.and(b.andNot(isPartial, isExcused), side.role === 'target' ? 1 : 0);
  undefinedIf(b, side, b.or(b.get(barrierState.isDivergent), isNew), 'has a barrier that only some work-items reach');
}
