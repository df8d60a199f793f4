import test from 'ava';
import fc from 'fast-check';
import { noStatistics } from '../findings/statistics.ts';
import { Schedule } from './schedule.ts';

function sessionFor(pipelines, shard = { index: 1, count: 1 }) {
  return { seed: 1, shard, records: pipelines.map(() => ({ done: [], seconds: 0, coverage: noStatistics() })) };
}

test('shards that stop anywhere and resume do every unit once', (t) => {
  const sizes = fc.array(fc.integer({ min: 1, max: 95 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 1, max: 5 }), fc.infiniteStream(fc.boolean()), (programs, count, choices) => {
      const pipelines = programs.map((all) => ({ programs: all, unitPrograms: 10, share: 1 }));
      const done = programs.map(() => new Map());
      for (let index = 1; index <= count; index++) {
        const session = sessionFor(pipelines, { index, count });
        while (!new Schedule(pipelines, session).isExhausted) {
          const schedule = new Schedule(pipelines, session);
          for (let next = schedule.take(() => true); next; next = schedule.take(() => true)) {
            if (!choices.next().value) continue;
            t.false(done[next.task].has(next.unit.number));
            done[next.task].set(next.unit.number, next.unit.programs);
            schedule.complete(next, 1, noStatistics());
          }
        }
      }
      t.deepEqual(
        done.map((units) => [...units.values()].reduce((sum, size) => sum + size, 0)),
        programs,
      );
    }),
    { seed: 1 },
  );
});

test('shares are of time, however long a unit takes', (t) => {
  const pipelines = [3, 1].map((share) => ({ programs: Infinity, unitPrograms: 10, share }));
  const session = sessionFor(pipelines);
  const schedule = new Schedule(pipelines, session);
  for (let unit = 0; unit < 310; unit++) {
    const next = schedule.take(() => true);
    schedule.complete(next, [1, 10][next.task], noStatistics());
  }
  t.deepEqual(
    session.records.map(({ seconds }) => seconds),
    [300, 100],
  );
});
