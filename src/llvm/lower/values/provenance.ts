// What a pointer may reach when no object gave rise to it.
import type { Value } from '../../../core/language/program.ts';
import { NO_OBJECT, WILD } from '../../../model/memory/provenance.ts';
import { findAttribute } from '../../ir.ts';
import type { Context } from '../instructions/operation.ts';

export function nullIsValidIn({ fn }: Pick<Context, 'fn'>, space: number): boolean {
  return space !== 0 || findAttribute(fn.attributes.function, 'null_pointer_is_valid') !== undefined;
}

/** Of a pointer that may be anything: the source's can stand for any other, and the target's reaches nothing. */
export function arbitraryProvenance({ side }: Pick<Context, 'side'>): Value {
  return side.role === 'source' ? WILD : NO_OBJECT;
}
