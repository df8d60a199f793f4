// Intrinsics on floats.
import { conversion } from '../../../core/float/operations.ts';
import { HALF } from '../../../core/float/formats.ts';
import { eachNamed, type Intrinsic, type Rows } from '../../catalogue/row.ts';
import { FLOAT_TYPES, type StructType } from '../../types.ts';
import { ROUNDINGS } from '../values/float/environment.ts';
import { FLOAT_FUNCTIONS, FLOAT_PAIRS } from '../values/float/functions.ts';
import { FLOAT_RULES, floatRule } from '../instructions/floats.ts';
import { type FloatFunction, FloatScope } from '../values/float/scope.ts';
import { transcendental } from '../values/float/transcendental.ts';
import type { Operation, Rule } from '../instructions/operation.ts';
import { oddCall } from './operands.ts';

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

export function metadataWords({ instruction }: Operation): string[] {
  return instruction.operands.flatMap((operand) =>
    operand.kind === 'metadata' && operand.metadata.kind === 'string' ? [operand.metadata.value] : [],
  );
}

const fromHalfBits: Rule = (operation) => {
  const { instruction } = operation;
  const operands = [{ ...instruction.operands[0], type: FLOAT_TYPES.half }];
  return FLOAT_RULES.fpext!({ ...operation, instruction: { ...instruction, operands } });
};

const toHalfBits: Rule = (operation) =>
  new FloatScope(operation, { type: FLOAT_TYPES.half }).map({
    compute: (scope, x) => scope.b.float(conversion(scope.format, HALF), x),
  });

const truncateRounding: Rule = (operation) => {
  const rounding = ROUNDINGS[metadataWords(operation)[0]];
  if (!rounding) throw oddCall(operation);
  return new FloatScope(operation, { rounding }).map(FLOAT_FUNCTIONS.fptrunc);
};

/** Rows whose meaning is the float function of the same name. */
const functions = (names: string, row: Intrinsic): Rows =>
  eachNamed(names, (name) => ({ ...row, rule: floatRule(floatFunction(name)!) }));

const EXTREMUM: Intrinsic = { signature: 'F F F', classes: ['FMINMAX', 'FBINARY'], commutative: true };
const ALL_FLOAT_CLASSES = 0x3ff;

export const FLOAT_INTRINSICS: Rows = {
  ...functions('fabs', { signature: 'F F', classes: ['FSIGN', 'FUNARY', 'FUNARY', 'FUNARY'] }),
  ...functions('sqrt', { signature: 'F F', classes: ['FUNARY', 'FUNARY'] }),
  ...functions('canonicalize', { signature: 'F F', classes: ['FUNARY'] }),
  ...functions('floor ceil trunc rint nearbyint round roundeven', { signature: 'F F', classes: ['ROUND', 'FUNARY'] }),
  ...functions('arithmetic.fence', { signature: 'F F' }),
  ...functions('copysign', { signature: 'F F F', classes: ['FBINARY'] }),
  ...functions('minnum maxnum minimum maximum', EXTREMUM),
  ...functions('minimumnum maximumnum', { ...EXTREMUM, since: 20 }),
  ...functions('fma fmuladd', { signature: 'F F F F', classes: ['FUSED'] }),
  ...functions('ldexp', { signature: 'F F I|F F int', since: 17 }),
  ...functions('is.fpclass', { signature: 'B F i32!', allows: (mask) => mask <= ALL_FLOAT_CLASSES, since: 15 }),
  ...functions('fptosi.sat fptoui.sat lround llround lrint llrint', { signature: 'I F' }),
  frexp: { signature: '{F,I} F', since: 17, rule: pair(...FLOAT_PAIRS.frexp) },
  modf: { signature: '{F,F} F', since: 21, rule: pair(...FLOAT_PAIRS.modf) },

  ...functions('sin cos exp exp2 log log2 log10', { signature: 'F F' }),
  ...functions('exp10', { signature: 'F F', since: 18 }),
  ...functions('tan asin acos atan sinh cosh tanh', { signature: 'F F', since: 19 }),
  ...functions('pow', { signature: 'F F F' }),
  ...functions('powi', { signature: 'F F int' }),
  ...functions('atan2', { signature: 'F F F', since: 20 }),
  sincos: { signature: '{F,F} F', since: 20, rule: pair(transcendental('sin')!, transcendental('cos')!) },
  sincospi: { signature: '{F,F} F', since: 21, rule: pair(transcendental('sinpi')!, transcendental('cospi')!) },

  'vector.reduce.fadd': { signature: 'e e F', rule: reduction(FLOAT_FUNCTIONS.fadd) },
  'vector.reduce.fmul': { signature: 'e e F', rule: reduction(FLOAT_FUNCTIONS.fmul) },
  'vector.reduce.fmax': { signature: 'e F', classes: ['FREDUCE'], rule: reduction(FLOAT_FUNCTIONS.maxnum) },
  'vector.reduce.fmin': { signature: 'e F', classes: ['FREDUCE'], rule: reduction(FLOAT_FUNCTIONS.minnum) },
  'vector.reduce.fmaximum': { signature: 'e F', since: 17, classes: ['FREDUCE'], rule: reduction(FLOAT_FUNCTIONS.maximum) },
  'vector.reduce.fminimum': { signature: 'e F', since: 17, classes: ['FREDUCE'], rule: reduction(FLOAT_FUNCTIONS.minimum) },
  'vector.reduce.fmaximumnum': { signature: 'e F', since: 24, classes: ['FREDUCE'], rule: reduction(FLOAT_FUNCTIONS.maximumnum) },
  'vector.reduce.fminimumnum': { signature: 'e F', since: 24, classes: ['FREDUCE'], rule: reduction(FLOAT_FUNCTIONS.minimumnum) },

  'convert.from.fp16': { signature: 'F i16', until: 22, accepts: ({ result }) => result.kind === 'float', rule: fromHalfBits },
  'convert.to.fp16': {
    signature: 'i16 floats',
    until: 22,
    accepts: ({ parameters }) => parameters[0].kind === 'float',
    rule: toHalfBits,
  },
  'fptrunc.round': { signature: 'F G metadata', since: 15, rule: truncateRounding },
};
