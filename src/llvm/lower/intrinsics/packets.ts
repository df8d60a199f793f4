// The constant blocks that AMDGPU's runtime hands to a kernel. LLVM knows where the sizes of the grid lie in them, so
// those must be the sizes of a launch that the function allows and that holds this work-item.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { datum } from '../../../model/values/datum.ts';
import { input, INTEGER } from '../../../model/values/inputs.ts';
import { advance, initialiseBytes, plainBytes } from '../../../model/memory/access.ts';
import { firstGlobalAddress } from '../../../model/memory/addresses.ts';
import { declareObject, Trait } from '../../../model/memory/objects.ts';
import { Kind, NUMBER_BITS, objectNumber } from '../../../model/memory/provenance.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import type { Rows } from '../../catalogue/row.ts';
import type { Operation, Rule } from '../instructions/operation.ts';
import { amdgpuGroupCount, amdgpuGroupSize, AXES, readRegister, requiredGroupSize } from './gpu.ts';
import { oddCall, resultWidth } from './operands.ts';

const PACKET_SIZE = 1 << 12;

/** In work-items to a group, and groups to the grid. Every group is full. */
function launch(operation: Operation, axis: number): { size: Value; count: Value } {
  const { b, side, context } = operation;
  const beyond = (what: string, limit: number): Value => {
    const extra = input(b, side.setting, `further ${what}s`, 10, INTEGER, constant(64, axis));
    const id = b.zext(readRegister(operation, `amdgcn.${what}.id.${AXES[axis]}`), 64);
    return b.umin(b.add(b.add(id, 1), b.zext(extra, 64)), limit);
  };
  const required = requiredGroupSize(context, axis);
  const size = required ? constant(64, required) : beyond('workitem', amdgpuGroupSize(context, axis));
  return { size, count: beyond('workgroup', amdgpuGroupCount(context, axis)) };
}

/** Offsets, and what lies there. */
type Fields = (operation: Operation, axis: number) => [number, Value][];

const dispatchFields: Fields = (operation, axis) => {
  const { b, side } = operation;
  const { size, count } = launch(operation, axis);
  undecidedIf(b, side.policy.scrutinises ? b.ugt(b.mul(size, count), 2 ** 32 - 1) : FALSE, 'the grid is too large');
  return [
    [4 + 2 * axis, b.zext(size, 16)],
    [12 + 4 * axis, b.zext(b.mul(size, count), 32)],
  ];
};

/** As of version 5 of the code object: the count, the size, the remainder and the number of axes. */
const implicitFields: Fields = (operation, axis) => {
  const { b } = operation;
  const { size, count } = launch(operation, axis);
  return [
    [4 * axis, b.zext(count, 32)],
    [12 + 2 * axis, b.zext(size, 16)],
    [18 + 2 * axis, constant(16, 0)],
    [64, constant(16, 3)],
  ];
};

const packet =
  (index: number, fields?: Fields): Rule =>
  (operation) => {
    const { b, side, context } = operation;
    if (context.host.register || resultWidth(operation) !== 64) throw oddCall(operation);
    approximatedIf(b, side, TRUE, "the runtime's packets");
    const object = objectNumber(Kind.global, 2 ** (NUMBER_BITS - 2) - index);
    const address = constant(64, firstGlobalAddress(64) - BigInt(2 * index * PACKET_SIZE));
    declareObject(b, side, object, address, PACKET_SIZE, Trait.sized | Trait.constant | Trait.hidden);
    for (const [offset, value] of fields ? AXES.flatMap((_, axis) => fields(operation, axis)) : []) {
      initialiseBytes(b, side, advance(b, { object, address }, offset), plainBytes(value));
    }
    return [datum(address, FALSE, undefined, object)];
  };

export const AMDGPU_PACKETS: Rows = {
  'amdgcn.dispatch.ptr': { signature: 'p4', segment: 'dispatchPtr', rule: packet(1, dispatchFields) },
  'amdgcn.implicitarg.ptr': { signature: 'p4', segment: 'implicitArgPtr', rule: packet(2, implicitFields) },
  'amdgcn.queue.ptr': { signature: 'p4', segment: 'queuePtr', rule: packet(3) },
  'amdgcn.kernarg.segment.ptr': { signature: 'p4', segment: 'kernargSegmentPtr', rule: packet(4) },
};
