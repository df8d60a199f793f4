// The place of a wave in its dispatch: the shape of the workgroup, and the ids of the group and of each lane.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { findAttribute, type LlvmFunction, type LlvmModule } from '../../llvm/ir.ts';
import { input, INTEGER, rare } from '../../model/values/inputs.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import type { Gpu } from '../gpus.ts';
import type { Lanes } from '../wave/lanes.ts';

/** Each has x, y and z, in 32 bits. */
export interface Grid {
  readonly groupSize: readonly Value[];
  readonly groupId: readonly Value[];
  /** By lane. */
  readonly itemId: readonly (readonly Value[])[];
}

export const AXES = ['X', 'Y', 'Z'] as const;
const LARGEST_GROUP = 1024;
const MOST_GROUPS = 2 ** 32 - 1;

function numbersIn(fn: LlvmFunction, attribute: string): number[] {
  return (
    findAttribute(fn.attributes.function, attribute)
      ?.argument?.split(',')
      .map(Number)
      .filter((number) => number > 0) ?? []
  );
}

function requiredSize(module: LlvmModule, fn: LlvmFunction): Value[] | undefined {
  const attached = fn.metadata?.get('reqd_work_group_size');
  const node = attached?.kind === 'reference' ? module.metadata.get(attached.name) : attached;
  if (node?.kind !== 'tuple') return undefined;
  const sizes = node.elements.flatMap((element) =>
    element.kind === 'value' && element.value.kind === 'int' ? element.value.bits : [],
  );
  return sizes.length === 3 ? sizes.map((size) => constant(32, size)) : undefined;
}

/** Mostly the largest row that the function allows. */
function drawGroupSize(b: Builder, setting: Setting, fn: LlvmFunction): Value[] {
  const [least = 1, most = LARGEST_GROUP] = numbersIn(fn, '"amdgpu-flat-work-group-size"');
  const below = (name: string, limit: Value): Value => b.urem(b.zext(input(b, setting, name, 10, rare(4)), 32), limit);
  const z = b.add(below('workgroup depth', constant(32, most)), 1);
  const y = b.add(below('workgroup height', b.udiv(constant(32, most), z)), 1);
  const widest = b.udiv(constant(32, most), b.mul(y, z));
  const x = b.sub(widest, below('workgroup shortfall', widest));
  impossibleIf(b, b.ult(b.mul(x, b.mul(y, z)), least), 'The workgroup is smaller than the function allows');
  return [x, y, z];
}

export function drawGrid(b: Builder, setting: Setting, lanes: Lanes, gpu: Gpu, module: LlvmModule, fn: LlvmFunction): Grid {
  const groupSize = requiredSize(module, fn) ?? drawGroupSize(b, setting, fn);
  const [width, height, depth] = groupSize;
  const total = b.mul(width, b.mul(height, depth));
  const waves = b.udiv(b.add(total, lanes.waveSize - 1), lanes.waveSize);
  const wave = b.urem(b.zext(input(b, setting, 'wave in the workgroup', 5, INTEGER), 32), waves);
  const itemId = lanes.all.map(({ position, live }) => {
    const flat = b.add(b.mul(wave, lanes.waveSize), position);
    impossibleIf(b, b.and(live, b.uge(flat, total)), 'A live lane lies outside its workgroup');
    const row = b.udiv(flat, width);
    return [b.urem(flat, width), b.urem(row, height), b.udiv(row, height)].map((id) => b.and(id, LARGEST_GROUP - 1));
  });
  const limits = numbersIn(fn, '"amdgpu-max-num-workgroups"');
  const groupId = AXES.map((axis, index) => {
    const id = b.zext(input(b, setting, `workgroup ${axis}`, index > 0 && gpu.generation >= 12 ? 16 : 32, INTEGER), 32);
    return b.urem(id, limits[index] ?? MOST_GROUPS);
  });
  return { groupSize, groupId, itemId };
}
