// Loads, stores and atomics. An opcode's name gives its addressing mode and what it transfers.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import { extend } from '../../core/integer/functions.ts';
import type { Value } from '../../core/language/program.ts';
import type { MirInstruction, MirOperand } from '../mir.ts';
import { Space } from '../wave/address-spaces.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Access } from '../wave/memory.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import { DWORD, QWORD } from './operation.ts';
import type { Semantics } from './semantics.ts';
import { malformed, OperandReader } from './vector-encoding.ts';
import { from, fuzzed, plain } from './fuzzed.ts';

interface Transfer {
  readonly bytes: number;
  readonly signed: boolean;
  /** The half of a register that a `D16` form uses. */
  readonly half?: 'low' | 'high';
}

const SIZES = new Map(
  Object.entries({
    BYTE: 1,
    UBYTE: 1,
    SBYTE: 1,
    SHORT: 2,
    USHORT: 2,
    SSHORT: 2,
    DWORD: 4,
    DWORDX2: 8,
    DWORDX3: 12,
    DWORDX4: 16,
    DWORDX8: 32,
    DWORDX16: 64,
    B8: 1,
    U8: 1,
    I8: 1,
    B16: 2,
    U16: 2,
    I16: 2,
    B32: 4,
    B64: 8,
    B96: 12,
    B128: 16,
  }),
);

function transferOf(name: string): Transfer | undefined {
  const [, size, d16, high] = /^([A-Z\d]+)(_D16(_HI)?)?$/.exec(name) ?? [];
  const bytes = SIZES.get(size);
  const half = high ? 'high' : 'low';
  return bytes ? { bytes, signed: /^(I|SB|SS)/.test(size), half: d16 ? half : undefined } : undefined;
}

/** The new contents, from the old ones and the data. */
type Update = (b: Builder, old: Value, data: Value, compared: Value) => Value;

const UPDATES = new Map<string, Update>(
  Object.entries<Update>({
    SWAP: (_, __, data) => data,
    CMPSWAP: (b, old, data, compared) => b.select(b.eq(old, compared), data, old),
    ADD: (b, old, data) => b.add(old, data),
    SUB: (b, old, data) => b.sub(old, data),
    RSUB: (b, old, data) => b.sub(data, old),
    SMIN: (b, old, data) => b.smin(old, data),
    UMIN: (b, old, data) => b.umin(old, data),
    SMAX: (b, old, data) => b.smax(old, data),
    UMAX: (b, old, data) => b.umax(old, data),
    AND: (b, old, data) => b.and(old, data),
    OR: (b, old, data) => b.or(old, data),
    XOR: (b, old, data) => b.xor(old, data),
    INC: (b, old, data) => b.select(b.ult(old, data), b.add(old, 1), 0),
    DEC: (b, old, data) => b.select(b.or(b.eq(old, 0), b.ugt(old, data)), data, b.sub(old, 1)),
  }),
);

/** The operands of one instruction, whatever its encoding. */
interface Addressed {
  readonly space: Access['space'];
  /** One for each element: the `2` forms of DS have two. */
  readonly addresses: (lane: Lane) => Value[];
  readonly data: readonly MirOperand[];
}
type Addressing = (wave: Wave, instruction: MirInstruction, dataCount: number) => Addressed;

const take = (reader: OperandReader, count: number): MirOperand[] => Array.from({ length: count }, () => reader.operand());

function sumOf(wave: Wave, operands: readonly MirOperand[], offset: number, lane: Lane): Value {
  return operands.reduce((sum, operand) => wave.b.add(wave.read(operand, DWORD, lane), sum), constant(32, offset));
}

function flatAddressing(space: 'flat' | 'global', scalarBase: boolean): Addressing {
  return (wave, instruction, dataCount) => {
    const { b } = wave;
    const reader = new OperandReader(instruction);
    const early = scalarBase && dataCount === 0 ? reader.operand() : undefined;
    const [vector, data] = [reader.operand(), take(reader, dataCount)];
    const base = scalarBase ? (early ?? reader.operand()) : undefined;
    const offset = reader.number();
    const start = (lane: Lane): Value =>
      base ? b.add(wave.readScalar(base, QWORD), b.zext(wave.read(vector, DWORD, lane), 64)) : wave.read(vector, QWORD, lane);
    return { space, data, addresses: (lane) => [b.add(start(lane), offset)] };
  };
}

