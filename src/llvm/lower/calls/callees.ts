// Which model a callee gets.
import { intrinsicNamed } from '../../catalogue/index.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { isOpaque, isTrapOrBreakpoint } from '../../catalogue/row.ts';
import { findAttribute, type LlvmFunction } from '../../ir.ts';
import { libraryRule, libraryTraits } from '../libc/index.ts';
import { atomicLibraryRule } from './atomic-library.ts';
import { builtinFor } from './builtins.ts';
import type { Rule } from '../instructions/operation.ts';

export type CalleeKind = 'defined' | 'computed' | 'allocator' | 'ending' | 'unknown';

export function ruleForCallee(callee: LlvmFunction): Rule | undefined {
  if (callee.blocks.length > 0 || (findAttribute(callee.attributes.function, 'nobuiltin') && !callee.name.startsWith('_Z')))
    return undefined;
  if (isIntrinsicName(callee.name)) return intrinsicNamed(callee.name)?.rule;
  return builtinFor(callee)?.rule ?? libraryRule(callee) ?? atomicLibraryRule(callee);
}

export function isLibraryFunction(fn: LlvmFunction): boolean {
  return (libraryTraits(fn.name) ?? builtinFor(fn)?.prototype) !== undefined;
}

export function calleeKind(callee: LlvmFunction): CalleeKind {
  if (callee.blocks.length > 0) return 'defined';
  if (isIntrinsicName(callee.name)) {
    const row = intrinsicNamed(callee.name);
    if (isTrapOrBreakpoint(row)) return 'ending';
    // An intrinsic with no row is refused when it is lowered.
    return isOpaque(row) ? 'unknown' : 'computed';
  }
  if (!ruleForCallee(callee)) return 'unknown';
  return builtinFor(callee)?.allocates ? 'allocator' : 'computed';
}
