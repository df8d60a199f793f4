// The code sequences of AMDGPUUsage's memory model, as duties: what must be done before an access, and what after it.
import { findAttribute } from '../../llvm/ir.ts';
import type { Machine } from '../machine.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { type Counter, countsOf, limitsOf, storeCounter } from '../waits/counters.ts';
import { type Marks, readMarks, Scope } from './marks.ts';

export const Duty = {
  // To wait for accesses, by their kind and their counter.
  globalReads: 1 << 0,
  globalWritesAsLoads: 1 << 1,
  globalWrites: 1 << 2,
  ldsReads: 1 << 3,
  ldsWrites: 1 << 4,
  volatileAsLoad: 1 << 5,
  volatileAsStore: 1 << 6,
  // To write the L2 cache back, as far as these can see.
  writeBackForAgent: 1 << 7,
  writeBackForSystem: 1 << 8,
  awaitWriteBack: 1 << 9,
  // To invalidate the cache of the compute unit, those below the agent's, and the agent's.
  invalidateNear: 1 << 10,
  invalidateMiddle: 1 << 11,
  invalidateFar: 1 << 12,
  /** No duty, but a note that the lane itself has left something to write back. An atomic update leaves nothing. */
  hasStored: 1 << 13,
} as const;

const GLOBAL = Duty.globalReads | Duty.globalWritesAsLoads | Duty.globalWrites;
const LDS = Duty.ldsReads | Duty.ldsWrites;
export const READS = Duty.globalReads | Duty.ldsReads;
export const VOLATILES = Duty.volatileAsLoad | Duty.volatileAsStore;
export const WAITS = GLOBAL | LDS | VOLATILES;
export const WRITE_BACKS = Duty.writeBackForAgent | Duty.writeBackForSystem;
/** By how many levels of cache they reach. */
const INVALIDATIONS = [0, Duty.invalidateNear, Duty.invalidateNear | Duty.invalidateMiddle];
export const ALL_INVALIDATIONS = INVALIDATIONS[2] | Duty.invalidateFar;

export type AccessKind = 'load' | 'store' | 'update';

/** Cache bits that reach further than any scope. */
const PAST_ALL_CACHES = Scope.system + 1;
const CacheBit = { glc: 1, dlc: 4, sc0: 1, sc1: 16 };

const COUNTERS = ['load', 'store', 'lds'] as const;
const ON_COUNTER: Partial<Record<Counter, number>> = {
  load: Duty.globalReads | Duty.globalWritesAsLoads | Duty.volatileAsLoad,
  store: Duty.globalWrites | Duty.volatileAsStore,
  lds: LDS,
};

export const fenceOf = (scope: number): Marks => ({ ...readMarks('seq_cst', false), scope });

const FIXED_INVALIDATIONS: Readonly<Record<string, number | undefined>> = {
  BUFFER_WBINVL1: Duty.invalidateNear,
  BUFFER_WBINVL1_SC: Duty.invalidateNear,
  BUFFER_WBINVL1_VOL: Duty.invalidateNear,
  BUFFER_GL0_INV: Duty.invalidateNear,
  BUFFER_GL1_INV: Duty.invalidateMiddle,
  BUFFER_INVL2: Duty.invalidateFar,
};

export class MemoryModel {
  readonly #machine: Machine;
  readonly #generation: number;
  /** gfx940 and its successors name a scope in their cache bits, as gfx12 does. */
  readonly #hasScopeBits: boolean;
  /** The waves of a workgroup may run on compute units with different caches. */
  readonly #isSplit: boolean;
  readonly isOneWave: boolean;

  constructor(machine: Machine) {
    const { gpu, ir, waveSize } = machine;
    this.#machine = machine;
    this.#generation = gpu.generation;
    this.#hasScopeBits = /^gfx9[45].$/.test(gpu.name);
    this.#isSplit = gpu.generation >= 10 ? !machine.hasFeature('cumode') : machine.hasFeature('tgsplit');
    const sizes = findAttribute(ir?.attributes.function, '"amdgpu-flat-work-group-size"')?.argument;
    this.isOneWave = Number(sizes?.split(',')[1]) <= waveSize;
  }

