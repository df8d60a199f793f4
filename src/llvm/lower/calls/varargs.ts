// Variable arguments of the function being compared. A list starts with a cursor, from which each argument's input is keyed.
import { constant, TRUE } from '../../../core/language/constant.ts';
import { type Datum, datum, isUndefOrPoison, poisonDatum, undefDatum } from '../../../model/values/datum.ts';
import { anonymousObject } from '../../../model/memory/initial.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { approximatedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { intType } from '../../types.ts';
import { inputValue } from '../values/arguments.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';
import type { Operation, Rule } from '../instructions/operation.ts';

/** It fits the list of every target. The rest of a longer one stays uninitialised, so code that reads it is undefined. */
const CURSOR = intType(32);

function listOf({ context, instruction, operands }: Operation, index: number): FlatPointer {
  return pointerOf(context, operands[index][0], instruction.operands[index].type);
}

function setCursor(operation: Operation, cursor: Datum): [] {
  storeValue(operation.context, listOf(operation, 0), CURSOR, [cursor]);
  return [];
}

export const startArgumentsRule: Rule = (operation) => {
  const { b, side, context } = operation;
  if (context.fn !== context.unit.survey.entry || side.policy.runsAlone) {
    undecidedIf(b, TRUE, 'a callee reads its variable arguments');
  }
  return setCursor(operation, datum(constant(CURSOR.width, 0)));
};

/** Only a list that was started, and not ended since, may be ended or copied. */
function startedCursor(operation: Operation, index: number): Datum {
  const { b, side, context } = operation;
  const [cursor] = loadValue(context, listOf(operation, index), CURSOR);
  if (side.policy.isForgiven)
    undefinedIf(b, side, isUndefOrPoison(b, cursor), 'uses a list of variable arguments that was not started');
  return cursor;
}

export const endArgumentsRule: Rule = (operation) => {
  const { isForgiven } = operation.side.policy;
  if (isForgiven) startedCursor(operation, 0);
  return setCursor(operation, (isForgiven ? poisonDatum : undefDatum)(CURSOR.width));
};

export const copyArgumentsRule: Rule = (operation) => setCursor(operation, startedCursor(operation, 1));

export const nextArgumentRule: Rule = (operation) => {
  const { b, side, context, instruction } = operation;
  const [cursor] = loadValue(context, listOf(operation, 0), CURSOR);
  undefinedIf(b, side, isUndefOrPoison(b, cursor), 'reads variable arguments that were not started');
  approximatedIf(b, side, TRUE, 'va_arg');
  setCursor(operation, datum(b.add(cursor.bits, 1)));
  const key = b.zext(cursor.bits, 64);
  return inputValue(context, 'variable argument', instruction.type, () => anonymousObject(b, key), 'inputs', key);
};
