// The instructions on floats.
import type { Opcode } from '../../ir.ts';
import type { Rule } from './operation.ts';
import { comparison, FLOAT_FUNCTIONS } from '../values/float/functions.ts';
import { withNewFlags } from '../values/float/new-flags.ts';
import { type FloatFunction, FloatScope } from '../values/float/scope.ts';

export { formatOf, fromCore, violatesNoFpClass } from '../values/float/formats.ts';
export { applyFastMath } from '../values/float/scope.ts';

export const floatRule =
  (fn: FloatFunction): Rule =>
  (operation) =>
    new FloatScope(operation).map(fn);

const OPCODES = [
  'fneg',
  'fadd',
  'fsub',
  'fmul',
  'fdiv',
  'frem',
  'fptrunc',
  'fpext',
  'fptosi',
  'fptoui',
  'sitofp',
  'uitofp',
] as const;

export const FLOAT_RULES: Partial<Record<Opcode, Rule>> = {
  ...Object.fromEntries(OPCODES.map((opcode) => [opcode, withNewFlags(floatRule(FLOAT_FUNCTIONS[opcode]))])),
  fcmp: (operation) => new FloatScope(operation).map(comparison(operation.instruction.predicate!)),
};
