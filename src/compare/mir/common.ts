// What every comparison with machine code needs.
import { AXES } from '../../amdgpu/convention/grid.ts';
import { declaredLiveIns } from '../../amdgpu/convention/live-ins.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import { Conflicts } from '../../amdgpu/wave/conflicts.ts';
import type { LaneCount, Lanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import type { Remarks } from '../comparison.ts';

export function hasInstruction({ survey }: Machine, opcode: RegExp): boolean {
  return opcode.test(survey.opcodes);
}

export const WRITES_MEMORY = /_(STORE|ATOMIC)_|^DS_(?!READ|BPERMUTE|SWIZZLE|NOP)/m;

export function conflictsIn(b: Builder, machine: Machine, lanes: Lanes, byPointer: boolean): Conflicts | undefined {
  return hasInstruction(machine, WRITES_MEMORY) ? new Conflicts(b, lanes, byPointer) : undefined;
}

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

const LANES = { 1: '1 live lane', 2: 'at most 2 live lanes', all: 'one wave' };

export function remarksOn(machines: readonly Machine[], lanes: LaneCount): Remarks {
  const any = (opcode: RegExp): boolean => machines.some((machine) => hasInstruction(machine, opcode));
  const approximation = machines.map(({ survey }) => survey.approximation).find((text) => text);
  return {
    assumptions: [
      LANES[lanes],
      ...(any(WRITES_MEMORY) ? ['no races, no writes to memory that is read as constant, and no access that wraps'] : []),
      ...(any(/_F(16|32|64)/) ? ['arithmetic makes only the default NaN'] : []),
    ],
    incomplete: approximation && `the code has ${approximation}`,
  };
}