function scratchAddressing(terms: number): Addressing {
  return (wave, instruction, dataCount) => {
    const reader = new OperandReader(instruction);
    const [data, operands, offset] = [take(reader, dataCount), take(reader, terms), reader.number()];
    return { space: 'private', data, addresses: (lane) => [sumOf(wave, operands, offset, lane)] };
  };
}

function reachesPrivate(wave: Wave, { memory, operands }: MirInstruction, resource: MirOperand): boolean {
  if (memory.length > 0 && memory[0].space) return memory[0].space === Space.private;
  const names = [wave.machine.fn.info.scratchRSrcReg, '$private_rsrc_reg'];
  return operands.some(({ kind }) => kind === 'stack') || (resource.kind === 'register' && names.includes(resource.name));
}

function bufferAddressing(mode: string): Addressing {
  return (wave, instruction, dataCount) => {
    const { b, machine } = wave;
    const reader = new OperandReader(instruction);
    const [data, vector] = [take(reader, dataCount), take(reader, mode === 'OFFSET' ? 0 : 1)];
    const [resource, scalar, offset] = [reader.operand(), reader.operand(), reader.number()];
    const inLane = (lane: Lane): Value => sumOf(wave, mode === 'OFFEN' ? vector : [], offset, lane);
    if (reachesPrivate(wave, instruction, resource)) {
      // The scalar offset counts the bytes of the whole wave.
      const base = b.lshr(wave.readScalar(scalar, DWORD), Math.log2(machine.waveSize));
      return { space: 'private', data, addresses: (lane) => [b.add(inLane(lane), base)] };
    }
    // The hardware has 48 bits of address, but llc fills all 64, which spares us from assuming where objects lie.
    const base = b.zext(wave.readScalar(resource, { kind: 'b', width: 128 }), 64);
    const addresses = (lane: Lane): Value[] => {
      const start = mode === 'ADDR64' ? b.add(base, wave.read(vector[0], QWORD, lane)) : base;
      return [b.add(start, b.zext(b.add(inLane(lane), wave.readScalar(scalar, DWORD)), 64))];
    };
    return { space: 'global', data, addresses };
  };
}

/** With a `stride` there are two offsets, which count elements of that many bytes. */
function ldsAddressing(stride?: number): Addressing {
  return (wave, instruction, dataCount) => {
    const reader = new OperandReader(instruction);
    const [base, data] = [reader.operand(), take(reader, dataCount)];
    const offsets = reader.numbers(stride ? 2 : 1).map((offset) => (stride ? (offset & 0xff) * stride : offset & 0xffff));
    if (reader.number() !== 0) throw new Unsupported('GDS');
    return { space: 'lds', data, addresses: (lane) => offsets.map((offset) => sumOf(wave, [base], offset, lane)) };
  };
}

/** Spilled scalars can only be in private memory. */
const lanesFor = (wave: Wave, { space }: Addressed): readonly Lane[] => (space === 'private' ? wave.movedLanes : wave.lanes.all);

function loading(addressing: Addressing, { bytes, signed, half }: Transfer): Semantics {
  return {
    loads: true,
    loadsHalf: half,
    lower(wave, instruction) {
      const { b } = wave;
      const def = resultOf(instruction);
      const addressed = addressing(wave, instruction, 0);
      const intoHalf = wave.place(def).width === 16;
      for (const lane of lanesFor(wave, addressed)) {
        const access = { instruction, space: addressed.space, lane, enabled: wave.isActive(lane) };
        const loaded = b.join(addressed.addresses(lane).map((address) => wave.options.memory.load(access, address, bytes)));
        const value = bytes < 4 ? extend(b, signed, loaded, half || intoHalf ? 16 : 32) : loaded;
        const old = half && !intoHalf ? b.split(wave.read(instruction.operands.at(-1)!, DWORD, lane), 16) : undefined;
        wave.write(def, lane, old ? b.join(half === 'low' ? [value, old[1]] : [old[0], value]) : value);
      }
    },
  };
}

