// What a code generator does with an integer type on each target.
import type { LlvmModule } from '../../llvm/ir.ts';
import { dataLayoutOf } from '../../llvm/layout.ts';
import type { IntType, Type } from '../../llvm/types.ts';

export interface Target {
  /** The widths of the integers that fit a register, in rising order. */
  readonly integers: readonly number[];
  /** The same for whole vectors. */
  readonly vectors: readonly number[];
  /** Whether a short vector gets more lanes, as opposed to wider ones. */
  readonly widensVectors?: boolean;
}

export type TypeAction = 'legal' | 'promoted' | 'expanded' | 'split' | 'widened';

const AARCH64: Target = { integers: [32, 64], vectors: [64, 128] };
const TARGETS: readonly (readonly [RegExp, Target])[] = [
  [/^(aarch64|arm64)/, AARCH64],
  [/^x86_64/, { integers: [8, 16, 32, 64], vectors: [128], widensVectors: true }],
  [/^i\d86/, { integers: [8, 16, 32], vectors: [] }],
  [/^(arm|thumb|riscv32)/, { integers: [32], vectors: [] }],
  [/^riscv64/, { integers: [64], vectors: [] }],
  [/^amd(?:gcn|gpu)/, { integers: [32, 64], vectors: [] }],
  [/^nvptx/, { integers: [16, 32, 64], vectors: [] }],
];

/** By the triple, else by the native widths of the data layout, else AArch64. */
export function targetOf(module: LlvmModule): Target {
  const known = TARGETS.find(([pattern]) => pattern.test(module.triple ?? ''));
  const { legalWidths } = dataLayoutOf(module);
  return known?.[1] ?? (legalWidths.length > 0 ? { ...AARCH64, integers: legalWidths.toSorted((a, b) => a - b) } : AARCH64);
}

/** An odd width above the widest register counts as expanded, which it is after being rounded up. */
export function typeAction(type: Type, { integers, vectors, widensVectors }: Target): TypeAction {
  if (type.kind === 'int') {
    if (integers.includes(type.width)) return 'legal';
    return type.width < integers.at(-1)! ? 'promoted' : 'expanded';
  }
  if (type.kind !== 'vector') return 'legal';
  const { width } = type.element as IntType;
  if (!Number.isInteger(Math.log2(type.length))) return 'widened';
  if (vectors.includes(type.length * width) && [8, 16, 32, 64].includes(width)) return 'legal';
  if (type.length === 1 || type.length * Math.max(width, 8) > (vectors.at(-1) ?? 0)) return 'split';
  return widensVectors && width >= 8 ? 'widened' : 'promoted';
}
