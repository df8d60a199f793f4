// Operations on floats that name their rounding mode and what becomes of exceptions.
import { TRUE } from '../../../core/language/constant.ts';
import { approximatedIf, impossibleIf } from '../../../model/outcomes.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { FLOAT_PREDICATES } from '../../instructions.ts';
import { widthOf } from '../../types.ts';
import { isCurrentRounding, ROUNDINGS } from '../values/float/environment.ts';
import { comparison } from '../values/float/functions.ts';
import { FloatScope } from '../values/float/scope.ts';
import type { Rule } from '../instructions/operation.ts';
import { floatFunction, metadataWords } from './floats.ts';
import { oddCall } from './operands.ts';

const constrained =
  (name: string): Rule =>
  (operation) => {
    const { b, side } = operation;
    const words = metadataWords(operation);
    const compares = name.startsWith('fcmp');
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
    return new FloatScope(operation, { rounding, quietNans }).map(floatFunction(name) ?? comparison(words[0]));
  };

const row = (name: string, signature: string): Intrinsic => ({ signature, experimental: true, rule: constrained(name) });

/** `values` is the signature without its last argument, which says what becomes of exceptions. */
const exact = (names: string, values: string, since?: number): Rows =>
  Object.fromEntries(names.split(' ').map((name) => [`constrained.${name}`, { ...row(name, `${values} metadata`), since }]));

/** These take a rounding mode too. */
const rounded = (names: string, values: string, since?: number): Rows => exact(names, `${values} metadata`, since);

export const CONSTRAINED_INTRINSICS: Rows = {
  ...rounded('sqrt rint nearbyint sin cos exp exp2 log log2 log10', 'F F'),
  ...rounded('tan asin acos atan sinh cosh tanh', 'F F', 19),
  ...rounded('fadd fsub fmul fdiv frem pow', 'F F F'),
  ...rounded('atan2', 'F F F', 20),
  ...rounded('fma fmuladd', 'F F F F'),
  ...rounded('powi', 'F F i32'),
  ...rounded('ldexp', 'F F ints', 17),
  ...rounded('lrint llrint', 'I F'),
  ...rounded('sitofp uitofp', 'F I'),
  'constrained.fptrunc': {
    ...row('fptrunc', 'F G metadata metadata'),
    accepts: ({ result, parameters }) => widthOf(result) < widthOf(parameters[0]),
  },
  'constrained.fpext': {
    ...row('fpext', 'F G metadata'),
    accepts: ({ result, parameters }) => widthOf(result) > widthOf(parameters[0]),
  },
  ...exact('ceil floor round roundeven trunc', 'F F'),
  ...exact('minnum maxnum minimum maximum', 'F F F'),
  ...exact('fptosi fptoui lround llround', 'I F'),
  ...exact('fcmp fcmps', 'B F F metadata'),
};
