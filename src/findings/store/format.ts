// Format 1 of a store, as docs/store.md describes it. Folders in this format must stay readable for good, so nothing here
// refers to refute's own types. A field may be added if it is optional; any other change needs a new format.
import { z } from 'zod';
import { idOf } from './ids.ts';

export const FORMAT = 1;

const count = z.int().nonnegative();
const seconds = z.number().nonnegative();
/** In UTC and of one length, so that times compare as text. */
const time = z.iso.datetime({ precision: 3 });
const language = z.enum(['llvm', 'mir']);
const lines = z.array(z.object({ label: z.string(), text: z.string(), at: z.string().optional() }));
const tools = z.object({ refute: z.string(), node: z.string(), llvm: z.string().optional() });
const findingId = z.string().regex(/^[0-9a-f]{12}$/);

export const STORE = z.object({ format: z.int().positive() });

/** What a pass did wrong on one input. */
export const FAULT = z.object({
  signature: z.string(),
  pass: z.string(),
  kind: z.string(),
  class: z.string().optional(),
  reason: z.string(),
  detail: z.string().optional(),
  instructions: count,
  operations: z.array(z.string()).optional(),
  language,
  before: z.string(),
  afterLanguage: z.union([language, z.literal('assembly')]),
  ranOn: z.string().optional(),
  blame: z.string().optional(),
  after: z.string(),
  step: z.object({ before: z.string(), after: z.string() }).optional(),
  witness: z.object({ input: lines, source: lines, target: lines, difference: lines, omitted: z.int().optional() }).optional(),
});

export const FINDING = z
  .object({
    id: findingId,
    target: z.string(),
    pipeline: z.string(),
    ...FAULT.shape,
    presentSignature: z.string().optional(),
    seed: count,
    replay: z.array(z.string()),
    tools,
    firstSeen: time,
    lastSeen: time,
    fixed: time.optional(),
    returned: time.optional(),
  })
  .refine(({ id, target, signature }) => id === idOf(target, signature), {
    path: ['id'],
    error: 'is not the hash of the target and the signature',
  });

export const COVERAGE = z.object({
  programs: count,
  changed: count,
  checked: count,
  failures: count,
  inputs: count,
  defined: count,
  obstacles: z.record(z.string(), count),
});

export const TOLERANCE = z
  .object({
    id: z.string(),
    target: z.string(),
    pass: z.string(),
    kind: z.string(),
    class: z.string(),
    signature: z.string(),
    note: z.string(),
  })
  .partial();

const pipeline = z.object({
  pipeline: z.string(),
  name: z.string(),
  /** Ranges `[from, to)` of this shard's units. */
  done: z.array(z.tuple([count, count])),
  seconds,
  coverage: COVERAGE,
});

const corpus = z.object({
  passed: count,
  skipped: count,
  /** Cases and earlier findings for which `--time` left no time. */
  unreplayed: count.optional(),
  failures: z.array(z.object({ file: z.string(), expected: z.string(), got: z.string(), since: time })),
});

/** One shard of a run. A run that is not split is shard 1 of 1. */
export const SESSION = z.object({
  id: z.string().regex(/^\d{8}T\d{9}Z-[0-9a-f]{8}$/),
  seed: count,
  shard: z.object({ index: z.int().positive(), count: z.int().positive() }),
  plan: z.string(),
  /** Like `plan`, but the same on every machine with the same releases of the tools. */
  work: z.string().optional(),
  /** The id of the latest session in the folder that this one began or resumed in. */
  after: z.string().optional(),
  since: time,
  started: time,
  updated: time,
  finished: z.boolean(),
  /** Whether a signal ended it. */
  interrupted: z.boolean().optional(),
  seconds,
  tolerated: z.array(TOLERANCE),
  /** Absent until the corpus and the earlier findings have been replayed. */
  corpus: corpus.optional(),
  targets: z.array(z.object({ name: z.string(), tools, skipped: z.string().optional(), pipelines: z.array(pipeline) })),
  /** Seconds of fuzzing, and the programs that were done by then. */
  timeline: z.array(z.tuple([seconds, count])),
  /** The second in which the fuzzer first met each finding. */
  found: z.record(findingId, seconds),
  problems: z.array(z.object({ target: z.string(), message: z.string(), count })),
});

export type Fault = z.infer<typeof FAULT>;
export type StoredFinding = z.infer<typeof FINDING>;
export type Coverage = z.infer<typeof COVERAGE>;
export type Tolerance = z.infer<typeof TOLERANCE>;
export type Session = z.infer<typeof SESSION>;
export type Tools = z.infer<typeof tools>;
export type PipelineRecord = z.infer<typeof pipeline>;
export type CorpusRecord = z.infer<typeof corpus>;
