// Finds the row of an intrinsic, for the verifier, lowering, the analyses and the generators.
import { LANE_INTRINSICS } from '../lower/intrinsics/lanes.ts';
import { LDS_INTRINSICS } from '../lower/intrinsics/lds.ts';
import { memoByText } from '../../support/memo.ts';
import type { Instruction } from '../ir.ts';
import { AMDGPU_INTRINSICS } from '../lower/intrinsics/amdgpu.ts';
import { AMDGPU_FLOAT_INTRINSICS } from '../lower/intrinsics/amdgpu-floats.ts';
import { matrixFamily } from '../lower/intrinsics/matrices.ts';
import { BUFFER_INTRINSICS } from '../lower/intrinsics/buffers.ts';
import { CONSTRAINED_INTRINSICS } from '../lower/intrinsics/constrained.ts';
import { alive2Family, CONTROL_INTRINSICS } from '../lower/intrinsics/control.ts';
import { FLOAT_INTRINSICS } from '../lower/intrinsics/floats.ts';
import { GPU_REGISTERS } from '../lower/intrinsics/gpu.ts';
import { HINT_INTRINSICS } from '../lower/intrinsics/hints.ts';
import { INTEGER_INTRINSICS } from '../lower/intrinsics/integer.ts';
import { MASKED_INTRINSICS } from '../lower/intrinsics/masked.ts';
import { MEMORY_INTRINSICS } from '../lower/intrinsics/memory.ts';
import { opaqueFamily } from '../lower/intrinsics/opaque.ts';
import { AMDGPU_PACKETS } from '../lower/intrinsics/packets.ts';
import { PREDICATED_INTRINSICS } from '../lower/intrinsics/predicated.ts';
import { UNCOMPUTED_INTRINSICS, uncomputedFamily } from '../lower/intrinsics/uncomputed.ts';
import { VECTOR_INTRINSICS } from '../lower/intrinsics/vector.ts';
import { x86Family } from '../lower/intrinsics/x86.ts';
import { demangle, isIntrinsicName } from './names.ts';
import type { Family, Intrinsic, Rows } from './row.ts';
import { MASKED_DIVISIONS } from '../lower/intrinsics/masked-division.ts';

const TABLES: readonly Rows[] = [
  INTEGER_INTRINSICS,
  FLOAT_INTRINSICS,
  CONSTRAINED_INTRINSICS,
  VECTOR_INTRINSICS,
  MEMORY_INTRINSICS,
  MASKED_INTRINSICS,
  MASKED_DIVISIONS,
  PREDICATED_INTRINSICS,
  CONTROL_INTRINSICS,
  HINT_INTRINSICS,
  UNCOMPUTED_INTRINSICS,
  GPU_REGISTERS,
  AMDGPU_INTRINSICS,
  LANE_INTRINSICS,
  AMDGPU_FLOAT_INTRINSICS,
  LDS_INTRINSICS,
  BUFFER_INTRINSICS,
  AMDGPU_PACKETS,
];

const FAMILIES: readonly Family[] = [matrixFamily, uncomputedFamily, x86Family, opaqueFamily, alive2Family];

/** Every row with its name, in order. The members of families are not listed. */
export const listedRows = (): [string, Intrinsic][] => TABLES.flatMap((table) => Object.entries(table));

/** By the name without `llvm.` and the types. */
export const rowNamed = memoByText((name): Intrinsic | undefined => TABLES.find((table) => Object.hasOwn(table, name))?.[name]);

const find = memoByText((mangled): { name: string; row: Intrinsic | undefined } => {
  const names = demangle(mangled);
  const listed = names.find(rowNamed);
  if (listed !== undefined) return { name: listed, row: rowNamed(listed) };
  const row = FAMILIES.map((family) => family(names[0])).find((member) => member !== undefined);
  return { name: names.at(-1)!, row };
});

/** By the name of a function. Undefined unless it is an intrinsic that is modelled. */
export function intrinsicNamed(name: string): Intrinsic | undefined {
  return isIntrinsicName(name) ? find(name).row : undefined;
}

export function intrinsicCalledBy({ call }: Instruction): Intrinsic | undefined {
  return call?.callee.kind === 'global' ? intrinsicNamed(call.callee.name) : undefined;
}

/** The name, without `llvm.` and the types, of the intrinsic that an instruction calls, modelled or not. */
export function intrinsicOf({ call }: Instruction): string | undefined {
  return call?.callee.kind === 'global' && isIntrinsicName(call.callee.name) ? find(call.callee.name).name : undefined;
}
