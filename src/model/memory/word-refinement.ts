// Whether a word of the target's memory may stand for one of the source's.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { explain, explains } from '../explain.ts';
import { approximatedIf, mismatch, Reason, undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { showDifferingWord } from './display.ts';
import { requireSamePointer } from './escapes.ts';
import { ObjectRecord, Trait } from './objects.ts';
import { isLocal, NUMBER_BITS, Tag } from './provenance.ts';
import { mayBeMerged } from './twins.ts';
import { type Bytes, bytesAtPlace, everyByte, fromPlanes, isTorn, Mark, markedBits, planesOf, withoutPlaces } from './words.ts';

const POISON_IN_MEMORY = 'leaves poison in memory';
export const UNDEF_TO_POISON = 'has poison where the source has undef';
const TAGS = BigInt(2 ** 32 - 2 ** NUMBER_BITS) * 0x100000001n;

/** A pointer that starts later in the word leaves its number in higher bytes, where it would read as tags. */
function startsPointer(b: Builder, side: Side, { provenance, marks }: Bytes): Value {
  return b.all(b.ne(b.and(provenance, 0xffff), 0), b.eq(b.lshr(provenance, 32), 0), b.not(isTorn(b, side, marks)));
}

/** Whether the word is one whole pointer that is not poison. Its provenance is then in the low half of that plane. */
export function holdsPointer(b: Builder, side: Side, word: Bytes): Value {
  const marks = withoutPlaces(b, word.marks);
  return b.all(
    startsPointer(b, side, word),
    b.eq(b.and(marks, everyByte(Mark.poison)), 0),
    b.eq(b.eq(marks, everyByte(Mark.localAddress)), isLocal(b, word.provenance)),
  );
}

/** Whether the words differ only in that a pointer, wherever it starts, has gained the promise not to be captured. */
function gainsNoCapture(b: Builder, side: Side, before: Bytes, after: Bytes, free: Value): Value {
  if (side.policy.coversAll) return FALSE;
  const taggedByte = Math.log2(Tag.noCapture) / 8;
  const candidates = side.policy.scrutinises ? bytesAtPlace(b, after.marks, taggedByte) : constant(64, everyByte(1));
  const differing = b.andNot(b.xor(before.provenance, after.provenance), free);
  const gained = b.and(b.and(differing, after.provenance), candidates);
  return b.all(b.ne(after.bits, 0), b.ne(gained, 0), b.eq(b.andNot(differing, markedBits(b, candidates, 1)), 0));
}

const refine = sideRoutine(
  { name: 'refineWord', parameters: [32, 64, 64, 64, 64, 64, 64, 64, 64, 64] },
  (b, side, number, key, ...planes) => {
    const [before, after] = [fromPlanes(planes), fromPlanes(planes.slice(4))];
    if (!side.policy.coversAll) {
      const [one, other] = [b.zext(before.provenance, 32), b.zext(after.provenance, 32)];
      const areWhole = b.all(startsPointer(b, side, before), startsPointer(b, side, after), b.eq(before.marks, after.marks));
      b.when(areWhole, () => b.when(mayBeMerged(b, side.setting.source, one, before.bits, other, after.bits), () => b.return()));
      // What only one side has lies at an address that means nothing to the other.
      const isLone = (object: Value): Value => new ObjectRecord(b, side, object).has(Trait.static);
      b.when(b.and(areWhole, b.ne(before.bits, after.bits)), () =>
        undecidedIf(b, b.or(isLone(one), isLone(other)), 'a pointer to a global has no clear counterpart'),
      );
    }
    const free = b.or(markedBits(b, before.marks, Mark.poison), before.undef);
    const local = markedBits(b, b.or(before.marks, after.marks), Mark.localAddress);
    const poisoned = b.andNot(markedBits(b, after.marks, Mark.poison), markedBits(b, before.marks, Mark.poison));
    const differing = b.andNot(b.or(after.undef, b.andNot(b.xor(before.bits, after.bits), local)), free);
    if (explains(side.setting)) {
      const shown = [
        number,
        key,
        new ObjectRecord(b, side.setting.source, number).get('low'),
        b.or(poisoned, differing),
        ...planes,
      ];
      explain(b, 'difference', 'memory', shown, showDifferingWord);
    }
    b.trapIf(b.ne(b.andNot(poisoned, before.undef), 0), mismatch(Reason.memory, POISON_IN_MEMORY));
    b.trapIf(b.ne(differing, 0), mismatch(Reason.memory));
    if (!side.setting.pardons('undef to poison')) b.trapIf(b.ne(poisoned, 0), mismatch(Reason.memory, UNDEF_TO_POISON));

    const provenanceDiffers = b.ne(b.andNot(b.or(b.xor(before.provenance, after.provenance), local), free), 0);
    b.when(provenanceDiffers, () => {
      b.trapIf(
        gainsNoCapture(b, side, before, after, free),
        mismatch(Reason.moreDefined, 'captures a pointer that it promised not to'),
      );
      const whole = b.all(
        startsPointer(b, side, before),
        startsPointer(b, side, after),
        b.eq(free, 0),
        b.or(b.eq(local, 0), b.eq(local, -1)),
      );
      const isNull = b.eq(b.or(before.bits, free), 0);
      const sameObjects = b.eq(b.or(b.and(b.xor(before.provenance, after.provenance), ~TAGS), local), 0);
      approximatedIf(b, side, b.not(b.any(whole, isNull, sameObjects)), 'provenance in memory');
      const pointer = (bytes: Bytes): { object: Value; address: Value } => ({
        object: b.zext(bytes.provenance, 32),
        address: bytes.bits,
      });
      // Half a word of a narrow pointer is no address to compare.
      const otherMarks = withoutPlaces(b, b.xor(before.marks, after.marks));
      const comparable = b.and(whole, b.or(b.eq(otherMarks, 0), b.eq(otherMarks, everyByte(Mark.localAddress))));
      b.when(comparable, () => requireSamePointer(b, side.setting, Reason.memory, pointer(before), pointer(after)));
    });
  },
);

/** Faults unless it may. `number` and `key` are the source's. */
export function refineWord(b: Builder, target: Side, number: Value, key: Value, before: Bytes, after: Bytes): void {
  b.call(refine(target), number, key, ...planesOf(before), ...planesOf(after));
}
