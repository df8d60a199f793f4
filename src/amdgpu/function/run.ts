// Runs one machine function from a given entry state.
import type { Builder } from '../../core/builder/builder.ts';
import { explains } from '../../model/explain.ts';
import type { Side } from '../../model/setting.ts';
import type { Entry } from '../convention/entry.ts';
import { lowerMachineFunction, type Observer } from './control-flow.ts';
import type { Machine } from '../machine.ts';
import { type Surroundings, WaveMemory } from '../wave/memory.ts';
import { Trace } from '../wave/trace.ts';
import { Wave, type WaveOptions } from '../wave/wave.ts';

export interface Run extends Omit<Surroundings, 'segments'>, Pick<WaveOptions, 'staleRegisters' | 'excusesImmediate'> {
  readonly entry: Entry;
  /** Whether the stack pointer points to a frame, and is not just one more input. */
  readonly hasFrame: boolean;
  readonly observe: (wave: Wave) => Observer;
}

export function runMachine(b: Builder, side: Side, machine: Machine, run: Run): void {
  const { entry, staleRegisters, excusesImmediate } = run;
  const memory = new WaveMemory(b, side, machine, { ...run, segments: entry.segments });
  const trace = explains(side.setting) ? new Trace(b, side.role) : undefined;
  const wave = new Wave(b, { side, machine, lanes: entry.lanes, memory, trace, staleRegisters, excusesImmediate });
  entry.enter(wave, run.hasFrame);
  lowerMachineFunction(wave, run.observe(wave));
}
