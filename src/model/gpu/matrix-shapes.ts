// The matrix products of AMDGPU, MFMA and WMMA: their names, and which lanes hold which elements.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';

/** D = A B + C, where D has `size` rows and columns, and A has `depth` columns. */
export interface MatrixShape {
  readonly unit: 'mfma' | 'wmma';
  readonly size: number;
  readonly depth: number;
  /** How many such products it computes at once. */
  readonly blocks: number;
  /** The types of the elements, by the names in opcodes. */
  readonly result: string;
  readonly factors: readonly [string, string];
  /** Each 32 elements of a row of A, or of a column of B, have a scale. */
  readonly isScaled: boolean;
  /** On gfx11 a 16-bit result fills one half of each register. This form keeps the other half of C. */
  readonly isTied: boolean;
}

const NAME =
  /^(mfma|wmma)_(scale_)?(f32|f64|i32|f16|bf16)_(4|16|32)x\4x(\d+)_?(f8f6f4|[fb][pf]8_[fb][pf]8|bf16_1k|bf16|x?f32|f16|f64|i8|iu[48])(_tied)?(_|$)/;

/** With no more depth than one lane's elements, the other lanes hold further blocks. */
const DEPTH_OF_ONE_LANE: Readonly<Record<string, number>> = { f32: 1, bf16: 2, f16: 4, bf16_1k: 4, i8: 4 };

function blocksOf(size: number, depth: number, factor: string): number {
  if (factor === 'f64') return size === 4 ? 4 : 1;
  return depth === DEPTH_OF_ONE_LANE[factor] ? 64 / size : 1;
}

/** `name` is that of an intrinsic after `amdgcn.`, or of an opcode after `V_`. Sparse products have no shape. */
export function matrixShape(name: string): MatrixShape | undefined {
  const match = NAME.exec(name.toLowerCase().replaceAll('.', '_'));
  if (!match) return undefined;
  const [, unit, scale, result, size, depth, factor, tied] = match;
  // The deeper ones are gfx1250's.
  if (unit === 'wmma' && (scale || (depth !== '16' && factor !== 'iu4'))) return undefined;
  const [first, second = first] = factor.replace('_1k', '').split('_');
  return {
    unit: unit as MatrixShape['unit'],
    size: Number(size),
    depth: Number(depth),
    blocks: blocksOf(Number(size), Number(depth), factor),
    result,
    factors: [first, second],
    isScaled: scale !== undefined,
    isTied: tied !== undefined,
  };
}

/** A row of A lies in `groups` lanes that are `stride` apart, and so does a column of B. */
export interface Layout {
  readonly groups: number;
  readonly stride: number;
  /** How many elements of D a lane has. */
  readonly outputs: number;
  /** The first lanes of the row and of the column for one of those. */
  readonly lanesFor: (b: Builder, position: Value, output: number) => [row: Value, column: Value];
}

/** With `cbsz`, sets of blocks take their A from the one among them that `abid` names. */
export function mfmaLayout({ size, blocks, result }: MatrixShape, cbsz: number, abid: number): Layout {
  const place = (b: Builder, position: Value, output: number): [block: Value, row: Value] => {
    const [first, group] = [constant(32, 0), b.udiv(position, size)];
    if (result === 'f64') return size === 4 ? [b.and(group, 3), b.lshr(position, 4)] : [first, b.add(group, 4 * output)];
    if (size === 4) return [group, constant(32, output)];
    const perBlock = size ** 2 / 64;
    const within = output % perBlock;
    return [constant(32, Math.floor(output / perBlock)), b.add(b.mul(group, 4), 8 * (within >> 2) + (within & 3))];
  };
  return {
    groups: 64 / (size * blocks),
    stride: size * blocks,
    outputs: (size ** 2 * blocks) / 64,
    lanesFor(b, position, output) {
      const [block, row] = place(b, position, output);
      const lender = blocks === 1 || result === 'f64' ? block : b.add(b.and(block, -1 << cbsz), abid);
      return [b.add(b.mul(lender, size), row), b.add(b.mul(block, size), b.and(position, size - 1))];
    },
  };
}

/** The lane whose B takes the place of the given one's, under the pattern `blgp`. */
export function patternedLane(b: Builder, blgp: number, position: Value): Value {
  if (blgp === 0) return position;
  if (blgp === 3) return b.and(b.add(position, 16), 63);
  return blgp < 3 ? b.or(b.and(position, 31), 32 * (blgp - 1)) : b.or(b.and(position, 15), 16 * (blgp - 4));
}

/** On gfx11 every 16 lanes have to hold all of A and B again. */
export function replicatedLayout(waveSize: number): Layout {
  return {
    groups: 1,
    stride: 0,
    outputs: 256 / waveSize,
    lanesFor: (b, position, output) => [
      b.add(b.or(b.and(position, -16), b.lshr(position, 4)), (output * waveSize) / 16),
      position,
    ],
  };
}

export function gfx12Layout({ depth, factors }: MatrixShape, waveSize: number): Layout {
  return {
    // No lane holds less than a register.
    groups: factors[0] === 'iu4' && depth === 16 ? 2 : waveSize / 16,
    stride: 16,
    outputs: 256 / waveSize,
    lanesFor(b, position, output) {
      const firstRow = b.or(b.lshr(b.and(position, 16), 1), b.lshr(b.and(position, 32), 3));
      return [b.add(firstRow, output), b.and(position, 15)];
    },
  };
}
