// The place of a wave in its dispatch: the shape of the workgroup, and the ids of the group and of each lane.
import { explain, explains } from '../../model/explain.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { findAttribute, type LlvmFunction, type LlvmModule } from '../../llvm/ir.ts';
import { input, INTEGER, rare, UNIFORM } from '../../model/values/inputs.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import { InputError } from '../../support/errors.ts';
import type { Lanes } from '../wave/lanes.ts';

/** Each has x, y and z. They have 32 bits, but for the offset's 64. */
export interface Launch {
  readonly groupSize: readonly Value[];
  readonly groupId: readonly Value[];
  readonly groupCount: readonly Value[];
  readonly globalOffset: readonly Value[];
}

export interface Grid extends Launch {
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

/** Whether the module asks for the id of a `workitem` or a `workgroup` along that axis. */
const readsId = (module: LlvmModule, of: string, axis: string): boolean =>
  module.functions.has(`llvm.amdgcn.${of}.id.${axis.toLowerCase()}`);

const USUAL_GROUP = 256;

/** Kernels are written for a few sizes, which their attributes only bound. So these are mostly powers of two, and often square. */
function drawLikelySize(b: Builder, setting: Setting, module: LlvmModule, fn: LlvmFunction): Value[] {
  const [least = 1, most = LARGEST_GROUP] = numbersIn(fn, '"amdgpu-flat-work-group-size"');
  const among = (name: string, options: readonly Value[]): Value => {
    const drawn = input(b, setting, name, Math.log2(options.length), UNIFORM);
    return options.reduce((otherwise, option, index) => b.select(b.eq(drawn, index), option, otherwise));
  };
  const usual = most < LARGEST_GROUP ? most : USUAL_GROUP;
  const totals = [64, 64, 1, 128, 128, 32, 16, 4, 100, most, ...new Array<number>(6).fill(usual)];
  const total = among(
    'work-items',
    totals.map((size) => constant(32, Math.max(least, Math.min(size, most)))),
  );
  const [one, two, four] = [1, 2, 4].map((size) => constant(32, size));
  const z = readsId(module, 'workitem', 'Z') ? b.umin(among('workgroup layers', [one, one, two, four]), total) : one;
  const layer = b.udiv(total, z);
  const square = b.shl(one, b.lshr(b.sub(constant(32, 31), b.count('clz', layer)), 1));
  const heights = [square, square, square, square, b.umax(b.lshr(square, 1), 1), four, two, one];
  const y = readsId(module, 'workitem', 'Y') ? b.umin(among('workgroup rows', heights), layer) : one;
  const x = b.udiv(layer, y);
  impossibleIf(b, b.ult(b.mul(x, b.mul(y, z)), least), 'The workgroup is smaller than the function allows');
  return [x, y, z];
}

function fixedSize({ launch }: Setting, module: LlvmModule, fn: LlvmFunction): Value[] | undefined {
  const [required, given] = [requiredSize(module, fn), launch?.groupSize];
  if (!given) return required;
  const [least = 1, most = LARGEST_GROUP] = numbersIn(fn, '"amdgpu-flat-work-group-size"');
  const total = given.reduce((product, size) => product * size);
  if (total < least || total > most || required?.some(({ bits }, axis) => bits !== BigInt(given[axis]))) {
    throw new InputError(`the attributes of @${fn.name} do not allow a workgroup of ${given.join(' x ')}`);
  }
  return given.map((size) => constant(32, size));
}

/** `drawId` gives any number, which is then brought below the limit. */
function placeInGrid(
  b: Builder,
  setting: Setting,
  fn: LlvmFunction,
  groupSize: Value[],
  drawId: (axis: number) => Value,
): Launch {
  const limits = numbersIn(fn, '"amdgpu-max-num-workgroups"');
  const groupId = AXES.map((_, axis) => {
    const given = setting.launch?.groupId?.[axis];
    return b.urem(given === undefined ? drawId(axis) : constant(32, given), limits[axis] ?? MOST_GROUPS);
  });
  const groupCount = groupId.map((id, axis) => {
    const later = b.zext(input(b, setting, `later workgroups ${AXES[axis]}`, 2, rare(2)), 32);
    return b.add(b.add(id, 1), b.umin(later, b.sub(constant(32, (limits[axis] ?? MOST_GROUPS) - 1), id)));
  });
  const globalOffset = AXES.map((axis) => b.zext(input(b, setting, `global offset ${axis}`, 8, rare(16)), 64));
  return { groupSize, groupId, groupCount, globalOffset };
}

/** For a kernel that runs as a whole workgroup. Most work is in the first groups, which are inside any bounds. */
export function drawLaunch(b: Builder, setting: Setting, module: LlvmModule, fn: LlvmFunction): Launch {
  const groupSize = fixedSize(setting, module, fn) ?? drawLikelySize(b, setting, module, fn);
  return placeInGrid(b, setting, fn, groupSize, (axis) => {
    const draw = (name: string, width: number, oneIn: number): Value =>
      b.zext(input(b, setting, `${name} workgroup ${AXES[axis]}`, width, rare(oneIn)), 32);
    return readsId(module, 'workgroup', AXES[axis]) ? b.or(draw('near', 2, 2), draw('far', 16, 16)) : constant(32, 0);
  });
}

function drawAnyLaunch(b: Builder, setting: Setting, generation: number, module: LlvmModule, fn: LlvmFunction): Launch {
  const groupSize = requiredSize(module, fn) ?? drawGroupSize(b, setting, fn);
  return placeInGrid(b, setting, fn, groupSize, (axis) =>
    b.zext(input(b, setting, `workgroup ${AXES[axis]}`, axis > 0 && generation >= 12 ? 16 : 32, INTEGER), 32),
  );
}

export function drawGrid(
  b: Builder,
  setting: Setting,
  lanes: Lanes,
  generation: number,
  module: LlvmModule,
  fn: LlvmFunction,
): Grid {
  const launch = lanes.areLaunched ? drawLaunch(b, setting, module, fn) : drawAnyLaunch(b, setting, generation, module, fn);
  const [width, height, depth] = launch.groupSize;
  const total = b.mul(width, b.mul(height, depth));
  let wave = lanes.item?.wave ?? constant(32, 0);
  if (!lanes.areLaunched) {
    const waves = b.udiv(b.add(total, lanes.waveSize - 1), lanes.waveSize);
    wave = b.add(wave, b.urem(b.zext(input(b, setting, 'wave in the workgroup', 5, INTEGER), 32), waves));
  }
  const itemId = lanes.all.map(({ position, live }) => {
    const flat = b.add(b.mul(wave, lanes.waveSize), position);
    impossibleIf(b, b.and(live, b.uge(flat, total)), 'A live lane lies outside its workgroup');
    const row = b.udiv(flat, width);
    return [b.urem(flat, width), b.urem(row, height), b.udiv(row, height)].map((id) => b.and(id, LARGEST_GROUP - 1));
  });
  if (lanes.areLaunched && explains(setting)) explain(b, 'input', 'its ids', itemId[0], (ids) => `(${ids.join(', ')})`);
  return { ...launch, itemId };
}
