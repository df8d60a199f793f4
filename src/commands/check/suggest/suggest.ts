// `refute check --suggest`: changes to a pair, each checked before it is shown.
import type { CheckOptions } from '../../../compare/comparison.ts';
import { isTimeUp } from '../../../support/deadline.ts';
import type { Fold } from '../fold.ts';
import { type CheckRecord, isRight } from '../record.ts';
import { Bench } from './bench.ts';
import { improvementsOf } from './improve.ts';
import { mendsOfTarget } from './mend.ts';
import { preconditionsOf } from './precondition.ts';
import type { CheckedSuggestion } from './suggestion.ts';

async function suggestionsFor(record: CheckRecord, fold: Fold, options: CheckOptions): Promise<CheckedSuggestion[]> {
  if (isTimeUp()) return [];
  if (isRight(record)) return improvementsOf(new Bench(fold, false, options));
  const bench = new Bench(fold, true, options);
  await bench.learnFault();
  return [...(await mendsOfTarget(bench)), ...(await preconditionsOf(bench))];
}

export async function suggestFor(
  record: CheckRecord,
  fold: Fold,
  options: CheckOptions,
): Promise<Pick<CheckRecord, 'suggestions' | 'outOfTime'>> {
  const suggestions = await suggestionsFor(record, fold, options);
  return { suggestions, outOfTime: isTimeUp() || undefined };
}
