// Tells a search's probes of the blocks and comparisons of an LLVM function.
import { probesOf } from '../../../model/probes.ts';
import { mayBeReached } from '../../analysis/live-blocks.ts';
import type { BasicBlock, Instruction, LlvmFunction, Operand } from '../../ir.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import type { Pair } from './pair.ts';

/** How many instructions back an operand is followed. More would let one change colour all that comes after it. */
const FINGERPRINT_DEPTH = 1;

const definitions = new WeakMap<LlvmFunction, Map<string, Instruction | number>>();

/** The instruction that defines each name, or the position of the parameter. */
function definitionsOf(fn: LlvmFunction): Map<string, Instruction | number> {
  let known = definitions.get(fn);
  if (!known) {
    known = new Map(fn.parameters.map(({ name }, index) => [name, index]));
    for (const { instructions } of fn.blocks)
      for (const instruction of instructions) if (instruction.name !== undefined) known.set(instruction.name, instruction);
    definitions.set(fn, known);
  }
  return known;
}

function fingerprint(fn: LlvmFunction, instruction: Instruction, depth: number): string {
  const describe = (operand: Operand): string => {
    if (operand.kind === 'int' || operand.kind === 'float') return String(operand.bits);
    if (operand.kind === 'global') return operand.name;
    if (operand.kind === 'splat') return describe(operand.element);
    if (operand.kind === 'aggregate') return operand.elements.map(describe).join(' ');
    if (operand.kind !== 'local') return operand.kind;
    const definition = definitionsOf(fn).get(operand.name);
    if (typeof definition !== 'object') return `%${definition}`;
    return depth === 0 ? definition.opcode : fingerprint(fn, definition, depth - 1);
  };
  const { opcode, flags, predicate = '', type, call, operands } = instruction;
  const parts = (call ? [call.callee, ...operands] : operands).map(describe);
  // Passes put the operands of these in any order.
  if (/^(phi|add|mul|and|or|xor)$/.test(opcode)) parts.sort();
  return `${opcode} ${flags} ${predicate} ${type.text}(${parts})`;
}

const signatureOf = ({ result, parameters }: LlvmFunction): string =>
  String([result.text, ...parameters.map(({ type }) => type.text)]);

/** A callee whose signature the pass has changed gets no verdict of its own, so its code counts as its callers'. */
function isReshaped({ source, target }: Pair, { name }: LlvmFunction): boolean {
  const [before, after] = [source.module.functions.get(name), target.module.functions.get(name)];
  if (!before || !after || !source.functions.has(before) || !target.functions.has(after)) return false;
  return signatureOf(before) !== signatureOf(after);
}

/** Such a callee may never come back, so to have made the call is not to have run what follows. */
function callsDefinition({ module }: Context, { call, opcode }: Instruction): boolean {
  return opcode === 'call' && call!.callee.kind === 'global' && (module.functions.get(call!.callee.name)?.blocks.length ?? 0) > 0;
}

/** Call it at the start of the block, and with its position after each call. */
export function probeBlock(context: Context, block: BasicBlock, start = 0): void {
  const { b, side, fn, module, unit, host } = context;
  const probes = probesOf(side);
  const call = block.instructions[start - 1];
  if (!probes || (start > 0 && !callsDefinition(context, call))) return;
  const isSubject = host.subject === undefined ? fn === unit.survey.entry : fn.name === host.subject;
  const isOwn = isSubject || isReshaped(unit.pair, fn);
  if (start > 0 && !isOwn) return;
  let end = isOwn ? start + 1 : block.instructions.length;
  while (end < block.instructions.length && !callsDefinition(context, block.instructions[end - 1])) end++;
  const instructions = block.instructions.slice(start, end);
  probes.block(b, side, {
    identity: call ?? block,
    label: isSubject ? `%${block.name}` : `%${block.name} in @${fn.name}`,
    instructions: instructions.length,
    isOwn,
    isFirst: isSubject && block === fn.blocks[0] && start === 0,
    followsCall: start > 0,
    isDeadEnd:
      (instructions.at(-1)!.opcode === 'unreachable' && !instructions.some(({ call }) => call)) ||
      !mayBeReached(fn, block, module),
    fingerprints: () => instructions.map((instruction) => fingerprint(fn, instruction, FINGERPRINT_DEPTH)),
  });
}

/** The first lane stands for a vector. */
export function probeComparison({ b, side }: Context, [left]: Lanes, [right]: Lanes): void {
  probesOf(side)?.comparison?.(b, side, left, right);
}
