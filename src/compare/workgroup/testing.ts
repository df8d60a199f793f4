// Kernels of 128 work-items, for tests.
import { testComparisons } from '../../decide/search/examine.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import type { CheckOptions, Result } from '../comparison.ts';
import { comparePrograms } from '../pairs.ts';
import type { Program } from '../program.ts';

export const check = (before: Program, after: Program, options?: CheckOptions): Result =>
  testComparisons(comparePrograms(before, after, ['f']), { inputs: 60, prove: false, guided: true, ...options })[0];

const DECLARATIONS = `
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
declare i64 @llvm.amdgcn.ballot.i64(i1)
@tile = internal addrspace(3) global [128 x i32] poison`;

/** %x is the work-item's element of %in, and %to is the address of its element of %out. */
export function kernel(body: string, more = ''): LlvmModule {
  const text = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) "amdgpu-flat-work-group-size"="128,128" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from
  ${body}
  ret void
}
${DECLARATIONS}
${more}`;
  return parseModule(text, 'f.ll');
}

export const STORE = 'store i32 %r, ptr addrspace(1) %to';
export const BARRIER = 'call void @llvm.amdgcn.s.barrier()';
export const reversal = (barrier: string): string => `
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %x, ptr addrspace(3) %mine
  ${barrier}
  %mirror = sub i32 127, %id
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
  %r = load i32, ptr addrspace(3) %theirs
  ${STORE}`;
export const WHOLE = { launch: { groupSize: [128, 1, 1] } };
