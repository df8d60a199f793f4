// What a function says of the machine that it runs on. That holds for its own body, and not for its callers or callees.
import { TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { findAttribute, type LlvmFunction } from '../../ir.ts';
import type { Context } from '../instructions/operation.ts';
import { nullIsValidIn } from '../values/provenance.ts';

export function vscaleRangeOf(fn: LlvmFunction): { least: number; most: number } {
  const [least, most = least] = (findAttribute(fn.attributes.function, 'vscale_range')?.argument ?? '1,0').split(',').map(Number);
  return { least, most: most || Infinity };
}

export function requireVscaleInRange({ b, side, fn, vscale, unit: { pair } }: Context): void {
  const isChosen = pair.source !== pair.target && (pair.source.scalable || pair.target.scalable);
  if (!isChosen) return;
  const { least, most } = vscaleRangeOf(fn);
  if (vscale < least || vscale > most) undefinedIf(b, side, TRUE, 'runs with a vscale outside its vscale_range');
}

/** Where the source lets an object lie at null, a function without `null_pointer_is_valid` still may not access it. */
export function requireNullAllowed(context: Context, space: number, address: Value): void {
  const { b, side, unit } = context;
  if (!unit.pair.nullIsInvalid && !nullIsValidIn(context, space))
    undefinedIf(b, side, b.eq(address, 0), 'accesses null without null_pointer_is_valid');
}
