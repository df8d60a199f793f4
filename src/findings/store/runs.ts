// Which sessions make up one run. Shards do not talk to each other and a seed may serve every night, so this is inferred.
// In doubt a shard is left out: a run that is wrongly called whole hides work that was not done.
import type { Session } from './format.ts';
import { earliest } from './history.ts';

export interface Run {
  /** The latest first. */
  readonly sessions: readonly Session[];
  /** What has happened from then on is this run's news. */
  readonly since: string;
}

/** A pause of this length parts one night from the next. */
export const NIGHT_MS = 12 * 3600 * 1000;

/** Sessions that split one piece of work between them, in the order in which they ended. */
type Split = Session[];

function oldestFirst(sessions: Iterable<Session>): Session[] {
  const key = ({ updated, id }: Session): string => `${updated} ${id}`;
  return [...sessions].sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

export const latestOf = (sessions: Iterable<Session>): Session | undefined => oldestFirst(sessions).at(-1);
const startOf = (sessions: readonly Session[]): string => earliest(sessions.map(({ started }) => started));
const endOf = (split: Split): string => split[split.length - 1].updated;

export function isSameShard(a: Pick<Session, 'shard'>, b: Pick<Session, 'shard'>): boolean {
  return a.shard.index === b.shard.index && a.shard.count === b.shard.count;
}

/** `work` is optional, and without it the passes are all that can be compared. */
function workOf({ work, targets }: Session): string {
  return work ?? JSON.stringify(targets.map(({ name, pipelines }) => [name, pipelines.map(({ pipeline }) => pipeline)]));
}

/** `plan` alone would be too strict, as it differs between two machines' copies of one LLVM. */
export function sharesWork(a: Session, b: Session): boolean {
  return a.seed === b.seed && a.shard.count === b.shard.count && (a.plan === b.plan || workOf(a) === workOf(b));
}

/** The split of the same work, unless a night or another run has passed since its end. */
function recentSplit(splits: readonly Split[], session: Session): Split | undefined {
  const split = splits.findLast(([first]) => sharesWork(first, session));
  if (!split) return undefined;
  const end = endOf(split);
  const isOvertaken = splits.some((other) => startOf(other) > end && endOf(other) < session.started);
  return isOvertaken || Date.parse(session.started) - Date.parse(end) >= NIGHT_MS ? undefined : split;
}

/** Those that seemed to fill a gap in `split`, but began with `session`: beside it, or from a copy of the same folder. */
function companionsOf(session: Session, split: Split): Session[] {
  const hasSameOrigin = (other: Session): boolean => session.after !== undefined && other.after === session.after;
  // A folder that is copied every night and never renewed tells nothing.
  const isOriginTelling = !split.some((other) => isSameShard(other, session) && hasSameOrigin(other));
  return split.filter(
    (other) => !isSameShard(other, session) && (other.updated >= session.started || (isOriginTelling && hasSameOrigin(other))),
  );
}

/** From the oldest on, so that a shard stays with the night that it made whole. */
function splitsOf(sessions: Iterable<Session>): Split[] {
  const splits: Split[] = [];
  for (const session of oldestFirst(sessions)) {
    const split = recentSplit(splits, session);
    if (!split) splits.push([session]);
    else if (!split.some((other) => other.finished && isSameShard(other, session))) split.push(session);
    else {
      const companions = companionsOf(session, split);
      splits[splits.indexOf(split)] = split.filter((other) => !companions.includes(other));
      splits.push([...companions, session]);
    }
  }
  return splits.sort((a, b) => Date.parse(endOf(a)) - Date.parse(endOf(b)));
}

/** A shard that began again counts once, though what it found the first time is still news. */
function runOf(sessions: readonly Session[]): Run {
  const isReplaced = (old: Session): boolean => sessions.some((other) => isSameShard(other, old) && other.started > old.updated);
  const [last, ...others] = oldestFirst(sessions).reverse();
  return {
    sessions: [last, ...others.filter((session) => !isReplaced(session))],
    since: earliest(sessions.map(({ since }) => since)),
  };
}

/** The latest first. A run is the shards of one piece of work, with all that ran beside them. */
export function runsOf(sessions: Iterable<Session>): Run[] {
  const groups: Session[][] = [];
  for (const split of splitsOf(sessions).reverse()) {
    const later = groups.at(-1);
    if (later && endOf(split) >= startOf(later)) later.push(...split);
    else groups.push([...split]);
  }
  return groups.map(runOf);
}
