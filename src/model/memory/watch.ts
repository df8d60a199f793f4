// Holds each access against the loans of its pointer and the claims in force. A side without such promises is not watched.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { spendSteps, undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { checkClaims, type Claim, claimCount, makeClaim, type WordAccess } from './claims.ts';
import { Hint } from './hint.ts';
import { followsLoans, forEachLoan, isBasedOn, isOnLoan, Loan, Term } from './loans.ts';
import { isOlderThan } from './locals.ts';
import { freedTrait, ObjectRecord } from './objects.ts';
import { type FlatPointer, resolve } from './pointers.ts';
import { isKind, Kind, WILD } from './provenance.ts';
import { bytesAtPlace, everyByte, forEachWritten, Mark, readWord, wordKey, writeWord } from './words.ts';

export const isWatched = { source: globalVariable(1), target: globalVariable(1) };
/** Set around a volatile or atomic store, which cannot initialise. */
export const storeIsSpecial = globalVariable(1);
/** Whether the target has read what a promise to write only makes poison. */
export const hasReadUnwritten = globalVariable(1);
const SourceRead = { unwritten: 1, constant: 2, both: 3 };
const sourceReads = globalVariable(2);

/** A read of constant memory is exempt from such a promise, and a pass may merge it with a read that is not marked so. */
function noteSourceRead(b: Builder, side: Side, kind: number): void {
  if (side.role === 'target' || !side.policy.scrutinises) return;
  b.set(sourceReads, b.or(b.get(sourceReads), kind));
  undefinedIf(b, side, b.eq(b.get(sourceReads), SourceRead.both), 'reads memory that it promised only to write');
}

export const noteConstantRead = (b: Builder, side: Side): void => noteSourceRead(b, side, SourceRead.constant);

function noteUnwrittenRead(b: Builder, side: Side): void {
  if (side.role === 'target') b.set(hasReadUnwritten, TRUE);
  noteSourceRead(b, side, SourceRead.unwritten);
}

/** For a word and a loan, or the whole side: the bytes that were written, and those that are still to be initialised. */
const NOTES = {
  source: { name: 'bytes noted by the source', fields: 2 } as Table,
  target: { name: 'bytes noted by the target', fields: 2 } as Table,
};
const [WRITTEN, PENDING] = [0, 1];

const noteKey = (b: Builder, key: Value, loan: Loan): Value => b.add(key, b.mul(loan.get('serial'), 0x9e3779b97f4a7c15n));

function noteInitialised(b: Builder, side: Side, loan: Loan, key: Value, bytes: Value): void {
  const note = noteKey(b, key, loan);
  const pending = b.read(NOTES[side.role], note, PENDING);
  b.write(NOTES[side.role], note, PENDING, b.andNot(pending, bytes));
  loan.set('pendingBits', b.sub(loan.get('pendingBits'), b.count('popcount', b.and(pending, bytes))));
}

/** Returns the bytes that read as poison. */
function checkLoans(b: Builder, side: Side, { provenance, key, bytes, writes }: WordAccess): Value {
  const notes = NOTES[side.role];
  const poisoned = b.variable(64, 0);
  forEachLoan(b, side, provenance, (loan) => {
    undefinedIf(b, side, b.and(writes, loan.has(Term.noWrite)), 'writes memory that its attributes rule out');
    undefinedIf(b, side, b.andNot(loan.has(Term.noRead), writes), 'reads memory that its attributes rule out');
    b.when(loan.has(Term.writeOnly | Term.initialises | Term.notesWrites), () => {
      const note = noteKey(b, key, loan);
      const [written, pending] = [b.read(notes, note, WRITTEN), b.and(b.read(notes, note, PENDING), bytes)];
      b.when(
        writes,
        () => {
          undefinedIf(b, side, b.and(b.get(storeIsSpecial), b.ne(pending, 0)), 'initialises with a volatile or atomic store');
          b.write(notes, note, WRITTEN, b.or(written, bytes));
          noteInitialised(b, side, loan, key, bytes);
        },
        () => {
          // To a strict side, a write through any pointer will do, and so may one by a callee.
          const known = side.policy.mayDoMore ? written : b.or(written, b.read(notes, key, WRITTEN));
          const unwritten = b.select(loan.has(Term.writeOnly), b.andNot(bytes, known), 0);
          b.when(b.ne(unwritten, 0), () => noteUnwrittenRead(b, side));
          b.when(b.not(loan.has(Term.shared)), () => b.set(poisoned, b.or(b.get(poisoned), b.or(unwritten, pending))));
        },
      );
    });
  });
  return b.get(poisoned);
}