function storing(addressing: Addressing, { bytes, half }: Transfer, elements = 1): Semantics {
  return {
    stores: true,
    lower(wave, instruction) {
      const addressed = addressing(wave, instruction, elements);
      if (addressed.space !== 'private') wave.requireFollowedLanes();
      for (const lane of lanesFor(wave, addressed)) {
        const access = { instruction, space: addressed.space, lane, enabled: wave.isActive(lane) };
        addressed.addresses(lane).forEach((address, index) => {
          const value = wave.readUnselected(
            addressed.data[index],
            { kind: 'b', width: half ? 32 : Math.max(8 * bytes, 16) },
            lane,
          );
          wave.options.memory.store(access, address, wave.b.extract(value, half ? 16 : 0, 8 * bytes));
        });
      }
    },
  };
}

/** A compare-and-swap has two values: in one register, or in two `operands`. */
function updating(
  addressing: Addressing,
  name: string,
  width: number,
  operands = 1,
  comparedFirst = false,
): Semantics | undefined {
  const update = UPDATES.get(name);
  return (
    update && {
      loads: true,
      stores: true,
      lower(wave, instruction) {
        const {
          b,
          options: { memory },
        } = wave;
        const addressed = addressing(wave, instruction, operands);
        wave.requireFollowedLanes();
        const type = { kind: 'b', width: name === 'CMPSWAP' && operands === 1 ? 2 * width : width } as const;
        for (const lane of wave.lanes.all) {
          const access = { instruction, space: addressed.space, lane, enabled: wave.isActive(lane) };
          const [address] = addressed.addresses(lane);
          const values = addressed.data.flatMap((operand) => b.split(wave.read(operand, type, lane), width));
          const [data, compared] = comparedFirst ? values.reverse() : values;
          const old = memory.load(access, address, width / 8);
          memory.store(access, address, update(b, old, data, compared));
          const [def] = instruction.defs;
          if (def) wave.write(def, lane, wave.place(def).width === 2 * width ? b.concat(compared, old) : old);
        }
      },
    }
  );
}

/** How many registers each mode adds up, where that is not one. */
const SCRATCH_TERMS: Readonly<Record<string, number | undefined>> = { ST: 0, SVS: 2 };

function vectorAddressing(family: string, mode: string): Addressing {
  if (family === 'BUFFER') return bufferAddressing(mode);
  if (family === 'SCRATCH') return scratchAddressing(SCRATCH_TERMS[mode] ?? 1);
  return flatAddressing(family === 'FLAT' ? 'flat' : 'global', mode === 'SADDR');
}

function vectorAccess(addressing: Addressing, kind: string, name: string): Semantics | undefined {
  if (kind === 'ATOMIC') return updating(addressing, name.replace(/_X2$/, ''), name.endsWith('_X2') ? 64 : 32);
  const transfer = transferOf(name);
  return transfer && (kind === 'LOAD' ? loading(addressing, transfer) : storing(addressing, transfer));
}

function vectorMemory(opcode: string): Semantics | undefined {
  const match =
    /^(GLOBAL|FLAT|SCRATCH|BUFFER)_(LOAD|STORE|ATOMIC)_(.+?)(?:_VBUFFER)?(?:_(SADDR|SVS|ST|OFFSET|OFFEN|ADDR64))?(?:_RTN)?$/.exec(
      opcode,
    );
  if (!match) return undefined;
  const [, family, kind, name, mode = ''] = match;
  if (family === 'BUFFER' && !mode) return undefined;
  const semantics = vectorAccess(vectorAddressing(family, mode), kind, name);
  return semantics && family === 'BUFFER'
    ? { ...semantics, approximation: 'a buffer access, whose range is not checked' }
    : semantics;
}

