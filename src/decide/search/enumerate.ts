// A small input space is tried in full, which is a proof.
import { Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import type { CoreFunction } from '../../core/language/program.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import type { InputSource } from '../../model/setting.ts';
import type { CheckOptions, Comparison, Remarks } from '../../compare/comparison.ts';
import { logInput, type PortNumbers } from '../inputs/input-log.ts';
import { settingFor } from '../settings.ts';

export const MOST_ENUMERATED_BITS = 20;

const unusedBits = globalVariable(64);

/** Each input takes the next bits of the seed. */
export const enumeratedInputs = (ports: PortNumbers): InputSource => ({
  random: false,
  read(b, port, first) {
    if (first) undecidedIf(b, TRUE, 'the inputs cannot be enumerated');
    const bits = b.get(unusedBits);
    b.set(unusedBits, b.lshr(bits, port.width));
    // At once, because a run that is discarded later would hide it.
    undecidedIf(b, b.eq(b.get(unusedBits), 0), 'the inputs cannot be enumerated');
    const value = b.zext(bits, port.width);
    logInput(b, constant(64, ports.numberOf(port)), constant(64, 0), constant(64, 0), b.zext(value, 64));
    return value;
  },
  readWide(b, parts) {
    undecidedIf(b, TRUE, 'the inputs cannot be enumerated');
    return b.join(parts.map(({ width }) => constant(width, 0)));
  },
  suggest() {},
});

/** A program that covers every input as its seed counts up to `2 ** bits`, and meets a limit if it reads more bits. */
export function enumeratingProgram(
  comparison: Comparison,
  options: CheckOptions,
  inputs: InputSource,
  bits: number,
): { program: CoreFunction; remarks: Remarks } {
  const b = new Builder({ name: comparison.name, parameters: [64] });
  // The mark above the seed is gone once too many bits have been taken.
  b.set(unusedBits, b.or(b.function.parameters[0], 2 ** bits));
  const remarks = comparison.build(b, settingFor('prove', options, inputs)) ?? {};
  return { program: b.finish(), remarks };
}
