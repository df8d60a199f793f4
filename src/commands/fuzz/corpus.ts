// Regressions that carry their expected verdict.
import { readFileSync } from 'node:fs';
import { InputError } from '../../support/errors.ts';
import { runCheck } from '../check/check.ts';
import { planJobs } from '../check/plan.ts';
import type { CheckRecord } from '../check/record.ts';

export interface CorpusCase {
  readonly path: string;
  /** The target's file, if the case is two files. */
  readonly against?: string;
  /** `unproved` is for a pair that may be wrong in a way that refute cannot show. */
  readonly expected: 'correct' | 'incorrect' | 'proved' | 'unproved';
  /** Words that the verdict's reason must have. */
  readonly reason?: string;
  /** The rows of the catalogue of promises that it tests, such as `value noalias`. */
  readonly promises: readonly string[];
  /** The version of LLVM that its RUN line is for, if it needs one. */
  readonly llvm?: string;
}

const USUAL_LLVM = '22';

function linesOf(text: string, keyword: string): string[] {
  return [...text.matchAll(new RegExp(`^[;#] ${keyword}: (.*)`, 'gm'))].map(([, rest]) => rest.trim());
}

/** The first line is like `; expect: correct`, and may go on with `with LLVM 19`. `; reason:` and `; promise:` may follow. */
export function readCorpus(folder: string): CorpusCase[] {
  return planJobs([folder], {}).map(({ path, against }) => {
    const text = readFileSync(path, 'utf8');
    const [, expected, version] = /^[;#] expect: (correct|incorrect|proved|unproved)\b(?: with LLVM (\d+))?/.exec(text) ?? [];
    if (expected === undefined)
      throw new InputError('a case begins with `expect: correct`, `incorrect`, `proved` or `unproved`', { file: path, line: 1 });
    const runsTool = against === undefined && /^[;#] RUN:/m.test(text) && !/@tgt|^name:\s*tgt/m.test(text);
    return {
      path,
      against,
      expected: expected as CorpusCase['expected'],
      reason: linesOf(text, 'reason')[0],
      promises: linesOf(text, 'promise').flatMap((line) => line.split(', ')),
      llvm: runsTool ? (version ?? USUAL_LLVM) : undefined,
    };
  });
}

const ACCEPTED = {
  correct: ['tested', 'proved'],
  proved: ['proved'],
  unproved: ['tested', 'inconclusive', 'unsupported', 'incorrect'],
};

/** A case is incorrect if any of its functions is. What else is expected must hold of them all. */
export function meetsExpectation({ expected, reason = '' }: CorpusCase, records: readonly CheckRecord[]): boolean {
  const givesReason = (record: CheckRecord): boolean => [record.reason, record.detail].join(': ').includes(reason);
  if (expected === 'incorrect') return records.some((record) => record.verdict === 'incorrect' && givesReason(record));
  return records.some(givesReason) && records.every(({ verdict }) => ACCEPTED[expected].includes(verdict));
}

export async function checkCase(entry: CorpusCase): Promise<CheckRecord[]> {
  async function check(prove: boolean): Promise<CheckRecord[]> {
    const records = [];
    for await (const some of runCheck([entry.path], { spec: { llvm: entry.llvm }, options: { prove }, jobs: 1 }))
      records.push(...some);
    return records;
  }
  // The solver is slow, so it is asked only where it is the subject, or testing is not enough.
  if (entry.expected === 'proved' || entry.expected === 'unproved') return check(true);
  const tested = await check(false);
  return meetsExpectation(entry, tested) || tested.some(({ verdict }) => verdict === 'incorrect') ? tested : check(true);
}
