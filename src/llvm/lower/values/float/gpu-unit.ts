// The GPU's float unit, as the IR sees it.
import type { FloatMode, FloatUnit } from '../../../../model/gpu/float-unit.ts';
import { findAttribute } from '../../../ir.ts';
import type { Context } from '../../instructions/operation.ts';

const KEPT = { input: true, output: true };

/** Between two IR functions only the formats matter, since both get the same. */
function plainMode({ fn }: Context): FloatMode {
  const name = findAttribute(fn.attributes.function, '"target-cpu"')?.argument ?? '';
  return { ieee: true, dx10Clamp: true, gpu: { name, generation: 9 }, single: KEPT, others: KEPT, rounding: 0 };
}

export function floatUnitOf(context: Context): FloatUnit {
  const { b, side, host } = context;
  return { b, wave: { side, mode: host.floatMode ?? plainMode(context) } };
}
