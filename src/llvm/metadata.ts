// Reading metadata nodes.
import type { LlvmModule, Metadata } from './ir.ts';

export function elementsOf(module: LlvmModule, node: Metadata | undefined): readonly Metadata[] {
  const resolved = node?.kind === 'reference' ? module.metadata.get(node.name) : node;
  return resolved?.kind === 'tuple' ? resolved.elements : [];
}

export function integerOf(node: Metadata | undefined): bigint | undefined {
  return node?.kind === 'value' && node.value.kind === 'int' ? node.value.bits : undefined;
}
