// Runs one machine function from a given entry state.
import { enterMode } from '../wave/mode.ts';
import { scratchMonitors } from '../convention/scratch.ts';
import { layOutFrame, usesStack } from '../wave/frame.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { explains } from '../../model/explain.ts';
import type { Side } from '../../model/setting.ts';
import type { Entry } from '../convention/entry.ts';
import { lowerMachineFunction, type Observer } from './control-flow.ts';
import type { Machine } from '../machine.ts';
import { type Surroundings, WaveMemory } from '../wave/memory.ts';
import { Trace } from '../wave/trace.ts';
import { Wave, type WaveOptions } from '../wave/wave.ts';

export interface Run
  extends
    Omit<Surroundings, 'segments' | 'frame' | 'monitors'>,
    Pick<WaveOptions, 'monitors' | 'call' | 'staleRegisters' | 'excuses'> {
  readonly entry: Entry;
  /** The machine code on the other side of the comparison, if that is machine code too. */
  readonly other?: Machine;
  readonly observe: (wave: Wave) => Observer;
}

export function runMachine(b: Builder, side: Side, machine: Machine, run: Run): void {
  const { entry, call, staleRegisters, excuses } = run;
  const monitors = [...(run.monitors ?? []), ...scratchMonitors(machine, entry)];
  const hasFrame = usesStack(machine) || (run.other !== undefined && usesStack(run.other));
  const frame = hasFrame ? layOutFrame(b, side.setting, machine, side.role === 'source' ? run.other : undefined) : undefined;
  const memory = new WaveMemory(b, side, machine, { ...run, frame, segments: entry.segments });
  const trace = explains(side.setting) ? new Trace(b, side.role) : undefined;
  const wave = new Wave(b, { side, machine, lanes: entry.lanes, memory, trace, monitors, call, staleRegisters, excuses });
  entry.enter(wave);
  enterMode(wave);
  for (const monitor of monitors) monitor.enter?.(wave);
  lowerMachineFunction(wave, run.observe(wave));
}
