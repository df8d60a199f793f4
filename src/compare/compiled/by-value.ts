// A `byval` argument, or a kernel's `byref` one, is a value that the function finds in memory of its own.
import { copiedTypeOf } from '../../amdgpu/convention/signature.ts';
import { findAttribute, type Instruction, type LlvmFunction } from '../../llvm/ir.ts';
import { VOID } from '../../llvm/types.ts';

/** The same function, but it takes each such value itself, and starts by putting it into a local. */
export function takingValues(fn: LlvmFunction): LlvmFunction {
  const copied = fn.parameters.map((_, index) => copiedTypeOf(fn, index));
  if (copied.every((type) => type === undefined)) return fn;
  const parameters = fn.parameters.map((given, index) =>
    copied[index] ? { name: `${given.name}.contents`, type: copied[index] } : given,
  );
  const prologue = fn.parameters.flatMap(({ name, type }, index): Instruction[] => {
    const written = findAttribute(fn.attributes.parameters[index], 'align')?.argument;
    const align = written === undefined ? undefined : Number(written);
    const operands = [parameters[index], { name, type }].map((parameter) => ({ kind: 'local' as const, ...parameter }));
    const made: Instruction[] = [
      { opcode: 'alloca', name, type, elementType: copied[index], operands: [], flags: 0, align },
      { opcode: 'store', name: undefined, type: VOID, operands, flags: 0, align: 1 },
    ];
    return copied[index] ? made : [];
  });
  const [first, ...others] = fn.blocks;
  return {
    ...fn,
    parameters,
    attributes: { ...fn.attributes, parameters: fn.attributes.parameters.map((list, index) => (copied[index] ? [] : list)) },
    blocks: [{ ...first, instructions: [...prologue, ...first.instructions] }, ...others],
  };
}
