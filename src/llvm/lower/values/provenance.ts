// What a pointer may reach when no object gave rise to it.
import { FALSE } from '../../../core/language/constant.ts';
import type { Datum } from '../../../model/values/datum.ts';
import type { Value } from '../../../core/language/program.ts';
import { NO_OBJECT, WILD, withoutTags } from '../../../model/memory/provenance.ts';
import { findAttribute } from '../../ir.ts';
import type { Context } from '../instructions/operation.ts';

export function nullIsValidIn({ fn }: Pick<Context, 'fn'>, space: number): boolean {
  return space !== 0 || findAttribute(fn.attributes.function, 'null_pointer_is_valid') !== undefined;
}

/** Of a pointer that may be anything: the source's can stand for any other, and the target's reaches nothing. */
export function arbitraryProvenance({ side }: Pick<Context, 'side'>): Value {
  return side.role === 'source' ? WILD : NO_OBJECT;
}

/**
 * Where null is an address like any other, a null from outside must serve the target as well as the constant does the source.
 * A pointer that is null but is based on some object differs from the constant in its provenance alone.
 */
export function provenanceForAccess(context: Context, { object, bits }: Pick<Datum, 'object' | 'bits'>, space: number): Value {
  const { b, side } = context;
  if (!side.policy.isAccused || !nullIsValidIn(context, space)) return object!;
  const isPardoned = side.setting.pardons('provenance') ? b.eq(bits, 0) : FALSE;
  return b.select(b.or(b.eq(withoutTags(b, object!), NO_OBJECT), isPardoned), WILD, object!);
}
