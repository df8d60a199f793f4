// Follows, as the wave runs, the flights that some path leaves without a wait. A fault needs a run that takes such a path,
// in a lane that the flight writes.
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import type { Machine } from '../machine.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { dwordNames } from '../registers.ts';
import { type Monitor, MonitorRegister } from '../wave/monitor.ts';
import type { Wave } from '../wave/wave.ts';
import { type Clashes, follows, limitsAfter } from './clashes.ts';
import { counterName } from './counters.ts';
import type { Clash, Flight } from './flights.ts';

function describe({ gpu }: Machine, { opcode }: MirInstruction, { flight, how, place }: Clash): string {
  const owner = flight.instruction?.opcode ?? 'a load of the caller';
  const wait = `with no wait on ${counterName(gpu, flight.counter)}`;
  if (!place) return `returns ${wait}, while ${owner} may still be under way`;
  const [register] = dwordNames(place);
  return `${how} ${register} in ${opcode} ${wait}, while ${owner} may still ${flight.counter === 'data' ? 'read' : 'write'} it`;
}

interface Progress {
  /** The lanes that it has yet to write. */
  readonly lanes: MonitorRegister;
  readonly age: MonitorRegister;
}

export class WaitMonitor implements Monitor {
  readonly #machine: Machine;
  readonly #clashes: Clashes;
  readonly #suspects = new Map<Flight, Progress>();

  constructor(machine: Machine, clashes: Clashes) {
    this.#machine = machine;
    this.#clashes = clashes;
    const flights = new Set([...clashes.values()].flatMap((found) => found.map(({ flight }) => flight)));
    for (const flight of flights) {
      const name = `flight${this.#suspects.size}`;
      this.#suspects.set(flight, {
        lanes: new MonitorRegister(`${name}.lanes`, machine.waveSize),
        age: new MonitorRegister(`${name}.age`, 32),
      });
    }
  }

  enter(wave: Wave): void {
    for (const [flight, { lanes, age }] of this.#suspects) {
      lanes.set(wave, flight.instruction ? 0 : -1);
      age.set(wave, 0);
    }
  }

  before(wave: Wave, instruction: MirInstruction): void {
    const { b, side } = wave;
    for (const clash of this.#clashes.get(instruction) ?? []) {
      const early = b.and(this.#suspects.get(clash.flight)!.lanes.get(wave), this.#lanesTouched(wave, instruction, clash));
      undefinedIf(b, side, b.ne(early, 0), describe(this.#machine, instruction, clash));
    }
    const limits = limitsAfter(this.#machine, instruction);
    for (const [flight, { lanes, age }] of this.#suspects) {
      const limit = limits?.[flight.counter];
      if (limit !== undefined) lanes.set(wave, b.select(b.ult(age.get(wave), limit), lanes.get(wave), 0));
      if (flight.instruction === instruction) {
        lanes.set(wave, flight.counter === 'scalar' ? -1 : b.or(lanes.get(wave), wave.exec));
        age.set(wave, 0);
      } else if (follows(this.#machine, instruction, flight)) age.set(wave, b.add(age.get(wave), 1));
    }
  }

  #lanesTouched(wave: Wave, { opcode }: MirInstruction, { place }: Clash): Value {
    const { lanes, namedLane } = rowOf(opcode);
    const reachesAll = !place?.vector || lanes === 'all' || namedLane !== undefined;
    return reachesAll ? constant(this.#machine.waveSize, -1) : wave.exec;
  }
}
