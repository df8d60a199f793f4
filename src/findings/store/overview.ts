// What the reports say about a store: its latest run, against all that came before.
import { compareFindings } from '../finding.ts';
import { addStatistics, noStatistics } from '../statistics.ts';
import type { CorpusRecord, Coverage, Session, StoredFinding, Tolerance, Tools } from './format.ts';
import { type Gap, gapsIn } from './gaps.ts';
import { earliest, findingOf, latest, unitsIn } from './history.ts';
import { type Run, runsOf } from './runs.ts';
import type { Contents } from './store.ts';

export type Status = 'new' | 'known' | 'fixed';

export interface Entry {
  readonly finding: StoredFinding;
  readonly status: Status;
  readonly tolerance?: Tolerance;
  /** Whether it failed in this run. One that did not, and is not fixed, could not be replayed. */
  readonly isSeen: boolean;
}

export interface Covered {
  readonly name: string;
  readonly coverage: Coverage;
  /** Of all threads together. */
  seconds: number;
  units: number;
}

export interface TargetOverview extends Covered {
  readonly tools: Tools;
  readonly skipped?: string;
  readonly pipelines: Map<string, Covered>;
}

export interface Totals {
  readonly started: string;
  /** Of the longest shard. */
  readonly seconds: number;
  readonly coverage: Coverage;
  /** How many findings had been seen and not fixed at its end. */
  readonly open: number;
}

export interface Overview extends Totals {
  readonly sessions: readonly Session[];
  /** Why the run is not whole. */
  readonly gaps: readonly Gap[];
  readonly findings: Readonly<Record<Status, readonly Entry[]>>;
  readonly corpus: Omit<CorpusRecord, 'failures'> & {
    readonly failures: readonly (CorpusRecord['failures'][number] & { isNew: boolean })[];
  };
  readonly targets: readonly TargetOverview[];
  readonly problems: Session['problems'];
  /** Oldest first, with this run last. */
  readonly history: readonly Totals[];
}

const RUNS_IN_HISTORY = 60;

/** `*` stands for any text. */
function matches(pattern: string, text: string): boolean {
  const [first, ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return text === pattern;
  let position = first.length;
  for (const part of rest) {
    position = text.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return text.slice(position).endsWith(last);
}

export function toleranceOf(finding: StoredFinding, tolerated: readonly Tolerance[]): Tolerance | undefined {
  const keys = ['id', 'target', 'pass', 'kind', 'class', 'signature'] as const;
  return tolerated.find((entry) =>
    keys.every((key) => entry[key] === undefined || (finding[key] !== undefined && matches(entry[key], finding[key]))),
  );
}

function entriesOf(findings: Iterable<StoredFinding>, { since, sessions }: Run): Overview['findings'] {
  const entries: Record<Status, Entry[]> = { new: [], known: [], fixed: [] };
  const tolerated = sessions.filter(({ seed }) => seed === sessions[0].seed).flatMap((session) => session.tolerated);
  for (const finding of [...findings].sort((a, b) => compareFindings(findingOf(a), findingOf(b)))) {
    const { fixed, returned, firstSeen, lastSeen } = finding;
    const tolerance = toleranceOf(finding, tolerated);
    const statusIfOpen = !tolerance && (returned ?? firstSeen) >= since ? 'new' : 'known';
    const status = fixed === undefined ? statusIfOpen : 'fixed';
    if ((fixed ?? since) >= since) entries[status].push({ finding, status, tolerance, isSeen: lastSeen >= since });
  }
  return entries;
}

function targetsOf({ sessions }: Run): TargetOverview[] {
  const nothing = (name: string): Covered => ({ name, coverage: noStatistics(), seconds: 0, units: 0 });
  const targets = new Map<string, TargetOverview>();
  for (const { name, tools, skipped, pipelines } of sessions.flatMap((session) => session.targets)) {
    const target = targets.get(name) ?? { ...nothing(name), tools, skipped, pipelines: new Map<string, Covered>() };
    targets.set(name, target.skipped !== undefined && skipped === undefined ? { ...target, tools, skipped } : target);
    for (const { pipeline, name: label, coverage, seconds, done } of pipelines) {
      if (!target.pipelines.has(pipeline)) target.pipelines.set(pipeline, nothing(label));
      for (const total of [targets.get(name)!, target.pipelines.get(pipeline)!]) {
        addStatistics(total.coverage, coverage);
        total.seconds += seconds;
        total.units += unitsIn(done);
      }
    }
  }
  return [...targets.values()];
}

function totalsOf(run: Run, findings: readonly StoredFinding[]): Totals {
  const { sessions } = run;
  const coverage = noStatistics();
  for (const target of targetsOf(run)) addStatistics(coverage, target.coverage);
  const end = latest(sessions.map(({ updated }) => updated))!;
  return {
    started: earliest(sessions.map(({ started }) => started)),
    seconds: Math.max(...sessions.map(({ seconds }) => seconds)),
    coverage,
    open: findings.filter(({ firstSeen, fixed }) => firstSeen <= end && (fixed === undefined || fixed > end)).length,
  };
}

/** Undefined if the store holds no run. */
export function overviewOf(store: Contents): Overview | undefined {
  const runs = runsOf(store.sessions.values()).slice(0, RUNS_IN_HISTORY);
  if (runs.length === 0) return undefined;
  const [run] = runs;
  const findings = [...store.findings.values()];
  const history = runs.map((earlier) => totalsOf(earlier, findings)).reverse();
  // A shard that ran twice side by side has replayed its part of the corpus twice.
  const replays = [
    ...new Map(
      run.sessions.toReversed().flatMap(({ shard, corpus }) => (corpus ? [[shard.index, corpus] as const] : [])),
    ).values(),
  ];
  return {
    ...history.at(-1)!,
    sessions: run.sessions,
    gaps: gapsIn(run, [...store.sessions.values()]),
    findings: entriesOf(findings, run),
    corpus: {
      passed: replays.reduce((sum, { passed }) => sum + passed, 0),
      skipped: replays.reduce((sum, { skipped }) => sum + skipped, 0),
      failures: replays.flatMap(({ failures }) => failures).map((failure) => ({ ...failure, isNew: failure.since >= run.since })),
    },
    targets: targetsOf(run),
    problems: run.sessions.flatMap(({ problems }) => problems),
    history,
  };
}

/** The command that ran the shard `own` does not answer for the other shards' gaps. */
export function exitCodeOf({ findings, corpus, problems, coverage, gaps }: Overview, own?: Session['shard']): number {
  if (findings.new.length > 0 || corpus.failures.some(({ isNew }) => isNew)) return 1;
  if (problems.length > 0) return 2;
  const isAnswerable = ({ cause, shards, count }: Gap): boolean =>
    own === undefined || (cause !== 'missing' && count === own.count && shards.includes(own.index));
  return gaps.some(isAnswerable) || coverage.checked + coverage.failures === 0 ? 3 : 0;
}
