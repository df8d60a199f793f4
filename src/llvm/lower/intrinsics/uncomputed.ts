// Intrinsics without effects whose result the model does not compute, although LLVM may fold them.
import { constant, FALSE } from '../../../core/language/constant.ts';
import { unknown } from '../../../model/values/choice.ts';
import { datum, use } from '../../../model/values/datum.ts';
import { WILD } from '../../../model/memory/provenance.ts';
import { allNamed, type Family, type Intrinsic, type Rows } from '../../catalogue/row.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import { type Rule, undefFrom } from '../instructions/operation.ts';
import { calleeName } from './operands.ts';

/** Some operands go unread, so only a loose side spreads poison. */
export const notComputed: Rule = (operation) => {
  const { b, side, context, instruction } = operation;
  const lanes = operation.operands.flat();
  const bits = lanes.map((lane) => b.select(lane.poison, constant(lane.bits.width, 0), use(b, side, lane)));
  const poison = side.policy.mayDoMore ? lanes.reduce((any, lane) => b.or(any, lane.poison), FALSE) : FALSE;
  return scalarTypes(context, instruction.type).map((scalar, at) => {
    const width = widthOf(context, scalar);
    const value = unknown(b, side, calleeName(operation), width, [...bits, constant(32, at)]);
    return datum(value, poison, undefFrom(b, side, lanes, width), scalar.kind === 'pointer' ? WILD : undefined);
  });
};

export const uncomputed = (names: string, signature: string, more?: Intrinsic): Rows =>
  allNamed(names, { signature, ...more, rule: notComputed });

export const UNCOMPUTED_INTRINSICS: Rows = {
  ...uncomputed('read_register', 'ints metadata'),
  ...uncomputed('returnaddress frameaddress', 'ptr i32!'),
  ...uncomputed('addressofreturnaddress sponentry thread.pointer stackguard', 'ptr'),
  ...uncomputed('get.dynamic.area.offset', 'int'),
  ...uncomputed('get.rounding', 'i32', { since: 16 }),
  ...uncomputed('flt.rounds', 'i32', { until: 15 }),
};

const FAMILIES = [
  /^amdgcn\.(image\.(load|sample|gather4|get)|cvt\.|mfma\.scale)(?!.*\.nortn)/,
  /^amdgcn\.(((s|raw|struct|struct\.ptr)\.buffer|(raw|struct)(\.ptr)?\.tbuffer)\.load(?!\.lds)|raw\.ptr\.buffer\.load\.format)/,
  /^nvvm\.(ex2|lg2|sin|cos|tanh|rcp|rsqrt|sqrt|div|fma|add|mul|mulhi|mul24|fabs|fmin|fmax|floor|ceil|round|trunc|saturate|prmt)\b/,
];

/** Reads of images and formatted buffers, and the GPUs' own arithmetic and conversions. */
export const uncomputedFamily: Family = (name) =>
  FAMILIES.some((family) => family.test(name)) ? { rule: notComputed } : undefined;
