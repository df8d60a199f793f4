// Follows, as the wave runs, the flights that some path leaves without a wait. A fault needs a run that takes such a path,
// in a lane that the flight writes.
import { constant } from '../../core/language/constant.ts';
import type { Value, Variable } from '../../core/language/program.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import type { Machine } from '../machine.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { dwordNames } from '../registers.ts';
import type { Monitor } from '../wave/monitor.ts';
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
  readonly lanes: Variable;
  readonly age: Variable;
}

export class WaitMonitor implements Monitor {
  readonly #machine: Machine;
  readonly #clashes: Clashes;
  readonly #suspects = new Map<Flight, Progress>();

  constructor(machine: Machine, clashes: Clashes) {
    this.#machine = machine;
    this.#clashes = clashes;
  }

  enter({ b, machine }: Wave): void {
    const flights = new Set([...this.#clashes.values()].flatMap((found) => found.map(({ flight }) => flight)));
    for (const flight of flights) {
      this.#suspects.set(flight, { lanes: b.variable(machine.waveSize, flight.instruction ? 0 : -1), age: b.variable(32, 0) });
    }
  }

  before(wave: Wave, instruction: MirInstruction): void {
    const { b, side } = wave;
    for (const clash of this.#clashes.get(instruction) ?? []) {
      const early = b.and(b.get(this.#suspects.get(clash.flight)!.lanes), this.#lanesTouched(wave, instruction, clash));
      undefinedIf(b, side, b.ne(early, 0), describe(this.#machine, instruction, clash));
    }
    const limits = limitsAfter(this.#machine, instruction);
    for (const [flight, { lanes, age }] of this.#suspects) {
      const limit = limits?.[flight.counter];
      if (limit !== undefined) b.set(lanes, b.select(b.ult(b.get(age), limit), b.get(lanes), 0));
      if (flight.instruction === instruction) {
        b.set(lanes, flight.counter === 'scalar' ? -1 : b.or(b.get(lanes), wave.exec));
        b.set(age, 0);
      } else if (follows(this.#machine, instruction, flight)) b.increment(age);
    }
  }

  #lanesTouched(wave: Wave, { opcode }: MirInstruction, { place }: Clash): Value {
    const { lanes, namedLane } = rowOf(opcode);
    const reachesAll = !place?.vector || lanes === 'all' || namedLane !== undefined;
    return reachesAll ? constant(this.#machine.waveSize, -1) : wave.exec;
  }
}
