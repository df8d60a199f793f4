// Intrinsics that end a run, or that rule some out.
import { FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { requireDereferenceable } from '../../../model/memory/access.ts';
import { type Datum, isUndefOrPoison } from '../../../model/values/datum.ts';
import { withoutTags } from '../../../model/memory/provenance.ts';
import { approximatedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import type { Family, Intrinsic, Rows } from '../../catalogue/row.ts';
import { applyAttributes, isMisaligned } from '../calls/attributes.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import type { Type } from '../../types.ts';

/** For a size that is not a constant. No bytes ask nothing of the pointer. */
function requireReach({ b, side }: Context, type: Type, pointer: Datum, size: Datum): void {
  const isEmpty = b.eq(size.bits, 0);
  const isOpen = b.or(isUndefOrPoison(b, pointer), isUndefOrPoison(b, size));
  undefinedIf(b, side, isOpen, 'assumes what is not true');
  const address = addressOf(b, spaceOf(type), pointer.bits);
  b.when(b.not(isEmpty), () => requireDereferenceable(b, side, { object: pointer.object!, address }, b.saturate(size.bits, 64)));
}

function assume({ b, side, context, instruction, operands: [[condition]], evaluate }: Operation): Lanes {
  const requireThat = (broken: Value): void => undefinedIf(b, side, broken, 'assumes what is not true');
  requireThat(b.or(isUndefOrPoison(b, condition), b.not(condition.bits)));
  for (const { tag, operands } of instruction.call!.bundles) {
    if (tag === 'ignore' || tag === 'cold') continue;
    const [value, ...rest] = operands.map(evaluate!);
    if (tag === 'align') {
      const [[pointer], [align], [offset] = []] = [value, ...rest];
      requireThat(b.any(...[pointer, ...rest.flat()].map((lane) => isUndefOrPoison(b, lane))));
      const amount = b.saturate(align.bits, 64);
      const bits = offset ? b.sub(pointer.bits, b.sext(offset.bits, pointer.bits.width)) : pointer.bits;
      requireThat(b.select(b.eq(b.count('popcount', amount), 1), isMisaligned(context, pointer, bits, amount), b.ne(bits, 0)));
    } else if (tag === 'separate_storage') {
      undecidedIf(
        b,
        side.role === 'source' ? b.eq(withoutTags(b, value[0].object!), withoutTags(b, rest[0][0].object!)) : FALSE,
        'separate_storage',
      );
      approximatedIf(b, side, TRUE, 'separate_storage');
    } else if (
      ['nonnull', 'noundef', 'dereferenceable', 'dereferenceable_or_null'].includes(tag) &&
      rest.every(([{ bits }]) => bits.bits !== undefined)
    ) {
      applyAttributes(context, operands[0].type, value, [
        { name: tag, argument: rest[0]?.[0].bits.bits!.toString() },
        { name: 'noundef' },
      ]);
    } else if (tag === 'dereferenceable') requireReach(context, operands[0].type, value[0], rest[0][0]);
    else throw new Unsupported(`the "${tag}" bundle of llvm.assume`);
  }
  return [];
}

const ASSUME: Intrinsic = { signature: 'void i1', effect: 'assumes', rule: assume };

/** No release of LLVM has `llvm.assert`. Alive2 reads it as an assumption that passes leave alone, and files for it use that. */
export const alive2Family: Family = (name) => (name === 'assert' ? ASSUME : undefined);

export const CONTROL_INTRINSICS: Rows = {
  assume: ASSUME,
  trap: { signature: 'void', effect: 'trap' },
  ubsantrap: { signature: 'void i8!', effect: 'trap' },
  debugtrap: { signature: 'void', effect: 'breakpoint' },
};
