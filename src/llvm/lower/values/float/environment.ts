// What a function's attributes say about its floats, and the parts of the float environment that only a run decides.
import type { Builder } from '../../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../../core/language/constant.ts';
import { Unsupported } from '../../../../support/errors.ts';
import { isDenormal, signedZero } from '../../../../core/float/bits.ts';
import { FLOAT, type FloatFormat, type Rounding } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';
import { choose } from '../../../../model/values/choice.ts';
import { input, UNIFORM } from '../../../../model/values/inputs.ts';
import type { Side } from '../../../../model/setting.ts';
import { findAttribute, Flag, type Instruction, type LlvmFunction, type LlvmModule } from '../../../ir.ts';
import { elementsOf } from '../../../metadata.ts';
import type { Survey } from '../../function/survey.ts';
import type { Context } from '../../instructions/operation.ts';
import { isNearNsz } from './signed-zero.ts';

/**
 * Whether this side may also do what only some releases of LLVM, or only its practice, allow. A search leaves that to
 * the confirmation, since sampling it would only set the source apart from the target.
 */
export function takesLiberties(side: Side): boolean {
  return side.policy.mayDoMore && !side.policy.samples;
}

/** The flags that allow rewrites with no error bound. */
export const REWRITES = Flag.reassoc | Flag.contract | Flag.arcp | Flag.afn;

const FLAG_ATTRIBUTES: Readonly<Record<string, number>> = {
  '"no-nans-fp-math"': Flag.nnan,
  '"no-infs-fp-math"': Flag.ninf,
  '"no-signed-zeros-fp-math"': Flag.nsz,
  '"approx-func-fp-math"': Flag.afn,
  '"unsafe-fp-math"': Flag.nsz | Flag.arcp | Flag.contract | Flag.afn | Flag.reassoc,
};

function grantedFlags(fn: LlvmFunction): number {
  let granted = 0;
  for (const { name, argument } of fn.attributes.function) if (argument === 'true') granted |= FLAG_ATTRIBUTES[name] ?? 0;
  return granted;
}

/** An instruction's flags, given that passes turn the function's attributes into flags wherever they like. */
export function effectiveFlags({ fn, side }: Context, instruction: Instruction): number {
  const { flags } = instruction;
  const granted = grantedFlags(fn);
  const pardoned = side.setting.pardons('signed zero') && isNearNsz(fn, instruction) ? Flag.nsz : 0;
  if (side.policy.mayDoMore) return flags | granted | pardoned;
  // With the pardon, `nsz` lets the source pick the sign of the target's zero, so the target keeps the flag.
  return (flags & ~granted) | (flags & pardoned);
}

const FLOAT_ONE = 0x3f800000n;

const rewritable = new WeakMap<Survey, boolean>();

/** Whether any operation that may run has one of `REWRITES`. */
export function mayBeRewritten(survey: Survey): boolean {
  const hasFlags = (fn: LlvmFunction): boolean =>
    (grantedFlags(fn) & REWRITES) !== 0 ||
    fn.blocks.some(({ instructions }) => instructions.some(({ flags }) => flags & REWRITES));
  const answer = rewritable.get(survey) ?? [...survey.functions].some(hasFlags);
  rewritable.set(survey, answer);
  return answer;
}

/**
 * Whether the target's `!fpmath` allows an error of a whole unit, although the source has no such metadata from which a pass
 * could have taken it. Then either neighbour of the exact result will do.
 */
export function gainsInaccuracy({ side, module, unit }: Context, { metadata }: Instruction): boolean {
  if (!side.policy.isAccused || !metadata?.has('fpmath')) return false;
  const [bound] = elementsOf(module, metadata.get('fpmath'));
  if (bound?.kind !== 'value' || bound.value.kind !== 'float' || bound.value.bits < FLOAT_ONE) return false;
  return [...unit.pair.source.functions].every(({ blocks }) =>
    blocks.every(({ instructions }) => instructions.every((instruction) => !instruction.metadata?.has('fpmath'))),
  );
}

