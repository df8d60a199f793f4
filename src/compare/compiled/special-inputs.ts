// What a caller hands on beside the arguments: the ids of the work-item and its group, and the runtime's pointers.
import type { CallSite } from '../../amdgpu/calls/site.ts';
import { segmentPointers } from '../../amdgpu/convention/packets.ts';
import { AXES, type Grid } from '../../amdgpu/convention/grid.ts';
import { declaredLiveIns } from '../../amdgpu/convention/live-ins.ts';
import type { Signature } from '../../amdgpu/convention/signature.ts';
import { unitsOf } from '../../amdgpu/function/liveness.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import type { Lane } from '../../amdgpu/wave/lanes.ts';
import { Segments } from '../../amdgpu/wave/segments.ts';
import type { Wave } from '../../amdgpu/wave/wave.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { type Attribute, findAttribute } from '../../llvm/ir.ts';
import { undefinedIf } from '../../model/outcomes.ts';

export interface SpecialInput {
  /** As in the attribute by which a function says that it has no use for it, such as `amdgpu-no-workitem-id-x`. */
  readonly name: string;
  readonly register: string;
  readonly low: number;
  readonly value: (lane: Lane) => Value;
}

/** Before this release, a callee took them wherever it liked. */
const FIRST_WITH_FIXED_REGISTERS = 15;
const ID_BITS = 10;

/** Those that the function was given itself. */
export function specialInputsOf(machine: Machine, signature: Signature, grid: Grid | undefined): SpecialInput[] {
  if ((machine.module.llvmVersion ?? Infinity) < FIRST_WITH_FIXED_REGISTERS || signature.role === 'shader') return [];
  const live = declaredLiveIns(machine);
  const isGiven = (name: string): boolean => live.has(unitsOf(machine.fn.info.argumentInfo?.[name]?.reg ?? '')[0]);
  const pointer = (name: string, from: string, first: number, offset: number): SpecialInput[] =>
    [0, 1].flatMap((half) => {
      const value = constant(32, Segments.addressAt(offset).bits! >> BigInt(32 * half));
      return isGiven(from) ? { name, register: `$sgpr${first + half}`, low: 0, value: () => value } : [];
    });
  const { dispatchPtr, implicitArgPtr } = segmentPointers(signature);
  const inputs = [
    ...pointer('dispatch-ptr', 'dispatchPtr', 4, dispatchPtr),
    ...pointer('implicitarg-ptr', signature.role === 'kernel' ? 'kernargSegmentPtr' : 'implicitArgPtr', 8, implicitArgPtr),
  ];
  for (const [index, axis] of AXES.entries()) {
    const suffix = axis.toLowerCase();
    if (grid && isGiven(`workItemID${axis}`)) {
      const value = (lane: Lane): Value => grid.itemId[lane.index][index];
      inputs.push({ name: `workitem-id-${suffix}`, register: '$vgpr31', low: ID_BITS * index, value });
    }
    if (grid && isGiven(`workGroupID${axis}`) && machine.gpu.generation < 12) {
      inputs.push({ name: `workgroup-id-${suffix}`, register: `$sgpr${12 + index}`, low: 0, value: () => grid.groupId[index] });
    }
  }
  return inputs;
}

/** `attributes` are the callee's. */
export function requireSpecialInputs(
  wave: Wave,
  site: CallSite,
  inputs: readonly SpecialInput[],
  attributes: readonly Attribute[],
): void {
  const { b, side, machine } = wave;
  for (const { name, register, low, value } of inputs) {
    const isDeclined = [attributes, machine.ir?.attributes.function].some((list) => findAttribute(list, `"amdgpu-no-${name}"`));
    if (isDeclined || !site.uses.includes(register)) continue;
    const width = register === '$vgpr31' ? ID_BITS : 32;
    for (const lane of wave.lanes.all) {
      const differs = b.ne(b.extract(site.read(register, lane), low, width), b.zext(value(lane), width));
      undefinedIf(b, side, b.and(wave.isActive(lane), differs), `passes a callee another ${name} in ${register}`);
    }
  }
}
