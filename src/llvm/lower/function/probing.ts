// Tells a search's probes of the blocks and comparisons of an LLVM function.
import { probesOf } from '../../../model/probes.ts';
import { fingerprintsIn } from '../../analysis/fingerprints.ts';
import { mayBeReached } from '../../analysis/live-blocks.ts';
import type { BasicBlock, Instruction, LlvmFunction } from '../../ir.ts';
import { directCallee } from '../../module.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import type { Pair } from './pair.ts';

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
  return opcode === 'call' && (directCallee(module, call!)?.blocks.length ?? 0) > 0;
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
    fingerprints: () => fingerprintsIn(fn, instructions),
  });
}

/** The first lane stands for a vector. */
export function probeComparison({ b, side }: Context, [left]: Lanes, [right]: Lanes): void {
  probesOf(side)?.comparison?.(b, side, left, right);
}
