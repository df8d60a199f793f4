// Landing pads. What an exception is comes from the input, and is the same for both sides.
import { TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { eventCount } from '../../../model/calls/clock.ts';
import { anonymousObject } from '../../../model/memory/initial.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { digest } from '../../../model/values/choice.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import type { Instruction } from '../../ir.ts';
import type { Context, Rule } from '../instructions/operation.ts';
import { inputValue } from '../values/arguments.ts';

/**
 * Whether the exception stops at the pad. Inlining gives a pad the clauses of those around it and leaves the choice to the
 * selector, which is not modelled. So where a side has several functions, every pad is entered.
 */
export function catches({ b, side, unit: { pair } }: Context, { opcode, text = '' }: Instruction): Value {
  const types = [...text.matchAll(/@("[^"]*"|[-\w$.]+)/g)].map(([, name]) => name);
  const catchesAll = /^cleanup|(^| )filter /.test(text) || types.length !== text.split(/\bcatch /).length - 1;
  const mayInline = pair.source.functions.size > 1 || pair.target.functions.size > 1;
  if (opcode !== 'landingpad' || catchesAll || mayInline || side.policy.runsAlone) return TRUE;
  approximatedIf(b, side, TRUE, 'landingpad');
  const key = b.get(eventCount[side.role]);
  return b.any(
    ...types.map((name) =>
      b.not(input(b, side.setting, 'exception is of another type', 1, rare(2), key, digest(b, name, [TRUE]))),
    ),
  );
}

export const landingPadRule: Rule = ({ b, side, context, instruction }) => {
  approximatedIf(b, side, TRUE, 'landingpad');
  const key = b.get(eventCount[side.role]);
  return inputValue(context, 'exception', instruction.type, () => anonymousObject(b, key), 'inputs', key);
};
