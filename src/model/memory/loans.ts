// A pointer that comes with promises, such as a `readonly` argument, is on loan. Its provenance names the loan, so all that is
// based on it stays under the loan's terms, also through memory. Proofs do not follow loans.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { ANYWHERE, hasAny, isLocal, LOAN_SHIFT, Tag, withoutTags } from './provenance.ts';

export const Term = {
  noRead: 1 << 0,
  noWrite: 1 << 1,
  noFree: 1 << 2,
  /** Nobody may have a copy. */
  noAddress: 1 << 3,
  /** Bytes that were not written through it read as poison. */
  writeOnly: 1 << 4,
  /** Pending bytes read as poison. */
  initialises: 1 << 5,
  /** The bytes that are written through it are noted. */
  notesWrites: 1 << 6,
  /** It is `noalias`, which a claim enforces. */
  exclusive: 1 << 7,

  // The rest is what has happened to the pointer.
  /** A copy may outlive the loan, whose number is then never used again. */
  kept: 1 << 8,
  /** An unknown callee has had it, and may have used it or made copies that do not name the loan. */
  shared: 1 << 9,
  ended: 1 << 10,
} as const;

const FIELDS = { lender: 0, terms: 1, laterTerms: 2, serial: 3, pendingBits: 4 };
const LOANS = {
  source: { name: 'loans of the source', fields: 5 } as Table,
  target: { name: 'loans of the target', fields: 5 } as Table,
};
const MOST_LOANS = 2 ** (32 - LOAN_SHIFT) - 1;
const loanCount = { source: globalVariable(32), target: globalVariable(32) };
const serials = globalVariable(64);

/** A number that is not zero and never comes again. */
export function nextSerial(b: Builder): Value {
  return b.add(b.increment(serials), 1);
}

export function followsLoans({ policy }: Side): boolean {
  return !policy.coversAll && !policy.hasGenerations && !policy.interleaves;
}

export function isOnLoan(b: Builder, provenance: Value): Value {
  return b.ne(b.lshr(provenance, LOAN_SHIFT), 0);
}

/** The latest loan of a provenance. `lender` is the provenance before it, which may be on loan too. */
export class Loan {
  readonly number: Value;
  readonly #b: Builder;
  readonly #table: Table;

  constructor(b: Builder, side: Side, provenance: Value) {
    this.#b = b;
    this.#table = LOANS[side.role];
    this.number = b.zext(b.lshr(provenance, LOAN_SHIFT), 64);
  }

  get(field: keyof typeof FIELDS): Value {
    return this.#b.read(this.#table, this.number, FIELDS[field]);
  }

  set(field: keyof typeof FIELDS, value: Operand): void {
    this.#b.write(this.#table, this.number, FIELDS[field], value);
  }