function ldsMemory(opcode: string): Semantics | undefined {
  const plain = /^DS_(READ|WRITE)(2(ST64)?)?_(.+)$/.exec(opcode);
  if (plain) {
    const [, kind, two, wide, name] = plain;
    const transfer = transferOf(name);
    const addressing = transfer && ldsAddressing(two ? transfer.bytes * (wide ? 64 : 1) : undefined);
    return addressing && (kind === 'READ' ? loading(addressing, transfer) : storing(addressing, transfer, two ? 2 : 1));
  }
  const [, name, kind, width] = /^DS_([A-Z]+)(?:_RTN)?_([BUI])(32|64)$/.exec(opcode) ?? [];
  if (name === 'CMPST' || name === 'CMPSTORE') return updating(ldsAddressing(), 'CMPSWAP', Number(width), 2, name === 'CMPST');
  if (name === 'MIN' || name === 'MAX') return updating(ldsAddressing(), (kind === 'I' ? 'S' : 'U') + name, Number(width));
  return updating(ldsAddressing(), name === 'WRXCHG' ? 'SWAP' : name, Number(width));
}

function scalarMemory(opcode: string): Semantics | undefined {
  const [, name = '', mode] = /^S_LOAD_([A-Z\d]+)_(IMM|SGPR|SGPR_IMM)$/.exec(opcode) ?? [];
  const transfer = transferOf(name);
  return (
    transfer && {
      loads: true,
      lower(wave, instruction) {
        const { b, machine } = wave;
        const reader = new OperandReader(instruction);
        let address = wave.readScalar(reader.operand(), QWORD);
        if (mode !== 'IMM') address = b.add(address, b.zext(wave.readScalar(reader.operand(), DWORD), 64));
        if (mode !== 'SGPR') address = b.add(address, reader.number() * (machine.gpu.generation < 8 ? 4 : 1));
        if (reader.remaining === 0) throw malformed(instruction);
        // The low bits of the address are ignored.
        const aligned = b.and(address, -Math.min(transfer.bytes, 4));
        const loaded = wave.options.memory.load(
          { instruction, space: 'global', enabled: constant(1, 1) },
          aligned,
          transfer.bytes,
        );
        wave.writeScalar(resultOf(instruction), extend(b, transfer.signed, loaded, Math.max(loaded.width, 32)));
      },
    }
  );
}

export function memorySemantics(spelling: string): Semantics | undefined {
  const opcode = spelling.replace(/(_gfx9|_agpr|_t16|_exact|_ec|_ci)+$/, '');
  if (opcode.startsWith('DS_')) return ldsMemory(opcode);
  return opcode.startsWith('S_') ? scalarMemory(opcode) : vectorMemory(opcode);
}

function fuzzedAccess(opcode: string, accessBits: number, signature: string): [string, Semantics] {
  const form = { ...plain('memory', `${signature} offset zero`, from(9)), accessBits };
  return [opcode, fuzzed({ ...memorySemantics(opcode) }, form)];
}

/** Of the thousands of spellings, the few that refute also writes. */
export const fuzzedAccesses = (): Record<string, Semantics> =>
  Object.fromEntries([
    fuzzedAccess('GLOBAL_LOAD_DWORD', 32, 'v32 = global'),
    fuzzedAccess('GLOBAL_LOAD_UBYTE', 8, 'v32 = global'),
    fuzzedAccess('GLOBAL_LOAD_SSHORT', 16, 'v32 = global'),
    fuzzedAccess('GLOBAL_LOAD_DWORDX2', 64, 'v64 = global'),
    fuzzedAccess('GLOBAL_STORE_DWORD', 32, '= global v32'),
    fuzzedAccess('GLOBAL_STORE_SHORT', 16, '= global v32'),
    fuzzedAccess('GLOBAL_STORE_DWORDX2', 64, '= global v64'),
    fuzzedAccess('DS_READ_B32_gfx9', 32, 'v32 = local'),
    fuzzedAccess('DS_READ_B64_gfx9', 64, 'v64 = local'),
    fuzzedAccess('DS_WRITE_B32_gfx9', 32, '= local v32'),
    fuzzedAccess('DS_WRITE_B64_gfx9', 64, '= local v64'),
  ]);
