// The MODE register. The bits that govern floats are known at each instruction. The others are only carried along.
import { constant, TRUE } from '../../core/language/constant.ts';
import { approximatedIf, undecidedIf } from '../../model/outcomes.ts';
import { input, rare } from '../../model/values/inputs.ts';
import type { RegisterPlace } from '../registers.ts';
import type { Value } from '../../core/language/program.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Denormals, FloatMode } from '../../model/gpu/float-unit.ts';
import { SATURATION_BIT, setSaturation } from '../../model/gpu/saturation.ts';
import type { Wave } from './wave.ts';

/** The first bit of each. The first two have two bits for 32-bit floats, and two for the others. */
export const ModeField = { rounding: 0, denormals: 4, dx10Clamp: 8, ieee: 9 } as const;

/** How many of its low bits are modelled. gfx12 no longer has the last two. */
const modeWidth = ({ machine }: Wave): number => (machine.gpu.generation < 12 ? ModeField.ieee + 1 : ModeField.dx10Clamp);

export function modeBits({ rounding, single, others, dx10Clamp, ieee }: FloatMode): number {
  const flags = [single.input, single.output, others.input, others.output, dx10Clamp, ieee];
  return flags.reduce((bits, flag, index) => bits | (Number(flag) << (ModeField.denormals + index)), rounding);
}

/** How the bits from `modeWidth` on differ from those on entry. */
const OTHER_CHANGES: RegisterPlace = { file: '$mode', vector: false, offset: 0, width: 32 };
const INDEX_MODE_BIT = 27;

const setsRegister = ({ machine }: Wave): boolean => machine.survey.all.some(({ opcode }) => opcode.startsWith('S_SETREG'));

export function enterMode(wave: Wave): void {
  if (setsRegister(wave)) wave.registers.write(OTHER_CHANGES, 0, constant(32, 0), TRUE);
}

const otherChanges = (wave: Wave): Value => (setsRegister(wave) ? wave.registers.read(OTHER_CHANGES, 0) : constant(32, 0));

/** The modelled bits, and above them what has changed since the entry. */
export function modeState(wave: Wave): Value {
  const indexes = wave.indexedOperands === 0 ? 0 : 2 ** INDEX_MODE_BIT;
  return wave.b.or(otherChanges(wave), modeBits(wave.mode) + indexes);
}

function otherBitsOnEntry(wave: Wave): Value {
  return input(wave.b, wave.side.setting, 'other bits of MODE', 32 - modeWidth(wave), rare(2), constant(64, 0));
}

export function readMode(wave: Wave): Value {
  const [{ b }, width] = [wave, modeWidth(wave)];
  const others = b.xor(otherBitsOnEntry(wave), b.extract(otherChanges(wave), width, 32 - width));
  return b.concat(others, constant(width, modeBits(wave.mode)));
}

export function setModeField(wave: Wave, offset: number, value: Value): void {
  const [{ b, side, machine }, width] = [wave, modeWidth(wave)];
  const setsSaturation = wave.lanes.areLaunched && offset === SATURATION_BIT && value.width === 1;
  if (setsSaturation) setSaturation(b, side, value);
  if (offset < width) setFloatBits(wave, offset, b.zext(value, Math.min(value.width, width - offset)));
  if (offset + value.width <= width) return;
  const field = constant(32, (2n ** BigInt(value.width) - 1n) << BigInt(offset));
  const written = b.blend(field, b.shl(b.zext(value, 32), offset), readMode(wave));
  const changes = b.shl(b.zext(b.xor(b.extract(written, width, 32 - width), otherBitsOnEntry(wave)), 32), width);
  // One of them makes 16-bit floats saturate.
  const what = 'a change to the bits of MODE that govern neither rounding nor denormals';
  if (machine.survey.floatWidths.has(16) && !setsSaturation) undecidedIf(b, b.ne(changes, 0), `${what} is not modelled`);
  approximatedIf(b, side, b.ne(changes, 0), what);
  wave.registers.write(OTHER_CHANGES, 0, changes, TRUE);
}

function setFloatBits(wave: Wave, offset: number, value: Value): void {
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
