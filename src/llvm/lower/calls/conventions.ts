// Calling conventions, and the attributes that say how a value is passed. A caller and its callee must agree on them.
import { TRUE } from '../../../core/language/constant.ts';
import { approximatedIf, mismatch, Reason, undefinedIf } from '../../../model/outcomes.ts';
import { type Attribute, type AttributeList, findAttribute, hasValueAttributes, type LlvmFunction } from '../../ir.ts';
import { hasLocalLinkage } from '../../analysis/linkage.ts';
import type { Context, Operation } from '../instructions/operation.ts';
import { isKnownByName } from './promises.ts';

/** One who passes a value extends it, and one who gets it may rely on that. */
const EXTENSIONS = ['zeroext', 'signext'];
/** These choose where a value lies. */
const PLACEMENTS = ['inreg', 'nest', 'swiftself', 'swiftasync'];
/** A pointer to the result has its own register on some machines. Within a module, a mismatch is not held against a call. */
const OUTER_PLACEMENTS = [...PLACEMENTS, 'sret'];
const PASSING = [...EXTENSIONS, ...OUTER_PLACEMENTS];

const listsOf = (attributes: AttributeList | undefined, count: number): (readonly Attribute[] | undefined)[] => [
  attributes?.result,
  ...Array.from({ length: count }, (_, index) => attributes?.parameters[index]),
];

/** The first of the names that stands in a place of `these` and not in the same place of `those`. */
function onlyIn(names: readonly string[], these: ReturnType<typeof listsOf>, those: typeof these): string | undefined {
  return names.find((name) => these.some((list, index) => findAttribute(list, name) && !findAttribute(those[index], name)));
}

/** How a call passes its values, as text. Two calls of an unknown function that differ in this are not the same call. */
export function passingOf({ instruction, operands }: Operation, callee: LlvmFunction | undefined): string {
  if (callee && isKnownByName(callee.name)) return '';
  const { attributes, convention = 'ccc' } = instruction.call!;
  const declared = listsOf(callee?.attributes, operands.length);
  const places = listsOf(attributes, operands.length).map((list, index) =>
    PASSING.filter((name) => findAttribute(list, name) ?? findAttribute(declared[index], name)).join(' '),
  );
  return [convention, ...places].join();
}

/** A call site has the attributes of its callee as well, so only its own can disagree. */
export function requireSamePassing({ b, side, instruction }: Operation, callee: LlvmFunction): void {
  if (!hasValueAttributes(instruction.call!.attributes)) return;
  const [site, own] = [instruction.call!.attributes, callee.attributes].map((list) => listsOf(list, callee.parameters.length));
  const extra = onlyIn(PLACEMENTS, site, own) ?? onlyIn(EXTENSIONS, site.slice(0, 1), own);
  if (extra && !side.policy.runsAlone) undefinedIf(b, side, TRUE, `has ${extra} at a call, and its callee does not`);
}

function changeOfInterface(before: LlvmFunction, after: LlvmFunction): string | undefined {
  if ((before.convention ?? 'ccc') !== (after.convention ?? 'ccc')) return 'has another calling convention';
  if (before.variadic !== after.variadic) return 'differs in whether it takes variable arguments';
  if (!hasValueAttributes(before.attributes) && !hasValueAttributes(after.attributes)) return undefined;
  const [old, now] = [before, after].map(({ attributes }) => listsOf(attributes, before.parameters.length));
  const lost = onlyIn(OUTER_PLACEMENTS, old, now) ?? onlyIn(EXTENSIONS, old.slice(0, 1), now);
  if (lost) return `lacks the ${lost} that its callers rely on`;
  const gained = onlyIn(OUTER_PLACEMENTS, now, old) ?? onlyIn(EXTENSIONS, now.slice(1), old.slice(1));
  return gained && `has a ${gained} that its callers do not know of`;
}

/** A copy of another size moves the arguments that follow it on the stack. */
function changeOfCopies({ layout, vscale }: Context, before: LlvmFunction, after: LlvmFunction): string | undefined {
  const wordSize = layout.pointerWidth(0) / 8;
  const wordsCopied = ({ attributes }: LlvmFunction, index: number): number | undefined => {
    const type = findAttribute(attributes.parameters[index], 'byval')?.type;
    return type && Math.ceil(Number(layout.allocSize(type, vscale)) / wordSize);
  };
  const differs = before.parameters.some((_, index) => wordsCopied(before, index) !== wordsCopied(after, index));
  return differs ? 'takes another byval copy than its callers make' : undefined;
}

/** The callers in other modules were compiled for the source. */
export function requireSameInterface(context: Context): void {
  const { b, side } = context;
  const { pair } = context.unit;
  const change =
    changeOfInterface(pair.source.entry, pair.target.entry) ?? changeOfCopies(context, pair.source.entry, pair.target.entry);
  if (!change) return;
  approximatedIf(b, side, TRUE, 'a change in how a function is called');
  if (!hasLocalLinkage(pair.source.entry)) b.trapIf(TRUE, mismatch(Reason.attributes, change));
}
