// Runs the work-items of a workgroup, each as a coroutine. A wave runs alone until it waits at a barrier, and of its lanes
// those run first that are furthest behind. So the lanes that resume together are those that converge.
import { Builder } from '../../core/builder/builder.ts';
import { coroutineOf, END, MOST_INSTANCES, START } from '../../core/coroutine/coroutine.ts';
import { pause, REASON_BITS } from '../../core/coroutine/pause.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { CoreFunction, Note, Table, Value } from '../../core/language/program.ts';
import { explains } from '../explain.ts';
import type { Setting } from '../setting.ts';
import { barrierState, epochs, Meeting, running, runsBackwards, waveCount } from './state.ts';

export interface GroupShape {
  readonly waveSize: number;
  /** In 32 bits. */
  readonly waves: Value;
  /** The lanes of a wave that are switched on, in 64 bits. At least one is. */
  liveLanes(wave: Value): Value;
}

/** One lane of one wave. Those that are not live run too, since machine code can switch them on. */
export interface WorkItem {
  /** Both in 32 bits. */
  readonly wave: Value;
  readonly position: Value;
  /** Its number in the workgroup, in 64 bits. */
  readonly key: Value;
  /** Of its wave. */
  readonly liveLanes: Value;
  readonly live: Value;
}

/** Its value is the number of the work-item whose notes follow. */
export const RESUMES: Note = { section: 'names', label: 'work-item', show: () => undefined };

const ITEMS: Table = { name: 'work-items', fields: 2, capacity: MOST_INSTANCES };
const Item = { site: 0, vote: 1 };
/** The lowest site of the wave's lanes, the lanes that stand there, and whether any stands elsewhere with more to do. */
const WAVES: Table = { name: 'waves', fields: 5, capacity: 32 };
const Wave = { site: 0, present: 1, votes: 2, isSplit: 3, live: 4 };

const reasonAt = (b: Builder, site: Value): Value => b.and(site, 2 ** REASON_BITS - 1);

class Scheduler {
  readonly #b: Builder;
  readonly #setting: Setting;
  readonly #shape: GroupShape;
  readonly #coroutine: CoreFunction;

  constructor(b: Builder, setting: Setting, shape: GroupShape, coroutine: CoreFunction) {
    this.#b = b;
    this.#setting = setting;
    this.#shape = shape;
    this.#coroutine = coroutine;
  }

