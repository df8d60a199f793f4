// An offset in MIR may be any number, but its instruction has only so many bits for it.
import type { Gpu } from '../../gpus.ts';

type Family = 'flat' | 'global' | 'buffer' | 'scalar';
type Field = readonly [fromGeneration: number, bits: number, sign: 'signed' | 'unsigned'];

/** Scratch instructions have the field of global ones. */
const FIELDS: Readonly<Record<Family, readonly Field[]>> = {
  flat: [
    [6, 0, 'unsigned'],
    [9, 12, 'unsigned'],
    [10, 11, 'unsigned'],
    [11, 12, 'unsigned'],
    [12, 24, 'signed'],
  ],
  global: [
    [6, 13, 'signed'],
    [10, 12, 'signed'],
    [11, 13, 'signed'],
    [12, 24, 'signed'],
  ],
  buffer: [
    [6, 12, 'unsigned'],
    [12, 24, 'signed'],
  ],
  scalar: [
    [6, 8, 'unsigned'],
    [8, 20, 'unsigned'],
    [9, 21, 'signed'],
    [12, 24, 'signed'],
  ],
};

/** The offset as the hardware reads it. */
export function encodedOffset({ generation }: Gpu, family: Family, offset: number): number {
  const [, bits, sign] = FIELDS[family].findLast(([from]) => from <= generation) ?? FIELDS[family][0];
  return Number(sign === 'signed' ? BigInt.asIntN(bits, BigInt(offset)) : BigInt.asUintN(bits, BigInt(offset)));
}
