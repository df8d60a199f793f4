// The exception in flight. One that a callee throws comes from the input, and is the same for both sides. `resume` hands one on.
import { globalVariable } from '../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Table, Value } from '../../../core/language/program.ts';
import { eventCount } from '../../../model/calls/clock.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { anonymousObject } from '../../../model/memory/initial.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { isKind, Kind } from '../../../model/memory/provenance.ts';
import { approximatedIf, Reason } from '../../../model/outcomes.ts';
import { digest } from '../../../model/values/choice.ts';
import { datum, requireRefinement, selectDatum, withPoison } from '../../../model/values/datum.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Type } from '../../types.ts';
import type { Context, Lanes, Rule } from '../instructions/operation.ts';
import { inputValue } from '../values/arguments.ts';

/** Stands for the type of the value that was resumed and has not yet landed. It is zero if there is none. */
const resumedType = { source: globalVariable(64), target: globalVariable(64) };
/** A row for each lane of that value. */
const RESUMED: Record<'source' | 'target', Table> = {
  source: { name: 'exception that the source resumed', fields: 4 },
  target: { name: 'exception that the target resumed', fields: 4 },
};
const [BITS, POISON, UNDEF, OBJECT] = [0, 1, 2, 3];

const markOf = ({ b }: Context, { text }: Type): Value => b.or(digest(b, text, [TRUE]), 1);

export function resume(context: Context, type: Type, exception: Lanes): void {
  const { b, side } = context;
  approximatedIf(b, side, TRUE, 'resume');
  exception.forEach(({ bits, poison, undef, object = constant(32, 0) }, lane) => {
    if (bits.width > 64) throw new Unsupported(`an exception of type ${type.text}`);
    const write = (field: number, value: Value): void => b.write(RESUMED[side.role], lane, field, b.zext(value, 64));
    write(BITS, bits);
    write(POISON, poison);
    write(UNDEF, undef);
    write(OBJECT, object);
  });
  b.set(resumedType[side.role], markOf(context, type));
  b.set(ending[side.role], Ending.unwinding);
}

function inFlight(context: Context, type: Type): Lanes {
  const { b, side } = context;
  const key = b.get(eventCount[side.role]);
  const isResumed = b.eq(b.get(resumedType[side.role]), markOf(context, type));
  return inputValue(context, 'exception', type, () => anonymousObject(b, key), 'inputs', key).map((thrown, lane) => {
    const read = (field: number, width: number): Value => b.zext(b.read(RESUMED[side.role], lane, field), width);
    const { width } = thrown.bits;
    const resumed = datum(read(BITS, width), read(POISON, 1), read(UNDEF, width), thrown.object && read(OBJECT, 32));
    return selectDatum(b, isResumed, resumed, thrown);
  });
}

export const landingPadRule: Rule = ({ b, side, context, instruction }) => {
  approximatedIf(b, side, TRUE, 'landingpad');
  const exception = inFlight(context, instruction.type);
  b.set(resumedType[side.role], 0);
  return exception;
};

/** Passes build a result in place before it is due, since the caller does not look at it if the source has unwound. */
export function abandonResultSlots({ b, side, fn, unit }: Context, values: readonly Lanes[]): void {
  if (!unit.pair.hasEvents) return;
  fn.attributes.parameters.forEach((attributes, index) => {
    const object = attributes.some(({ name }) => name === 'sret' || name === 'dead_on_unwind') && values[index][0].object;
    if (!object) return;
    b.when(b.eq(b.get(ending.source), Ending.unwinding), () => {
      approximatedIf(b, side, TRUE, 'the place of a result after unwinding');
      new ObjectRecord(b, side, object).add(Trait.hidden);
    });
  });
}

/** The caller gets the first lane, which is the exception itself. Its personality works the selector out anew. */
export function requireSameException(source: Context, target: Context): void {
  const { b, unit } = source;
  const types = [...unit.pair.source.resumed, ...unit.pair.target.resumed];
  if (types.length === 0 || types.some(({ text }) => text !== types[0].text)) return;
  b.when(b.eq(b.get(ending.source), Ending.unwinding), () => {
    const [[before], [after]] = [source, target].map((context) => inFlight(context, types[0]));
    if (!before) return;
    // Other objects may lie elsewhere on each side.
    const comparable = before.object ? withPoison(b, before, b.not(isKind(b, before.object, Kind.input))) : before;
    requireRefinement(b, comparable, after, 'unwinds with another exception', Reason.value);
  });
}
