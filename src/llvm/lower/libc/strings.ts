// The functions of <string.h>, other than memcpy, memmove and memset.
import { constant, FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { choose } from '../../../model/values/choice.ts';
import { type Datum, datum, selectDatum } from '../../../model/values/datum.ts';
import { advance } from '../../../model/memory/access.ts';
import { copyBytes } from '../../../model/memory/bulk.ts';
import { NO_OBJECT } from '../../../model/memory/provenance.ts';
import { probesOf } from '../../../model/probes.ts';
import { byteAt, type ByteSearch, compareBytes, compareStrings, findByte, NOT_FOUND } from '../../../model/memory/strings.ts';
import { type Operation, type Rule, undefFrom } from '../instructions/operation.ts';
import { resultWidth } from '../intrinsics/operands.ts';
import { clear, copyApart, integer, lengthOf, pointer, UNLIMITED } from './arguments.ts';
import type { Library } from './prototype.ts';

/** The last argument, if the function has `count` of them. */
const limitOf = (operation: Operation, count: number): Value =>
  operation.operands.length === count ? integer(operation, count - 1) : UNLIMITED;

/** The first argument, moved on. */
function firstPlus({ b, operands: [[start]] }: Operation, offset: Value): Datum {
  return { ...start, bits: b.add(start.bits, b.zext(offset, start.bits.width)) };
}

const length: Rule = (operation) => [
  datum(operation.b.zext(lengthOf(operation, 0, limitOf(operation, 2)), resultWidth(operation))),
];

const search =
  (options: Omit<ByteSearch, 'wanted'>): Rule =>
  (operation) => {
    const { b, side } = operation;
    const limit = limitOf(operation, 3);
    const offset = findByte(b, side, pointer(operation, 0, limit), { ...options, limit, wanted: integer(operation, 1, 8) });
    const zero = constant(resultWidth(operation), 0);
    return [selectDatum(b, b.eq(offset, NOT_FOUND), datum(zero, undefined, undefined, NO_OBJECT), firstPlus(operation, offset))];
  };

const MOST_PROBED_BYTES = 16;

/** Shows a guided search each byte of a comparison that has been made, so that it can spell a keyword letter by letter. */
function probeBytes(operation: Operation, limit: Value, isString: boolean): void {
  const { b, side } = operation;
  const probes = probesOf(side);
  if (!probes?.comparison || side.role !== 'source') return;
  const pointers = [0, 1].map((index) => pointer(operation, index, limit));
  const probeFrom = (offset: number): void => {
    if (offset === MOST_PROBED_BYTES) return;
    b.when(b.ugt(limit, offset), () => {
      const [x, y] = pointers.map((start) => byteAt(b, side, start, constant(64, offset)));
      probes.comparison?.(b, side, x, y);
      const endsString = isString ? b.eq(x.bits, 0) : FALSE;
      b.when(b.andNot(b.eq(x.bits, y.bits), endsString), () => probeFrom(offset + 1));
    });
  };
  probeFrom(0);
}

/** Only the sign of the result is fixed, and for `bcmp` only whether it is zero. */
const comparison =
  (compare: typeof compareBytes, ordered = true): Rule =>
  (operation) => {
    const { b, side } = operation;
    const [limit, width] = [limitOf(operation, 3), resultWidth(operation)];
    const difference = compare(b, side, pointer(operation, 0, limit), pointer(operation, 1, limit), limit);
    probeBytes(operation, limit, compare === compareStrings);
    const [differs, wide] = [b.ne(difference.bits, 0), b.sext(difference.bits, width)];
    // A choice of zero gives what LLVM folds the call to.
    const usual = limit.bits === 1n || side.policy.runsAlone ? wide : b.or(b.ashr(wide, width - 1), 1);
    const any = b.xor(usual, b.zext(choose(b, side, ordered ? width - 1 : width, differs), width));
    const bits = b.select(differs, b.or(any, b.zext(b.eq(any, 0), width)), 0);
    return [datum(bits, difference.poison, undefFrom(b, side, [difference], width))];
  };

/** With a limit, the rest of the destination is filled with zeros. */
const copyString =
  (returns: 'start' | 'end'): Rule =>
  (operation) => {
    const { b, operands } = operation;
    const limit = limitOf(operation, 3);
    const [to, size] = [pointer(operation, 0, limit), lengthOf(operation, 1, limit)];
    copyApart(operation, to, pointer(operation, 1, limit), b.umin(b.add(size, 1), limit));
    if (limit !== UNLIMITED) clear(operation, advance(b, to, size), b.sub(limit, size));
    return returns === 'start' ? operands[0] : [firstPlus(operation, size)];
  };

const appendString: Rule = (operation) => {
  const { b, operands } = operation;
  const limit = limitOf(operation, 3);
  const [end, size] = [advance(b, pointer(operation, 0), lengthOf(operation, 0)), lengthOf(operation, 1, limit)];
  copyApart(operation, end, pointer(operation, 1, limit), b.umin(b.add(size, 1), limit));
  b.when(b.and(b.eq(size, limit), b.ne(size, 0)), () => clear(operation, advance(b, end, size)));
  return operands[0];
};

export const STRING_LIBRARY: Library = {
  strlen: ['lp', length],
  strnlen: ['lpl', length],
  strchr: ['ppi', search({ terminated: true })],
  strrchr: ['ppi', search({ terminated: true, last: true })],
  memchr: ['ppil', search({})],
  memrchr: ['ppil', search({ last: true })],
  strcmp: ['ipp', comparison(compareStrings)],
  strncmp: ['ippl', comparison(compareStrings)],
  memcmp: ['ippl', comparison(compareBytes)],
  bcmp: ['ippl', comparison(compareBytes, false)],
  strcpy: ['ppp', copyString('start')],
  stpcpy: ['ppp', copyString('end')],
  strncpy: ['pppl', copyString('start')],
  stpncpy: ['pppl', copyString('end')],
  strcat: ['ppp', appendString],
  strncat: ['pppl', appendString],
  mempcpy: [
    'pppl',
    (operation) => {
      const size = integer(operation, 2);
      copyApart(operation, pointer(operation, 0, size), pointer(operation, 1, size), size);
      return [firstPlus(operation, size)];
    },
  ],
  bcopy: [
    'vppl',
    (operation) => {
      const size = integer(operation, 2);
      copyBytes(operation.b, operation.side, pointer(operation, 1, size), pointer(operation, 0, size), size, true);
      return [];
    },
  ],
  bzero: [
    'vpl',
    (operation) => {
      const size = integer(operation, 1);
      clear(operation, pointer(operation, 0, size), size);
      return [];
    },
  ],
};
