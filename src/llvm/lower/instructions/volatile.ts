// Volatile accesses keep their number. Those to shared memory also keep their order, places, types and values.
import { type Builder, globalVariable } from '../../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { Deed, isRuledOut, synchronise } from '../../../model/calls/deeds.ts';
import { beginEvent, passPointer, passScalar } from '../../../model/calls/events.ts';
import { frameCount } from '../../../model/calls/frames.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { isLocal, Tag } from '../../../model/memory/provenance.ts';
import { approximatedIf, arguablyUndefinedIf, mismatch, Reason, undecidedIf } from '../../../model/outcomes.ts';
import type { Side } from '../../../model/setting.ts';
import { datum } from '../../../model/values/datum.ts';
import { scalarOf, type Type } from '../../types.ts';
import type { Context, Lanes, Operation } from './operation.ts';

const EVENTS = { load: 1, store: 2 };
const counts = {
  load: { source: globalVariable(64), target: globalVariable(64) },
  store: { source: globalVariable(64), target: globalVariable(64) },
};
/** The source made one in a call whose attributes let LLVM drop it. */
const countIsOpen = globalVariable(1);

function mayBeDropped(b: Builder, side: Side): Value {
  return b.and(b.ne(b.get(frameCount[side.role]), 0), isRuledOut(b, side, Deed.writesInaccessible));
}

export function countVolatile({ b, side }: Operation, kind: 'load' | 'store', when: Value = TRUE): void {
  if (side.policy.runsAlone) return;
  approximatedIf(b, side, when, 'a volatile access');
  b.increment(counts[kind][side.role], b.zext(when, 64));
  if (side.role === 'target') return;
  b.set(countIsOpen, b.or(b.get(countIsOpen), mayBeDropped(b, side)));
}

/** Those of locals are only counted, since LLVM splits and retypes locals. */
export function recordVolatile(
  operation: Operation,
  kind: 'load' | 'store',
  pointer: FlatPointer,
  type: Type,
  stored: Lanes,
): void {
  const { b, side, context } = operation;
  const { source, target } = context.unit.pair;
  if (side.policy.runsAlone) return;
  countVolatile(operation, kind);
  const isShared = b.not(isLocal(b, pointer.object));
  synchronise(b, side, isShared);
  if (source.volatileBulk || target.volatileBulk || operation.instruction.opcode !== kind) return;
  b.when(isShared, () => {
    arguablyUndefinedIf(b, side, mayBeDropped(b, side), 'makes a volatile access in a call without such effects');
    // The inliner spares such a callee its `byval` copy, so an access to a local becomes one to shared memory.
    if (side.role === 'target') undecidedIf(b, b.get(countIsOpen), 'a volatile access has no clear counterpart');
    // An atomic access to a float becomes one to an integer as it is expanded for a processor.
    const staysFloat = scalarOf(type).kind === 'float' && source.atomics + target.atomics === 0;
    const shape = 2 * (context.layout.storeSize(type, context.vscale) * 2 ** 16 + stored.length) + Number(staysFloat);
    beginEvent(b, side, { callee: constant(64, EVENTS[kind]), shape, lenient: false, promises: 0 });
    const address = datum(pointer.address, FALSE, constant(64, 0), pointer.object);
    passPointer(b, side, address, pointer.address, Tag.noRead | Tag.noWrite | Tag.noCapture);
    for (const lane of stored) passScalar(b, side, lane.object ? datum(constant(1, 0)) : lane);
  });
}

/** Call this when the target has run. A volatile copy or fill may be split, and an update may become a loop. */
export function requireSameVolatileCounts({ b, unit: { pair } }: Context): void {
  if (!pair.source.hasVolatile && !pair.target.hasVolatile) return;
  const mayGrow = pair.source.volatileBulk || pair.target.exchanges > pair.source.exchanges;
  for (const [kind, { source, target }] of Object.entries(counts)) {
    const differs = mayGrow ? b.ult(b.get(target), b.get(source)) : b.ne(b.get(target), b.get(source));
    b.trapIf(b.andNot(differs, b.get(countIsOpen)), mismatch(Reason.moreDefined, `makes another number of volatile ${kind}s`));
  }
}
