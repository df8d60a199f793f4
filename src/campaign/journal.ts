// The record of the session that is under way. A unit's findings are on disk before the unit counts as done.
import { randomBytes } from 'node:crypto';
import type { CheckOptions } from '../compare/comparison.ts';
import { replayWords } from '../findings/subjects/soundness.ts';
import { compareFindings, type Finding } from '../findings/finding.ts';
import { noStatistics } from '../findings/statistics.ts';
import { SEARCH_INPUTS } from './units/unit.ts';
import type { Ledger, Shard, TaskRecord } from './ledger.ts';
import type { Fault, Session, StoredFinding } from '../findings/store/format.ts';
import { combine, faultOf, findingOf } from '../findings/store/history.ts';
import { hashOf, idOf, inputPathOf, now } from '../findings/store/ids.ts';
import type { Pipeline, Plan } from './plan/plan.ts';
import { isSameShard, latestOf, NIGHT_MS, runsOf } from '../findings/store/runs.ts';
import type { Store } from '../findings/store/store.ts';

const MOST_PROBLEMS = 100;
/** Samples grow apart as a run goes on, so that a night has some hundreds. */
const SAMPLE_GAP = 1 / 100;

export function checkOf({ target: { check } }: Pipeline, seed: number): CheckOptions {
  return { ...check, inputs: check?.inputs ?? SEARCH_INPUTS, seed };
}

/** The date and a count, on which shards agree without talking to each other. */
function seedOfToday(earlier: readonly Session[], shard: Shard): number {
  const used = earlier
    .filter((other) => other.shard.count !== shard.count || other.shard.index === shard.index)
    .map(({ seed }) => seed);
  let seed = Number(now().slice(0, 10).replaceAll('-', '')) * 100;
  while (used.includes(seed)) seed++;
  return seed;
}

/** What the shards of one run must agree on. Where a machine keeps its LLVM is not part of it. */
function workOf({ pipelines }: Plan): string {
  const parts = pipelines.map(({ owner, key, tools, target: { seeds, check }, programs, unitPrograms }) => [
    [owner, key, tools.refute, tools.llvm, check, programs, unitPrograms],
    seeds?.map(({ text }) => hashOf(text, 16)),
  ]);
  return hashOf(JSON.stringify(parts), 16);
}

/** In the latest run, or in the one before if other shards have begun the latest without this one. */
function lastSessionOf(shard: Shard, store: Store): Session | undefined {
  const [latest = [], before = []] = runsOf(store.sessions.values()).map(({ sessions }) => sessions);
  const candidates = latest[0]?.shard.count === shard.count ? [...latest, ...before] : latest;
  return candidates.find((session) => isSameShard(session, { shard }));
}

function newSession(plan: Plan, seed: number, shard: Shard, since?: string): Session {
  const started = now();
  return {
    id: `${started.replace(/[-:.]/g, '')}-${randomBytes(4).toString('hex')}`,
    seed,
    shard,
    plan: plan.fingerprint,
    work: workOf(plan),
    since: since ?? started,
    started,
    updated: started,
    finished: false,
    seconds: 0,
    tolerated: [],
    targets: plan.targets.map(({ name, tools, skipped, pipelines }) => ({
      name,
      tools,
      skipped,
      pipelines: pipelines.map((pipeline) => ({
        pipeline: pipeline.key,
        name: pipeline.name,
        done: [],
        seconds: 0,
        coverage: noStatistics(),
      })),
    })),
    timeline: [],
    found: {},
    problems: [],
  };
}

export class Journal implements Ledger {
  readonly store: Store;
  readonly session: Session;
  readonly records: readonly TaskRecord[];
  readonly isResumable = true;
  readonly #pipelines: readonly Pipeline[];
  readonly #warn: (message: string) => void;

  /** Resumes this shard's unfinished session if the plan is the same, and otherwise begins one. */
  constructor(store: Store, plan: Plan, shard: Shard, warn: (message: string) => void) {
    const last = lastSessionOf(shard, store);
    const open = last?.finished === false ? last : undefined;
    // What is left of last night's time would not fill tonight.
    const isRecent = open && (plan.seconds === Infinity || Date.now() - Date.parse(open.updated) < NIGHT_MS);
    const resumes = isRecent && open.plan === plan.fingerprint && open.seed === (plan.seed ?? open.seed);
    if (resumes) warn(`resuming the run of ${open.started}`);
    else if (open)
      warn(
        `the run of ${open.started} is unfinished, but ${isRecent ? 'had other targets, tools or seeds' : 'too old to resume'}. Its findings count for this one`,
      );
    this.store = store;
    this.session = resumes
      ? open
      : newSession(plan, plan.seed ?? plan.newSeed ?? seedOfToday([...store.sessions.values()], shard), shard, open?.since);
    // The units that had problems are tried again.
    this.session.problems = this.session.problems.filter(({ target }) => target === 'replay');
    this.session.tolerated = plan.tolerated;
    this.session.after = latestOf(store.sessions.values())?.id;
    this.session.interrupted = undefined;
    this.records = this.session.targets.flatMap(({ pipelines }) => pipelines);
    this.#pipelines = plan.pipelines;
    this.#warn = warn;
    this.save();
  }

