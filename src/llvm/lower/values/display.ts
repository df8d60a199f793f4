// LLVM values as a counterexample shows them.
import { abs } from '../../../core/integer/arithmetic.ts';
import { allOnes, toSigned } from '../../../core/integer/bits.ts';
import { constant } from '../../../core/language/constant.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, HALF } from '../../../core/float/formats.ts';
import type { Value } from '../../../core/language/program.ts';
import { evaluateFloat } from '../../../core/float/softfloat.ts';
import { explain, type Section } from '../../../model/explain.ts';
import { hex } from '../../../model/memory/display.ts';
import { ObjectRecord } from '../../../model/memory/objects.ts';
import { describeObject, NO_OBJECT, withoutTags } from '../../../model/memory/provenance.ts';
import type { Type } from '../../types.ts';
import { laneCount, type ScalarType, scalarTypes, type Sizing } from './lanes.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { hasProvenance } from './bytes.ts';
import type { Datum } from '../../../model/values/datum.ts';

const FORMATS: Record<string, FloatFormat | undefined> = { half: HALF, bfloat: BFLOAT, float: FLOAT, double: DOUBLE };

export function showFloat(name: string, bits: bigint): string {
  const from = FORMATS[name];
  if (!from) return hex(bits);
  const double = evaluateFloat({ kind: 'convert', from, format: DOUBLE, rounding: 'nearestEven' }, from.width, bits);
  const value = new Float64Array(BigUint64Array.of(double).buffer)[0];
  const rounded = from === DOUBLE ? value : Number(value.toPrecision(9));
  return `${Object.is(value, -0) ? '-0' : rounded} (${hex(bits)})`;
}

function showScalar(
  type: ScalarType,
  width: number,
  [bits, poison, undef, object, low]: readonly bigint[],
  names: ReadonlyMap<bigint, string>,
): string {
  if (poison !== 0n) return 'poison';
  if (undef === allOnes(width)) return 'undef';
  if (undef !== 0n) return `${hex(bits & ~undef)} with undef bits ${hex(undef)}`;
  if (type.kind === 'byte') return object === 0n ? hex(bits) : `${hex(bits)} (of a pointer)`;
  if (type.kind === 'float') return showFloat(type.name, bits);
  if (type.kind === 'pointer') {
    if (object <= NO_OBJECT.bits!) return bits === 0n ? 'null' : `${hex(bits)} (${describeObject(object)})`;
    const offset = toSigned(Math.min(width, 64), bits - low);
    const place = low === 0n ? '' : ` ${offset < 0n ? '-' : '+'} ${abs(offset)}`;
    return `${hex(bits)} (${names.get(object) ?? describeObject(object)}${place})`;
  }
  if (width === 1) return bits === 0n ? 'false' : 'true';
  const signed = toSigned(width, bits);
  return signed >= -128n && signed < 256n ? String(signed) : `${signed} (${hex(bits)})`;
}

function nest(sizing: Sizing, type: Type, scalars: string[]): string {
  if (type.kind === 'struct') return `{ ${type.fields.map((field) => nest(sizing, field, scalars)).join(', ')} }`;
  if (type.kind === 'array')
    return `[${Array.from({ length: type.length }, () => nest(sizing, type.element, scalars)).join(', ')}]`;
  if (type.kind === 'byte' && type.width > 8) return `bytes ${scalars.splice(0, laneCount(sizing, type)).join(', ')}`;
  return type.kind === 'vector' ? `<${scalars.splice(0, laneCount(sizing, type)).join(', ')}>` : (scalars.shift() ?? '');
}

/** With `inherited`, which says whether an operand was poison, the line points out where poison starts. */
export function explainValue(
  context: Context,
  section: Section,
  label: string,
  type: Type,
  lanes: Lanes,
  inherited?: Value,
): void {
  const { b, side, unit } = context;
  const types = scalarTypes(context, type);
  const none = constant(1, 0);
  const originOf = (lane: Datum, scalar: ScalarType): Value[] => {
    if (scalar.kind === 'byte') return [hasProvenance(b, lane), none];
    return lane.object ? [withoutTags(b, lane.object), new ObjectRecord(b, side, lane.object).get('low')] : [none, none];
  };
  const values = lanes.flatMap((lane, index) => [lane.bits, lane.poison, lane.undef, ...originOf(lane, types[index])]);
  explain(b, section, label, [...values, inherited ?? constant(1, 1)], (shown) => {
    const scalars = types.map((scalar, lane) =>
      showScalar(scalar, lanes[lane].bits.width, shown.slice(5 * lane, 5 * lane + 5), unit.globals.names),
    );
    const starts = shown.at(-1) === 0n && scalars.includes('poison');
    return nest(context, type, scalars) + (starts ? ' (starts here)' : '');
  });
}
