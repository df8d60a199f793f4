// Copies and fills of a length that is known only at run time.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { spendSteps, undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { advance, loadWord, requireDereferenceable, storeWord } from './access.ts';
import { Hint } from './hint.ts';
import type { FlatPointer } from './pointers.ts';
import { withoutTags } from './provenance.ts';
import { type Bytes, everyByte, fromPlanes, Mark, planesOf } from './words.ts';

function forEachWord(b: Builder, side: Side, length: Value, backwards: Value, body: (offset: Value, size: Value) => void): void {
  const words = b.add(b.lshr(length, 3), b.zext(b.ne(b.and(length, 7), 0), 64));
  // Spent at once, so that a huge length costs no time.
  spendSteps(b, side, b.zext(b.umin(words, 1 << 24), 32));
  b.forRange(0, words, (count) => {
    const offset = b.shl(b.select(backwards, b.sub(b.sub(words, count), 1), count), 3);
    body(offset, b.umin(b.sub(length, offset), 8));
  });
}

/** Whether the source has copied a poison byte. It is kept only where `copy spreads poison` is pardoned. */
export const copiedPoison = globalVariable(1);

const copy = sideRoutine(
  { name: 'copy', parameters: [32, 64, 32, 64, 64, 1] },
  (b, side, toObject, toAddress, fromObject, fromAddress, length, mayOverlap) => {
    const [to, from] = [
      { object: toObject, address: toAddress },
      { object: fromObject, address: fromAddress },
    ];
    b.when(b.eq(length, 0), () => b.return());
    for (const pointer of [to, from]) requireDereferenceable(b, side, pointer, length);
    forEachWord(b, side, length, b.and(mayOverlap, b.ugt(toAddress, fromAddress)), (offset, size) => {
      const word = loadWord(b, side, advance(b, from, offset), size, 1, Hint.none);
      if (side.role === 'source' && side.setting.pardons('copy spreads poison')) {
        const copiedMarks = b.shl(word.marks, b.sub(constant(64, 64), b.shl(size, 3)));
        b.when(b.ne(b.and(copiedMarks, everyByte(Mark.poison)), 0), () => b.set(copiedPoison, 1));
      }
      storeWord(b, side, advance(b, to, offset), word, size);
    });
  },
);

/** Two ranges may be the same, but may not overlap otherwise. */
export function requireApart(b: Builder, side: Side, to: FlatPointer, from: FlatPointer, length: Value): void {
  const distance = b.umin(b.sub(to.address, from.address), b.sub(from.address, to.address));
  const sameObject = b.eq(withoutTags(b, to.object), withoutTags(b, from.object));
  undefinedIf(b, side, b.all(sameObject, b.ne(distance, 0), b.ult(distance, length)), 'copies between overlapping ranges');
}

export function copyBytes(b: Builder, side: Side, to: FlatPointer, from: FlatPointer, length: Value, mayOverlap = false): void {
  b.call(copy(side), to.object, to.address, from.object, from.address, length, mayOverlap ? 1 : 0);
}

const fill = sideRoutine(
  { name: 'fillBytes', parameters: [32, 64, 64, 64, 64, 64, 64] },
  (b, side, object, address, length, ...planes) => {
    b.when(b.eq(length, 0), () => b.return());
    requireDereferenceable(b, side, { object, address }, length);
    forEachWord(b, side, length, constant(1, 0), (offset, size) => {
      storeWord(b, side, advance(b, { object, address }, offset), fromPlanes(planes), size);
    });
  },
);

/** Repeats one byte. */
export function fillBytes(b: Builder, side: Side, to: FlatPointer, byte: Bytes, length: Value): void {
  b.call(
    fill(side),
    to.object,
    to.address,
    length,
    ...planesOf(byte).map((plane) => b.mul(b.zext(plane, 64), 0x0101010101010101n)),
  );
}
