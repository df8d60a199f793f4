// What a call site promises of its values: the attributes of its arguments, its alias metadata and `tail`.
import type { Leave } from '../calls/function-promises.ts';
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { calleesKeepAway, hiddenWrites, readingCalls } from '../../../model/calls/events.ts';
import { freeingCalls } from '../../../model/memory/access.ts';
import { checkClaimsAmongCallees, checkClaimsOnCallee, unfitCalleeIf } from '../../../model/memory/claims.ts';
import { forEachEscaped } from '../../../model/memory/escapes.ts';
import { followsLoans, forEachLoan, Term, termsOf } from '../../../model/memory/loans.ts';
import { freedTrait, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { hasAny, isKind, Kind, Tag, withoutTags } from '../../../model/memory/provenance.ts';
import { stampOf, worldStamp } from '../../../model/memory/words.ts';
import { approximatedIf, arguablyUndefinedIf } from '../../../model/outcomes.ts';
import { type Attribute, findAttribute, Flag, type LlvmFunction, type Operand } from '../../ir.ts';
import { type Behaviour, behaviourOf } from '../calls/promises.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { Lending } from './lending.ts';
import { applyReturned } from './returned.ts';

type Evaluate = (operand: Operand) => Lanes;

function isTailCall({ side, context, instruction }: Operation): boolean {
  const hasFrame = context.hasLocals || context.fn.attributes.parameters.some((list) => findAttribute(list, 'byval'));
  return (instruction.flags & (Flag.tail | Flag.musttail)) !== 0 && hasFrame && !side.policy.runsAlone;
}

/** The objects of the caller's `byval` parameters, and of the allocas that it has surely made by now. */
function frameOf({ context: { fn }, instruction }: Operation, evaluate: Evaluate): Value[] {
  const { instructions } = fn.blocks[0];
  const earlier = instructions.includes(instruction) ? instructions.slice(0, instructions.indexOf(instruction)) : instructions;
  return [
    ...fn.parameters.filter((_, index) => findAttribute(fn.attributes.parameters[index], 'byval')),
    ...earlier.filter(({ opcode }) => opcode === 'alloca'),
  ].flatMap(({ name = '', type }) => evaluate({ kind: 'local', name, type })[0]?.object ?? []);
}

/** A tail call promises that its callee does not use the caller's frame. Returns what lifts the bar. */
function barFrame(operation: Operation, evaluate: Evaluate): () => void {
  const { b, side, context } = operation;
  const hasLaterAllocas = context.fn.blocks
    .slice(1)
    .some(({ instructions }) => instructions.some(({ opcode }) => opcode === 'alloca'));
  if (side.role === 'target' && hasLaterAllocas) approximatedIf(b, side, TRUE, 'a tail call');
  const objects = frameOf(operation, evaluate);
  for (const object of objects) new ObjectRecord(b, side, object).add(Trait.barred);
  return () => objects.forEach((object) => new ObjectRecord(b, side, object).remove(Trait.barred));
}

/** Whether an unknown callee can reach a frame that a tail call has given up: by an argument, or because it has escaped. */
export function reachesGivenUpFrame(
  operation: Operation,
  callee: LlvmFunction | undefined,
  attributes: readonly (readonly Attribute[])[],
  evaluate: Evaluate,
): Value {
  const { b, side, context, operands } = operation;
  const isTail = isTailCall(operation);
  const { survey } = context.unit;
  // In a recursive call, the stack also holds the frames of the calls around it, which are not given up.
  const inEntry = context.fn === survey.entry && !survey.mayRecurse(context.fn);
  if (side.policy.runsAlone || (!isTail && inEntry)) return FALSE;
  const frame = isTail ? frameOf(operation, evaluate) : [];
  // The dead local of an earlier callee is no part of the frame.
  const isLiveStack = (object: Value): Value =>
    b.andNot(isKind(b, object, Kind.stack), new ObjectRecord(b, side, object).has(freedTrait(side)));
  const isGivenUp = (object: Value): Value =>
    b.any(
      isTail && inEntry ? isLiveStack(object) : new ObjectRecord(b, side, object).has(Trait.barred),
      ...frame.map((own) => b.eq(withoutTags(b, own), withoutTags(b, object))),
    );
  const used = operands.filter((_, index) => !attributes[index].some(({ name }) => name === 'byval' || name === 'readnone'));
  const reaches = b.variable(
    1,
    b.any(...used.flat().map(({ object, poison }) => (object ? b.andNot(isGivenUp(object), poison) : FALSE))),
  );
  if (context.hasLocals && behaviourOf(context.unit.pair, callee).other !== 0) {
    forEachEscaped(b, side, (object) =>
      b.when(b.andNot(isGivenUp(object.number), object.has(freedTrait(side) | Trait.dormant)), () => b.set(reaches, TRUE)),
    );
  }
  return b.get(reaches);
}

/** What no input can show of an unknown callee, but would break the loan of a pointer that it is given. */
function doubtHandOver({ b, side }: Operation, object: Value, tags: number): void {
  const unkept = tags & Tag.noRead ? 0 : Term.noRead | Term.writeOnly;
  forEachLoan(b, side, object, (loan) => {
    const mayCapture = tags & Tag.noCapture ? FALSE : b.andNot(b.ne(loan.get('laterTerms'), 0), loan.has(Term.ended));
    const isDoubtful = b.any(loan.has(unkept), mayCapture, b.ne(loan.get('pendingBits'), 0));
    arguablyUndefinedIf(b, side, isDoubtful, 'hands a callee a pointer that it may use against a promise');
  });
}

/** Call this before an unknown callee runs. Returns what holds its deeds against the loans and claims in force. */
function watchUnknownCallee(operation: Operation, behaviour: Behaviour): () => void {
  const { b, side, operands } = operation;
  const pointers = operands.flatMap((lanes, index) =>
    findAttribute(behaviour.parameter(index), 'byval') ? [] : lanes.flatMap(({ object }) => (object ? [{ object, index }] : [])),
  );
  const stamps = (): Value[] => [
    b.get(worldStamp[side.role]),
    b.get(readingCalls[side.role]),
    b.get(freeingCalls[side.role]),
    b.get(hiddenWrites[side.role]),
    ...pointers.map(({ object }) => stampOf(b, side, new ObjectRecord(b, side, object))),
  ];
  const before = stamps();
  return () => {
    const [wroteAll, readAll, mayHaveFreed, wroteHidden, ...wrote] = stamps().map((stamp, index) => b.ne(stamp, before[index]));
    pointers.forEach(({ object, index }, place) => {
      const tags = behaviour.tags(index);
      if (side.policy.isForgiven && side.policy.scrutinises) doubtHandOver(operation, object, tags);
      // A callee that reads what it has only to write does so through another pointer.
      const readsAround = side.policy.isForgiven && tags & Tag.noRead ? readAll : FALSE;
      const kept = constant(64, tags & Tag.noCapture ? 0 : Term.kept);
      const terms = termsOf(b, side, object, b.select(readsAround, kept, b.or(kept, Term.shared)));
      const record = new ObjectRecord(b, side, object);
      // The source's promises decide what the callee does, even those that the target has dropped.
      const isSpared = side.role === 'target' ? record.has(Trait.handedOverToRead) : FALSE;
      const cannotWrite = b.or(isSpared, hasAny(b, object, Tag.noWrite));
      const writes = tags & Tag.noWrite ? FALSE : b.andNot(wrote[place], cannotWrite);
      unfitCalleeIf(b, side, b.and(writes, hasAny(b, terms, Term.noWrite)), 'lets a callee write what it promised not to');
      // To free is to write.
      const isSafe = tags & Tag.noWrite || findAttribute(behaviour.parameter(index), 'nofree');
      const isReadOnly = b.or(cannotWrite, hasAny(b, terms, Term.noWrite));
      if (side.role === 'source') b.when(isReadOnly, () => record.add(Trait.handedOverToRead));
      const frees = isSafe ? FALSE : b.all(mayHaveFreed, isKind(b, object, Kind.input), b.not(isReadOnly));
      unfitCalleeIf(b, side, b.and(frees, hasAny(b, terms, Term.noFree)), 'lets a callee free what it promised not to');
    });
    // A pass may have relied on the callee's keeping away from what the arguments point to, too.
    const counted = side.policy.isForgiven && side.policy.scrutinises ? pointers : [];
    const writes = b.any(wroteAll, ...counted.map((_, place) => wrote[place]));
    const readsArgument = counted.some(({ index }) => !(behaviour.tags(index) & Tag.noRead));
    checkClaimsOnCallee(b, side, b.any(writes, readAll, readsArgument ? b.not(b.get(calleesKeepAway)) : FALSE), writes);
    if (
      side.policy.isForgiven &&
      side.policy.scrutinises &&
      (behaviour.argument | behaviour.other | behaviour.inaccessible) !== 0
    )
      checkClaimsAmongCallees(b, side, b.or(writes, wroteHidden));
  };
}

/** The attributor marks a `byval` argument with what the call does to the original, whatever becomes of the copy. */
function lentAtSite({ side, instruction }: Operation): readonly (readonly Attribute[])[] {
  return instruction.call!.attributes.parameters.map((list) =>
    side.policy.isAccused && findAttribute(list, 'byval') ? [] : list,
  );
}

export interface PromisingCall {
  readonly callee: LlvmFunction | undefined;
  readonly isUnknown: boolean;
  readonly evaluate: Evaluate;
  readonly leave: Leave;
}

/** Runs a call under the promises of its site. */
export function callWithValuePromises(
  operation: Operation,
  { callee, isUnknown, evaluate, leave }: PromisingCall,
  run: (operation: Operation, leave: Leave) => Lanes,
): Lanes {
  const { b, side, context, instruction, operands } = operation;
  const { unit } = context;
  const { attributes } = instruction.call!;
  const mayAccess = callee?.blocks.length || operands.some((lanes) => lanes.some(({ object }) => object));
  const endClaims = unit.aliasMetadata?.beginClaims(operation);
  const liftBar = !isUnknown && mayAccess && isTailCall(operation) ? barFrame(operation, evaluate) : undefined;
  const behaviour = isUnknown && !side.policy.runsAlone ? behaviourOf(unit.pair, callee) : undefined;
  const judgeCallee = behaviour && unit.isWatched && followsLoans(side) ? watchUnknownCallee(operation, behaviour) : undefined;
  // What is said of an unknown callee's parameters is part of its behaviour.
  const lending = new Lending(context, operands, instruction.operands, isUnknown ? [] : lentAtSite(operation));
  const end = (result?: Lanes): Lanes => {
    judgeCallee?.();
    const kept = lending.end(result);
    liftBar?.();
    endClaims?.();
    return kept;
  };
  const result = run(lending.values === operands ? operation : { ...operation, operands: lending.values }, (stopped) =>
    b.when(stopped, () => {
      end();
      leave(TRUE);
    }),
  );
  return end(behaviour?.library ? result : applyReturned(context, attributes, lending.values, result, TRUE));
}
