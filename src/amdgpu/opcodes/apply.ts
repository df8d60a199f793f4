// What surrounds every row of arithmetic: output modifiers, and the freedom that LLVM has with its result.
import { signBit } from '../../core/integer/bits.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import { isFloatZero, isInfinite, isNan } from '../../core/float/bits.ts';
import type { Value } from '../../core/language/program.ts';
import { infinityBits } from '../../core/float/softfloat.ts';
import { probesOf } from '../../model/probes.ts';
import { blur } from '../../model/values/choice.ts';
import type { MirInstruction } from '../mir.ts';
import { formatOf, resizedNan, withOutputModifiers } from './float-arithmetic.ts';
import type { Alu, Operation } from './operation.ts';

export interface NamedOperation {
  readonly name: string;
  readonly row: Operation;
}

/** Whether the operands break a promise that the instruction's flags make. */
function breaksFlags(
  { b }: Alu,
  flags: readonly string[],
  { row }: NamedOperation,
  sources: readonly Value[],
  result: Value,
): Value {
  const floats = [result, ...sources].filter((_, index) => [row.result, ...row.sources][index]?.kind === 'f');
  const [x, y] = row.isReversed ? [sources[1], sources[0]] : sources;
  const op = row.promises;
  return b.any(
    ...flags.map((flag) => {
      if (flag === 'nnan') return b.any(...floats.map((value) => isNan(b, formatOf(value), value)));
      if (flag === 'ninf') return b.any(...floats.map((value) => isInfinite(b, formatOf(value), value)));
      if (op === 'or') return flag === 'disjoint' ? b.ne(b.and(x, y), 0) : FALSE;
      return op && (flag === 'nuw' || flag === 'nsw') ? b.overflows(op, flag === 'nsw', x, y) : FALSE;
    }),
  );
}

/** The bits of a source's result that a pass may change: all after a broken flag, a NaN's payload, the sign of a zero. */
function freeBits(alu: Alu, { flags }: MirInstruction, named: NamedOperation, sources: readonly Value[], result: Value): Value {
  const { b } = alu;
  const where = (condition: Value, bits: bigint): Value => b.select(condition, constant(result.width, bits), 0);
  const broken = where(breaksFlags(alu, flags, named, sources, result), -1n);
  if (named.row.result.kind !== 'f') return broken;
  const sign = flags.includes('nsz') ? isFloatZero(b, result) : FALSE;
  const payload = where(isNan(b, formatOf(result), result), ~infinityBits(formatOf(result)));
  return b.or(b.or(broken, payload), where(sign, signBit(result.width)));
}

/** The hardware passes on the payload of the first NaN among the sources. */
function withPayload({ b }: Alu, { sources: types }: Operation, sources: readonly Value[], result: Value): Value {
  const format = formatOf(result);
  const propagated = types.reduceRight(
    (otherwise, { kind }, index) =>
      kind === 'f'
        ? b.select(isNan(b, formatOf(sources[index]), sources[index]), resizedNan(b, sources[index], format), otherwise)
        : otherwise,
    result,
  );
  return b.select(isNan(b, format, result), propagated, result);
}

export function applyRow(
  alu: Alu,
  instruction: MirInstruction,
  named: NamedOperation,
  sources: readonly Value[],
  outputModifier = 0,
): { result: Value; flag?: Value } {
  const { row } = named;
  const { side, options } = alu.wave;
  const comparesIntegers = row.result.width === 1 && row.sources.length === 2 && row.sources[0].kind !== 'f';
  if (comparesIntegers) probesOf(side)?.comparison?.(alu.b, side, { bits: sources[0] }, { bits: sources[1] });
  const outcome = row.compute(alu, ...sources);
  const [computed, flag] = 'width' in outcome ? [outcome] : outcome;
  let result = computed;
  if (row.result.kind === 'f') result = withOutputModifiers(alu, result, outputModifier);
  // On a compare, or a conversion from a float to an integer, the bit only governs exceptions.
  else if (alu.clamp && !row.saturates && row.result.width > 1 && !(row.sources[0].kind === 'f' && row.result.kind !== 'b')) {
    throw new Unsupported(`${instruction.opcode} with clamp`);
  }
  if (row.approximation && alu.lane.index === 0) options.trace?.remark(`${instruction.opcode} is ${row.approximation}`);
  // Searches and proofs make do with the default NaN and with what the hardware does. A verdict of `incorrect` may not.
  if (!side.policy.scrutinises) return { result, flag };
  if (side.role === 'source') {
    return { result: blur(alu.b, side, result, freeBits(alu, instruction, named, sources, result)), flag };
  }
  return { result: row.result.kind === 'f' ? withPayload(alu, row, sources, result) : result, flag };
}
