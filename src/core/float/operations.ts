// The builder compares float operations by identity, so each is made once.
import type { FloatFormat, FloatOperation, Rounding } from './formats.ts';

export type ArithmeticKind = Exclude<FloatOperation['kind'], 'convert' | 'fromInteger' | 'toInteger'>;

const operations = new Map<string, FloatOperation>();

function once(key: string, operation: FloatOperation): FloatOperation {
  const known = operations.get(key);
  if (!known) operations.set(key, operation);
  return known ?? operation;
}

export function arithmetic(kind: ArithmeticKind, format: FloatFormat, rounding: Rounding = 'nearestEven'): FloatOperation {
  return once(`${kind} ${format.name} ${rounding}`, { kind, format, rounding });
}

export function conversion(from: FloatFormat, format: FloatFormat, rounding: Rounding = 'nearestEven'): FloatOperation {
  return once(`convert ${from.name} ${format.name} ${rounding}`, { kind: 'convert', from, format, rounding });
}

export function fromInteger(signed: boolean, format: FloatFormat, rounding: Rounding = 'nearestEven'): FloatOperation {
  return once(`fromInteger ${signed} ${format.name} ${rounding}`, { kind: 'fromInteger', signed, format, rounding });
}

export function toInteger(signed: boolean, format: FloatFormat, width: number): FloatOperation {
  return once(`toInteger ${signed} ${format.name} ${width}`, { kind: 'toInteger', signed, format, width });
}
