// The bits of the MODE register that govern floats.
import type { Value } from '../../core/language/program.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Denormals, FloatMode } from '../../model/gpu/float-unit.ts';
import type { Wave } from './wave.ts';

/** The first bit of each. The first two have two bits for 32-bit floats, and two for the others. */
export const ModeField = { rounding: 0, denormals: 4, dx10Clamp: 8, ieee: 9 } as const;

/** How many of its low bits are modelled. gfx12 no longer has the last two. */
export const modeWidth = ({ machine }: Wave): number => (machine.gpu.generation < 12 ? ModeField.ieee + 1 : ModeField.dx10Clamp);

export function modeBits({ rounding, single, others, dx10Clamp, ieee }: FloatMode): number {
  const flags = [single.input, single.output, others.input, others.output, dx10Clamp, ieee];
  return flags.reduce((bits, flag, index) => bits | (Number(flag) << (ModeField.denormals + index)), rounding);
}

export function setModeField(wave: Wave, offset: number, value: Value): void {
  if (value.bits === undefined) throw new Unsupported('a float mode that is not constant');
  const field = (2 ** value.width - 1) << offset;
  const bits = (modeBits(wave.mode) & ~field) | (Number(value.bits) << offset);
  const isSet = (position: number): boolean => ((bits >> position) & 1) === 1;
  const denormals = (position: number): Denormals => ({ input: isSet(position), output: isSet(position + 1) });
  wave.mode = {
    ...wave.mode,
    rounding: bits & 15,
    single: denormals(ModeField.denormals),
    others: denormals(ModeField.denormals + 2),
    dx10Clamp: isSet(ModeField.dx10Clamp),
    ieee: isSet(ModeField.ieee),
  };
}
