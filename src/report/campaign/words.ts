// What every form of the nightly report says in the same words.
import type { StoredFinding, Tools } from '../../findings/store/format.ts';
import type { Covered, Entry, Overview, TargetOverview } from '../../findings/store/overview.ts';
import { percent, counted } from '../terminal.ts';

export const grouped = (count: number): string => Math.round(count).toLocaleString('en-US');
export const spellTime = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

export function spellDuration(seconds: number): string {
  if (seconds < 120) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Number((seconds / 3600).toFixed(1))} h`;
}

export function spellTools({ llvm, refute, node }: Tools): string {
  return [llvm && `LLVM ${llvm}`, `refute ${refute}`, `Node ${node}`].filter(Boolean).join(', ');
}

export function headline({ findings, corpus, gaps }: Overview): string {
  const regressions = corpus.failures.filter(({ isNew }) => isNew).length;
  const parts = [counted(findings.new.length, 'new finding'), `${findings.fixed.length} fixed`, `${findings.known.length} known`];
  if (regressions > 0) parts.push(`${counted(regressions, 'new failure')} in the corpus`);
  if (gaps.length > 0) parts.push('in an incomplete run');
  return parts.join(', ');
}

export function describeRun({ started, seconds, coverage, sessions, corpus }: Overview): string {
  const seeds = [...new Set(sessions.map(({ seed }) => seed))];
  const { count } = sessions[0].shard;
  const present = new Set(sessions.filter(({ shard }) => shard.count === count).map(({ shard }) => shard.index)).size;
  const shards = present < count ? `${present} of ${count} shards` : `${count} shards`;
  const cases = corpus.passed + corpus.failures.length;
  return (
    `${spellTime(started)}, ${seeds.length === 1 ? 'seed' : 'seeds'} ${seeds.join(', ')}${count > 1 ? `, ${shards}` : ''}: ` +
    `${counted(coverage.programs, 'program')} in ${spellDuration(seconds)}, ${counted(coverage.checked, 'change')} checked.` +
    (cases > 0 ? ` ${corpus.passed} of ${counted(cases, 'corpus case')} passed.` : '') +
    (corpus.skipped > 0 ? ` ${counted(corpus.skipped, 'case')} skipped for want of their LLVM.` : '')
  );
}

/** All that went wrong with the run itself, and the corpus cases that fail. */
export function warningsOf({ gaps, problems, corpus }: Overview): string[] {
  return [
    ...gaps.map(({ message }) => message),
    ...problems.map(({ target, message, count }) => `${target}: ${message}${count > 1 ? ` (${count} times)` : ''}.`),
    ...corpus.failures.map(
      ({ file, expected, got, isNew, since }) =>
        `${file} should be ${expected}, and is ${got} (${isNew ? 'new' : `since ${spellTime(since)}`}).`,
    ),
  ];
}

export const titleOf = ({ kind, pass }: StoredFinding): string => `${kind} in ${pass}`;

export function remarkOn({ finding, status, tolerance, isSeen }: Entry): string | undefined {
  if (status === 'fixed') return undefined;
  if (!isSeen) return 'not replayed';
  if (tolerance) return 'tolerated';
  return status === 'new' && finding.returned !== undefined ? 'back after a fix' : undefined;
}

export const COVERAGE_HEADINGS = ['Time', 'Programs', 'Pass fired', 'Changes checked', 'Defined inputs'];

export function coverageCells({ seconds, coverage: { programs, changed, checked, inputs, defined } }: Covered): string[] {
  const share = (part: number, whole: number): string => (whole === 0 ? '-' : percent(part, whole));
  return [spellDuration(seconds), grouped(programs), share(changed, programs), share(checked, changed), share(defined, inputs)];
}

export function llvmOf({ tools, skipped }: TargetOverview): string {
  return skipped === undefined ? (tools.llvm ?? '-') : 'skipped';
}

/** Why programs were not checked, the commonest cause first. */
export function obstaclesOf({ coverage }: Covered): [cause: string, count: number][] {
  return Object.entries(coverage.obstacles).sort((a, b) => b[1] - a[1]);
}
