// What a call may do besides giving a result, and which of that the calls under way have promised not to do.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { hasAny } from '../memory/provenance.ts';
import { undefinedIf } from '../outcomes.ts';
import type { Side } from '../setting.ts';

/** Memory that is neither an argument's nor inaccessible is `other`. What arguments point to is in frames.ts. */
export const Deed = {
  readsOther: 1 << 0,
  writesOther: 1 << 1,
  readsInaccessible: 1 << 2,
  writesInaccessible: 1 << 3,
  synchronises: 1 << 4,
  frees: 1 << 5,
  neverReturns: 1 << 6,
  /** Never returns, and has no effect either. */
  stalls: 1 << 7,
  callsBack: 1 << 8,
  /** Only the promises of one call and its callee bind this, since a caller may catch the exception. */
  unwinds: 1 << 9,
} as const;

export const ALL_DEEDS = 2 * Deed.unwinds - 1;
export const MEMORY_DEEDS = Deed.readsOther | Deed.writesOther | Deed.readsInaccessible | Deed.writesInaccessible;

/** The `Deed`s that some function or call site on the stack rules out. */
export const ruledOut = { source: globalVariable(32), target: globalVariable(32) };

export function isRuledOut(b: Builder, side: Side, deeds: number): Value {
  return hasAny(b, b.get(ruledOut[side.role]), deeds);
}

export function synchronise(b: Builder, side: Side, when: Value = TRUE): void {
  undefinedIf(b, side, b.and(when, isRuledOut(b, side, Deed.synchronises)), 'synchronises although it is nosync');
}

/** What an unknown callee does that may do `allowed` and is called by the source: all that no promise rules out. */
export function deedsOfCallee(b: Builder, side: Side, allowed: number): Value {
  const deeds = b.andNot(constant(32, allowed), b.get(ruledOut[side.role]));
  if (!side.policy.isForgiven) return deeds;
  // LLVM infers more of a callee that writes nothing: it neither frees nor synchronises, and progress means returning.
  const isIdle = b.andNot(isRuledOut(b, side, Deed.stalls), hasAny(b, deeds, Deed.writesOther | Deed.writesInaccessible));
  return b.andNot(
    b.select(hasAny(b, deeds, Deed.writesOther), deeds, b.and(deeds, ~(Deed.frees | Deed.synchronises))),
    b.select(isIdle, constant(32, Deed.neverReturns), 0),
  );
}

const BREACHES: readonly (readonly [number, string])[] = [
  [MEMORY_DEEDS, 'may access memory that its attributes rule out'],
  [Deed.synchronises, 'may synchronise, although it is nosync'],
  [Deed.frees, 'may free memory, although it is nofree'],
  [Deed.neverReturns, 'may never return, although it is willreturn'],
  [Deed.callsBack, 'may call it back, although it is norecurse or nocallback'],
];

/** The callee that the source met does `deeds`, whatever the target promises. */
export function requireDeedsAllowed(b: Builder, target: Side, deeds: Value): void {
  const broken = b.and(deeds, b.get(ruledOut.target));
  b.when(b.ne(broken, 0), () => {
    for (const [deed, what] of BREACHES) undefinedIf(b, target, hasAny(b, broken, deed), `calls a function that ${what}`);
  });
}
