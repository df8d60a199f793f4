// Sums and products of doubles by the processor, since a matrix product has millions. The result is that of softfloat.ts.
import { DOUBLE, type FloatOperation } from './formats.ts';

const numbers = new Float64Array(2);
const bits = new BigUint64Array(numbers.buffer);

/** Undefined for any other operation, and for a NaN, whose bits processors differ on. */
export function evaluateNatively(operation: FloatOperation, a: bigint, b: bigint): bigint | undefined {
  const { kind, format } = operation;
  if (format !== DOUBLE || (kind !== 'add' && kind !== 'multiply') || operation.rounding !== 'nearestEven') return undefined;
  bits[0] = a;
  bits[1] = b;
  numbers[0] = kind === 'add' ? numbers[0] + numbers[1] : numbers[0] * numbers[1];
  return Number.isNaN(numbers[0]) ? undefined : bits[0];
}
