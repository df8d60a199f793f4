// The bit of MODE with which conversions to 8-bit floats saturate. It is followed only where a whole wave runs.
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import type { Side } from '../setting.ts';
import { running } from '../workgroup/state.ts';

/** FP16_OVFL, in AMD's manuals. */
export const SATURATION_BIT = 23;

const SATURATES: Table = { name: 'work-items whose conversions saturate', fields: 2 };

const fieldOf = ({ role }: Side): number => (role === 'source' ? 0 : 1);
const item = (b: Builder): Value => b.zext(b.get(running.item), 64);

export function setSaturation(b: Builder, side: Side, isOn: Value): void {
  b.write(SATURATES, item(b), fieldOf(side), b.zext(isOn, 64));
}

export function saturates(b: Builder, side: Side): Value {
  return side.policy.interleaves ? b.ne(b.read(SATURATES, item(b), fieldOf(side)), 0) : FALSE;
}
