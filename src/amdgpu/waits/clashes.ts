// Finds, over all paths of a function, the instructions that may come too early for a flight. Right code has none, so it
// pays nothing when it runs.
import type { Machine } from '../machine.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { flowOf } from '../syntax/flow.ts';
import { countsOf, IDLE, type Limits, limitsOf } from './counters.ts';
import { callersFlights, type Clash, clashOf, type Flight, flightsOf, touchedBy } from './flights.ts';

/** For each flight, the fewest instructions that have followed it in order on its counter. */
type Ages = Map<Flight, number>;

export type Clashes = ReadonlyMap<MirInstruction, readonly Clash[]>;

/** gfx6 counts them in three bits, and holds up a store until the counter has room for it. */
const MOST_UNREAD_STORES = 7;

/** What is certain to have finished after the instruction. A callee begins by waiting for every load. */
export function limitsAfter(machine: Machine, instruction: MirInstruction): Limits | undefined {
  if (rowOf(instruction.opcode).calls) return IDLE;
  const needsRoom = countsOf(machine, instruction).some(({ counter }) => counter === 'data');
  return needsRoom ? { data: MOST_UNREAD_STORES - 1 } : limitsOf(machine.gpu, instruction);
}

/** Whether the instruction must finish after the flight, and on the same counter. */
export function follows(machine: Machine, instruction: MirInstruction, flight: Flight): boolean {
  return flight.inOrder && countsOf(machine, instruction).some(({ counter, inOrder }) => inOrder && counter === flight.counter);
}

/** Returns whether that changed anything. */
function mergeInto(ages: Ages, more: Ages): boolean {
  const younger = [...more].filter(([flight, age]) => age < (ages.get(flight) ?? Infinity));
  for (const [flight, age] of younger) ages.set(flight, age);
  return younger.length > 0;
}

/** With `afterCaller`, it is held to llc's convention: the callee waits, when it starts and before it returns. */
export function findClashes(machine: Machine, afterCaller: boolean): Clashes {
  const { fn, survey } = machine;
  const clashes = new Map<MirInstruction, Clash[]>();
  const flights = new Map<MirInstruction, Flight[]>();

  function noteClashes(instruction: MirInstruction, ages: Ages): void {
    const touched = touchedBy(machine, instruction);
    for (const flight of ages.keys()) {
      const clash = clashOf(machine, instruction, touched, flight);
      const known = clashes.get(instruction) ?? [];
      if (clash && !known.some((other) => other.flight === flight)) clashes.set(instruction, [...known, clash]);
    }
  }

  function step(instruction: MirInstruction, ages: Ages): void {
    if (ages.size > 0) {
      noteClashes(instruction, ages);
      const limits = limitsAfter(machine, instruction);
      for (const [flight, age] of ages) {
        if (age >= (limits?.[flight.counter] ?? Infinity)) ages.delete(flight);
        else if (follows(machine, instruction, flight)) ages.set(flight, age + 1);
      }
    }
    if (!rowOf(instruction.opcode).memoryUnit) return;
    if (!flights.has(instruction)) flights.set(instruction, flightsOf(machine, instruction, afterCaller));
    for (const flight of flights.get(instruction)!) ages.set(flight, 0);
  }

  if (fn.blocks.length === 0) return clashes;
  const { successors } = flowOf(fn);
  const atStart: (Ages | undefined)[] = [new Map(afterCaller ? callersFlights().map((flight) => [flight, 0]) : [])];
  // A set visits what is added while it is iterated over.
  const unsettled = new Set([0]);
  for (const index of unsettled) {
    unsettled.delete(index);
    const ages = new Map(atStart[index]);
    for (const instruction of survey.instructions[index]) step(instruction, ages);
    for (const next of successors[index]) {
      const known = atStart[next];
      if (!known) atStart[next] = new Map(ages);
      if (!known || mergeInto(known, ages)) unsettled.add(next);
    }
  }
  return clashes;
}
