// `--all-types` and `--suggest` go on from a record, with the two functions that it is about.
import type { CheckOptions } from '../../compare/comparison.ts';
import { checkOptionWords } from '../../findings/option-words.ts';
import { InputError } from '../../support/errors.ts';
import { checkAllTypes } from './all-types/all-types.ts';
import { type Fold, sideOf } from './fold.ts';
import type { Pairing, PairingRequest, Preparation, Prepared } from './pairings.ts';
import { isTolerated } from './to-record.ts';
import { type CheckRecord, isRight } from './record.ts';
import { suggestFor } from './suggest/suggest.ts';

interface Request extends PairingRequest {
  readonly options: CheckOptions;
  readonly allTypes?: boolean;
  readonly suggest?: boolean;
  readonly strict?: boolean;
}

/** A record has all the labels of its pairing. This one leads back to the pairing, and as a symbol stays out of JSON. */
const PAIRING = Symbol('pairing');
type TracedRecord = CheckRecord & { readonly [PAIRING]?: Pairing };

function traced(prepare: Preparation): Preparation {
  function trace(item: Prepared): Prepared {
    if ('later' in item) return { ...item, later: item.later.map(traced) };
    if ('verdict' in item) return item;
    const labels = { ...item.labels, [PAIRING]: item };
    return { ...item, labels };
  }
  return async () => (await prepare()).map(trace);
}

/** Undefined unless both sides are IR. */
function foldOf({ before, after }: Pairing, record: CheckRecord): Fold | undefined {
  if (before.language !== 'llvm' || after.language !== 'llvm') return undefined;
  const [source, target] = [sideOf(before, record.function), sideOf(after, record.target ?? record.function)];
  if (!source || !target) return undefined;
  return record.reversed ? { source: target, target: source } : { source, target };
}

function replayWithAllTypes(record: CheckRecord, pairing: Pairing, request: Request): string[] {
  const isNamed = (request.sourceName ?? request.targetName) !== undefined;
  const { function: source, target = source } = record;
  return [
    ...['refute', 'check', '--all-types'],
    ...(isNamed ? [`--src-fn=${source}`, `--tgt-fn=${target}`] : [`--func=${source}`]),
    ...(record.reversed ? ['--bidirectional'] : []),
    ...(request.strict ? ['--strict'] : []),
    ...checkOptionWords(request.options),
    ...pairing.replay,
  ];
}

async function followUp(given: CheckRecord, pairing: Pairing, request: Request): Promise<CheckRecord> {
  if (given.verdict !== 'incorrect' && !isRight(given)) return given;
  const options = given.knownClass === 'undef input' ? { ...request.options, undefInputs: true } : request.options;
  let record = given;
  let fold = foldOf(pairing, given);
  if (request.allTypes) {
    const found = await checkAllTypes(given, pairing, fold, given.tolerated ? request.options : options);
    record = found.record;
    if (record.failsAt !== undefined) {
      const tolerated = isTolerated(record, pairing, request) || undefined;
      record = { ...record, tolerated, replay: replayWithAllTypes(given, pairing, request) };
      fold = found.failing;
    }
  }
  if (!request.suggest) return record;
  return { ...record, ...(fold && !record.unchanged ? await suggestFor(record, fold, options) : { suggestions: [] }) };
}

/** The records that `check` gives for the preparations, each with what the request asks for besides. */
export async function* withFollowUps(
  preparations: readonly Preparation[],
  check: (preparations: readonly Preparation[]) => AsyncIterable<readonly TracedRecord[]>,
  request: Request,
): AsyncGenerator<CheckRecord[]> {
  for await (const records of check(preparations.map(traced))) {
    for (const { [PAIRING]: pairing, ...record } of records) {
      const isCompiled = pairing?.pass !== undefined && pairing.after.language === 'mir';
      if (request.suggest && isCompiled && request.spec.gpu !== undefined)
        throw new InputError('--suggest would have no effect on what llc makes. It needs LLVM IR on both sides');
      yield [pairing ? await followUp(record, pairing, request) : record];
    }
  }
}
