// LLVM types. `text` is the type as LLVM prints it, and two types of one module are equal when their texts are.

export type FloatName = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128' | 'ppc_fp128';

interface Spelled {
  readonly text: string;
}
export interface IntType extends Spelled {
  readonly kind: 'int';
  readonly width: number;
}
/** Raw memory, such as `b64`. Its constants are `int` operands. */
export interface ByteType extends Spelled {
  readonly kind: 'byte';
  readonly width: number;
}
export interface FloatType extends Spelled {
  readonly kind: 'float';
  readonly name: FloatName;
  readonly width: number;
}
export interface PointerType extends Spelled {
  readonly kind: 'pointer';
  readonly space: number;
  /** Of a typed pointer. It is kept for printing and has no meaning. */
  readonly pointee?: Type;
}
export interface VectorType extends Spelled {
  readonly kind: 'vector';
  readonly length: number;
  readonly scalable: boolean;
  readonly element: Type;
}
export interface ArrayType extends Spelled {
  readonly kind: 'array';
  readonly length: number;
  readonly element: Type;
}
export interface StructType extends Spelled {
  readonly kind: 'struct';
  readonly name?: string;
  /** A named struct may be used before its definition fills these in. */
  fields: readonly Type[];
  packed: boolean;
  opaque: boolean;
}
export interface FunctionType extends Spelled {
  readonly kind: 'function';
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}
/** `other` is a type that has no values here, such as `x86_amx` or `target("...")`. */
export interface PlainType extends Spelled {
  readonly kind: 'void' | 'label' | 'metadata' | 'token' | 'other';
}

export type Type = IntType | ByteType | FloatType | PointerType | VectorType | ArrayType | StructType | FunctionType | PlainType;

export const VOID: PlainType = { kind: 'void', text: 'void' };
export const LABEL: PlainType = { kind: 'label', text: 'label' };
export const METADATA: PlainType = { kind: 'metadata', text: 'metadata' };
export const TOKEN: PlainType = { kind: 'token', text: 'token' };

const float = (name: FloatName, width: number): FloatType => ({ kind: 'float', text: name, name, width });
export const FLOAT_TYPES: Readonly<Record<FloatName, FloatType>> = {
  half: float('half', 16),
  bfloat: float('bfloat', 16),
  float: float('float', 32),
  double: float('double', 64),
  x86_fp80: float('x86_fp80', 80),
  fp128: float('fp128', 128),
  ppc_fp128: float('ppc_fp128', 128),
};

const intTypes: IntType[] = [];
export function intType(width: number): IntType {
  intTypes[width] ??= { kind: 'int', text: `i${width}`, width };
  return intTypes[width];
}

const byteTypes: ByteType[] = [];
export function byteType(width: number): ByteType {
  byteTypes[width] ??= { kind: 'byte', text: `b${width}`, width };
  return byteTypes[width];
}
export const BYTE = byteType(8);

const opaquePointers = new Map<number, PointerType>();
export function pointerType(space = 0, pointee?: Type): PointerType {
  const suffix = space === 0 ? '' : ` addrspace(${space})`;
  if (pointee) return { kind: 'pointer', text: `${pointee.text}${suffix}*`, space, pointee };
  let type = opaquePointers.get(space);
  if (!type) {
    type = { kind: 'pointer', text: `ptr${suffix}`, space };
    opaquePointers.set(space, type);
  }
  return type;
}

export function vectorType(length: number, element: Type, scalable = false): VectorType {
  return { kind: 'vector', text: `<${scalable ? 'vscale x ' : ''}${length} x ${element.text}>`, length, scalable, element };
}

export function arrayType(length: number, element: Type): ArrayType {
  return { kind: 'array', text: `[${length} x ${element.text}]`, length, element };
}

export function structType(fields: readonly Type[], packed = false): StructType {
  const body = fields.length === 0 ? '{}' : `{ ${fields.map((field) => field.text).join(', ')} }`;
  return { kind: 'struct', text: packed ? `<${body}>` : body, fields, packed, opaque: false };
}

export function functionType(result: Type, parameters: readonly Type[], variadic = false): FunctionType {
  const list = [...parameters.map((parameter) => parameter.text), ...(variadic ? ['...'] : [])];
  return { kind: 'function', text: `${result.text} (${list.join(', ')})`, result, parameters, variadic };
}

/** Pointees do not count, since LLVM 15 and later read `i8*` as `ptr`. */
export function sameType(a: Type, b: Type): boolean {
  return a === b || a.text === b.text || (a.kind === b.kind && opaqueForm(a).text === opaqueForm(b).text);
}

function opaqueForm(type: Type): Type {
  if (!type.text.includes('*')) return type;
  switch (type.kind) {
    case 'pointer':
      return pointerType(type.space);
    case 'vector':
      return vectorType(type.length, opaqueForm(type.element), type.scalable);
    case 'array':
      return arrayType(type.length, opaqueForm(type.element));
    case 'struct':
      return type.name === undefined ? structType(type.fields.map(opaqueForm), type.packed) : type;
    case 'function':
      return functionType(opaqueForm(type.result), type.parameters.map(opaqueForm), type.variadic);
    default:
      return type;
  }
}

/** The type of a field or element, if there is one at `index`. */
export function memberOf(type: Type, index: number): Type | undefined {
  if (type.kind === 'struct') return type.fields[index];
  return (type.kind === 'array' || type.kind === 'vector') && index < type.length ? type.element : undefined;
}

/** Nearly every value is of such a type, which in memory is one piece with no padding. */
export function isScalar(type: Type): type is IntType | FloatType | PointerType {
  return type.kind === 'int' || type.kind === 'float' || type.kind === 'pointer';
}

/** The element type of a vector, or the type itself. */
export function scalarOf(type: Type): Type {
  return type.kind === 'vector' ? type.element : type;
}

const structsWithBytes = new WeakMap<StructType, boolean>();

export function holdsBytes(type: Type): boolean {
  if (type.kind === 'vector' || type.kind === 'array') return holdsBytes(type.element);
  if (type.kind !== 'struct') return type.kind === 'byte';
  if (!structsWithBytes.has(type)) structsWithBytes.set(type, type.fields.some(holdsBytes));
  return structsWithBytes.get(type) === true;
}

/** Of an integer or a float, or of each lane of a vector of them. */
export function widthOf(type: Type): number {
  return (scalarOf(type) as IntType | FloatType).width;
}

/** `scalar`, as a vector if `shape` is one. */
export function shapedLike(shape: Type, scalar: Type): Type {
  return shape.kind === 'vector' ? vectorType(shape.length, scalar, shape.scalable) : scalar;
}
