// What AMDGPU and NVPTX tell a work-item about its place in the grid.
import { globalVariable } from '../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Value, Variable } from '../../../core/language/program.ts';
import { datum } from '../../../model/values/datum.ts';
import { INTEGER, inputPort } from '../../../model/values/inputs.ts';
import { approximatedIf, impossibleIf } from '../../../model/outcomes.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { findAttribute } from '../../ir.ts';
import { elementsOf } from '../../metadata.ts';
import type { Context, Operation, Rule } from '../instructions/operation.ts';

/** The lowest value, and one more than the highest. */
type Range = readonly [number, number];

export const AXES = ['x', 'y', 'z'];

function integersOf({ fn }: Context, attribute: string): number[] {
  return findAttribute(fn.attributes.function, `"${attribute}"`)?.argument?.split(',').map(Number) ?? [];
}

const lowest = (...bounds: (number | undefined)[]): number => Math.min(...(bounds.filter((bound) => bound! > 0) as number[]));

export function requiredGroupSize({ module, fn }: Context, axis: number): number | undefined {
  const node = elementsOf(module, fn.metadata?.get('reqd_work_group_size'))[axis];
  return node?.kind === 'value' && node.value.kind === 'int' ? Number(node.value.bits) : undefined;
}

export function amdgpuGroupSize(context: Context, axis: number): number {
  return lowest(1024, requiredGroupSize(context, axis) ?? integersOf(context, 'amdgpu-flat-work-group-size')[1]);
}

export function amdgpuGroupCount(context: Context, axis: number): number {
  return lowest(2 ** 32 - 1, integersOf(context, 'amdgpu-max-num-workgroups')[axis]);
}

function nvptxGroupSizes(context: Context, axis: number): Range {
  const required = integersOf(context, 'nvvm.reqntid');
  if (required.length > 0) return [required[axis] || 1, (required[axis] || 1) + 1];
  const most = integersOf(context, 'nvvm.maxntid');
  return [1, lowest(axis === 2 ? 64 : 1024, most.length > 0 ? most.reduce((x, y) => x * y) : undefined) + 1];
}

const nvptxGridSize = (axis: number): number => (axis === 0 ? 2 ** 31 - 1 : 2 ** 16 - 1);

/** In a search: the value that was first drawn, brought into range, plus one. */
const steered = new Map<string, Variable>();

function fromInput({ b, side }: Operation, name: string, [low, end]: Range): Value {
  const { inputs } = side.setting;
  const [port, key] = [inputPort(name, 32, INTEGER), constant(64, 0)];
  let drawn = inputs.read(b, port, key);
  if (inputs.random) {
    if (!steered.has(name)) steered.set(name, globalVariable(64));
    const first = steered.get(name)!;
    b.when(b.eq(b.get(first), 0), () => {
      const inRange = b.add(b.urem(b.zext(drawn, 64), end - low), low);
      inputs.suggest(b, port, b.zext(inRange, 32), key);
      b.set(first, b.add(inRange, 1));
    });
    drawn = b.zext(b.sub(b.get(first), 1), 32);
  }
  const value = side.policy.runsAlone ? constant(32, low) : drawn;
  if (side.role === 'source' || !side.policy.mayDoMore) {
    impossibleIf(b, b.uge(b.zext(b.sub(value, low), 64), end - low), `No launch gives that value to ${name}`);
  }
  return value;
}

function register(name: string, range: (context: Context) => Range, gridId?: Intrinsic['gridId']): [string, Intrinsic] {
  const rule: Rule = (operation) => {
    const { b, context } = operation;
    return [datum(context.host.register?.(b, `llvm.${name}`, 32) ?? fromInput(operation, `llvm.${name}`, range(context)))];
  };
  return [name, { signature: 'i32', gridId, rule }];
}

export function readRegister(operation: Operation, name: string): Value {
  return GPU_REGISTERS[name].rule!(operation)[0].bits;
}

/** Assumes that a wave is filled along the x axis. Lanes below 32 exist whatever the size of a wave is. */
export function laneIndex(operation: Operation): Value {
  const { b, side, context } = operation;
  const text = (name: string): string => findAttribute(context.fn.attributes.function, name)?.argument ?? '';
  const wide = /^gfx[6-9]..$/.test(text('"target-cpu"')) || text('"target-features"').includes('+wavefrontsize64');
  if (context.host.lane) return b.zext(context.host.lane.position(b), 6);
  approximatedIf(b, side, TRUE, 'the index of a lane');
  return b.zext(readRegister(operation, 'amdgcn.workitem.id.x'), wide ? 6 : 5);
}

export const GPU_REGISTERS: Rows = Object.fromEntries([
  ...AXES.flatMap((letter, axis) => [
    register(`amdgcn.workitem.id.${letter}`, (context) => [0, amdgpuGroupSize(context, axis)], { of: 'itemId', axis }),
    register(`amdgcn.workgroup.id.${letter}`, (context) => [0, amdgpuGroupCount(context, axis)], { of: 'groupId', axis }),
    register(`nvvm.read.ptx.sreg.tid.${letter}`, (context) => [0, nvptxGroupSizes(context, axis)[1] - 1]),
    register(`nvvm.read.ptx.sreg.ntid.${letter}`, (context) => nvptxGroupSizes(context, axis)),
    register(`nvvm.read.ptx.sreg.ctaid.${letter}`, () => [0, nvptxGridSize(axis)]),
    register(`nvvm.read.ptx.sreg.nctaid.${letter}`, () => [1, nvptxGridSize(axis) + 1]),
  ]),
  register('nvvm.read.ptx.sreg.laneid', () => [0, 32]),
  register('nvvm.read.ptx.sreg.warpsize', () => [32, 33]),
]);
