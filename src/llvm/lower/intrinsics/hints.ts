// Intrinsics that speak to the optimiser, and do little or nothing when they run.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { choose } from '../../../model/values/choice.ts';
import { datum, isUndefOrPoison, use } from '../../../model/values/datum.ts';
import { ALIGNMENT_SHIFT, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { unspecifiedAddressBits } from '../../../model/memory/pointers.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import type { Side } from '../../../model/setting.ts';
import { takesLiberties } from '../values/float/environment.ts';
import type { Rule } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import { allNamed, immediate, resultWidth, type Rules } from './operands.ts';

/** A choice of zero gives `usual`, which is what the intrinsic is lowered to. */
const eitherAnswer =
  (usual: 0 | 1): Rule =>
  ({ b, side }) => [datum(b.xor(choose(b, side, 1), usual))];

const isConstant: Rule = (operation) => {
  const { kind } = operation.instruction.operands[0];
  return kind === 'int' || kind === 'float' || kind === 'zero' ? [datum(TRUE)] : eitherAnswer(0)(operation);
};

/** Where the cleared bits depend on where a local lies, a search takes it as it lies, and nothing can be confirmed. */
function followPlacement(b: Builder, side: Side, object: Value, cleared: Value): void {
  const depends = b.ne(b.and(unspecifiedAddressBits(b, side, object), cleared), 0);
  if (side.policy.scrutinises || side.policy.coversAll) undecidedIf(b, depends, "llvm.ptrmask on a local's address");
  else b.when(depends, () => new ObjectRecord(b, side, object).add(63 << ALIGNMENT_SHIFT));
}

/** Bits above the mask, which has the width of an index, stay as they are. */
const maskPointer: Rule = ({ b, side, context, operands: [pointers, masks] }) =>
  pointers.map((pointer, lane) => {
    const { width } = pointer.bits;
    const widened = (bits: Value): Value => b.not(b.zext(b.not(bits), width));
    const mask = widened(use(b, side, masks[lane]));
    if (context.hasLocals) followPlacement(b, side, pointer.object!, b.zext(b.not(mask), 64));
    const open = side.policy.mayDoMore ? b.zext(masks[lane].undef, width) : constant(width, 0);
    const undef = b.or(b.and(pointer.undef, b.or(mask, open)), b.and(open, pointer.bits));
    return datum(b.and(pointer.bits, mask), b.or(pointer.poison, masks[lane].poison), undef, pointer.object);
  });

/** Any bound on the bytes that are left will do. A choice of zero gives the exact one, where the object has a fixed size. */
const objectSize: Rule = (operation) => {
  const {
    b,
    side,
    instruction,
    operands: [[pointer]],
  } = operation;
  const [width, wantsLeast] = [resultWidth(operation), immediate(operation, 1) === 1n];
  approximatedIf(b, side, TRUE, 'llvm.objectsize');
  const object = new ObjectRecord(b, side, pointer.object!);
  const address = addressOf(b, spaceOf(instruction.operands[0].type), pointer.bits);
  const left = b.select(object.covers(address, address), b.sub(object.get('high'), address), 0);
  const fits = b.eq(b.zext(b.zext(left, width), 64), left);
  const known = b.andNot(b.and(object.has(Trait.sized), fits), isUndefOrPoison(b, pointer));
  const exact = b.select(known, b.zext(left, width), wantsLeast ? 0 : -1);
  if (!takesLiberties(side)) return [datum(exact)];
  const any = b.xor(exact, choose(b, side, width));
  return [datum(b.select(known, wantsLeast ? b.umin(any, exact) : b.umax(any, exact), any), pointer.poison)];
};

/** Any positive number will do that differs from type to type. Small ones are those that a landing pad is likeliest to get. */
const typeNumber: Rule = ({ b, side, operands: [[typeInfo]] }) => {
  approximatedIf(b, side, TRUE, 'llvm.eh.typeid.for');
  return [datum(b.lshr(b.add(typeInfo.object!, 4), 2))];
};

export const HINT_INTRINSICS: Rules = {
  ...allNamed(
    'expect expect.with.probability ssa.copy launder.invariant.group strip.invariant.group threadlocal.address annotation ptr.annotation',
    ({ operands }) => operands[0],
  ),
  ...allNamed(
    'donothing sideeffect fake.use pseudoprobe prefetch var.annotation codeview.annotation noalias.scope.decl invariant.end ' +
      'dbg.value dbg.declare dbg.assign dbg.label dbg.addr reloc.none',
    () => [],
  ),
  ...allNamed('allow.runtime.check allow.ubsan.check widenable.condition', eitherAnswer(1)),
  'is.constant': isConstant,
  objectsize: objectSize,
  ptrmask: maskPointer,
  'eh.typeid.for': typeNumber,
};
