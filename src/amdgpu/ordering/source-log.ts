// Turns the marked accesses of a source, in either language, into events with their duties.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { type AccessKind, Duty, fenceOf, type MemoryModel, READS } from './duties.ts';
import { logAcquire, logEvent, logFenceEvent, logRelease, NO_DUTIES, Trait } from './log.ts';
import { type Marks, Scope, strengthOfMarks } from './marks.ts';

/** What is asked of the target, besides the number and the order of its events. */
export interface Standard {
  readonly model: MemoryModel;
  /** It still has its fences, and memory operands that say what is atomic. */
  readonly byMarks: boolean;
  /** It has cache bits, waits and invalidations. */
  readonly byHardware: boolean;
}

export interface MarkedAccess {
  readonly marks: Marks;
  readonly kind: AccessKind;
  readonly address: Value;
  readonly size: number;
  readonly inLds: Value;
  readonly moreTraits?: Value;
  /** How far its own cache bits reach, if no more is asked of the target. */
  readonly reach?: number;
}

const LDS_WAITS = Duty.ldsReads | Duty.ldsWrites;

/** Returns its duties. */
export function logAccess(b: Builder, lane: Value, standard: Standard, access: MarkedAccess): { before: Value; after: Value } {
  const { model, byMarks, byHardware } = standard;
  const { marks, kind, address, size, inLds, moreTraits = constant(64, 0), reach = Infinity } = access;
  const bySpace = (duties: (inLds: boolean) => number): Value =>
    byHardware ? b.select(inLds, constant(64, duties(true)), duties(false)) : constant(64, 0);
  const traits = Trait[kind] | (marks.isAtomic || kind === 'update' ? Trait.atomic : 0) | (marks.isVolatile ? Trait.volatile : 0);
  // A fence orders what precedes it with an atomic that writes. An update may become a loop that starts with a load.
  const fenced = marks.isAtomic && kind !== 'load' ? model.release(fenceOf(marks.scope)) & ~(kind === 'update' ? READS : 0) : 0;
  const duties = {
    before: bySpace((inLds) => model.before(marks, kind, inLds)),
    after: bySpace((inLds) => model.after(marks, kind, inLds)),
    fromFence: bySpace((inLds) => fenced & ~(inLds ? LDS_WAITS : 0)),
  };
  const strength = byMarks ? strengthOfMarks(marks) : 0;
  const needed = bySpace((inLds) => (inLds ? 0 : Math.min(model.neededReach(marks, kind), reach)));
  logEvent(b, lane, { traits: b.or(moreTraits, traits), address, size, strength, reach: needed }, duties);
  return duties;
}

export const barrierDuties = ({ model }: Standard): number => model.release(fenceOf(Scope.workgroup));

/** llc drops the barriers of a workgroup that is one wave. */
export function logBarrier(b: Builder, lane: Value, standard: Standard): void {
  if (standard.model.isOneWave) return;
  const event = { traits: Trait.barrier | Trait.optional, address: 0, size: 1, strength: 0, reach: 0 };
  logEvent(b, lane, event, { ...NO_DUTIES, fromFence: barrierDuties(standard) });
}

export function logFence(b: Builder, lane: Value, { model, byMarks, byHardware }: Standard, marks: Marks): void {
  if (byMarks) return logFenceEvent(b, lane, strengthOfMarks(marks));
  if (byHardware && marks.acquires) logAcquire(b, lane, model.acquire(marks));
  if (byHardware && marks.releases) logRelease(b, lane, model.release(marks));
}
