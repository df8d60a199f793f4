// Which lanes run: one or two within the comparison's own program, or every lane of a workgroup as a coroutine.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import type { LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { explain, explains } from '../../model/explain.ts';
import { meterSteps } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import { input, INTEGER, rare, UNIFORM } from '../../model/values/inputs.ts';
import { type Contents, drawContents } from '../../model/workgroup/contents.ts';
import { ORDER_DECIDES, orderMatters, targetRunsInStep } from '../../model/workgroup/races.ts';
import { type GroupShape, runWorkgroup } from '../../model/workgroup/schedule.ts';
import { fixedChoice, runsBackwards } from '../../model/workgroup/state.ts';
import { drawFewLanes, type LaneCount, type Lanes, lanesOfItem } from '../wave/lanes.ts';
import { drawLaunch } from './grid.ts';

export interface LanePlan extends Contents {
  readonly count: LaneCount;
  readonly waveSize: number;
  /** A kernel runs as the workgroup that it is launched as. Anything else runs in waves of which any lanes may be on. */
  readonly kernel?: { readonly module: LlvmModule; readonly fn: LlvmFunction } | undefined;
  /** Only then does a function get a second wave. */
  readonly awaitsWaves: boolean;
  /** No more than one lane may be live. */
  readonly isAlone?: boolean;
  readonly isMachineCode: Readonly<Record<'source' | 'target', boolean>>;
  /** About how many instructions a lane runs on both sides, outside loops. */
  readonly instructions: number;
}

function shapeOfKernel(b: Builder, setting: Setting, { waveSize, kernel }: LanePlan): GroupShape {
  const { groupSize, groupId, groupCount } = drawLaunch(b, setting, kernel!.module, kernel!.fn);
  const total = groupSize.reduce((product, size) => b.mul(product, size));
  if (explains(setting)) {
    explain(b, 'input', 'launch', [...groupSize, ...groupId, ...groupCount], (values) => {
      const [size, id, count] = [0, 3, 6].map((first) => values.slice(first, first + 3));
      return `workgroup (${id.join(', ')}) of ${count.join(' x ')}, with ${size.join(' x ')} work-items in waves of ${waveSize}`;
    });
  }
  const liveLanes = (wave: Value): Value => {
    const count = b.umin(b.sub(total, b.mul(wave, waveSize)), waveSize);
    return b.not(b.shl(constant(64, -1), b.zext(count, 64)));
  };
  return { waveSize, waves: b.udiv(b.add(total, waveSize - 1), waveSize), liveLanes };
}

/** Lanes with random addresses soon race, so there are often few of them. */
function shapeOfFunction(b: Builder, setting: Setting, { waveSize, awaitsWaves, isAlone }: LanePlan): GroupShape {
  const liveLanes = (wave: Value): Value => {
    const key = b.zext(wave, 64);
    const draw = (name: string, width: number): Value => input(b, setting, name, width, UNIFORM, key);
    const one = b.shl(constant(waveSize, 1), b.zext(draw('a live lane', Math.log2(waveSize)), waveSize));
    const some = draw('more live lanes', waveSize);
    const few = b.and(b.and(some, draw('fewer live lanes', waveSize)), b.and(b.lshr(some, 7), b.shl(some, 3)));
    const most = b.not(input(b, setting, 'lanes switched off', waveSize, INTEGER, key));
    const density = isAlone ? constant(3, 0) : input(b, setting, 'how many lanes are live', 3, UNIFORM);
    const others = [few, few, some, most, most, constant(waveSize, -1)].reduce(
      (otherwise, mask, index) => b.select(b.eq(density, index + 2), mask, otherwise),
      constant(waveSize, 0),
    );
    return b.zext(b.or(one, others), 64);
  };
  const waves = awaitsWaves ? b.add(b.zext(b.ne(input(b, setting, 'has a second wave', 3, UNIFORM), 0), 32), 1) : constant(32, 1);
  return { waveSize, waves, liveLanes };
}

const drawBackwards = (b: Builder, setting: Setting): Value => input(b, setting, 'the last wave runs first', 1, UNIFORM);

/** `build` writes the comparison as the lanes that it is given see it. */
export function withLanes<T>(
  b: Builder,
  given: Setting,
  plan: LanePlan,
  build: (b: Builder, setting: Setting, lanes: Lanes) => T,
): T {
  const { count, waveSize, isMachineCode } = plan;
  if (count !== 'all') return build(b, given.withPlainInputs(), drawFewLanes(b, given, waveSize, count));
  const setting = given.forWorkgroup();
  const shape = (plan.kernel ? shapeOfKernel : shapeOfFunction)(b, setting, plan);
  drawContents(b, setting, plan);
  const garbage = input(b, setting, 'what undefined bits hold', 64, { kind: 'choice' });
  b.set(fixedChoice.target, garbage);
  b.set(fixedChoice.source, isMachineCode.source ? garbage : 0);
  b.set(targetRunsInStep, isMachineCode.target ? TRUE : FALSE);
  meterSteps(b, setting, b.mul(shape.waves, waveSize * plan.instructions));
  if (explains(setting)) {
    const show = ([waves, backwards]: readonly bigint[]): string | undefined =>
      backwards && (waves > 1n || !isMachineCode.target) ? 'in the target, the last work-items run first' : undefined;
    explain(b, 'input', 'order', [shape.waves, drawBackwards(b, setting)], show);
  }
  return runWorkgroup(b, setting, shape, (inner, item) => {
    const show = ([number, wave, lane]: readonly bigint[]): string => `number ${number}, in lane ${lane} of wave ${wave}`;
    if (explains(setting)) explain(inner, 'input', 'work-item', [item.key, item.wave, item.position], show);
    // With inputs of their own, a compare would hardly ever hold in all lanes.
    const areAlike = plan.kernel ? FALSE : input(inner, setting, 'all lanes have the same inputs', 1, rare(8));
    return build(inner, setting, lanesOfItem(inner, waveSize, item, plan.kernel !== undefined, areAlike));
  });
}

/** Call this once between the sides. Any order of the target's waves is one that the hardware may take. */
export function turnToTarget(b: Builder, setting: Setting): void {
  if (!setting.policy.interleaves) return;
  const matters = b.get(orderMatters);
  if (setting.policy.scrutinises) b.trapIf(matters, ORDER_DECIDES);
  const backwards = b.andNot(drawBackwards(b, setting), matters);
  b.set(runsBackwards, backwards);
}
