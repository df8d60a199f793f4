// What the source of machine code touches. Its pages are the ones that are certain to be mapped, and memory that its lanes
// share is memory that the compiler need not respect.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import { FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { impossibleIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { forEachPlaced } from './objects.ts';
import { isLocal } from './provenance.ts';

const PAGE_BITS = 12;
const PAGES: Table = { name: 'pages that the source reaches', fields: 1 };

const isFollowed = ({ role, setting }: Side): boolean => role === 'source' && setting.followsFootprint;
const pagesOf = (b: Builder, address: Value, size: Operand): Value[] =>
  [address, b.sub(b.add(address, size), 1)].map((byte) => b.lshr(byte, PAGE_BITS));

/** For a range that the source accesses, or is promised that it could. */
export function notePages(b: Builder, side: Side, address: Value, size: Value): void {
  if (isFollowed(side)) for (const page of pagesOf(b, address, size)) b.write(PAGES, page, 0, 1);
}

const isMapped = sideRoutine({ name: 'isMapped', parameters: [64], results: [1] }, (b, side, page) => {
  const isReached = b.ne(b.read(PAGES, page), 0);
  if (side.policy.coversAll && !side.setting.inputs.replayable) return [isReached];
  b.when(isReached, () => b.return(TRUE));
  forEachPlaced(b, side.setting.source, (object) => {
    const [low, high] = [object.get('low'), object.get('high')];
    const [first, last] = pagesOf(b, low, b.sub(high, low));
    b.when(b.all(b.ne(low, high), b.ule(first, page), b.ule(page, last)), () => b.return(TRUE));
  });
  return [FALSE];
});

/** Call this once the source has run. A page that it neither reaches nor has an object in may be missing. */
export function mayFault(b: Builder, side: Side, address: Value, size: number): Value {
  return b.not(b.all(...pagesOf(b, address, size).map((page) => b.call(isMapped(side), page)[0])));
}

/** For each dword: who has used it, and whether it was written. */
const USERS: Table = { name: 'users of memory', fields: 2 };
export const SEVERAL_USERS = -1;

const record = routine({ name: 'recordUse', parameters: [64, 64, 64, 1] }, (b, address, size, user, writes) => {
  const first = b.lshr(address, 2);
  // Counting from 0 lets a solver see how often this runs.
  b.forRange(0, b.lshr(b.add(b.and(address, 3), b.add(size, 3)), 2), (index) => {
    const dword = b.add(first, index);
    const before = b.read(USERS, dword, 0);
    const after = b.select(b.or(b.eq(before, 0), b.eq(before, user)), user, SEVERAL_USERS);
    const written = b.or(b.read(USERS, dword, 1), b.zext(writes, 64));
    impossibleIf(b, b.and(b.eq(after, SEVERAL_USERS), b.ne(written, 0)), 'Lanes race, or accesses overlap that are known not to');
    b.write(USERS, dword, 0, after);
    b.write(USERS, dword, 1, written);
  });
});

/** Discards the input if another user has a dword of the range too, and either of them writes it. */
export function recordUse(b: Builder, address: Value, size: Operand, user: Operand, writes: boolean): void {
  b.call(record(), address, size, user, Number(writes));
}

/** Who makes the loads and the stores of IR, or 0 while they are not recorded. */
export const currentUser = { load: globalVariable(64), store: globalVariable(64) };

export function noteUse(b: Builder, side: Side, provenance: Value, address: Value, size: Value, kind: 'load' | 'store'): void {
  if (!isFollowed(side)) return;
  const user = b.get(currentUser[kind]);
  b.when(b.andNot(b.ne(user, 0), isLocal(b, provenance)), () => recordUse(b, address, size, user, kind === 'store'));
}
