// The rules of llc's parser and verifier that need no operand lists.
import { InputError } from '../../support/errors.ts';
import { reversePostorder } from '../../core/language/order.ts';
import {
  instructionsOf,
  isDef,
  isVirtual,
  type MirBlock,
  type MirFunction,
  type MirInstruction,
  type MirModule,
  RegisterFlag,
  registersOf,
} from '../mir.ts';
import { flowOf, isPhi } from './flow.ts';
import { rowOf } from '../opcodes/index.ts';

function failing(file: string): (problem: string, place: { readonly line?: number; readonly column?: number }) => never {
  return (problem, { line, column }) => {
    throw new InputError(problem, { file, line, column });
  };
}

/** The widest class has 1,024 bits, and no GPU has more registers than that. */
const LARGEST_NUMBER_IN_NAME = 1024;

/** The names of physical registers, classes and subregisters hold numbers that the simulator counts up to. */
function verifyNumbers(fn: MirFunction, fail: ReturnType<typeof failing>): void {
  const verify = (name: string | undefined, place: MirInstruction | MirFunction | MirBlock): void => {
    if (
      name === undefined ||
      isVirtual(name) ||
      !name.match(/\d{4,}/g)?.some((digits) => Number(digits) > LARGEST_NUMBER_IN_NAME)
    ) {
      return;
    }
    fail(`no GPU has a register like ${name.slice(0, 40)}`, place);
  };
  const { scratchRSrcReg, frameOffsetReg, stackPtrOffsetReg, argumentInfo = {} } = fn.info;
  for (const name of [scratchRSrcReg, frameOffsetReg, stackPtrOffsetReg]) verify(name, fn);
  for (const location of Object.values(argumentInfo)) verify(location?.reg, fn);
  for (const register of fn.registers.values()) verify(register.class, fn);
  for (const owner of [fn, ...fn.blocks]) for (const { name } of owner.liveIns) verify(name, owner);
  for (const instruction of instructionsOf(fn)) {
    for (const operand of [...instruction.defs, ...instruction.operands, ...instruction.implicit]) {
      if (operand.kind === 'register' || operand.kind === 'subregister') verify(operand.name, instruction);
      if (operand.kind === 'register') verify(operand.subregister, instruction);
    }
  }
}

/** That registers, blocks and stack objects exist. This holds even between two passes, where the other rules may not. */
export function verifyReferences(fn: MirFunction, file: string): void {
  const fail = failing(file);
  verifyNumbers(fn, fail);
  const numbers = new Set<number>();
  for (const block of fn.blocks) {
    if (numbers.has(block.number)) fail(`bb.${block.number} is defined twice`, block);
    numbers.add(block.number);
  }
  for (const block of fn.blocks) {
    for (const { number } of block.successors ?? []) {
      if (!numbers.has(number)) fail(`the successor %bb.${number} is not defined`, block);
    }
  }
  const objectName = ({ fixed, id }: { fixed: boolean; id: number }): string => `%${fixed ? 'fixed-' : ''}stack.${id}`;
  const objects = new Set(fn.stack.map(objectName));
  if (objects.size < fn.stack.length) fail('two stack objects have the same id', fn);
  for (const instruction of instructionsOf(fn)) {
    for (const operand of instruction.operands) {
      if (operand.kind === 'block' && !numbers.has(operand.number)) fail(`%bb.${operand.number} is not defined`, instruction);
      if (operand.kind === 'stack' && !objects.has(objectName(operand))) {
        fail(`${objectName(operand)} is not defined`, instruction);
      }
    }
  }
}

function verifyRegisters(fn: MirFunction, file: string): void {
  const fail = failing(file);
  const instructions = instructionsOf(fn);
  const written = new Set(
    instructions
      .flatMap(registersOf)
      .filter(isDef)
      .map(({ name }) => name),
  );
  for (const instruction of instructions) {
    if (rowOf(instruction.opcode).isDebug) continue;
    for (const { name, flags } of registersOf(instruction)) {
      if (!isVirtual(name)) continue;
      if (!written.has(name) && !(flags & RegisterFlag.undef)) fail(`${name} is read, but nothing writes it`, instruction);
      if (!fn.registers.has(name)) fail(`${name} has no register class; give it one, as in \`${name}:vgpr_32\``, instruction);
    }
  }
}

function verifyPhis(fn: MirFunction, file: string): void {
  const fail = failing(file);
  const { successors, predecessors } = flowOf(fn);
  // llc does not ask a PHI to cover a predecessor that is never reached.
  const reached = new Set(reversePostorder(0, (position) => successors[position]));
  for (const [position, block] of fn.blocks.entries()) {
    const needed = predecessors[position].filter((from) => reached.has(from)).map((from) => fn.blocks[from].number);
    for (const phi of block.instructions.filter(isPhi)) {
      const { defs, operands } = phi;
      const isPaired =
        operands.length % 2 === 0 && operands.every(({ kind }, index) => kind === (index % 2 ? 'block' : 'register'));
      if (defs.length !== 1 || !isPaired) fail('a PHI has one result, and pairs of a register and a block', phi);
      const incoming = new Set(operands.map((operand) => (operand.kind === 'block' ? operand.number : -1)));
      const missing = needed.find((number) => !incoming.has(number));
      if (missing !== undefined) fail(`this PHI has no value for its predecessor %bb.${missing}`, phi);
    }
  }
}

/** Throws `InputError`. */
export function verifyMir({ file, functions }: MirModule): void {
  for (const fn of functions.values()) {
    verifyReferences(fn, file);
    verifyRegisters(fn, file);
    verifyPhis(fn, file);
  }
}