  #scopeOf({ scope }: Marks, inLds: boolean): number {
    const reach = inLds ? Math.min(scope, Scope.workgroup) : scope;
    return reach === Scope.workgroup && this.isOneWave ? Scope.wave : reach;
  }

  /** The accesses that it orders, as far as only a wait can. `inLds` is false for a fence. */
  #waits(marks: Marks, inLds: boolean): number {
    const scope = this.#scopeOf(marks, inLds);
    const { isOneSpace, only } = marks;
    const global = only !== 'lds' && !(isOneSpace && inLds) && scope >= (this.#isSplit ? Scope.workgroup : Scope.agent);
    // LDS works in order, so a wait is only needed to order it with other memory.
    const lds = only !== 'global' && !isOneSpace && scope >= Scope.workgroup && !this.#machine.hasFeature('tgsplit');
    return (global ? GLOBAL : 0) | (lds ? LDS : 0);
  }

  /** To be done before a release. */
  release(marks: Marks, inLds = false): number {
    const [waits, scope] = [this.#waits(marks, inLds), this.#scopeOf(marks, inLds)];
    const hasWriteBack = this.#hasScopeBits || this.#generation >= 12 || this.#machine.gpu.name === 'gfx90a';
    const forAgent = this.#hasScopeBits && scope >= Scope.agent ? Duty.writeBackForAgent : 0;
    const forSystem = hasWriteBack && scope === Scope.system ? Duty.writeBackForSystem : 0;
    const writeBacks = waits & GLOBAL ? forAgent | forSystem : 0;
    return waits | writeBacks | (writeBacks ? Duty.awaitWriteBack : 0);
  }

  /** To be done after an acquire. The waits are only for the atomic itself. */
  acquire(marks: Marks, inLds = false): number {
    const [waits, scope] = [this.#waits(marks, inLds), this.#scopeOf(marks, inLds)];
    if (!(waits & GLOBAL)) return waits;
    const namesScope = this.#hasScopeBits || this.#generation >= 12;
    const hasMiddle = scope >= Scope.agent && (namesScope || this.#generation >= 10);
    const hasFar = scope === Scope.system && (namesScope || this.#machine.gpu.name === 'gfx90a');
    return waits | INVALIDATIONS[hasMiddle ? 2 : 1] | (hasFar ? Duty.invalidateFar : 0);
  }

  before(marks: Marks, kind: AccessKind, inLds: boolean): number {
    if (!marks.isAtomic) return inLds ? 0 : VOLATILES;
    const duties = marks.releases ? this.release(marks, inLds) : 0;
    // LDS works in order.
    return duties & ~(inLds ? LDS : 0) & ~(kind === 'load' ? WRITE_BACKS | Duty.awaitWriteBack | READS : 0);
  }

  after(marks: Marks, kind: AccessKind, inLds: boolean): number {
    return marks.acquires && kind !== 'store' ? this.acquire(marks, inLds) : 0;
  }

  /** How far the cache bits of an access to global memory have to reach. */
  neededReach(marks: Marks, kind: AccessKind): number {
    if (marks.isAtomic) return this.#scopeOf(marks, false);
    return marks.isVolatile && kind !== 'update' ? PAST_ALL_CACHES : Scope.thread;
  }

  #namedScope(policy: number): number {
    if (this.#generation >= 12) return Scope.wave + ((policy >> 3) & 3);
    return Scope.wave + (policy & CacheBit.sc0 ? 1 : 0) + (policy & CacheBit.sc1 ? 2 : 0);
  }

  /** The widest scope in which an access with these cache bits is coherent. */
  reach(policy: number, kind: AccessKind): number {
    const uncached = this.#isSplit ? Scope.wave : Scope.workgroup;
    if (this.#hasScopeBits && kind === 'update') return policy & CacheBit.sc1 ? PAST_ALL_CACHES : Scope.agent;
    if (this.#hasScopeBits || this.#generation >= 12) {
      const named = this.#namedScope(policy);
      return named === Scope.system ? PAST_ALL_CACHES : Math.max(named, this.#hasScopeBits ? Scope.wave : uncached);
    }
    if (kind === 'load' && !(policy & CacheBit.glc)) return uncached;
    if (policy & CacheBit.dlc) return PAST_ALL_CACHES;
    if (this.#generation === 11) return Scope.system;
    return this.#generation === 10 && kind === 'load' ? Scope.workgroup : PAST_ALL_CACHES;
  }

  /** What an access to shared memory leaves to be done. */
  leftBy(instruction: MirInstruction, kind: AccessKind, inLds: boolean, isVolatile: boolean): number {
    if (inLds) return kind === 'load' ? Duty.ldsReads : Duty.ldsWrites;
    const { counter } = countsOf(this.#machine, instruction)[0];
    const kinds = (kind === 'load' ? Duty.globalReads : GLOBAL & ~Duty.globalReads) | (isVolatile ? VOLATILES : 0);
    return (
      (kinds & (ON_COUNTER[counter] ?? 0) & ~LDS) | (kind === 'load' ? 0 : WRITE_BACKS) | (kind === 'store' ? Duty.hasStored : 0)
    );
  }

  /** What the caller, or a callee, may have left to be done. */
  get leftByOthers(): number {
    return WRITE_BACKS | (this.#generation >= 10 ? Duty.globalWrites : 0);
  }

  /** The duties that a wait, or an instruction that maintains a cache, does. The memory model has only waits for 0. */
  doneBy(instruction: MirInstruction): number {
    const { gpu } = this.#machine;
    const { cache } = rowOf(instruction.opcode);
    if (!cache) {
      const limits = limitsOf(gpu, instruction) ?? {};
      const waits = COUNTERS.reduce((done, counter) => done | (limits[counter] === 0 ? ON_COUNTER[counter]! : 0), 0);
      return waits | (limits[storeCounter(gpu)] === 0 ? Duty.awaitWriteBack : 0);
    }
    const [bits] = instruction.operands;
    const scope = this.#namedScope(bits?.kind === 'immediate' ? Number(bits.value) : 0);
    if (cache === 'writes back') return gpu.name === 'gfx90a' ? WRITE_BACKS : this.release(fenceOf(scope)) & WRITE_BACKS;
    return FIXED_INVALIDATIONS[instruction.opcode] ?? INVALIDATIONS[scope - Scope.wave] ?? ALL_INVALIDATIONS;
  }
}
