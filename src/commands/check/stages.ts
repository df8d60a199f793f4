// `--each-pass` gives a function a record for each stage of the pipeline, and then one for the whole. Users see one.
import type { Stage } from '../../passes/pass.ts';
import type { Pairing } from './pairings.ts';
import { type CheckRecord, VERDICTS } from './record.ts';

/** What the stages of a pipeline have in common with the whole. */
export type Origin = Pick<Pairing, 'replay' | 'labels' | 'isByLlvm'>;

export function stagePairing(
  { replay, labels, isByLlvm }: Origin,
  { pass, before, after, perFunction }: Stage,
  only?: string,
): Pairing {
  const stage = { before, after, only, isByLlvm, perFunction, changedOnly: true };
  return { ...stage, labels: { ...labels, pass, isStage: true }, replay: ['--each-pass', ...replay] };
}

/** Lower is worse. A known fault hides no other, and a tolerated one nothing that would fail the run. */
function rankOf({ verdict, knownClass, tolerated }: CheckRecord): number {
  if (tolerated) return VERDICTS.indexOf('inconclusive') + 0.5;
  return VERDICTS.indexOf(verdict) + (knownClass === undefined ? 0 : 0.5);
}

function isMoreTelling(record: CheckRecord, earlier: CheckRecord): boolean {
  const gap = rankOf(record) - rankOf(earlier);
  // The whole comes last, and speaks best for a pipeline in which nothing went wrong.
  return gap < 0 || (gap === 0 && (record.verdict === 'tested' || record.verdict === 'proved'));
}

/** Keeps the first record with the worst verdict, and lets it go when that of the whole has come. */
export async function* foldStages(parts: AsyncIterable<readonly CheckRecord[]>): AsyncGenerator<CheckRecord[]> {
  const open = new Map<string, CheckRecord>();
  let file: string | undefined;
  for await (const records of parts) {
    const folded: CheckRecord[] = [];
    for (const { isStage, ...record } of records) {
      // A function that the pipeline deletes has stages only.
      if (record.file !== file) {
        for (const left of open.values()) folded.push(left);
        open.clear();
        file = record.file;
      }
      const key = `${record.reversed} ${record.function}`;
      const earlier = open.get(key);
      const best = earlier && !isMoreTelling(record, earlier) ? earlier : record;
      if (isStage) open.set(key, best);
      else {
        open.delete(key);
        folded.push(best);
      }
    }
    yield folded;
  }
  yield [...open.values()];
}
