// A claim says that certain accesses never touch the same byte if one of them writes it. That is what `noalias`, alias metadata
// and invariance come to. While a claim is in force, every access leaves its mark on the bytes and looks for those of others.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { undecidedIf, undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { isBasedOn, Loan, Term } from './loans.ts';
import { ObjectRecord, Trait } from './objects.ts';
import { hasAny, isKind, isLocal, Kind, WILD, withoutTags } from './provenance.ts';
import { stampOf } from './words.ts';

/** The two marks of most groups. */
export const [INSIDE, OUTSIDE] = [1, 2];

export const ClaimKind = {
  plain: 0,
  /** Its marks last until the object gets new contents. */
  typed: 1,
  /** A write counts only if it changes the byte, except in a source that is being forgiven. */
  invariant: 2,
  /** `INSIDE` marks of earlier trips read as `OUTSIDE`. */
  parallel: 4,
  /** Accesses that are based on `lent` are `INSIDE`, and the others to its object `OUTSIDE`. */
  exclusive: 8,
} as const;

export interface Claim {
  /** Claims meet only those of their group. */
  readonly group: Operand;
  readonly kind: number;
  /** The group's marks are forgotten when this changes. */
  readonly instance?: Operand;
  /** The mark that an access leaves, and those that it may not meet. */
  readonly own?: Operand;
  readonly others?: Operand;
  readonly trip?: Operand;
  readonly lent?: Operand;
}

const FIELDS = ['group', 'kind', 'instance', 'own', 'others', 'trip', 'lent'] as const;
type StoredClaim = Record<(typeof FIELDS)[number], Value>;

const IN_FORCE: Table = { name: 'claims in force', fields: FIELDS.length, capacity: 1024 };
/** Set it back to end the claims that were made since. */
export const claimCount = globalVariable(64);

const push = sideRoutine({ name: 'claim', parameters: FIELDS.map(() => 64) }, (b, _, ...fields) => {
  const place = b.increment(claimCount);
  undecidedIf(b, b.eq(place, IN_FORCE.capacity!), 'too many promises are in force');
  fields.forEach((value, field) => b.write(IN_FORCE, place, field, value));
});

export function makeClaim(b: Builder, side: Side, claim: Claim): void {
  b.call(push(side), ...FIELDS.map((field) => claim[field] ?? 0));
}

function claimAt(b: Builder, place: Value): StoredClaim {
  return Object.fromEntries(FIELDS.map((name, field) => [name, b.read(IN_FORCE, place, field)])) as StoredClaim;
}

function forEachClaim(b: Builder, body: (claim: StoredClaim) => void): void {
  b.forRange(0, b.get(claimCount), (place) => body(claimAt(b, place)));
}

export const BROKEN = 'accesses memory that its attributes or metadata say it cannot';

/** The instance, the trip, and for each byte of a word the marks of reads and of writes. */
const MARKS = {
  source: { name: 'marks of the source', fields: 18 } as Table,
  target: { name: 'marks of the target', fields: 18 } as Table,
};
const MARK_FIELDS = Array.from({ length: 16 }, (_, index) => 2 + index);

const meet = sideRoutine(
  { name: 'meetMarks', parameters: [64, 64, 64, 64, 64, 64, 64, 1] },
  (b, side, key, bytes, group, instance, trip, own, others, writes) => {
    const table = MARKS[side.role];
    const record = b.add(key, b.mul(group, 0x9e3779b97f4a7c15n));
    const [sameInstance, sameTrip] = [b.eq(b.read(table, record, 0), instance), b.eq(b.read(table, record, 1), trip)];
    b.when(b.not(b.and(sameInstance, sameTrip)), () => {
      for (const field of MARK_FIELDS) {
        const stays = b.and(sameInstance, b.ne(b.read(table, record, field), 0));
        b.write(table, record, field, b.select(stays, constant(64, OUTSIDE), 0));
      }
      b.write(table, record, 0, instance);
      b.write(table, record, 1, trip);
    });
    for (let byte = 0; byte < 8; byte++) {
      b.when(b.bit(bytes, 8 * byte), () => {
        const [read, written] = [b.read(table, record, 2 + byte), b.read(table, record, 10 + byte)];
        undefinedIf(b, side, b.ne(b.and(b.select(writes, read, written), others), 0), BROKEN);
        b.write(table, record, 2 + byte, b.or(read, own));
        b.write(table, record, 10 + byte, b.or(written, b.select(writes, own, 0)));
      });
    }
  },
);

