// Calls to functions with no body. What such a callee answers and does comes from the input.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Table, Value } from '../../../core/language/program.ts';
import { digest, unknown } from '../../../model/values/choice.ts';
import { type Datum, datum, isUndefOrPoison, poisonDatum, selectDatum, withPoison } from '../../../model/values/datum.ts';
import {
  beginEvent,
  Ending,
  ending,
  eventCount,
  observeMemory,
  overwriteObject,
  overwriteReachable,
  passPointer,
  passScalar,
} from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import { advance, freeingCalls, loadBytes } from '../../../model/memory/access.ts';
import { escape, escapeCount, forgetEscapes, handOn, lastEscaped } from '../../../model/memory/escapes.ts';
import { anonymousObject, EXCLUSIVE } from '../../../model/memory/initial.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { isKind, isLocal, Kind, Tag, WILD } from '../../../model/memory/provenance.ts';
import { ALL_REACHABLE } from '../../../model/memory/visible.ts';
import { Mark, worldStamp } from '../../../model/memory/words.ts';
import { approximatedIf, mismatch, Reason, undecidedIf } from '../../../model/outcomes.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { findAttribute, Flag, type LlvmFunction } from '../../ir.ts';
import { arrayType, intType } from '../../types.ts';
import { lowerLibraryCall } from '../libc/index.ts';
import { inputValue } from '../values/arguments.ts';
import { READS, WRITES } from './attributes.ts';
import type { Leave } from './calls.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';
import type { Lanes, Operation, Rule } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import { type Behaviour, behaviourOf, promisesAt } from './promises.ts';

interface Argument {
  readonly value: Datum;
  /** For a pointer. */
  readonly address?: Value;
  readonly tags: number;
}

const LARGEST_BY_VALUE = 1024;

/** Scalars, with a `byval` pointer replaced by the bytes behind it. */
function argumentsOf({ b, context, instruction, operands }: Operation, behaviour: Behaviour): Argument[] {
  return operands.flatMap((lanes, index) => {
    const { type } = instruction.operands[index];
    const copied = findAttribute(behaviour.parameter(index), 'byval')?.type;
    if (copied) {
      const size = context.layout.storeSize(copied, context.vscale);
      if (size > LARGEST_BY_VALUE)
        throw new Unsupported(`a byval argument of more than ${LARGEST_BY_VALUE} bytes to an unknown function`);
      return loadValue(context, pointerOf(context, lanes[0], type), arrayType(size, intType(8))).map((value) => ({
        value,
        tags: 0,
      }));
    }
    const scalars = scalarTypes(context, type);
    return lanes.map((value, lane) => ({
      value,
      tags: behaviour.tags(index),
      address: value.object && addressOf(b, spaceOf(scalars[lane]), value.bits),
    }));
  });
}

/** What a callee will overwrite before reading it does not matter to it. */
function discardInitialised({ b, context, instruction, operands }: Operation, behaviour: Behaviour): void {
  operands.forEach(([pointer], index) => {
    for (const [, low, high] of findAttribute(behaviour.parameter(index), 'initializes')?.argument?.matchAll(
      /(-?\d+), *(-?\d+)/g,
    ) ?? []) {
      const bytes = new Array<Datum>(Math.min(Number(high) - Number(low), LARGEST_BY_VALUE)).fill(datum(constant(8, 0)));
      storeValue(
        context,
        advance(b, pointerOf(context, pointer, instruction.operands[index].type), Number(low)),
        arrayType(bytes.length, intType(8)),
        bytes,
      );
    }
  });
}

function answer(operation: Operation, behaviour: Behaviour, name: string, key: Value, given: readonly Argument[]): Lanes {
  const {
    b,
    side,
    context,
    instruction: { type },
    operands,
  } = operation;
  const returned = operands.findIndex((_, index) => findAttribute(behaviour.parameter(index), 'returned'));
  if (returned >= 0) return operands[returned];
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
  const [any, object, address] = lastEscaped(b, side);
  const local = datum(b.zext(address, value[0].bits.width), FALSE, undefined, object);
  const sees = behaviour.other & READS || given.length > 0;
  return [
    selectDatum(b, b.and(any, sees ? input(b, side.setting, 'answers with a local', 1, rare(2), key) : FALSE), local, value[0]),
  ];
}

const PURE_CALLS: Table = { name: 'pure calls of the source', fields: 1 };
/** Apart from the calls, since a solver can make a digest come out as any key. */
const GIVEN_UNDEFINED: Table = { name: 'pure callees that the source gave an undefined argument', fields: 1 };

