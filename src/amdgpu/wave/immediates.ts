// What the hardware sees of an immediate operand.
import { allOnes, toSigned, wrap } from '../../core/integer/bits.ts';
import { constant } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import type { OperandType } from '../opcodes/operation.ts';
import type { Wave } from './wave.ts';

// Plus and minus 0.5, 1, 2 and 4, and 1 / 2π.
const INLINE_FLOATS = new Set([
  0x3f000000n,
  0xbf000000n,
  0x3f800000n,
  0xbf800000n,
  0x40000000n,
  0xc0000000n,
  0x40800000n,
  0xc0800000n,
  0x3e22f983n,
]);
const INLINE_DOUBLES = new Set([
  ...[0x3fen, 0xbfen, 0x3ffn, 0xbffn, 0x400n, 0xc00n, 0x401n, 0xc01n].map((top) => top << 52n),
  0x3fc45f306dc9c882n,
]);

/** An instruction has room for 32 bits, unless the value is one of the inline constants. */
function encoded64(bits: bigint, kind: OperandType['kind']): bigint {
  const signed = toSigned(64, bits);
  if ((signed >= -16n && signed <= 64n) || INLINE_DOUBLES.has(bits)) return bits;
  if (kind === 'f') return bits <= allOnes(32) ? bits << 32n : bits & ~allOnes(32);
  return kind === 'i' ? wrap(64, toSigned(32, bits)) : wrap(32, bits);
}

/** At least 32 bits wide. */
export function immediateValue(wave: Wave, written: bigint, { kind, width }: OperandType): Value {
  if (width === 16 && kind !== 'f' && INLINE_FLOATS.has(wrap(32, written))) {
    throw new Unsupported('an inline float in a 16-bit integer operand');
  }
  if (width !== 64) return constant(Math.max(width, 32), written);
  const bits = wrap(64, written);
  const seen = encoded64(bits, kind);
  if (seen === bits || wave.options.excuses(bits)) return constant(64, bits);
  wave.options.trace?.remark(`the immediate ${written} cannot be encoded, and is read as 0x${seen.toString(16)}`);
  return constant(64, seen);
}
