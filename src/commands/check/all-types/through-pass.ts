// The input of a pass at other types. The pass runs again, so every reading of the constants is a fair test.
import { compareFunctions } from '../../../compare/pairs.ts';
import { printModule } from '../../../llvm/syntax/print.ts';
import type { Pass, PassOutcome } from '../../../passes/pass.ts';
import { isTimeUp } from '../../../support/deadline.ts';
import type { Decider, Side } from '../fold.ts';
import { FAULT_REASONS, FAULTS, VERDICTS } from '../record.ts';
import { asVectors, type Attempt, poisonLanesOf } from './attempt.ts';
import { familiesOf } from './families.ts';
import { inWords, readingsOf, retyped, withPoisonLane } from './readings.ts';
import { TypeSurvey } from './survey.ts';

const READINGS_PER_TYPE = 3;

type Input = Pick<Attempt, 'type' | 'source' | 'constants'>;

function inputsFrom(given: Side): Input[] {
  const survey = new TypeSurvey([given.program]);
  const inputs = familiesOf(survey, false).flatMap(({ variants }) => {
    const readings = readingsOf([given], [...survey.numbers.values()], variants);
    return variants.flatMap(({ label, type }) => {
      const distinct = new Map<string, Input>();
      for (const reading of readings) {
        if (distinct.size === READINGS_PER_TYPE || isTimeUp()) break;
        const source = retyped(given, type, reading);
        const text = source && printModule(source.program);
        if (source && text && !distinct.has(text)) distinct.set(text, { type: label, source, constants: inWords(reading) });
      }
      return [...distinct.values()];
    });
  });
  const vectors = asVectors(given, survey);
  if (!vectors) return inputs;
  return [
    ...inputs,
    ...poisonLanesOf(vectors, survey).map(({ type, lane }) => ({ type, source: withPoisonLane(vectors, lane) })),
  ];
}

export interface PassUse {
  readonly pass: Pass;
  /** The output has to be refined by the input, for `--bidirectional`. */
  readonly isReversed: boolean;
  /** A back end may give up on a type that its target lacks, which is no fault. */
  readonly isBackEnd: boolean;
}

async function judge(input: Input, outcome: PassOutcome, use: PassUse, decider: Decider): Promise<Attempt> {
  if (outcome.kind === 'unchanged') return { ...input, verdict: 'proved', reason: 'unchanged', unchanged: true };
  if (outcome.kind !== 'changed') {
    const { kind, message } = outcome;
    if (kind === 'rejected' || use.isBackEnd) return { ...input, verdict: 'unsupported', reason: message.split('\n')[0] };
    const failure = { fault: FAULTS[kind], reason: FAULT_REASONS[kind], detail: message, after: outcome.output };
    return { ...input, verdict: 'error', reason: failure.reason, failure };
  }
  const { name } = input.source;
  const { after } = outcome;
  const isSwapped = use.isReversed && after.language === 'llvm';
  const sides = isSwapped
    ? { source: { program: after, name }, target: input.source }
    : { source: input.source, target: { program: after, name } };
  const comparison = compareFunctions(sides.source, sides.target);
  if (comparison.identical) return judge(input, { kind: 'unchanged' }, use, decider);
  const { verdict, reason, knownClass } = await decider.decide(comparison);
  return { ...input, ...sides, verdict, reason, knownClass };
}

/** Lower is worse. A fault of a known class must not hide another, nor an input on which the pass did nothing one that it changed. */
function rankOf({ verdict, knownClass, unchanged }: Attempt): number {
  if (unchanged) return VERDICTS.length + 1;
  // One reading may leave the source undefined, which says nothing against the others.
  if (verdict === 'inconclusive') return VERDICTS.length;
  return VERDICTS.findIndex((each) => each === verdict) + (knownClass === undefined ? 0 : 0.5);
}

/** For each type, the reading that fares worst. */
export async function attemptsThroughPass(given: Side, use: PassUse, decider: Decider): Promise<Attempt[]> {
  const inputs = inputsFrom(given);
  const outcomes = await use.pass.run(inputs.map(({ source }) => source.program));
  const worst = new Map<string, Attempt>();
  for (const [index, input] of inputs.entries()) {
    if (isTimeUp()) break;
    const attempt = await judge(input, outcomes[index], use, decider);
    const earlier = worst.get(input.type);
    if (!earlier || rankOf(attempt) < rankOf(earlier)) worst.set(input.type, attempt);
  }
  return [...worst.values()];
}
