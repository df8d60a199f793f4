// An IR function against the machine code that was made of it, tied together by the calling convention.
import { specialInputsOf } from './special-inputs.ts';
import { usesStack } from '../../amdgpu/wave/frame.ts';
import { Entry } from '../../amdgpu/convention/entry.ts';
import { drawGrid } from '../../amdgpu/convention/grid.ts';
import { withImpliedInputs } from '../../amdgpu/convention/implied-inputs.ts';
import { declaredLiveIns } from '../../amdgpu/convention/live-ins.ts';
import { type Signature, signatureOf } from '../../amdgpu/convention/signature.ts';
import { Machine } from '../../amdgpu/machine.ts';
import { endlessLoopMonitors } from '../../amdgpu/function/endless.ts';
import { runMachine } from '../../amdgpu/function/run.ts';
import { targetOfIr } from '../../amdgpu/syntax/target.ts';
import { checkCompiledWaits } from '../../amdgpu/waits/wait-check.ts';
import { APERTURES, OWN_BYTES, SEGMENTS_SIZE, SEGMENTS_START, Space } from '../../amdgpu/wave/address-spaces.ts';
import { type LanePlan, turnToTarget } from '../../amdgpu/convention/launch.ts';
import { SEGMENTS_OBJECT } from '../../amdgpu/wave/segments.ts';
import { onEnoughLanes, type WaveComparison } from '../workgroup/enough-lanes.ts';
import { callsIntrinsic } from '../workgroup/host.ts';
import { contentsFor, instructionsIn } from '../workgroup/kernel.ts';
import type { Lanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { forEachPlaced, requireDisjointObjects } from '../../model/memory/objects.ts';
import { compareFinalMemory, finalSnapshot } from '../../model/memory/visible.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import type { Comparison, Remarks } from '../comparison.ts';
import type { LlvmSide } from '../ir/pair.ts';
import { namedGlobals, readsGrid, remarksOn } from '../mir/common.ts';
import { CompiledMemoryRules } from './memory-rules.ts';
import { CompiledSource } from './source.ts';
import type { MachineSide } from '../mir/pair.ts';
import { resultObserver } from './results.ts';
import { SourceRun } from './source-run.ts';

interface Sides {
  readonly source: CompiledSource;
  readonly machine: Machine;
  readonly signature: Signature;
}

function planFor({ source, machine, signature }: Sides, isWhole: boolean): LanePlan {
  const { module, fn, pair } = source;
  const { survey, waveSize } = machine;
  // A shader returns integers in scalar registers, which hold one lane's.
  const isAlone = signature.role === 'shader' && signature.result.leaves.some(({ type }) => type.kind !== 'float');
  const few = isAlone && survey.lanes === 2 ? 1 : survey.lanes;
  return {
    count: isWhole || source.needsWholeWave ? 'all' : few,
    waveSize,
    kernel: signature.role === 'kernel' ? { module, fn } : undefined,
    awaitsWaves: callsIntrinsic(pair.source, ({ awaitsWaves }) => awaitsWaves),
    isAlone,
    ...contentsFor(pair.source),
    isMachineCode: { source: false, target: true },
    instructions: instructionsIn(pair.source) + survey.all.length,
  };
}

/** The source's objects keep clear of the memory that only the machine code knows of. */
function requireRoomForMachine(b: Builder, setting: Setting, lanes: Lanes, { source, machine, signature }: Sides): void {
  const reserved: [bigint, number][] = [];
  if (signature.role === 'kernel' || source.readsSegments || machine.survey.calls || source.pair.source.globals.size > 0) {
    reserved.push([SEGMENTS_START, SEGMENTS_SIZE]);
  }
  if (usesStack(machine)) reserved.push([APERTURES.private, OWN_BYTES]);
  if (source.hasOwnLds && !lanes.areLaunched) reserved.push([APERTURES.lds, OWN_BYTES]);
  if (reserved.length === 0 || !source.pair.source.reads) return;
  forEachPlaced(b, setting.source, (object) => {
    const [low, high] = [object.get('low'), object.get('high')];
    const overlaps = reserved.map(([start, size]) => b.and(b.ult(low, start + BigInt(size)), b.ugt(high, start)));
    impossibleIf(
      b,
      b.andNot(b.any(...overlaps), b.eq(object.number, SEGMENTS_OBJECT)),
      'An object lies where the runtime keeps its own',
    );
  });
}

function build(b: Builder, setting: Setting, lanes: Lanes, sides: Sides): Remarks {
  const { source, machine, signature } = sides;
  const entry = new Entry(b, setting, lanes);
  const grid =
    source.readsGrid || readsGrid(machine)
      ? drawGrid(b, setting, lanes, machine.gpu.generation, source.module, source.fn)
      : undefined;
  const waits = checkCompiledWaits(machine);
  const rules = new CompiledMemoryRules(b, setting, source, machine, lanes, waits.stage);
  const sourceRun = new SourceRun(b, setting, source, machine, signature, lanes, grid, rules);
  const passed = sourceRun.arguments[0].map((first, index) =>
    first.length === 0 ? [] : sourceRun.arguments.map((own) => own[index].map(({ bits }) => bits)),
  );
  entry.passArguments(signature, passed, declaredLiveIns(machine));
  entry.passDispatch(machine, signature, grid);
  entry.passLdsSize(machine);
  for (const name of namedGlobals([machine])) entry.segments.addSlot(name, sourceRun.addressOfGlobal(name));
  if (source.readsSegments) lanes.once(() => entry.segments.moveToMemory(setting));

  source.calls.start(b, lanes);
  const results = sourceRun.run();
  const writes = source.pair.source.writes || machine.survey.stores;
  const snapshot = lanes.once(() => {
    requireRoomForMachine(b, setting, lanes, sides);
    source.calls.afterSource(b, setting);
    const taken = writes ? finalSnapshot(b, setting) : requireDisjointObjects(b, setting.source);
    sourceRun.prepareTarget();
    turnToTarget(b, setting);
    return taken;
  });

  runMachine(b, setting.target, machine, {
    monitors: [...waits.monitors, ...rules.monitors, ...(setting.policy.coversAll ? [] : endlessLoopMonitors(machine))],
    entry,
    globals: sourceRun.targetObjects,
    addressOfGlobal: (name) => sourceRun.addressOfGlobal(name),
    ownsLds: source.hasOwnLds && !lanes.areLaunched,
    reachesCaller: true,
    call: (wave, instruction) => source.calls.inTarget(wave, instruction, specialInputsOf(machine, signature, grid)),
    staleRegisters: machine.stage === 'lowered',
    excuses: () => false,
    observe: (wave) => resultObserver(wave, entry, sourceRun.context, signature, results),
  });
  source.calls.afterTarget(b, setting, lanes);
  if (writes) lanes.once(() => compareFinalMemory(b, setting, snapshot));
  const remarks = remarksOn(setting, [machine], lanes, waits);
  const incomplete = remarks.incomplete ?? sourceRun.globals.incomplete;
  return { ...remarks, incomplete: source.readsSegments ? 'the IR reads the dispatch' : incomplete };
}

class Compiled implements WaveComparison {
  readonly name: string;
  readonly #source: LlvmSide;
  readonly #target: MachineSide;
  #sides: Sides | undefined;

  constructor(source: LlvmSide, target: MachineSide) {
    this.name = source.fn.name;
    this.#source = source;
    this.#target = target;
  }

  excuse(): string | undefined {
    const { machine, signature } = this.#sides ?? {};
    const takesLds = this.#source.fn.parameters.some(({ type }) => type.kind === 'pointer' && type.space === Space.lds);
    const narrowed = takesLds && machine?.gpu.generation === 6 && signature?.role === 'kernel';
    return narrowed ? "it differs on an LDS pointer of more than 16 bits, which gfx6's kernels never get" : undefined;
  }

  #prepare(): Sides {
    const [{ module, fn }, { program, name }] = [this.#source, this.#target];
    const completed = withImpliedInputs(program, name, fn);
    const machine = new Machine({ ...completed, ir: program.ir ?? module }, name, targetOfIr(module, fn.name));
    const signature = signatureOf(machine, module, fn);
    return { source: new CompiledSource(module, fn, machine, signature), machine, signature };
  }

  plan(isWhole: boolean): LanePlan {
    this.#sides ??= this.#prepare();
    return planFor(this.#sides, isWhole);
  }

  get machines(): Machine[] {
    return [this.#sides!.machine];
  }

  build(b: Builder, setting: Setting, lanes: Lanes): Remarks {
    return build(b, setting, lanes, this.#sides!);
  }
}

export const compareCompiled = (source: LlvmSide, target: MachineSide): Comparison => onEnoughLanes(new Compiled(source, target));
