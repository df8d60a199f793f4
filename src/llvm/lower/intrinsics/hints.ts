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
import { allNamed, type Rows } from '../../catalogue/row.ts';
import { takesLiberties } from '../values/float/environment.ts';
import type { Rule } from '../instructions/operation.ts';
import { addressOf, spaceOf } from '../instructions/pointers.ts';
import { immediate, resultWidth } from './operands.ts';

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

const firstOperand: Rule = ({ operands }) => operands[0];
const nothing: Rule = () => [];

/** Whether it is for a write, how long to keep the line, and whether it is data. */
const PREFETCH_LIMITS = [1n, 3n, 1n];

export const HINT_INTRINSICS: Rows = {
  expect: { signature: 'I I I', rule: firstOperand },
  'expect.with.probability': { signature: 'I I I f64!', rule: firstOperand },
  'ssa.copy': { signature: 'T T', rule: firstOperand },
  ...allNamed('launder.invariant.group strip.invariant.group', { signature: 'P P', rule: firstOperand }),
  'threadlocal.address': { signature: 'P P', since: 16, rule: firstOperand },
  annotation: { signature: 'I I ptr ptr i32', rule: firstOperand },
  'ptr.annotation': { signature: 'P P ptr ptr i32 ptr', rule: firstOperand },

  ...allNamed('donothing sideeffect', { signature: 'void', rule: nothing }),
  'fake.use': { signature: 'void ...', since: 20, rule: nothing },
  pseudoprobe: { signature: 'void i64 i64 i32 i64', rule: nothing },
  prefetch: {
    signature: 'void ptr i32! i32! i32!',
    allows: (value, _, position) => value <= PREFETCH_LIMITS[position - 1],
    rule: nothing,
  },
  'var.annotation': { signature: 'void ptr ptr ptr i32 ptr', rule: nothing },
  'codeview.annotation': { signature: 'void metadata', rule: nothing },
  'reloc.none': { signature: 'void metadata', since: 22, rule: nothing },

  'allow.runtime.check': { signature: 'i1 metadata', since: 19, rule: eitherAnswer(1) },
  'allow.ubsan.check': { signature: 'i1 i8!', since: 19, rule: eitherAnswer(1) },
  'widenable.condition': { signature: 'i1', experimental: true, rule: eitherAnswer(1) },
  'is.constant': { signature: 'i1 any', rule: isConstant },
  objectsize: { signature: 'int ptr i1! i1! i1!', rule: objectSize },
  ptrmask: { signature: 'P P I', masksAddress: true, rule: maskPointer },
  'eh.typeid.for': { signature: 'i32 ptr', rule: typeNumber },
};
