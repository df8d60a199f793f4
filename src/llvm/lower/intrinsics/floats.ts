// Intrinsics on floats, plain and constrained.
import { TRUE } from '../../../core/language/constant.ts';
import { conversion } from '../../../core/float/operations.ts';
import { HALF } from '../../../core/float/formats.ts';
import { approximatedIf, impossibleIf } from '../../../model/outcomes.ts';
import { FLOAT_PREDICATES } from '../../instructions.ts';
import { FLOAT_TYPES, type StructType } from '../../types.ts';
import { isCurrentRounding, ROUNDINGS } from '../values/float/environment.ts';
import { comparison, FLOAT_FUNCTIONS, FLOAT_PAIRS } from '../values/float/functions.ts';
import { FLOAT_RULES, floatRule } from '../instructions/floats.ts';
import { type FloatFunction, FloatScope } from '../values/float/scope.ts';
import { transcendental } from '../values/float/transcendental.ts';
import type { Operation, Rule } from '../instructions/operation.ts';
import { oddCall, type Rules } from './operands.ts';

export function floatFunction(name: string): FloatFunction | undefined {
  return Object.hasOwn(FLOAT_FUNCTIONS, name) ? FLOAT_FUNCTIONS[name as keyof typeof FLOAT_FUNCTIONS] : transcendental(name);
}

const pair =
  (...functions: FloatFunction[]): Rule =>
  (operation) =>
    (operation.instruction.type as StructType).fields.flatMap((type, index) =>
      new FloatScope(operation, { type }).map(functions[index]),
    );

/** A start value, where there is one, comes first. */
const reduction =
  (fn: FloatFunction): Rule =>
  (operation) => [new FloatScope(operation).fold(fn, operation.operands.flat())];

function metadataWords({ instruction }: Operation): string[] {
  return instruction.operands.flatMap((operand) =>
    operand.kind === 'metadata' && operand.metadata.kind === 'string' ? [operand.metadata.value] : [],
  );
}

function constrained(name: string): Rule | undefined {
  const compares = name === 'fcmp' || name === 'fcmps';
  const named = floatFunction(name);
  if (!named && !compares) return undefined;
  return (operation) => {
    const { b, side } = operation;
    const words = metadataWords(operation);
    const mode = words.find((word) => word.startsWith('round.'));
    const fixed = mode === undefined ? undefined : ROUNDINGS[mode];
    const rounding = mode === 'round.dynamic' ? 'dynamic' : fixed;
    if ((mode && !rounding) || (compares && !FLOAT_PREDICATES.includes(words[0]))) throw oddCall(operation);
    const quietNans = !words.includes('fpexcept.ignore');
    if (quietNans || (rounding ?? 'nearestEven') !== 'nearestEven')
      approximatedIf(b, side, TRUE, 'the floating-point environment');
    if (rounding && rounding !== 'dynamic' && side.policy.isForgiven) {
      impossibleIf(b, b.not(isCurrentRounding(b, side, rounding)), 'The rounding mode is not the one that the source assumes');
    }
    return new FloatScope(operation, { rounding, quietNans }).map(named ?? comparison(words[0]));
  };
}

const fromHalfBits: Rule = (operation) => {
  const { instruction } = operation;
  const operands = [{ ...instruction.operands[0], type: FLOAT_TYPES.half }];
  return FLOAT_RULES.fpext!({ ...operation, instruction: { ...instruction, operands } });
};

const COMPOUND: Rules = {
  frexp: pair(...FLOAT_PAIRS.frexp),
  modf: pair(...FLOAT_PAIRS.modf),
  sincos: pair(transcendental('sin')!, transcendental('cos')!),
  sincospi: pair(transcendental('sinpi')!, transcendental('cospi')!),
  'vector.reduce.fadd': reduction(FLOAT_FUNCTIONS.fadd),
  'vector.reduce.fmul': reduction(FLOAT_FUNCTIONS.fmul),
  'vector.reduce.v2.fadd': reduction(FLOAT_FUNCTIONS.fadd),
  'vector.reduce.v2.fmul': reduction(FLOAT_FUNCTIONS.fmul),
  'vector.reduce.fmin': reduction(FLOAT_FUNCTIONS.minnum),
  'vector.reduce.fmax': reduction(FLOAT_FUNCTIONS.maxnum),
  'vector.reduce.fminimum': reduction(FLOAT_FUNCTIONS.minimum),
  'vector.reduce.fmaximum': reduction(FLOAT_FUNCTIONS.maximum),
  'convert.from.fp16': fromHalfBits,
  'convert.to.fp16': (operation) =>
    new FloatScope(operation, { type: FLOAT_TYPES.half }).map({
      compute: (scope, x) => scope.b.float(conversion(scope.format, HALF), x),
    }),
  'fptrunc.round': (operation) => {
    const rounding = ROUNDINGS[metadataWords(operation)[0]];
    if (!rounding) throw oddCall(operation);
    return new FloatScope(operation, { rounding }).map(FLOAT_FUNCTIONS.fptrunc);
  },
};

export function floatIntrinsic(name: string): Rule | undefined {
  if (name.startsWith('constrained.')) return constrained(name.slice('constrained.'.length));
  if (Object.hasOwn(COMPOUND, name)) return COMPOUND[name];
  const fn = Object.hasOwn(FLOAT_RULES, name) ? undefined : floatFunction(name);
  return fn && floatRule(fn);
}
