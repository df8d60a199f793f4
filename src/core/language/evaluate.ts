// The meaning of each pure operation, for the constant folder and the reference interpreter.
import { evaluateNatively } from '../float/native.ts';
import { allOnes, bitLength, populationCount, toSigned, trailingZeros } from '../integer/bits.ts';
import type { FloatOperation } from '../float/formats.ts';
import type { PureOp, Value } from './program.ts';
import { evaluateFloat } from '../float/softfloat.ts';

/** The result of `value` when its operands are `a`, `b` and `c`. */
export function evaluate(value: Value, a: bigint, b: bigint, c: bigint): bigint {
  const width = value.width;
  const mask = allOnes(width);
  switch (value.op as PureOp) {
    case 'add':
      return (a + b) & mask;
    case 'sub':
      return (a - b) & mask;
    case 'and':
      return a & b;
    case 'or':
      return a | b;
    case 'xor':
      return a ^ b;
    case 'eq':
      return a === b ? 1n : 0n;
    case 'ult':
      return a < b ? 1n : 0n;
    case 'slt':
      return toSigned(value.a!.width, a) < toSigned(value.a!.width, b) ? 1n : 0n;
    case 'select':
      return a === 0n ? c : b;
    case 'zext':
      return a;
    case 'sext':
      return toSigned(value.a!.width, a) & mask;
    case 'extract':
      return (a >> BigInt(value.index)) & mask;
    case 'concat':
      return (a << BigInt(value.b!.width)) | b;
    case 'shl':
      return b < width ? (a << b) & mask : 0n;
    case 'lshr':
      return b < width ? a >> b : 0n;
    case 'ashr':
      return (toSigned(width, a) >> (b < width ? b : BigInt(width))) & mask;
    case 'mul':
      return (a * b) & mask;
    case 'umulh':
      return (a * b) >> BigInt(width);
    case 'smulh':
      return ((toSigned(width, a) * toSigned(width, b)) >> BigInt(width)) & mask;
    case 'udiv':
      return b === 0n ? mask : a / b;
    case 'urem':
      return b === 0n ? a : a % b;
    case 'sdiv':
      if (b === 0n) return toSigned(width, a) < 0n ? 1n : mask;
      return (toSigned(width, a) / toSigned(width, b)) & mask;
    case 'srem':
      return b === 0n ? a : (toSigned(width, a) % toSigned(width, b)) & mask;
    case 'clz':
      return BigInt(width - bitLength(a));
    case 'ctz':
      return BigInt(trailingZeros(width, a));
    case 'popcount':
      return BigInt(populationCount(a));
    case 'float':
      return (
        evaluateNatively(value.detail as FloatOperation, a, b) ??
        evaluateFloat(value.detail as FloatOperation, value.a!.width, a, b, c)
      );
  }
}
