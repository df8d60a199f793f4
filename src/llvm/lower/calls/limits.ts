// Which accesses the attributes of the calls under way forbid.
import { constant, FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { framesForbid, Limit } from '../../../model/calls/frames.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { hasAny, isLocal, NO_OBJECT, Tag, WILD } from '../../../model/memory/provenance.ts';
import { type Attribute, findAttribute } from '../../ir.ts';
import type { Survey } from '../function/survey.ts';
import type { Context } from '../instructions/operation.ts';
import { effectsOf, READS, WRITES } from './attributes.ts';

export function limitsOf(attributes: readonly Attribute[]): number {
  const { argument, other } = effectsOf(attributes);
  return (
    (argument & READS ? 0 : Limit.readArgument) |
    (argument & WRITES ? 0 : Limit.writeArgument) |
    (other & READS ? 0 : Limit.readOther) |
    (other & WRITES ? 0 : Limit.writeOther) |
    (findAttribute(attributes, 'nofree') ? Limit.free : 0)
  );
}

/** Whether a defined function, or a call of one, rules out reads of the memory that a load can reach. */
export function limitsReads({ functions, calls }: Survey): boolean {
  return [...functions]
    .flatMap((fn) => [fn, ...(calls.get(fn.name) ?? [])])
    .some(
      ({ attributes }) =>
        attributes.function.length > 0 && limitsOf(attributes.function) & (Limit.readArgument | Limit.readOther),
    );
}

/** No promise about memory covers constants, and null leads to none. */
export function isBeyondPromises({ b, side }: Context, provenance: Value): Value {
  const object = new ObjectRecord(b, side, provenance);
  return b.or(object.has(Trait.constant), b.eq(object.number, NO_OBJECT));
}

/** Whether a callee that does this to the object breaks a promise of any call under way, the outermost included. */
export function breaksPromise(context: Context, provenance: Value, access: 'read' | 'write' | 'free'): Value {
  const { b, side, unit } = context;
  const object = new ObjectRecord(b, side, provenance);
  const limits = limitsOf(unit.survey.entry.attributes.function);
  const [argument, other] = access === 'read' ? [Limit.readArgument, Limit.readOther] : [Limit.writeArgument, Limit.writeOther];
  const always = access === 'free' ? Limit.free : 0;
  const has = (limit: number): Value => constant(1, Number((limits & (limit | always)) !== 0));
  const byEntry = b.select(hasAny(b, provenance, Tag.argument), has(argument), has(other));
  const isOwn = b.or(isLocal(b, provenance), side.policy.mayDoMore ? FALSE : b.eq(object.number, WILD));
  // A callee's `noalias` result may have been allocated during the call.
  const mayBeNew = access === 'free' && !side.policy.mayDoMore ? object.has(Trait.private) : FALSE;
  const isExempt = b.or(isBeyondPromises(context, provenance), mayBeNew);
  return b.andNot(b.or(b.andNot(byEntry, isOwn), framesForbid(b, side, provenance, access)), isExempt);
}
