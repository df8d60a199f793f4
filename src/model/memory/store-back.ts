// `writable` loads its bytes and stores them back. LangRef names no type for that, so it may spread poison among them.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { arguablyUndefinedIf } from '../outcomes.ts';
import type { Side } from '../setting.ts';
import { Hint } from './hint.ts';
import { ObjectRecord } from './objects.ts';
import { type FlatPointer, resolve } from './pointers.ts';
import { Mark, readWord, wordKey } from './words.ts';

/** Each byte is looked at on its own, so a huge object would stall the run. */
const MOST_BYTES = 4096;

/** No fault may rest on an input in which only some of the bytes are poison. */
export function doubtStoreBack(b: Builder, side: Side, pointer: FlatPointer, size: bigint): void {
  if (!side.policy.isForgiven || !side.policy.scrutinises) return;
  const object = new ObjectRecord(b, side, resolve(b, side, pointer.object, pointer.address));
  const [hasPoison, hasOther] = [b.variable(1, FALSE), b.variable(1, FALSE)];
  b.forRange(0, constant(64, Math.min(Number(size), MOST_BYTES)), (offset) => {
    const address = b.add(pointer.address, offset);
    const { marks } = readWord(b, side, object, wordKey(b, object, address), constant(32, Hint.none));
    const isPoison = b.ne(b.and(b.lshr(marks, b.shl(b.and(address, 7), 3)), Mark.poison), 0);
    b.when(isPoison, () => b.set(hasPoison, TRUE));
    b.when(b.not(isPoison), () => b.set(hasOther, TRUE));
  });
  arguablyUndefinedIf(b, side, b.and(b.get(hasPoison), b.get(hasOther)), 'stores back bytes of which some are poison');
}
