// The first contents of a global, whose object starts out as zeros.
import { Unsupported } from '../../../support/errors.ts';
import { ObjectRecord } from '../../../model/memory/objects.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { Fill } from '../../../model/memory/words.ts';
import type { Side } from '../../../model/setting.ts';
import type { Operand } from '../../ir.ts';
import { type ArrayType, arrayType, intType } from '../../types.ts';
import { lowerConstant } from '../values/constants.ts';
import { initialiseValue } from '../values/memory.ts';
import type { Context, Lanes } from '../instructions/operation.ts';

const LARGEST_UNDEFINED_PART = 4096;

/** Stores the context's own initialiser into the memory of each of `sides`. */
export function storeInitialiser(context: Context, sides: readonly Side[], start: FlatPointer, initialiser: Operand): void {
  const { b, layout } = context;
  const write = (offset: number, type: Operand['type'], lanes: Lanes): void =>
    sides.forEach((side) => initialiseValue({ ...context, side }, start, offset, type, lanes));
  const inWords = (offset: number, element: Operand['type'], lanes: Lanes): void => {
    const perWord = Math.max(8 / layout.allocSize(element), 1);
    for (let first = 0; first < lanes.length; first += perWord) {
      const word = lanes.slice(first, first + perWord);
      write(offset + first * layout.allocSize(element), arrayType(word.length, element), word);
    }
  };

  const store = (value: Operand, offset: number): void => {
    const { type } = value;
    if (value.kind === 'zero') return;
    if (value.kind === 'string') return inWords(offset, intType(8), lowerConstant(context, value));
    if (value.kind === 'aggregate' && type.kind !== 'vector') {
      const element = (type as ArrayType).element;
      if (type.kind === 'array' && /^(i8|i16|i32|half|float)$/.test(element.text))
        return inWords(offset, element, lowerConstant(context, value));
      const offsetOf = (index: number): number =>
        type.kind === 'struct' ? layout.fieldOffsets(type)[index] : index * layout.allocSize(element);
      return value.elements.forEach((part, index) => store(part, offset + offsetOf(index)));
    }
    if ((value.kind !== 'undef' && value.kind !== 'poison') || layout.storeSize(type) <= LARGEST_UNDEFINED_PART) {
      return write(offset, type, lowerConstant(context, value));
    }
    if (value !== initialiser) throw new Unsupported('a large undefined part of an initialiser');
    for (const side of sides) new ObjectRecord(b, side, start.object).set(side.role, Fill.undef);
  };
  store(initialiser, 0);
}
