// From the result of a comparison to the record that users see.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { printFunctionOf } from '../../compare/program.ts';
import { checkOptionWords } from '../../findings/option-words.ts';
import { namesAt } from './batches.ts';
import { comparisonsOf } from './decide.ts';
import type { Pairing, PairingRequest } from './pairings.ts';
import { type CheckRecord, outOfTime } from './record.ts';

export interface Reporting extends Pick<PairingRequest, 'functions' | 'sourceName' | 'targetName'> {
  readonly options: CheckOptions;
  /** A fault of a known class counts even if a pass of LLVM made the target. */
  readonly strict?: boolean;
}

/** Whether the fault is one that LLVM knowingly makes, so that it does not fail the run. */
export function isTolerated(
  { knownClass, reversed }: CheckRecord,
  { isByLlvm }: Pairing,
  { strict }: { strict?: boolean },
): boolean {
  return knownClass !== undefined && isByLlvm === true && !reversed && !strict;
}

/** The options of a replay command that pick one comparison. */
function selectionOf(pairing: Pairing, [source, target]: readonly [string, string], request: Reporting): string[] {
  if ((request.sourceName ?? request.targetName) !== undefined) return [`--src-fn=${source}`, `--tgt-fn=${target}`];
  // What is wrong with a variable or with the whole module shows only when the whole is checked.
  if (!pairing.before.functions.has(source)) return [];
  const hasOthers = comparisonsOf(pairing).length > 1 || pairing.only !== undefined || request.functions !== undefined;
  return hasOthers ? [`--func=${source}`] : [];
}

/** Without a result, `--time` has run out. */
export function recordOf(pairing: Pairing, position: number, result: Result | undefined, request: Reporting): CheckRecord {
  const names = namesAt(pairing, position);
  const [source, target] = names;
  const { labels, before, after, replay } = pairing;
  const outcome = result ?? outOfTime(labels.file, source);
  // V8 is many times slower to spread objects and then add to them.
  const record = Object.assign({}, labels, outcome, { function: source, target: target === source ? undefined : target });
  if (outcome.verdict !== 'incorrect') return record;
  const direction = labels.reversed ? ['--bidirectional'] : [];
  const strictness = outcome.knownClass !== undefined && pairing.isByLlvm ? ['--strict'] : [];
  // To prove each step before the wrong one would take far longer than the run did.
  const proofs = labels.isStage && request.options.prove === false ? ['--no-prove'] : [];
  const options = [...direction, ...strictness, ...proofs, ...checkOptionWords(request.options)];
  return {
    ...record,
    ...(isTolerated(record, pairing, request) ? { tolerated: true } : {}),
    ...(labels.pass === undefined ? {} : { before: printFunctionOf(before, source), after: printFunctionOf(after, source) }),
    replay: ['refute', 'check', ...selectionOf(pairing, names, request), ...options, ...replay],
  };
}
