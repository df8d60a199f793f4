// Memory as a counterexample shows it.
import { showAddress } from './addresses.ts';
import { ANYWHERE, describeObject } from './provenance.ts';
import { wordOffset } from './words.ts';

export function hex(value: bigint): string {
  return `0x${value.toString(16)}`;
}

/** Bytes `from` up to `to` of a word, lowest address first. */
export function showBytes([bits, undef, marks]: readonly bigint[], from = 0, to = 8): string {
  const byte = (plane: bigint, index: number): number => Number((plane >> BigInt(8 * index)) & 0xffn);
  return Array.from({ length: to - from }, (_, offset) => {
    const index = from + offset;
    if (byte(marks, index) & 1) return 'poison';
    return byte(undef, index) === 0 ? byte(bits, index).toString(16).padStart(2, '0') : 'undef';
  }).join(' ');
}

/** Where byte `index` of the word with that key lies. */
function showPlace(number: bigint, key: bigint, low: bigint, index: number): string {
  const offset = wordOffset(key) + BigInt(index);
  if (number === ANYWHERE.bits) return showAddress(offset);
  return `${describeObject(number)} + ${key >> 63n ? offset - (low & 7n) : offset - low}`;
}

const differingBytes = (differing: bigint): number[] =>
  [0, 1, 2, 3, 4, 5, 6, 7].filter((index) => ((differing >> BigInt(8 * index)) & 0xffn) !== 0n);

/** The addresses of the bytes that `showDifferingWord` points out. */
export function differingAddresses([, key, low, differing]: readonly bigint[]): bigint[] {
  const word = wordOffset(key) + (key >> 63n ? low & ~7n : 0n);
  return differingBytes(differing).map((index) => word + BigInt(index));
}

export function showDifferingWord([number, key, low, differing, ...planes]: readonly bigint[]): string | undefined {
  if (differing === 0n) return undefined;
  const bytes = differingBytes(differing);
  const [from, to] = [bytes[0], bytes.at(-1)! + 1];
  return `at ${showPlace(number, key, low, from)}: source ${showBytes(planes, from, to)}, target ${showBytes(planes.slice(4), from, to)}`;
}
