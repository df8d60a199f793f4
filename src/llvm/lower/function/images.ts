// A large constant table of numbers is not stored anew in each trial. Its bytes are preset once, and read from there.
import { ObjectRecord } from '../../../model/memory/objects.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { Kind } from '../../../model/memory/provenance.ts';
import { presetImage } from '../../../model/memory/words.ts';
import type { Side } from '../../../model/setting.ts';
import type { Operand } from '../../ir.ts';
import type { Context } from '../instructions/operation.ts';

/** A search pays for stores in every trial. The judge pays once, and a solver can follow its stores but not an image. */
const LEAST_BYTES = { searched: 64, judged: 16_384 };
const NUMBER = /^(i8|i16|i32|i64|half|float|double)$/;

/** Returns whether the value is all numbers, with no padding among them. */
function writeBytes(context: Context, bytes: Uint8Array, offset: number, value: Operand): boolean {
  const size = context.layout.allocSize(value.type);
  if (value.kind === 'string') bytes.set(value.bytes, offset);
  else if ((value.kind === 'int' || value.kind === 'float') && NUMBER.test(value.type.text)) {
    for (let byte = 0; byte < size; byte++) bytes[offset + byte] = Number((value.bits >> BigInt(8 * byte)) & 0xffn);
  } else if (value.kind === 'aggregate' && value.type.kind !== 'vector') {
    let end = offset;
    for (const part of value.elements) {
      if (!writeBytes(context, bytes, end, part)) return false;
      end += context.layout.allocSize(part.type);
    }
    return end === offset + size;
  } else return value.kind === 'zero';
  return true;
}

/** Gives a constant its contents on each of `sides`, if that can be done without stores. */
export function presetConstant(context: Context, sides: readonly Side[], start: FlatPointer, initialiser: Operand): boolean {
  const { b, layout, side, unit } = context;
  const size = layout.allocSize(initialiser.type);
  const isSearched = side.policy.samples && size >= LEAST_BYTES.searched;
  // Where pointers are made of integers, the judge marks each integer that is stored.
  const isJudged = side.policy.scrutinises && size >= LEAST_BYTES.judged && !unit.pair.makesPointers;
  const [object, address] = [start.object.bits, start.address.bits];
  if (!(isSearched || isJudged) || layout.bigEndian || initialiser.kind === 'zero') return false;
  if (address === undefined || object === undefined || (object & 3n) !== BigInt(Kind.global)) return false;
  const offset = Number(address & 7n);
  const words = new BigUint64Array(Math.ceil((offset + size) / 8));
  const filling = writeBytes(context, new Uint8Array(words.buffer), offset, initialiser) ? presetImage(b, words) : undefined;
  if (filling === undefined) return false;
  for (const each of sides) new ObjectRecord(b, each, start.object).set(each.role, filling);
  return true;
}
