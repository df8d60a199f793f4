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
  readonly expected: 'correct' | 'incorrect';
  /** The version of LLVM that its RUN line is for, if it needs one. */
  readonly llvm?: string;
}

const USUAL_LLVM = '22';

/** The first line is `; expect: correct` or `; expect: incorrect`, and may go on with `with LLVM 19`. */
export function readCorpus(folder: string): CorpusCase[] {
  return planJobs([folder], {}).map(({ path, against }) => {
    const text = readFileSync(path, 'utf8');
    const [, expected, version] = /^[;#] expect: (correct|incorrect)\b(?: with LLVM (\d+))?/.exec(text) ?? [];
    if (expected === undefined)
      throw new InputError('a case begins with `expect: correct` or `expect: incorrect`', { file: path, line: 1 });
    const runsTool = against === undefined && /^[;#] RUN:/m.test(text) && !/@tgt|^name:\s*tgt/m.test(text);
    return { path, against, expected: expected as CorpusCase['expected'], llvm: runsTool ? (version ?? USUAL_LLVM) : undefined };
  });
}

/** A case is incorrect if any of its functions is, and correct if all are tested or proved. */
export function meetsExpectation({ expected }: CorpusCase, records: readonly CheckRecord[]): boolean {
  return expected === 'incorrect'
    ? records.some(({ verdict }) => verdict === 'incorrect')
    : records.length > 0 && records.every(({ verdict }) => verdict === 'tested' || verdict === 'proved');
}

export async function checkCase(entry: CorpusCase): Promise<CheckRecord[]> {
  async function check(prove: boolean): Promise<CheckRecord[]> {
    const records = [];
    for await (const some of runCheck([entry.path], { spec: { llvm: entry.llvm }, options: { prove }, jobs: 1 }))
      records.push(...some);
    return records;
  }
  // The solver is slow, so it is asked only where testing is not enough.
  const tested = await check(false);
  return meetsExpectation(entry, tested) || tested.some(({ verdict }) => verdict === 'incorrect') ? tested : check(true);
}
