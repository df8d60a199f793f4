// LLVM drops stores to an internal global that nothing reads, even where the global itself must stay.
import { ReferenceMapper } from '../../edit/references.ts';
import type { LlvmModule } from '../../ir.ts';

const namesByModule = new WeakMap<LlvmModule, ReadonlySet<string>>();

function namesInUse(module: LlvmModule): ReadonlySet<string> {
  const names = new Set<string>();
  const mapper = new ReferenceMapper(
    (name) => (names.add(name), name),
    (node) => node,
  );
  for (const { blocks } of module.functions.values()) {
    for (const { opcode, operands } of blocks.flatMap((block) => block.instructions)) {
      if (opcode !== 'icmp') operands.slice(0, opcode === 'store' ? 1 : undefined).forEach((operand) => mapper.operand(operand));
    }
  }
  return names;
}

/** Whether some instruction does more with the global than store to it or compare its address. */
export function hasReader(module: LlvmModule, name: string): boolean {
  if (!namesByModule.has(module)) namesByModule.set(module, namesInUse(module));
  return namesByModule.get(module)!.has(name);
}
