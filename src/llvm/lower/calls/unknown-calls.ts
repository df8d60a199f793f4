// Calls to functions with no body. What such a callee answers and does comes from the input.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { digest } from '../../../model/values/choice.ts';
import { type Datum, isUndefOrPoison, poisonDatum } from '../../../model/values/datum.ts';
import { eventCount } from '../../../model/calls/clock.ts';
import {
  beginEvent,
  calleesKeepAway,
  observeMemory,
  overwriteObject,
  overwriteReachable,
  passPointer,
  passScalar,
  asInSource,
  hiddenWrites,
  repeatsLastEvent,
  noteRepeatable,
} from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import { freeingCalls } from '../../../model/memory/access.ts';
import { escape, escapeCount, forgetEscapes, handOn } from '../../../model/memory/escapes.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { hasAny, isLocal, NUMBER_BITS, Tag, WILD } from '../../../model/memory/provenance.ts';
import { ALL_REACHABLE } from '../../../model/memory/visible.ts';
import { approximatedIf, arguablyUndefinedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import { findAttribute, Flag, type LlvmFunction } from '../../ir.ts';
import { lowerLibraryCall } from '../libc/index.ts';
import { READS, WRITES } from './attributes.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { type Behaviour, behaviourOf, MOST_ARGUMENTS_WITH_PROMISES, PROMISES_PER_ARGUMENT, promisesAt } from './promises.ts';
import { Deed, deedsOfCallee, isRuledOut, MEMORY_DEEDS, requireDeedsAllowed } from '../../../model/calls/deeds.ts';
import { passingOf } from './conventions.ts';
import type { Leave } from './function-promises.ts';
import { breaksPromise, isBeyondPromises } from './limits.ts';
import { answer, type Argument, argumentsOf, discardInitialised, stopIf } from './unknown-values.ts';
import { callPure } from './pure-calls.ts';

/** Whether the callee can reach the stack that a tail call has given up. */
export interface GivenUpFrame {
  /** Before the call. */
  readonly isReached: Value;
  isReachedNow(): Value;
}

const GIVES_STACK = 'gives its stack to a tail call';

/** Whether the callee does that to the object. The source's promises decide, and the target's must allow it. */
function usesArgument({ b, side, context }: Operation, isTrusted: boolean, object: Value, access: 'read' | 'write'): Value {
  if (isTrusted) return TRUE;
  const broken = breaksPromise(context, object, access);
  if (side.role === 'source') approximatedIf(b, side, broken, 'what callees may do');
  const isReadOnly = access === 'write' && side.policy.isForgiven ? hasAny(b, object, Tag.noWrite) : FALSE;
  const uses = asInSource(b, side, b.not(b.or(broken, isReadOnly)));
  undefinedIf(b, side, b.and(uses, broken), `lets a callee ${access} memory that its attributes rule out`);
  return uses;
}

const writesAt = ({ b, side }: Operation, event: Value): Value => input(b, side.setting, 'callee writes', 1, rare(2), event);

function runCallee(
  operation: Operation,
  isTrusted: boolean,
  deeds: Value,
  event: Value,
  pointers: readonly { object: Value; tags: number }[],
): void {
  const { b, side, context } = operation;
  const { pair } = context.unit;
  const [readsOther, writesOther] = [hasAny(b, deeds, Deed.readsOther), hasAny(b, deeds, Deed.writesOther)];
  const mark = context.hasLocals ? escapeCount(b, side) : undefined;
  const readable = pointers.filter(({ tags }) => !(tags & Tag.noRead));
  if (mark) for (const { object } of readable) escape(b, side, object);
  b.when(readsOther, () => observeMemory(b, side, ALL_REACHABLE));
  for (const { object } of readable) {
    const isApart = b.or(b.not(readsOther), new ObjectRecord(b, side, object).has(Trait.private));
    const unreached = b.and(usesArgument(operation, isTrusted, object, 'read'), isApart);
    // Both sides must observe as often, whatever the pointers are.
    observeMemory(b, side, b.select(unreached, new ObjectRecord(b, side, object).number, 1));
  }
  if (mark) forgetEscapes(b, side, mark);

  const writable = pointers.filter(({ tags }) => !(tags & Tag.noWrite));
  const written = writable.map(({ object }) => usesArgument(operation, isTrusted, object, 'write'));
  if (pair.calleesWriteArguments) {
    const writesAll = pair.calleesWrite ? writesOther : FALSE;
    b.when(b.and(b.any(writesAll, ...written), writesAt(operation, event)), () => {
      if (explains(side.setting)) explain(b, side.role, 'callee', [event], ([number]) => `writes memory (call ${number})`);
      b.when(writesAll, () => overwriteReachable(b, side, event));
      writable.forEach(({ object }, index) => b.when(written[index], () => overwriteObject(b, side, object, event)));
    });
  }
  for (const { object } of pointers.filter(({ tags }) => !(tags & Tag.noCapture))) {
    if (mark) escape(b, side, object);
    handOn(b, side, object);
  }
  if (pair.calleesFree) b.increment(freeingCalls[side.role], b.zext(b.and(writesOther, hasAny(b, deeds, Deed.frees)), 64));
  const writesHidden = b.andNot(hasAny(b, deeds, Deed.writesInaccessible), b.get(calleesKeepAway));
  if (!isTrusted) b.increment(hiddenWrites[side.role], b.zext(writesHidden, 64));
}

/** What the source has promised of a pointer's accesses, it has promised of the callee that it hands the pointer to. */
function inheritedPromises({ b, side, operands }: Operation): Value {
  const pointers = side.policy.isForgiven ? operands.slice(0, MOST_ARGUMENTS_WITH_PROMISES) : [];
  return pointers.reduce(
    (bits, lanes, index) => {
      if (lanes.length !== 1 || !lanes[0].object) return bits;
      const tags = b.lshr(b.and(lanes[0].object, Tag.noRead | Tag.noWrite), NUMBER_BITS);
      return b.or(bits, b.shl(b.zext(tags, 63), PROMISES_PER_ARGUMENT * index));
    },
    constant(63, 0),
  );
}

/** What the calls under way rule out for the source's pointer, the target may say of the pointer itself. */
function underLimits({ b, side, context }: Operation, pointer: Datum, { library }: Behaviour): Datum {
  if (!side.policy.isForgiven || library) return pointer;
  const isExempt = isBeyondPromises(context, pointer.object!);
  const tagFor = (access: 'read' | 'write', tag: number): Value =>
    b.select(b.or(isExempt, breaksPromise(context, pointer.object!, access)), constant(32, tag), 0);
  return { ...pointer, object: b.or(pointer.object!, b.or(tagFor('read', Tag.noRead), tagFor('write', Tag.noWrite))) };
}

function makeEvent(
  operation: Operation,
  behaviour: Behaviour,
  callee: LlvmFunction | undefined,
  identity: Value,
  frame: GivenUpFrame,
  given: readonly Argument[],
  leave: Leave,
): void {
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
  if (side.role === 'source') approximatedIf(b, side, isRuledOut(b, side, MEMORY_DEEDS & behaviour.deeds), 'what callees may do');
  const shape = digest(
    b,
    given.map(({ value }) => (value.object ? 'p' : value.bits.width)).join() + passingOf(operation, callee),
    [constant(1, 0)],
  );
  // Inlining copies a caller's promises onto the calls that it brings in, and passes infer them for intrinsics.
  const inferred = side.role === 'target' && (context.unit.pair.source.functions.size > 1 || isIntrinsicName(name));
  const lists = [instruction.call!.attributes, ...(callee ? [callee.attributes] : [])];
  const promises = inferred ? 0 : promisesAt(lists, operation.operands.length, side.role === 'source');
  const onStack = frame.isReached;
  const event = beginEvent(b, side, {
    callee: identity,
    shape,
    lenient: behaviour.library,
    promises: b.concat(onStack, b.or(constant(63, promises), inheritedPromises(operation))),
  });
  const pointers = given.flatMap(({ value, address, tags }) => {
    if (address) return [{ object: passPointer(b, side, underLimits(operation, value, behaviour), address, tags), tags }];
    passScalar(b, side, value);
    return [];
  });
  const site = findAttribute(instruction.call!.attributes.function, 'nounwind') ? Deed.unwinds : 0;
  const deeds = asInSource(b, side, deedsOfCallee(b, side, behaviour.deeds & ~site));
  // LLVM knows more of these than their attributes say.
  const isTrusted = behaviour.library || isIntrinsicName(name);
  if (side.role === 'target' && !isTrusted) requireDeedsAllowed(b, side, deeds);
  arguablyUndefinedIf(b, side, b.andNot(onStack, b.get(calleesKeepAway)), GIVES_STACK);
  runCallee(operation, isTrusted, deeds, event, pointers);
  // Only now is it known what the callee finds by following pointers.
  const mindsFrame = side.role === 'source' ? side.policy.scrutinises : side.policy.isAccused && !isTrusted;
  if (mindsFrame) undefinedIf(b, side, b.andNot(frame.isReachedNow(), onStack), GIVES_STACK);

  const stops = (deed: number, what: string, oneIn: number): Value =>
    behaviour.deeds & deed ? b.and(hasAny(b, deeds, deed), input(b, side.setting, what, 1, rare(oneIn), event)) : FALSE;
  const unwinds = stops(Deed.unwinds, 'callee unwinds', 8);
  stopIf(operation, unwinds, behaviour.has('noreturn') ? TRUE : stops(Deed.neverReturns, 'callee exits', 16), leave);
}

function callWithEffects(
  operation: Operation,
  behaviour: Behaviour,
  callee: LlvmFunction | undefined,
  identity: Value,
  frame: GivenUpFrame,
  leave: Leave,
): Lanes {
  const { b, side } = operation;
  discardInitialised(operation, behaviour);
  const given = argumentsOf(operation, behaviour);
  const make = (): void => makeEvent(operation, behaviour, callee, identity, frame, given, leave);
  if (behaviour.repeatable) {
    approximatedIf(b, side, TRUE, 'a call to an unknown function that cannot read what it writes');
    const isOpen = b.any(...given.map(({ value }) => isUndefOrPoison(b, value)));
    if (side.role === 'source') undecidedIf(b, isOpen, 'a call has no clear counterpart');
    const call = digest(b, '', [identity, ...given.map(({ value }) => value.bits)]);
    const repeats = b.andNot(repeatsLastEvent(b, side, call), isOpen);
    // What is one local on this side may be a new one for each call on the other.
    const getsLocal = b.any(...given.map(({ value: { object } }) => (object ? isLocal(b, object) : FALSE)));
    undecidedIf(b, b.and(repeats, getsLocal), 'a call has no clear counterpart');
    // Clearing the bytes that it initialises has undone what the call before wrote there.
    if (operation.operands.some((_, index) => findAttribute(behaviour.parameter(index), 'initializes')))
      undecidedIf(b, b.and(repeats, writesAt(operation, b.get(eventCount[side.role]))), 'a call has no clear counterpart');
    b.when(b.not(repeats), make);
    noteRepeatable(b, side, call);
  } else make();
  return answer(operation, behaviour, callee?.name ?? '', b.get(eventCount[side.role]), given);
}

/** `address` names the callee of an indirect call. */
export function callUnknown(
  operation: Operation,
  callee: LlvmFunction | undefined,
  address: Value,
  frame: GivenUpFrame,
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
    ? callPure(operation, behaviour, callee, identity, leave)
    : callWithEffects(operation, behaviour, callee, identity, frame, leave);
}