/** The answer is a function of the arguments, and poison if one is undefined, so a refining call gets a refining answer. */
function callPure(operation: Operation, behaviour: Behaviour, name: string, identity: Value): Lanes {
  const { b, side } = operation;
  approximatedIf(b, side, TRUE, 'a call to an unknown function without effects');
  const given = argumentsOf(operation, behaviour);
  let undefinedArgument = b.any(...given.map(({ value }) => isUndefOrPoison(b, value)));
  // The two sides may have other locals and constant globals, so their addresses do not tell calls apart.
  const isMovable = (object: Value): Value =>
    b.or(
      isLocal(b, object),
      b.and(isKind(b, object, Kind.global), new ObjectRecord(b, side, object).has(Trait.static | Trait.constant)),
    );
  const stable = ({ value: { bits, object } }: Argument): Value =>
    object ? b.select(isMovable(object), constant(bits.width, 0), bits) : bits;
  const call = digest(b, '', [identity, ...given.map(stable)]);

  if (side.role === 'source') {
    b.when(undefinedArgument, () => b.write(GIVEN_UNDEFINED, identity, 0, 1));
    b.when(b.not(undefinedArgument), () => b.write(PURE_CALLS, call, 0, 1));
  }
  const madeAlike = b.ne(b.read(PURE_CALLS, call), 0);
  const mayRefine = side.role === 'target' ? b.ne(b.read(GIVEN_UNDEFINED, identity), 0) : FALSE;
  if (side.role === 'target' && !behaviour.has('speculatable') && !behaviour.library && !isIntrinsicName(name)) {
    const madeBySource = b.or(b.andNot(madeAlike, undefinedArgument), mayRefine);
    b.trapIf(b.not(madeBySource), mismatch(Reason.moreDefined, 'makes a call that the source does not make'));
  }

  // The answer to any other call of the target is one that the source had as poison, or did not need.
  const seen = behaviour.other & READS ? [b.get(worldStamp[side.role])] : [];
  for (const { value, address, tags } of behaviour.library || behaviour.has('speculatable') ? [] : given) {
    if (!address || tags & Tag.noRead) continue;
    const peeks = b.all(input(b, side.setting, 'callee reads', 1, rare(2), identity), b.not(undefinedArgument), madeAlike);
    undecidedIf(b, b.and(peeks, mayRefine), 'a call has no clear counterpart');
    const [byte, isOpen] = b.either(
      peeks,
      () => {
        const { bits, undef, marks } = loadBytes(b, side, { object: value.object!, address }, 1);
        return [bits, b.ne(b.or(undef, b.and(marks, Mark.poison | Mark.localAddress)), 0)];
      },
      () => [constant(8, 0), FALSE],
    );
    seen.push(byte);
    undefinedArgument = b.or(undefinedArgument, isOpen);
  }
  const result = answer(operation, behaviour, name, digest(b, '', [call, ...seen]), given);
  if (behaviour.library && side.role === 'target') return result;
  return result.map((lane) => withPoison(b, lane, undefinedArgument));
}

function runCallee(
  { b, side, context }: Operation,
  behaviour: Behaviour,
  event: Value,
  pointers: readonly { object: Value; tags: number }[],
): void {
  const { pair } = context.unit;
  const mark = context.hasLocals ? escapeCount(b, side) : undefined;
  const readable = pointers.filter(({ tags }) => !(tags & Tag.noRead));
  if (mark) for (const { object } of readable) escape(b, side, object);
  if (behaviour.other & READS) observeMemory(b, side, ALL_REACHABLE);
  for (const { object } of readable) {
    const unreached = behaviour.other & READS ? new ObjectRecord(b, side, object).has(Trait.private) : TRUE;
    // Both sides must observe as often, whatever the pointers are.
    observeMemory(b, side, b.select(unreached, new ObjectRecord(b, side, object).number, 1));
  }
  if (mark) forgetEscapes(b, side, mark);

  const writable = pointers.filter(({ tags }) => !(tags & Tag.noWrite));
  if (pair.calleesWrite && (behaviour.other & WRITES || writable.length > 0)) {
    b.when(input(b, side.setting, 'callee writes', 1, rare(2), event), () => {
      if (explains(side.setting)) explain(b, side.role, 'callee', [event], ([number]) => `writes memory (call ${number})`);
      if (behaviour.other & WRITES) overwriteReachable(b, side, event);
      for (const { object } of writable) overwriteObject(b, side, object, event);
    });
  }
  for (const { object } of pointers.filter(({ tags }) => !(tags & Tag.noCapture))) {
    if (mark) escape(b, side, object);
    handOn(b, side, object);
  }
  if (pair.calleesFree && behaviour.other & WRITES && !behaviour.has('nofree')) b.increment(freeingCalls[side.role]);
}

