// What an unknown callee is given, what it answers, and how it stops.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { unknown } from '../../../model/values/choice.ts';
import { type Datum, datum, selectDatum } from '../../../model/values/datum.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import { advance } from '../../../model/memory/access.ts';
import { lastEscaped } from '../../../model/memory/escapes.ts';
import { anonymousObject, EXCLUSIVE } from '../../../model/memory/initial.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { Tag, WILD } from '../../../model/memory/provenance.ts';
import { approximatedIf, arguablyUndefinedIf, undecidedIf } from '../../../model/outcomes.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { findAttribute } from '../../ir.ts';
import { arrayType, intType, type Type } from '../../types.ts';
import { inputValue } from '../values/arguments.ts';
import { READS, tagsOf } from './attributes.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import { capturesOf, termsAfter } from '../promises/captures.ts';
import { initialisedRanges } from '../promises/lending.ts';
import type { Behaviour } from './promises.ts';
import { promisedAlignment } from './results.ts';
import type { Leave } from './function-promises.ts';
import { bytesAsIntegers } from '../instructions/bytes.ts';

export interface Argument {
  readonly value: Datum;
  /** For a pointer. */
  readonly address?: Value;
  readonly tags: number;
  /** Whether the callee may tell the pointer from another that leads to the same bytes. */
  readonly showsAddress?: boolean;
}

const LARGEST_BY_VALUE = 1024;

/** The bytes of a `byval` argument, with zero for those that the callee cannot read. */
function copiedBytes(
  { side, context, instruction, operands }: Operation,
  behaviour: Behaviour,
  index: number,
  copied: Type,
): Datum[] {
  const size = context.layout.storeSize(copied, context.vscale);
  if (size > LARGEST_BY_VALUE)
    throw new Unsupported(`a byval argument of more than ${LARGEST_BY_VALUE} bytes to an unknown function`);
  const attributes = behaviour.parameter(index);
  const zero = datum(constant(8, 0));
  const isNeverRead = (behaviour.tags(index) & Tag.noRead) !== 0;
  if (side.policy.isAccused && isNeverRead) return new Array<Datum>(size).fill(zero);
  const original = pointerOf(context, operands[index][0], instruction.operands[index].type);
  const overwritten = initialisedRanges(attributes);
  const isUnread = (at: number): boolean =>
    isNeverRead || overwritten.some((range) => at >= range.offset && at < range.offset + range.size);
  return loadValue(context, original, arrayType(size, intType(8))).map((byte, at) => (isUnread(at) ? zero : byte));
}

/** Scalars, with a `byval` pointer replaced by the bytes behind it. */
export function argumentsOf(operation: Operation, behaviour: Behaviour): Argument[] {
  const { b, context, instruction, operands } = operation;
  return operands.flatMap((lanes, index) => {
    const { type } = instruction.operands[index];
    const copied = findAttribute(behaviour.parameter(index), 'byval')?.type;
    if (copied) return copiedBytes(operation, behaviour, index, copied).map((value) => ({ value, tags: 0 }));
    const scalars = scalarTypes(context, type);
    return bytesAsIntegers(context, type, lanes).map((value, lane) => ({
      value,
      tags: behaviour.tags(index),
      showsAddress: !(tagsOf(behaviour.parameter(index)) & Tag.noCapture) && (behaviour.tags(index) & Tag.noWrite) !== 0,
      address: value.object && addressOf(b, spaceOf(scalars[lane]), value.bits),
    }));
  });
}

/** What a callee will overwrite before reading it does not matter to it. */
export function discardInitialised({ b, side, context, instruction, operands }: Operation, behaviour: Behaviour): void {
  operands.forEach(([pointer], index) => {
    if (findAttribute(behaviour.parameter(index), 'byval')) return;
    for (const { offset, size } of initialisedRanges(behaviour.parameter(index))) {
      if (behaviour.tags(index) & Tag.noWrite)
        arguablyUndefinedIf(b, side, TRUE, 'has a callee initialise what it may not write');
      const bytes = new Array<Datum>(Math.min(Number(size), LARGEST_BY_VALUE)).fill(datum(constant(8, 0)));
      storeValue(
        context,
        advance(b, pointerOf(context, pointer, instruction.operands[index].type), Number(offset)),
        arrayType(bytes.length, intType(8)),
        bytes,
      );
    }
  });
}

