// Finds the rule for an intrinsic by its name.
import { memoByText } from '../../../support/memo.ts';
import type { Rule } from '../instructions/operation.ts';
import { AMDGPU_INTRINSICS } from './amdgpu.ts';
import { BUFFER_INTRINSICS } from './buffers.ts';
import { floatIntrinsic } from './floats.ts';
import { GPU_REGISTERS } from './gpu.ts';
import { HINT_INTRINSICS } from './hints.ts';
import { INTEGER_INTRINSICS } from './integer.ts';
import { MASKED_INTRINSICS } from './masked.ts';
import { AMDGPU_PACKETS } from './packets.ts';
import { PREDICATED_INTRINSICS } from './predicated.ts';
import { isUncomputedFamily, notComputed, UNCOMPUTED_INTRINSICS } from './uncomputed.ts';
import { VECTOR_INTRINSICS } from './vector.ts';
import { x86Intrinsic } from './x86.ts';

const TABLES = [
  INTEGER_INTRINSICS,
  VECTOR_INTRINSICS,
  HINT_INTRINSICS,
  MASKED_INTRINSICS,
  PREDICATED_INTRINSICS,
  UNCOMPUTED_INTRINSICS,
  GPU_REGISTERS,
  AMDGPU_INTRINSICS,
  BUFFER_INTRINSICS,
  AMDGPU_PACKETS,
];

function ruleNamed(name: string): Rule | undefined {
  const table = TABLES.find((each) => Object.hasOwn(each, name));
  if (table) return table[name];
  if (isUncomputedFamily(name)) return notComputed;
  return name.startsWith('x86.') ? x86Intrinsic(name.slice('x86.'.length)) : floatIntrinsic(name);
}

const TYPE_SUFFIX = /\.(?:(?:nx)?v\d|[ifpa]\d|bf16|ppcf128|sl?_)/g;

function findRule(mangled: string): Rule | undefined {
  // Intrinsics lose `experimental` when they mature.
  const name = mangled.replace(/^llvm\.(experimental\.)?/, '');
  const ends = [name.length, ...[...name.matchAll(TYPE_SUFFIX)].map(({ index }) => index).reverse()];
  for (const end of ends) {
    const rule = ruleNamed(name.slice(0, end));
    if (rule) return rule;
  }
  return undefined;
}

const knownRule = memoByText(findRule);

/** By the whole name, with its type suffixes. Undefined if the intrinsic is not modelled. */
export function intrinsicRule(name: string): Rule | undefined {
  return name.startsWith('llvm.') ? knownRule(name) : undefined;
}
