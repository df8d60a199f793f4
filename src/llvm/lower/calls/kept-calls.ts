// Calls that must stay as they are, whatever the callee computes: those that are `nobuiltin` or `convergent`.
import { TRUE } from '../../../core/language/constant.ts';
import { beginEvent, passScalar } from '../../../model/calls/events.ts';
import { digest } from '../../../model/values/choice.ts';
import { approximatedIf, undefinedIf } from '../../../model/outcomes.ts';
import { type BasicBlock, type CallSite, findAttribute, type LlvmFunction } from '../../ir.ts';
import { directCallee, isNoBuiltin } from '../../module.ts';
import type { Survey } from '../function/survey.ts';
import type { Operation } from '../instructions/operation.ts';
import { ruleForCallee } from './callees.ts';
import { isKnownByName, isPromisedPure } from './promises.ts';

/** The call keeps the library's meaning, which is one that the callee may have, and is an event besides. */
function keepLibraryCall({ b, side, context, instruction, operands }: Operation, callee: LlvmFunction): void {
  const { pair } = context.unit;
  if (!ruleForCallee(callee) || callee.name.startsWith('llvm.')) return;
  if (['"no-builtins"', `"no-builtin-${callee.name}"`].some((name) => findAttribute(context.fn.attributes.function, name)))
    approximatedIf(b, side, TRUE, 'a library call in a function without builtins');
  if (!isNoBuiltin(instruction.call!, callee)) return;
  approximatedIf(b, side, TRUE, 'a nobuiltin call');
  const original = pair.source.module.functions.get(callee.name);
  if (!original || !pair.source.calls.get(callee.name)?.some((site) => isNoBuiltin(site, original))) return;
  if (isPromisedPure(pair, original)) return;
  beginEvent(b, side, { callee: digest(b, callee.name, [TRUE]), shape: 0, lenient: false, promises: 0 });
  for (const lane of operands.flat()) if (!lane.object) passScalar(b, side, lane);
}

/** Whether some threads can return without entering the block. A constant condition sends all threads one way. */
function isAvoidable(fn: LlvmFunction, avoided: BasicBlock): boolean {
  const byName = new Map(fn.blocks.map((block) => [block.name, block]));
  const reached = new Set([fn.blocks[0]]);
  for (const block of reached) {
    if (block === avoided) continue;
    const { opcode, operands, labels = [] } = block.instructions.at(-1)!;
    if (opcode === 'ret') return true;
    if (labels.length > 1 && (opcode === 'invoke' || operands[0].kind !== 'local')) continue;
    for (const label of labels) reached.add(byName.get(label)!);
  }
  return false;
}

function blocksWith({ entry }: Survey, test: (call: CallSite) => boolean): BasicBlock[] {
  return entry.blocks.filter(({ instructions }) => instructions.some(({ call }) => call && test(call)));
}

/** All threads make the source's calls together if those stand in its first block. The target may not part them. */
function keepTogether({ b, side, context, instruction }: Operation, callee: LlvmFunction): void {
  const { source, target } = context.unit.pair;
  const original = source.module.functions.get(callee.name);
  const isConvergent = (site: CallSite): boolean =>
    [site.attributes, original?.attributes].some((list) => findAttribute(list?.function, 'convergent'));
  if (side.role === 'source' || isKnownByName(callee.name) || !source.calls.get(callee.name)?.every(isConvergent)) return;
  if (source.functions.size + source.entry.blocks.length + target.functions.size + target.entry.blocks.length > 4)
    approximatedIf(b, side, TRUE, 'which threads make a convergent call together');
  // The arguments of a kernel are the same for all threads.
  if (source.functions.size > 1 || source.entry.convention?.endsWith('kernel')) return;
  const before = blocksWith(source, (call) => directCallee(source.module, call) === original);
  const [now] = blocksWith(target, (call) => call === instruction.call);
  if (now && before.every((block) => block === source.entry.blocks[0]) && isAvoidable(target.entry, now))
    undefinedIf(b, side, TRUE, 'makes a convergent call under a condition on which threads may differ');
}

/** For a callee that has no body. */
export function keepCall(operation: Operation, callee: LlvmFunction): void {
  if (operation.side.policy.runsAlone || operation.context.unit.pair.source === operation.context.unit.pair.target) return;
  keepLibraryCall(operation, callee);
  keepTogether(operation, callee);
}
