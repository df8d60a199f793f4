// Which model a callee gets.
import { findAttribute, type LlvmFunction } from '../../ir.ts';
import { isOpaqueIntrinsic } from '../intrinsics/opaque.ts';
import { libraryRule, libraryTraits } from '../libc/index.ts';
import { builtinFor } from './builtins.ts';
import { intrinsicRule } from '../intrinsics/index.ts';
import type { Rule } from '../instructions/operation.ts';

export type CalleeKind = 'defined' | 'computed' | 'allocator' | 'ending' | 'unknown';

/** Intrinsics that are events, as calls to unknown functions are. */
const ENDING = /^llvm\.(trap|ubsantrap|debugtrap)$/;

export function ruleForCallee(callee: LlvmFunction): Rule | undefined {
  if (callee.blocks.length > 0 || (findAttribute(callee.attributes.function, 'nobuiltin') && !callee.name.startsWith('_Z')))
    return undefined;
  return builtinFor(callee)?.rule ?? (callee.name.startsWith('llvm.') ? intrinsicRule(callee.name) : libraryRule(callee));
}

export function isLibraryFunction(fn: LlvmFunction): boolean {
  return (libraryTraits(fn.name) ?? builtinFor(fn)?.prototype) !== undefined;
}

export function calleeKind(callee: LlvmFunction): CalleeKind {
  if (callee.blocks.length > 0) return 'defined';
  if (callee.name === 'llvm.assume') return 'computed';
  if (ENDING.test(callee.name)) return 'ending';
  if (ruleForCallee(callee)) return builtinFor(callee)?.allocates ? 'allocator' : 'computed';
  // An intrinsic with no rule is refused when it is lowered.
  return callee.name.startsWith('llvm.') && !isOpaqueIntrinsic(callee.name) ? 'computed' : 'unknown';
}