/** In a search: the source has met an unknown callee that breaks its claims, so the target is not blamed for the same. */
const metUnfitCallee = globalVariable(1);

/** An unknown callee does what a promise rules out. Since it does so on most inputs, a search keeps them. */
export function unfitCalleeIf(b: Builder, side: Side, condition: Value, detail: string): void {
  if (side.role === 'target') undefinedIf(b, side, b.andNot(condition, b.get(metUnfitCallee)), detail);
  else if (side.policy.scrutinises) undefinedIf(b, side, condition, detail);
  else b.set(metUnfitCallee, b.or(b.get(metUnfitCallee), condition));
}

/** Whether the pair calls unknown functions. */
export const hasUnknownCallees = globalVariable(1);

/** A callee touches all that it can reach. So for each group: the instance, and the marks of the program and of its callees. */
const REACHABLE = {
  source: { name: 'marks of the source on reachable memory', fields: 5 } as Table,
  target: { name: 'marks of the target on reachable memory', fields: 5 } as Table,
};

/** The same for what callees do among themselves, also to the memory that only they see. */
const AMONG_CALLEES: Table = { name: "marks of the source's callees", fields: 3 };

type Marking = Pick<StoredClaim, 'group' | 'instance' | 'own' | 'others'> & { readonly writes: Value };

/** `mine` and `theirs` are fields with the marks of all accesses. Those of the writes follow them. */
function markGroup(b: Builder, side: Side, table: Table, marking: Marking, mine: number, theirs: number): void {
  const { group, instance, own, others, writes } = marking;
  b.when(b.ne(b.read(table, group, 0), instance), () => {
    for (let field = 0; field < table.fields; field++) b.write(table, group, field, field === 0 ? instance : 0);
  });
  const met = b.select(writes, b.read(table, group, theirs), b.read(table, group, theirs + 1));
  unfitCalleeIf(b, side, b.ne(b.and(met, others), 0), 'calls a function that may access memory which it has ruled out');
  b.write(table, group, mine, b.or(b.read(table, group, mine), own));
  b.write(table, group, mine + 1, b.or(b.read(table, group, mine + 1), b.select(writes, own, 0)));
}

const meetReachable = sideRoutine(
  { name: 'meetReachable', parameters: [64, 64, 64, 64, 1, 1] },
  (b, side, group, instance, own, others, writes, byCallee) => {
    const leave = (mine: number, theirs: number) => (): void =>
      markGroup(b, side, REACHABLE[side.role], { group, instance, own, others, writes }, mine, theirs);
    b.when(byCallee, leave(3, 1), leave(1, 3));
  },
);

function isReachable(b: Builder, side: Side, object: ObjectRecord): Value {
  if (side.policy.isForgiven && side.policy.scrutinises) return b.not(object.has(Trait.constant));
  const apart = object.has(Trait.private | Trait.constant | Trait.hidden | Trait.deadAtEnd);
  return b.select(isLocal(b, object.number), object.has(Trait.escaped), b.not(apart));
}

/** What is based on the pointer can no longer be told, so only a loose side goes on with the claim. */
function isLostSight(b: Builder, side: Side, lent: Value): Value {
  return side.policy.mayDoMore ? FALSE : new Loan(b, side, lent).has(Term.shared);
}

export interface WordAccess {
  /** As the pointer has it, and that of the object which it reaches. They differ for a wild pointer. */
  readonly pointer: Value;
  readonly provenance: Value;
  readonly key: Value;
  /** All the bits of the bytes that are accessed, and of those that a write changes. */
  readonly bytes: Value;
  readonly changed: Value;
  readonly writes: Value;
}

const WRITES: Table = { name: 'writes to each word', fields: 1 };

/** What tells the typed marks that still hold for a word from older ones. Where writes retype, each starts the word afresh. */
function typedInstance(b: Builder, side: Side, object: ObjectRecord, key: Value, kind: Value): Value {
  const stamp = stampOf(b, side, object);
  if (!side.policy.writesRetype) return stamp;
  return b.select(hasAny(b, kind, ClaimKind.invariant), stamp, b.add(stamp, b.mul(b.read(WRITES, key), 0x9e3779b97f4a7c15n)));
}

