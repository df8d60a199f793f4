// A straggler is an access that a barrier should have waited for, and that is still in flight beyond it. In a whole workgroup
// every later access is known, so it is a fault only if another wave then meets it.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { mismatch, Reason } from '../../model/outcomes.ts';
import { epochs, running } from '../../model/workgroup/state.ts';
import { Duty } from './duties.ts';

/** The duties that one wait does together. */
const COUNTERS = [Duty.globalReads | Duty.globalWritesAsLoads, Duty.globalWrites, Duty.ldsReads | Duty.ldsWrites];

/** Counts the target's accesses. */
const clock = globalVariable(64);

/** By queue, which is a work-item and a counter. Its accesses after `from` and up to `to` are stragglers once `epoch` is over. */
const QUEUES: Table = { name: 'accesses in flight', fields: 4 };
const Queue = { waitedAt: 0, from: 1, to: 2, epoch: 3 };
/** By dword: its last read and its last write. Each has the time, the queue, the wave, and a bit for each of its bytes. */
const USES: Table = { name: 'last uses of dwords', fields: 8 };
const Use = { time: 0, queue: 1, wave: 2, bytes: 3 };
const [READ, WRITE] = [0, 4];

const RACE = mismatch(Reason.moreDefined, 'passes a barrier without waiting for an access, which another wave then meets');

const queueOf = (b: Builder, item: Value, counter: Value | number): Value => b.add(b.mul(item, COUNTERS.length), counter);

export function noteWait(b: Builder, item: Value, done: number): void {
  COUNTERS.forEach((duties, counter) => {
    if (duties & done) b.write(QUEUES, queueOf(b, item, counter), Queue.waitedAt, b.get(clock));
  });
}

/** `neglected` are the duties that the work-item has open, although the barrier asks for them. */
export function noteBarrier(b: Builder, item: Value, neglected: Value): void {
  COUNTERS.forEach((duties, counter) => {
    const queue = queueOf(b, item, counter);
    b.write(QUEUES, queue, Queue.epoch, b.get(epochs.betweenWaves));
    b.write(QUEUES, queue, Queue.from, b.read(QUEUES, queue, Queue.waitedAt));
    b.write(QUEUES, queue, Queue.to, b.select(b.eq(b.and(neglected, duties), 0), constant(64, 0), b.get(clock)));
  });
}

const noteUse = routine({ name: 'watchForStragglers', parameters: [64, 64, 64, 64, 1, 1] }, (b, item, left, ...access) => {
  const [address, size, inLds, writes] = access;
  const counter = b.select(inLds, constant(64, 2), b.zext(b.ne(b.and(left, COUNTERS[1]), 0), 64));
  const [wave, end] = [b.zext(b.get(running.wave), 64), b.add(address, size)];
  b.increment(clock);
  b.forRange(b.lshr(address, 2), b.lshr(b.add(end, 3), 2), (dword) => {
    const [key, start] = [b.add(b.shl(dword, 1), b.zext(inLds, 64)), b.shl(dword, 2)];
    const upTo = (place: Value): Value => b.not(b.shl(constant(64, -1), b.umin(b.sub(b.umax(place, start), start), 4)));
    const bytes = b.andNot(upTo(end), upTo(address));
    const meets = (use: number): Value => {
      const [time, queue, user, used] = Object.values(Use).map((field) => b.read(USES, key, use + field));
      const isLate = b.and(b.ugt(time, b.read(QUEUES, queue, Queue.from)), b.ule(time, b.read(QUEUES, queue, Queue.to)));
      const isBeyond = b.ugt(b.get(epochs.betweenWaves), b.read(QUEUES, queue, Queue.epoch));
      return b.all(isLate, isBeyond, b.ne(user, wave), b.ne(b.and(used, bytes), 0));
    };
    b.trapIf(b.or(meets(WRITE), b.and(writes, meets(READ))), RACE);
    const record = (use: number) => (): void =>
      [b.get(clock), queueOf(b, item, counter), wave, bytes].forEach((value, field) => b.write(USES, key, use + field, value));
    b.when(writes, record(WRITE), record(READ));
  });
});

export interface WatchedAccess {
  readonly address: Value;
  readonly size: number;
  readonly inLds: Value;
  readonly writes: boolean;
  /** The duties that it leaves. */
  readonly left: Value;
}

export function watchForStragglers(b: Builder, item: Value, { address, size, inLds, writes, left }: WatchedAccess): void {
  const place = b.select(inLds, b.zext(b.zext(address, 32), 64), b.zext(address, 64));
  b.call(noteUse(), item, left, place, size, inLds, Number(writes));
}
