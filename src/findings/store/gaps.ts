// The work that a run lacks: shards that are missing, and shards that did not come to their end.
import type { Session } from './format.ts';
import { isSameShard, type Run, sharesWork } from './runs.ts';

export interface Gap {
  /** `interrupted` is by a signal. An `unfinished` shard could not say why: it was killed, has failed or still runs. */
  readonly cause: 'missing' | 'interrupted' | 'unfinished' | 'unreplayed';
  /** Their numbers, from 1. */
  readonly shards: readonly number[];
  readonly count: number;
  readonly message: string;
}

const CAUSES = ['missing', 'interrupted', 'unfinished', 'unreplayed'] as const;

function causeOf(shard: Session['shard'], siblings: readonly Session[]): Gap['cause'] | undefined {
  const attempts = siblings.filter((session) => isSameShard(session, { shard }));
  if (attempts.length === 0) return 'missing';
  const whole = attempts.find(({ finished }) => finished);
  if (whole) return whole.corpus?.unreplayed ? 'unreplayed' : undefined;
  return attempts[0].interrupted ? 'interrupted' : 'unfinished';
}

function explain(cause: Gap['cause'], shards: readonly number[], stored: readonly Session[]): string {
  if (cause === 'unreplayed') return 'not whole: --time was too short to replay the corpus and the earlier findings';
  if (cause === 'interrupted') return 'unfinished: a signal interrupted the work. The same command resumes it';
  if (cause === 'unfinished')
    return 'unfinished: the work still goes on, or a signal or an error cut it short. The same command resumes it';
  const hasLookalike = stored.some(({ shard }) => shard.count > 1 && shards.includes(shard.index));
  return hasLookalike
    ? 'missing. A shard of an earlier run does not count, nor one with another seed, count, target or LLVM'
    : 'not in this folder';
}

function subjectOf(shards: readonly number[], count: number): string {
  if (count === 1) return 'The run is';
  return `Of ${count} shards, ${shards.length === 1 ? `number ${shards[0]} is` : `numbers ${shards.join(', ')} are`}`;
}

function gapsAmong(siblings: readonly Session[], stored: readonly Session[]): Gap[] {
  const { count } = siblings[0].shard;
  const numbers = Array.from({ length: count }, (_, position) => position + 1);
  return CAUSES.flatMap((cause) => {
    const shards = numbers.filter((index) => causeOf({ index, count }, siblings) === cause);
    if (shards.length === 0) return [];
    return [{ cause, shards, count, message: `${subjectOf(shards, count)} ${explain(cause, shards, stored)}.` }];
  });
}

/** `stored` is every session of the folder. Sessions that ran side by side on different work cannot fill each other's gaps. */
export function gapsIn({ sessions }: Run, stored: readonly Session[]): Gap[] {
  const groups: Session[][] = [];
  for (const session of sessions) {
    const siblings = groups.find(([first]) => sharesWork(first, session));
    if (siblings) siblings.push(session);
    else groups.push([session]);
  }
  const gaps = groups.flatMap((siblings) => gapsAmong(siblings, stored));
  return [...new Map(gaps.map((gap) => [gap.message, gap])).values()];
}