  #inOrder(count: Value, body: (index: Value) => void): void {
    const b = this.#b;
    const backwards = b.get(runsBackwards);
    b.forRange(0, count, (step) => body(b.select(backwards, b.sub(b.sub(count, step), 1), step)));
  }

  #forEachWave(body: (wave: Value) => void): void {
    this.#inOrder(this.#b.zext(this.#shape.waves, 64), body);
  }

  #forEachLane(wave: Value, body: (lane: Value, item: Value) => void): void {
    const [b, { waveSize }] = [this.#b, this.#shape];
    const first = b.mul(wave, waveSize);
    this.#inOrder(constant(64, waveSize), (lane) => body(lane, b.add(first, lane)));
  }

  #resume(lane: Value, item: Value, site: Value): void {
    const b = this.#b;
    b.set(running.item, b.zext(item, 32));
    b.set(running.lane, b.zext(lane, 32));
    if (explains(this.#setting)) b.note(RESUMES, [item]);
    b.write(ITEMS, item, Item.site, b.zext(b.call(this.#coroutine, item, b.zext(site, 32))[0], 64));
    b.write(ITEMS, item, Item.vote, b.zext(b.get(running.vote), 64));
  }

  /** Runs the lanes at the wave's lowest site, and finds the next. */
  #step(wave: Value): void {
    const b = this.#b;
    const site = b.read(WAVES, wave, Wave.site);
    b.set(running.present, b.read(WAVES, wave, Wave.present));
    b.set(running.votes, b.read(WAVES, wave, Wave.votes));
    const isOrdered = b.and(b.eq(reasonAt(b, site), Meeting.waveBarrier), b.eq(b.read(WAVES, wave, Wave.isSplit), 0));
    b.increment(epochs.betweenLanes, b.zext(isOrdered, 64));
    const [lowest, present, votes, busy] = [END, 0, 0, 0].map((initial) => b.variable(64, initial));
    this.#forEachLane(wave, (lane, item) => {
      b.when(b.eq(b.read(ITEMS, item, Item.site), site), () => this.#resume(lane, item, site));
      const [now, bit] = [b.read(ITEMS, item, Item.site), b.shl(constant(64, 1), lane)];
      b.when(b.ult(now, b.get(lowest)), () => {
        b.set(lowest, now);
        b.set(present, 0);
      });
      b.set(present, b.or(b.get(present), b.select(b.eq(now, b.get(lowest)), bit, 0)));
      b.set(votes, b.or(b.get(votes), b.shl(b.read(ITEMS, item, Item.vote), lane)));
      b.set(busy, b.or(b.get(busy), b.select(b.ult(reasonAt(b, now), Meeting.everyone), bit, 0)));
    });
    b.write(WAVES, wave, Wave.site, b.get(lowest));
    b.write(WAVES, wave, Wave.present, b.get(present));
    b.write(WAVES, wave, Wave.votes, b.and(b.get(votes), b.get(present)));
    b.write(WAVES, wave, Wave.isSplit, b.andNot(b.get(busy), b.get(present)));
  }

  #reasonOf(wave: Value): Value {
    return reasonAt(this.#b, this.#b.read(WAVES, wave, Wave.site));
  }

  /** Returns whether any wave waits at a barrier. */
  #inspectBarrier(): Value {
    const b = this.#b;
    const isAwaited = b.variable(1, FALSE);
    for (const flag of Object.values(barrierState)) b.set(flag, FALSE);
    this.#forEachWave((wave) => {
      const waits = b.eq(this.#reasonOf(wave), Meeting.barrier);
      const missing = b.andNot(b.read(WAVES, wave, Wave.live), b.select(waits, b.read(WAVES, wave, Wave.present), 0));
      const isSplit = b.and(waits, b.ne(b.read(WAVES, wave, Wave.isSplit), 0));
      b.set(isAwaited, b.or(b.get(isAwaited), waits));
      b.set(barrierState.isPartial, b.or(b.get(barrierState.isPartial), b.ne(missing, 0)));
      b.set(barrierState.isDivergent, b.or(b.get(barrierState.isDivergent), isSplit));
    });
    return b.get(isAwaited);
  }

  run(): void {
    const b = this.#b;
    b.set(waveCount, this.#shape.waves);
    this.#forEachWave((wave) => {
      for (const field of [Wave.present, Wave.votes, Wave.isSplit]) b.write(WAVES, wave, field, 0);
      b.write(WAVES, wave, Wave.site, START);
      b.write(WAVES, wave, Wave.live, this.#shape.liveLanes(b.zext(wave, 32)));
      this.#forEachLane(wave, (_, item) => b.write(ITEMS, item, Item.site, START));
    });
    b.loop((end) => {
      b.jumpIf(b.eq(b.read(WAVES, 0, Wave.site), END), end);
      const isAwaited = this.#inspectBarrier();
      b.increment(epochs.betweenWaves);
      this.#forEachWave((wave) =>
        b.when(b.select(isAwaited, b.eq(this.#reasonOf(wave), Meeting.barrier), TRUE), () => {
          b.set(running.wave, b.zext(wave, 32));
          b.increment(epochs.betweenLanes);
          b.loop((stop) => {
            this.#step(wave);
            b.jumpIf(b.uge(this.#reasonOf(wave), Meeting.barrier), stop);
          });
        }),
      );
    });
  }
}

function runningItem(b: Builder): WorkItem {
  const [wave, position] = [b.get(running.wave), b.get(running.lane)];
  const liveLanes = b.read(WAVES, b.zext(wave, 64), Wave.live);
  const live = b.bit(b.lshr(liveLanes, b.zext(position, 64)), 0);
  return { wave, position, key: b.zext(b.get(running.item), 64), liveLanes, live };
}

/** `build` writes what each work-item does, with a builder of its own. No value may pass between the two builders. */
export function runWorkgroup<T>(b: Builder, setting: Setting, shape: GroupShape, build: (b: Builder, item: WorkItem) => T): T {
  const inner = new Builder({ name: 'work-item' });
  inner.function.presets = b.function.presets;
  const built = build(inner, runningItem(inner));
  const body = inner.finish();
  b.function.presets = body.presets;
  new Scheduler(b, setting, shape, coroutineOf(body)).run();
  return built;
}

/** Waits until every work-item is here, and has the first of them do something for all. Only that one gets the results. */
export function once(b: Builder, { key }: WorkItem, action: () => readonly Value[] | void): readonly Value[] {
  let results: readonly Value[] = [];
  const act = (): readonly Value[] => {
    results = action() ?? [];
    return results;
  };
  pause(b, Meeting.everyone);
  const given = b.either(b.eq(key, 0), act, () => results.map(({ width }) => constant(width, 0)));
  pause(b, Meeting.everyone);
  return given;
}
