// IEEE 754 operations of the core, on bit patterns.

export interface FloatFormat {
  readonly name: 'half' | 'bfloat' | 'float' | 'double' | 'extended' | 'quad';
  readonly width: number;
  readonly exponentBits: number;
  /** Without the leading bit, which is never stored: `extended` is x86_fp80 less that bit. */
  readonly fractionBits: number;
}

const format = (name: FloatFormat['name'], exponentBits: number, fractionBits: number): FloatFormat => ({
  name,
  width: 1 + exponentBits + fractionBits,
  exponentBits,
  fractionBits,
});

export const HALF = format('half', 5, 10);
export const BFLOAT = format('bfloat', 8, 7);
export const FLOAT = format('float', 8, 23);
export const DOUBLE = format('double', 11, 52);
export const EXTENDED = format('extended', 15, 63);
export const QUAD = format('quad', 15, 112);

export type Rounding = 'nearestEven' | 'nearestAway' | 'towardZero' | 'up' | 'down';

/**
 * Every operation is total and deterministic, rounds once and keeps denormals. A NaN result is the positive quiet NaN
 * with no payload. `remainder` is C's `fmod`. `toInteger` truncates, saturates and turns NaN into 0.
 */
export type FloatOperation =
  | {
      readonly kind: 'add' | 'subtract' | 'multiply' | 'divide' | 'remainder' | 'fma' | 'sqrt' | 'roundToIntegral';
      readonly format: FloatFormat;
      readonly rounding: Rounding;
    }
  | { readonly kind: 'convert'; readonly from: FloatFormat; readonly format: FloatFormat; readonly rounding: Rounding }
  | { readonly kind: 'fromInteger'; readonly signed: boolean; readonly format: FloatFormat; readonly rounding: Rounding }
  | { readonly kind: 'toInteger'; readonly signed: boolean; readonly format: FloatFormat; readonly width: number };

export function floatResultWidth(operation: FloatOperation): number {
  return operation.kind === 'toInteger' ? operation.width : operation.format.width;
}
