// Several stores as one.
import { isDeepStrictEqual } from 'node:util';
import type { Session } from './format.ts';
import { gapsIn } from './gaps.ts';
import { combine } from './history.ts';
import { latestOf, runsOf } from './runs.ts';
import type { Contents, Store } from './store.ts';

/**
 * Shards that arrive together and are a whole run stay together, though one of them would fit a gap in the store's last
 * run. They are marked as if they had begun from copies of the store.
 */
function keepTogether(sessions: Map<string, Session>, store: Store): void {
  const arrivals = [...sessions.values()].filter((session) => store.sessions.get(session.id) !== session);
  const [alone, ...others] = runsOf(arrivals);
  if (!alone || others.length > 0 || gapsIn(alone, arrivals).some(({ cause }) => cause === 'missing')) return;
  const [merged] = runsOf(sessions.values());
  if (alone.sessions.every((session) => merged.sessions.includes(session))) return;
  const after = latestOf(store.sessions.values());
  if (!after || arrivals.some(({ updated }) => updated < after.updated)) return;
  for (const session of arrivals) sessions.set(session.id, { ...session, after: after.id });
}

/** The order of the sources does not matter, and neither does merging one twice. */
export function mergeInto(store: Store, sources: readonly Contents[]): void {
  const sessions = new Map(store.sessions);
  for (const session of sources.flatMap((source) => [...source.sessions.values()])) {
    if (session.updated > (sessions.get(session.id)?.updated ?? '')) sessions.set(session.id, session);
  }
  keepTogether(sessions, store);
  const since = runsOf(sessions.values())[0]?.since ?? '';
  for (const finding of sources.flatMap((source) => [...source.findings.values()])) {
    const own = store.findings.get(finding.id);
    if (!isDeepStrictEqual(own, finding)) store.saveFinding(own ? combine(own, finding, since) : finding);
  }
  // Last, so that a merge that stops has marked no unit as done without its findings.
  for (const session of sessions.values()) if (store.sessions.get(session.id) !== session) store.saveSession(session);
}
