// Opcodes through which one lane sees another.
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import type { MirInstruction, MirOperand } from '../mir.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import { DWORD } from './operation.ts';
import type { Lower, Semantics } from './semantics.ts';
import { OperandReader } from './vector-encoding.ts';
import { fuzzed, plain } from './fuzzed.ts';

/** `valueOf` the first of the lanes that is `wanted`. What other lanes hold is not known. */
function pick(wave: Wave, lanes: readonly Lane[], wanted: (lane: Lane) => Value, valueOf: (lane: Lane) => Value): Value {
  const [lane, ...others] = lanes;
  if (!lane) return wave.undefinedBits(32);
  const condition = wanted(lane);
  if (condition.bits === 1n || (others.length === 0 && wave.lanes.whole)) return valueOf(lane);
  const otherwise = pick(wave, others, wanted, valueOf);
  return condition.bits === 0n ? otherwise : wave.b.select(condition, valueOf(lane), otherwise);
}

const laneNumber = (wave: Wave, operand: MirOperand): Value =>
  wave.b.and(wave.readScalar(operand, DWORD), wave.machine.waveSize - 1);

const readLane: Lower = (wave, instruction) => {
  const reader = new OperandReader(instruction);
  const [source, position] = [reader.operand(), laneNumber(wave, reader.operand())];
  const value = pick(
    wave,
    wave.everyLane,
    (lane) => wave.b.eq(lane.position, position),
    (lane) => wave.read(source, DWORD, lane),
  );
  wave.writeScalar(resultOf(instruction), value);
};

const writeLane: Lower = (wave, instruction) => {
  const reader = new OperandReader(instruction);
  const [value, position, old] = [wave.readScalar(reader.operand(), DWORD), laneNumber(wave, reader.operand()), reader.operand()];
  const def = resultOf(instruction);
  // In place, the other lanes keep their bits even if the operand is marked undefined: they may be in use.
  const inPlace = old.kind === 'register' && old.name === def.name && old.subregister === def.subregister;
  for (const lane of wave.everyLane) {
    const chosen = wave.b.eq(lane.position, position);
    if (inPlace) wave.write(def, lane, value, chosen);
    else wave.write(def, lane, wave.b.select(chosen, value, wave.read(old, DWORD, lane)), TRUE);
  }
};

const readFirstLane: Lower = (wave, instruction) => {
  const { b, lanes } = wave;
  wave.requireFollowedLanes();
  const source = new OperandReader(instruction).operand();
  const lowest = b.select(b.eq(wave.exec, 0), constant(lanes.waveSize, 1), b.and(wave.exec, b.negate(wave.exec)));
  const value = pick(
    wave,
    lanes.all,
    (lane) => lanes.bitOf(lowest, lane, 0),
    (lane) => wave.read(source, DWORD, lane),
  );
  wave.writeScalar(resultOf(instruction), value);
};

/** Each lane takes the data of the lane that `from` names, or zero if that one is off. */
function gather(wave: Wave, instruction: MirInstruction, data: MirOperand, from: (lane: Lane) => Value): void {
  const { b, lanes } = wave;
  const offered = lanes.all.map((lane) => b.select(wave.isActive(lane), wave.read(data, DWORD, lane), 0));
  const taken = lanes.all.map(from).map((position) =>
    pick(
      wave,
      lanes.all,
      (other) => b.eq(other.position, position),
      (other) => offered[other.index],
    ),
  );
  for (const lane of lanes.all) wave.write(resultOf(instruction), lane, taken[lane.index]);
}

const backwardPermute: Lower = (wave, instruction) => {
  const { b, machine } = wave;
  const reader = new OperandReader(instruction);
  const [address, data, offset] = [reader.operand(), reader.operand(), reader.number()];
  // On gfx10 and gfx11 each half of a wave of 64 permutes on its own.
  const span = machine.gpu.generation === 10 || machine.gpu.generation === 11 ? 32 : machine.waveSize;
  gather(wave, instruction, data, (lane) =>
    b.or(b.and(lane.position, -span), b.and(b.lshr(b.add(wave.read(address, DWORD, lane), offset), 2), span - 1)),
  );
};

