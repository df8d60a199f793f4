// What two LLVM functions return.
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { explainValue } from '../../llvm/lower/values/display.ts';
import { scalarTypes } from '../../llvm/lower/values/lanes.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { addressOf, spaceOf } from '../../llvm/lower/instructions/pointers.ts';
import { datum, isUndefOrPoison, requireRefinement, withPoison } from '../../model/values/datum.ts';
import { explains } from '../../model/explain.ts';
import { requireSamePointer, sourceReturned } from '../../model/memory/escapes.ts';
import { isKind, Kind } from '../../model/memory/provenance.ts';
import { UNDEF_TO_POISON } from '../../model/memory/word-refinement.ts';
import { approximatedIf, mismatch, Reason } from '../../model/outcomes.ts';

export function compareResults(source: Context, target: Context, before: Lanes, after: Lanes): void {
  const {
    b,
    side: { setting },
    fn: { result },
  } = source;
  if (explains(setting) && before.length > 0) {
    explainValue(source, 'source', 'returns', result, before);
    explainValue(target, 'target', 'returns', result, after);
  }
  const scalars = scalarTypes(source, result);
  before.forEach((given, lane) => {
    // Alive2 has poison for a pointer into the stack, which is gone.
    const dangles = given.object && source.side.policy.isForgiven ? isKind(b, given.object, Kind.stack) : FALSE;
    const old = withPoison(b, given, setting.pardons('undef to poison') ? b.or(dangles, b.eq(given.undef, -1)) : dangles);
    const now = after[lane];
    if (explains(setting)) {
      b.when(
        b.andNot(
          b.any(
            now.poison,
            b.ne(old.bits, now.bits),
            b.ne(old.undef, now.undef),
            old.object ? b.ne(old.object, now.object!) : now.poison,
          ),
          old.poison,
        ),
        () => {
          const suffix = before.length > 1 ? `, lane ${lane}` : '';
          explainValue(source, 'difference', `source result${suffix}`, scalars[lane], [old]);
          explainValue(target, 'difference', `target result${suffix}`, scalars[lane], [now]);
        },
      );
    }
    if (source.undefInMemory)
      b.trapIf(b.andNot(b.and(now.poison, b.eq(old.undef, -1)), old.poison), mismatch(Reason.morePoisonous, UNDEF_TO_POISON));
    if (!old.object) return requireRefinement(b, old, now);
    const ignoringBits = (value: typeof old): typeof old => datum(constant(value.bits.width, 0), value.poison, value.undef);
    requireRefinement(b, ignoringBits(old), ignoringBits(now));
    approximatedIf(
      b,
      source.side,
      b.andNot(b.and(b.ne(old.undef, 0), b.ne(old.undef, -1)), old.poison),
      'a partly undefined pointer',
    );
    const flat = (value: typeof old): { object: typeof old.bits; address: typeof old.bits } => ({
      object: value.object!,
      address: addressOf(b, spaceOf(scalars[lane]), value.bits),
    });
    b.when(b.not(isUndefOrPoison(b, old)), () => {
      b.set(sourceReturned, TRUE);
      requireSamePointer(b, setting, Reason.value, flat(old), flat(now));
    });
  });
}
