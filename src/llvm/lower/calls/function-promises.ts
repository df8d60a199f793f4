// The attributes of a function or a call site, in force while the call runs. One rule serves both sides: breaking a promise
// is undefined behaviour, which discards the source's input and is the target's fault.
import { TRUE } from '../../../core/language/constant.ts';
import type { Table, Value } from '../../../core/language/program.ts';
import { Deed, ruledOut } from '../../../model/calls/deeds.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { beginFrame, frameCount, Limit } from '../../../model/calls/frames.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { type Attribute, findAttribute, type LlvmFunction, NONE } from '../../ir.ts';
import { hasLocalLinkage } from '../../analysis/linkage.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { effectsOf, WRITES } from './attributes.ts';
import { calleeKind } from './callees.ts';
import { deedsRuledOutBy, isKnownByName } from './promises.ts';
import { limitsOf } from './limits.ts';
import { scalarTypes } from '../values/lanes.ts';

/** Is given the condition under which the callee did not return. */
export type Leave = (stopped: Value) => void;

const RUNNING: Table = { name: 'norecurse functions that are running', fields: 2 };

/** Returns what takes the promises back. */
function ruleOutDeeds({ b, side }: Context, attributes: readonly Attribute[], fn: LlvmFunction | undefined): () => void {
  let deeds = deedsRuledOutBy(attributes) & ~Deed.unwinds;
  // An unknown callee cannot name an internal function, and `nocallback` says nothing of a definition.
  const mayBeCalledBack = fn?.blocks.length ? !hasLocalLinkage(fn) && findAttribute(attributes, 'norecurse') : true;
  if (side.policy.isAccused && !mayBeCalledBack) deeds &= ~Deed.callsBack;
  // To write all that it can reach, a callee would have to write the arguments too.
  if (side.policy.isForgiven && fn?.blocks.length && limitsOf(attributes) & Limit.writeArgument) deeds |= Deed.writesOther;
  // LLVM counts an acquire as a write, and so takes a function that only reads to be `nosync`.
  if (side.policy.isForgiven && !Object.values(effectsOf(attributes)).some((mode) => mode & WRITES)) deeds |= Deed.synchronises;
  if (deeds === 0) return () => {};
  const before = b.get(ruledOut[side.role]);
  b.set(ruledOut[side.role], b.or(before, deeds));
  return () => b.set(ruledOut[side.role], before);
}

function forbidRecursion({ b, side, unit: { survey } }: Context, fn: LlvmFunction | undefined): () => void {
  if (!fn?.blocks.length || !findAttribute(fn.attributes.function, 'norecurse') || !survey.mayRecurse(fn)) return () => {};
  const [record, field] = [[...survey.functions].indexOf(fn), Number(side.role === 'target')];
  undefinedIf(b, side, b.ne(b.read(RUNNING, record, field), 0), 'calls itself although it is norecurse');
  b.write(RUNNING, record, field, 1);
  return () => b.write(RUNNING, record, field, 0);
}

function limitMemory(
  { b, side, context, instruction, operands }: Operation,
  attributes: readonly Attribute[],
  callee?: LlvmFunction,
): () => void {
  const limits = limitsOf(attributes);
  if (limits === 0) return () => {};
  const given = operands.flatMap((lanes, index) => {
    const lists = [instruction.call!.attributes, callee?.attributes];
    // A defined callee has its copy by now. That belongs to the caller, though LLVM has not always counted it so.
    const isExempt = !callee?.blocks.length || !side.policy.mayDoMore;
    const isCopied = isExempt && lists.some((list) => findAttribute(list?.parameters[index], 'byval'));
    const scalars = scalarTypes(context, instruction.operands[index].type);
    return lanes.flatMap(({ object }, lane) => (object && scalars[lane].kind === 'pointer' ? [{ object, isCopied }] : []));
  });
  const depth = beginFrame(b, side, limits, given);
  return () => b.set(frameCount[side.role], depth);
}

/** Runs a call under the promises of its site and its callee. */
export function callUnderPromises(
  operation: Operation,
  callee: LlvmFunction | undefined,
  leave: Leave,
  run: (leave: Leave) => Lanes,
): Lanes {
  const { b, side, context, instruction } = operation;
  // What is declared of a function that LLVM knows by name is LLVM's own word, and the rule for that function has it.
  const kind = callee && calleeKind(callee);
  const own = kind === 'defined' || (kind === 'unknown' && !isKnownByName(callee!.name)) ? callee!.attributes.function : NONE;
  const site = instruction.call!.attributes.function;
  if (side.policy.runsAlone || side.policy.interleaves || own.length + site.length === 0) return run(leave);
  const attributes = [...site, ...own];
  const undoings = [
    ruleOutDeeds(context, attributes, callee),
    forbidRecursion(context, callee),
    limitMemory(operation, attributes, callee),
  ];
  const end = (): void => undoings.forEach((undo) => undo());
  const result = run((stopped) =>
    b.when(stopped, () => {
      const unwinding = b.eq(b.get(ending[side.role]), Ending.unwinding);
      if (findAttribute(attributes, 'nounwind')) undefinedIf(b, side, unwinding, 'unwinds from a nounwind call');
      if (findAttribute(attributes, 'willreturn')) undefinedIf(b, side, b.not(unwinding), 'never returns from a willreturn call');
      end();
      leave(TRUE);
    }),
  );
  end();
  return result;
}

/** Runs the function that is being compared under its promises. Its own accesses are checked by the tags on its arguments. */
export function enterUnderPromises(context: Context, run: () => Lanes): Lanes {
  const { fn, side } = context;
  if (side.policy.runsAlone || fn.attributes.function.length === 0) return run();
  const undoings = [ruleOutDeeds(context, fn.attributes.function, fn), forbidRecursion(context, fn)];
  const result = run();
  undoings.forEach((undo) => undo());
  return result;
}
