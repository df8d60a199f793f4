// How a value of any type is flattened to scalars, and passed through core variables and parameters.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value, Variable } from '../../../core/language/program.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import type { Side } from '../../../model/setting.ts';
import type { DataLayout } from '../../layout.ts';
import {
  BYTE,
  type ByteType,
  type FloatType,
  type IntType,
  isScalar,
  type PointerType,
  type Type,
  type VectorType,
} from '../../types.ts';
import type { Lanes } from '../instructions/operation.ts';

export type ScalarType = IntType | ByteType | FloatType | PointerType;

export interface Sizing {
  readonly layout: DataLayout;
  readonly vscale: number;
}

const MOST_LANES = 1 << 14;
const MOST_BITS = 1 << 20;

const tooManyLanes = (): Unsupported => new Unsupported(`a value of more than ${MOST_LANES} scalars`);

export function vectorLength({ vscale }: Sizing, type: VectorType): number {
  return type.scalable ? type.length * vscale : type.length;
}

export function widthOf({ layout }: Sizing, type: ScalarType): number {
  if (type.kind === 'pointer') return layout.pointerWidth(type.space);
  return type.width;
}

export function laneCount(sizing: Sizing, type: Type): number {
  switch (type.kind) {
    case 'int':
    case 'float':
    case 'pointer':
      return 1;
    case 'byte':
      if (type.width % 8 !== 0) throw new Unsupported(`type ${type.text}, which is not whole bytes`);
      return type.width / 8;
    case 'vector':
      return vectorLength(sizing, type) * (type.element.kind === 'byte' ? laneCount(sizing, type.element) : 1);
    case 'array':
      return type.length * laneCount(sizing, type.element);
    case 'struct':
      return type.fields.reduce((count, field) => {
        if (count > MOST_LANES) throw tooManyLanes();
        return count + laneCount(sizing, field);
      }, 0);
    case 'void':
    case 'token':
    case 'metadata':
    case 'label':
      return 0;
    default:
      throw new Unsupported(`type ${type.text}`);
  }
}

export function scalarTypes(sizing: Sizing, type: Type): ScalarType[] {
  if (isScalar(type)) return [type];
  const count = laneCount(sizing, type);
  if (count > MOST_LANES) throw tooManyLanes();
  if (count === 0) return [];
  if (type.kind === 'byte') return new Array(count).fill(BYTE);
  const parts = (type.kind === 'struct' ? type.fields : [(type as VectorType).element]).flatMap((part) =>
    scalarTypes(sizing, part),
  );
  const scalars = Array.from({ length: count }, (_, lane) => parts[lane % parts.length]);
  if (scalars.reduce((bits, scalar) => bits + widthOf(sizing, scalar), 0) > MOST_BITS) {
    throw new Unsupported(`a value of more than ${MOST_BITS} bits`);
  }
  return scalars;
}

/** A byte keeps its origin where a pointer has its object. */
const hasObject = ({ kind }: ScalarType): boolean => kind === 'pointer' || kind === 'byte';

/** A type's lanes as a flat list of core values. */
export class Carrier {
  readonly widths: number[] = [];
  readonly #scalars: ScalarType[];
  readonly #withUndef: boolean;

  constructor(context: Sizing & { readonly undefInMemory: boolean }, types: readonly Type[]) {
    this.#scalars = types.flatMap((type) => scalarTypes(context, type));
    this.#withUndef = context.undefInMemory;
    for (const scalar of this.#scalars) {
      const width = widthOf(context, scalar);
      this.widths.push(width, 1, ...(this.#withUndef ? [width] : []), ...(hasObject(scalar) ? [32] : []));
    }
  }

  pack(b: Builder, lanes: Lanes, side: Side): Value[] {
    return lanes.flatMap(({ bits, poison, undef, object }) => {
      // With no room for undef bits, a loose side rounds up to poison and a strict one down to a fixed value.
      const rest = this.#withUndef ? [poison, undef] : [side.policy.mayDoMore ? b.or(poison, b.ne(undef, 0)) : poison];
      return object ? [bits, ...rest, object] : [bits, ...rest];
    });
  }

  unpack(values: readonly Value[]): Datum[] {
    let next = 0;
    return this.#scalars.map((scalar) => {
      const [bits, poison] = [values[next++], values[next++]];
      const undef = this.#withUndef ? values[next++] : constant(bits.width, 0);
      return datum(bits, poison, undef, hasObject(scalar) ? values[next++] : undefined);
    });
  }

  variables(b: Builder): Variable[] {
    return this.widths.map((width) => b.edgeVariable(width));
  }

  zeros(): Value[] {
    return this.widths.map((width) => constant(width, 0));
  }
}