  has(terms: number): Value {
    return hasAny(this.#b, this.get('terms'), terms);
  }

  add(terms: Operand): void {
    this.set('terms', this.#b.or(this.get('terms'), terms));
  }
}

/** From the latest loan to the first. A lender's number is always lower, except in the junk of a torn pointer. */
export function forEachLoan(b: Builder, side: Side, provenance: Value, body: (loan: Loan) => void): void {
  const current = b.variable(32, provenance);
  b.loop((exit) => {
    const loan = new Loan(b, side, b.get(current));
    b.jumpIf(b.eq(loan.number, 0), exit);
    body(loan);
    const lender = loan.get('lender');
    b.jumpIf(b.uge(b.lshr(lender, LOAN_SHIFT), loan.number), exit);
    b.set(current, b.zext(lender, 32));
  });
}

const gather = sideRoutine({ name: 'termsOf', parameters: [32, 64], results: [64] }, (b, side, provenance, added) => {
  const terms = b.variable(64, 0);
  forEachLoan(b, side, provenance, (loan) => {
    b.set(terms, b.or(b.get(terms), loan.get('terms')));
    loan.add(added);
  });
  return [b.get(terms)];
});

/** A pointer that is not on loan has no terms. */
function termsBy(b: Builder, side: Side, provenance: Value, collect: typeof gather, ...more: Operand[]): Value {
  return b.either(
    followsLoans(side) ? isOnLoan(b, provenance) : FALSE,
    () => b.call(collect(side), provenance, ...more),
    () => [constant(64, 0)],
  )[0];
}

/** The terms of all the pointer's loans. Each of them then gets `added`. */
export function termsOf(b: Builder, side: Side, provenance: Value, added: Operand = 0): Value {
  return termsBy(b, side, provenance, gather, added);
}

const lasting = sideRoutine({ name: 'lastingTerms', parameters: [32], results: [64] }, (b, side, provenance) => {
  const terms = b.variable(64, 0);
  forEachLoan(b, side, provenance, (loan) =>
    b.when(loan.has(Term.ended), () => b.set(terms, b.or(b.get(terms), loan.get('laterTerms')))),
  );
  return [b.get(terms)];
});

/** What whoever gets the pointer may never do with it. */
export function lastingTermsOf(b: Builder, side: Side, provenance: Value): Value {
  return termsBy(b, side, provenance, lasting);
}

const everTerms = sideRoutine({ name: 'termsNowOrLater', parameters: [32], results: [64] }, (b, side, provenance) => {
  const terms = b.variable(64, 0);
  forEachLoan(b, side, provenance, (loan) => b.set(terms, b.or(b.get(terms), b.or(loan.get('terms'), loan.get('laterTerms')))));
  return [b.get(terms)];
});

/** Whether a copy of the pointer can be used to read and to write, now and at any later time. */
export function givesFullAccess(b: Builder, side: Side, provenance: Value): Value {
  const terms = termsBy(b, side, provenance, everTerms);
  const isTagged = hasAny(b, provenance, Tag.noRead | Tag.noWrite | Tag.noCapture);
  return b.not(b.or(isTagged, hasAny(b, terms, Term.noRead | Term.noWrite | Term.writeOnly | Term.initialises)));
}

const basedOn = sideRoutine({ name: 'isBasedOn', parameters: [32, 32], results: [1] }, (b, side, provenance, lent) => {
  const { number } = new Loan(b, side, lent);
  forEachLoan(b, side, provenance, (loan) => b.when(b.eq(loan.number, number), () => b.return(TRUE)));
  return [FALSE];
});

export function isBasedOn(b: Builder, side: Side, provenance: Value, lent: Value): Value {
  return b.call(basedOn(side), provenance, lent)[0];
}

const open = sideRoutine({ name: 'lend', parameters: [32, 64, 64], results: [32] }, (b, side, provenance, terms, laterTerms) => {
  // These numbers are no objects, and are known by their whole provenance.
  b.when(b.andNot(b.ule(withoutTags(b, provenance), ANYWHERE), isLocal(b, provenance)), () => b.return(provenance));
  const isFull = b.eq(b.get(loanCount[side.role]), MOST_LOANS);
  if (side.policy.isForgiven && side.policy.scrutinises) undecidedIf(b, isFull, 'too many pointers have promises');
  b.when(isFull, () => b.return(provenance));
  const lent = b.or(b.and(provenance, 2 ** LOAN_SHIFT - 1), b.shl(b.add(b.increment(loanCount[side.role]), 1), LOAN_SHIFT));
  const loan = new Loan(b, side, lent);
  loan.set('lender', b.zext(provenance, 64));
  loan.set('terms', terms);
  loan.set('laterTerms', laterTerms);
  loan.set('serial', nextSerial(b));
  loan.set('pendingBits', 0);
  return [lent];
});

/** `laterTerms` hold when the loan has ended. If no loan can be made, the provenance comes back as it was. */
export function lend(b: Builder, side: Side, provenance: Value, terms: Operand, laterTerms: Operand): Value {
  return b.call(open(side), provenance, terms, laterTerms)[0];
}

/** A loan whose terms hold for ever. */
export function restrict(b: Builder, side: Side, provenance: Value, terms: Value): Value {
  return b.either(
    b.eq(terms, 0),
    () => [provenance],
    () => [lend(b, side, provenance, b.or(terms, Term.kept | Term.ended), terms)],
  )[0];
}

const close = sideRoutine({ name: 'endLoan', parameters: [32] }, (b, side, lent) => {
  const loan = new Loan(b, side, lent);
  const isLatest = b.eq(loan.number, b.zext(b.get(loanCount[side.role]), 64));
  b.when(b.andNot(isLatest, loan.has(Term.kept)), () => b.increment(loanCount[side.role], -1));
  loan.set('terms', b.or(loan.get('laterTerms'), Term.ended));
});

export function endLoan(b: Builder, side: Side, lent: Value): void {
  b.call(close(side), lent);
}
