// The words of a command line as a function's arguments.
import { constant } from '../../core/language/constant.ts';
import { InputError } from '../../support/errors.ts';
import { allocateLocal } from '../../llvm/lower/instructions/accesses.ts';
import { lowerConstant } from '../../llvm/lower/values/constants.ts';
import { pointerOf, storeValue } from '../../llvm/lower/values/memory.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { arrayType, intType, pointerType, type Type } from '../../llvm/types.ts';
import { type Datum, datum } from '../../model/values/datum.ts';

const POINTER = pointerType();

function onHeap(context: Context, element: Type, lanes: Lanes): Datum {
  const type = arrayType(lanes.length, element);
  const pointer = allocateLocal(context, 'heap', 0, constant(64, context.layout.allocSize(type)), 16);
  storeValue(context, pointerOf(context, pointer, POINTER), type, lanes);
  return pointer;
}

function cString(context: Context, text: string): Datum {
  return onHeap(
    context,
    intType(8),
    [...Buffer.from(text), 0].map((byte) => datum(constant(8, byte))),
  );
}

function constantArgument(context: Context, type: Type, word: string): Lanes {
  if (type.text === POINTER.text && !/^(null|poison|undef)$/.test(word)) return [cString(context, word)];
  const spelled = type.kind === 'float' && /^-?\d+$/.test(word) ? `${word}.0` : word;
  try {
    return lowerConstant(
      context,
      parseModule(`@argument = constant ${type.text} ${spelled}`, '').globals.get('argument')!.initializer!,
    );
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`\`${word}\` is not a constant of type ${type.text}: ${error.problem}`)
      : error;
  }
}

/** `main` gets the words as `argc` and `argv`. Any other function gets one each: an LLVM constant, or text for a pointer. */
export function argumentsFrom(context: Context, words: readonly string[]): Lanes[] {
  const { name, parameters } = context.fn;
  const [count, vector] = parameters.map(({ type }) => type);
  if (name === 'main' && parameters.length === 2 && count.kind === 'int' && vector.kind === 'pointer') {
    const strings = [context.module.file, ...words].map((word) => cString(context, word));
    const end = lowerConstant(context, { kind: 'zero', type: POINTER });
    return [[datum(constant(count.width, strings.length))], [onHeap(context, POINTER, [...strings, ...end])]];
  }
  if (words.length !== parameters.length) {
    throw new InputError(
      `@${name} takes (${parameters.map(({ type }) => type.text).join(', ')}), but got ${words.length} arguments`,
    );
  }
  return parameters.map(({ type }, index) => constantArgument(context, type, words[index]));
}
