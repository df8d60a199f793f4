// The attributes of pointer parameters as loans. One rule serves the function being compared, callees and call sites.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { ClaimKind, claimCount, makeClaim } from '../../../model/memory/claims.ts';
import { endLoan, isBasedOn, lastingTermsOf, lend, Loan, restrict, Term } from '../../../model/memory/loans.ts';
import { markLocals } from '../../../model/memory/locals.ts';
import { resolve } from '../../../model/memory/pointers.ts';
import { WILD } from '../../../model/memory/provenance.ts';
import { abandonPending, expectInitialised, isLeftInMemory, poisonWritten } from '../../../model/memory/watch.ts';
import { approximatedIf, arguablyUndefinedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { type Datum, isUndefOrPoison } from '../../../model/values/datum.ts';
import { type Attribute, findAttribute } from '../../ir.ts';
import type { Type } from '../../types.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import { nullIsValidIn } from '../values/provenance.ts';
import { capturesOf, termsAfter } from './captures.ts';

const TERMS: Readonly<Record<string, number | undefined>> = {
  readnone: Term.noRead | Term.noWrite,
  readonly: Term.noWrite,
  writeonly: Term.writeOnly,
  nofree: Term.noFree,
  initializes: Term.initialises,
  dead_on_return: Term.notesWrites,
  dead_on_unwind: Term.notesWrites,
  noalias: Term.exclusive,
  captures: 0,
  nocapture: 0,
};

export function needsLoan(attributes: readonly Attribute[] | undefined): boolean {
  return attributes?.some(({ name }) => TERMS[name] !== undefined) ?? false;
}

export function initialisedRanges(attributes: readonly Attribute[]): { offset: bigint; size: bigint }[] {
  const texts = attributes.flatMap(({ name, argument }) => (name === 'initializes' ? [argument] : []));
  return [...[...new Set(texts)].join().matchAll(/(-?\d+), *(-?\d+)/g)].map(([, low, high]) => ({
    offset: BigInt(low),
    size: BigInt(high) - BigInt(low),
  }));
}

interface LentPointer {
  readonly attributes: readonly Attribute[];
  readonly lender: Value;
  readonly lent: Value;
  readonly isMade: Value;
  readonly address: Value;
  /** The locals that were there before the call. */
  readonly older: Value;
}

/** Noalias claims are told apart by their place among those in force. */
const FIRST_GROUP = 2 ** 21;

/** The loans of one call. */
export class Lending {
  /** What the callee gets. */
  readonly values: readonly Lanes[];
  readonly #context: Context;
  readonly #pointers: LentPointer[] = [];
  #claimsBefore: Value | undefined;

  constructor(
    context: Context,
    values: readonly Lanes[],
    typed: readonly { readonly type: Type }[],
    attributes: readonly (readonly Attribute[])[],
  ) {
    const { b, side } = context;
    this.#context = context;
    const needed = !side.policy.hasGenerations && attributes.some(needsLoan);
    // A proof may forget what the source promises.
    if (needed && side.role === 'target') approximatedIf(b, side, TRUE, 'a promise about a pointer argument');
    this.values =
      needed && !side.policy.coversAll
        ? values.map((lanes, index) =>
            lanes.map((lane) =>
              lane.object && needsLoan(attributes[index]) ? this.#lend(lane, typed[index].type, attributes[index]) : lane,
            ),
          )
        : values;
  }

  #lend(pointer: Datum, type: Type, attributes: readonly Attribute[]): Datum {
    const { b, side } = this.#context;
    const address = addressOf(b, spaceOf(type), pointer.bits);
    let lender = pointer.object!;
    if (side.policy.isForgiven) {
      lender = resolve(b, side, lender, address);
      const reachesNothing = nullIsValidIn(this.#context, spaceOf(type)) ? FALSE : b.eq(pointer.bits, 0);
      const isLost = b.andNot(b.eq(lender, WILD), b.or(pointer.poison, reachesNothing));
      if (side.policy.scrutinises) undecidedIf(b, isLost, 'a pointer with promises has no known object');
    }
    const terms = attributes.reduce((all, { name }) => all | (TERMS[name] ?? 0), 0);
    const lent = lend(b, side, lender, terms, termsAfter(capturesOf(attributes).anywhere));
    const isMade = b.ne(lent, lender);
    const isExclusive = findAttribute(attributes, 'noalias') !== undefined;
    if (isExclusive) this.#claimsBefore ??= b.get(claimCount);
    if (initialisedRanges(attributes).length > 0)
      arguablyUndefinedIf(b, side, isUndefOrPoison(b, pointer), 'promises to initialise through a poison or undef pointer');
    b.when(b.andNot(isMade, isUndefOrPoison(b, pointer)), () => {
      for (const { offset, size } of initialisedRanges(attributes))
        expectInitialised(b, side, lent, b.add(address, offset), size);
      if (!isExclusive) return;
      const [group, instance] = [b.add(b.get(claimCount), FIRST_GROUP), new Loan(b, side, lent).get('serial')];
      makeClaim(b, side, { group, kind: ClaimKind.exclusive, instance, lent: b.zext(lent, 64) });
    });
    this.#pointers.push({ attributes, lender, lent, isMade, address, older: markLocals(b, side) });
    return { ...pointer, object: lent };
  }

  #settleMemory({ attributes, lent, address, older }: LentPointer, how: Value): void {
    const { b, side } = this.#context;
    if (side.policy.isForgiven && side.policy.scrutinises && !capturesOf(attributes).anywhere.includes('address'))
      undefinedIf(b, side, isLeftInMemory(b, side, lent, older), 'captures a pointer that it promised not to');
    b.when(b.eq(how, Ending.returned), () => {
      for (const { offset, size } of initialisedRanges(attributes)) abandonPending(b, side, lent, b.add(address, offset), size);
    });
    const diesUnwinding = findAttribute(attributes, 'dead_on_unwind') ? b.eq(how, Ending.unwinding) : FALSE;
    b.when(findAttribute(attributes, 'dead_on_return') ? b.ne(how, Ending.exited) : diesUnwinding, () =>
      poisonWritten(b, side, lent),
    );
  }

  /** The lender of a returned pointer, and what the caller may not do with it. */
  #takeBack(pointer: Datum, returned: Value): readonly Value[] {
    const { b, side } = this.#context;
    let [object, terms] = [pointer.object!, constant(64, 0)];
    for (const { attributes, lender, lent, isMade } of this.#pointers) {
      const isIt = b.all(returned, isMade, b.not(isUndefOrPoison(b, pointer)), isBasedOn(b, side, pointer.object!, lent));
      const after = termsAfter(capturesOf(attributes).returned);
      if (after & Term.noAddress) undefinedIf(b, side, isIt, 'captures a pointer that it promised not to');
      object = b.select(isIt, lender, object);
      terms = b.select(isIt, b.or(lastingTermsOf(b, side, pointer.object!), after), terms);
    }
    return [object, terms];
  }

  /** Call this once on each way out of the call. */
  end(result: Lanes = []): Lanes {
    if (this.#pointers.length === 0) return result;
    const { b, side, unit } = this.#context;
    const how = unit.pair.mayStop ? b.get(ending[side.role]) : constant(2, Ending.returned);
    const taken = result.map((lane) => lane.object && this.#takeBack(lane, b.eq(how, Ending.returned)));
    if (this.#claimsBefore) b.set(claimCount, this.#claimsBefore);
    for (const pointer of this.#pointers.toReversed()) {
      b.when(pointer.isMade, () => {
        this.#settleMemory(pointer, how);
        endLoan(b, side, pointer.lent);
      });
    }
    return result.map((lane, index) => {
      const [object, terms] = taken[index] ?? [];
      return object ? { ...lane, object: restrict(b, side, object, terms) } : lane;
    });
  }
}
