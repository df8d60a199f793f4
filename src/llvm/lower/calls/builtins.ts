// C functions that allocate, free, copy and fill memory.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { choose } from '../../../model/values/choice.ts';
import { type Datum, datum, selectDatum } from '../../../model/values/datum.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import { copyBytes } from '../../../model/memory/bulk.ts';
import { freeObject } from '../../../model/memory/locals.ts';
import { ObjectRecord } from '../../../model/memory/objects.ts';
import { resolve } from '../../../model/memory/pointers.ts';
import { Term, termsOf } from '../../../model/memory/loans.ts';
import { hasAny, NO_OBJECT, Tag } from '../../../model/memory/provenance.ts';
import { approximatedIf, arguablyUndefinedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import { findAttribute, type LlvmFunction } from '../../ir.ts';
import { directCallee } from '../../module.ts';
import type { Type } from '../../types.ts';
import { allocateLocal } from '../instructions/accesses.ts';
import { copyRule, fillRule, pointerOperand, sizeOperand } from '../intrinsics/memory.ts';
import { effectsOf, WRITES } from './attributes.ts';
import { breaksPromise } from './limits.ts';
import { pointerOf } from '../values/memory.ts';
import type { Operation, Rule } from '../instructions/operation.ts';
import { spaceOf } from '../instructions/pointers.ts';

function nullLike({ bits: { width } }: Datum): Datum {
  return datum(constant(width, 0), FALSE, constant(width, 0), NO_OBJECT);
}

/** Room enough for any access to an allocation whose size is not declared. */
const UNKNOWN_SIZE = 1 << 20;
/** The most that a heap object is aligned to. */
const ANY_ALIGNMENT = 4096;

/** Allocation fails only on the rare inputs that allow it, and then either side may fail or not, since one may be removed. */
function allocateOnHeap(
  { b, side, context, instruction }: Operation,
  size: Value,
  mayFail: boolean,
  zeroed = false,
  align = 16,
): Datum {
  const space = spaceOf(instruction.type);
  // No object can be that large, but LLVM removes such an allocation as if it had succeeded.
  const pretends = side.policy.isForgiven ? b.bit(size, 63) : FALSE;
  const pointer = allocateLocal(context, 'heap', space, b.select(pretends, constant(64, UNKNOWN_SIZE), size), align, 0, zeroed);
  if (!mayFail || side.policy.runsAlone) return pointer;
  const allowed = input(b, side.setting, 'allocation may fail', 1, rare(4), constant(64, 0));
  return selectDatum(b, b.and(allowed, choose(b, side, 1, allowed)), nullLike(pointer), pointer);
}

/** LLVM believes such attributes over the name, and may drop the call. */
function claimsToFreeNothing({ context, instruction }: Operation): boolean {
  const call = instruction.call!;
  const attributes = [...call.attributes.function, ...(directCallee(context.module, call)?.attributes.function ?? [])];
  return findAttribute(attributes, 'nofree') !== undefined || !(effectsOf(attributes).argument & WRITES);
}

function release(operation: Operation, needed: Value = TRUE): void {
  const {
    b,
    side,
    context,
    operands: [[pointer]],
  } = operation;
  const { object, address } = pointerOperand(operation, 0);
  b.when(b.and(needed, b.ne(pointer.bits, 0)), () => {
    if (!side.policy.runsAlone)
      undefinedIf(
        b,
        side,
        breaksPromise(context, object, 'free'),
        'frees memory although the attributes of a call rule that out',
      );
    if (claimsToFreeNothing(operation)) arguablyUndefinedIf(b, side, TRUE, 'frees memory although its attributes rule that out');
    const isLentToRead = context.unit.isWatched ? hasAny(b, termsOf(b, side, object), Term.noWrite) : FALSE;
    const isReadOnly = b.or(hasAny(b, object, Tag.noWrite), isLentToRead);
    arguablyUndefinedIf(b, side, isReadOnly, 'frees a pointer that it promised not to write through');
    freeObject(b, side, resolve(b, side, object, address), address);
  });
}

const freeRule: Rule = (operation) => {
  release(operation);
  return [];
};

const callocRule: Rule = (operation) => {
  const { b } = operation;
  const [count, each] = [sizeOperand(operation, 0), sizeOperand(operation, 1)];
  const overflows = b.overflows('mul', false, count, each);
  const pointer = allocateOnHeap(operation, b.select(overflows, constant(64, 0), b.mul(count, each)), true, true);
  return [selectDatum(b, overflows, nullLike(pointer), pointer)];
};

function reallocate(operation: Operation, size: Value): Datum[] {
  const {
    b,
    side,
    context,
    instruction,
    operands: [[old]],
  } = operation;
  const from = pointerOperand(operation, 0);
  undecidedIf(b, b.eq(size, 0), 'realloc to size zero');
  approximatedIf(b, side, TRUE, 'realloc');
  const pointer = allocateOnHeap(operation, size, true);
  const moved = b.and(b.ne(pointer.bits, 0), b.ne(old.bits, 0));
  b.when(moved, () => {
    const high = new ObjectRecord(b, side, resolve(b, side, from.object, from.address)).get('high');
    const kept = b.select(b.ult(high, from.address), constant(64, 0), b.umin(b.sub(high, from.address), size));
    copyBytes(b, side, pointerOf(context, pointer, instruction.type), from, kept);
  });
  release(operation, moved);
  return [pointer];
}

export interface Builtin {
  readonly rule: Rule;
  /** The result and the parameters: `p` for a pointer, `i` for an integer and `v` for void. */
  readonly prototype?: string;
  readonly allocates?: boolean;
}

let builtins: Map<string, Builtin> | undefined;

const mallocRule =
  (mayFail: boolean): Rule =>
  (operation) => [allocateOnHeap(operation, sizeOperand(operation, 0), mayFail)];

/** Its second argument is the alignment. */
const alignedNewRule =
  (mayFail: boolean): Rule =>
  (operation) => {
    const { b } = operation;
    const align = Number(sizeOperand(operation, 1).bits ?? 0);
    const isKnown = align <= ANY_ALIGNMENT && Number.isInteger(Math.log2(align));
    if (!isKnown) undecidedIf(b, TRUE, 'the alignment of a new object is unknown');
    return [allocateOnHeap(operation, sizeOperand(operation, 0), mayFail, false, isKnown ? align : 1)];
  };

/** The forms of `new` and `delete` for objects and arrays, with a size of 64 or 32 bits, an alignment or `std::nothrow`. */
function operators(): [string, Builtin][] {
  const rows: [string, Builtin][] = [];
  for (const [alignment, alignmentType] of [
    ['', ''],
    ['St11align_val_t', 'i'],
  ]) {
    for (const [nothrow, nothrowType] of [
      ['', ''],
      ['RKSt9nothrow_t', 'p'],
    ]) {
      const [suffix, types] = [alignment + nothrow, alignmentType + nothrowType];
      const rule = alignment ? alignedNewRule(nothrow !== '') : mallocRule(nothrow !== '');
      for (const name of ['_Znwm', '_Znam', '_Znwj', '_Znaj'])
        rows.push([name + suffix, { prototype: `pi${types}`, allocates: true, rule }]);
      for (const name of ['_ZdlPv', '_ZdaPv']) rows.push([name + suffix, { prototype: `vp${types}`, rule: freeRule }]);
      if (nothrow) continue;
      for (const name of ['_ZdlPvm', '_ZdaPvm', '_ZdlPvj', '_ZdaPvj'])
        rows.push([name + suffix, { prototype: `vpi${types}`, rule: freeRule }]);
    }
  }
  return rows;
}

function makeBuiltins(): Map<string, Builtin> {
  return new Map<string, Builtin>([
    ['memcpy', { prototype: 'pppi', rule: copyRule(false) }],
    ['memmove', { prototype: 'pppi', rule: copyRule(true) }],
    ['memset', { prototype: 'ppii', rule: fillRule }],
    ['malloc', { prototype: 'pi', allocates: true, rule: mallocRule(true) }],
    ['calloc', { prototype: 'pii', allocates: true, rule: callocRule }],
    ['realloc', { prototype: 'ppi', allocates: true, rule: (operation) => reallocate(operation, sizeOperand(operation, 1)) }],
    ['free', { prototype: 'vp', rule: freeRule }],
    ...operators(),
  ]);
}

const refuseOddAllocator: Rule = () => {
  throw new Unsupported('allockind on a function of this type');
};

/** A function that `allockind` declares an allocator, whose calls LLVM may add and remove. */
function declaredAllocator({ attributes, result, parameters }: LlvmFunction): Builtin | undefined {
  const kinds = findAttribute(attributes.function, 'allockind')?.argument?.match(/\w+/g);
  if (!kinds) return undefined;
  const freed = parameters.findIndex((_, index) => findAttribute(attributes.parameters[index], 'allocptr'));
  const aligning = parameters.findIndex((_, index) => findAttribute(attributes.parameters[index], 'allocalign'));
  const factors = findAttribute(attributes.function, 'allocsize')?.argument?.split(',').map(Number) ?? [];
  const rule: Rule = (operation) => {
    const { b, side, instruction } = operation;
    approximatedIf(b, side, TRUE, 'a custom allocator');
    const size = factors.reduce(
      (product, index) => b.mul(product, sizeOperand(operation, index)),
      constant(64, factors.length > 0 ? 1 : UNKNOWN_SIZE),
    );
    if (freed < 0) {
      const pointer = allocateOnHeap(
        operation,
        size,
        false,
        kinds.includes('zeroed'),
        kinds.includes('aligned') ? ANY_ALIGNMENT : 16,
      );
      if (aligning < 0 || !side.policy.isForgiven) return [pointer];
      // An invalid alignment gives null, unless LLVM removes the allocation.
      const isInvalid = b.ne(b.count('popcount', operation.operands[aligning][0].bits), 1);
      return [selectDatum(b, b.and(isInvalid, choose(b, side, 1, isInvalid)), nullLike(pointer), pointer)];
    }
    const only = {
      ...operation,
      operands: [operation.operands[freed]],
      instruction: { ...instruction, operands: [instruction.operands[freed]] },
    };
    return kinds.includes('free') ? freeRule(only) : reallocate(only, size);
  };
  const fits = kinds.includes('free') ? result.kind === 'void' && freed >= 0 : result.kind === 'pointer';
  return { rule: fits ? rule : refuseOddAllocator, allocates: true };
}

export function builtinFor(callee: LlvmFunction): Builtin | undefined {
  const { name, result, parameters } = callee;
  builtins ??= makeBuiltins();
  const builtin = builtins.get(name);
  if (!builtin) return declaredAllocator(callee);
  const letter = (type: Type): string => (type.kind === 'vector' ? '?' : type.kind[0]);
  return builtin.prototype === letter(result) + parameters.map(({ type }) => letter(type)).join('') ? builtin : undefined;
}
