// The core's float operations in the theory of floating point, which has one NaN and leaves some conversions open.
import { allOnes, signBit } from '../../core/integer/bits.ts';
import type { FloatFormat, FloatOperation, Rounding } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { evaluateFloat, quietNanBits } from '../../core/float/softfloat.ts';

const MODES: Record<Rounding, string> = { nearestEven: 'RNE', nearestAway: 'RNA', towardZero: 'RTZ', up: 'RTP', down: 'RTN' };
const FUNCTIONS = {
  add: 'add',
  subtract: 'sub',
  multiply: 'mul',
  divide: 'div',
  fma: 'fma',
  sqrt: 'sqrt',
  roundToIntegral: 'roundToIntegral',
};

const sizes = ({ exponentBits, fractionBits }: FloatFormat): string => `${exponentBits} ${fractionBits + 1}`;
const fromBits = (format: FloatFormat, bits: string): string => `((_ to_fp ${sizes(format)}) ${bits})`;

/** IEEE's remainder rounds the quotient to the nearest, and C's towards zero. The correction is exact. */
function remainder(x: string, y: string): string {
  const corrected = `(let ((r (fp.rem (fp.abs ${x}) (fp.abs ${y})))) (ite (fp.isNegative r) (fp.add RNE r (fp.abs ${y})) r))`;
  return `(let ((m ${corrected})) (ite (fp.isNegative ${x}) (fp.neg m) m))`;
}

function toInteger({ format, signed, width }: FloatOperation & { kind: 'toInteger' }, x: string): string {
  const integer = (bits: bigint): string => `(_ bv${bits} ${width})`;
  const beyond = signed ? signBit(width) : allOnes(width) + 1n;
  const beyondBits = evaluateFloat({ kind: 'fromInteger', signed: false, format, rounding: 'up' }, width + 1, beyond);
  const limit = fromBits(format, `(_ bv${beyondBits} ${format.width})`);
  const tooLow = signed ? `(fp.leq ${x} (fp.neg ${limit}))` : `(fp.isNegative ${x})`;
  return (
    `(ite (fp.isNaN ${x}) ${integer(0n)} (ite (fp.geq ${x} ${limit}) ${integer(beyond - 1n)} ` +
    `(ite ${tooLow} ${integer(signed ? beyond : 0n)} ((_ fp.to_${signed ? 's' : 'u'}bv ${width}) RTZ ${x}))))`
  );
}

function floatResult(operation: Exclude<FloatOperation, { kind: 'toInteger' }>, operands: readonly string[]): string {
  const { format } = operation;
  const mode = MODES[operation.rounding];
  if (operation.kind === 'convert') return `((_ to_fp ${sizes(format)}) ${mode} ${fromBits(operation.from, operands[0])})`;
  if (operation.kind === 'fromInteger')
    return `((_ to_fp${operation.signed ? '' : '_unsigned'} ${sizes(format)}) ${mode} ${operands[0]})`;
  const floats = operands.map((bits) => fromBits(format, bits));
  return operation.kind === 'remainder'
    ? remainder(floats[0], floats[1])
    : `(fp.${FUNCTIONS[operation.kind]} ${mode} ${floats.join(' ')})`;
}

/** Holds just if the variable that stands for `term` has the bits of its result. */
export function floatConstraint(term: Value, vector: (term: Value) => string): string {
  const operation = term.detail as FloatOperation;
  const { format } = operation;
  const operands = [term.a, term.b, term.c].filter((operand) => operand !== undefined).map(vector);
  const bits = vector(term);
  if (operation.kind === 'toInteger') return `(= ${bits} ${toInteger(operation, fromBits(format, operands[0]))})`;
  const isQuietNan = `(= ${bits} (_ bv${quietNanBits(format)} ${format.width}))`;
  return `(let ((f ${floatResult(operation, operands)})) (and (= ${fromBits(format, bits)} f) (=> (fp.isNaN f) ${isQuietNan})))`;
}
