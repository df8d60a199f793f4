// Calls to unknown functions that write nothing but their arguments. LLVM may merge, move and drop them, so they are no events.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Table, Value } from '../../../core/language/program.ts';
import { digest } from '../../../model/values/choice.ts';
import { datum, isUndefOrPoison, withPoison } from '../../../model/values/datum.ts';
import { hiddenWrites } from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { input, rare, UNIFORM } from '../../../model/values/inputs.ts';
import { loadBytes } from '../../../model/memory/access.ts';
import { ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { isKind, isLocal, Kind, Tag } from '../../../model/memory/provenance.ts';
import { Mark, worldStamp } from '../../../model/memory/words.ts';
import { approximatedIf, mismatch, Reason, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { isIntrinsicName } from '../../catalogue/names.ts';
import type { LlvmFunction } from '../../ir.ts';
import { intType } from '../../types.ts';
import { takesCopies } from '../promises/by-value.ts';
import { READS } from './attributes.ts';
import { storeValue } from '../values/memory.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { addressOf } from '../instructions/pointers.ts';
import { type Behaviour, isKnownByName } from './promises.ts';
import { Deed, deedsOfCallee, requireDeedsAllowed } from '../../../model/calls/deeds.ts';
import { passingOf } from './conventions.ts';
import type { Leave } from './function-promises.ts';
import { answer, type Argument, argumentsOf, discardInitialised, returnedArgument, stopIf } from './unknown-values.ts';

const PURE_CALLS: Table = { name: 'pure calls of the source', fields: 2 };
const [MADE, NOT_DONE] = [0, 1];
/** Apart from the calls, since a solver can make a digest come out as any key. */
const GIVEN_UNDEFINED: Table = { name: 'pure callees that the source gave an undefined argument', fields: 1 };

const NO_COUNTERPART = 'a call has no clear counterpart';
const MOST_GLOBALS_READ = 4;

/** The first bytes of the variables that a callee can name on both sides. */
function globalsToRead({ b, context }: Operation): Argument[] {
  const { source, target } = context.unit.pair;
  const isShared = (name: string): boolean =>
    [source, target].every(({ module }) => {
      const variable = module.globals.get(name);
      return variable?.linkage === 'external' && !variable.constant && variable.space === 0;
    });
  return [...source.globals]
    .filter(({ name }) => isShared(name))
    .slice(0, MOST_GLOBALS_READ)
    .map(({ name }) => {
      const value = context.unit.pointerTo(context, name);
      return { value, address: addressOf(b, 0, value.bits), tags: 0 };
    });
}

/** Equal for the calls that a callee cannot tell apart by their arguments. */
function digestOf(operation: Operation, callee: LlvmFunction | undefined, identity: Value, given: readonly Argument[]): Value {
  const { b, side } = operation;
  // The two sides may have other locals and constant globals, so their addresses do not tell calls apart.
  const isMovable = (object: Value): Value =>
    b.or(
      isLocal(b, object),
      b.and(isKind(b, object, Kind.global), new ObjectRecord(b, side, object).has(Trait.static | Trait.constant)),
    );
  const stable = ({ value: { bits, object }, showsAddress }: Argument): Value =>
    object ? b.select(showsAddress ? isMovable(object) : TRUE, constant(bits.width, 0), bits) : bits;
  return digest(b, passingOf(operation, callee), [identity, ...given.map(stable)]);
}

/** The source notes what its promises left the callee free to do, and the target's must leave it as free. */
function compareDeeds({ b, side }: Operation, behaviour: Behaviour, call: Value): void {
  const notDone = b.read(PURE_CALLS, call, NOT_DONE);
  if (side.role === 'target') requireDeedsAllowed(b, side, b.zext(b.not(notDone), 32));
  else b.write(PURE_CALLS, call, NOT_DONE, b.or(notDone, b.not(b.zext(deedsOfCallee(b, side, behaviour.deeds), 64))));
}

const GIVEN_LOCAL: Table = { name: 'pure callees that the source gave a local', fields: 1 };

/** The inliner leaves out the `byval` copy of a function that writes nothing, as if no callee could tell by the address. */
function doubtDroppedCopy({ b, side, context }: Operation, identity: Value, given: readonly Argument[], isMissing: Value): void {
  const { functions, entry } = context.unit.pair.source;
  if (![...functions].some((fn) => fn !== entry && takesCopies(fn))) return;
  if (side.role === 'target') return undecidedIf(b, b.and(isMissing, b.ne(b.read(GIVEN_LOCAL, identity), 0)), NO_COUNTERPART);
  b.when(b.any(...given.map(({ value: { object } }) => (object ? isLocal(b, object) : FALSE))), () =>
    b.write(GIVEN_LOCAL, identity, 0, 1),
  );
}

/** Whether it unwinds, and whether it never returns. LLVM takes a callee that must progress and writes nothing to return. */
function waysToStop({ b, side }: Operation, behaviour: Behaviour, call: Value): Value[] {
  const mayUnwind = !(behaviour.neverDoes & Deed.unwinds);
  const mayExit = !(behaviour.neverDoes & (Deed.neverReturns | Deed.stalls));
  return [
    mayUnwind ? input(b, side.setting, 'pure callee unwinds', 1, rare(8), call) : FALSE,
    mayExit ? input(b, side.setting, 'pure callee exits', 1, rare(16), call) : FALSE,
  ];
}

/** One byte, a little way behind each pointer that the callee may write through. */
function writeArguments(operation: Operation, identity: Value, given: readonly Argument[], key: Value, isOpen: Value): void {
  const { b, side, context } = operation;
  given.forEach(({ value, address, tags }, index) => {
    if (!address || tags & Tag.noWrite || !context.unit.pair.calleesWriteArguments) return;
    const position = constant(64, index);
    b.when(input(b, side.setting, 'pure callee writes', 1, rare(2), identity, position), () => {
      undefinedIf(b, side, isUndefOrPoison(b, value), 'has a callee write through a poison or undef pointer');
      const offset = b.zext(input(b, side.setting, 'pure callee writes at', 4, rare(2), identity, position), 64);
      const byte = withPoison(b, datum(input(b, side.setting, 'byte written', 8, UNIFORM, key, position)), isOpen);
      if (explains(side.setting)) explain(b, side.role, 'callee', [offset], ([at]) => `writes byte ${at} of an argument`);
      storeValue(context, { object: value.object!, address: b.add(address, offset) }, intType(8), [byte]);
    });
  });
}

/** The answer is a function of the arguments, and poison if one is undefined, so a refining call gets a refining answer. */
export function callPure(
  operation: Operation,
  behaviour: Behaviour,
  callee: LlvmFunction | undefined,
  identity: Value,
  leave: Leave,
): Lanes {
  const { b, side } = operation;
  const name = callee?.name ?? '';
  approximatedIf(b, side, TRUE, 'a call to an unknown function without effects');
  discardInitialised(operation, behaviour);
  const given = argumentsOf(operation, behaviour);
  let undefinedArgument = b.any(...given.map(({ value }) => isUndefOrPoison(b, value)));
  const call = digestOf(operation, callee, identity, given);

  if (side.role === 'source') {
    b.when(undefinedArgument, () => b.write(GIVEN_UNDEFINED, identity, 0, 1));
    b.when(b.not(undefinedArgument), () => b.write(PURE_CALLS, call, MADE, 1));
  }
  const madeAlike = b.ne(b.read(PURE_CALLS, call, MADE), 0);
  const isDefinedCall = b.andNot(madeAlike, undefinedArgument);
  const mayRefine = side.role === 'target' ? b.ne(b.read(GIVEN_UNDEFINED, identity), 0) : FALSE;
  const isHarmless = behaviour.has('speculatable') || behaviour.library;
  if (!isHarmless && !isIntrinsicName(name)) {
    const missing = side.role === 'target' ? b.not(b.or(isDefinedCall, mayRefine)) : FALSE;
    doubtDroppedCopy(operation, identity, given, missing);
    b.trapIf(missing, mismatch(Reason.moreDefined, 'makes a call that the source does not make'));
    const [unwinds, exits] = waysToStop(operation, behaviour, call).map((stops) => b.and(stops, isDefinedCall));
    undecidedIf(b, b.and(b.or(unwinds, exits), mayRefine), NO_COUNTERPART);
    if (!isKnownByName(name)) b.when(b.andNot(isDefinedCall, mayRefine), () => compareDeeds(operation, behaviour, call));
    stopIf(operation, unwinds, exits, leave);
  }

  // The answer to any other call of the target is one that the source had as poison, or did not need.
  const seen = behaviour.other & READS ? [b.get(worldStamp[side.role])] : [];
  if (behaviour.inaccessible & READS && !isKnownByName(name)) seen.push(b.get(hiddenWrites[side.role]));
  const readable = behaviour.other & READS && !isKnownByName(name) ? [...given, ...globalsToRead(operation)] : given;
  for (const [index, { value, address, tags }] of (isHarmless ? [] : readable).entries()) {
    if (!address || tags & Tag.noRead) continue;
    const reads = input(b, side.setting, 'callee reads', 1, rare(2), identity, constant(64, index));
    const peeks = b.all(reads, b.not(undefinedArgument), madeAlike);
    undecidedIf(b, b.and(peeks, mayRefine), NO_COUNTERPART);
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
  const key = digest(b, '', [call, ...seen]);
  if (!isHarmless && !isIntrinsicName(name)) writeArguments(operation, identity, given, key, undefinedArgument);
  const result = answer(operation, behaviour, name, key, given);
  if ((behaviour.library && side.role === 'target') || returnedArgument(operation, behaviour) >= 0) return result;
  return result.map((lane) => withPoison(b, lane, undefinedArgument));
}
