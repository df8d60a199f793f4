// The tail that every float operation shares: fast-math flags, denormal modes, rounding and NaN results.
import { signBit } from '../../../../core/integer/bits.ts';
import type { Builder } from '../../../../core/builder/builder.ts';
import { constant, FALSE, isZero, TRUE } from '../../../../core/language/constant.ts';
import { isFloatZero, isInfinite, isNan } from '../../../../core/float/bits.ts';
import { type ArithmeticKind, arithmetic } from '../../../../core/float/operations.ts';
import { FLOAT, type FloatFormat, type FloatOperation, type Rounding } from '../../../../core/float/formats.ts';
import { Value } from '../../../../core/language/program.ts';
import { quietsNans } from '../../../../model/gpu/float-unit.ts';
import { choose, metUnknown } from '../../../../model/values/choice.ts';
import { type Datum, datum, use } from '../../../../model/values/datum.ts';
import { approximatedIf, undecidedIf } from '../../../../model/outcomes.ts';
import type { Side } from '../../../../model/setting.ts';
import { FAST_MATH, Flag } from '../../../ir.ts';
import { elementsOf } from '../../../metadata.ts';
import { scalarOf, type Type } from '../../../types.ts';
import {
  combine,
  type Context,
  type LaneResult,
  type Lanes,
  lanewise,
  type Operation,
  undefFrom,
} from '../../instructions/operation.ts';
import { effectiveFlags, flush, gainsInaccuracy, mayBeRewritten, takesLiberties, withCurrentRounding } from './environment.ts';
import { endExactRunIf, isExactRun, meetNumber, takeRoom } from './exact-run.ts';
import { formatOf, fromCore, isMalformed, toCore } from './formats.ts';
import { withAnyNan } from './nan.ts';
import { toNumber } from './special-values.ts';

export interface FloatFunction {
  /** Floats come and go in the core's formats, unless the function is `bitwise`. */
  readonly compute: (scope: FloatScope, ...operands: Value[]) => Value | LaneResult;
  /** It is no arithmetic: it flushes nothing and keeps payloads. */
  readonly bitwise?: boolean;
  /** The bits of the result that undef bits in the operands can change, where that is not all of them. */
  readonly reach?: (scope: FloatScope, ...operands: Datum[]) => Value;
  /** The flags that let a pass change the result by any amount. */
  readonly rewrites?: number;
  /**
   * How its result grows in a chain of such operations. With this, no rewrite changes the result in an exact run, unless
   * `compute` calls `isInexactIf`.
   */
  readonly grows?: 'by sums' | 'by products' | 'not';
  /** The sign of a zero operand decides more than the sign of a zero result. */
  readonly readsZeroSign?: boolean;
  /** The result is one of the operands, and LLVM folds it without regard to the denormal mode. */
  readonly selects?: boolean;
  /** LLVM's folds of it heed the denormal mode, so neither side may leave an operand unflushed. */
  readonly heedsFlushing?: boolean;
  /** Against machine code, it allows for the error of `!fpmath` itself. */
  readonly boundsError?: boolean;
  /** It must flush a denormal and quiet a NaN. */
  readonly canonicalises?: boolean;
}

export interface FloatOptions {
  /** Of the result, where that is not the instruction's type. */
  readonly type?: Type;
  readonly rounding?: Rounding | 'dynamic';
  readonly quietNans?: boolean;
}

function breaksFlags(b: Builder, flags: number, format: FloatFormat, x: Value): Value {
  return b.or(flags & Flag.nnan ? isNan(b, format, x) : FALSE, flags & Flag.ninf ? isInfinite(b, format, x) : FALSE);
}

/** A choice of zero gives +0 whichever zero came in, so that two sides with `nsz` agree. */
export function withAnyZeroSign(b: Builder, side: Side, x: Value, applies: Value = isFloatZero(b, x)): Value {
  if (side.policy.runsAlone || isZero(applies)) return x;
  // Where `signed zero` is pardoned, the target's zeros have whichever sign suits the source.
  const chooser = side.setting.pardons('signed zero') ? side.setting.source : side;
  return b.select(applies, b.select(choose(b, chooser, 1, applies), constant(x.width, signBit(x.width)), 0), x);
}

/** One instruction or call on floats. */
export class FloatScope {
  readonly b: Builder;
  readonly side: Side;
  readonly context: Context;
  /** Of the first float among the operands and the result. */
  readonly format: FloatFormat;
  readonly resultFormat: FloatFormat | undefined;
  readonly resultWidth: number;
  readonly flags: number;
  readonly #operation: Operation;
  readonly #options: FloatOptions;
  /** Whether the side keeps track of its exact run, which is of use only where some operation may be rewritten. */
  readonly #tracksExactness: boolean;

