// What a function promises of the memory that it returns: `allocsize`, `allocalign` and `noalias`.
import { constant, FALSE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { requireDereferenceable } from '../../../model/memory/access.ts';
import { isOlderThan, markLocals } from '../../../model/memory/locals.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { isKind, Kind, NO_OBJECT, WILD } from '../../../model/memory/provenance.ts';
import { arguablyUndefinedIf, undefinedIf } from '../../../model/outcomes.ts';
import { type Datum, isUndefOrPoison, withPoison } from '../../../model/values/datum.ts';
import { type AttributeList, findAttribute, type LlvmFunction } from '../../ir.ts';
import type { Type } from '../../types.ts';
import type { Survey } from '../function/survey.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import { isMisaligned } from './attributes.ts';
import { behaviourOf } from './promises.ts';

const hasNoAlias = ({ result }: AttributeList): boolean => findAttribute(result, 'noalias') !== undefined;

/** The argument that `allocalign` marks, in 64 bits. One that is no power of two promises nothing, and gives 1. */
export function promisedAlignment(
  { b }: Context,
  isMarked: (index: number) => boolean,
  values: readonly Lanes[],
): Value | undefined {
  const [marked] = values.find((_, index) => isMarked(index)) ?? [];
  if (!marked) return undefined;
  const align = b.saturate(marked.bits, 64);
  return b.select(b.andNot(b.eq(b.count('popcount', align), 1), isUndefOrPoison(b, marked)), align, 1);
}

/** `lists` are the attributes of a function and its call, and `values` its arguments. */
export function applyAllocationPromises(
  context: Context,
  lists: readonly AttributeList[],
  values: readonly Lanes[],
  type: Type,
  pointer: Datum,
): Datum {
  const { b, side } = context;
  const positions = lists.map((list) => findAttribute(list.function, 'allocsize')?.argument).find(Boolean);
  const factors = positions?.split(',').map((position) => values[Number(position)]?.[0]) ?? [];
  if (factors.length > 0 && factors.every(Boolean)) {
    const size = factors.reduce((product, { bits }) => b.mul(product, b.saturate(bits, 64)), constant(64, 1));
    const isOpen = b.any(...[pointer, ...factors].map((value) => isUndefOrPoison(b, value)));
    const flat = { object: pointer.object!, address: addressOf(b, spaceOf(type), pointer.bits) };
    b.when(b.all(b.not(isOpen), b.ne(pointer.bits, 0), b.ne(size, 0)), () =>
      requireDereferenceable(b, side, flat, size, 1, side.policy.isForgiven),
    );
  }
  const isMarked = (index: number): boolean => lists.some((list) => findAttribute(list.parameters[index], 'allocalign'));
  const align = promisedAlignment(context, isMarked, values);
  return align ? withPoison(b, pointer, isMisaligned(context, pointer, pointer.bits, align)) : pointer;
}

/** Whether others can reach the object of a result. `older` marks the locals that there were before the call. */
export function isReachableOtherwise({ b, side }: Context, pointer: Datum, older: Value): Value {
  const object = new ObjectRecord(b, side, pointer.object!);
  const isFromAllocator = b.and(isKind(b, object.number, Kind.input), object.has(Trait.private));
  const isNew = b.or(b.andNot(b.not(isOlderThan(b, object.number, older)), object.has(Trait.escaped)), isFromAllocator);
  const isNothing = b.any(isUndefOrPoison(b, pointer), b.eq(pointer.bits, 0), b.eq(object.number, NO_OBJECT));
  return b.not(b.any(isNew, isNothing, b.eq(object.number, WILD)));
}

/** Allocators that carve up a pool say so too, and LLVM passes their word on to the calls within and around them. */
export function claimsNewMemory({ functions, calls }: Survey): boolean {
  return [...functions].some((fn) => [fn, ...(calls.get(fn.name) ?? [])].some(({ attributes }) => hasNoAlias(attributes)));
}

export const NOT_NEW = 'has a noalias result that can be reached in another way';

function listsAt({ instruction }: Operation, callee: LlvmFunction | undefined): AttributeList[] {
  return [instruction.call!.attributes, ...(callee ? [callee.attributes] : [])];
}

/** Call this before the call. It gives nothing unless the result is `noalias`. */
export function markForResult(operation: Operation, callee: LlvmFunction | undefined): Value | undefined {
  const { b, side } = operation;
  return !side.policy.runsAlone && listsAt(operation, callee).some(hasNoAlias) ? markLocals(b, side) : undefined;
}

export function applyResultPromises(
  operation: Operation,
  callee: LlvmFunction | undefined,
  result: Lanes,
  older: Value | undefined,
): Lanes {
  const { b, side, context, instruction, operands } = operation;
  const { pair } = context.unit;
  const isDefined = callee !== undefined && callee.blocks.length > 0;
  if (instruction.type.kind !== 'pointer' || side.policy.runsAlone) return result;
  if (callee && !isDefined && behaviourOf(pair, callee).library) return result;
  if (older) {
    const isAllocator = !isDefined && behaviourOf(pair, callee).resultHas('noalias');
    const isShared = isAllocator ? FALSE : isReachableOtherwise(context, result[0], older);
    if (isDefined) arguablyUndefinedIf(b, side, isShared, NOT_NEW);
    if (side.role === 'target' && !claimsNewMemory(pair.source)) undefinedIf(b, side, isShared, NOT_NEW);
  }
  // LLVM makes `dereferenceable_or_null` of it, which allows no poison.
  if (side.policy.isForgiven && listsAt(operation, callee).some((list) => findAttribute(list.function, 'allocsize')))
    undefinedIf(b, side, isUndefOrPoison(b, result[0]), 'gets poison or undef from an allocator');
  return [applyAllocationPromises(context, listsAt(operation, callee), operands, instruction.type, result[0])];
}
