// The bits of a NaN that an instruction makes: those that the hardware gives, and those that a pass may change.
import { isNan, isSignallingNan } from '../../core/float/bits.ts';
import type { FloatFormat } from '../../core/float/formats.ts';
import { quietNanBits } from '../../core/float/softfloat.ts';
import { signBit } from '../../core/integer/bits.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { formatOf, quietsNans, resizedNan } from '../../model/gpu/float-unit.ts';
import { choose, overwrite } from '../../model/values/choice.ts';
import type { Alu, Operation } from './operation.ts';

/** The first NaN among the operands is passed on. Without one, the NaN is negative. */
function withPayload(alu: Alu, operands: readonly Value[], result: Value): Value {
  const { b } = alu;
  const format = formatOf(result);
  const passed = (x: Value): Value => (x.width === result.width && !quietsNans(alu.wave.mode) ? x : resizedNan(b, x, format));
  const made = constant(format.width, quietNanBits(format) | signBit(format.width));
  const nan = operands.reduceRight((later, x) => b.select(isNan(b, formatOf(x), x), passed(x), later), made);
  return b.select(isNan(b, format, result), nan, result);
}

/** A pass may swap operands, so any quiet NaN will do. Where signalling ones get through, it may also be one of those. */
function withAnyPayload(alu: Alu, format: FloatFormat, operands: readonly Value[], result: Value): Value {
  const { b, wave } = alu;
  const isFree = isNan(b, format, result);
  const quiet = b.select(isFree, b.or(result, quietNanBits(format)), result);
  const any = overwrite(b, wave.side, quiet, b.select(isFree, constant(format.width, ~quietNanBits(format)), 0));
  if (quietsNans(alu.wave.mode)) return any;
  return operands
    .filter(({ width }) => width === format.width)
    .reduce((otherwise, x) => {
      const signals = b.and(isFree, isSignallingNan(b, format, x));
      return b.select(b.andNot(signals, choose(b, wave.side, 1, signals)), x, otherwise);
    }, any);
}

/** A search makes do with the default NaN on both sides. */
export function withNanBits(alu: Alu, row: Operation, sources: readonly Value[], result: Value): Value {
  const { b, wave } = alu;
  const { packs } = row;
  if (wave.side.policy.samples) return result;
  const isSource = wave.side.role === 'source';
  if (packs && isSource) return b.join(b.split(result, packs.width).map((part) => withAnyPayload(alu, packs, [], part)));
  if (row.result.kind !== 'f') return result;
  const operands = sources.filter((_, index) => row.sources[index]?.kind === 'f');
  const actual = withPayload(alu, row.isReversed ? operands.toReversed() : operands, result);
  return isSource ? withAnyPayload(alu, formatOf(result), operands, actual) : actual;
}
