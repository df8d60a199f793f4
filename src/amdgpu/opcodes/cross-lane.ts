// Opcodes through which one lane sees another, or waits for it.
import { FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import { barrier, share, sharedBy, waveBarrier } from '../../model/workgroup/exchange.ts';
import {
  backwardRoute,
  type Bounds,
  dpp8Route,
  dppRoute,
  firstLane,
  forwardRoute,
  move,
  otherHalfRoute,
  type Route,
  rowRoute,
  selectedColumn,
  swapRoute,
  swizzleRoute,
} from '../../model/workgroup/moves.ts';
import { Unsupported } from '../../support/errors.ts';
import type { MirInstruction, MirOperand } from '../mir.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import { DWORD } from './operation.ts';
import type { Lower, Semantics } from './semantics.ts';
import { malformed, Modifier, OperandReader } from './vector-encoding.ts';
import { fuzzed, plain } from './fuzzed.ts';

/** What the lane at that position has in the operand. Of a lane that is not followed, that is not known. */
function valueAt(wave: Wave, operand: MirOperand, position: Value): Value {
  const { b } = wave;
  if (wave.lanes.whole) {
    share(b, [wave.read(operand, DWORD, wave.scalar)]);
    return b.zext(sharedBy(b, position, 0), 32);
  }
  const among = ([lane, ...others]: readonly Lane[]): Value => {
    if (!lane) return wave.undefinedBits(32);
    const isIt = b.eq(lane.position, position);
    if (isIt.bits === undefined) return b.select(isIt, wave.read(operand, DWORD, lane), among(others));
    return isIt.bits === 0n ? among(others) : wave.read(operand, DWORD, lane);
  };
  return among(wave.everyLane);
}

const laneNumber = (wave: Wave, operand: MirOperand): Value =>
  wave.b.and(wave.readScalar(operand, DWORD), wave.machine.waveSize - 1);

const readLane: Lower = (wave, instruction) => {
  const reader = new OperandReader(instruction);
  const [source, position] = [reader.operand(), laneNumber(wave, reader.operand())];
  wave.writeScalar(resultOf(instruction), valueAt(wave, source, position));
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
  wave.requireFollowedLanes();
  const source = new OperandReader(instruction).operand();
  wave.writeScalar(resultOf(instruction), valueAt(wave, source, firstLane(wave.b, wave.exec)));
};

/** A lane's first source under DPP, and whether it writes its result. */
export function shuffleByDpp(wave: Wave, value: Value, controls: readonly number[]): { value: Value; writes: Value } {
  const { b, scalar: lane } = wave;
  const { values, writes } = move(b, dppRoute(b, wave.placeInWave, controls), wave.isActive(lane), [value]);
  return { value: values[0], writes };
}

interface Routed {
  readonly data: MirOperand;
  readonly route: Route;
  /** What the result is where nothing is written. */
  readonly old?: MirOperand;
}

/** `decode` is given what reads an operand in the running lane. */
function moving(decode: (wave: Wave, reader: OperandReader, read: (operand: MirOperand) => Value) => Routed): Semantics {
  const lower: Lower = (wave, instruction) => {
    const { b, scalar: lane } = wave;
    const read = (operand: MirOperand): Value => wave.read(operand, DWORD, lane);
    const { data, route, old } = decode(wave, new OperandReader(instruction), read);
    const { values, writes } = move(b, route, wave.isActive(lane), [read(data)]);
    wave.write(resultOf(instruction), lane, old ? b.select(writes, values[0], read(old)) : values[0]);
  };
  return { lower, lanes: 'all' };
}

const permuting = (isBackward: boolean): Semantics =>
  moving((wave, reader, read) => {
    const { b, placeInWave } = wave;
    const [base, data, offset] = [reader.operand(), reader.operand(), reader.number()];
    const address = b.add(read(base), offset);
    if (isBackward) return { data, route: backwardRoute(b, placeInWave, address) };
    return { data, route: forwardRoute(b, placeInWave, address, wave.isActive(wave.scalar)) };
  });

const swizzling = moving(({ b, placeInWave }, reader) => ({
  data: reader.operand(),
  route: swizzleRoute(b, placeInWave, reader.number() & 0xffff),
}));

/** `fi` and `bound_ctrl` stand where the first two sources have op_sel. */
const permutingRows = (crosses: boolean, isVariable: boolean): Semantics =>
  moving(({ b, placeInWave }, reader, read) => {
    const [data, first] = [reader.source(true), reader.source(true)];
    const second = isVariable ? undefined : reader.source(true);
    const column = second ? selectedColumn(b, placeInWave, read(first.operand), read(second.operand)) : read(first.operand);
    const bounds = {
      readsInactive: (data.modifiers & Modifier.selectHigh) !== 0,
      keepsOld: !(first.modifiers & Modifier.selectHigh),
    };
    return { data: data.operand, route: rowRoute(b, placeInWave, crosses, column, bounds), old: reader.operand() };
  });

const DPP8_READS_INACTIVE = 0xea;

const movingByDpp8 = moving(({ b, placeInWave }, reader) => {
  const [, data, selectors, mode] = [reader.operand(), reader.operand(), reader.number(), reader.number()];
  return { data, route: { ...dpp8Route(b, placeInWave, selectors), readsInactive: mode === DPP8_READS_INACTIVE } };
});

function swapping(distance: number): Semantics {
  const lower: Lower = (wave, instruction) => {
    const { b, scalar: lane } = wave;
    const reader = new OperandReader(instruction);
    const [first, second] = [reader.operand(), reader.operand()].map((operand) => wave.read(operand, DWORD, lane));
    const [fetchesInactive = 0, readsZero = 0] = reader.numbers();
    if (instruction.defs.length !== 2) throw malformed(instruction);
    const bounds: Bounds = { readsInactive: fetchesInactive !== 0, keepsOld: readsZero === 0 };
    const route = swapRoute(b, wave.placeInWave, distance, bounds);
    const { values, writes } = move(b, route, wave.isActive(lane), [b.select(route.tradesFirst, first, second)]);
    wave.write(instruction.defs[0], lane, b.select(b.and(writes, route.tradesFirst), values[0], first));
    wave.write(instruction.defs[1], lane, b.select(b.andNot(writes, route.tradesFirst), values[0], second));
  };
  return { lower, lanes: 'all' };
}

function requireWorkgroupBarrier(instruction: MirInstruction): void {
  const number = new OperandReader(instruction).number();
  if (number !== -1 && number !== 0xffff) throw new Unsupported(`${instruction.opcode} of barrier ${number}`);
}

const signalBarrier: Lower = (wave, instruction) => {
  requireWorkgroupBarrier(instruction);
  wave.b.set(wave.hasSignalled, TRUE);
};

const awaitBarrier: Lower = (wave, instruction) => {
  const { b, side } = wave;
  requireWorkgroupBarrier(instruction);
  undefinedIf(b, side, b.not(b.get(wave.hasSignalled)), 'waits at a barrier that it has not signalled');
  b.set(wave.hasSignalled, FALSE);
  barrier(b, side);
};

export const crossLaneOpcodes = (): Record<string, Semantics> => ({
  V_READLANE_B32: { lower: readLane, namedLane: 'reads' },
  SI_RESTORE_S32_FROM_VGPR: { lower: readLane, namedLane: 'reads' },
  V_WRITELANE_B32: { lower: writeLane, namedLane: 'writes' },
  SI_SPILL_S32_TO_VGPR: { lower: writeLane, namedLane: 'writes' },
  V_READFIRSTLANE_B32: fuzzed<Semantics>(
    { lower: readFirstLane, tellsLanesApart: true },
    { ...plain('lanes', 's32 = v32'), resultClass: 'sreg_32_xm0' },
  ),
  DS_BPERMUTE_B32: permuting(true),
  DS_PERMUTE_B32: permuting(false),
  DS_SWIZZLE_B32: swizzling,
  V_PERMLANE16_B32_e64: permutingRows(false, false),
  V_PERMLANEX16_B32_e64: permutingRows(true, false),
  V_PERMLANE16_VAR_B32_e64: permutingRows(false, true),
  V_PERMLANEX16_VAR_B32_e64: permutingRows(true, true),
  V_PERMLANE64_B32: moving(({ b, placeInWave }, reader) => ({ data: reader.operand(), route: otherHalfRoute(b, placeInWave) })),
  ...Object.fromEntries([10, 11, 12].map((generation) => [`V_MOV_B32_dpp8_gfx${generation}`, movingByDpp8])),
  ...Object.fromEntries(
    [16, 32].flatMap((distance) => ['e32', 'e64'].map((form) => [`V_PERMLANE${distance}_SWAP_B32_${form}`, swapping(distance)])),
  ),
  S_BARRIER: { lower: ({ b, side }) => barrier(b, side), lanes: 'all', awaitsWaves: true },
  S_BARRIER_SIGNAL_IMM: { lower: signalBarrier, lanes: 'all' },
  S_BARRIER_WAIT: { lower: awaitBarrier, lanes: 'all', awaitsWaves: true },
  WAVE_BARRIER: { lower: ({ b }) => waveBarrier(b), lanes: 'all' },
});
