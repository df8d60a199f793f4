// Calls: attributes around them, and the choice between a body, a rule and an unknown callee.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import { Block, type Value } from '../../../core/language/program.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { ending } from '../../../model/calls/events.ts';
import { meetOutsidePointers } from '../../../model/calls/frames.ts';
import { approximatedIf, arguablyUndefinedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import type { Side } from '../../../model/setting.ts';
import { intrinsicNamed } from '../../catalogue/index.ts';
import { type Attribute, type CallSite, FAST_MATH, findAttribute, type LlvmFunction, type Operand } from '../../ir.ts';
import { directCallee } from '../../module.ts';
import type { Type } from '../../types.ts';
import { applyAttributes, applyToResult, isExtent, metadataAsAttributes } from './attributes.ts';
import { ATTACHED_CALL, attachedCallOf } from './attached-call.ts';
import { asBrokerSees } from './brokers.ts';
import { calleeKind, ruleForCallee } from './callees.ts';
import { requireSamePassing } from './conventions.ts';
import { callUnderPromises, type Leave } from './function-promises.ts';
import { applyResultPromises, markForResult } from './results.ts';
import { keepCall } from './kept-calls.ts';
import { applyFastMath } from '../instructions/floats.ts';
import { Carrier, scalarTypes, widthOf } from '../values/lanes.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { callWithCopies } from '../promises/by-value.ts';
import { callWithValuePromises, reachesGivenUpFrame } from '../promises/calls.ts';
import { requireNoNewPoisonOfCall } from '../promises/defined-result.ts';
import { isUnlistedCallee } from '../promises/listed-callees.ts';
import { spaceOf } from '../instructions/pointers.ts';
import { nullIsValidIn } from '../values/provenance.ts';
import { doubtAllocator } from '../promises/allocators.ts';
import { callUnknown } from './unknown-calls.ts';
import { holdsBytes } from '../../types.ts';

type Evaluate = (operand: Operand) => Lanes;

function matches(context: Context, { type }: CallSite, callee: LlvmFunction): boolean {
  const shape = (of: Type): string =>
    scalarTypes(context, of)
      .map((scalar) => scalar.kind + widthOf(context, scalar))
      .join();
  const isAlike = (one: Type, other: Type): boolean => one === other || shape(one) === shape(other);
  return (
    type.variadic === callee.variadic &&
    type.parameters.length === callee.parameters.length &&
    isAlike(type.result, callee.result) &&
    type.parameters.every((parameter, index) => isAlike(parameter, callee.parameters[index].type))
  );
}

function callDefined({ b, side, context, operands }: Operation, callee: LlvmFunction, leave: Leave): Lanes {
  approximatedIf(b, side, /^(weak|linkonce)$/.test(callee.linkage) ? TRUE : FALSE, 'a callee that the linker may replace');
  const parameters = new Carrier(
    context,
    callee.parameters.map(({ type }) => type),
  );
  const results = b.call(
    context.unit.coreFunction(callee),
    ...parameters.pack(b, operands.slice(0, callee.parameters.length).flat(), side),
  );
  if (context.unit.pair.mayStop) leave(b.ne(b.get(ending[side.role]), 0));
  return new Carrier(context, [callee.result]).unpack(results);
}

const joined = (first: readonly Attribute[] = [], second: readonly Attribute[] = []): readonly Attribute[] =>
  first.length === 0 ? second : [...first, ...second];

/** To a strict side, a call's `dereferenceable` is met before its callee's attributes make poison. `all` starts with `site`. */
function inTurn({ policy }: Side, all: readonly Attribute[], site: readonly Attribute[] = []): (readonly Attribute[])[] {
  const isSplit = policy.isAccused && site.some(isExtent) && !all.some(({ name }) => name === 'noundef' || name === 'byval');
  return isSplit ? [site, all.slice(site.length)] : [all];
}

/** What a callee calls dereferenceable is not null unless it allows that itself, whatever its caller allows. */
function withImplied(context: Context, callee: LlvmFunction | undefined, own: readonly Attribute[]): readonly Attribute[] {
  const isImplied =
    context.side.policy.isForgiven &&
    findAttribute(own, 'dereferenceable') &&
    nullIsValidIn(context, 0) &&
    !nullIsValidIn({ fn: callee! }, 0);
  return isImplied ? [{ name: 'nonnull' }, ...own] : own;
}

function callOne(original: Operation, callee: LlvmFunction | undefined, address: Value, evaluate: Evaluate, leave: Leave): Lanes {
  const { b, side, context, instruction } = original;
  const call = instruction.call!;
  const kind = callee ? calleeKind(callee) : 'unknown';
  const hasOtherConvention = callee !== undefined && (call.convention ?? 'ccc') !== (callee.convention ?? 'ccc');
  // LLVM does not hold a mere declaration to its convention.
  if (kind === 'unknown' && hasOtherConvention) arguablyUndefinedIf(b, side, TRUE, 'calls a function with the wrong convention');
  const conventionsDiffer = kind === 'defined' && hasOtherConvention;
  if (callee && (conventionsDiffer || !matches(context, call, callee))) {
    // What a call of another type does depends on the machine.
    approximatedIf(b, side, conventionsDiffer ? FALSE : TRUE, 'a call through another function type');
    undefinedIf(b, side, TRUE, 'calls a function through the wrong type or convention');
    return new Carrier(context, [instruction.type]).unpack(new Carrier(context, [instruction.type]).zeros());
  }
  // A body applies its own attributes. But LLVM also reads them as the call's, so that one's `noundef` covers the other's poison.
  const declared = kind === 'defined' ? undefined : callee?.attributes;
  const withDeclared = (site: readonly Attribute[] = [], own: readonly Attribute[] = []): readonly Attribute[] =>
    declared || (side.policy.mayDoMore && site.length > 0) ? joined(site, withImplied(context, callee, own)) : site;
  const parameterAttributes = original.operands.map((_, index) =>
    withDeclared(call.attributes.parameters[index], callee?.attributes.parameters[index]),
  );
  // LLVM relies on a `dereferenceable` parameter throughout a body, and the attributor carries it from call to call.
  const lasts = side.policy.isForgiven && (kind === 'unknown' ? 'as a promise' : true);
  const operands = original.operands.map((lanes, index) =>
    inTurn(side, parameterAttributes[index], call.attributes.parameters[index]).reduce(
      (value, list) => applyAttributes(context, instruction.operands[index].type, value, list, lasts),
      lanes,
    ),
  );
  const written = { ...original, operands, fastMath: { applied: false } };
  const operation = callee && kind === 'unknown' ? asBrokerSees(written, callee) : written;
  const intrinsic = callee && intrinsicNamed(callee.name);
  if (intrinsic?.effect === 'assumes') return intrinsic.rule!({ ...operation, evaluate });
  const bundle = call.bundles.find(({ tag }) => tag !== 'convergencectrl' && tag !== ATTACHED_CALL);
  if (bundle) throw new Unsupported(`the operand bundle "${bundle.tag}"`);

  const rule = callee && ruleForCallee(callee);
  if (intrinsic && [call.type.result, ...call.type.parameters].some(holdsBytes))
    throw new Unsupported(`intrinsic ${callee.name}`);
  const isUnknown = kind === 'unknown' || kind === 'ending';
  const isReachedNow = (): Value => reachesGivenUpFrame(operation, callee, parameterAttributes, evaluate);
  const frame = { isReached: isUnknown ? isReachedNow() : FALSE, isReachedNow };
  approximatedIf(b, side, frame.isReached, 'a tail call');

  if (kind === 'defined') requireSamePassing(operation, callee!);
  else if (callee) keepCall(operation, callee);
  doubtAllocator(operation, callee);
  const older = markForResult(operation, callee);
  const run = (lent: Operation, stop: Leave): Lanes => {
    if (kind === 'defined') return callDefined(lent, callee!, stop);
    const computed =
      context.host.call?.(lent, callee, address) ?? (callee && context.host.external?.(callee.name, lent, stop)) ?? rule?.(lent);
    if (!computed && kind === 'computed') throw new Unsupported(`intrinsic ${callee!.name}`);
    return computed ?? callUnknown(lent, callee, address, frame, stop);
  };
  const runPromising = (passed: Operation, leaveCall: Leave): Lanes =>
    callUnderPromises(passed, callee, leaveCall, (stop) =>
      callWithValuePromises(passed, { callee, isUnknown, evaluate, leave: stop }, run),
    );
  let result = kind === 'defined' ? callWithCopies(operation, callee!, leave, runPromising) : runPromising(operation, leave);
  if (isUnknown) meetOutsidePointers(b, side, result);
  if (!rule) result = applyResultPromises(operation, callee, result, older);
  requireNoNewPoisonOfCall(operation, callee, result);

  if (findAttribute(joined(call.attributes.function, declared?.function), 'noreturn'))
    undefinedIf(b, side, TRUE, 'returns from a noreturn call');
  if (instruction.flags & FAST_MATH && !written.fastMath.applied) result = applyFastMath(operation, result);
  if (instruction.metadata) result = applyToResult(context, instruction.type, result, metadataAsAttributes(context, instruction));
  const promised = withDeclared(call.attributes.result, callee?.attributes.result);
  // The body has checked these while its own locals were still there, and a pass may copy them to the call.
  const extents = side.policy.isForgiven && promised.length === 0 ? callee?.attributes.result.filter(isExtent) : undefined;
  return applyToResult(context, instruction.type, result, extents ?? promised);
}

function callWritten(operation: Operation, evaluate: Evaluate, leave: Leave): Lanes {
  const { b, side, context, instruction } = operation;
  const { unit, module } = context;
  const direct = directCallee(module, instruction.call!);
  if (direct) undefinedIf(b, side, unit.globals.isAbsent(b, side, direct.name), 'calls a weak function that no module defines');
  if (direct) return callOne(operation, direct, constant(64, 0), evaluate, leave);

  const [pointer] = evaluate(instruction.call!.callee);
  const isNull = b.eq(pointer.bits, 0);
  if (!side.policy.runsAlone && nullIsValidIn(context, spaceOf(instruction.call!.callee.type)))
    undecidedIf(b, b.andNot(isNull, isUndefOrPoison(b, pointer)), 'a function may lie at null');
  undefinedIf(b, side, b.or(isUndefOrPoison(b, pointer), isNull), 'calls a null, poison or undef pointer');
  approximatedIf(b, side, instruction.metadata?.has('callees') ? TRUE : FALSE, '!callees');
  const carrier = new Carrier(context, [instruction.type]);
  const variables = carrier.variables(b);
  const done = new Block();
  const finish = (callee?: LlvmFunction): void => {
    carrier
      .pack(b, callOne(operation, callee, b.zext(pointer.bits, 64), evaluate, leave), side)
      .forEach((value, index) => b.set(variables[index], value));
    b.jump(done);
  };
  b.region(done, () => {
    for (const name of unit.globals.functionNames) {
      const callee = module.functions.get(name);
      const isIt = b.eq(b.zext(pointer.bits, 64), b.zext(unit.globals.addressOf(b, side, name), 64));
      if (isUnlistedCallee(module, instruction, name))
        undefinedIf(b, side, isIt, 'calls a function that is not among its !callees');
      b.when(isIt, () =>
        callee && (callee.blocks.length === 0 || unit.survey.functions.has(callee))
          ? finish(callee)
          : undecidedIf(b, TRUE, 'a callee is missing on one side'),
      );
    }
    if (side.policy.runsAlone) undefinedIf(b, side, TRUE, 'calls a pointer that is no function');
    else {
      // LLVM may know every function that such a pointer can be, and we do not.
      undecidedIf(
        b,
        side.role === 'source' && instruction.metadata?.has('callees') ? TRUE : FALSE,
        'an indirect call goes to none of its !callees',
      );
      finish();
    }
  });
  return carrier.unpack(variables.map((variable) => b.get(variable)));
}

export function lowerCall(operation: Operation, evaluate: Evaluate, leave: Leave): Lanes {
  const result = callWritten(operation, evaluate, leave);
  const instruction = attachedCallOf(operation.context.module, operation.instruction);
  if (instruction) callWritten({ ...operation, instruction, operands: instruction.operands.map(() => result) }, evaluate, leave);
  return result;
}
