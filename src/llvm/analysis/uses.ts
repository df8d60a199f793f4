// Where the values of a function are defined and used.
import { allOperands } from '../instructions.ts';
import { NONE, type Instruction, type LlvmFunction, type Operand } from '../ir.ts';

export interface Place {
  readonly instruction: Instruction;
  /** Positions in `fn.blocks` and in that block. */
  readonly block: number;
  readonly position: number;
}

export class Uses {
  private readonly places = new Map<string, Place>();
  private readonly users = new Map<string, Instruction[]>();

  constructor(fn: LlvmFunction) {
    fn.blocks.forEach(({ instructions }, block) => {
      instructions.forEach((instruction, position) => {
        if (instruction.name !== undefined) this.places.set(instruction.name, { instruction, block, position });
        for (const operand of allOperands(instruction)) {
          if (operand.kind !== 'local') continue;
          const users = this.users.get(operand.name);
          if (users) users.push(instruction);
          else this.users.set(operand.name, [instruction]);
        }
      });
    });
  }

  /** Undefined for a parameter. */
  placeOf(name: string): Place | undefined {
    return this.places.get(name);
  }

  /** Undefined for a parameter or a constant. */
  definitionOf(operand: Operand): Instruction | undefined {
    return operand.kind === 'local' ? this.places.get(operand.name)?.instruction : undefined;
  }

  /** In the order of the text, with one entry for each use. */
  usersOf(name: string): readonly Instruction[] {
    return this.users.get(name) ?? NONE;
  }
}
