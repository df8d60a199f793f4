// Values that come from outside: the arguments of the function being compared, and what unknown callees answer.
import { constant, FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import { explains } from '../../../model/explain.ts';
import { input, INTEGER, rare, UNIFORM } from '../../../model/values/inputs.ts';
import { flatAddress, homeOf } from '../../../model/memory/addresses.ts';
import { type Aliasing, EXCLUSIVE, inputPointer } from '../../../model/memory/initial.ts';
import { declareObject, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { FIRST_INPUT_INDEX, Kind, objectNumber } from '../../../model/memory/provenance.ts';
import { findAttribute } from '../../ir.ts';
import { printName } from '../../syntax/print.ts';
import { scalarOf, type Type, pointerType } from '../../types.ts';
import { explainValue } from './display.ts';
import { formatOf, fromCore } from '../instructions/floats.ts';
import { type ScalarType, scalarTypes, widthOf } from './lanes.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { isAmdgpuTriple } from '../../triple.ts';
import { bytesOrPointer, isPointerSized, noteByteInput } from '../instructions/bytes.ts';
import { NO_ORIGIN } from './bytes.ts';

const ARGUMENT = 'argument';
const [OFTEN, SELDOM, HARDLY_EVER] = [rare(4), rare(8), rare(64)];

function inputLane(
  context: Context,
  name: string,
  scalar: ScalarType,
  count: number,
  own: () => Value,
  aliasing: Aliasing,
  keys: Value[],
): Datum {
  const {
    b,
    side: { setting },
  } = context;
  const width = widthOf(context, scalar);
  const poison = setting.poisonInputs
    ? input(b, setting, `${name} is poison`, 1, count > 8 ? HARDLY_EVER : SELDOM, ...keys)
    : FALSE;
  const mayBeUndef = setting.undefInputs === 'arguments' ? name.startsWith(ARGUMENT) : setting.undefInputs;
  const undef = mayBeUndef
    ? b.sext(input(b, setting, `${name} undef`, 1, count > 8 ? HARDLY_EVER : OFTEN, ...keys), width)
    : constant(width, 0);
  if (scalar.kind === 'pointer') {
    const { bits, object } = inputPointer(b, setting, name, width, own(), aliasing, ...keys);
    return datum(bits, poison, undef, object);
  }
  const format = scalar.kind === 'float' ? formatOf(scalar) : undefined;
  const bits = format
    ? fromCore(b, input(b, setting, name, format.width, { kind: 'float', format }, ...keys))
    : input(b, setting, name, width, INTEGER, ...keys);
  if (scalar.kind !== 'byte') return datum(bits, poison, undef);
  noteByteInput(context);
  return datum(bits, poison, undef, NO_ORIGIN);
}

/** `own` gives the object of a pointer lane, unless the input makes it share one. */
export function inputValue(
  context: Context,
  name: string,
  type: Type,
  own: (lane: number) => Value,
  aliasing: Aliasing,
  ...keys: Value[]
): Lanes {
  const scalars = scalarTypes(context, type);
  const lanes = scalars.map((scalar, lane) =>
    inputLane(context, lane === 0 ? name : `${name}.${lane}`, scalar, scalars.length, () => own(lane), aliasing, keys),
  );
  if (!isPointerSized(context, type)) return lanes;
  const pointer = inputLane(context, `${name} as a pointer`, pointerType(), 1, () => own(0), 'none', keys);
  const isPointer = input(context.b, context.side.setting, `${name} is a pointer`, 1, OFTEN, ...keys);
  return bytesOrPointer(context, type, lanes, isPointer, pointer);
}

/** AMDGPU's constant address spaces, which LLVM takes to be written by nobody. */
export const isConstantSpace = ({ module }: Context, space: number): boolean =>
  (space === 4 || space === 6) && isAmdgpuTriple(module.triple);
const MOST_OWN_OBJECTS = 28;

/** The source's arguments. With several sets of them, as for the lanes of a wave, each needs its own `name`. */
export function makeArguments(
  context: Context,
  name = ARGUMENT,
  wanted: (index: number) => boolean = () => true,
  keys: Value[] = [],
): Lanes[] {
  const {
    b,
    side,
    fn,
    unit: { pair },
  } = context;
  const proving = side.policy.coversAll;
  let [shared, exclusive] = [0, 0];
  const firstSpace = fn.parameters.map(({ type }) => scalarOf(type)).find((type) => type.kind === 'pointer' && type.space !== 0);

  return fn.parameters.map((parameter, index) => {
    const { type } = parameter;
    if (!wanted(index)) return [];
    const attributes = fn.attributes.parameters[index];
    const has = (attribute: string): boolean => findAttribute(attributes, attribute) !== undefined;
    const scalar = scalarOf(type);
    const space = scalar.kind === 'pointer' ? scalar.space : 0;
    const unwritten = isConstantSpace(context, space);
    // Pointers into different address spaces do not meet, unless one space is the flat one.
    const apart = has('noalias') || has('byval') || unwritten || (space !== 0 && !proving && scalar.text !== firstSpace?.text);
    const own = (): Value =>
      apart
        ? constant(32, EXCLUSIVE + 4 * exclusive++)
        : objectNumber(Kind.input, FIRST_INPUT_INDEX + (shared++ % MOST_OWN_OBJECTS));

    let lanes: Lanes;
    const copied = findAttribute(attributes, 'byval')?.type;
    if (copied && scalar.kind === 'pointer') {
      const object = own();
      // The copy may lie wherever its alignment allows. A target that asks for more is passed to in another way.
      const aligns = [pair.source, pair.target].map(({ entry }) => findAttribute(entry.attributes.parameters[index], 'align'));
      const align = Math.max(...aligns.map((given) => Number(given?.argument ?? context.layout.preferredAlignOf(copied))));
      const width = widthOf(context, scalar);
      const slot = b.zext(input(b, side.setting, `${name} ${index} slot`, Math.min(width >> 2, 16), UNIFORM), width);
      const bits = b.add(homeOf(b, object, width), b.and(slot, -align));
      declareObject(
        b,
        side,
        object,
        flatAddress(b, space, bits),
        context.layout.allocSize(copied, context.vscale),
        Trait.sized | Trait.private | (proving ? 0 : Trait.deadAtEnd),
      );
      lanes = [datum(bits, FALSE, undefined, object)];
    } else lanes = inputValue(context, `${name} ${index}`, type, own, apart ? 'none' : pair.aliasing, ...keys);

    const traits =
      (has('writable') || has('sret') ? Trait.writable : 0) |
      (proving ? 0 : (has('noalias') || unwritten ? Trait.private : 0) | (has('dead_on_return') ? Trait.deadAtEnd : 0));
    if (traits !== 0) for (const { object } of lanes) if (object) new ObjectRecord(b, side, object).add(traits);
    return lanes;
  });
}

/** Call this when the source has run, by when the objects have their extents. */
export function explainArguments(context: Context, values: readonly Lanes[]): void {
  if (!explains(context.side.setting)) return;
  context.fn.parameters.forEach(({ name, type }, index) => {
    if (values[index].length > 0) explainValue(context, 'input', `${type.text} %${printName(name)}`, type, values[index]);
  });
}
