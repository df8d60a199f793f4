// How values lie in the exchange area. The comparison writes and reads them as words, and the harness as the types that they are.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { type Attribute, findAttribute } from '../../llvm/ir.ts';
import { type ScalarType, type Sizing, vectorLength, widthOf } from '../../llvm/lower/values/lanes.ts';
import { scalarOf, type Type } from '../../llvm/types.ts';
import { Unsupported } from '../../support/errors.ts';
import { EXCHANGE } from './memory-map.ts';

/** A scalar or a vector within a value. */
export interface Leaf {
  readonly type: Type;
  /** The indices of `extractvalue`. */
  readonly path: readonly number[];
  readonly address: number;
  readonly lanes: number;
  readonly width: number;
  /** The bits that a lane takes. Where that is more than its width, it is an integer of that many. */
  readonly stride: number;
}

/** An argument or a result. */
export interface Passed {
  readonly type: Type;
  readonly leaves: readonly Leaf[];
  /** An integer with room above it in its register. The harness hands over all 64 bits. */
  readonly isNarrow: boolean;
  readonly extension?: 'sext' | 'zext';
}

const MOST_LEAVES = 256;
const tooLarge = (): Unsupported => new Unsupported('passing so large a value to machine code');

function strideOf(scalar: Type, width: number): number {
  if (scalar.kind !== 'int') return width;
  return width > 64 ? 64 * Math.ceil(width / 64) : Math.max(8, 2 ** Math.ceil(Math.log2(width)));
}

function extensionOf(attributes: readonly Attribute[] | undefined): Passed['extension'] {
  if (findAttribute(attributes, 'signext')) return 'sext';
  return findAttribute(attributes, 'zeroext') && 'zext';
}

/** One after another, from the start of the area. */
export function layOut(
  sizing: Sizing,
  types: readonly Type[],
  attributes: readonly (readonly Attribute[] | undefined)[],
): Passed[] {
  let [address, count] = [EXCHANGE.start, 0];
  function leavesOf(type: Type, path: readonly number[]): Leaf[] {
    count++;
    if (count > MOST_LEAVES) throw tooLarge();
    if (type.kind === 'void') return [];
    if (type.kind === 'struct') return type.fields.flatMap((field, index) => leavesOf(field, [...path, index]));
    if (type.kind === 'array')
      return Array.from({ length: Math.min(type.length, MOST_LEAVES) }, (_, at) => leavesOf(type.element, [...path, at])).flat();
    const scalar = scalarOf(type);
    if (!['int', 'float', 'pointer'].includes(scalar.kind)) throw new Unsupported(`passing ${type.text} to machine code`);
    const [lanes, width] = [type.kind === 'vector' ? vectorLength(sizing, type) : 1, widthOf(sizing, scalar as ScalarType)];
    const stride = type.kind === 'int' && path.length === 0 ? Math.max(64, strideOf(type, width)) : strideOf(scalar, width);
    const leaf = { type, path, address, lanes, width, stride };
    address += 8 * Math.ceil((lanes * stride) / 64);
    if (address > EXCHANGE.start + EXCHANGE.size) throw tooLarge();
    return [leaf];
  }
  return types.map((type, index) => {
    const isNarrow = type.kind === 'int' && type.width < 64;
    return { type, leaves: leavesOf(type, []), isNarrow, extension: isNarrow ? extensionOf(attributes[index]) : undefined };
  });
}

/** The words of a value, with their addresses. `widen` makes a lane as wide as its stride. */
export function wordsOf(
  b: Builder,
  { leaves }: Passed,
  lanes: readonly Value[],
  widen = (lane: Value, stride: number): Value => b.zext(lane, stride),
): { readonly address: number; readonly bits: Value }[] {
  let next = 0;
  return leaves.flatMap(({ address, lanes: count, stride }) => {
    const parts = lanes.slice(next, next + count).map((lane) => widen(lane, stride));
    next += count;
    const perWord = 64 % stride === 0 ? 64 / stride : count;
    const groups = Array.from({ length: Math.ceil(count / perWord) }, (_, at) => parts.slice(at * perWord, (at + 1) * perWord));
    const words = groups.flatMap((group) => b.split(b.join(group), 64));
    return words.map((word, index) => ({ address: address + 8 * index, bits: b.zext(word, 64) }));
  });
}

/** The lanes of a value whose words `wordAt` gives. */
export function lanesFrom(b: Builder, { leaves }: Passed, wordAt: (address: Value) => Value): Value[] {
  return leaves.flatMap(({ address, lanes, width, stride }) => {
    const words = Array.from({ length: Math.ceil((lanes * stride) / 64) }, (_, at) => wordAt(constant(64, address + 8 * at)));
    const all = b.join(words);
    return Array.from({ length: lanes }, (_, lane) => b.extract(all, lane * stride, width));
  });
}