const withinQuad = (position: number, selectors: number): number => (position & ~3) | ((selectors >> (2 * (position & 3))) & 3);

const swizzle: Lower = (wave, instruction) => {
  const reader = new OperandReader(instruction);
  const [data, pattern] = [reader.operand(), reader.number() & 0xffff];
  if (pattern >= 0xc000) throw new Unsupported('DS_SWIZZLE_B32 with a rotation or an FFT pattern');
  const [and, or, xor] = [pattern & 31, (pattern >> 5) & 31, (pattern >> 10) & 31];
  gather(wave, instruction, data, ({ index }) =>
    constant(32, pattern & 0x8000 ? withinQuad(index, pattern) : (index & 32) | (((index & and) | or) ^ xor)),
  );
};

/** The lane that `dpp_ctrl` makes the given one read, if there is one. */
function dppSource(control: number, position: number, waveSize: number): number | undefined {
  const [row, column, amount] = [position & ~15, position & 15, control & 15];
  if (control <= 0xff) return withinQuad(position, control);
  switch (control & ~15) {
    case 0x100:
      return column + amount < 16 ? position + amount : undefined;
    case 0x110:
      return column >= amount ? position - amount : undefined;
    case 0x120:
      return row | ((column - amount) & 15);
    case 0x150:
      return row | amount;
    case 0x160:
      return position ^ amount;
  }
  switch (control) {
    case 0x130:
      return position + 1 < waveSize ? position + 1 : undefined;
    case 0x134:
      return (position + 1) % waveSize;
    case 0x138:
      return position > 0 ? position - 1 : undefined;
    case 0x13c:
      return (position + waveSize - 1) % waveSize;
    case 0x140:
      return position ^ 15;
    case 0x141:
      return position ^ 7;
    case 0x142:
      return row > 0 ? row - 1 : undefined;
    case 0x143:
      return position >= 32 ? 31 : undefined;
  }
  throw new Unsupported(`DPP control 0x${control.toString(16)}`);
}

/** For each lane of a whole wave: its first source, and whether it writes its result. */
export function shuffleByDpp(
  wave: Wave,
  values: readonly Value[],
  controls: readonly number[],
): { value: Value; writes: Value }[] {
  const { b, lanes } = wave;
  const [control, rowMask, bankMask, readsZero] = controls;
  return lanes.all.map(({ index }) => {
    const from = dppSource(control, index, lanes.waveSize);
    const valid = from === undefined ? FALSE : wave.isActive(lanes.all[from]);
    const enabled = (rowMask >> (index >> 4)) & (bankMask >> ((index >> 2) & 3)) & 1;
    const hasValue = readsZero ? TRUE : valid;
    return { value: b.select(valid, values[from ?? index], 0), writes: enabled ? hasValue : FALSE };
  });
}

export const crossLaneOpcodes = (): Record<string, Semantics> => ({
  V_READLANE_B32: { lower: readLane, namedLane: 'reads' },
  SI_RESTORE_S32_FROM_VGPR: { lower: readLane, namedLane: 'reads' },
  V_WRITELANE_B32: { lower: writeLane, namedLane: 'writes' },
  SI_SPILL_S32_TO_VGPR: { lower: writeLane, namedLane: 'writes' },
  V_READFIRSTLANE_B32: fuzzed<Semantics>(
    { lower: readFirstLane, lanes: 2 },
    { ...plain('lanes', 's32 = v32'), resultClass: 'sreg_32_xm0' },
  ),
  DS_BPERMUTE_B32: { lower: backwardPermute, lanes: 'all' },
  DS_SWIZZLE_B32: { lower: swizzle, lanes: 'all' },
});