/** The position of the argument that the callee returns, or -1. */
export function returnedArgument({ operands }: Operation, behaviour: Behaviour): number {
  return operands.findIndex((_, index) => findAttribute(behaviour.parameter(index), 'returned'));
}

function anyAnswer(operation: Operation, behaviour: Behaviour, name: string, key: Value, given: readonly Argument[]): Lanes {
  const {
    b,
    side,
    context,
    instruction: { type },
    operands,
  } = operation;
  const returned = returnedArgument(operation, behaviour);
  if (returned >= 0) {
    const mayHandBack = behaviour.parameter(returned).every((attribute) => termsAfter(capturesOf([attribute]).returned) === 0);
    arguablyUndefinedIf(b, side, mayHandBack ? FALSE : TRUE, 'has a callee return a pointer that it promised not to capture');
    return operands[returned];
  }
  if (behaviour.library) {
    return scalarTypes(context, type).map((scalar, lane) => {
      const bits = unknown(b, side, name, widthOf(context, scalar), [key, constant(64, lane)]);
      return datum(bits, FALSE, undefined, scalar.kind === 'pointer' ? WILD : undefined);
    });
  }
  if (type.kind === 'pointer' && behaviour.resultHas('noalias')) {
    undecidedIf(b, behaviour.pure ? TRUE : b.ugt(key, 63), 'there are too many noalias results');
    approximatedIf(b, side, TRUE, 'a noalias result');
    const own = b.add(b.shl(b.zext(key, 32), 2), EXCLUSIVE + 128);
    const unseen = (side.role === 'source' ? Trait.fresh : 0) | (behaviour.has('allockind') ? Trait.hidden : 0);
    new ObjectRecord(b, side, own).add(Trait.private | Trait.writable | unseen);
    return inputValue(context, 'answer', type, () => own, 'none', key);
  }
  const value = inputValue(
    context,
    'answer',
    type,
    (lane) => anonymousObject(b, b.add(key, lane)),
    context.unit.pair.aliasing,
    key,
  );
  if (isIntrinsicName(name)) return value.map(({ bits, object }) => datum(bits, FALSE, undefined, object));
  if (type.kind !== 'pointer' || !context.hasLocals || behaviour.pure || side.policy.coversAll) return value;
  // A callee may hand back a local that it was given, now or before.
  if (!(behaviour.other & READS) && given.length === 0) return value;
  const [any, object, address] = lastEscaped(b, side, key, input(b, side.setting, 'answers with a local', 1, rare(2), key));
  return [selectDatum(b, any, datum(b.zext(address, value[0].bits.width), FALSE, undefined, object), value[0])];
}

/** `key` tells the calls apart that may get different answers. */
export function answer(operation: Operation, behaviour: Behaviour, name: string, key: Value, given: readonly Argument[]): Lanes {
  const { b, context, instruction, operands } = operation;
  const result = anyAnswer(operation, behaviour, name, key, given);
  const isMarked = (index: number): boolean => findAttribute(behaviour.parameter(index), 'allocalign') !== undefined;
  const align = instruction.type.kind === 'pointer' && !behaviour.library && promisedAlignment(context, isMarked, operands);
  if (!align) return result;
  // Few addresses would keep the promise by chance.
  approximatedIf(b, operation.side, TRUE, 'allocalign');
  return result.map((lane) => ({ ...lane, bits: b.and(lane.bits, b.zext(b.negate(align), lane.bits.width)) }));
}

/** Ends the call if the callee unwinds or never returns. */
export function stopIf({ b, side }: Operation, unwinds: Value, exits: Value, leave: Leave): void {
  b.when(b.or(unwinds, exits), () => {
    b.set(ending[side.role], b.select(unwinds, constant(2, Ending.unwinding), Ending.exited));
    if (explains(side.setting))
      explain(b, side.role, 'callee', [unwinds], ([flag]) => (flag === 0n ? 'never returns' : 'unwinds'));
    leave(TRUE);
  });
}
