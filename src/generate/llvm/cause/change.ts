// Which operations a pass took out of a module, and which it put in.
import type { Instruction, LlvmModule } from '../../../llvm/ir.ts';
import { intrinsicOf } from '../../../llvm/catalogue/index.ts';
import { printInstruction } from '../../../llvm/syntax/print.ts';
import type { Change } from '../../space.ts';
import { describePromises } from '../measure.ts';
import { CLASSES } from '../operations.ts';
import { definitionsOf, instructionsOf } from '../surgery.ts';

/** One piece of a pass mostly serves all of these, so they go by the name of the first. */
const MIRROR_IMAGES: readonly (readonly string[])[] = [
  ['and', 'or'],
  ['ctlz', 'cttz'],
  ['fadd', 'fsub'],
  ['fmul', 'fdiv'],
  ...(
    ['SHIFT', 'DIVREM', 'EXT', 'MINMAX', 'SAT', 'FUNNEL', 'CHECKED', 'THREEWAY', 'FMINMAX', 'ROUND', 'ITOF', 'FTOI'] as const
  ).map((name) => CLASSES[name]),
];

/** A pass adds these or not, as the types and the places of the operands demand. */
const ADAPTERS = ['zext', 'trunc', 'bitcast', 'insertelement', 'extractelement', 'shufflevector', 'phi', 'br'];

export function kindOf(instruction: Instruction): string {
  const operation = intrinsicOf(instruction) ?? instruction.opcode;
  return MIRROR_IMAGES.find((names) => names.includes(operation))?.[0] ?? operation;
}

/** Returns and jumps are in every program. */
export function codeOf(module: LlvmModule): Instruction[] {
  return definitionsOf(module)
    .flatMap(instructionsOf)
    .filter(({ opcode, operands }) => opcode !== 'ret' && (opcode !== 'br' || operands.length > 0));
}

/** The instructions of `module` that `other` does not have, to the letter. */
export function missingFrom(other: LlvmModule, module: LlvmModule): Instruction[] {
  const texts = new Set(codeOf(other).map(printInstruction));
  return codeOf(module).filter((instruction) => !texts.has(printInstruction(instruction)));
}

export function changeOf(before: LlvmModule, after: LlvmModule): Change {
  const removed = missingFrom(after, before).map(kindOf);
  const added = missingFrom(before, after).map(kindOf);
  return {
    removed,
    added,
    introduced: added.filter((kind) => !removed.includes(kind) && !ADAPTERS.includes(kind)),
    circumstances: describePromises(before),
  };
}
