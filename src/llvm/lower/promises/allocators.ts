// Calls that LLVM takes for allocations although they run as ordinary calls here.
import { TRUE } from '../../../core/language/constant.ts';
import { undecidedIf } from '../../../model/outcomes.ts';
import { findAttribute, type LlvmFunction } from '../../ir.ts';
import { builtinFor } from '../calls/builtins.ts';
import { calleeKind } from '../calls/callees.ts';
import type { Operation } from '../instructions/operation.ts';

/** LLVM may remove such a call and fold loads of its result, whatever the callee does. So no fault may rest on it. */
export function doubtAllocator({ b, side, instruction }: Operation, callee: LlvmFunction | undefined): void {
  if (!side.policy.isForgiven || !side.policy.scrutinises) return;
  const kind = callee ? calleeKind(callee) : 'unknown';
  const attributes = [...instruction.call!.attributes.function, ...(callee?.attributes.function ?? [])];
  const isDefinedAllocator = callee && kind === 'defined' && builtinFor(callee)?.allocates;
  if (isDefinedAllocator || (findAttribute(attributes, 'allockind') && (kind === 'defined' || kind === 'unknown')))
    undecidedIf(b, TRUE, 'LLVM may remove or fold a call of this allocator');
}
