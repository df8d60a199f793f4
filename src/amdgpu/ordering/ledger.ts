// The duties that a lane of machine code has open. A target is excused from any that its source neglects too.
import type { Builder } from '../../core/builder/builder.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { mismatch, Reason } from '../../model/outcomes.ts';
import type { Side } from '../../model/setting.ts';
import { ALL_INVALIDATIONS, Duty, VOLATILES, WAITS, WRITE_BACKS } from './duties.ts';

/** `open` is what a release would have to do, and `owed` what the last acquire still has to. */
const Field = { open: 0, owed: 1 };
const LEDGERS: Record<Side['role'], Table> = {
  source: { name: "duties of the source's lanes", fields: 2 },
  target: { name: "duties of the target's lanes", fields: 2 },
};
const EXCUSED: Table = { name: 'duties that the source neglects', fields: 2 };

const NEGLECTS = {
  open: [
    [VOLATILES, 'does not wait for a volatile access before the next, or before it returns'],
    [WRITE_BACKS, 'does not write the cache back before a release'],
    [Duty.awaitWriteBack, 'does not wait for the write-back of the cache before a release'],
    [WAITS, 'does not wait for earlier accesses before a release or a barrier'],
  ],
  owed: [
    [WAITS, 'goes on after an acquire before that has finished'],
    [ALL_INVALIDATIONS, 'does not invalidate the caches after an acquire'],
  ],
} as const;

export class Ledger {
  readonly #b: Builder;
  readonly #side: Side;
  readonly #lane: Value;

  constructor(b: Builder, side: Side, lane: Value) {
    this.#b = b;
    this.#side = side;
    this.#lane = lane;
  }

  get(field: keyof typeof Field): Value {
    return this.#b.read(LEDGERS[this.#side.role], this.#lane, Field[field]);
  }

  add(field: keyof typeof Field, duties: Operand): void {
    this.#b.write(LEDGERS[this.#side.role], this.#lane, Field[field], this.#b.or(this.get(field), duties));
  }

  #remove(field: keyof typeof Field, duties: Value | number): void {
    const kept = typeof duties === 'number' ? ~duties : this.#b.not(duties);
    this.#b.write(LEDGERS[this.#side.role], this.#lane, Field[field], this.#b.and(this.get(field), kept));
  }

  settle(duties: number): void {
    const b = this.#b;
    // An invalidation is of no use while the atomic before it is under way.
    const isEarly = b.ne(b.and(this.get('owed'), WAITS), 0);
    if (duties & ALL_INVALIDATIONS) b.when(b.not(isEarly), () => this.#remove('owed', duties));
    else for (const field of ['open', 'owed'] as const) this.#remove(field, duties);
  }

  /** Those of the duties that a target has open, and its source did not. */
  neglected(field: keyof typeof Field, duties: Operand): Value {
    const b = this.#b;
    return b.andNot(b.and(this.get(field), duties), b.read(EXCUSED, this.#lane, Field[field]));
  }

  /** By now, these must have been done. */
  require(field: keyof typeof Field, duties: Operand = -1): void {
    const b = this.#b;
    const [left, excused] = [b.and(this.get(field), duties), b.read(EXCUSED, this.#lane, Field[field])];
    if (this.#side.role === 'source') return b.write(EXCUSED, this.#lane, Field[field], b.or(excused, left));
    const neglected = this.neglected(field, duties);
    b.when(b.ne(neglected, 0), () => {
      for (const [kind, detail] of NEGLECTS[field])
        b.trapIf(b.ne(b.and(neglected, kind), 0), mismatch(Reason.moreDefined, detail));
    });
  }
}
