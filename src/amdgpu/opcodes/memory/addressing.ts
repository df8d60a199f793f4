// From the operands of a memory instruction to the bytes that each lane reaches.
import type { Machine } from '../../machine.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { BASE_BITS, isInBuffer } from '../../../model/gpu/buffer-range.ts';
import { approximatedIf, undefinedIf } from '../../../model/outcomes.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { MirInstruction, MirOperand } from '../../mir.ts';
import { physical } from '../../registers.ts';
import { Space } from '../../wave/address-spaces.ts';
import type { Lane } from '../../wave/lanes.ts';
import type { Access } from '../../wave/memory.ts';
import type { Wave } from '../../wave/wave.ts';
import { DWORD, QWORD } from '../operation.ts';
import { OperandReader } from '../vector-encoding.ts';
import { encodedOffset } from './offsets.ts';

export interface Piece {
  readonly address: Value;
  readonly bytes: number;
  /** Out of range, a load gives zero and a store does nothing. */
  readonly inRange: Value;
}

/** The operands of one instruction, whatever its encoding. */
export interface Addressed {
  readonly space: Access['space'];
  readonly data: readonly MirOperand[];
  /** The immediate one, or the first of two. */
  readonly offset: number;
  /** The cache bits. */
  readonly policy: number;
  /** For elements of that size, in the order of the data. The `2` forms of DS have two elements. */
  pieces(lane: Lane, bytes: number, isAtomic?: boolean): Piece[];
}

export type Addressing = (wave: Wave, instruction: MirInstruction, dataCount: number) => Addressed;

const take = (reader: OperandReader, count: number): MirOperand[] => Array.from({ length: count }, () => reader.operand());
const policyOf = (reader: OperandReader): number => (reader.remaining > 0 ? reader.number() : 0);
const whole = (address: Value, bytes: number): Piece[] => [{ address, bytes, inRange: TRUE }];

function sumOf(wave: Wave, operands: readonly MirOperand[], lane: Lane): Value {
  return operands.reduce((sum, operand) => wave.b.add(wave.read(operand, DWORD, lane), sum), constant(32, 0));
}

/** For a unit that checks the range of the base alone, so that an offset cannot bring a negative one back. */
function addUnsigned(wave: Wave, { opcode }: MirInstruction, lane: Lane, base: Value, offset: number): Value {
  const { b, side } = wave;
  const sum = b.add(base, offset);
  if (offset > 0)
    undefinedIf(b, side, b.and(wave.isActive(lane), b.ult(sum, offset)), `adds the offset of ${opcode} to a negative base`);
  return sum;
}

/** Hardware that cannot make a misaligned access ignores the low bits of the address. */
const alignedDown = ({ b }: Wave, address: Value, bytes: number, most: number): Value =>
  b.and(address, -Math.min(2 ** Math.ceil(Math.log2(bytes)), most));

export function flatAddressing(space: 'flat' | 'global', scalarBase: boolean): Addressing {
  return (wave, instruction, dataCount) => {
    const { b, machine } = wave;
    const reader = new OperandReader(instruction);
    const early = scalarBase && dataCount === 0 ? reader.operand() : undefined;
    const [vector, data] = [reader.operand(), take(reader, dataCount)];
    const base = scalarBase ? (early ?? reader.operand()) : undefined;
    const offset = encodedOffset(machine.gpu, space, reader.number());
    const start = (lane: Lane): Value =>
      base ? b.add(wave.readScalar(base, QWORD), b.zext(wave.read(vector, DWORD, lane), 64)) : wave.read(vector, QWORD, lane);
    return { space, data, offset, policy: policyOf(reader), pieces: (lane, bytes) => whole(b.add(start(lane), offset), bytes) };
  };
}

/** llc avoids these as bugs of the hardware, but the manuals do not say which GPUs have them. */
function mayMeetOffsetBug({ gpu }: Machine, { opcode }: MirInstruction, offset: number): boolean {
  return offset < 0 && (gpu.generation === 9 || (gpu.generation === 10 && offset % 4 !== 0 && !opcode.includes('_SADDR')));
}

export function scratchAddressing(terms: number): Addressing {
  return (wave, instruction, dataCount) => {
    const { gpu } = wave.machine;
    const reader = new OperandReader(instruction);
    const [data, operands] = [take(reader, dataCount), take(reader, terms)];
    const offset = encodedOffset(gpu, 'global', reader.number());
    if (mayMeetOffsetBug(wave.machine, instruction, offset)) approximatedIf(wave.b, wave.side, TRUE, 'a negative scratch offset');
    const pieces = (lane: Lane, bytes: number): Piece[] => {
      const base = sumOf(wave, operands, lane);
      return whole(gpu.generation < 12 ? addUnsigned(wave, instruction, lane, base, offset) : wave.b.add(base, offset), bytes);
    };
    return { space: 'private', data, offset, policy: policyOf(reader), pieces };
  };
}

interface BufferOperands {
  readonly vector: readonly MirOperand[];
  readonly resource: MirOperand;
  readonly scalar: MirOperand;
  readonly offset: number;
}
type BufferPieces = (wave: Wave, instruction: MirInstruction, operands: BufferOperands) => Addressed['pieces'];

const resourceOf = (wave: Wave, resource: MirOperand): Value => wave.readScalar(resource, { kind: 'b', width: 128 });

const privatePieces: BufferPieces =
  (wave, instruction, { vector, scalar, offset }) =>
  (lane, bytes) => {
    const { b, machine } = wave;
    // The scalar offset counts the bytes of the whole wave.
    const base = b.lshr(wave.readScalar(scalar, DWORD), Math.log2(machine.waveSize));
    const start = sumOf(wave, vector, lane);
    if (machine.gpu.generation >= 9) return whole(b.add(b.add(start, offset), base), bytes);
    return whole(alignedDown(wave, b.add(addUnsigned(wave, instruction, lane, start, offset), base), bytes, 4), bytes);
  };

