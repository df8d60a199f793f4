// What a pass on machine code may not do to memory, although the final contents are right.
import type { Machine } from '../../amdgpu/machine.ts';
import type { MirInstruction } from '../../amdgpu/mir.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { MemoryModel } from '../../amdgpu/ordering/duties.ts';
import { isOrdered, SourceMonitor, TargetMonitor } from '../../amdgpu/ordering/monitors.ts';
import { type WaitStage, wasLegalized } from '../../amdgpu/waits/stage.ts';
import { isInvariant } from '../../amdgpu/wave/address-spaces.ts';
import type { Monitor } from '../../amdgpu/wave/monitor.ts';
import { watchLoads } from '../../amdgpu/wave/strays.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { compareStoresTo } from '../../model/memory/words.ts';
import type { Setting } from '../../model/setting.ts';

export interface MemoryRules {
  readonly source: readonly Monitor[];
  readonly target: readonly Monitor[];
  readonly incomplete?: string;
}

const isDereferenceable = ({ memory }: MirInstruction): boolean => memory.some(({ text }) => /\bdereferenceable\b/.test(text));

/** Inputs on which the source's invariant loads meet a store are discarded. Any other scalar load may be as stale as the target's. */
const trustsScalarCache = (instruction: MirInstruction): boolean =>
  rowOf(instruction.opcode).memoryUnit === 'scalar' && !isInvariant(instruction);

function loadMonitors({ followsFootprint }: Setting, source: Machine, target: Machine): Monitor[] {
  if (!followsFootprint || !target.survey.loads) return [];
  const hasPromise = source.survey.all.some(isDereferenceable);
  const { stores, all } = source.survey;
  return [
    watchLoads({
      maySpeculate: (load) => hasPromise && isDereferenceable(load),
      checksInvariance: stores,
      checksScalarCache: stores && !all.some(trustsScalarCache),
    }),
  ];
}

/** Call this before the source runs. `stage` is the target's. */
export function memoryRules(b: Builder, setting: Setting, source: Machine, target: Machine, stage: WaitStage): MemoryRules {
  if (setting.followsFootprint && (target.survey.stores || source.survey.stores)) compareStoresTo(b, 'arguments and globals');
  const loads = loadMonitors(setting, source, target);
  if (!source.survey.all.some(isOrdered)) return { source: [], target: loads };
  const incomplete = 'other threads see its volatile and atomic accesses, and they are not run';
  if (source.survey.calls || target.survey.calls) return { source: [], target: loads, incomplete };
  const isBare = wasLegalized(target);
  const standard = { model: new MemoryModel(source), byMarks: stage === 'early' && !isBare, byHardware: true };
  return { source: [new SourceMonitor(standard, isBare)], target: [...loads, new TargetMonitor(standard)], incomplete };
}