  constructor(operation: Operation, options: FloatOptions = {}) {
    const { instruction, context } = operation;
    const type = scalarOf(options.type ?? instruction.type);
    this.b = operation.b;
    this.side = operation.side;
    this.context = context;
    this.resultFormat = formatOf(type);
    this.resultWidth = (type as { width: number }).width;
    this.format = formatOf(instruction.operands[0].type) ?? this.resultFormat!;
    this.flags = effectiveFlags(context, instruction);
    this.#operation = operation;
    this.#options = options;
    this.#tracksExactness = this.side.policy.isForgiven && mayBeRewritten(context.unit.survey);
    if (operation.fastMath) operation.fastMath.applied = true;
  }

  /** Evaluates in the rounding mode that is in force. */
  rounded(operation: (rounding: Rounding) => FloatOperation, ...[x, y, z]: Value[]): Value {
    const { rounding = 'nearestEven' } = this.#options;
    const compute = (mode: Rounding): Value => this.b.float(operation(mode), x, y, z);
    return rounding === 'dynamic' ? withCurrentRounding(this.b, this.side, compute) : compute(rounding);
  }

  calculate(kind: ArithmeticKind, ...operands: Value[]): Value {
    const { b, side, format } = this;
    const result = this.rounded((rounding) => arithmetic(kind, format, rounding), ...operands);
    if (kind === 'roundToIntegral' || !gainsInaccuracy(this.context, this.#operation.instruction)) return result;
    const [x, y, z] = operands;
    const mayDiffer = b.andNot(choose(b, side, 1), isInfinite(b, format, result));
    return b.select(mayDiffer, b.float(arithmetic(kind, format, 'towardZero'), x, y, z), result);
  }

  /** In units in the last place, if the instruction has `!fpmath`. */
  get allowedError(): number | undefined {
    const [node] = elementsOf(this.context.module, this.#operation.instruction.metadata?.get('fpmath'));
    return node?.kind === 'value' && node.value.kind === 'float' ? toNumber(FLOAT, node.value.bits) : undefined;
  }

  /** Against machine code for a GPU, more is known of a narrow float than LangRef says of every target. */
  get facesMachineCode(): boolean {
    return this.context.host.floatMode !== undefined && this.side.policy.isForgiven && this.format.width <= 32;
  }

  /** Says when a rewrite of this operation could change its result, or a later one, even among short numbers. */
  isInexactIf(condition: Value): void {
    if (this.#tracksExactness) endExactRunIf(this.b, condition);
  }

  /** Applies the function to each lane of the operands, less those that are metadata. */
  map(fn: FloatFunction): Datum[] {
    const { b, side, operands, instruction } = this.#operation;
    const isFloat = instruction.operands.map(({ type }) => scalarOf(type).kind === 'float');
    const values = operands.filter((lanes) => lanes.length > 0);
    return lanewise({ b, side, operands: values }, (bits, lanes) => {
      const result = this.#lane(fn, bits, lanes, isFloat);
      const undef = undefFrom(b, side, lanes, result.bits.width);
      const plain = !(this.flags & FAST_MATH) && !instruction.metadata?.has('fpmath') && result.bits.width !== 80;
      const bounded = fn.reach && plain && !isZero(undef);
      return { ...result, undef: bounded ? b.and(undef, fn.reach(this, ...lanes)) : undef };
    });
  }

  /** Combines floats from left to right. */
  fold(fn: FloatFunction, lanes: Lanes): Datum {
    const step = (...pair: Datum[]): Datum =>
      combine(this.b, this.side, pair, (bits) => this.#lane(fn, bits, pair, [true, true]));
    return lanes.length === 1 ? step(lanes[0], lanes[0]) : lanes.reduce((left, right) => step(left, right));
  }

  #lane(fn: FloatFunction, bits: readonly Value[], lanes: Lanes, isFloat: readonly boolean[]): LaneResult {
    const { b, side, format, resultFormat, flags } = this;
    let poison = FALSE;
    const floats: Value[] = [];
    const operands = bits.map((operand, index) => {
      if (!isFloat[index]) return operand;
      undecidedIf(
        b,
        b.andNot(isMalformed(b, operand), lanes[index].poison),
        'an x86_fp80 has a leading bit that contradicts its exponent',
      );
      const x = toCore(b, operand);
      floats.push(x);
      poison = b.or(poison, breaksFlags(b, flags, format, x));
      const seen = fn.bitwise ? operand : this.#flush(fn, format, 'input', x);
      return fn.readsZeroSign && flags & Flag.nsz ? withAnyZeroSign(b, side, seen) : seen;
    });
    const computed = fn.compute(this, ...operands);
    let result = computed instanceof Value ? computed : computed.bits;
    if (!(computed instanceof Value)) poison = b.or(poison, computed.poison ?? FALSE);
    if (!resultFormat) return { bits: result, poison };

    if (this.#tracksExactness && !fn.bitwise) this.#continueExactRun(fn, floats, resultFormat, result);
    const rewritten = this.#mayBeRewritten(fn);
    // Even an exact rewrite, such as multiplying out, may change the sign of a zero.
    if (rewritten) result = b.select(this.#isExact(fn), withAnyZeroSign(b, side, result), b.choose(resultFormat.width));
    poison = b.or(poison, breaksFlags(b, flags, resultFormat, toCore(b, result)));
    if (!fn.bitwise && !rewritten) result = this.#finish(fn, floats, resultFormat, result);
    if (flags & Flag.nsz && !rewritten) result = withAnyZeroSign(b, side, result, this.#zeroIsUnsigned(floats, result));
    return { bits: fromCore(b, result), poison };
  }

  /** Up to LLVM 22 `nsz` covers any zero result, but it is being narrowed to operands, so no fault may rest on the rest. */
  #zeroIsUnsigned(operands: readonly Value[], result: Value): Value {
    const { b, side } = this;
    const anyResult =
      takesLiberties(side) || side.policy.coversAll || operands.length === 0 || side.setting.pardons('signed zero');
    return b.and(isFloatZero(b, result), anyResult ? TRUE : b.any(...operands.map((x) => isFloatZero(b, x))));
  }

  /** The optimiser may drop `canonicalize`, but llc has to make it hold, in a mode in which the hardware can quiet a NaN. */
  #mustCanonicalise({ canonicalises }: FloatFunction): boolean {
    const mode = this.context.host.floatMode;
    return canonicalises === true && mode !== undefined && quietsNans(mode);
  }

  #flush(fn: FloatFunction, format: FloatFormat, direction: 'input' | 'output', x: Value): Value {
    if (fn.selects && !takesLiberties(this.side)) return x;
    if (fn.heedsFlushing || this.#mustCanonicalise(fn)) return flush(this.context, format, direction, x, 'certain');
    return flush(this.context, format, direction, x, direction === 'input' || fn.canonicalises ? 'required' : 'optional');
  }

  #finish(fn: FloatFunction, operands: readonly Value[], format: FloatFormat, exact: Value): Value {
    const { b, side } = this;
    const result = this.#flush(fn, format, 'output', exact);
    if (this.flags & Flag.nnan || operands.length === 0 || side.policy.runsAlone) return result;
    const quietOnly =
      (fn.canonicalises || this.#options.quietNans) === true && (!takesLiberties(side) || this.#mustCanonicalise(fn));
    return withAnyNan(b, side, this.format, operands, format, result, quietOnly);
  }

  #continueExactRun({ grows }: FloatFunction, operands: readonly Value[], format: FloatFormat, result: Value): void {
    for (const x of operands) meetNumber(this.b, this.format, x);
    meetNumber(this.b, format, result);
    if (grows === 'by sums') takeRoom(this.b, format, []);
    if (grows === 'by products') takeRoom(this.b, format, operands.slice(0, 2));
  }

  #isExact({ grows }: FloatFunction): Value {
    return grows && this.#tracksExactness && !this.#operation.instruction.metadata?.has('fpmath') ? isExactRun(this.b) : FALSE;
  }

  /** No error bound holds for a rewrite, so outside an exact run a fault counts only if it occurs whatever the source's result is. */
  #mayBeRewritten(fn: FloatFunction): boolean {
    const { b, side } = this;
    const { rewrites = 0 } = fn;
    const isBounded = fn.boundsError && this.facesMachineCode && this.allowedError !== undefined;
    const inexact = rewrites !== 0 && !isBounded && this.#operation.instruction.metadata?.has('fpmath');
    if (!side.policy.mayDoMore || !(this.flags & rewrites || inexact)) return false;
    approximatedIf(b, side, TRUE, 'arithmetic that fast-math flags allow to be rewritten');
    if (side.policy.samples) b.set(metUnknown, b.or(b.get(metUnknown), b.not(this.#isExact(fn))));
    return side.policy.scrutinises;
  }
}

/** The flags of a `select`, a `phi` or a call that is no float arithmetic. */
export function applyFastMath({ b, side, context, instruction, operands }: Operation, result: Lanes): Lanes {
  const flags = effectiveFlags(context, instruction) & (Flag.nnan | Flag.ninf | Flag.nsz);
  const format = flags === 0 ? undefined : formatOf(instruction.type);
  if (!format || result.some(({ bits }) => bits.width !== result[0].bits.width)) return result;
  const breaks = (of: FloatFormat, lane: Datum): Value =>
    flags === Flag.nsz ? FALSE : breaksFlags(b, flags, of, toCore(b, use(b, side, lane)));
  let byArguments = FALSE;
  if (side.policy.mayDoMore && instruction.call) {
    instruction.operands.forEach(({ type }, index) => {
      if (scalarOf(type).kind === 'float')
        for (const lane of operands[index]) byArguments = b.or(byArguments, breaks(formatOf(type)!, lane));
    });
  }
  return result.map((lane) => {
    const poison = b.any(lane.poison, byArguments, breaks(format, lane));
    if (!(flags & Flag.nsz)) return datum(lane.bits, poison, lane.undef);
    const mayBeZero = isFloatZero(b, side.policy.mayDoMore ? b.andNot(lane.bits, lane.undef) : b.or(lane.bits, lane.undef));
    return datum(withAnyZeroSign(b, side, lane.bits, mayBeZero), poison, lane.undef);
  });
}
