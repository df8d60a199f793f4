// The NaN that an operation returns: of either sign, and with no payload or with that of an operand, quieted or not.
import { bitLength, signBit } from '../../../../core/integer/bits.ts';
import { type Builder, globalVariable } from '../../../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../../../core/language/constant.ts';
import { isNan, isSignallingNan } from '../../../../core/float/bits.ts';
import { quietNanBits } from '../../../../core/float/softfloat.ts';
import type { FloatFormat } from '../../../../core/float/formats.ts';
import type { CoreFunction, Value } from '../../../../core/language/program.ts';
import { blur, choose } from '../../../../model/values/choice.ts';
import { type Side, sideRoutine } from '../../../../model/setting.ts';

/** A conversion keeps the high bits of a payload. */
function payloadOf(b: Builder, from: FloatFormat, to: FloatFormat, x: Value): Value {
  const fraction = b.select(isNan(b, from, x), b.zext(x, from.fractionBits), 0);
  const gained = to.fractionBits - from.fractionBits;
  return gained > 0 ? b.concat(fraction, constant(gained, 0)) : b.extract(fraction, -gained, to.fractionBits);
}

/**
 * Where `NaN bits` is pardoned and the source has made a NaN, all operations of the target treat NaNs alike: each passes on
 * its first NaN operand, and the source chooses once whether they flip the sign.
 */
const steady = { applies: globalVariable(1), flips: globalVariable(1) };

function steadyNan(b: Builder, from: FloatFormat, to: FloatFormat, operands: readonly Value[], quietOnly: boolean): Value {
  const first = operands.reduceRight((later, x) => b.select(isNan(b, from, x), x, later), constant(from.width, 0));
  const payload = payloadOf(b, from, to, first);
  const fraction = b.select(quietOnly ? TRUE : b.eq(payload, 0), b.or(payload, signBit(to.fractionBits)), payload);
  return b.join([fraction, constant(to.exponentBits, -1), b.isNegative(first)]);
}

const pickers = new Map<string, (side: Side) => CoreFunction>();

function picker(from: FloatFormat, to: FloatFormat, count: number, quietOnly: boolean): (side: Side) => CoreFunction {
  const name = `${quietOnly ? 'quiet ' : ''}NaN of ${to.name} from ${count} ${from.name}`;
  const parameters = new Array<number>(count).fill(from.width);
  let pick = pickers.get(name);
  if (pick) return pick;
  pick = sideRoutine({ name, parameters, results: [to.width] }, (b, side, ...operands) => {
    if (side.setting.pardons('NaN bits') && side.role === 'source') {
      b.when(b.not(b.get(steady.applies)), () => b.set(steady.flips, choose(b, side, 1)));
      b.set(steady.applies, TRUE);
    } else if (side.setting.pardons('NaN bits')) {
      const flip = b.concat(b.get(steady.flips), constant(to.width - 1, 0));
      b.when(b.get(steady.applies), () => b.return(b.xor(steadyNan(b, from, to, operands, quietOnly), flip)));
    }
    let payload = constant(to.fractionBits, 0);
    if (count > 0) {
      const donor = choose(b, side, bitLength(BigInt(count)));
      for (const [index, x] of operands.entries()) payload = b.select(b.eq(donor, index + 1), payloadOf(b, from, to, x), payload);
    }
    const maySignal = b.and(b.and(b.ne(payload, 0), b.ult(payload, signBit(to.fractionBits))), quietOnly ? 0 : 1);
    const fraction = b.select(b.and(maySignal, choose(b, side, 1, maySignal)), payload, b.or(payload, signBit(to.fractionBits)));
    return [b.join([fraction, constant(to.exponentBits, -1), choose(b, side, 1)])];
  });
  pickers.set(name, pick);
  return pick;
}

/** Any payload at all, but with no branch, at which a judge would stop once it knows too little of one result among thousands. */
function withLooserNan(b: Builder, side: Side, format: FloatFormat, result: Value, maySignal: Value): Value {
  const quietBit = signBit(format.fractionBits);
  const open = b.or(b.select(maySignal, constant(format.width, quietBit), 0), signBit(format.width) | (quietBit - 1n));
  const applies = isNan(b, format, result);
  return blur(b, side, b.select(applies, constant(format.width, quietNanBits(format)), result), b.select(applies, open, 0));
}

/** `result`, or if it is a NaN, any that `operands` of format `from` allow. */
export function withAnyNan(
  b: Builder,
  side: Side,
  from: FloatFormat,
  operands: readonly Value[],
  to: FloatFormat,
  result: Value,
  quietOnly: boolean,
): Value {
  const donors = operands.filter((x) => x.bits === undefined || isNan(b, from, x).bits === 1n);
  const { interleaves, scrutinises, isForgiven } = side.policy;
  if (interleaves && scrutinises && isForgiven && !side.setting.pardons('NaN bits')) {
    return withLooserNan(b, side, to, result, quietOnly ? FALSE : b.any(...donors.map((x) => isSignallingNan(b, from, x))));
  }
  const pick = (): Value[] => b.call(picker(from, to, donors.length, quietOnly)(side), ...donors);
  return b.either(isNan(b, to, result), pick, () => [result])[0];
}
