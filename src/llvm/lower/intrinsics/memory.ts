// Intrinsics that copy and fill memory, and that manage the stack.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum, isUndefOrPoison } from '../../../model/values/datum.ts';
import { copyBytes, fillBytes, requireApart } from '../../../model/memory/bulk.ts';
import { markStack, releaseStack, setLifetime } from '../../../model/memory/locals.ts';
import { ObjectRecord } from '../../../model/memory/objects.ts';
import { NO_OBJECT, withoutTags } from '../../../model/memory/provenance.ts';
import { Mark } from '../../../model/memory/words.ts';
import { approximatedIf, arguablyUndefinedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { allNamed, type Rows } from '../../catalogue/row.ts';
import { sameType } from '../../types.ts';
import { keepOnlyFields } from '../promises/accesses.ts';
import { pointerOf } from '../values/memory.ts';
import type { Operation, Rule } from '../instructions/operation.ts';
import { synchronise } from '../../../model/calls/deeds.ts';
import { countVolatile } from '../instructions/volatile.ts';
import { spaceOf } from '../instructions/pointers.ts';
import { copyArgumentsRule, endArgumentsRule, startArgumentsRule } from '../calls/varargs.ts';

export function sizeOperand({ b, side, operands }: Operation, index: number): Value {
  undefinedIf(b, side, isUndefOrPoison(b, operands[index][0]), 'uses a poison or undef size');
  return b.saturate(operands[index][0].bits, 64);
}

export function pointerOperand(
  { b, side, context, instruction, operands }: Operation,
  index: number,
  length?: Value,
): ReturnType<typeof pointerOf> {
  // With a length of zero, LangRef allows any pointer and Alive2 does not.
  arguablyUndefinedIf(b, side, isUndefOrPoison(b, operands[index][0]), 'passes a poison or undef pointer to a memory function');
  return pointerOf(context, operands[index][0], instruction.operands[index].type, length ? b.ne(length, 0) : TRUE);
}

/** The C functions return their first argument. */
function bulkResult(operation: Operation): Datum[] {
  const { b, side, instruction, operands } = operation;
  if (operands[3]?.[0].bits.width === 1 && operands[3][0].bits.bits === 1n) {
    countVolatile(operation, 'store', b.ne(operands[2][0].bits, 0));
    // It may become volatile loads and stores.
    if (side.policy.mayDoMore) synchronise(b, side);
  }
  if (operands.length > 3) approximatedIf(b, side, b.ne(operands[3][0].bits, 0), 'a volatile or atomic access');
  return instruction.type.kind === 'void' ? [] : [operands[0][0]];
}

export const copyRule =
  (mayOverlap: boolean): Rule =>
  (operation) => {
    const { b, side } = operation;
    const length = sizeOperand(operation, 2);
    const [to, from] = [pointerOperand(operation, 0, length), pointerOperand(operation, 1, length)];
    if (!mayOverlap) requireApart(b, side, to, from, length);
    copyBytes(b, side, to, from, length, mayOverlap);
    operation.context.unit.aliasMetadata?.claimFields(operation, to, from, length);
    keepOnlyFields(operation, to, length);
    return bulkResult(operation);
  };

export const fillRule: Rule = (operation) => {
  const {
    b,
    side,
    operands: [, [value]],
  } = operation;
  const length = sizeOperand(operation, 2);
  const to = pointerOperand(operation, 0, length);
  const marks = b.select(value.poison, constant(8, Mark.poison), 0);
  fillBytes(
    b,
    side,
    to,
    { bits: b.zext(value.bits, 8), undef: b.zext(value.undef, 8), marks, provenance: constant(8, 0) },
    length,
  );
  return bulkResult(operation);
};

const lifetimeRule =
  (starts: boolean): Rule =>
  ({ b, side, operands }) => {
    const [pointer] = operands.at(-1)!;
    b.when(b.not(isUndefOrPoison(b, pointer)), () => setLifetime(b, side, pointer.object!, starts));
    return [];
  };

export const MOST_FROZEN_BYTES = 1 << 16;

/** The size, which is -1 for the rest of the object, and the pointer are the last arguments. */
const invariantRule =
  (starts: boolean): Rule =>
  ({ b, side, context, instruction, operands }) => {
    const [[size], [pointer]] = operands.slice(-2);
    if (starts && side.role === 'target') approximatedIf(b, side, TRUE, 'llvm.invariant.start');
    b.when(b.not(isUndefOrPoison(b, pointer)), () => {
      const at = pointerOf(context, pointer, instruction.operands[operands.length - 1].type);
      const rest = b.sub(b.umax(new ObjectRecord(b, side, at.object).get('high'), at.address), at.address);
      context.unit.aliasMetadata?.freeze(
        context,
        at,
        b.umin(b.select(b.eq(size.bits, -1), rest, size.bits), MOST_FROZEN_BYTES),
        starts,
      );
    });
    return starts ? [datum(constant(context.layout.pointerWidth(0), 0), FALSE, undefined, NO_OBJECT)] : [];
  };

const declareScopeRule: Rule = ({
  context,
  instruction: {
    operands: [list],
  },
}) => {
  if (list.kind === 'metadata') context.unit.aliasMetadata?.declareScope(context, list.metadata);
  return [];
};

/** The saved pointer holds how many stack objects there were, and how much room they took. */
const saveStackRule: Rule = ({ b, side, context, instruction }) => {
  approximatedIf(b, side, TRUE, 'llvm.stacksave');
  const [count, used] = markStack(b, side);
  const width = context.layout.pointerWidth(spaceOf(instruction.type));
  return [datum(b.zext(used, width), FALSE, constant(width, 0), b.or(b.shl(count, 2), 1))];
};

const restoreStackRule: Rule = ({ b, side, operands: [[saved]] }) => {
  undecidedIf(b, isUndefOrPoison(b, saved), 'llvm.stackrestore of an undefined pointer');
  releaseStack(b, side, [b.lshr(withoutTags(b, saved.object!), 2), b.zext(saved.bits, 64)]);
  return [];
};

export const MEMORY_INTRINSICS: Rows = {
  ...allNamed('memcpy memcpy.inline', { signature: 'void ptr ptr int i1!', effect: 'copies', rule: copyRule(false) }),
  memmove: { signature: 'void ptr ptr int i1!', effect: 'copies', rule: copyRule(true) },
  memset: { signature: 'void ptr i8 int i1!', effect: 'fills', rule: fillRule },
  'memset.inline': { signature: 'void ptr i8 int i1!', since: 15, effect: 'fills', rule: fillRule },
  'memcpy.element.unordered.atomic': { signature: 'void ptr ptr int i32!', effect: 'copies', rule: copyRule(false) },
  'memmove.element.unordered.atomic': { signature: 'void ptr ptr int i32!', effect: 'copies', rule: copyRule(true) },
  'memset.element.unordered.atomic': { signature: 'void ptr i8 int i32!', effect: 'fills', rule: fillRule },

  'lifetime.start': { signature: 'void i64! ptr|void ptr', effect: 'starts lifetime', rule: lifetimeRule(true) },
  'lifetime.end': { signature: 'void i64! ptr|void ptr', effect: 'ends lifetime', rule: lifetimeRule(false) },
  'invariant.start': { signature: 'p0 i64! ptr', effect: 'freezes memory', rule: invariantRule(true) },
  'invariant.end': { signature: 'void p0 i64! ptr', rule: invariantRule(false) },
  'noalias.scope.decl': { signature: 'void metadata', experimental: true, rule: declareScopeRule },
  stacksave: { signature: 'ptr', rule: saveStackRule },
  stackrestore: { signature: 'void ptr', rule: restoreStackRule },

  va_start: { signature: 'void ptr', rule: startArgumentsRule },
  va_end: { signature: 'void ptr', rule: endArgumentsRule },
  va_copy: { signature: 'void ptr ptr', accepts: ({ parameters: [to, from] }) => sameType(to, from), rule: copyArgumentsRule },
};
