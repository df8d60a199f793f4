// Finds accesses of two work-items that nothing orders. One in the source discards the input. One in the target shows when
// its waves run in another order, and is only pointed out here, since a load that was widened may race harmlessly.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Note, Table, Trap, Value } from '../../core/language/program.ts';
import { explains } from '../explain.ts';
import { undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { epochs, running } from './state.ts';

/** Integer updates of one kind whose results are not used end alike in any order. */
export const COMMUTING_UPDATES = ['add', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'] as const;
export type Atomicity = 'plain' | 'depends on the order' | (typeof COMMUTING_UPDATES)[number];
const ATOMICITIES: readonly Atomicity[] = ['plain', 'depends on the order', ...COMMUTING_UPDATES];
const [PLAIN, ORDERED] = [0, 1];

const atomicity = globalVariable(64);

/** Of the accesses from here on. Nothing may pause before it is plain again. */
export function setAtomicity(b: Builder, kind: Atomicity): void {
  b.set(atomicity, ATOMICITIES.indexOf(kind));
}

/** The source's atomics met, so that it could have ended in other ways too. */
export const orderMatters = globalVariable(1);
export const ORDER_DECIDES: Trap = { kind: 'limit', reason: "the order of the source's atomics decides its result" };

/** Their values are the address of a word, and the bits of the bytes concerned. */
export const STORES: Record<Side['role'], Note> = {
  source: { section: 'source', label: 'stores', show: () => undefined },
  target: { section: 'target', label: 'stores', show: () => undefined },
};
export const TARGET_RACES: Note = { section: 'target', label: 'races', show: () => undefined };

/**
 * For each kind of access, each byte of a word has the bits that are set in the number of some user, and in the next field
 * those that are clear. That tells exactly whether anyone but a given user is among them.
 */
const Field = { epoch: 0, update: 1, read: 2, written: 4, atomic: 6 };
const FIELDS = 8;
const TIERS = [
  { table: { name: 'waves that use a word', fields: FIELDS } as Table, epoch: epochs.betweenWaves, user: running.wave },
  { table: { name: 'lanes that use a word', fields: FIELDS } as Table, epoch: epochs.betweenLanes, user: running.lane },
];

export interface WordAccess {
  readonly key: Value;
  readonly address: Value;
  /** All bits of the bytes that it touches. */
  readonly bytes: Value;
  /** For a store: the bits in which it leaves anything else than was there. */
  readonly changed?: Value;
}

/** Records the access, and returns the bits of the bytes on which it races. */
function record(b: Builder, side: Side, tier: (typeof TIERS)[number], { key, bytes, changed }: WordAccess): Value {
  const { table } = tier;
  const [epoch, kind] = [b.get(tier.epoch), b.get(atomicity)];
  b.when(b.ne(b.read(table, key, Field.epoch), epoch), () => {
    for (let field = 0; field < FIELDS; field++) b.write(table, key, field, field === Field.epoch ? epoch : 0);
  });
  const user = b.mul(b.zext(b.get(tier.user), 64), 0x0101010101010101n);
  const others = (field: number): Value => b.blend(user, b.read(table, key, field + 1), b.read(table, key, field));
  const join = (field: number): void => {
    b.write(table, key, field, b.or(b.read(table, key, field), b.and(user, bytes)));
    b.write(table, key, field + 1, b.or(b.read(table, key, field + 1), b.andNot(bytes, user)));
  };
  const readers = changed ? others(Field.read) : constant(64, 0);
  const plain = (): Value[] => {
    // Work-items that store the same value agree.
    const racing = b.or(b.and(b.or(readers, others(Field.atomic)), bytes), b.and(others(Field.written), changed ?? bytes));
    join(changed ? Field.written : Field.read);
    return [racing];
  };
  const atomic = (): Value[] => {
    const before = b.read(table, key, Field.update);
    const update = b.select(b.or(b.eq(before, PLAIN), b.eq(before, kind)), kind, ORDERED);
    const isContended = b.ne(b.and(others(Field.atomic), bytes), 0);
    if (side.role === 'source') b.set(orderMatters, b.or(b.get(orderMatters), b.and(isContended, b.eq(update, ORDERED))));
    b.write(table, key, Field.update, update);
    join(Field.atomic);
    return [b.and(b.or(readers, others(Field.written)), bytes)];
  };
  return b.either(b.eq(kind, PLAIN), plain, atomic)[0];
}

/** Whether the lanes of the target's waves run in step, as those of machine code do, so that they cannot race. */
export const targetRunsInStep = globalVariable(1);

const watcher = (writes: boolean): ReturnType<typeof sideRoutine> =>
  sideRoutine({ name: 'watchForRaces', parameters: [64, 64, 64, 64] }, (b, side, key, address, bytes, differing) => {
    const changed = writes ? b.and(b.join(b.split(differing, 8).map((byte) => b.sext(b.ne(byte, 0), 8))), bytes) : undefined;
    const access = { key, address, bytes, changed };
    const word = b.and(address, -8);
    if (writes && explains(side.setting)) b.note(STORES[side.role], [word, bytes]);
    const isInStep = side.role === 'target' ? b.get(targetRunsInStep) : FALSE;
    const [betweenLanes] = b.either(
      isInStep,
      () => [constant(64, 0)],
      () => [record(b, side, TIERS[1], access)],
    );
    const racing = b.or(record(b, side, TIERS[0], access), betweenLanes);
    if (side.role === 'source') undefinedIf(b, side, b.ne(racing, 0), 'has work-items that race');
    else b.when(b.ne(racing, 0), () => b.note(TARGET_RACES, [word, racing]));
  });
const WATCHERS = { load: watcher(false), store: watcher(true) };

export function watchForRaces(b: Builder, side: Side, describe: () => WordAccess): void {
  if (!side.policy.interleaves || (side.role === 'target' && !explains(side.setting))) return;
  const { key, address, bytes, changed } = describe();
  b.call(WATCHERS[changed ? 'store' : 'load'](side), key, address, bytes, changed ?? 0);
}
