// What the runtime writes about a launch: the dispatch packet, and the implicit arguments that follow a kernel's own.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { elementsOf, integerOf } from '../../llvm/metadata.ts';
import { SEGMENT_OFFSETS } from '../wave/address-spaces.ts';
import type { Segments } from '../wave/segments.ts';
import type { Launch } from './grid.ts';
import type { Signature } from './signature.ts';

const DISPATCH = { axes: 2, groupSize: 4, reserved: 10, gridSize: 12 };
const IMPLICIT = { groupCount: 0, groupSize: 12, remainder: 18, globalOffset: 40, axes: 64 };
/** Without an operating system's name in the triple, these precede a kernel's arguments. */
const SIZES_FIRST = { groupCount: 0, gridSize: 12, groupSize: 24 };

export type SegmentLayout = Pick<Signature, 'role' | 'implicitOffset' | 'sizesFirst'>;

/** Where the pointers of `argumentInfo` point, among the segments. */
export function segmentPointers({ implicitOffset }: SegmentLayout) {
  const { kernelArguments, dispatch, queue } = SEGMENT_OFFSETS;
  return {
    kernargSegmentPtr: kernelArguments,
    implicitArgPtr: kernelArguments + implicitOffset,
    dispatchPtr: dispatch,
    queuePtr: queue,
  };
}

/** Up to version 4 of the code object, the implicit arguments start with the global offsets and have no sizes. */
function hasOldImplicitArguments(module: LlvmModule | undefined): boolean {
  return [...(module?.metadata.values() ?? [])].some((node) => {
    const [, name, version] = elementsOf(module!, node);
    const isFlag = name?.kind === 'string' && /^amd(hsa|gpu)_code_object_version$/.test(name.value);
    return isFlag && (integerOf(version) ?? 500n) < 500n;
  });
}

/** Every workgroup is full. */
export function writePackets(b: Builder, segments: Segments, layout: SegmentLayout, launch: Launch, module?: LlvmModule): void {
  const { dispatchPtr, implicitArgPtr, kernargSegmentPtr } = segmentPointers(layout);
  const isOld = hasOldImplicitArguments(module);
  segments.put(dispatchPtr + DISPATCH.axes, constant(16, 3));
  // llc reads these zeros together with the depth, when it moves a private array to LDS.
  segments.put(dispatchPtr + DISPATCH.reserved, constant(16, 0));
  if (!layout.sizesFirst && !isOld) segments.put(implicitArgPtr + IMPLICIT.axes, constant(16, 3));
  launch.groupSize.forEach((size, axis) => {
    const count = launch.groupCount[axis];
    segments.put(dispatchPtr + DISPATCH.groupSize + 2 * axis, b.zext(size, 16));
    segments.put(dispatchPtr + DISPATCH.gridSize + 4 * axis, b.mul(size, count));
    if (layout.sizesFirst) {
      if (layout.role !== 'kernel') return;
      segments.put(kernargSegmentPtr + SIZES_FIRST.groupCount + 4 * axis, count);
      segments.put(kernargSegmentPtr + SIZES_FIRST.gridSize + 4 * axis, b.mul(size, count));
      return segments.put(kernargSegmentPtr + SIZES_FIRST.groupSize + 4 * axis, size);
    }
    segments.put(implicitArgPtr + (isOld ? 0 : IMPLICIT.globalOffset) + 8 * axis, launch.globalOffset[axis]);
    if (isOld) return;
    segments.put(implicitArgPtr + IMPLICIT.groupCount + 4 * axis, count);
    segments.put(implicitArgPtr + IMPLICIT.groupSize + 2 * axis, b.zext(size, 16));
    segments.put(implicitArgPtr + IMPLICIT.remainder + 2 * axis, constant(16, 0));
  });
}
