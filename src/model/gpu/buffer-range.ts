// The resource of a raw buffer has a base and a size. Past the size, a load gives zero and a store does nothing.
import type { Builder } from '../../core/builder/builder.ts';
import { TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { approximatedIf, undecidedIf } from '../outcomes.ts';
import type { Side } from '../setting.ts';

export const BASE_BITS = 48;

/** Whether the bytes are in range. Both offsets have 32 bits; only some GPUs count the scalar one. */
export function isInBuffer(b: Builder, side: Side, resource: Value, offset: Value, scalarOffset: Value, bytes: number): Value {
  const [start, limit] = [b.zext(offset, 64), b.zext(b.extract(resource, 64, 32), 64)];
  const inside = b.ule(b.add(b.add(start, b.zext(scalarOffset, 64)), bytes), limit);
  approximatedIf(b, side, TRUE, 'a buffer access');
  undecidedIf(b, b.ne(b.extract(resource, BASE_BITS, 16), 0), 'a buffer has a stride or is swizzled');
  undecidedIf(b, b.andNot(b.ult(start, limit), inside), 'GPUs differ on whether a buffer access is in range');
  return inside;
}
