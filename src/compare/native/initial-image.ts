// What the variables hold when their program starts. That is one input among others, and the one that a reproducer is written for.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import type { GlobalVariable, Operand } from '../../llvm/ir.ts';
import type { Context } from '../../llvm/lower/instructions/operation.ts';
import { lowerConstant } from '../../llvm/lower/values/constants.ts';
import { GUARD_PERIOD, VARIABLES } from './memory-map.ts';

const PERIODS = Math.ceil(VARIABLES.end / GUARD_PERIOD);
const Field = { hasImage: 0, firstKey: 1, start: 2, length: 3, count: 4 } as const;
/** These fields for each guard period, which a variable has to itself. `start` and `length` tell its part of `IMAGE`. */
const DIRECTORY: Table = { name: 'imaged variables', fields: 1, capacity: PERIODS * Field.count };
/** The bits of each word, and then its provenance. Zeros at the end of a variable are left out. */
const IMAGE: Table = { name: 'imaged words', fields: 1, capacity: 1 << 14 };

interface Word {
  bits: bigint;
  object: bigint;
}

/** By the key of each word that is not zero. Undefined if some part is not known in advance, or is packed into bits. */
function wordsOf(context: Context, initialiser: Operand, start: number): Map<number, Word> | undefined {
  const { layout } = context;
  const words = new Map<number, Word>();
  function putScalar(address: number, size: number, bits: bigint, object = 0n): true {
    for (let byte = 0; byte < size && (bits !== 0n || object !== 0n); byte++) {
      const key = Math.floor((address + byte) / 8);
      if (!words.has(key)) words.set(key, { bits: 0n, object: address % 8 === 0 ? object : 0n });
      words.get(key)!.bits |= ((bits >> BigInt(8 * byte)) & 0xffn) << BigInt(8 * ((address + byte) % 8));
    }
    return true;
  }
  function put(value: Operand, address: number): boolean {
    const { type } = value;
    if (value.kind === 'zero' || value.kind === 'undef' || value.kind === 'poison') return true;
    if (value.kind === 'aggregate' && type.kind === 'struct')
      return value.elements.every((part, index) => put(part, address + layout.fieldOffsets(type)[index]));
    if (value.kind === 'aggregate' && type.kind === 'array')
      return value.elements.every((part, index) => put(part, address + index * layout.allocSize(type.element)));
    const lanes = lowerConstant(context, value);
    return lanes.every(({ bits: { bits, width }, object }, lane) => {
      if (bits === undefined || (lanes.length > 1 && width % 8 !== 0)) return false;
      const size = Math.ceil(width / 8);
      return putScalar(address + lane * size, size, bits, object?.bits);
    });
  }
  return put(initialiser, start) ? words : undefined;
}

export const hasInitialContents = ({ initializer, constant: isConstant }: GlobalVariable): boolean =>
  initializer !== undefined && !isConstant;

/** Gives the program that is being built the images of as many variables as fit. */
export function presetInitialImage(
  context: Context,
  variables: readonly GlobalVariable[],
  addresses: ReadonlyMap<string, number>,
): void {
  const directory = new BigUint64Array(DIRECTORY.capacity!);
  for (const { name, initializer } of variables) {
    const address = addresses.get(name)!;
    const words = wordsOf(context, initializer!, address);
    if (!words) continue;
    const firstKey = Math.floor(address / 8);
    const length = [...words.keys()].reduce((most, key) => Math.max(most, key + 1 - firstKey), 0);
    if (2 * length > IMAGE.capacity!) continue;
    const image = Array.from({ length }, (_, index) => words.get(firstKey + index)).flatMap((word) => [
      word?.bits ?? 0n,
      word?.object ?? 0n,
    ]);
    const start = context.b.preset(IMAGE, image);
    if (start !== undefined)
      directory.set([1, firstKey, start, length].map(BigInt), Math.floor(address / GUARD_PERIOD) * Field.count);
  }
  context.b.preset(DIRECTORY, directory);
}

/** The bits and the provenance of the word in the image, where `isWanted` holds and there is one. */
export function imagedWord(b: Builder, isWanted: Value, key: Value, otherwise: () => Value[]): Value[] {
  const period = b.udiv(key, GUARD_PERIOD / 8);
  const isVariable = b.and(isWanted, b.ult(period, PERIODS));
  const row = b.select(isVariable, b.mul(period, Field.count), constant(64, 0));
  const field = (number: number): Value => b.read(DIRECTORY, b.add(row, number));
  const fromImage = (): Value[] => {
    const index = b.sub(key, field(Field.firstKey));
    const stored = (): Value[] => [0, 1].map((plane) => b.read(IMAGE, b.add(b.add(field(Field.start), b.shl(index, 1)), plane)));
    return [...b.either(b.ult(index, field(Field.length)), stored, () => [constant(64, 0), constant(64, 0)])];
  };
  return [...b.either(b.and(isVariable, b.ne(field(Field.hasImage), 0)), fromImage, otherwise)];
}