/** Before gfx8, llc reaches global memory so. It fills all 64 bits of the base, although the hardware has 48. */
const globalPieces =
  (addsPointer: boolean): BufferPieces =>
  (wave, _, { vector, resource, scalar, offset }) =>
  (lane, bytes) => {
    const { b, machine } = wave;
    const base = b.zext(resourceOf(wave, resource), 64);
    const start = addsPointer ? b.add(base, wave.read(vector[0], QWORD, lane)) : base;
    const within = b.add(b.add(sumOf(wave, addsPointer ? [] : vector, lane), offset), wave.readScalar(scalar, DWORD));
    const address = b.add(start, b.zext(within, 64));
    return whole(machine.gpu.generation === 6 ? alignedDown(wave, address, bytes, 4) : address, bytes);
  };

/** The range of each dword is checked by itself. */
const checkedPieces: BufferPieces =
  (wave, _, { vector, resource, scalar, offset }) =>
  (lane, bytes, isAtomic) => {
    const { b, side } = wave;
    const [descriptor, scalarOffset] = [resourceOf(wave, resource), wave.readScalar(scalar, DWORD)];
    const base = b.add(b.zext(b.zext(descriptor, BASE_BITS), 64), b.zext(scalarOffset, 64));
    const first = b.add(sumOf(wave, vector, lane), offset);
    const step = isAtomic ? bytes : Math.min(bytes, 4);
    return Array.from({ length: bytes / step }, (_, index) => {
      // An offset that is far out of range stays so for the later dwords.
      const start = b.umax(first, b.add(first, index * step));
      const check = (): Value[] => [isInBuffer(b, side, descriptor, start, scalarOffset, step)];
      const [inRange] = b.either(wave.isActive(lane), check, () => [TRUE]);
      return { address: b.add(base, b.zext(start, 64)), bytes: step, inRange };
    });
  };

function bufferSpace(machine: Machine, { memory: [marked], operands }: MirInstruction, resource: MirOperand): number {
  if (marked?.space) return marked.space;
  const names = [machine.fn.info.scratchRSrcReg, '$private_rsrc_reg'];
  const isPrivate =
    operands.some(({ kind }) => kind === 'stack') || (resource.kind === 'register' && names.includes(resource.name));
  if (isPrivate) return Space.private;
  return marked && machine.gpu.generation < 8 ? Space.global : Space.buffer;
}

/** The registers of the descriptor, if this is a buffer access to private memory. */
export function scratchDescriptorOf(machine: Machine, instruction: MirInstruction): string | undefined {
  if (!instruction.opcode.startsWith('BUFFER_')) return undefined;
  const resource = instruction.operands.find(
    (operand) => operand.kind === 'register' && /^\$sgpr\d+(_sgpr\d+){3}$/.test(operand.name),
  );
  return resource?.kind === 'register' && bufferSpace(machine, instruction, resource) === Space.private
    ? resource.name
    : undefined;
}

export function bufferAddressing(mode: string): Addressing {
  return (wave, instruction, dataCount) => {
    const { gpu } = wave.machine;
    const reader = new OperandReader(instruction);
    const [data, vector] = [take(reader, dataCount), take(reader, mode === 'OFFSET' ? 0 : 1)];
    const [resource, scalar] = take(reader, 2);
    const operands = { vector, resource, scalar, offset: encodedOffset(gpu, 'buffer', reader.number()) };
    const [policy, space] = [policyOf(reader), bufferSpace(wave.machine, instruction, resource)];
    if (space === Space.private)
      return { space: 'private', data, offset: operands.offset, policy, pieces: privatePieces(wave, instruction, operands) };
    const isPointer = mode === 'ADDR64' || (gpu.generation < 8 && space < Space.fatPointer);
    const pieces = isPointer ? globalPieces(mode === 'ADDR64') : checkedPieces;
    return { space: 'global', data, offset: operands.offset, policy, pieces: pieces(wave, instruction, operands) };
  };
}

/** Before gfx9, M0 has the size of LDS in 17 bits. A size that no LDS exceeds sets no limit. */
function belowM0(wave: Wave, address: Value, bytes: number): Piece {
  const { b, registers } = wave;
  const size = b.and(registers.read(physical('$m0'), 0), 0x1ffff);
  return { address, bytes, inRange: b.or(b.uge(size, 0xffff), b.and(b.ult(address, size), b.ule(b.add(address, bytes), size))) };
}

/** With a `stride` there are two offsets, which count elements of that many bytes. */
export function ldsAddressing(stride?: number): Addressing {
  return (wave, instruction, dataCount) => {
    const { b, machine } = wave;
    const { generation } = machine.gpu;
    const reader = new OperandReader(instruction);
    const [base, data] = [reader.operand(), take(reader, dataCount)];
    const offsets = reader.numbers(stride ? 2 : 1).map((offset) => (stride ? (offset & 0xff) * stride : offset & 0xffff));
    if (reader.number() !== 0) throw new Unsupported('GDS');
    const pieces = (lane: Lane, bytes: number): Piece[] =>
      offsets.flatMap((offset) => {
        const start = wave.read(base, DWORD, lane);
        const address = generation === 6 ? addUnsigned(wave, instruction, lane, start, offset) : b.add(start, offset);
        return generation < 9 ? belowM0(wave, alignedDown(wave, address, bytes, 16), bytes) : whole(address, bytes);
      });
    return { space: 'lds', data, offset: offsets[0], policy: 0, pieces };
  };
}
