// `!callees`: the functions that an indirect call may go to.
import type { Instruction, LlvmModule } from '../../ir.ts';
import { elementsOf } from '../../metadata.ts';

/** A list with anything but plain functions, such as an alias, rules out none. */
export function isUnlistedCallee(module: LlvmModule, { metadata }: Instruction, name: string): boolean {
  if (!metadata?.has('callees')) return false;
  return elementsOf(module, metadata.get('callees')).every(
    (node) =>
      node.kind === 'value' && node.value.kind === 'global' && module.functions.has(node.value.name) && node.value.name !== name,
  );
}
