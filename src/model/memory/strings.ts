// Searching and comparing bytes, as the C library does.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Value } from '../../core/language/program.ts';
import { blur } from '../values/choice.ts';
import { type Datum, datum, isUndefOrPoison } from '../values/datum.ts';
import { spendSteps, undecidedIf, undefinedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { advance, loadWord, requireDereferenceable } from './access.ts';
import { Hint } from './hint.ts';
import type { FlatPointer } from './pointers.ts';
import { hasAny } from './provenance.ts';
import { Mark } from './words.ts';

export function byteAt(b: Builder, side: Side, start: FlatPointer, offset: Value): Datum {
  spendSteps(b, side, 2);
  const { bits, undef, marks } = loadWord(b, side, advance(b, start, offset), 1, 1, Hint.i8);
  undecidedIf(b, hasAny(b, marks, Mark.localAddress), "a string function reads a local's address");
  return datum(b.zext(bits, 8), hasAny(b, marks, Mark.poison), b.zext(undef, 8));
}

/** The function branches on the byte. */
export function characterAt(b: Builder, side: Side, start: FlatPointer, offset: Value): Value {
  const byte = byteAt(b, side, start, offset);
  undefinedIf(b, side, isUndefOrPoison(b, byte), 'passes a string with an undef or poison byte to the C library');
  return byte.bits;
}

export const NOT_FOUND = -1;

const find = sideRoutine(
  { name: 'findByte', parameters: [32, 64, 64, 8, 1, 1], results: [64] },
  (b, side, object, address, limit, wanted, terminated, last) => {
    const found = b.variable(64, NOT_FOUND);
    b.forRange(0, limit, (offset, exit) => {
      const byte = characterAt(b, side, { object, address }, offset);
      b.set(found, b.select(b.eq(byte, wanted), offset, b.get(found)));
      b.jumpIf(b.or(b.andNot(b.eq(byte, wanted), last), b.and(terminated, b.eq(byte, 0))), exit);
    });
    return [b.get(found)];
  },
);

export interface ByteSearch {
  readonly wanted: Operand;
  /** The most bytes to read. */
  readonly limit?: Operand;
  /** A zero byte is the last to be read. */
  readonly terminated?: boolean;
  readonly last?: boolean;
}

/** The offset of the byte, or `NOT_FOUND`. */
export function findByte(b: Builder, side: Side, start: FlatPointer, search: ByteSearch): Value {
  const { wanted, limit = -1, terminated, last } = search;
  return b.call(find(side), start.object, start.address, limit, wanted, terminated ? 1 : 0, last ? 1 : 0)[0];
}

const PAIR = { parameters: [32, 64, 32, 64, 64] };

const stringDifference = sideRoutine({ name: 'compareStrings', ...PAIR, results: [9] }, (b, side, ...parameters) => {
  const [object, address, otherObject, otherAddress, limit] = parameters;
  b.forRange(0, limit, (offset) => {
    const x = characterAt(b, side, { object, address }, offset);
    const y = characterAt(b, side, { object: otherObject, address: otherAddress }, offset);
    b.when(b.or(b.ne(x, y), b.eq(x, 0)), () => b.return(b.sub(b.zext(x, 9), b.zext(y, 9))));
  });
  return [constant(9, 0)];
});

/** The signed difference of the first bytes that differ. */
export function compareStrings(b: Builder, side: Side, first: FlatPointer, second: FlatPointer, limit: Operand): Datum {
  return datum(b.call(stringDifference(side), first.object, first.address, second.object, second.address, limit)[0]);
}

const byteDifference = sideRoutine({ name: 'compareBytes', ...PAIR, results: [9, 1, 1] }, (b, side, ...parameters) => {
  const [object, address, otherObject, otherAddress, length] = parameters;
  const pointers = [
    { object, address },
    { object: otherObject, address: otherAddress },
  ];
  const [difference, poison, undef] = [b.variable(9, 0), b.variable(1, 0), b.variable(1, 0)];
  b.when(b.ne(length, 0), () => pointers.forEach((pointer) => requireDereferenceable(b, side, pointer, length)));
  b.forRange(0, length, (offset, exit) => {
    const [x, y] = pointers.map((pointer) => byteAt(b, side, pointer, offset));
    const undecided = b.eq(b.get(difference), 0);
    const [left, right] = [x, y].map(({ bits, undef: open }) =>
      b.zext(side.policy.mayDoMore ? bits : blur(b, side, bits, open), 9),
    );
    b.set(difference, b.select(undecided, b.sub(left, right), b.get(difference)));
    b.set(poison, b.any(b.get(poison), x.poison, y.poison));
    // LLVM turns the call into loads of whole words, which poison and undef spoil wherever they lie.
    if (side.policy.mayDoMore) b.set(undef, b.or(b.get(undef), b.ne(b.or(x.undef, y.undef), 0)));
    else b.jumpIf(b.ne(b.get(difference), 0), exit);
  });
  return [b.get(difference), b.get(poison), side.policy.mayDoMore ? b.get(undef) : FALSE];
});

/** Like `compareStrings`, but all the bytes must be there, and a zero is like any other. */
export function compareBytes(b: Builder, side: Side, first: FlatPointer, second: FlatPointer, length: Value): Datum {
  const [bits, poison, undef] = b.call(byteDifference(side), first.object, first.address, second.object, second.address, length);
  return datum(bits, poison, b.sext(undef, 9));
}