/** Whether the side has written through a wild pointer, which may have been based on any other. */
const wroteWildly = globalVariable(1);

const watch = sideRoutine(
  { name: 'watchAccess', parameters: [32, 32, 64, 64, 64, 1, 1], results: [64] },
  (b, side, pointer, provenance, address, bytes, changed, writes, writeOnly) => {
    const notes = NOTES[side.role];
    const key = wordKey(b, new ObjectRecord(b, side, provenance), address);
    const access = { pointer, provenance, key, bytes, changed, writes };
    checkClaims(b, side, access);
    const poisoned = checkLoans(b, side, access);
    b.when(writes, () => {
      b.write(notes, key, WRITTEN, b.or(b.read(notes, key, WRITTEN), bytes));
      if (side.role === 'target') b.when(b.eq(pointer, WILD), () => b.set(wroteWildly, TRUE));
    });
    const [unwritten] = b.either(
      writeOnly,
      () => [b.andNot(bytes, b.read(notes, key, WRITTEN))],
      () => [constant(64, 0)],
    );
    b.when(b.ne(unwritten, 0), () => noteUnwrittenRead(b, side));
    return [b.or(b.select(b.get(wroteWildly), constant(64, 0), poisoned), unwritten)];
  },
);

export interface WatchedAccess extends Omit<WordAccess, 'key'> {
  /** Any address in the word. */
  readonly address: Value;
  /** For a read: the function has promised only to write this memory. */
  readonly writeOnly: Value;
}

/** Returns the bits of the word's bytes that a read gets as poison. */
export function watchAccess(b: Builder, side: Side, describe: () => WatchedAccess): Value {
  return b.either(
    followsLoans(side) ? b.get(isWatched[side.role]) : FALSE,
    () => {
      const { pointer, provenance, address, bytes, changed, writes, writeOnly } = describe();
      return b.either(
        b.any(writes, writeOnly, isOnLoan(b, provenance), b.ne(b.get(claimCount), 0)),
        () => b.call(watch(side), pointer, provenance, address, bytes, changed, writes, writeOnly),
        () => [constant(64, 0)],
      );
    },
    () => [constant(64, 0)],
  )[0];
}

/** Gives an address in each word of the range, and the bits of its bytes that are in the range. */
function forEachWordIn(b: Builder, side: Side, first: Value, size: Value, body: (at: Value, bytes: Value) => void): void {
  spendSteps(b, side, b.zext(b.umin(b.lshr(size, 3), 1 << 24), 32));
  const done = b.variable(64, 0);
  b.loop((exit) => {
    const offset = b.get(done);
    b.jumpIf(b.uge(offset, size), exit);
    const address = b.add(first, offset);
    const length = b.umin(b.sub(size, offset), b.sub(constant(64, 8), b.and(address, 7)));
    const bytes = b.lshr(constant(64, -1), b.sub(constant(64, 64), b.shl(length, 3)));
    body(address, b.shl(bytes, b.shl(b.and(address, 7), 3)));
    b.set(done, b.add(offset, length));
  });
}

const markRange = sideRoutine(
  { name: 'markRange', parameters: [64, 32, 64, 64, 1] },
  (b, side, firstClaim, pointer, first, size, writes) => {
    const provenance = resolve(b, side, pointer, first);
    const object = new ObjectRecord(b, side, provenance);
    forEachWordIn(b, side, first, size, (address, bytes) =>
      checkClaims(b, side, { pointer, provenance, key: wordKey(b, object, address), bytes, changed: bytes, writes }, firstClaim),
    );
  },
);

/** Counts the range as accessed, for these claims alone. */
export function claimRange(
  b: Builder,
  side: Side,
  claims: readonly Claim[],
  at: FlatPointer,
  size: Value,
  writes: boolean,
): void {
  const before = b.get(claimCount);
  for (const claim of claims) makeClaim(b, side, claim);
  b.call(markRange(side), before, at.object, at.address, size, Number(writes));
  b.set(claimCount, before);
}

