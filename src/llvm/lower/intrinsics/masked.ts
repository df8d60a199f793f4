// Loads and stores of the lanes that a mask selects. The other lanes touch no memory.
import { constant } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, use, withPoison } from '../../../model/values/datum.ts';
import { advance } from '../../../model/memory/access.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { findAttribute } from '../../ir.ts';
import { scalarOf, type Type } from '../../types.ts';
import { Carrier } from '../values/lanes.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';
import type { Context, Lanes, Operation, Rule } from '../instructions/operation.ts';
import { immediate } from './operands.ts';

/** Runs only the arm that it needs. */
export function eitherLanes(context: Context, type: Type, condition: Value, yes: () => Lanes, no: () => Lanes): Lanes {
  const { b, side } = context;
  const carrier = new Carrier(context, [type]);
  return carrier.unpack(
    b.either(
      condition,
      () => carrier.pack(b, yes(), side),
      () => carrier.pack(b, no(), side),
    ),
  );
}

/** `apart`: a pointer for each lane. `packed`: the selected lanes lie one after the other. */
type Placement = 'in place' | 'apart' | 'packed';

interface LaneAccess {
  readonly selector: Datum;
  readonly active: Value;
  readonly align: number;
  /** Call it only where the lane is active. */
  locate(): FlatPointer;
}

function accessesOf(operation: Operation, placement: Placement, element: Type, pointerAt: number): LaneAccess[] {
  const { b, side, context, instruction, operands } = operation;
  const size = context.layout.storeSize(element);
  if (placement !== 'apart' && context.layout.sizeInBits(element) !== 8 * context.layout.allocSize(element)) {
    throw new Unsupported(`a masked access to lanes of ${element.text}`);
  }
  // Before LLVM 22 the alignment was an argument.
  const written = instruction.operands[pointerAt + 1].type.kind === 'int';
  const attribute = findAttribute(instruction.call!.attributes.parameters[pointerAt], 'align');
  const align = Math.max(Number(written ? immediate(operation, pointerAt + 1) : (attribute?.argument ?? 1)), 1);

  let packedSize = constant(64, 0);
  return operands[pointerAt + (written ? 2 : 1)].map((selector, lane) => {
    // Scalarised code branches on the mask, yet the vectoriser leaves poison in lanes that it does not need.
    if (side.policy.mayDoMore) undefinedIf(b, side, selector.poison, 'accesses memory under a poison mask');
    const active = b.andNot(use(b, side, selector), selector.poison);
    const offset = placement === 'packed' ? packedSize : constant(64, placement === 'apart' ? 0 : lane * size);
    if (placement === 'packed') packedSize = b.add(packedSize, b.select(active, constant(64, size), 0));
    const step = offset.bits === undefined ? size : Number(offset.bits);
    const locate = (): FlatPointer => {
      const base = operands[pointerAt][placement === 'apart' ? lane : 0];
      const pointer = advance(b, pointerOf(context, base, instruction.operands[pointerAt].type), offset);
      if (side.policy.mayDoMore)
        undefinedIf(b, side, b.ne(b.and(base.bits, align - 1), 0), 'accesses memory with less alignment than it claims');
      return pointer;
    };
    return { selector, active, align: step === 0 ? align : Math.min(align, step & -step), locate };
  });
}

export const maskedLoad =
  (placement: Placement): Rule =>
  (operation) => {
    const { b, context, instruction, operands } = operation;
    const element = scalarOf(instruction.type);
    return accessesOf(operation, placement, element, 0).map(({ selector, active, align, locate }, lane) => {
      const loaded = (): Lanes => loadValue(context, locate(), element, align);
      return withPoison(b, eitherLanes(context, element, active, loaded, () => [operands.at(-1)![lane]])[0], selector.poison);
    });
  };

export const maskedStore =
  (placement: Placement): Rule =>
  (operation) => {
    const {
      b,
      context,
      instruction,
      operands: [lanes],
    } = operation;
    const element = scalarOf(instruction.operands[0].type);
    accessesOf(operation, placement, element, 1).forEach(({ active, align, locate }, lane) => {
      b.when(active, () => storeValue(context, locate(), element, [lanes[lane]], align));
    });
    return [];
  };

const access = (signature: string, rule: Rule): Intrinsic => ({
  signature,
  // An alignment, where 0 stands for the default of a gather or a scatter.
  allows: (align) => (align & (align - 1n)) === 0n,
  effect: 'masked access',
  rule,
});

export const MASKED_INTRINSICS: Rows = {
  'masked.load': access('V ptr i32! B V|V ptr B V', maskedLoad('in place')),
  'masked.store': access('void V ptr i32! B|void V ptr B', maskedStore('in place')),
  'masked.gather': access('V P i32! B V|V P B V', maskedLoad('apart')),
  'masked.scatter': access('void V P i32! B|void V P B', maskedStore('apart')),
  'masked.expandload': access('V ptr B V', maskedLoad('packed')),
  'masked.compressstore': access('void V ptr B', maskedStore('packed')),
};
