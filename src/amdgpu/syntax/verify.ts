// The rules of llc's parser and verifier that need no table of opcodes.
import { InputError } from '../../core/errors.ts';
import {
  instructionsOf, isDef, isVirtual, type MirFunction, type MirInstruction, type MirModule, RegisterFlag, registersOf,
} from '../mir.ts';
import { isPhi, successorsOf } from './flow.ts';

type Fail = (problem: string, place: { readonly line?: number; readonly column?: number }) => never;

function verifyReferences(fn: MirFunction, instructions: readonly MirInstruction[], fail: Fail): void {
  const numbers = new Set<number>();
  for (const block of fn.blocks) {
    if (numbers.has(block.number)) fail(`bb.${block.number} is defined twice`, block);
    numbers.add(block.number);
  }
  for (const block of fn.blocks) {
    for (const { number } of block.successors ?? []) if (!numbers.has(number)) fail(`the successor %bb.${number} is not defined`, block);
  }
  const objectName = ({ fixed, id }: { fixed: boolean; id: number }): string => `%${fixed ? 'fixed-' : ''}stack.${id}`;
  const objects = new Set(fn.stack.map(objectName));
  if (objects.size < fn.stack.length) fail('two stack objects have the same id', fn);
  for (const instruction of instructions) {
    for (const operand of instruction.operands) {
      if (operand.kind === 'block' && !numbers.has(operand.number)) fail(`%bb.${operand.number} is not defined`, instruction);
      if (operand.kind === 'stack' && !objects.has(objectName(operand))) fail(`${objectName(operand)} is not defined`, instruction);
    }
  }
}

function verifyRegisters(fn: MirFunction, instructions: readonly MirInstruction[], fail: Fail): void {
  const written = new Set(instructions.flatMap(registersOf).filter(isDef).map(({ name }) => name));
  for (const instruction of instructions) {
    if (instruction.opcode.startsWith('DBG_')) continue;
    for (const { name, flags } of registersOf(instruction)) {
      if (!isVirtual(name)) continue;
      if (!written.has(name) && !(flags & RegisterFlag.undef)) fail(`${name} is read, but nothing writes it`, instruction);
      if (!fn.registers.has(name)) fail(`${name} has no register class; give it one, as in \`${name}:vgpr_32\``, instruction);
    }
  }
}

function verifyPhis(fn: MirFunction, fail: Fail): void {
  const predecessors = new Map(fn.blocks.map(({ number }) => [number, [] as number[]]));
  fn.blocks.forEach(({ number }, index) => successorsOf(fn, index).forEach((successor) => predecessors.get(successor)!.push(number)));
  // llc does not ask a PHI to cover a predecessor that is never reached.
  const reached = new Set([fn.blocks[0].number]);
  const places = new Map(fn.blocks.map(({ number }, index) => [number, index]));
  for (const number of reached) for (const successor of successorsOf(fn, places.get(number)!)) reached.add(successor);
  for (const block of fn.blocks) {
    for (const phi of block.instructions.filter(isPhi)) {
      const { defs, operands } = phi;
      const isPaired = operands.length % 2 === 0 && operands.every(({ kind }, index) => kind === (index % 2 ? 'block' : 'register'));
      if (defs.length !== 1 || !isPaired) fail('a PHI has one result, and pairs of a register and a block', phi);
      const incoming = new Set(operands.map((operand) => (operand.kind === 'block' ? operand.number : -1)));
      const missing = predecessors.get(block.number)!.find((number) => reached.has(number) && !incoming.has(number));
      if (missing !== undefined) fail(`this PHI has no value for its predecessor %bb.${missing}`, phi);
    }
  }
}

/** Throws `InputError`. */
export function verifyMir({ file, functions }: MirModule): void {
  const fail: Fail = (problem, { line, column }) => {
    throw new InputError(problem, { file, line, column });
  };
  for (const fn of functions.values()) {
    const instructions = instructionsOf(fn);
    verifyReferences(fn, instructions, fail);
    verifyRegisters(fn, instructions, fail);
    verifyPhis(fn, fail);
  }
}
