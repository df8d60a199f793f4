// A comparison with machine code runs on one or two lanes if it can, since that is quick and can be proved. If more lanes
// could show more, a whole wave or workgroup follows.
import { type LanePlan, withLanes } from '../../amdgpu/convention/launch.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import type { Lanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import type { Setting } from '../../model/setting.ts';
import type { CheckOptions, Comparison, Remarks } from '../comparison.ts';

export interface WaveComparison extends Pick<Comparison, 'name' | 'excuse'> {
  /** With the fewest lanes that will do, unless it `isWhole`. This is called first. */
  plan(isWhole: boolean): LanePlan;
  readonly machines: readonly Machine[];
  build(b: Builder, setting: Setting, lanes: Lanes): Remarks;
}

export function onEnoughLanes(comparison: WaveComparison, isWhole = false): Comparison {
  let least: LanePlan | undefined;
  const planFor = ({ launch }: Pick<CheckOptions, 'launch'>): LanePlan => {
    least ??= comparison.plan(isWhole);
    return launch && least.kernel ? { ...least, count: 'all' } : least;
  };
  return {
    name: comparison.name,
    excuse: (options) => comparison.excuse?.(options),
    isKernel: () => planFor({}).kernel !== undefined,
    runsWorkgroup: (options) => planFor(options).count === 'all',
    build: (b, setting) => withLanes(b, setting, planFor(setting), (...given) => comparison.build(...given)),
    sequel(options, first) {
      const { count, kernel } = planFor(options);
      // An input is undecided if it switches on lanes that are not followed.
      const hasUndecided = (first?.undecided ?? 0) > 0;
      const needsMore = ({ survey }: Machine): boolean =>
        survey.tellsLanesApart !== undefined || (hasUndecided && survey.writesExec);
      const mayShowMore = kernel !== undefined || comparison.machines.some(needsMore);
      // A fuzzer's inner loop has no time for it.
      return count !== 'all' && mayShowMore && options.guided !== false ? onEnoughLanes(comparison, true) : undefined;
    },
  };
}
