// The counters by which a wave learns that a memory instruction has finished: what adds to each, and what waits for it.
import type { Gpu } from '../gpus.ts';
import type { Machine } from '../machine.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { malformed } from '../opcodes/vector-encoding.ts';
import { NULL_FILE } from '../registers.ts';
import { Space } from '../wave/address-spaces.ts';

/**
 * Each has the instructions of one kind. Older GPUs have fewer counters, and then a wait on one is a wait on several of
 * these. On gfx6, `data` has the stores that have yet to read their registers.
 */
export type Counter = 'load' | 'store' | 'lds' | 'scalar' | 'data';

/** How many instructions may still be in flight when the wave goes on. */
export type Limits = Partial<Record<Counter, number>>;

export const IDLE: Limits = { load: 0, store: 0, lds: 0, scalar: 0, data: 0 };

export interface Count {
  readonly counter: Counter;
  /** Those that are in order finish in the order of their issue. For any other, only a limit of 0 says that it has. */
  readonly inOrder: boolean;
}

export const storeCounter = ({ generation }: Gpu): Counter => (generation < 10 ? 'load' : 'store');

function vectorCounts(gpu: Gpu, { opcode, defs }: MirInstruction, inOrder: boolean): Count[] {
  const { stores, cache, loadsToLds } = rowOf(opcode);
  const onlyWrites = cache === 'writes back' || (stores === true && defs.length === 0 && !loadsToLds);
  const counts: Count[] = [{ counter: onlyWrites ? storeCounter(gpu) : 'load', inOrder }];
  return gpu.generation === 6 && stores ? [...counts, { counter: 'data', inOrder }] : counts;
}

/** A flat access goes one of two ways, and up to gfx9 the counter of the other way may overtake anything. */
function flatCounts(machine: Machine, instruction: MirInstruction): Count[] {
  const { gpu } = machine;
  const spaces = instruction.memory.map(({ space = Space.flat }) => space);
  const mayBeLds = spaces.length === 0 || spaces.some((space) => space === Space.flat || space === Space.lds);
  // A workgroup that is split has no LDS.
  if (!mayBeLds || machine.hasFeature('tgsplit')) return vectorCounts(gpu, instruction, true);
  const inOrder = gpu.generation >= 10;
  return [...vectorCounts(gpu, instruction, inOrder), { counter: 'lds', inOrder }];
}

const NONE: readonly Count[] = [];

export function countsOf(machine: Machine, instruction: MirInstruction): readonly Count[] {
  const { memoryUnit } = rowOf(instruction.opcode);
  if (!memoryUnit) return NONE;
  if (memoryUnit === 'vector') return vectorCounts(machine.gpu, instruction, true);
  if (memoryUnit === 'flat') return flatCounts(machine, instruction);
  return [{ counter: memoryUnit, inOrder: memoryUnit === 'lds' }];
}

const field = (bits: number, low: number, width: number): number => (bits >> low) & (2 ** width - 1);

function combinedLimits({ generation }: Gpu, bits: number): Limits {
  if (generation >= 12) return IDLE;
  if (generation === 11) return { load: field(bits, 10, 6), lds: field(bits, 4, 6), scalar: field(bits, 4, 6) };
  const load = field(bits, 0, 4) + (generation >= 9 ? 16 * field(bits, 14, 2) : 0);
  const others = field(bits, 8, generation === 10 ? 6 : 4);
  return { load, lds: others, scalar: others, data: field(bits, 4, 3) };
}

const WAITS: Readonly<Record<string, ((bits: number, gpu: Gpu) => Limits) | undefined>> = {
  S_WAITCNT: (bits, gpu) => combinedLimits(gpu, bits),
  S_WAITCNT_VMCNT: (load) => ({ load }),
  S_WAITCNT_VSCNT: (store) => ({ store }),
  S_WAITCNT_LGKMCNT: (limit) => ({ lds: limit, scalar: limit }),
  S_WAIT_LOADCNT: (load) => ({ load }),
  S_WAIT_STORECNT: (store) => ({ store }),
  S_WAIT_DSCNT: (lds) => ({ lds }),
  S_WAIT_KMCNT: (scalar) => ({ scalar }),
  S_WAIT_LOADCNT_DSCNT: (bits) => ({ load: field(bits, 8, 6), lds: field(bits, 0, 6) }),
  S_WAIT_STORECNT_DSCNT: (bits) => ({ store: field(bits, 8, 6), lds: field(bits, 0, 6) }),
};

/** The memory legalizer asks for these, and `si-insert-waitcnts` replaces them. */
export const isSoftWait = ({ opcode }: MirInstruction): boolean => opcode.startsWith('S_WAIT') && opcode.endsWith('_soft');

/** Undefined unless the instruction waits for a counter. */
export function limitsOf(gpu: Gpu, instruction: MirInstruction): Limits | undefined {
  const { opcode, operands } = instruction;
  if (!opcode.startsWith('S_WAIT')) return undefined;
  if (opcode === 'S_WAIT_IDLE') return IDLE;
  const decode = WAITS[opcode.replace(/_soft$/, '')];
  if (!decode) return undefined;
  const last = operands.at(-1);
  const addsRegister = operands.some((operand) => operand.kind === 'register' && operand.name !== NULL_FILE);
  if (last?.kind !== 'immediate' || addsRegister) throw malformed(instruction);
  return decode(Number(BigInt.asUintN(16, last.value)), gpu);
}

/** What the assembler calls the counter. */
export function counterName({ generation }: Gpu, counter: Counter): string {
  const combined = { load: 'vmcnt', store: 'vscnt', lds: 'lgkmcnt', scalar: 'lgkmcnt', data: 'expcnt' };
  const split = { load: 'loadcnt', store: 'storecnt', lds: 'dscnt', scalar: 'kmcnt', data: 'expcnt' };
  return (generation >= 12 ? split : combined)[counter];
}
