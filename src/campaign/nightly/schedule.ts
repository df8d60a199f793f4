// Which unit comes next. Time decides how many units of a pipeline run, and never what is in one.
import { addStatistics } from '../fuzz-statistics.ts';
import type { Unit } from '../fuzz-unit.ts';
import type { Coverage, PipelineRecord, Session } from './format.ts';
import type { Pipeline } from './plan.ts';

type Ranges = PipelineRecord['done'];

/** A pipeline that fails this often in a row is given up for the run. */
const MOST_FAILURES = 3;

function withNumber(ranges: Ranges, number: number): Ranges {
  const joined: Ranges = [];
  for (const [from, to] of [...ranges, [number, number + 1]].sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && last[1] >= from) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

export const unitsIn = (ranges: Ranges): number => ranges.reduce((sum, [from, to]) => sum + to - from, 0);

export interface Assignment {
  /** A position in the plan's pipelines. */
  readonly pipeline: number;
  readonly unit: Required<Unit>;
  /** Its position among this shard's units of the pipeline. */
  readonly turn: number;
}

interface Lane {
  readonly pipeline: Pipeline;
  readonly record: PipelineRecord;
  turn: number;
  running: number;
  failures: number;
}

export class Schedule {
  readonly #session: Session;
  readonly #lanes: readonly Lane[];

  constructor(pipelines: readonly Pipeline[], session: Session) {
    const records = session.targets.flatMap((target) => target.pipelines);
    this.#session = session;
    this.#lanes = pipelines.map((pipeline, index) => ({ pipeline, record: records[index], turn: 0, running: 0, failures: 0 }));
  }

  #peek(index: number): Assignment | undefined {
    const lane = this.#lanes[index];
    const { seed, shard } = this.#session;
    const { programs: all, unitPrograms } = lane.pipeline;
    const turn = lane.record.done.find(([from, to]) => from <= lane.turn && lane.turn < to)?.[1] ?? lane.turn;
    // Each pipeline begins at another shard, so that those with few units are spread too.
    const number = turn * shard.count + ((shard.index - 1 + index) % shard.count);
    const programs = Math.min(unitPrograms, all - number * unitPrograms);
    return programs > 0 && lane.failures < MOST_FAILURES
      ? { pipeline: index, turn, unit: { seed, number, programs } }
      : undefined;
  }

  get isExhausted(): boolean {
    return this.#lanes.every((_, index) => this.#peek(index) === undefined);
  }

  /** From the pipeline that is furthest behind its share of the time. */
  take(isWelcome: (pipeline: number) => boolean): Assignment | undefined {
    const spent = ({ pipeline }: Assignment): number => {
      const {
        record: { seconds, done },
        running,
        pipeline: { share },
      } = this.#lanes[pipeline];
      return (seconds + running * (seconds / unitsIn(done) || 1)) / share;
    };
    const share = ({ pipeline }: Assignment): number => this.#lanes[pipeline].pipeline.share;
    const [next] = this.#lanes
      .flatMap((_, index) => (isWelcome(index) && this.#peek(index)) || [])
      .sort((a, b) => spent(a) - spent(b) || share(b) - share(a));
    if (!next) return undefined;
    const lane = this.#lanes[next.pipeline];
    lane.turn = next.turn + 1;
    lane.running++;
    return next;
  }

  complete({ pipeline, turn }: Assignment, seconds: number, coverage: Coverage): void {
    const lane = this.#lanes[pipeline];
    lane.running--;
    if (lane.failures < MOST_FAILURES) lane.failures = 0;
    lane.record.done = withNumber(lane.record.done, turn);
    lane.record.seconds = Number((lane.record.seconds + seconds).toFixed(3));
    addStatistics(lane.record.coverage, coverage);
  }

  /** The unit is left out. Returns whether its pipeline is given up. */
  fail({ pipeline }: Assignment): boolean {
    const lane = this.#lanes[pipeline];
    lane.running--;
    return ++lane.failures >= MOST_FAILURES;
  }

  giveUp(target: string): void {
    for (const lane of this.#lanes) if (lane.pipeline.owner === target) lane.failures = MOST_FAILURES;
  }
}
