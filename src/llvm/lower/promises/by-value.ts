// `byval`: the caller makes a copy, and all that is promised of the argument is promised of that copy.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { requireDereferenceable } from '../../../model/memory/access.ts';
import { copyBytes } from '../../../model/memory/bulk.ts';
import { markStack, releaseStack, setLifetime } from '../../../model/memory/locals.ts';
import { Tag } from '../../../model/memory/provenance.ts';
import { arguablyUndefinedIf, undefinedIf } from '../../../model/outcomes.ts';
import type { Datum } from '../../../model/values/datum.ts';
import { type Attribute, findAttribute, type LlvmFunction } from '../../ir.ts';
import type { Type } from '../../types.ts';
import { applyAttributes, effectsOf, isExtent, READS, tagsOf } from '../calls/attributes.ts';
import type { Leave } from '../calls/function-promises.ts';
import { allocateLocal } from '../instructions/accesses.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { spaceOf } from '../instructions/pointers.ts';
import { pointerOf } from '../values/memory.ts';

const copiedType = (attributes: readonly Attribute[] | undefined): Type | undefined => findAttribute(attributes, 'byval')?.type;

export function takesCopies(fn: LlvmFunction): boolean {
  return fn.attributes.parameters.some(copiedType);
}

function alignmentOf({ layout }: Context, attributes: readonly Attribute[], copied: Type): number {
  return Number(findAttribute(attributes, 'align')?.argument ?? layout.alignOf(copied));
}

/** A new local with the size and alignment of the parameter. */
function copyOf(context: Context, original: Datum, type: Type, copied: Type, align: number, isFilled: boolean): Datum {
  const { b, side, layout } = context;
  const size = constant(64, layout.allocSize(copied, context.vscale));
  const copy = allocateLocal(context, 'stack', spaceOf(type), size, align);
  if (isFilled) copyBytes(b, side, pointerOf(context, copy, type), pointerOf(context, original, type), size);
  return copy;
}

/** What the callee gets for one argument. */
function passArgument({ b, side, context, instruction, operands }: Operation, callee: LlvmFunction, index: number): Lanes {
  const [site = [], own = []] = [instruction.call!.attributes, callee.attributes].map(({ parameters }) => parameters[index]);
  const copied = copiedType(own) ?? copiedType(site);
  if (!copied) return operands[index];
  const { type } = instruction.operands[index];
  const [original] = applyAttributes(context, type, operands[index], [{ name: 'byval', type: copied }]);
  const align = alignmentOf(context, own, copied);
  if (side.policy.mayDoMore) {
    if (copiedType(own)?.text !== copiedType(site)?.text) undefinedIf(b, side, TRUE, 'disagrees with its callee on byval');
    requireDereferenceable(b, side, pointerOf(context, original, type), 0, align);
  }
  // LLVM takes what a call says of the argument to speak now of the original, and now of the copy.
  arguablyUndefinedIf(b, side, tagsOf(site) & Tag.noRead ? TRUE : FALSE, 'copies what it promised not to read');
  const size = context.layout.allocSize(copied, context.vscale);
  const overreaches = site.some((attribute) => isExtent(attribute) && Number(attribute.argument) > size);
  arguablyUndefinedIf(b, side, overreaches ? TRUE : FALSE, 'calls more of a byval argument dereferenceable than is copied');
  // Nobody can tell whether a copy that is never read was made, and thunks rely on that. So it starts as undef.
  const effects = effectsOf([...instruction.call!.attributes.function, ...callee.attributes.function]);
  const isRead = !(tagsOf(own) & Tag.noRead) && (effects.argument & READS) !== 0;
  const copy = copyOf(context, original, type, copied, align, isRead || !side.policy.isAccused);
  if (!isRead && side.policy.isForgiven) setLifetime(b, side, copy.object!, true);
  return [copy];
}

/** Runs a call of a defined function on copies of its `byval` arguments. */
export function callWithCopies(
  operation: Operation,
  callee: LlvmFunction,
  leave: Leave,
  run: (operation: Operation, leave: Leave) => Lanes,
): Lanes {
  const { b, side, context, instruction } = operation;
  if (!takesCopies(callee) && !instruction.call!.attributes.parameters.some(copiedType)) return run(operation, leave);
  const mark = markStack(b, side);
  const endClaims = context.unit.aliasMetadata?.beginClaims(operation);
  const operands = operation.operands.map((_, index) => passArgument(operation, callee, index));
  endClaims?.();
  const result = run({ ...operation, operands }, (stopped) =>
    b.when(stopped, () => {
      releaseStack(b, side, mark);
      leave(TRUE);
    }),
  );
  releaseStack(b, side, mark);
  return result;
}

/**
 * The entry's copies come with the input, at one address for both sides. But that address is as free as a local's, which
 * shows when a target hands the bytes on to be copied again. So each side then works on a local of its own.
 */
export function withOwnCopies(context: Context, values: readonly Lanes[]): readonly Lanes[] {
  const { side, fn, unit } = context;
  const { target } = unit.pair;
  const copiesAgain = [...target.functions].some((callee) => callee !== target.entry && takesCopies(callee));
  if (side.policy.coversAll || !copiesAgain) return values;
  return values.map((lanes, index) => {
    const copied = copiedType(unit.pair.source.entry.attributes.parameters[index]);
    if (!copied || lanes.length === 0) return lanes;
    const align = alignmentOf(context, fn.attributes.parameters[index], copied);
    return [copyOf(context, lanes[0], fn.parameters[index].type, copied, align, true)];
  });
}