export type Direction = 'output' | 'input';

function denormalMode(fn: LlvmFunction, format: FloatFormat, direction: Direction): string {
  const attributes = fn.attributes.function;
  const attribute =
    (format === FLOAT ? findAttribute(attributes, '"denormal-fp-math-f32"') : undefined) ??
    findAttribute(attributes, '"denormal-fp-math"');
  if (!attribute?.argument) return 'ieee';
  const [output, operands = output] = attribute.argument.split(',');
  return direction === 'output' ? output : operands;
}

const flushingModules = new WeakMap<LlvmModule, boolean>();

function fixesFlushing(module: LlvmModule): boolean {
  if (!flushingModules.has(module)) {
    flushingModules.set(
      module,
      [...module.functions.values()].some((fn) =>
        fn.attributes.function.some(
          ({ name, argument = '' }) => name.startsWith('"denormal-fp-math') && /-(sign|zero)/.test(argument),
        ),
      ),
    );
  }
  return flushingModules.get(module)!;
}

const Mode = { flushes: 0, dropsSign: 1 };

function modeBits({ b, side, module }: Context, mode: string, format: FloatFormat, direction: Direction): Value {
  if (mode === 'preserve-sign' || mode === 'positive-zero') return constant(2, mode === 'preserve-sign' ? 1 : 3);
  if (mode !== 'dynamic') throw new Unsupported(`the denormal mode "${mode}"`);
  // Once inlined, the function takes on its caller's mode.
  if (takesLiberties(side) && fixesFlushing(module)) return b.xor(choose(b, side, 2), 1 << Mode.flushes);
  const key = constant(64, (format === FLOAT ? 2 : 0) + (direction === 'input' ? 1 : 0));
  return input(b, side.setting, 'denormal mode', 2, UNIFORM, key);
}

/** LangRef has flushing `required` in more places than LLVM's folds keep to it. Where they do, it is `certain`. */
export type Flushing = 'optional' | 'required' | 'certain';

/** Applies the function's denormal mode to an operand or a result. */
export function flush(context: Context, format: FloatFormat, direction: Direction, x: Value, flushing: Flushing): Value {
  const name = denormalMode(context.fn, format, direction);
  if (name === 'ieee') return x;
  const { b, side } = context;
  const mode = modeBits(context, name, format, direction);
  const applies = b.and(b.bit(mode, Mode.flushes), isDenormal(b, format, x));
  const isChoice = flushing === 'optional' || (flushing === 'required' && takesLiberties(side));
  const flushes = isChoice ? b.andNot(applies, choose(b, side, 1, applies)) : applies;
  return b.select(flushes, b.select(b.bit(mode, Mode.dropsSign), constant(x.width, 0), signedZero(b, x)), x);
}

/** In the order of their codes in `currentRounding`, under their names in metadata. */
export const ROUNDINGS: Readonly<Record<string, Rounding>> = {
  'round.tonearest': 'nearestEven',
  'round.downward': 'down',
  'round.upward': 'up',
  'round.towardzero': 'towardZero',
  'round.tonearestaway': 'nearestAway',
};

function currentRounding(b: Builder, side: Side): Value {
  return b.urem(input(b, side.setting, 'rounding mode', 3, UNIFORM, constant(64, 0)), 5);
}

export function isCurrentRounding(b: Builder, side: Side, rounding: Rounding): Value {
  return b.eq(currentRounding(b, side), Object.values(ROUNDINGS).indexOf(rounding));
}

export function withCurrentRounding(b: Builder, side: Side, compute: (rounding: Rounding) => Value): Value {
  const among = ([rounding, ...others]: readonly Rounding[]): readonly Value[] =>
    b.either(
      others.length === 0 ? TRUE : isCurrentRounding(b, side, rounding),
      () => [compute(rounding)],
      () => among(others),
    );
  return among(Object.values(ROUNDINGS))[0];
}