export function checkClaims(b: Builder, side: Side, access: WordAccess, firstClaim: Operand = 0): void {
  const { pointer, provenance, key, bytes, changed, writes } = access;
  const object = new ObjectRecord(b, side, provenance);
  if (side.policy.writesRetype) b.when(writes, () => b.write(WRITES, key, 0, b.add(b.read(WRITES, key), 1)));
  // Most claims in force are those of `noalias` arguments, and are about other objects.
  const isAboutAnother = (place: Value): Value => {
    const lent = b.zext(b.read(IN_FORCE, place, FIELDS.indexOf('lent')), 32);
    return b.and(b.ne(lent, 0), b.ne(withoutTags(b, lent), object.number));
  };
  const check = ({ group, kind, instance, trip, ...claim }: StoredClaim): void => {
    const [own, others] = b.either(
      hasAny(b, kind, ClaimKind.exclusive),
      () => {
        const lent = b.zext(claim.lent, 32);
        const unclear = b.or(isLostSight(b, side, lent), side.policy.mayDoMore ? FALSE : b.eq(pointer, WILD));
        return b.either(
          b.not(unclear),
          () => {
            const mark = b.select(isBasedOn(b, side, provenance, lent), constant(64, INSIDE), OUTSIDE);
            return [mark, b.xor(mark, INSIDE | OUTSIDE)];
          },
          () => [constant(64, 0), constant(64, 0)],
        );
      },
      () => [claim.own, claim.others],
    );
    // The inliner makes one alloca of those that a callee had anew on each trip.
    const isPerTrip = side.policy.isAccused
      ? b.and(hasAny(b, kind, ClaimKind.parallel), isKind(b, provenance, Kind.stack))
      : FALSE;
    b.when(b.andNot(b.ne(b.or(own, others), 0), isPerTrip), () => {
      const onlyChanges = side.policy.mayDoMore ? FALSE : b.and(writes, hasAny(b, kind, ClaimKind.invariant));
      const lasting = b.select(hasAny(b, kind, ClaimKind.typed), typedInstance(b, side, object, key, kind), instance);
      b.call(meet(side), key, b.select(onlyChanges, changed, bytes), group, lasting, trip, own, others, writes);
      b.when(b.and(b.get(hasUnknownCallees), isReachable(b, side, object)), () =>
        b.call(meetReachable(side), group, instance, own, others, writes, FALSE),
      );
    });
  };
  b.forRange(firstClaim, b.get(claimCount), (place) => b.when(b.not(isAboutAnother(place)), () => check(claimAt(b, place))));
}

const callee = sideRoutine({ name: 'checkCallee', parameters: [1, 1] }, (b, side, touches, writes) => {
  forEachClaim(b, ({ group, kind, instance, own, others, lent }) => {
    b.when(b.andNot(touches, hasAny(b, kind, ClaimKind.exclusive | ClaimKind.parallel)), () =>
      b.call(meetReachable(side), group, instance, own, others, writes, TRUE),
    );
    b.when(hasAny(b, kind, ClaimKind.exclusive), () => {
      const loan = new Loan(b, side, b.zext(lent, 32));
      // A callee that has the pointer may use it. One that was stored, it may have found.
      if (!side.policy.mayDoMore) b.when(loan.has(Term.kept), () => loan.add(Term.shared));
      b.when(b.andNot(touches, loan.has(Term.shared)), () =>
        b.call(meetReachable(side), group, instance, OUTSIDE, INSIDE, writes, TRUE),
      );
      if (side.policy.mayDoMore) loan.set('terms', b.and(loan.get('terms'), ~Term.shared));
    });
  });
});

/** Call this after each unknown callee. With `touches` it has read all that it can reach, and with `writes` written it too. */
export function checkClaimsOnCallee(b: Builder, side: Side, touches: Value, writes: Value): void {
  b.call(callee(side), touches, writes);
}

const amongCallees = sideRoutine({ name: 'checkAmongCallees', parameters: [1] }, (b, side, writes) => {
  forEachClaim(b, (claim) =>
    b.when(b.not(hasAny(b, claim.kind, ClaimKind.exclusive | ClaimKind.parallel)), () =>
      markGroup(b, side, AMONG_CALLEES, { ...claim, writes }, 1, 1),
    ),
  );
});

/** For a source that is being forgiven: its claims may say that one callee does not see what another writes. */
export function checkClaimsAmongCallees(b: Builder, source: Side, writes: Value): void {
  b.call(amongCallees(source), writes);
}
