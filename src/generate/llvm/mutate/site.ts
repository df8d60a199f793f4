import { toSigned } from '../../../core/integer/bits.ts';
import { Dominators } from '../../../llvm/analysis/dominators.ts';
import { controlFlowOf } from '../../../llvm/analysis/flow.ts';
import { constantBits, valueOf } from '../../../llvm/edit.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../../../llvm/ir.ts';
import { widthOf } from '../../../llvm/types.ts';
import type { Random } from '../../../core/random.ts';
import type { Dialect } from '../dialect.ts';
import { instructionsOf } from '../surgery.ts';

/** Where one mutation acts. */
export interface Site {
  readonly random: Random;
  readonly dialect: Dialect;
  readonly donors: readonly LlvmModule[];
  readonly module: LlvmModule;
  readonly fn: LlvmFunction;
  readonly instruction: Instruction;
  /** Of an operand, if the instruction has any. */
  readonly position: number;
  readonly operand: Operand | undefined;
}

export type Mutation = (site: Site) => LlvmFunction | LlvmModule | undefined;

/** The values that the instruction may use. */
export function scopeAt({ fn, instruction }: Site): Operand[] {
  const home = fn.blocks.findIndex(({ instructions }) => instructions.includes(instruction));
  const dominators = fn.blocks.length > 1 ? new Dominators(controlFlowOf(fn)) : undefined;
  const earlier = fn.blocks.flatMap(({ instructions }, block) => {
    if (block === home) return instructions.slice(0, instructions.indexOf(instruction));
    return dominators!.dominates(block, home) ? instructions : [];
  });
  return [...fn.parameters, ...earlier.filter(({ name }) => name !== undefined)].map(valueOf);
}

export function integersIn(fn: LlvmFunction): bigint[] {
  return instructionsOf(fn).flatMap(({ operands }) =>
    operands.flatMap((operand) => {
      const bits = constantBits(operand);
      return bits === undefined ? [] : toSigned(widthOf(operand.type), bits);
    }),
  );
}
