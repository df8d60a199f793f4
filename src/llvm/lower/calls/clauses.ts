// The clauses of a landing pad, which say what it catches. The types that an exception has come from the input.
import { FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { eventCount } from '../../../model/calls/clock.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import { digest } from '../../../model/values/choice.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import type { Instruction } from '../../ir.ts';
import { printName } from '../../syntax/names.ts';
import type { Context } from '../instructions/operation.ts';

/** A symbol, the keyword that begins a clause, or what may be a null type. An empty filter counts as a keyword of its own. */
const TOKEN = /@"[^"]*"|@[-\w$.]+|\b(?:catch|filter(?: \[0 )?|null|zeroinitializer|undef|poison)/g;

const EMPTY_FILTER = 'filter [0 ';

interface Clause {
  readonly keyword: string;
  readonly types: string[];
}

function clausesOf(text: string): Clause[] {
  const clauses: Clause[] = [];
  for (const [token] of text.matchAll(TOKEN)) {
    if (/^(catch|filter)/.test(token)) clauses.push({ keyword: token, types: [] });
    else clauses.at(-1)!.types.push(token);
  }
  return clauses;
}

/** A null type stands for every exception. */
function hasType({ b, side, module }: Context, type: string): Value {
  if (!type.startsWith('@')) return TRUE;
  const variable = [...module.globals.values()].find(({ name }) => type === `@${printName(name)}`);
  const mayHaveOtherName = !variable || variable.unnamedAddress === 'unnamed_addr';
  undecidedIf(b, mayHaveOtherName ? TRUE : FALSE, 'the type in a clause may have another name');
  const key = b.get(eventCount[side.role]);
  return b.not(input(b, side.setting, 'exception is of another type', 1, rare(2), key, digest(b, type, [TRUE])));
}

function matches(context: Context, { keyword, types }: Clause): Value {
  if (keyword === EMPTY_FILTER) return TRUE;
  const { b } = context;
  const isListed = b.any(...types.map((type) => hasType(context, type)));
  return keyword === 'catch' ? isListed : b.not(isListed);
}

/**
 * Whether the exception stops at the pad. Inlining gives a pad the clauses of those around it and leaves the choice to the
 * selector, which is not modelled. So where a side has several functions, every pad is entered.
 */
export function catches(context: Context, { opcode, text = '' }: Instruction): Value {
  const { b, side, unit } = context;
  const mayInline = unit.pair.source.functions.size > 1 || unit.pair.target.functions.size > 1;
  if (opcode !== 'landingpad' || text.startsWith('cleanup') || mayInline || side.policy.runsAlone) return TRUE;
  approximatedIf(b, side, TRUE, 'landingpad');
  return b.any(...clausesOf(text).map((clause) => matches(context, clause)));
}
