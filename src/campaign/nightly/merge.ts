// Several stores as one.
import { isDeepStrictEqual } from 'node:util';
import { combine, runsOf } from './history.ts';
import type { Contents, Store } from './store.ts';

/** The order of the sources does not matter, and neither does merging one twice. */
export function mergeInto(store: Store, sources: readonly Contents[]): void {
  const sessions = new Map(store.sessions);
  for (const session of sources.flatMap((source) => [...source.sessions.values()])) {
    if (session.updated > (sessions.get(session.id)?.updated ?? '')) sessions.set(session.id, session);
  }
  const since = runsOf(sessions.values())[0]?.since ?? '';
  for (const finding of sources.flatMap((source) => [...source.findings.values()])) {
    const own = store.findings.get(finding.id);
    if (!isDeepStrictEqual(own, finding)) store.saveFinding(own ? combine(own, finding, since) : finding);
  }
  // Last, so that a merge that stops has marked no unit as done without its findings.
  for (const session of sessions.values()) if (store.sessions.get(session.id) !== session) store.saveSession(session);
}
