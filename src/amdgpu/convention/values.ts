// How a value of an IR type is spread over 32-bit registers, or over memory.
import { allOnes, wrap } from '../../core/integer/bits.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import { isNan } from '../../core/float/bits.ts';
import { conversion } from '../../core/float/operations.ts';
import { FLOAT, HALF } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { type Attribute, findAttribute } from '../../llvm/ir.ts';
import type { DataLayout } from '../../llvm/layout.ts';
import type { Type } from '../../llvm/types.ts';
import type { Gpu } from '../gpus.ts';
import { resizedNan } from '../../model/gpu/float-unit.ts';

/** One scalar of a value. */
export interface Leaf {
  readonly type: Type;
  readonly width: number;
  /** In bits, among the value's registers and in memory. */
  readonly inRegisters: number;
  readonly inMemory: number;
  /** A GPU without 16-bit arithmetic passes a 16-bit float as a 32-bit one. */
  readonly promoted: boolean;
}

export interface Spread {
  readonly leaves: readonly Leaf[];
  readonly registers: number;
  /** What the bits above a narrow integer hold. Without it they are arbitrary. */
  readonly extension: 'zext' | 'sext' | undefined;
}

const MOST_LEAVES = 1024;

export function spreadOf(gpu: Gpu, layout: DataLayout, whole: Type, attributes: readonly Attribute[] | undefined): Spread {
  const leaves: Leaf[] = [];
  let registers = 0;
  const add = (type: Type, inMemory: number): void => {
    if (type.kind === 'struct') {
      return layout.fieldOffsets(type).forEach((offset, index) => add(type.fields[index], inMemory + 8 * offset));
    }
    const count = type.kind === 'array' || type.kind === 'vector' ? type.length : 1;
    if (leaves.length + count > MOST_LEAVES) throw new Unsupported(`passing ${whole.text} in registers`);
    if (type.kind === 'array') {
      for (let index = 0; index < count; index++) add(type.element, inMemory + 8 * index * layout.allocSize(type.element));
      return;
    }
    const scalar = type.kind === 'vector' ? type.element : type;
    if (scalar.kind !== 'int' && scalar.kind !== 'float' && scalar.kind !== 'pointer') {
      throw new Unsupported(`passing ${type.text}`);
    }
    const width = layout.sizeInBits(scalar);
    // llc splits these in ways of its own.
    const irregular = scalar.kind === 'pointer' ? width > 64 : type.kind === 'vector' && width > 32 && width % 32 !== 0;
    if (irregular) throw new Unsupported(`passing ${type.text}`);
    const stride = width === 16 && gpu.generation >= 8 ? 16 : 32 * Math.ceil(width / 32);
    const promoted = scalar.kind === 'float' && width === 16 && gpu.generation < 8;
    for (let index = 0; index < count; index++) {
      leaves.push({
        type: scalar,
        width,
        inRegisters: 32 * registers + index * stride,
        inMemory: inMemory + index * width,
        promoted,
      });
    }
    registers += Math.ceil((count * stride) / 32);
  };
  if (whole.kind !== 'void') add(whole, 0);
  return { leaves, registers, extension: whole.kind === 'int' ? extensionOf(attributes) : undefined };
}

function extensionOf(attributes: readonly Attribute[] | undefined): 'zext' | 'sext' | undefined {
  if (findAttribute(attributes, 'zeroext')) return 'zext';
  return findAttribute(attributes, 'signext') ? 'sext' : undefined;
}

function changeFormat(b: Builder, value: Value): Value {
  const [from, to] = value.width === 16 ? [HALF, FLOAT] : [FLOAT, HALF];
  return b.select(isNan(b, from, value), resizedNan(b, value, to), b.float(conversion(from, to), value));
}

function promote(b: Builder, { type }: Leaf, value: Value): Value {
  return type.text === 'bfloat' ? b.concat(value, constant(16, 0)) : changeFormat(b, value);
}

/** Joins the values at their bit positions, and takes what lies between them from `padding`. */
function withPadding(
  b: Builder,
  placed: readonly (readonly [number, Value])[],
  width: number,
  padding: (width: number) => Value,
): Value {
  const parts: Value[] = [];
  let end = 0;
  for (const [position, value] of placed) {
    if (position > end) parts.push(padding(position - end));
    parts.push(value);
    end = position + value.width;
  }
  if (end < width) parts.push(padding(width - end));
  return b.join(parts);
}

export function toRegisters(b: Builder, spread: Spread, values: readonly Value[], padding: (width: number) => Value): Value[] {
  const { leaves, registers, extension } = spread;
  if (registers === 0) return [];
  if (extension) return b.split(b[extension](values[0], 32 * registers), 32);
  const placed = leaves.map(
    (leaf, index) => [leaf.inRegisters, leaf.promoted ? promote(b, leaf, values[index]) : values[index]] as const,
  );
  return b.split(withPadding(b, placed, 32 * registers, padding), 32);
}

export function fromRegisters(b: Builder, { leaves }: Spread, registers: readonly Value[]): Value[] {
  return leaves.map(({ type, width, inRegisters, promoted }) => {
    const first = inRegisters >> 5;
    if (promoted) return type.text === 'bfloat' ? b.extract(registers[first], 16, 16) : changeFormat(b, registers[first]);
    return b.extract(b.join(registers.slice(first, first + Math.ceil(width / 32))), inRegisters % 32, width);
  });
}

/** The bytes that a store of the value would write. The rest of a byte that it fills in part is zero. */
export function toBytes(
  b: Builder,
  { leaves }: Spread,
  values: readonly Value[],
  size: number,
  padding: (width: number) => Value,
): Value {
  const gap = (width: number): Value =>
    width < 8 ? constant(width, 0) : b.shl(b.zext(padding(width - (width % 8)), width), width % 8);
  return withPadding(
    b,
    leaves.map(({ inMemory }, index) => [inMemory, values[index]]),
    8 * size,
    gap,
  );
}

/** For each register of a result, the bits that hold something. */
export function resultMasks({ leaves, registers, extension }: Spread): bigint[] {
  const used = leaves.reduce(
    (mask, { width, inRegisters, promoted }) => mask | (allOnes(promoted ? 32 : width) << BigInt(inRegisters)),
    0n,
  );
  return Array.from({ length: registers }, (_, index) => wrap(32, extension ? -1n : used >> BigInt(32 * index)));
}
