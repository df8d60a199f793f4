// The intrinsics of AMDGPU's raw buffers.
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { datum, isUndefOrPoison, selectDatum, use } from '../../../model/values/datum.ts';
import { advance } from '../../../model/memory/access.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { BASE_BITS, isInBuffer } from '../../../model/gpu/buffer-range.ts';
import { approximatedIf, undecidedIf, undefinedIf } from '../../../model/outcomes.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import type { Type } from '../../types.ts';
import { FLOAT_RULES, floatRule } from '../instructions/floats.ts';
import { FLOAT_FUNCTIONS } from '../values/float/functions.ts';
import { scalarTypes, widthOf } from '../values/lanes.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';
import { combine, type Lanes, type Operation, type Rule } from '../instructions/operation.ts';
import { eachLane } from './integer.ts';
import { eitherLanes } from './masked.ts';
import { oddCall, resultWidth } from './operands.ts';

const makeResource: Rule = (operation) => {
  const { b, side, operands } = operation;
  const width = resultWidth(operation);
  const lanes = operands.flat();
  if (width !== 128 && width !== 160) throw oddCall(operation);
  approximatedIf(b, side, TRUE, 'a buffer resource');
  const made = combine(b, side, lanes, ([base, stride, size, flags]) => {
    const tooWide = b.or(b.ne(b.lshr(base, BASE_BITS), 0), b.ne(b.lshr(b.zext(size, 64), 32), 0));
    undecidedIf(b, b.andNot(tooWide, b.or(lanes[0].poison, lanes[2].poison)), 'a base or a size does not fit a buffer resource');
    const resource = b.join([b.zext(base, BASE_BITS), b.zext(stride, 16), b.zext(size, 32), b.zext(flags, 32)]);
    return width === 128 ? resource : b.concat(resource, constant(32, 0));
  });
  return [datum(made.bits, made.poison, made.undef, lanes[0].object)];
};

/** The resource is operand `at`; the two offsets and the cache policy follow it. */
function locate(operation: Operation, at: number, type: Type): { inside: Value; pointer: () => FlatPointer } {
  const { b, side, context, instruction, operands } = operation;
  const [resource, ...words] = operands.slice(at).flat();
  if (resource.bits.width !== 128) throw oddCall(operation);
  const base = pointerOf(context, resource, instruction.operands[at].type);
  undefinedIf(b, side, b.any(...words.map((word) => isUndefOrPoison(b, word))), 'accesses a buffer at a poison or undef offset');
  const [offset, scalarOffset] = words.map(({ bits }) => bits);
  const inside = isInBuffer(b, side, resource.bits, offset, scalarOffset, context.layout.storeSize(type));
  return { inside, pointer: () => advance(b, base, b.add(b.zext(offset, 64), b.zext(scalarOffset, 64))) };
}

function readBuffer(operation: Operation, type: Type, inside: Value, read: () => Lanes): Lanes {
  const { context } = operation;
  const scalars = scalarTypes(context, type);
  if (scalars.some(({ kind }) => kind === 'pointer')) throw oddCall(operation);
  return eitherLanes(context, type, inside, read, () => scalars.map((scalar) => datum(constant(widthOf(context, scalar), 0))));
}

/** The first operands are the resource and the two offsets. */
export function loadFromBuffer(operation: Operation, type: Type): Lanes {
  const { inside, pointer } = locate(operation, 0, type);
  return readBuffer(operation, type, inside, () => loadValue(operation.context, pointer(), type));
}

const load: Rule = (operation) => loadFromBuffer(operation, operation.instruction.type);

const store: Rule = (operation) => {
  const {
    b,
    context,
    instruction: {
      operands: [{ type }],
    },
    operands: [lanes],
  } = operation;
  const { inside, pointer } = locate(operation, 1, type);
  b.when(inside, () => storeValue(context, pointer(), type, lanes));
  return [];
};

const atomic =
  (update: Rule): Rule =>
  (operation) => {
    const {
      context,
      instruction,
      operands: [lanes],
    } = operation;
    const {
      type,
      operands: [value],
    } = instruction;
    const { inside, pointer } = locate(operation, 1, type);
    return readBuffer(operation, type, inside, () => {
      const place = pointer();
      const old = loadValue(context, place, type);
      const binary = { ...operation, instruction: { ...instruction, operands: [value, value] }, operands: [old, lanes] };
      storeValue(context, place, type, update(binary));
      return old;
    });
  };

/** The value that is expected follows the new one. */
const compareSwap: Rule = (operation) => {
  const { b, side, instruction, operands } = operation;
  const [expected] = operands[1];
  const swapIfEqual: Rule = ({ operands: [[old], [replacement]] }) => {
    undecidedIf(b, b.or(old.poison, expected.poison), 'a buffer atomic compares poison');
    return [selectDatum(b, b.eq(use(b, side, old), use(b, side, expected)), replacement, old)];
  };
  return atomic(swapIfEqual)({
    ...operation,
    instruction: { ...instruction, operands: instruction.operands.toSpliced(1, 1) },
    operands: operands.toSpliced(1, 1),
  });
};

const UPDATES = ['add', 'sub', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax'] as const;

/** The resource, the two offsets and the cache policy. */
const PLACE = 'p8 i32 i32 i32!';

const updating = (type: string, update: Rule): Intrinsic => ({
  signature: `${type} ${type} ${PLACE}`,
  since: 17,
  rule: atomic(update),
});

export const BUFFER_INTRINSICS: Rows = {
  'amdgcn.make.buffer.rsrc': {
    signature: 'ptr ptr i16 i64 i32|p8 ptr i16 i32 i32|p7 ptr i16 i32 i32',
    since: 17,
    rule: makeResource,
  },
  'amdgcn.raw.ptr.buffer.load': { signature: `T ${PLACE}`, since: 17, rule: load },
  'amdgcn.raw.ptr.buffer.store': { signature: `void T ${PLACE}`, since: 17, rule: store },
  'amdgcn.raw.ptr.buffer.atomic.swap': updating('T', ({ operands }) => operands[1]),
  'amdgcn.raw.ptr.buffer.atomic.fadd': updating('F', FLOAT_RULES.fadd!),
  'amdgcn.raw.ptr.buffer.atomic.fmin': updating('F', floatRule(FLOAT_FUNCTIONS.minnum)),
  'amdgcn.raw.ptr.buffer.atomic.fmax': updating('F', floatRule(FLOAT_FUNCTIONS.maxnum)),
  'amdgcn.raw.ptr.buffer.atomic.cmpswap': { signature: `I I I ${PLACE}`, since: 17, rule: compareSwap },
  ...Object.fromEntries(
    UPDATES.map((op) => [
      `amdgcn.raw.ptr.buffer.atomic.${op}`,
      updating(
        'T',
        eachLane((b, x, y) => b[op](x, y)),
      ),
    ]),
  ),
};