function callWithEffects(
  operation: Operation,
  behaviour: Behaviour,
  callee: LlvmFunction | undefined,
  identity: Value,
  onStack: Value,
  leave: Leave,
): Lanes {
  const { b, side, context, instruction } = operation;
  const name = callee?.name ?? '';
  const exact = (behaviour.other & behaviour.argument) === (READS | WRITES) || (behaviour.other | behaviour.argument) === 0;
  const pointerPromises = operation.operands.some((_, index) =>
    behaviour.parameter(index).some((attribute) => /^(initializes|byval)$/.test(attribute.name)),
  );
  approximatedIf(
    b,
    side,
    behaviour.varies || behaviour.library || !exact || pointerPromises || instruction.flags & Flag.musttail ? TRUE : FALSE,
    'this unknown call',
  );
  discardInitialised(operation, behaviour);
  const given = argumentsOf(operation, behaviour);
  const shape = digest(b, given.map(({ value }) => (value.object ? 'p' : value.bits.width)).join(), [constant(1, 0)]);
  // Inlining copies a caller's promises onto the calls that it brings in, and passes infer them for intrinsics.
  const inferred = side.role === 'target' && (context.unit.pair.source.functions.size > 1 || isIntrinsicName(name));
  const promises = inferred
    ? 0
    : promisesAt([instruction.call!.attributes, ...(callee ? [callee.attributes] : [])], operation.operands.length);
  const event = beginEvent(b, side, {
    callee: identity,
    shape,
    lenient: behaviour.library,
    promises: b.concat(onStack, constant(63, promises)),
  });
  const pointers = given.flatMap(({ value, address, tags }) => {
    if (address) return [{ object: passPointer(b, side, value, address, tags), tags }];
    passScalar(b, side, value);
    return [];
  });
  runCallee(operation, behaviour, event, pointers);

  const mayStop = (attribute: string, what: string, oneIn: number): Value =>
    behaviour.has(attribute) || behaviour.library ? FALSE : input(b, side.setting, what, 1, rare(oneIn), event);
  const unwinds = context.unit.pair.calleesUnwind ? mayStop('nounwind', 'callee unwinds', 8) : FALSE;
  const stops = b.any(unwinds, behaviour.has('noreturn') ? TRUE : FALSE, mayStop('willreturn', 'callee exits', 16));
  b.when(stops, () => {
    b.set(ending[side.role], b.select(unwinds, constant(2, Ending.unwinding), Ending.exited));
    if (explains(side.setting))
      explain(b, side.role, 'callee', [unwinds], ([flag]) => (flag === 0n ? 'never returns' : 'unwinds'));
    leave(TRUE);
  });
  return answer(operation, behaviour, name, event, given);
}

/** `address` names the callee of an indirect call. `onStack` is whether this is a tail call that is given the stack. */
export function callUnknown(
  operation: Operation,
  callee: LlvmFunction | undefined,
  address: Value,
  onStack: Value,
  leave: Leave,
): Lanes {
  const { b, side, context } = operation;
  if (side.policy.runsAlone) {
    undecidedIf(b, TRUE, `it calls @${callee?.name}, which has no body`);
    return scalarTypes(context, operation.instruction.type).map((scalar) =>
      poisonDatum(widthOf(context, scalar), scalar.kind === 'pointer' ? WILD : undefined),
    );
  }
  const behaviour = behaviourOf(context.unit.pair, callee);
  const written = behaviour.library ? lowerLibraryCall(operation, callee!) : undefined;
  if (written) return written;
  const identity = callee ? digest(b, callee.name, [constant(1, 0)]) : address;
  return behaviour.pure
    ? callPure(operation, behaviour, callee?.name ?? '', identity)
    : callWithEffects(operation, behaviour, callee, identity, onStack, leave);
}

export const landingPadRule: Rule = ({ b, side, context, instruction }) => {
  approximatedIf(b, side, TRUE, 'landingpad');
  const key = b.get(eventCount[side.role]);
  return inputValue(context, 'exception', instruction.type, () => anonymousObject(b, key), 'inputs', key);
};
