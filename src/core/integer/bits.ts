// Bit-vectors as unsigned BigInts.

const masks: bigint[] = [];

export function allOnes(width: number): bigint {
  masks[width] ??= (1n << BigInt(width)) - 1n;
  return masks[width];
}

export function signBit(width: number): bigint {
  return allOnes(width - 1) + 1n;
}

export function wrap(width: number, value: bigint): bigint {
  return value & allOnes(width);
}

export function toSigned(width: number, bits: bigint): bigint {
  return BigInt.asIntN(width, bits);
}

/** That of bigint-crypto-utils shifts once for each bit, too slowly for soft floats, and gives 1 for zero. */
export function bitLength(bits: bigint): number {
  if (bits <= 0xffffffffn) return 32 - Math.clz32(Number(bits));
  const digits = bits.toString(16);
  return digits.length * 4 + 28 - Math.clz32(parseInt(digits[0], 16));
}

export function trailingZeros(width: number, bits: bigint): number {
  return bits === 0n ? width : bitLength(bits & -bits) - 1;
}

export function populationCount(bits: bigint): number {
  return bits.toString(2).replaceAll('0', '').length;
}
