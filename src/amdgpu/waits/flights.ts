// A flight is a memory instruction between its issue and its end. Until then it owns the registers that it will write.
import type { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, type MirOperand, RegisterFlag, type RegisterOperand } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { findPhysical, part, physical, type RegisterPlace, subregister } from '../registers.ts';
import { type Count, countsOf } from './counters.ts';

export interface Flight extends Count {
  /** None for what the caller left in flight. */
  readonly instruction?: MirInstruction;
  readonly owns: readonly RegisterPlace[];
}

/** How an instruction comes too early for a flight. */
export interface Clash {
  readonly flight: Flight;
  readonly how: 'reads' | 'overwrites' | 'returns';
  readonly place?: RegisterPlace;
}

function placesOf(machine: Machine, operands: readonly MirOperand[]): RegisterPlace[] {
  return operands.flatMap((operand) => {
    if (operand.kind !== 'register' || !(isVirtual(operand.name) || findPhysical(operand.name))) return [];
    const whole = machine.placeOf(operand.name);
    return operand.subregister ? subregister(whole, operand.subregister) : whole;
  });
}

function ownedBy(machine: Machine, { opcode, defs, operands }: MirInstruction, { counter }: Count): RegisterPlace[] {
  const { loadsHalf, memoryUnit } = rowOf(opcode);
  if (counter === 'data') return memoryUnit === 'vector' ? placesOf(machine, operands.slice(0, 1)) : [];
  const places = placesOf(machine, defs);
  return loadsHalf
    ? places.map((place) => (place.width === 32 ? part(place, loadsHalf === 'high' ? 16 : 0, 16) : place))
    : places;
}

/** A caller that llc compiled counts on stores having finished too, unless they have a counter of their own. */
export function flightsOf(machine: Machine, instruction: MirInstruction, hasCaller: boolean): Flight[] {
  const isAwaited = hasCaller && rowOf(instruction.opcode).stores === true;
  return countsOf(machine, instruction)
    .map((count) => ({ ...count, instruction, owns: ownedBy(machine, instruction, count) }))
    .filter(({ owns, counter }) => owns.length > 0 || (isAwaited && (counter === 'load' || counter === 'lds')));
}

const dwords = (first: string, count: number): RegisterPlace => part(physical(first), 0, 32 * count);

/** A caller does not wait before a call. What it loads may be an argument, or go to any register that the callee can name. */
export function callersFlights(): Flight[] {
  const vectors = [dwords('$vgpr0', 256), dwords('$agpr0', 256)];
  // It needs s[30:31] for the return address, and s32 and s33 for the stack.
  const scalars = [dwords('$sgpr0', 30), dwords('$sgpr34', 72)];
  return [
    { counter: 'load', inOrder: false, owns: vectors },
    { counter: 'lds', inOrder: false, owns: vectors },
    { counter: 'scalar', inOrder: false, owns: scalars },
  ];
}

export interface Touched {
  readonly reads: readonly RegisterPlace[];
  readonly writes: readonly RegisterPlace[];
}

/** Other implicit operands only tell llc what is live. */
const isUsedByHardware = ({ name }: RegisterOperand): boolean => /^\$(vcc|m0|exec)/.test(name);

export function touchedBy(machine: Machine, instruction: MirInstruction): Touched {
  const { opcode, defs, operands, implicit } = instruction;
  const { lower, branchIf, calls, loadsHalf } = rowOf(opcode);
  if (!(lower ?? branchIf ?? calls) || opcode === 'IMPLICIT_DEF') return { reads: [], writes: [] };
  if (loadsHalf) {
    // It leaves the other half alone, and names the register again only to say so.
    const keeps = placesOf(machine, defs)[0]?.width === 32;
    const writes = ownedBy(machine, instruction, { counter: 'load', inOrder: true });
    return { reads: placesOf(machine, keeps ? operands.slice(0, -1) : operands), writes };
  }
  const registers = [...operands.filter((operand) => operand.kind === 'register'), ...implicit.filter(isUsedByHardware)];
  const read = registers.filter((operand) => !isDef(operand) && !(operand.flags & RegisterFlag.undef));
  return { reads: placesOf(machine, read), writes: placesOf(machine, [...defs, ...registers.filter(isDef)]) };
}

function sharedPart(one: RegisterPlace, other: RegisterPlace): RegisterPlace | undefined {
  const [low, high] = [Math.max(one.offset, other.offset), Math.min(one.offset + one.width, other.offset + other.width)];
  return one.file === other.file && low < high ? part(one, low - one.offset, high - low) : undefined;
}

function firstShared({ owns }: Flight, places: readonly RegisterPlace[]): RegisterPlace | undefined {
  for (const owned of owns) {
    for (const place of places) {
      const shared = sharedPart(owned, place);
      if (shared) return shared;
    }
  }
  return undefined;
}

/** One load may follow another into a register if it must arrive later. gfx12 keeps that order only for LDS. */
function arrivesAfter(machine: Machine, instruction: MirInstruction, flight: Flight): boolean {
  const [{ counter, inOrder } = { counter: undefined, inOrder: false }, ...others] = countsOf(machine, instruction);
  if (!inOrder || !flight.instruction || counter !== flight.counter) return false;
  return others.every((other) => other.counter === 'data') && (machine.gpu.generation < 12 || counter === 'lds');
}

export function clashOf(machine: Machine, instruction: MirInstruction, touched: Touched, flight: Flight): Clash | undefined {
  const { ends, calls } = rowOf(instruction.opcode);
  const isLoad = flight.counter !== 'data';
  if (ends === 'return' && !calls) return isLoad ? { flight, how: 'returns' } : undefined;
  const read = isLoad ? firstShared(flight, touched.reads) : undefined;
  if (read) return { flight, how: 'reads', place: read };
  const written = firstShared(flight, touched.writes);
  return written && !arrivesAfter(machine, instruction, flight) ? { flight, how: 'overwrites', place: written } : undefined;
}
