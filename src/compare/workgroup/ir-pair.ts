// Two AMDGPU functions in IR, each run by all the work-items of a workgroup or a wave.
import { pardonsThatMatter } from '../ir/known-causes.ts';
import { drawGrid } from '../../amdgpu/convention/grid.ts';
import { type LanePlan, turnToTarget, withLanes } from '../../amdgpu/convention/launch.ts';
import { writePackets } from '../../amdgpu/convention/packets.ts';
import { findGpu } from '../../amdgpu/gpus.ts';
import { roleOf } from '../../amdgpu/machine.ts';
import { targetOfIr } from '../../amdgpu/syntax/target.ts';
import type { Lanes as WaveLanes } from '../../amdgpu/wave/lanes.ts';
import { Segments } from '../../amdgpu/wave/segments.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { findAttribute } from '../../llvm/ir.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
import { intrinsicNamed } from '../../llvm/catalogue/index.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import { Pair } from '../../llvm/lower/function/pair.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { explainArguments, makeArguments } from '../../llvm/lower/values/arguments.ts';
import { compareFinalMemory, finalSnapshot } from '../../model/memory/visible.ts';
import type { Setting } from '../../model/setting.ts';
import { selectDatum } from '../../model/values/datum.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Comparison, Remarks } from '../comparison.ts';
import { compareResults } from '../ir/results.ts';
import { callsIntrinsic, hostFor, runIfLive } from './host.ts';
import { contentsFor, instructionsIn, kernelArgumentsOf, prepareLds } from './kernel.ts';

/** Whether its work-items can see each other, by any other means than a race. */
export function worksTogether(survey: Survey): boolean {
  return callsIntrinsic(survey, ({ inWave }) => inWave);
}

/** Merging two calls or copying one keeps what each work-item does, but may change who does it together. */
export function changedConvergence({ source, target }: Pair): string | undefined {
  const name = [...source.calls.keys()].find(
    (callee) => intrinsicNamed(callee)?.inWave && source.calls.get(callee)!.length !== target.calls.get(callee)?.length,
  );
  return name && `the lanes that call @${name} together are only tested`;
}

const ONLY_FROM_GFX10 = /^llvm\.amdgcn\.(permlanex?16\.[^s]|permlanex?16$|wmma|mov\.dpp8|ballot\.i32)/;

/** IR need not name its GPU. */
function waveOf({ module, entry, calls }: Survey): { size: number; generation: number } {
  const { gpu: name, features = [] } = targetOfIr(module, entry.name);
  const isRecent = [...calls.keys()].some((callee) => ONLY_FROM_GFX10.test(callee));
  const { waveSize, generation } = findGpu(name ?? '') ?? findGpu(isRecent ? 'gfx1100' : 'gfx942')!;
  return { size: features.includes('+wavefrontsize64') || calls.has('llvm.amdgcn.ballot.i64') ? 64 : waveSize, generation };
}

function requireKnownCallees({ module, calls }: Survey): void {
  for (const name of calls.keys()) {
    const [callee, row] = [module.functions.get(name), intrinsicNamed(name)];
    const isKnown =
      callee && (['defined', 'computed'].includes(calleeKind(callee)) || row?.inWave || row?.effect === 'opaque wait');
    if (!isKnown || row?.segment === 'kernargSegmentPtr') throw new Unsupported(`a call to @${name} in a workgroup`);
  }
}

/** Outside a kernel, an argument is sometimes the same in all lanes, and always if it is `inreg`. */
function functionArgumentsOf(context: Context, lanes: WaveLanes): Lanes[] {
  const { b, side, fn } = context;
  const uniform = makeArguments(context);
  return makeArguments(context, 'argument of a lane', undefined, lanes.keysOf(lanes.all[0])).map((own, index) => {
    if (findAttribute(fn.attributes.parameters[index], 'inreg')) return uniform[index];
    const isUniform = b.eq(input(b, side.setting, `argument ${index} differs by lane`, 2, UNIFORM), 0);
    return own.map((scalar, part) => selectDatum(b, isUniform, uniform[index][part], scalar));
  });
}

function build(b: Builder, setting: Setting, lanes: WaveLanes, pair: Pair): void {
  const { module, entry: fn } = pair.source;
  const [wave, [lane]] = [waveOf(pair.source), lanes.all];
  const grid = drawGrid(b, setting, lanes, wave.generation, module, fn);
  const layout = { role: roleOf(fn), implicitOffset: 0, sizesFirst: false };
  const hasCallees = pair.source.functions.size + pair.target.functions.size > 2;
  const host = hostFor(b, { lane, grid, layout, wave }, hasCallees);
  const globals = new Globals(pair, setting.source, host);
  // What is compared between two threads alone, such as the order of their atomics, has been compared for one work-item.
  const [source, target] = [setting.source, setting.target].map(
    (side) => new Unit({ pair: new Pair(pair[side.role], pair[side.role]), globals, side, host, vscale: 1 }),
  );
  const context = source.context(b);
  lanes.once(() => {
    source.prepare(b);
    for (const unit of [source, target]) unit.initialiseGlobals(b);
    for (const side of lanes.areLaunched ? [setting.source, setting.target] : []) prepareLds(b, side, globals, pair[side.role]);
    const segments = new Segments(b);
    writePackets(b, segments, layout, grid, module);
    if ([pair.source, pair.target].some((survey) => callsIntrinsic(survey, ({ segment }) => segment)))
      segments.moveToMemory(setting);
  });
  const values = lanes.areLaunched ? kernelArgumentsOf(context, lanes, 0) : functionArgumentsOf(context, lanes);

  const before = runIfLive(source.context(b), lane, () => source.run(b, values));
  const snapshot = lanes.once(() => {
    turnToTarget(b, setting);
    return finalSnapshot(b, setting);
  });
  if (!lanes.areLaunched) explainArguments(context, values);
  const after = runIfLive(target.context(b), lane, () => target.run(b, values));
  b.when(lane.live, () => compareResults(context, target.context(b), before, after));
  lanes.once(() => compareFinalMemory(b, setting, snapshot));
}

export function compareWorkgroups(name: string, pair: Pair): Comparison {
  const surveys = [pair.source, pair.target];
  const { module, entry: fn } = pair.source;
  const plan: LanePlan = {
    count: 'all',
    waveSize: waveOf(pair.source).size,
    kernel: roleOf(fn) === 'kernel' ? { module, fn } : undefined,
    awaitsWaves: callsIntrinsic(pair.source, ({ awaitsWaves }) => awaitsWaves),
    ...contentsFor(pair.source),
    isMachineCode: { source: false, target: false },
    instructions: instructionsIn(pair.source) + instructionsIn(pair.target),
  };
  return {
    name,
    pardons: pardonsThatMatter(pair),
    runsWorkgroup: () => true,
    build(b, setting): Remarks {
      surveys.forEach(requireKnownCallees);
      withLanes(b, setting, plan, (...lanes) => build(...lanes, pair));
      return { incomplete: 'a workgroup is only tested' };
    },
  };
}
