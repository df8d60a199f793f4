// AMDGPU's loads straight to LDS, and its reads of LDS that transpose. To one work-item alone they are unknown functions.
import { constant, TRUE } from '../../../core/language/constant.ts';
import { offsetInLds, transposed } from '../../../model/gpu/lds.ts';
import { advance } from '../../../model/memory/access.ts';
import { datum } from '../../../model/values/datum.ts';
import type { PlaceInWave } from '../../../model/workgroup/moves.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { intType, type Type, vectorType } from '../../types.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { loadValue, pointerOf, reinterpret, storeValue } from '../values/memory.ts';
import { loadFromBuffer } from './buffers.ts';
import { immediate, indices, oddCall } from './operands.ts';

type InWave = NonNullable<Intrinsic['inWave']>;

const BYTE = intType(8);
const SIZES = [1, 2, 4, 12, 16];

/** The second operand is the wave's address in LDS, and the third the size. */
function copyToLds(operation: Operation, wave: PlaceInWave, offset: bigint, load: (type: Type) => Lanes): Lanes {
  const { b, context, instruction, operands } = operation;
  const bytes = Number(immediate(operation, 2));
  if (!SIZES.includes(bytes)) throw oddCall(operation);
  const filled = [...load(vectorType(bytes, BYTE)), ...indices(Math.max(4 - bytes, 0)).map(() => datum(constant(8, 0)))];
  const start = pointerOf(context, operands[1][0], instruction.operands[1].type);
  const distance = b.sext(b.add(offsetInLds(b, wave, bytes), offset), 64);
  storeValue(context, advance(b, start, distance), vectorType(filled.length, BYTE), filled);
  return [];
}

const fromPointer: InWave = (operation, wave) => {
  const { b, context, instruction, operands } = operation;
  if (operands[0][0].bits.width !== 64) throw oddCall(operation);
  const offset = BigInt.asIntN(32, immediate(operation, 3));
  const from = advance(b, pointerOf(context, operands[0][0], instruction.operands[0].type), offset);
  return copyToLds(operation, wave, offset, (type) => loadValue(context, from, type));
};

const fromBuffer: InWave = (operation, wave) => {
  const { b, operands } = operation;
  const [resource, , , [vector], scalar] = operands;
  const offset = immediate(operation, 5);
  const sum = datum(b.add(vector.bits, offset), vector.poison, vector.undef);
  return copyToLds(operation, wave, offset, (type) =>
    loadFromBuffer({ ...operation, operands: [resource, [sum], scalar] }, type),
  );
};

const transposing =
  (bits: number): InWave =>
  (operation, wave) => {
    const { b, context, instruction, operands } = operation;
    if (instruction.type.kind !== 'vector' || context.layout.sizeInBits(instruction.type) !== 64) throw oddCall(operation);
    const elements = vectorType(64 / bits, intType(bits));
    const loaded = loadValue(context, pointerOf(context, operands[0][0], instruction.operands[0].type), elements, 8);
    const planes = [loaded.map((own) => own.bits), loaded.map((own) => b.sext(own.poison, bits)), loaded.map((own) => own.undef)];
    const joined = planes.map((plane) => b.join(plane));
    const [values, poison, undef] = transposed(b, wave, TRUE, joined, bits).map((plane) => b.split(plane, bits));
    const moved = values.map((value, index) => datum(value, b.bit(poison[index], 0), undef[index]));
    return reinterpret(context, elements, moved, instruction.type);
  };

const row = (signature: string, since: number, inWave: InWave): Intrinsic => ({ signature, since, effect: 'opaque', inWave });

export const LDS_INTRINSICS: Rows = {
  'amdgcn.global.load.lds': row('void p1 p3 i32! i32! i32!', 15, fromPointer),
  'amdgcn.load.to.lds': row('void ptr p3 i32! i32! i32!', 21, fromPointer),
  'amdgcn.raw.ptr.buffer.load.lds': row('void p8 p3 i32! i32 i32 i32! i32!', 17, fromBuffer),
  ...Object.fromEntries([4, 8, 16].map((bits) => [`amdgcn.ds.read.tr${bits}.b64`, row('T p3', 20, transposing(bits))])),
};
