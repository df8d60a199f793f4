// What every comparison with machine code needs.
import { unmodelledState } from '../../amdgpu/function/unmodelled-state.ts';
import type { Setting } from '../../model/setting.ts';
import { AXES } from '../../amdgpu/convention/grid.ts';
import { declaredLiveIns } from '../../amdgpu/convention/live-ins.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import type { WaitCheck } from '../../amdgpu/waits/wait-check.ts';
import type { Lanes } from '../../amdgpu/wave/lanes.ts';
import type { Remarks } from '../comparison.ts';

/** The globals that the instructions name. */
export function namedGlobals(machines: readonly Machine[]): string[] {
  const names = new Set<string>();
  for (const { survey } of machines) {
    for (const { operands } of survey.all) for (const operand of operands) if (operand.kind === 'global') names.add(operand.name);
  }
  return [...names];
}

/** Whether the code can tell where its wave lies in the dispatch. */
export function readsGrid(machine: Machine): boolean {
  const live = declaredLiveIns(machine);
  const { argumentInfo = {} } = machine.fn.info;
  const ids = AXES.flatMap((axis) => [argumentInfo[`workItemID${axis}`]?.reg, argumentInfo[`workGroupID${axis}`]?.reg]);
  return [...ids, '$ttmp7', '$ttmp9'].some((name) => name && live.has(name));
}

function tooFewLanes(machines: readonly Machine[], lanes: Lanes): string | undefined {
  if (lanes.whole) return 'whole waves are only tested';
  const teller = machines.map(({ survey }) => survey.tellsLanesApart).find((opcode) => opcode);
  return teller && `${teller} depends on the number of lanes`;
}

/** The last of `machines` is the target. */
export function remarksOn(setting: Setting, machines: readonly Machine[], lanes: Lanes, waits: WaitCheck): Remarks {
  const stores = machines.some(({ survey }) => survey.stores);
  const hasFloats = machines.some(({ survey }) => survey.floatWidths.size > 0);
  const approximation = machines.map(({ survey }) => survey.approximation).find((text) => text);
  const source = machines.at(-2);
  const unmodelled = setting.policy.coversAll ? unmodelledState(source, machines[machines.length - 1]) : undefined;
  return {
    assumptions: [
      lanes.all.length === 1 ? '1 live lane' : 'at most 2 live lanes',
      ...(stores ? ['no races, no writes to memory that is read as constant, and no access that wraps'] : []),
      ...(hasFloats ? ['arithmetic passes on the first NaN among its operands'] : []),
      ...waits.assumptions,
    ],
    incomplete: approximation
      ? `the code has ${approximation}`
      : (tooFewLanes(machines, lanes) ?? waits.incomplete ?? (unmodelled && `${unmodelled} is not modelled`)),
  };
}
