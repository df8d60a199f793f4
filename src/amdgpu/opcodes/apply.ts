// What surrounds every row of arithmetic: output modifiers, and the freedom that LLVM has with its result.
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import { clamped, withOutputModifier } from '../../model/gpu/float-unit.ts';
import { probesOf } from '../../model/probes.ts';
import type { MirInstruction } from '../mir.ts';
import { withFlags } from './flags.ts';
import { withNanBits } from './nans.ts';
import type { Alu, Operation } from './operation.ts';

export interface NamedOperation {
  readonly name: string;
  readonly row: Operation;
}

export function applyRow(
  given: Alu,
  instruction: MirInstruction,
  { row }: NamedOperation,
  sources: readonly Value[],
  outputModifier = 0,
): { result: Value; flag?: Value } {
  const { side, options, machine } = given.wave;
  const isFloat = row.result.kind === 'f';
  // Integers saturate only from gfx8 on.
  const alu = given.clamp && !isFloat && machine.gpu.generation < 8 ? { ...given, clamp: false } : given;
  const comparesIntegers = row.result.width === 1 && row.sources.length === 2 && row.sources[0].kind !== 'f';
  if (comparesIntegers) probesOf(side)?.comparison?.(alu.b, side, { bits: sources[0] }, { bits: sources[1] });
  const outcome = row.compute(alu, ...sources);
  const [computed, flag] = 'width' in outcome ? [outcome] : outcome;
  let result = computed;
  if (isFloat) {
    result = withOutputModifier(alu, result, outputModifier, row.approximation !== undefined && result.width === 32);
    if (alu.clamp) result = clamped(alu, result);
    // On a compare, or a conversion from a float to an integer, the bit only governs exceptions.
  } else if (alu.clamp && !row.saturates && row.result.width > 1 && !(row.sources[0].kind === 'f' && row.result.kind !== 'b')) {
    throw new Unsupported(`${instruction.opcode} with clamp`);
  }
  if (row.approximation && alu.lane.index === 0) options.trace?.remark(`${instruction.opcode} is ${row.approximation}`);
  return withFlags(alu, instruction, { row, sources, result: withNanBits(alu, row, sources, result), flag });
}
