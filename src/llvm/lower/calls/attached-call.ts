// The bundle `clang.arc.attachedcall` stands for a second call, which hands the result of the first to a runtime function.
import { type Instruction, type LlvmModule, NONE } from '../../ir.ts';
import { functionType } from '../../types.ts';

export const ATTACHED_CALL = 'clang.arc.attachedcall';

/** Its operand, if it has one, is only there for its type. */
export function attachedCallOf(module: LlvmModule, { call, type, line }: Instruction): Instruction | undefined {
  const callee = call?.bundles.find(({ tag }) => tag === ATTACHED_CALL)?.operands[0];
  const runtime = callee?.kind === 'global' && type.kind !== 'void' ? module.functions.get(callee.name) : undefined;
  if (!callee || !runtime) return undefined;
  const parameters = runtime.parameters.length > 0 ? [type] : [];
  return {
    opcode: 'call',
    name: undefined,
    type: runtime.result,
    flags: 0,
    line,
    operands: parameters.map((each) => ({ kind: 'poison', type: each })),
    call: {
      callee,
      type: functionType(runtime.result, parameters),
      attributes: { function: NONE, result: NONE, parameters: NONE },
      bundles: NONE,
    },
  };
}
