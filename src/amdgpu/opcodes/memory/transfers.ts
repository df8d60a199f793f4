// What loads, stores and atomics move between registers and memory.
import { extend } from '../../../core/integer/functions.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { input, UNIFORM } from '../../../model/values/inputs.ts';
import type { MirInstruction } from '../../mir.ts';
import type { Lane } from '../../wave/lanes.ts';
import type { Access } from '../../wave/memory.ts';
import type { Wave } from '../../wave/wave.ts';
import { resultOf } from '../control.ts';
import { DWORD, QWORD } from '../operation.ts';
import type { Semantics } from '../semantics.ts';
import { OperandReader } from '../vector-encoding.ts';
import type { Addressed, Addressing, Piece } from './addressing.ts';
import { encodedOffset } from './offsets.ts';
import { UPDATES } from './updates.ts';

export interface Transfer {
  readonly bytes: number;
  readonly signed: boolean;
  /** The half of a register that a `D16` form uses. */
  readonly half?: 'low' | 'high';
}

/** Spilled scalars can only be in private memory. */
const lanesFor = (wave: Wave, { space }: Addressed): readonly Lane[] => (space === 'private' ? wave.movedLanes : wave.lanes.all);

function accessTo(wave: Wave, instruction: MirInstruction, { space, policy }: Addressed, lane: Lane, { inRange }: Piece): Access {
  return { instruction, space, policy, lane, enabled: wave.b.and(wave.isActive(lane), inRange) };
}

export function loadPieces(wave: Wave, instruction: MirInstruction, addressed: Addressed, lane: Lane, bytes: number): Value {
  const load = (piece: Piece): Value =>
    wave.options.memory.load(accessTo(wave, instruction, addressed, lane, piece), piece.address, piece.bytes);
  return wave.b.join(addressed.pieces(lane, bytes).map(load));
}

const HAS_SRAM_ECC = /^gfx9(06|08|0a|4.|50)$/;

/** With SRAM ECC a register can only be written whole. Unless the features say, code must run with it on or off. */
function otherHalf(wave: Wave, old: Value): Value {
  const { b, side, machine } = wave;
  if (!HAS_SRAM_ECC.test(machine.gpu.name) || machine.lacksFeature('sramecc')) return old;
  const isOn = machine.hasFeature('sramecc') ? TRUE : input(b, side.setting, 'SRAM ECC is on', 1, UNIFORM, constant(64, 0));
  return b.select(isOn, constant(16, 0), old);
}

export function loading(addressing: Addressing, { bytes, signed, half }: Transfer): Semantics {
  return {
    loads: true,
    loadsHalf: half,
    lower(wave, instruction) {
      const { b } = wave;
      const def = resultOf(instruction);
      const addressed = addressing(wave, instruction, 0);
      const intoHalf = wave.place(def).width === 16;
      for (const lane of lanesFor(wave, addressed)) {
        const loaded = loadPieces(wave, instruction, addressed, lane, bytes);
        const value = bytes < 4 ? extend(b, signed, loaded, half || intoHalf ? 16 : 32) : loaded;
        if (!half || intoHalf) wave.write(def, lane, value);
        else {
          const [low, high] = b.split(wave.read(instruction.operands.at(-1)!, DWORD, lane), 16);
          wave.write(def, lane, b.join(half === 'low' ? [value, otherHalf(wave, high)] : [otherHalf(wave, low), value]));
        }
      }
    },
  };
}

export function storing(addressing: Addressing, { bytes, half }: Transfer, elements = 1): Semantics {
  const type = { kind: 'b', width: half ? 32 : Math.max(8 * bytes, 16) } as const;
  return {
    stores: true,
    lower(wave, instruction) {
      const { b } = wave;
      const addressed = addressing(wave, instruction, elements);
      if (addressed.space !== 'private') wave.requireFollowedLanes();
      for (const lane of lanesFor(wave, addressed)) {
        const pieces = addressed.pieces(lane, bytes);
        const values = addressed.data.flatMap((operand) =>
          b.split(b.extract(wave.readUnselected(operand, type, lane), half ? 16 : 0, 8 * bytes), 8 * pieces[0].bytes),
        );
        pieces.forEach((piece, index) =>
          wave.options.memory.store(accessTo(wave, instruction, addressed, lane, piece), piece.address, values[index]),
        );
      }
    },
  };
}

export interface Atomic {
  /** A key of `UPDATES`. */
  readonly name: string;
  readonly width: number;
  /** A compare-and-swap has two values: in one register, or in two of these. */
  readonly operands?: number;
  readonly comparedFirst?: boolean;
}

export function updating(addressing: Addressing, { name, width, operands = 1, comparedFirst }: Atomic): Semantics | undefined {
  const update = UPDATES[name];
  if (!update) return undefined;
  const compares = name === 'CMPSWAP';
  const type = { kind: 'b', width: compares && operands === 1 ? 2 * width : width } as const;
  return {
    loads: true,
    stores: true,
    compareSwaps: compares,
    lower(wave, instruction) {
      const { b } = wave;
      const addressed = addressing(wave, instruction, operands);
      wave.requireFollowedLanes();
      for (const lane of wave.lanes.all) {
        const [piece] = addressed.pieces(lane, width / 8, true);
        const values = addressed.data.flatMap((operand) => b.split(wave.read(operand, type, lane), width));
        const [data, second] = comparedFirst ? values.reverse() : values;
        const access = accessTo(wave, instruction, addressed, lane, piece);
        const old = wave.options.memory.update(access, piece.address, width / 8, (found) => ({
          value: update({ b, wave, inLds: addressed.space === 'lds' }, found, data, second),
          succeeds: compares ? b.eq(found, second) : TRUE,
        }));
        const [def] = instruction.defs;
        if (def) wave.write(def, lane, wave.place(def).width === 2 * width ? b.concat(second, old) : old);
      }
    },
  };
}

export interface ScalarMode {
  readonly addsRegister: boolean;
  /** gfx7 also has a form with a whole `literal`. */
  readonly offset?: 'field' | 'literal';
}

export function scalarLoading({ addsRegister, offset }: ScalarMode, { bytes, signed }: Transfer): Semantics {
  return {
    loads: true,
    lower(wave, instruction) {
      const { b, machine } = wave;
      const reader = new OperandReader(instruction);
      let address = wave.readScalar(reader.operand(), QWORD);
      if (addsRegister) address = b.add(address, b.zext(wave.readScalar(reader.operand(), DWORD), 64));
      if (offset) {
        const units = offset === 'field' ? encodedOffset(machine.gpu, 'scalar', reader.number()) : reader.number();
        address = b.add(address, units * (machine.gpu.generation < 8 ? 4 : 1));
      }
      const access = { instruction, space: 'global', policy: reader.number(), enabled: TRUE } as const;
      // The low bits of the address are ignored.
      const loaded = wave.options.memory.load(access, b.and(address, -Math.min(bytes, 4)), bytes);
      wave.writeScalar(resultOf(instruction), extend(b, signed, loaded, Math.max(loaded.width, 32)));
    },
  };
}
