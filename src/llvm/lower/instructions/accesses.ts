// Instructions that allocate and access memory.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { type Datum, datum, isUndefOrPoison } from '../../../model/values/datum.ts';
import { frameCount } from '../../../model/calls/frames.ts';
import { Access, forbiddenAccess, sourceNeededMetadata } from '../../../model/memory/access.ts';
import { allocate } from '../../../model/memory/locals.ts';
import { Trait } from '../../../model/memory/objects.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { hasAny, Kind, Tag } from '../../../model/memory/provenance.ts';
import { storeIsSpecial, noteConstantRead } from '../../../model/memory/watch.ts';
import { approximatedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { Flag } from '../../ir.ts';
import type { Type } from '../../types.ts';
import { asCaptured, requireAllowedSpace } from '../promises/accesses.ts';
import { requireNullAllowed } from '../promises/environment.ts';
import { isConstantSpace } from '../values/arguments.ts';
import { applyToResult, metadataAsAttributes } from '../calls/attributes.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';
import { nullIsValidIn } from '../values/provenance.ts';
import type { Context, Lanes, Operation, Rule } from './operation.ts';
import { requireInRange } from './inrange.ts';
import { spaceOf } from './pointers.ts';
import { noteLoadOrStore } from './threads.ts';
import { recordVolatile } from './volatile.ts';

export function allocateLocal(
  context: Context,
  kind: 'stack' | 'heap',
  space: number,
  size: Value,
  align: number,
  traits = 0,
  zeroed = false,
): Datum {
  const width = context.layout.pointerWidth(space);
  if (width < 16 || width > 64) throw new Unsupported(`an allocation with ${width}-bit pointers`);
  const [object, address] = allocate(context.b, context.side, { kind: Kind[kind], space, width, size, align, traits, zeroed });
  return datum(context.b.zext(address, width), FALSE, constant(width, 0), object);
}

export const allocaRule: Rule = ({ b, side, context, instruction, operands: [[count] = [datum(constant(64, 1))]] }) => {
  const { layout, vscale } = context;
  if (instruction.text) throw new Unsupported(`alloca ${instruction.text}`);
  undefinedIf(b, side, isUndefOrPoison(b, count), 'allocates a poison or undef number of elements');
  const [elements, each] = [b.saturate(count.bits, 64), constant(64, layout.allocSize(instruction.elementType!, vscale))];
  undecidedIf(b, b.overflows('mul', false, elements, each), 'there is no room for an allocation');
  const mayBeSeenAtNull = nullIsValidIn(context, spaceOf(instruction.type)) && context.unit.survey.observesAddresses;
  if (side.role === 'target' && mayBeSeenAtNull) approximatedIf(b, side, TRUE, 'a stack object that may lie at null');
  const traits = context.unit.survey.startsDormant(instruction) ? Trait.dormant : 0;
  const align = instruction.align ?? layout.preferredAlignOf(instruction.elementType!);
  return [allocateLocal(context, 'stack', spaceOf(instruction.type), b.mul(elements, each), align, traits)];
};

interface Cell {
  readonly pointer: FlatPointer;
  load(): Lanes;
  store(lanes: Lanes): void;
}

export function cellOf(operation: Operation, operand: number, type: Type): Cell {
  const { b, side, context, instruction } = operation;
  const pointer = pointerOf(context, operation.operands[operand][0], instruction.operands[operand].type);
  const align = instruction.align ?? context.layout.alignOf(type);
  requireInRange(context, operation.operands[operand][0], context.layout.storeSize(type, context.vscale));
  if (context.layout.storeSize(type, context.vscale) > 0)
    requireNullAllowed(context, spaceOf(instruction.operands[operand].type), pointer.address);
  // It may be split, and LangRef does not say which accesses must then be seen.
  if (instruction.flags & Flag.elementwise && instruction.flags & Flag.volatile)
    throw new Unsupported('a volatile elementwise access');
  if (instruction.ordering) approximatedIf(b, side, TRUE, 'an atomic access');
  if (align > 1 && context.layout.storeSize(type, context.vscale) === 0)
    approximatedIf(b, side, TRUE, 'the alignment of an empty access');
  if (instruction.metadata) requireAllowedSpace(operation, pointer);
  const { aliasMetadata, isWatched } = context.unit;
  const isSpecial = isWatched && (instruction.ordering !== undefined || (instruction.flags & Flag.volatile) !== 0);
  const access = (kind: 'load' | 'store', stored: Lanes): void => {
    if (instruction.flags & Flag.volatile) recordVolatile(operation, kind, pointer, type, stored);
    if (instruction.opcode === kind) noteLoadOrStore(operation, pointer, kind);
  };
  const load = (): Lanes => {
    const isInConstantSpace = isConstantSpace(context, spaceOf(instruction.operands[operand].type));
    if (!isInConstantSpace && !aliasMetadata?.readsConstant(instruction)) return loadValue(context, pointer, type, align);
    // No promise about memory covers constants.
    noteConstantRead(b, side);
    const forbidden = b.get(forbiddenAccess[side.role]);
    const frames = b.get(frameCount[side.role]);
    if (side.policy.isForgiven && !isInConstantSpace) {
      const limitsReads = hasAny(b, forbidden, Access.readArgument | Access.readOther);
      b.when(b.any(limitsReads, b.ne(frames, 0), hasAny(b, pointer.object, Tag.noRead)), () => b.set(sourceNeededMetadata, TRUE));
    }
    b.set(forbiddenAccess[side.role], 0);
    b.set(frameCount[side.role], 0);
    const loaded = loadValue(context, { ...pointer, object: b.and(pointer.object, ~Tag.noRead) }, type, align);
    b.set(forbiddenAccess[side.role], forbidden);
    b.set(frameCount[side.role], frames);
    return loaded;
  };
  return {
    pointer,
    load() {
      access('load', []);
      const endClaims = aliasMetadata?.beginClaims(operation);
      const loaded = load();
      endClaims?.();
      aliasMetadata?.checkGroup(operation, pointer, loaded);
      return loaded;
    },
    store(lanes) {
      access('store', lanes);
      const endClaims = aliasMetadata?.beginClaims(operation);
      if (isSpecial) b.set(storeIsSpecial, TRUE);
      storeValue(context, pointer, type, instruction.metadata ? asCaptured(operation, lanes) : lanes, align);
      if (isSpecial) b.set(storeIsSpecial, FALSE);
      endClaims?.();
      aliasMetadata?.checkGroup(operation, pointer, lanes);
    },
  };
}

export const loadRule: Rule = (operation) => {
  const { context, instruction } = operation;
  const loaded = cellOf(operation, 0, instruction.type).load();
  return instruction.metadata
    ? applyToResult(context, instruction.type, loaded, metadataAsAttributes(context, instruction))
    : loaded;
};

export const storeRule: Rule = (operation) => {
  cellOf(operation, 1, operation.instruction.operands[0].type).store(operation.operands[0]);
  return [];
};
