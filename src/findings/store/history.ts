// What becomes of a finding over many runs.
import { compareFindings, type Finding } from '../finding.ts';
import type { Fault, PipelineRecord, StoredFinding } from './format.ts';
import { inputPathOf } from './ids.ts';

export const earliest = (times: readonly string[]): string => times.reduce((a, b) => (a < b ? a : b));
export const latest = (times: readonly (string | undefined)[]): string | undefined =>
  times
    .filter((time) => time !== undefined)
    .sort()
    .at(-1);

export const unitsIn = (ranges: PipelineRecord['done']): number => ranges.reduce((sum, [from, to]) => sum + to - from, 0);

/** A store has its own names for two fields, and no use for two others. */
export function faultOf({ knownClass, counterexample, file: _file, replay: _replay, ...rest }: Finding): Fault {
  return { ...rest, operations: [...rest.operations], class: knownClass, witness: counterexample as Fault['witness'] };
}

export function findingOf(stored: Fault & Pick<StoredFinding, 'id' | 'replay'>): Finding {
  const { class: knownClass, witness: counterexample, operations = [], ...rest } = stored;
  return { ...rest, knownClass, counterexample, operations, file: inputPathOf(stored) } as Finding;
}

/**
 * Two records of one finding as one, the same in either order. The example is the best of those that have failed since the
 * run began, because an older one may fail no longer.
 */
export function combine(a: StoredFinding, b: StoredFinding, since: string): StoredFinding {
  const fails = ({ fixed, lastSeen }: StoredFinding): boolean => fixed === undefined && lastSeen >= since;
  const changed = ({ fixed, lastSeen }: StoredFinding): number => Date.parse(fixed ?? lastSeen);
  const order =
    Number(fails(b)) - Number(fails(a)) ||
    (fails(a) ? 0 : changed(b) - changed(a)) ||
    compareFindings(findingOf(a), findingOf(b));
  const [kept, other] = order <= 0 ? [a, b] : [b, a];
  // Within one run, a fault whose example passes and which then shows on another input was never fixed.
  const isBack = fails(kept) && other.fixed !== undefined && other.fixed < since;
  return {
    ...kept,
    firstSeen: earliest([a.firstSeen, b.firstSeen]),
    lastSeen: latest([a.lastSeen, b.lastSeen])!,
    returned: latest([a.returned, b.returned, isBack ? kept.lastSeen : undefined]),
  };
}
