// What a given pair and a pass have in common when they are tried at other types.
import type { Result } from '../../../compare/comparison.ts';
import type { NamedFunction } from '../../../compare/pairs.ts';
import type { Operand } from '../../../llvm/ir.ts';
import { printValue } from '../../../llvm/syntax/print.ts';
import { vectorType } from '../../../llvm/types.ts';
import type { Side } from '../fold.ts';
import type { CheckRecord } from '../record.ts';
import { withLength } from './families.ts';
import { lastLanesIn, retyped } from './readings.ts';
import type { TypeSurvey } from './survey.ts';
import type { TypeResult } from './type-result.ts';

export interface Attempt extends TypeResult {
  readonly source: Side;
  readonly target?: NamedFunction;
  readonly knownClass?: Result['knownClass'];
  /** How the pass failed, if it gave no target. */
  readonly failure?: Pick<CheckRecord, 'fault' | 'reason' | 'detail' | 'after'>;
}

const MOST_POISON_LANES = 6;

/** The side with vectors, to put poison lanes in. */
export function asVectors(side: Side, survey: TypeSurvey): Side | undefined {
  if (survey.lengths.size > 0) return side;
  return survey.canReshape ? retyped(side, withLength(2)) : undefined;
}

/** The constants of a source with vectors that get a poison lane, one at a time. */
export function poisonLanesOf(source: Side, survey: TypeSurvey): { type: string; lane: Operand }[] {
  const [length = 2] = survey.lengths;
  return lastLanesIn(source)
    .slice(0, MOST_POISON_LANES)
    .map((lane) => ({ type: `${vectorType(length, lane.type).text} with a poison lane in ${printValue(lane)}`, lane }));
}