  get seed(): number {
    return this.session.seed;
  }

  get shard(): Shard {
    return this.session.shard;
  }

  get seconds(): number {
    return this.session.seconds;
  }

  set seconds(seconds: number) {
    this.session.seconds = seconds;
  }

  save(): void {
    const { timeline, seconds, targets } = this.session;
    const programs = targets.flatMap(({ pipelines }) => pipelines).reduce((sum, { coverage }) => sum + coverage.programs, 0);
    const [previous, last] = timeline.slice(-2);
    if (last && last[0] - previous[0] < seconds * SAMPLE_GAP) timeline.pop();
    if (programs > (timeline.at(-1)?.[1] ?? 0)) timeline.push([seconds, programs]);
    this.session.updated = now();
    this.store.saveSession(this.session);
  }

  #record(pipeline: Pipeline, fault: Fault, check: CheckOptions): StoredFinding {
    const [id, time] = [idOf(pipeline.owner, fault.signature), now()];
    const replay = replayWords(pipeline.subject, inputPathOf({ ...fault, id }), check);
    return {
      ...fault,
      id,
      target: pipeline.owner,
      pipeline: pipeline.key,
      seed: check.seed!,
      replay,
      tools: pipeline.tools,
      firstSeen: time,
      lastSeen: time,
      fixed: undefined,
    };
  }

  findingsOf(task: number): Finding[] {
    const { owner, key } = this.#pipelines[task];
    const failsNow = ({ fixed, lastSeen }: StoredFinding): boolean => fixed === undefined && lastSeen >= this.session.since;
    return [...this.store.findings.values()]
      .filter((finding) => finding.target === owner && finding.pipeline === key && failsNow(finding))
      .map(findingOf)
      .sort(compareFindings);
  }

  /** A finding keeps its identity when another release of refute, or of LLVM, gives its example another signature. */
  #underStoredName({ owner }: Pipeline, fault: Fault): Fault & Pick<StoredFinding, 'presentSignature'> {
    const { findings } = this.store;
    const [elder] = [...findings.values()]
      .filter((stored) => stored.target === owner && stored.presentSignature === fault.signature && stored.class === fault.class)
      .sort((a, b) => Number(a.fixed !== undefined) - Number(b.fixed !== undefined) || a.id.localeCompare(b.id));
    const isStored = findings.has(idOf(owner, fault.signature));
    return elder && !isStored ? { ...fault, signature: elder.signature, presentSignature: fault.signature } : fault;
  }

  /** It is news if the store had it as fixed, or not at all. */
  addFinding(task: number, found: Finding): boolean {
    const pipeline = this.#pipelines[task];
    const { since, started, seed } = this.session;
    const sighting = this.#record(pipeline, this.#underStoredName(pipeline, faultOf(found)), checkOf(pipeline, seed));
    const own = this.store.findings.get(sighting.id);
    let finding = own ? combine(own, sighting, since) : sighting;
    // Users may have reported an earlier run's example, so it stays for as long as it is not shown to be fixed.
    if (own && own.firstSeen < started && own.fixed === undefined) finding = { ...own, lastSeen: sighting.lastSeen };
    this.store.saveFinding(finding);
    this.session.found[finding.id] ??= this.session.seconds;
    return !own || own.returned !== finding.returned;
  }

  addProblem(task: number, message: string): void {
    this.problem(this.#pipelines[task].owner, message);
  }

  /** A stored example still fails, with this many inputs. */
  confirm(pipeline: Pipeline, finding: StoredFinding, inputs: number): void {
    const fresh = this.#record(pipeline, finding, { ...checkOf(pipeline, finding.seed), inputs });
    this.store.saveFinding({
      ...fresh,
      firstSeen: finding.firstSeen,
      returned: finding.fixed === undefined ? finding.returned : fresh.lastSeen,
    });
  }

  /** If the corpus case failed in the last run that replayed the corpus. */
  failingSince(file: string): string | undefined {
    const others = [...this.store.sessions.values()].filter(({ corpus, updated }) => corpus && updated < this.session.since);
    return runsOf(others)[0]
      ?.sessions.flatMap(({ corpus }) => corpus!.failures)
      .find((failure) => failure.file === file)?.since;
  }

  problem(target: string, message: string): void {
    const { problems } = this.session;
    const same = problems.find((problem) => problem.target === target && problem.message === message);
    if (same) same.count++;
    else if (problems.length < MOST_PROBLEMS) {
      problems.push({ target, message, count: 1 });
      this.#warn(`${target}: ${message}`);
    }
  }
}