const expect = sideRoutine({ name: 'expectInitialised', parameters: [32, 64, 64] }, (b, side, lent, first, size) => {
  const [loan, object] = [new Loan(b, side, lent), new ObjectRecord(b, side, lent)];
  forEachWordIn(b, side, first, size, (address, bytes) => {
    const note = noteKey(b, wordKey(b, object, address), loan);
    b.write(NOTES[side.role], note, PENDING, b.or(b.read(NOTES[side.role], note, PENDING), bytes));
  });
  loan.set('pendingBits', b.add(loan.get('pendingBits'), b.shl(size, 3)));
});

/** Makes the bytes pending. */
export function expectInitialised(b: Builder, side: Side, lent: Value, first: Value, size: bigint): void {
  b.call(expect(side), lent, first, size);
}

const abandon = sideRoutine({ name: 'abandonPending', parameters: [32, 64, 64] }, (b, side, lent, first, size) => {
  const [loan, object] = [new Loan(b, side, lent), new ObjectRecord(b, side, lent)];
  b.when(b.any(b.eq(loan.get('pendingBits'), 0), loan.has(Term.shared), b.get(wroteWildly)), () => b.return());
  forEachWordIn(b, side, first, size, (address) => {
    const key = wordKey(b, object, address);
    const pending = b.read(NOTES[side.role], noteKey(b, key, loan), PENDING);
    b.when(b.ne(pending, 0), () => {
      const { bits, undef, marks, provenance } = readWord(b, side, object, key, constant(32, Hint.none));
      // The inliner drops the attribute, and so leaves whatever was there, poison too.
      const loosely = side.policy.isForgiven ? b.and(pending, everyByte(Mark.poison)) : 0;
      const rest = { marks: b.or(b.andNot(marks, pending), loosely), provenance: b.andNot(provenance, pending) };
      writeWord(b, side, object, key, { bits, undef: b.or(undef, pending), ...rest });
      // A caller's own `initializes` may rest on that as on a write. Once it is inlined there is none, so a source's may not.
      if (!side.policy.isForgiven) forEachLoan(b, side, lent, (outer) => noteInitialised(b, side, outer, key, pending));
    });
  });
});

/** The bytes that are still pending become undef. */
export function abandonPending(b: Builder, side: Side, lent: Value, first: Value, size: bigint): void {
  b.call(abandon(side), lent, first, size);
}

const poison = sideRoutine({ name: 'poisonWritten', parameters: [32] }, (b, side, lent) => {
  const [loan, object] = [new Loan(b, side, lent), new ObjectRecord(b, side, lent)];
  forEachWritten(b, side, (key, number) => {
    spendSteps(b, side, 1);
    b.when(b.eq(number, object.number), () => {
      const written = b.read(NOTES[side.role], noteKey(b, key, loan), WRITTEN);
      const word = readWord(b, side, object, key, constant(32, Hint.none));
      writeWord(b, side, object, key, { ...word, marks: b.or(word.marks, b.and(written, everyByte(Mark.poison))) });
    });
  });
});

/** What was written through the pointer becomes poison. */
export function poisonWritten(b: Builder, side: Side, lent: Value): void {
  b.call(poison(side), lent);
}

const left = sideRoutine({ name: 'isLeftInMemory', parameters: [32, 64], results: [1] }, (b, side, lent, older) => {
  b.when(b.not(new Loan(b, side, lent).has(Term.kept)), () => b.return(FALSE));
  forEachWritten(b, side, (key, number) => {
    const object = new ObjectRecord(b, side, number);
    const isCalleesOwn = b.andNot(isKind(b, number, Kind.stack), isOlderThan(b, number, older));
    b.when(b.not(b.or(isCalleesOwn, object.has(freedTrait(side)))), () => {
      const { marks, provenance } = readWord(b, side, object, key, constant(32, Hint.none));
      // The loan is named by the last byte of a provenance, wherever in the word the pointer starts.
      const lastBytes = b.and(provenance, b.mul(bytesAtPlace(b, marks, 3), 255));
      for (const byte of b.split(lastBytes, 8))
        b.when(isBasedOn(b, side, b.shl(b.zext(byte, 32), 24), lent), () => b.return(TRUE));
    });
  });
  return [FALSE];
});

/** Whether a copy of the pointer outlives the call before which `markLocals` gave `older`. Only where an input is judged. */
export function isLeftInMemory(b: Builder, side: Side, lent: Value, older: Value): Value {
  return b.call(left(side), lent, older)[0];
}
